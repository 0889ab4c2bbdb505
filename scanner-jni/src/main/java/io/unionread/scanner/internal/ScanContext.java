package io.unionread.scanner.internal;

import io.unionread.catalog.spi.BlobRange;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One scan's settings and counters.
 *
 * @param wholeSplits false if only a span of a split is read, so that its other files must not be fetched ahead
 */
public record ScanContext(
        int batchSize,
        boolean caches,
        Counters counters,
        List<Column> tailColumns,
        UnaryOperator<LakeFile> localCopy,
        boolean wholeSplits) {
    public ScanContext forSpan() {
        return new ScanContext(batchSize, caches, counters, tailColumns, localCopy, false);
    }

    /** Notes memory that the scan has taken, or with a negative amount given back. */
    public void hold(long bytes) {
        counters.held().addAndGet(bytes);
    }

    public void count(Counter counter, long amount) {
        counters.add(counter, amount);
    }

    /** Counts one request to S3 or HDFS. */
    public void countRemote(long bytes) {
        count(Counter.REMOTE_REQUESTS, 1);
        count(Counter.REMOTE_BYTES, bytes);
    }

    public <T> T timed(Counter timer, Supplier<T> work) {
        long start = System.nanoTime();
        try {
            return work.get();
        } finally {
            count(timer, System.nanoTime() - start);
        }
    }

    /** Fetches BLOBs, and counts them. */
    public List<byte[]> blobs(LakeTable lake, List<BlobRange> ranges) {
        List<byte[]> values = lake.blobs(ranges, this::countRemote);
        count(Counter.BLOBS, values.size());
        count(
                Counter.BLOB_BYTES,
                values.stream().mapToLong(value -> value.length).sum());
        return values;
    }
}
