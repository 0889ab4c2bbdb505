package io.unionread.scanner.internal.merge;

import com.google.common.collect.MapMaker;
import io.unionread.planner.Column;
import io.unionread.planner.LogRange;
import io.unionread.planner.Split;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.LogBatchIdentity;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.BatchPacker;
import io.unionread.scanner.internal.rows.CachedBatches;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A range of a changelog, reduced to the last state of each key and held in memory. It never changes. */
final class Tail extends CachedBatches implements ChangelogEffect {
    /**
     * A tail's range. Key ids follow the log's order, so a tail that passed through a mark has the same first
     * {@code keys} keys as every other that did.
     */
    record Mark(long start, long end, LogBatchIdentity lastBatch, int keys) {
        /** Whether the range is this one, or this one with more records. */
        boolean leadsTo(LogRange range) {
            return start == range.start() && end <= range.end();
        }
    }

    private static final int KEPT_VERSIONS = 3;
    private static final int MAX_KEYS_IF_KEPT = 100_000;

    private final List<Column> columns;
    private final KeyTable keys;
    private final int[] rowOfKey;

    private final List<Mark> marks;

    /** Compared by identity: an equal split may come from a later plan, for which the log must be checked again. */
    private final Set<Split> confirmed = Collections.newSetFromMap(
            new MapMaker().concurrencyLevel(1).weakKeys().makeMap());

    /**
     * @param rowOfKey by key id, the key's row counted through all batches, or a negative number if it is deleted
     * @param marks those of the tails that this one was extended from, and lastly its own
     */
    Tail(List<Column> columns, KeyTable keys, int[] rowOfKey, List<FrozenRows> batches, List<Mark> marks) {
        super(batches);
        this.columns = columns;
        this.keys = keys;
        this.rowOfKey = rowOfKey;

        this.marks = marks;
    }

    List<Column> columns() {
        return columns;
    }

    KeyTable keys() {
        return keys;
    }

    int rowOfKey(int id) {
        return rowOfKey[id];
    }

    List<Mark> marks() {
        return marks;
    }

    Mark mark() {
        return marks.get(marks.size() - 1);
    }

    /** Whether it ended at this mark only lately, so that a query that runs beside the newest may still want that. */
    boolean passedLately(Mark mark) {
        return marks.subList(Math.max(0, marks.size() - 1 - KEPT_VERSIONS), marks.size() - 1)
                        .contains(mark)
                && keys.size() <= MAX_KEYS_IF_KEPT;
    }

    /** Records that the log was seen to hold this tail after the split had been planned. */
    void confirm(Split split) {
        confirmed.add(split);
    }

    boolean isConfirmed(Split split) {
        return confirmed.contains(split);
    }

    @Override
    public void forEachKeys(Consumer<KeyTable> action) {
        action.accept(keys);
    }

    @Override
    public PullStream<HeapRows> suppress(
            Function<List<Column>, PullStream<HeapRows>> older, List<Column> wanted, ScanContext scan) {
        List<Column> read = HeapRows.distinct(wanted, keys.columns());
        KeyEncoder encoder = new KeyEncoder(keys.columns(), read);
        return older.apply(read).peek(rows -> {
            long start = System.nanoTime();
            keys.markPresent(encoder.encode(rows), rows.dropped(), 0);
            scan.count(Counter.SUPPRESSED_ROWS, rows.dropped().cardinality());
            scan.count(Counter.SUPPRESS_TIME, System.nanoTime() - start);
        });
    }

    @Override
    public PullStream<FrozenRows> survivors(List<Column> wanted, MemoryBudget budget, ScanContext scan) {
        Iterator<FrozenRows> remaining = batches().iterator();
        if (batches().stream().allMatch(batch -> batch.size() <= scan.batchSize())) {
            return PullStream.of(() -> remaining.hasNext() ? remaining.next().share() : null, () -> {});
        }
        HeapRows rows = new HeapRows(wanted);
        PullStream<HeapRows> thawed =
                PullStream.of(() -> remaining.hasNext() ? remaining.next().thawInto(rows) : null, () -> {});
        return BatchPacker.pack(thawed, wanted, budget.batchAllocator(), scan);
    }

    @Override
    public long heapBytes() {
        return keys.bytes() + (long) rowOfKey.length * Integer.BYTES;
    }

    /** Gives up one reference. */
    @Override
    public void close() {
        release();
    }
}
