package io.unionread.catalog.fluss;

import com.google.common.net.HostAndPort;
import io.unionread.catalog.CatalogProperties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.admin.FlussAdmin;
import org.apache.fluss.client.metadata.MetadataUpdater;
import org.apache.fluss.cluster.Cluster;
import org.apache.fluss.cluster.ServerNode;
import org.apache.fluss.cluster.ServerType;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.config.FlussConfigUtils;
import org.apache.fluss.exception.LeaderNotAvailableException;
import org.apache.fluss.exception.StaleMetadataException;
import org.apache.fluss.metrics.registry.NOPMetricRegistry;
import org.apache.fluss.rpc.GatewayClientProxy;
import org.apache.fluss.rpc.RpcClient;
import org.apache.fluss.rpc.RpcGateway;
import org.apache.fluss.rpc.gateway.AdminReadOnlyGateway;
import org.apache.fluss.rpc.gateway.TabletServerGateway;
import org.apache.fluss.rpc.messages.MetadataRequest;
import org.apache.fluss.rpc.messages.MetadataResponse;
import org.apache.fluss.rpc.messages.PbServerNode;
import org.apache.fluss.rpc.metrics.ClientMetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * The servers of a cluster, and the choice of which to ask. It stands in for the client's own list, which picks a server
 * at random, holds a lock while it waits for that server, and so never learns that the server hangs.
 */
final class ClusterServers extends MetadataUpdater implements AutoCloseable {
    /** How long a server has to describe the cluster before the next one is asked as well. */
    private static final long STAGGER_MILLIS = 500;

    private final WatchedRpc rpc;
    private final List<ServerNode> bootstrap = new ArrayList<>();
    private final Admin admin;
    private volatile @Nullable ServerNode coordinator;
    private volatile Map<Integer, ServerNode> tablets = Map.of();

    private ClusterServers(WatchedRpc rpc, Configuration configuration, List<String> addresses) {
        super(rpc, configuration, Cluster.empty());
        this.rpc = rpc;
        this.admin = new FlussAdmin(rpc, this);
        for (String text : addresses) {
            HostAndPort address = HostAndPort.fromString(text);
            bootstrap.add(
                    new ServerNode(-1 - bootstrap.size(), address.getHost(), address.getPort(), ServerType.UNKNOWN));
        }
    }

    /** Sends nothing yet. */
    static ClusterServers of(CatalogProperties properties) {
        Map<String, String> options = properties.withPrefix("fluss.");
        options.keySet().removeIf(key -> key.startsWith("union_read.") || key.startsWith("lake."));
        Configuration configuration = Configuration.fromMap(options);
        FlussConfigUtils.validateClientConfigs(configuration);
        PlainLogin.replaceBuiltIn(configuration);
        RpcClient rpc = RpcClient.create(configuration, new ClientMetricGroup(NOPMetricRegistry.INSTANCE, "unionread"));
        return new ClusterServers(new WatchedRpc(rpc), configuration, properties.bootstrapServers());
    }

    Admin admin() {
        return admin;
    }

    void refresh() throws ExecutionException, InterruptedException {
        describe(new MetadataRequest());
    }

    /** The first answer that a server gives. The coordinator is asked first, since it is first to know of a new leader. */
    MetadataResponse describe(MetadataRequest request) throws ExecutionException, InterruptedException {
        Iterator<ServerNode> sources = Stream.of(
                        Stream.ofNullable(coordinator), tablets.values().stream(), bootstrap.stream())
                .flatMap(Function.identity())
                .collect(Collectors.partitioningBy(rpc::troubled))
                .values()
                .stream()
                .flatMap(List::stream)
                .iterator();
        BlockingQueue<Future<MetadataResponse>> answers = new LinkedBlockingQueue<>();
        int awaited = 0;
        while (true) {
            if (sources.hasNext()) {
                CompletableFuture<MetadataResponse> asked = gateway(sources.next(), AdminReadOnlyGateway.class)
                        .metadata(request)
                        .thenApply(ClusterServers::checkStarted);
                asked.whenComplete((any, failure) -> answers.add(asked));
                awaited++;
            }
            Future<MetadataResponse> answer =
                    sources.hasNext() ? answers.poll(STAGGER_MILLIS, TimeUnit.MILLISECONDS) : answers.take();
            try {
                if (answer != null) {
                    awaited--;
                    adopt(answer.get());
                    return answer.get();
                }
            } catch (ExecutionException e) {
                if (FlussErrors.holdsForEveryServer(e) || (awaited == 0 && !sources.hasNext())) {
                    throw e;
                }
            }
        }
    }

    private static MetadataResponse checkStarted(MetadataResponse answer) {
        if (answer.getTabletServersCount() == 0) {
            throw new StaleMetadataException("no tablet server is running");
        }
        return answer;
    }

    private synchronized void adopt(MetadataResponse answer) {
        Set<ServerNode> gone = members().collect(Collectors.toCollection(HashSet::new));
        if (answer.hasCoordinatorServer()) {
            coordinator = node(answer.getCoordinatorServer(), ServerType.COORDINATOR);
        }
        tablets = answer.getTabletServersList().stream()
                .map(server -> node(server, ServerType.TABLET_SERVER))
                .collect(Collectors.toMap(ServerNode::id, Function.identity()));
        members().forEach(gone::remove);
        gone.forEach(rpc::forget);
    }

    private Stream<ServerNode> members() {
        return Stream.concat(Stream.ofNullable(coordinator), tablets.values().stream());
    }

    private static ServerNode node(PbServerNode server, ServerType type) {
        return new ServerNode(server.getNodeId(), server.getHost(), server.getPort(), type);
    }

    TabletServerGateway tablet(int id) {
        ServerNode server = tablets.get(id);
        if (server == null) {
            throw new LeaderNotAvailableException("tablet server " + id + " is not running");
        }
        return gateway(server, TabletServerGateway.class);
    }

    private <T extends RpcGateway> T gateway(ServerNode server, Class<T> api) {
        return GatewayClientProxy.createGatewayProxy(() -> server, rpc, api);
    }

    /** The servers that have lately failed or ignored a request, for an error. */
    List<String> troubled() {
        return members()
                .filter(rpc::troubled)
                .map(server -> (server.serverType() == ServerType.COORDINATOR
                                ? "the coordinator"
                                : "tablet server " + server.id())
                        + " at " + HostAndPort.fromParts(server.host(), server.port()))
                .toList();
    }

    @Override
    public ServerNode getCoordinatorServer() {
        ServerNode known = coordinator;
        if (known == null) {
            throw new StaleMetadataException("the coordinator is not running");
        }
        return known;
    }

    @Override
    public ServerNode getRandomTabletServer() {
        List<ServerNode> all = new ArrayList<>(tablets.values());
        Collections.shuffle(all);
        return all.stream().filter(server -> !rpc.troubled(server)).findFirst().orElse(all.get(0));
    }

    /** The admin calls this before it repeats a request. {@link FlussCluster#call} refreshes, within its timeout. */
    @Override
    public void refreshClusterUntilAvailable() {}

    @Override
    public void close() throws Exception {
        try (rpc) {
            admin.close();
        }
    }
}
