package io.unionread.scanner.internal.merge;

import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LogRange;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.ChangeKind;
import io.unionread.scanner.internal.fluss.LogBatchIdentity;
import io.unionread.scanner.internal.fluss.LogRows;
import io.unionread.scanner.internal.fluss.ScannedTable;
import io.unionread.scanner.internal.keys.HashSlice;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.lake.KeyFinder;
import io.unionread.scanner.internal.rows.BatchPacker;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A range of a changelog that is too large to hold. Passes over its key columns find the offset of each key's last
 * record, and then one more pass streams just those records. Between passes it keeps one bit for each offset.
 */
final class LongTail implements ChangelogEffect {
    private final ScannedTable table;
    private final LogRange range;
    private final MemoryBudget budget;
    private final ScanContext scan;
    /** Counted from the range's start. */
    private final BitSet survivingOffsets = new BitSet();

    private @Nullable LogBatchIdentity lastBatch;

    LongTail(ScannedTable table, LogRange range, MemoryBudget budget, ScanContext scan) {
        if (range.end() - range.start() > Integer.MAX_VALUE) {
            throw new UnionReadException(
                    ErrorKind.LIMIT_EXCEEDED,
                    ("Cannot merge %,d log records of one bucket of %s; the limit is 2,147,483,647. Wait for a KV"
                                    + " snapshot or for tiering.")
                            .formatted(range.end() - range.start(), table.ref().name()));
        }
        this.table = table;
        this.range = range;
        this.budget = budget;
        this.scan = scan;
    }

    @Override
    public void forEachKeys(Consumer<KeyTable> action) {
        MemoryBudget.Reservation heap = budget.reserveKeys(range.end() - range.start(), scan);
        try (heap) {
            HashSlice.cover(table.keyColumns(), scan, keys -> {
                double reached = scan.timed(Counter.TAIL_TIME, () -> reduce(keys));
                if (reached == HashSlice.Pass.DONE) {
                    action.accept(keys);
                }
                return reached;
            });
        }
    }

    private double reduce(KeyTable keys) {
        // By key id: the offset of its last record, or -1 if that deletes it.
        LongCells lastOffset = new LongCells();
        KeyEncoder encoder = new KeyEncoder(keys.columns(), keys.columns());
        try (LogRows log = new LogRows(table, range, keys.columns(), scan)) {
            for (HeapRows rows = log.next(); rows != null; rows = log.next()) {
                Cells rowKeys = encoder.encode(rows);
                long base = log.stamp().baseOffset() - range.start();
                for (int row = 0; row < rows.size(); row++) {
                    int id = rows.dropped().get(row) ? KeyTable.ABSENT : keys.add(rowKeys, row);
                    if (id == lastOffset.size()) {
                        lastOffset.extend(1);
                    }
                    if (id != KeyTable.ABSENT) {
                        lastOffset.set(id, log.change(row) == ChangeKind.DELETE ? -1 : base + row);
                    }
                }
                scan.count(Counter.TAIL_RECORDS, rows.size() - rows.dropped().cardinality());
                if (keys.bytes() + lastOffset.bytes() > budget.keyLimit()) {
                    return (base + rows.size()) / (double) (range.end() - range.start());
                }
            }
            checkUnchanged(log);
        }
        for (int id = 0; id < keys.size(); id++) {
            if (lastOffset.get(id) >= 0) {
                survivingOffsets.set((int) lastOffset.get(id));
            }
        }
        return HashSlice.Pass.DONE;
    }

    /** The passes must all see the same records. */
    private void checkUnchanged(LogRows ended) {
        if (lastBatch != null && !lastBatch.equals(ended.stamp())) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    "The log of %s changed while it was being read, so a server has lost records. Run the query again."
                            .formatted(table.ref().name()));
        }
        lastBatch = ended.stamp();
    }

    @Override
    public PullStream<HeapRows> suppress(
            Function<List<Column>, PullStream<HeapRows>> older, List<Column> columns, ScanContext scan) {
        BitSet touched = new BitSet();
        forEachKeys(keys -> KeyFinder.scan(older.apply(keys.columns()), keys, touched));
        scan.count(Counter.SUPPRESSED_ROWS, touched.cardinality());
        return older.apply(columns).peek(HeapRows.dropping(touched));
    }

    @Override
    public PullStream<FrozenRows> survivors(List<Column> columns, MemoryBudget budget, ScanContext scan) {
        if (lastBatch == null) {
            forEachKeys(keys -> {});
        }
        if (columns.isEmpty()) {
            return BatchPacker.pack(
                    HeapRows.nulls(survivingOffsets.cardinality(), columns), columns, budget.batchAllocator(), scan);
        }
        LogRows log = new LogRows(table, range, columns, scan);
        PullStream<HeapRows> surviving = PullStream.of(
                () -> {
                    HeapRows rows = log.next();
                    if (rows == null) {
                        checkUnchanged(log);
                    } else {
                        dropSuperseded(rows, log.stamp().baseOffset() - range.start());
                    }
                    return rows;
                },
                log::close);
        return BatchPacker.pack(surviving, columns, budget.batchAllocator(), scan);
    }

    private void dropSuperseded(HeapRows rows, long base) {
        for (int row = 0; row < rows.size(); row++) {
            if (!rows.dropped().get(row) && !survivingOffsets.get((int) (base + row))) {
                rows.dropped().set(row);
            }
        }
    }

    @Override
    public void close() {}
}
