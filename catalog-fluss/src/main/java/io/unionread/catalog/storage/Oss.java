package io.unionread.catalog.storage;

import static io.unionread.catalog.storage.StorageOptions.ENDPOINT;
import static io.unionread.catalog.storage.StorageOptions.REGION;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What sets Alibaba Cloud's OSS apart for an S3 client. */
final class Oss {
    private static final Pattern HOST = Pattern.compile("(?:s3\\.)?oss-([a-z0-9-]+?)(?:-internal)?\\.aliyuncs\\.com");
    private static final String HDFS_SERVICE = ".oss-dls.aliyuncs.com";

    private Oss() {}

    static boolean holds(URI location) {
        return "oss".equalsIgnoreCase(location.getScheme());
    }

    /** A location may name the endpoint after the bucket, whose own name has no dots. */
    static String bucket(URI location) {
        return location.getAuthority().replaceFirst("\\..*", "");
    }

    /** Fills in the endpoint from the region, or the reverse. Nothing falls back to AWS's endpoint or keys. */
    static StorageOptions complete(URI location, StorageOptions options) {
        Optional<String> region = options.get(REGION).map(name -> name.replaceFirst("^oss-", ""));
        URI endpoint = options.endpoint()
                .or(() -> region.filter(name -> name.matches("[a-z0-9-]+"))
                        .map(name -> URI.create("https://oss-" + name + ".aliyuncs.com")))
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.INVALID_ARGUMENT,
                        "Cannot read %s: the catalog has no OSS endpoint. Set oss.endpoint, as in 'oss-cn-hangzhou.aliyuncs.com'."
                                .formatted(location)));
        if (endpoint.getHost().endsWith(HDFS_SERVICE) || location.getAuthority().endsWith(HDFS_SERVICE)) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: OSS-HDFS does not speak S3, and is not supported. Keep the files in plain OSS."
                            .formatted(location));
        }
        if (!options.hasBothKeys()) {
            throw new UnionReadException(
                    ErrorKind.ACCESS_DENIED,
                    "Cannot read %s: the catalog lacks an OSS key. Set both oss.access_key and oss.secret_key."
                            .formatted(location));
        }
        Matcher host = HOST.matcher(endpoint.getHost());
        String signedFor = region.orElseGet(() -> host.matches() ? host.group(1) : "us-east-1");
        return options.overriddenBy(new StorageOptions(Map.of(ENDPOINT, endpoint.toString(), REGION, signedFor)));
    }
}
