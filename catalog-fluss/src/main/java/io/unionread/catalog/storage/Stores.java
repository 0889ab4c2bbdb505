package io.unionread.catalog.storage;

import io.unionread.catalog.client.ClientPool;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.net.URI;
import java.util.Locale;
import java.util.function.Function;

/**
 * The storage clients of one catalog, made on first use: one for each service and set of options. Keys are renewed, and
 * a REST catalog can hand out others for each table, so only the recently used clients are kept. None is closed under a
 * request, and one that is needed again is made again.
 */
public final class Stores implements AutoCloseable {
    private static final int MAX_IDLE = 64;
    private static final URI ANY_BUCKET = URI.create("s3:/");

    /** An HDFS client serves one name service, and an S3 client all buckets. */
    record Service(URI root, StorageOptions options) {}

    private final ClientPool<Service, Store> clients;

    public Stores() {
        this(
                MAX_IDLE,
                service -> isS3(service.root())
                        ? S3Store.open(service.options())
                        : HdfsStore.open(service.root(), service.options()));
    }

    Stores(int maxIdle, Function<Service, Store> opener) {
        this.clients = new ClientPool<>(maxIdle, opener);
    }

    public static boolean isLocal(URI location) {
        return location.getScheme() == null || location.getScheme().equalsIgnoreCase("file");
    }

    /** Whether the S3 client reads it, as it does OSS. */
    public static boolean isS3(URI location) {
        return String.valueOf(location.getScheme()).matches("(?i)s3[an]?") || Oss.holds(location);
    }

    /** The storage that holds a location. It needs no closing. Options that cannot work fail here. */
    public Store of(URI location, StorageOptions options) {
        URI root = root(location);
        StorageOptions own = options.at(location);
        Service service = new Service(root, Oss.holds(location) ? Oss.complete(location, own) : own);
        clients.borrow(service).close();
        return new PooledStore(() -> clients.borrow(service));
    }

    private static URI root(URI location) {
        String scheme = String.valueOf(location.getScheme()).toLowerCase(Locale.ROOT);
        if (isS3(location) && location.getAuthority() == null) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "Cannot read %s: it names no bucket. Write it as %s://bucket/path.".formatted(location, scheme));
        } else if (isS3(location)) {
            return ANY_BUCKET;
        } else if (scheme.equals("hdfs")) {
            return location.resolve("/");
        }
        throw new UnionReadException(
                ErrorKind.UNSUPPORTED,
                ("Cannot read %s: storage of type '%s' is not supported, only local folders, s3://, oss:// and hdfs://. If it"
                                + " speaks S3, write the location as s3://bucket/path and set s3.endpoint.")
                        .formatted(location, scheme));
    }

    @Override
    public void close() {
        clients.close();
    }
}
