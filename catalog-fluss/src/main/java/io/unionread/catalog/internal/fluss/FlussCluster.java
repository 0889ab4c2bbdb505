package io.unionread.catalog.internal.fluss;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.unionread.catalog.CatalogProperties;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.internal.Cancellation;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.FlussConnection;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.metadata.MetadataUpdater;
import org.apache.fluss.config.ConfigOption;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.exception.DatabaseNotExistException;
import org.apache.fluss.exception.TableNotExistException;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.metrics.registry.NOPMetricRegistry;
import org.apache.fluss.rpc.RpcClient;
import org.apache.fluss.rpc.metrics.ClientMetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to a Fluss cluster, opened on first use, and the way to call it without hanging. */
public final class FlussCluster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FlussCluster.class);
    /** A wrong address should fail soon, whatever time a running query may wait for a server to come back. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    private final CatalogProperties properties;
    private final FlussErrors errors;
    private final Duration timeout;
    private final RemoteStorage remoteStorage;
    private final Cache<TableRef, TableInfo> tables =
            CacheBuilder.newBuilder().maximumSize(4096).build();
    /** The client blocks in calls that look asynchronous, with timeouts of its own, so they run on other threads. */
    private final ExecutorService calls = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("unionread-fluss-%d")
            .setDaemon(true)
            .setThreadFactory(task -> {
                Thread thread = new Thread(task);
                thread.setContextClassLoader(FlussCluster.class.getClassLoader());
                return thread;
            })
            .build());

    private @Nullable CompletableFuture<FlussConnection> connecting;

    public FlussCluster(CatalogProperties properties) {
        this.properties = properties;
        this.errors = new FlussErrors(properties);
        this.timeout = properties.timeout();
        this.remoteStorage = new RemoteStorage(this, properties);
    }

    public RemoteStorage remoteStorage() {
        return remoteStorage;
    }

    public Duration timeout() {
        return timeout;
    }

    public FlussErrors errors() {
        return errors;
    }

    public FlussConnection connection() {
        Duration patience = timeout.compareTo(CONNECT_TIMEOUT) < 0 ? timeout : CONNECT_TIMEOUT;
        try {
            return startConnecting(patience).get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        } catch (ExecutionException | TimeoutException | RejectedExecutionException e) {
            throw errors.connectFailure(e);
        }
    }

    private synchronized CompletableFuture<FlussConnection> startConnecting(Duration patience) {
        if (connecting == null || connecting.isCompletedExceptionally()) {
            connecting = CompletableFuture.supplyAsync(() -> connect(patience), calls);
        }
        return connecting;
    }

    private FlussConnection connect(Duration patience) {
        Map<String, String> options = properties.withPrefix("fluss.");
        options.keySet().removeIf(key -> key.startsWith("union_read.") || key.startsWith("lake."));
        options.put("bootstrap.servers", String.join(",", properties.bootstrapServers()));
        for (ConfigOption<String> option :
                List.of(ConfigOptions.CLIENT_SASL_JAAS_USERNAME, ConfigOptions.CLIENT_SASL_JAAS_PASSWORD)) {
            // The client puts these between the quotes of a JAAS text as they are.
            options.computeIfPresent(
                    option.key(), (key, text) -> text.replace("\\", "\\\\").replace("\"", "\\\""));
        }
        checkListening(patience);
        checkLogin(Configuration.fromMap(options));
        return (FlussConnection) ConnectionFactory.createConnection(Configuration.fromMap(options));
    }

    /** A connection that fails to open leaves its network threads behind, so a client that can be closed goes first. */
    private void checkLogin(Configuration configuration) {
        RpcClient probe = RpcClient.create(configuration, new ClientMetricGroup(NOPMetricRegistry.INSTANCE, "probe"));
        try {
            // Its constructor logs in and asks for the servers.
            new MetadataUpdater(configuration, probe);
        } finally {
            closeInBackground(probe);
        }
    }

    /** Closing a client takes about two seconds. */
    private static void closeInBackground(AutoCloseable client) {
        Thread closer = new Thread(
                () -> {
                    try {
                        client.close();
                    } catch (Exception e) {
                        LOG.debug("No Fluss connection was closed", e);
                    }
                },
                "unionread-fluss-close");
        closer.setDaemon(true);
        closer.start();
    }

    /** The client would try a dead address again and again, and not say what is wrong with it. */
    private void checkListening(Duration patience) {
        List<String> servers = properties.bootstrapServers();
        List<String> failures = new ArrayList<>();
        for (String server : servers) {
            HostAndPort address = HostAndPort.fromString(server);
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), (int)
                        Math.max(1, patience.toMillis() / 2 / servers.size()));
                return;
            } catch (IOException e) {
                failures.add(e instanceof UnknownHostException ? "unknown host " + address.getHost() : e.getMessage());
            }
        }
        throw errors.unreachable(String.join("; ", failures), null);
    }

    /**
     * Runs a request that may be repeated, again and again while it fails in a way that can pass.
     *
     * @param action what it does, to follow "Cannot" in an error
     */
    public <T> T call(String action, Callable<T> request) {
        connection();
        long deadline = System.nanoTime() + timeout.toNanos();
        Throwable last = null;
        while (System.nanoTime() < deadline) {
            Future<T> answer = calls.submit(request);
            try {
                return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                answer.cancel(true);
                throw Cancellation.afterInterrupt();
            } catch (TimeoutException e) {
                answer.cancel(true);
            } catch (ExecutionException e) {
                if (!FlussErrors.mayPass(e)) {
                    throw errors.translate(action, e);
                }
                last = e;
                pause(RETRY_PAUSE);
            }
        }
        throw errors.timedOut(action, last);
    }

    /** As {@link #call}, for one request of the admin API. */
    public <T> T ask(String action, Function<Admin, CompletableFuture<T>> request) {
        return call(action, () -> request.apply(connection().getAdmin()).get());
    }

    /** The table of exactly this name, as it is now. */
    public Optional<TableInfo> findTable(TableName name) {
        if (!path(name).isValid()) {
            return Optional.empty();
        }
        Optional<TableInfo> found = call("describe " + name, () -> {
            try {
                return Optional.of(
                        connection().getAdmin().getTableInfo(path(name)).get());
            } catch (ExecutionException e) {
                Throwable cause = Throwables.getRootCause(e);
                if (cause instanceof TableNotExistException || cause instanceof DatabaseNotExistException) {
                    return Optional.empty();
                }
                throw e;
            }
        });
        found.ifPresent(info -> tables.put(new TableRef(name, info.getTableId(), info.getSchemaId()), info));
        return found;
    }

    /** The table as last seen, at this schema version or a later one. */
    public TableInfo tableInfo(TableRef table) {
        TableInfo info = tables.getIfPresent(table);
        if (info == null) {
            info = checkExists(table);
            tables.put(table, info);
        }
        return info;
    }

    /** Asks the cluster, and fails with STALE_PLAN if the table is gone or another has taken its name. */
    public TableInfo checkExists(TableRef table) {
        return findTable(table.name())
                .filter(info -> info.getTableId() == table.id())
                .orElseThrow(() -> dropped(table.name()));
    }

    public static UnionReadException dropped(TableName table) {
        return new UnionReadException(
                ErrorKind.STALE_PLAN,
                "Table " + table
                        + " was dropped while it was being read. Check that it exists, and run the query again.");
    }

    public static TablePath path(TableName name) {
        return TablePath.of(name.database(), name.table());
    }

    public static TableBucket bucket(TableRef table, BucketId bucket) {
        return new TableBucket(table.id(), bucket.partitioned() ? bucket.partitionId() : null, bucket.bucket());
    }

    /** Sleeps, unless the query is cancelled. */
    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        }
    }

    @Override
    public synchronized void close() {
        if (connecting != null && !calls.isShutdown()) {
            CompletableFuture<FlussConnection> opened = connecting;
            closeInBackground(() -> {
                // The connection does not close its admin, which has a thread.
                try (FlussConnection connection = opened.get()) {
                    connection.getAdmin().close();
                }
            });
        }
        connecting = null;
        remoteStorage.close();
        calls.shutdown();
    }
}
