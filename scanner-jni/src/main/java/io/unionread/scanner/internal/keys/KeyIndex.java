package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The positions of each key of one lake file. */
public sealed interface KeyIndex extends ScanCache.Value {
    /** Sets the positions in the file of a row's key. */
    void mark(Cells keys, int row, BitSet positions);

    /** About the heap that an index takes, before it is known how long the keys are. */
    static long estimate(List<Column> key, long rows) {
        return rows * (KeyEncoder.emptyKeys(key) instanceof LongCells ? Long.BYTES : 24 + 16L * key.size());
    }

    /** Indexes a file's key columns. Null if they take more than the limit. */
    static @Nullable KeyIndex of(PullStream<HeapRows> file, List<Column> key, long limit) {
        KeyEncoder encoder = new KeyEncoder(key, key);
        Cells keys = KeyEncoder.emptyKeys(key);
        try (file) {
            for (HeapRows rows = file.next(); rows != null; rows = file.next()) {
                keys.add(encoder.encode(rows), 0, rows.size());
                if (keys.bytes() > limit) {
                    return null;
                }
            }
        }
        if (keys instanceof LongCells longs
                && IntStream.range(1, keys.size()).allMatch(row -> longs.get(row - 1) < longs.get(row))) {
            return new Sorted(Arrays.copyOf(longs.values(), keys.size()));
        }
        KeyTable table = new KeyTable(key, HashSlice.ALL);
        int[] last = new int[keys.size()];
        int[] before = new int[keys.size()];
        for (int position = 0; position < keys.size(); position++) {
            int known = table.size();
            int id = table.add(keys, position);
            before[position] = id < known ? last[id] : -1;
            last[id] = position;
        }
        return table.size() == keys.size()
                ? new Hashed(table, new int[0], new int[0])
                : new Hashed(table, last, before);
    }

    /** In a file that is sorted by a number, that column is its own index. */
    final class Sorted implements KeyIndex {
        private final long[] sorted;

        private Sorted(long[] sorted) {
            this.sorted = sorted;
        }

        @Override
        public void mark(Cells keys, int row, BitSet positions) {
            int position = Arrays.binarySearch(sorted, ((LongCells) keys).get(row));
            if (position >= 0) {
                positions.set(position);
            }
        }

        @Override
        public long heapBytes() {
            return (long) sorted.length * Long.BYTES;
        }
    }

    /**
     * A table of the keys. If none is there twice, each one's id is its position, and the arrays are empty.
     *
     * @param last by id, the key's last position
     * @param before by position, the one before it with the same key, or -1
     */
    record Hashed(KeyTable table, int[] last, int[] before) implements KeyIndex {
        @Override
        public void mark(Cells keys, int row, BitSet positions) {
            int id = table.find(keys, row);
            if (id != KeyTable.ABSENT && last.length == 0) {
                positions.set(id);
            } else if (id != KeyTable.ABSENT) {
                for (int position = last[id]; position >= 0; position = before[position]) {
                    positions.set(position);
                }
            }
        }

        @Override
        public long heapBytes() {
            return table.bytes() + 2L * last.length * Integer.BYTES;
        }
    }
}
