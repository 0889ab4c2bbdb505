package io.unionread.scanner.internal.merge;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.planner.Column;
import io.unionread.planner.LogRange;
import io.unionread.planner.PkFull;
import io.unionread.planner.spi.LogSource.Span;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.LiveKvCopy;
import io.unionread.scanner.internal.fluss.ScannedTable;
import io.unionread.scanner.internal.rows.BatchPacker;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole bucket from its live KV store, where replaying its log would read far more. The store has moved on since
 * the split was planned, so the changes after the split's end are undone.
 */
final class LiveScans {
    private static final long MIN_RECORDS = 4096;
    private static final long MAX_UNDONE = 100_000;

    private final MemoryBudget budget;

    /** A log that is replayed is cached, and a scan is not. So a bucket that is read again is replayed. */
    private final Cache<List<Object>, Boolean> seen =
            CacheBuilder.newBuilder().maximumSize(4096).build();

    LiveScans(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Null if the split is better, or can only be, read from its snapshot and log. */
    @Nullable
    PullStream<FrozenRows> read(ScannedTable table, PkFull split, List<Column> columns, ScanContext scan) {
        long records = split.end() - split.start();
        if (records < MIN_RECORDS
                || (scan.caches()
                        && seen.asMap().put(List.of(split.table(), split.bucket(), split.start()), true) != null)) {
            return null;
        }
        Span offsets = new Span(split.end(), split.end() + Math.min(records / 4, MAX_UNDONE));
        LiveKvCopy copy = LiveKvCopy.take(table, split.bucket(), records / 2, offsets, budget);
        if (copy == null) {
            return null;
        }
        Rewind rewind = null;
        try {
            rewind = Rewind.over(
                    table, new LogRange(split.table(), split.bucket(), split.end(), copy.offset(), false), scan);
            return rewind == null ? null : rows(copy, rewind, columns, scan);
        } finally {
            if (rewind == null) {
                copy.close();
            }
        }
    }

    private PullStream<FrozenRows> rows(LiveKvCopy copy, Rewind rewind, List<Column> columns, ScanContext scan) {
        scan.count(Counter.KV_SCANS, 1);
        PullStream<HeapRows> rows =
                PullStream.concat(List.of(() -> rewind.untouched(copy::rows, columns), () -> rewind.restored(columns)));
        return BatchPacker.pack(rows.onClose(copy::close), columns, budget.batchAllocator(), scan);
    }
}
