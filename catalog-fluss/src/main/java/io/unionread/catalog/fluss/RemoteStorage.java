package io.unionread.catalog.fluss;

import com.google.common.base.Strings;
import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.catalog.storage.RemoteStream;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.catalog.storage.Store;
import io.unionread.catalog.storage.Stores;
import io.unionread.catalog.storage.TrafficListener;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.fluss.client.utils.ClientRpcMessageUtils;
import org.apache.fluss.fs.FsPath;
import org.apache.fluss.fs.token.Credentials;
import org.apache.fluss.fs.token.CredentialsJsonSerde;
import org.apache.fluss.fs.token.ObtainedSecurityToken;
import org.apache.fluss.rpc.messages.GetFileSystemSecurityTokenRequest;
import org.apache.fluss.utils.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a cluster keeps its older log segments and its KV snapshots. The Fluss client's own file systems are not used:
 * they and their credentials are static, so two catalogs in one process would share them.
 */
public final class RemoteStorage implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteStorage.class);
    private static final Duration LEAST_RENEWAL = Duration.ofSeconds(30);

    /** A stream that stands at the wanted position, and the size of the whole file. */
    public record Opened(InputStream in, long size) {}

    private final FlussCluster cluster;
    private final StorageOptions configured;
    private final Stores stores = new Stores();
    private @Nullable StorageOptions granted;
    private Instant renewal = Instant.MIN;

    RemoteStorage(FlussCluster cluster, CatalogProperties properties) {
        this.cluster = cluster;
        this.configured = StorageOptions.of(properties.withPrefix(""))
                .overriddenBy(StorageOptions.of(properties.withPrefix("fluss.client.fs.")));
    }

    public Opened open(FsPath file, long position, TrafficListener traffic) throws IOException {
        URI location = file.toUri();
        InputStream in = null;
        try {
            if (Stores.isLocal(location)) {
                FileInputStream local = new FileInputStream(location.getPath());
                in = local;
                return new Opened(local, local.getChannel().position(position).size());
            }
            StorageOptions own = configured.at(location);
            boolean selfSufficient = !Stores.isS3(location) || (own.hasKeys() && own.hasEndpoint());
            Store store = stores.of(
                    location, selfSufficient ? own : grant().at(location).overriddenBy(own));
            RemoteStream remote = new RemoteStream(new RemoteFile(store, location, traffic), RemoteStream.UNKNOWN_SIZE);
            in = remote;
            remote.seek(position);
            return new Opened(remote, remote.size());
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(in);
            throw e;
        }
    }

    /** The cluster's endpoint and temporary keys, renewed halfway to their expiry. */
    private synchronized StorageOptions grant() {
        Instant now = Instant.now();
        StorageOptions current = granted;
        if (current == null || now.isAfter(renewal)) {
            renewal = now.plus(LEAST_RENEWAL);
            try {
                ObtainedSecurityToken token = askCluster();
                current = options(token);
                renewal = token.getValidUntil()
                        .map(until ->
                                now.plusMillis(Math.max(LEAST_RENEWAL.toMillis(), (until - now.toEpochMilli()) / 2)))
                        .orElse(Instant.MAX);
            } catch (UnionReadException e) {
                if (e.kind() == ErrorKind.CANCELLED) {
                    renewal = Instant.MIN;
                    throw e;
                }
                LOG.warn("The cluster gave no keys for its remote storage", e);
                current = current == null ? new StorageOptions(Map.of()) : current;
            }
            granted = current;
        }
        return current;
    }

    private ObtainedSecurityToken askCluster() {
        return cluster.call(
                "get the keys of the cluster's remote storage",
                () -> ClientRpcMessageUtils.toSecurityToken(cluster.servers()
                        .newRandomTabletServerClient()
                        .getFileSystemSecurityToken(new GetFileSystemSecurityTokenRequest())
                        .get()));
    }

    private static StorageOptions options(ObtainedSecurityToken token) {
        Map<String, String> options = new HashMap<>(token.getAdditionInfos());
        if (token.getToken().length > 0) {
            Credentials keys = CredentialsJsonSerde.fromJson(token.getToken());
            options.put(StorageOptions.ACCESS_KEY, keys.getAccessKeyId());
            options.put(StorageOptions.SECRET_KEY, keys.getSecretAccessKey());
            options.put(StorageOptions.SESSION_TOKEN, Strings.nullToEmpty(keys.getSecurityToken()));
        }
        return StorageOptions.of(options);
    }

    @Override
    public void close() {
        stores.close();
    }
}
