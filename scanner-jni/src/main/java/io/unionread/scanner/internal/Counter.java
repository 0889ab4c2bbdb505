package io.unionread.scanner.internal;

/** What the scanner counts. A name that ends in Time counts nanoseconds, and one that ends in Bytes, bytes. */
public enum Counter {
    LOG_TIME("FlussLogReadTime"),
    LOG_ROWS("FlussLogRowsReturned"),
    LAKE_TIME("FlussLakeReadTime"),
    LAKE_ROWS("FlussLakeRowsReturned"),
    LOG_RANGES("FlussLogRangeNum"),
    LOG_RANGE_TIME("FlussLogRangeReadTime"),
    PK_FULL_RANGES("FlussPkFullRangeNum"),
    PK_FULL_RANGE_TIME("FlussPkFullRangeReadTime"),
    PK_TAIL_RANGES("FlussPkTailRangeNum"),
    PK_TAIL_RANGE_TIME("FlussPkTailRangeReadTime"),
    LAKE_RANGES("FlussLakeRangeNum"),
    LAKE_RANGE_TIME("FlussLakeRangeReadTime"),
    LAKE_SUPPRESS_RANGES("FlussLakeSuppressRangeNum"),
    LAKE_SUPPRESS_RANGE_TIME("FlussLakeSuppressRangeReadTime"),
    TAIL_TIME("FlussUnionTailReadTime"),
    SUPPRESS_TIME("FlussUnionSuppressTime"),
    SUPPRESSED_ROWS("FlussUnionSuppressedRows"),
    TAIL_KEYS_READ("FlussUnionTailKeysRead"),
    TAIL_KEYS_RETAINED("FlussUnionTailKeysRetained"),
    TAIL_CACHE_HITS("FlussUnionTailCacheHitCount"),
    ROWS_READ("FlussJniRowsRead"),
    REQUIRED_FIELDS("FlussJniRequiredFieldCount"),
    TAIL_RECORDS("FlussJniTailRecordsRead"),
    TAIL_TOMBSTONES("FlussJniTailTombstoneKeys"),
    HEAP_DECLARED("JvmHeapDeclaredBytes"),
    HEAP_WAIT_TIME("JvmHeapWaitTime"),

    // Doris has none of these.
    TAIL_CACHE_EXTENSIONS("FlussUnionTailCacheExtendCount"),
    DEAD_ROW_CACHE_HITS("FlussUnionDeadRowCacheHitCount"),
    KEY_INDEX_HITS("FlussUnionKeyIndexHitCount"),
    KEY_PASSES("FlussUnionKeyPassCount"),
    LAKE_KEYS_READ("FlussLakeKeysRead"),
    DELETE_FILES_READ("FlussLakeDeleteFileNum"),
    SMALL_FILES("FlussLakeSmallFileNum"),

    LAKE_MERGE_TIME("FlussLakeMergeTime"),
    LOG_BYTES("FlussLogFetchedBytes"),
    LOG_SKIPPED("FlussLogSkippedRecords"),
    REMOTE_SEGMENTS("FlussLogRemoteSegmentNum"),
    FETCHES("FlussLogFetchCount"),
    FETCH_RETRIES("FlussLogFetchRetryCount"),
    KV_SNAPSHOT_BYTES("FlussKvSnapshotBytes"),
    KV_SCANS("FlussKvLiveScanNum"),
    LOOKUPS("FlussLookupNum"),
    LOOKUP_TIME("FlussLookupTime"),
    BLOBS("FlussLakeBlobNum"),
    BLOB_BYTES("FlussLakeBlobBytes"),
    COLUMN_FILES("FlussLakeColumnFileNum"),
    FILE_CACHE_HITS("FileCacheHitNum"),
    REMOTE_REQUESTS("RemoteRequestNum"),
    REMOTE_BYTES("RemoteReadBytes");

    private final String profileName;

    Counter(String profileName) {
        this.profileName = profileName;
    }

    public String profileName() {
        return profileName;
    }
}
