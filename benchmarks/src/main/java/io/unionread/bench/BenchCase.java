package io.unionread.bench;

/** Who reads what, in the order of the report. Unless a title says otherwise: the key table, compacted, 5.3% tail. */
enum BenchCase {
    LIMIT("Limit: DuckDB on the lake files, no tail"),
    NO_TAIL_LIMIT("Limit, taken again for the next case"),
    NO_TAIL("Union Read, no tail, warm"),
    SMALL_TAIL("Union Read, 0.53% tail, warm"),
    WARM("Union Read, warm"),
    COLD("Union Read, cold"),
    LIVE("Union Read, live"),
    NEW_PROCESS_LIMIT("Limit, taken again for the new process"),
    NEW_PROCESS("Union Read, runs 2 to 6 of a new shell"),
    ONE_OFF("One-off command"),
    ONE_OFF_PLAIN("One-off command, as plain java -jar"),
    UNCOMPACTED("Union Read, uncompacted lake, warm"),
    UNCOMPACTED_COLD("Union Read, uncompacted lake, cold"),
    DISABLED("Union Read, mode disabled"),
    SCANNER_LIMIT("Limit, taken again for the scanner path"),
    SCANNER("Union Read, scanner path, warm"),
    PAIMON("Paimon's reader, lake alone"),
    AGGREGATION("Merge engine aggregation: Union Read"),
    AGGREGATION_PAIMON("Merge engine aggregation: Paimon's reader"),
    PARTIAL_UPDATE("Merge engine partial-update: Union Read"),
    PARTIAL_UPDATE_PAIMON("Merge engine partial-update: Paimon's reader"),
    BESIDE_TRINO("Union Read, taken again for Trino"),
    TRINO("Trino with our plugin"),
    BESIDE_WARM_TRINO("Union Read, taken again for the warm Trino"),
    WARM_TRINO("Trino, once its JVM is warm"),
    FLINK("Flink"),
    FLINK_FIXED("Flink, two-row table"),
    LOG_LIMIT("Log table: limit"),
    LOG("Log table: Union Read"),
    LOG_FLINK("Log table: Flink"),
    OTHER_SIZE_LIMIT("Limit, the other size"),
    OTHER_SIZE("Union Read, warm, the other size"),
    VIEW_LIMIT("Limit, taken again for the view"),
    VIEW("Through a view, 2,000 changes behind"),
    REFRESH_GROUPS("Refreshing that view by 2,000 changes"),
    REFRESH_COPY("Refreshing a copy by 2,000 changes"),
    OTHER_VIEW_LIMIT("The other size: limit, for the view"),
    OTHER_VIEW("The other size: through a view"),
    OTHER_REFRESH_GROUPS("The other size: refreshing that view"),
    OTHER_REFRESH_COPY("The other size: refreshing a copy"),
    SERVER_SMALL("Own server: small lake, 5.3% tail"),
    SERVER_LARGE_LAKE("Own server: ten times the lake, the same tail"),
    SERVER_LARGE("Own server: ten times the lake and the tail"),
    S3_PAIMON("S3: Paimon's reader, lake alone"),
    S3_COLD("S3: Union Read, no tail, cold"),
    S3_WARM("S3: Union Read, no tail, warm"),
    ICEBERG_LIMIT("Iceberg: limit"),
    ICEBERG("Iceberg: Union Read, warm"),
    ROUNDS_LIMIT("Iceberg after 50 rounds: limit"),
    ROUNDS("Iceberg after 50 rounds: Union Read, warm"),
    ROUNDS_COLD("Iceberg after 50 rounds: Union Read, cold"),
    ROUNDS_GENERIC("Iceberg after 50 rounds: its generic reader, lake alone"),
    ROUNDS_SERVER("Iceberg after 50 rounds: own server");

    private final String title;

    BenchCase(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }
}
