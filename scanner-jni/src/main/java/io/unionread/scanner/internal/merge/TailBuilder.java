package io.unionread.scanner.internal.merge;

import io.unionread.planner.Column;
import io.unionread.planner.LogRange;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.ChangeKind;
import io.unionread.scanner.internal.fluss.LogRows;
import io.unionread.scanner.internal.keys.HashSlice;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.BatchPacker;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reduces changelog records to a {@link Tail}, from nothing or on top of a shorter one. Each record's row is appended,
 * and the row that it replaces is marked dead until enough have gathered to be worth removing.
 *
 * <p>Only DELETE is told from the other change types. Every other record, a before-image too, holds the key's row as
 * it was at that offset, so a range may start or end anywhere and inserts need not be told from updates.
 */
final class TailBuilder implements AutoCloseable {
    private static final int DELETED = -1;
    private static final int MAX_MARKS = 64;

    private final List<Column> columns;
    private final MemoryBudget budget;
    private final ScanContext scan;
    private final KeyTable keys;
    private final LongCells rowOfKey = new LongCells();
    private final List<Tail.Mark> marks = new ArrayList<>();
    private final List<FrozenRows> batches = new ArrayList<>();
    private final BatchPacker packer;
    private final BitSet dead = new BitSet();
    private int rowCount;
    private int deadCount;
    private long arrowBytes;

    TailBuilder(List<Column> key, List<Column> columns, @Nullable Tail base, MemoryBudget budget, ScanContext scan) {
        this.columns = columns;
        this.budget = budget;
        this.scan = scan;
        this.keys =
                base == null ? new KeyTable(key, HashSlice.ALL) : base.keys().copy();
        this.packer = new BatchPacker(columns, scan.batchSize(), budget.tailAllocator(), this::keep);
        if (base != null) {
            marks.addAll(base.marks()
                    .subList(base.marks().size() / MAX_MARKS, base.marks().size()));
            IntStream.range(0, keys.size()).forEach(id -> rowOfKey.add(base.rowOfKey(id)));
            base.batches().forEach(batch -> keep(batch.share()));
            rowCount = batches.stream().mapToInt(FrozenRows::size).sum();
        }
    }

    private void keep(FrozenRows batch) {
        batches.add(batch);
        arrowBytes += batch.bytes();
    }

    /**
     * Applies a range's records, whose first columns are the tail's and among which are the key's.
     *
     * @return null if the tail is too large to hold
     */
    @Nullable
    Tail build(LogRows log, LogRange range, List<Column> logColumns) {
        KeyEncoder encoder = new KeyEncoder(keys.columns(), logColumns);
        long baseBytes = arrowBytes;
        for (HeapRows rows = log.next(); rows != null; rows = log.next()) {
            apply(rows, encoder.encode(rows), log);
            packer.add(rows);
            if (deadCount > rowCount / 2 && deadCount > scan.batchSize() * 4L) {
                removeDeadRows();
            }
            double progress =
                    (log.stamp().baseOffset() + rows.size() - range.start()) / (double) (range.end() - range.start());
            if (tooLarge(baseBytes, progress)) {
                return null;
            }
        }
        removeDeadRows();
        long start = marks.isEmpty() ? range.start() : marks.get(0).start();
        marks.add(new Tail.Mark(start, range.end(), log.stamp(), keys.size()));
        int[] rowsByKey = new int[keys.size()];
        Arrays.setAll(rowsByKey, id -> (int) rowOfKey.get(id));
        scan.count(Counter.TAIL_KEYS_RETAINED, keys.size());
        scan.count(Counter.TAIL_TOMBSTONES, keys.size() - rowCount);
        Tail tail = new Tail(columns, keys, rowsByKey, List.copyOf(batches), List.copyOf(marks));
        batches.clear();
        return tail;
    }

    private void apply(HeapRows rows, Cells rowKeys, LogRows log) {
        BitSet dropped = rows.dropped();
        int first = dropped.nextClearBit(0);
        int end = first + rows.size() - dropped.cardinality();
        int applied = 0;
        for (int row = first; row < end; row++) {
            ChangeKind change = log.change(row);
            if (change == ChangeKind.UPDATE_BEFORE && row + 1 < end && log.change(row + 1) == ChangeKind.UPDATE_AFTER) {
                dropped.set(row);
                continue;
            }
            applied++;
            int id = keys.add(rowKeys, row);
            if (id == rowOfKey.size()) {
                rowOfKey.add(DELETED);
            } else if (rowOfKey.get(id) != DELETED) {
                dead.set((int) rowOfKey.get(id));
                deadCount++;
            }
            if (change == ChangeKind.DELETE) {
                dropped.set(row);
                rowOfKey.set(id, DELETED);
            } else {
                rowOfKey.set(id, rowCount++);
            }
        }
        scan.count(Counter.TAIL_RECORDS, end - first);
        scan.count(Counter.TAIL_KEYS_READ, applied);
    }

    /** Gives up early on a tail that is growing towards several times the limit, so that little is read in vain. */
    private boolean tooLarge(long baseBytes, double progress) {
        double liveBytes = (double) arrowBytes * (rowCount - deadCount) / Math.max(1, rowCount);
        double growth = liveBytes - baseBytes;
        long limit = budget.tailLimit();
        return keys.bytes() + rowOfKey.bytes() > budget.keyLimit()
                || liveBytes > limit
                || (growth > limit / 4.0 && growth / progress > limit * 2.0);
    }

    /** Packs the live rows again. A batch that is whole and large stays shared with the shorter tail. */
    private void removeDeadRows() {
        packer.flush();
        if (deadCount == 0 && batches.size() <= 2 * (rowCount / scan.batchSize() + 1)) {
            return;
        }
        Deque<FrozenRows> old = new ArrayDeque<>(batches);
        batches.clear();
        arrowBytes = 0;
        HeapRows thawed = new HeapRows(columns);
        try {
            for (int start = 0; !old.isEmpty(); ) {
                try (FrozenRows batch = old.pop()) {
                    BitSet deadHere = dead.get(start, start + batch.size());
                    start += batch.size();
                    if (deadHere.isEmpty() && batch.size() >= scan.batchSize() / 2) {
                        packer.flush();
                        keep(batch.share());
                    } else {
                        batch.thawInto(thawed).dropped().or(deadHere);
                        packer.add(thawed);
                    }
                }
            }
        } finally {
            old.forEach(FrozenRows::close);
        }
        packer.flush();
        renumberRows();
    }

    private void renumberRows() {
        int[] newRow = new int[rowCount];
        int live = 0;
        for (int row = dead.nextClearBit(0); row < rowCount; row = dead.nextClearBit(row + 1)) {
            newRow[row] = live++;
        }
        for (int id = 0; id < keys.size(); id++) {
            if (rowOfKey.get(id) != DELETED) {
                rowOfKey.set(id, newRow[(int) rowOfKey.get(id)]);
            }
        }
        rowCount = live;
        deadCount = 0;
        dead.clear();
    }

    @Override
    public void close() {
        batches.forEach(FrozenRows::close);
    }
}
