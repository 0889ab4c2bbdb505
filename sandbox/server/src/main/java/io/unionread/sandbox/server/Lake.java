package io.unionread.sandbox.server;

import java.util.Map;

/** The cluster's {@code datalake.format}, and the options of that format's catalog. */
record Lake(String format, Map<String, String> options) {
    /** Only the classes of this format are loaded, since those of the others may not be on the class path. */
    LakeUpkeep upkeep() {
        return switch (format) {
            case "paimon" -> new PaimonUpkeep(options);
            case "iceberg" -> new IcebergUpkeep(options);
            case "lance" -> new LanceUpkeep(options);
            default -> throw new IllegalStateException("Unknown lake format " + format);
        };
    }

    /** A catalog that needs no server. */
    static Map<String, String> defaultOptions(String format, String warehouse) {
        return switch (format) {
            case "paimon" -> Map.of("warehouse", warehouse, "metastore", "filesystem");
            case "iceberg" -> Map.of("warehouse", warehouse, "type", "hadoop");
            default -> Map.of("warehouse", warehouse);
        };
    }
}
