package io.unionread.scanner;

import static com.google.common.base.Preconditions.checkArgument;

import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.Counters;
import io.unionread.scanner.internal.ScanContext;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** How splits are read. No option changes which rows are returned. Each method returns a new, immutable value. */
public final class ScanOptions {
    private static final int DEFAULT_BATCH_SIZE = 8192;

    private final ScanContext scan;
    private final CancellationFlag flag;

    private ScanOptions(ScanContext scan, CancellationFlag flag) {
        this.scan = scan;
        this.flag = flag;
    }

    /** Batches of up to 8,192 rows, with caches on. */
    public static ScanOptions defaults() {
        return new ScanOptions(
                new ScanContext(DEFAULT_BATCH_SIZE, true, new Counters(), List.of(), UnaryOperator.identity(), true),
                CancellationFlag.NONE);
    }

    /** The most rows in one batch. Batches of wide rows hold fewer. */
    public ScanOptions withBatchSize(int rows) {
        checkArgument(rows > 0, "batch size %s is not positive", rows);
        return new ScanOptions(
                new ScanContext(
                        rows, scan.caches(), scan.counters(), scan.tailColumns(), scan.localCopy(), scan.wholeSplits()),
                flag);
    }

    /** With caches off, a scan neither uses nor fills them. */
    public ScanOptions withCaches(boolean on) {
        return new ScanOptions(
                new ScanContext(
                        scan.batchSize(),
                        on,
                        scan.counters(),
                        scan.tailColumns(),
                        scan.localCopy(),
                        scan.wholeSplits()),
                flag);
    }

    public ScanOptions withMetrics(ScanMetrics metrics) {
        return new ScanOptions(
                new ScanContext(
                        scan.batchSize(),
                        scan.caches(),
                        metrics.counters(),
                        scan.tailColumns(),
                        scan.localCopy(),
                        scan.wholeSplits()),
                flag);
    }

    /**
     * A flag that is asked before each batch, and from another thread while a scan works or waits. It must not block.
     * Once it is true, or the reading thread is interrupted, the scan fails with CANCELLED.
     */
    public ScanOptions withCancellation(BooleanSupplier cancelled) {
        return new ScanOptions(scan, new CancellationFlag(cancelled));
    }

    /**
     * The columns with which this process will read the plan's tails. A lake split needs only its tail's keys; given
     * these columns it reads them too, so that each tail is fetched once.
     */
    public ScanOptions withTailColumns(List<Column> columns) {
        return new ScanOptions(
                new ScanContext(
                        scan.batchSize(),
                        scan.caches(),
                        scan.counters(),
                        List.copyOf(columns),
                        scan.localCopy(),
                        scan.wholeSplits()),
                flag);
    }

    /**
     * For a host that keeps copies of remote files. It is asked for each delete file that is about to be read, since a split
     * does not list those, and gives a local copy or the file itself. It must be thread-safe.
     */
    public ScanOptions withLocalCopies(UnaryOperator<LakeFile> copyOf) {
        return new ScanOptions(
                new ScanContext(
                        scan.batchSize(),
                        scan.caches(),
                        scan.counters(),
                        scan.tailColumns(),
                        copyOf,
                        scan.wholeSplits()),
                flag);
    }

    CancellationFlag flag() {
        return flag;
    }

    ScanContext context() {
        return scan;
    }
}
