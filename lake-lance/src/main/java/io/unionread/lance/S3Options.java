package io.unionread.lance;

import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.util.HashMap;
import java.util.Map;

/** The S3 settings of a cluster and a catalog, for the catalog's client and for Lance's own. */
record S3Options(StorageOptions storage) {
    private static final Map<String, String> LANCE_NAMES = Map.of(
            StorageOptions.ACCESS_KEY, "aws_access_key_id",
            StorageOptions.SECRET_KEY, "aws_secret_access_key",
            StorageOptions.SESSION_TOKEN, "aws_session_token",
            StorageOptions.REGION, "aws_region");

    static S3Options of(WarehouseSettings settings) {
        StorageOptions storage = StorageOptions.of(prefixed(settings.options()))
                .overriddenBy(settings.storage())
                .overriddenBy(StorageOptions.of(prefixed(settings.catalog().withPrefix(settings.propertyPrefix()))))
                .overriddenBy(StorageOptions.of(Map.of("use_path_style", "true")));
        if (Boolean.parseBoolean(prefixed(settings.options()).get("aws_virtual_hosted_style_request"))) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("A Lance lake is read only with the bucket in the path. Set the catalog property"
                                    + " '%svirtual_hosted_style_request' to 'false', and 's3.endpoint' to an address without the bucket.")
                            .formatted(settings.propertyPrefix()));
        }
        if (!storage.hasBothKeys()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "A Lance lake on S3 needs keys, and Fluss hands out none. Set the catalog properties s3.access_key and s3.secret_key.");
        }
        return new S3Options(storage);
    }

    /** Lance takes each setting with or without this prefix, and the catalog knows them with it. */
    private static Map<String, String> prefixed(Map<String, String> options) {
        Map<String, String> named = new HashMap<>();
        options.forEach((option, value) -> named.put(option.startsWith("aws_") ? option : "aws_" + option, value));
        return named;
    }

    Map<String, String> forLance() {
        Map<String, String> options = new HashMap<>();
        LANCE_NAMES.forEach((ours, theirs) -> storage.get(ours).ifPresent(value -> options.put(theirs, value)));
        storage.endpoint().ifPresent(endpoint -> {
            options.put("aws_endpoint", endpoint.toString());
            options.put("allow_http", String.valueOf(endpoint.getScheme().equals("http")));
            // Lance would otherwise ask the cloud's metadata service.
            options.putIfAbsent("aws_region", "us-east-1");
        });
        // No interrupt reaches a native call, and by itself Lance tries for minutes. Its limit is for a whole request.
        options.put("timeout", storage.timeout().multipliedBy(3).toMillis() + "ms");
        options.put("connect_timeout", storage.timeout().toMillis() + "ms");
        options.put("client_max_retries", String.valueOf(storage.retries()));
        return options;
    }
}
