package io.unionread.bench;

/** A ratio that its case works out itself, and the target for it. */
enum Figure {
    NEAREST("Top 10 vectors, a scan to the index", true, 10),
    NEAREST_RECALL("Its recall", true, 0.95),
    FILTERED("Top 10 vectors under a filter that keeps 10%, a scan to the index", true, 10),
    FILTERED_RECALL("Its recall", true, 0.95),
    PHRASE("A rare phrase, a scan to the index", true, 10),
    BTREE("Ten rows by an unsorted column, a scan to Paimon's btree", true, 10),
    BLOBS("Top 10 with BLOBs: the bytes of BLOBs read, to those of the ten", false, 1),
    CSV("Loading CSV, to DuckDB's copy", false, 2),
    JSON("Loading JSON Lines, to DuckDB's copy", false, 2),
    PARQUET("Loading Parquet, to DuckDB's copy", false, 2),
    PANDAS("A million rows to pandas, MySQL to Flight", true, 10),
    VALUES("The CPU of a 5 MB INSERT, planned as expressions to read as a table", true, 10),
    BATCH("A JDBC batch, row by row to rewritten", true, 10),
    BITMAP("A distinct count by bitmap, to COUNT(DISTINCT)", false, 2),
    GROUPS("The 99th percentile of look-ups, beside another group's scans to alone", false, 5),
    STAR_JOIN("A star join in Trino that keeps 1% of the partitions: the files read, in per cent", false, 2),
    SPLIT_TIME("Planning on simulated metadata, the time for a split with eight times the partitions", false, 1.5),
    PLAN_HEAP("The heap that the largest of those plans was made in, to 512 MB", false, 1);

    private final String title;
    private final boolean atLeast;
    private final double target;

    Figure(String title, boolean atLeast, double target) {
        this.title = title;
        this.atLeast = atLeast;
        this.target = target;
    }

    String title() {
        return title;
    }

    boolean atLeast() {
        return atLeast;
    }

    double target() {
        return target;
    }
}
