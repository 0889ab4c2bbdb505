package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.util.Map;
import java.util.TreeMap;

/** Brings a cluster's settings and Doris's properties to the names of Iceberg's own catalogs. */
final class IcebergOptions {
    static final String TYPE = "type";

    /** Doris's name for {@link #TYPE}, which in its properties is that of the catalog. */
    static final String DORIS_TYPE = "iceberg.catalog.type";

    private static final Map<String, String> TYPES_BY_CLASS = Map.of(
            "org.apache.iceberg.hadoop.HadoopCatalog", "hadoop",
            "org.apache.iceberg.rest.RESTCatalog", "rest",
            "org.apache.iceberg.hive.HiveCatalog", "hive");

    private IcebergOptions() {}

    /** Fluss hands its Hadoop settings out under {@code iceberg.hadoop.}, and Iceberg's default catalog is Hive's. */
    static WarehouseSettings ofCluster(WarehouseSettings given) {
        Map<String, String> options = new TreeMap<>();
        given.options().forEach((key, value) -> options.put(key.replaceFirst("^iceberg\\.", ""), value));
        String implementation = options.getOrDefault("catalog-impl", "hive");
        options.putIfAbsent(TYPE, TYPES_BY_CLASS.getOrDefault(implementation, implementation));
        return new WarehouseSettings(
                options,
                StorageOptions.of(options).overriddenBy(given.storage()),
                given.propertyPrefix(),
                given.catalog());
    }

    static WarehouseSettings ofCatalog(CatalogProperties properties) {
        Map<String, String> options = new TreeMap<>(properties.withPrefix(""));
        options.keySet().removeIf(key -> key.startsWith("iceberg."));
        properties.withPrefix("iceberg.").forEach((key, value) -> options.put(icebergName(key), value));
        String type = options.remove("catalog.type");
        if (type == null && options.keySet().stream().anyMatch(key -> key.matches("uri|hive.metastore.uris"))) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "Property '%s' is missing. Set it to 'hadoop', 'rest' or 'hms'.".formatted(DORIS_TYPE));
        }
        options.put(TYPE, type == null ? "hadoop" : type);
        return new WarehouseSettings(options, StorageOptions.of(options), "", properties);
    }

    private static String icebergName(String doris) {
        return switch (doris) {
            case "rest.oauth2.server-uri" -> "oauth2-server-uri";
            case "rest.connection-timeout-ms", "rest.socket-timeout-ms" -> doris.replace("rest.", "rest.client.");
            default -> doris.replaceFirst("^rest\\.(oauth2\\.)?", "");
        };
    }
}
