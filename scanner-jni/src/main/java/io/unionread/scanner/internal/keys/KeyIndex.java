package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The position of each key of one lake file. */
public sealed interface KeyIndex extends ScanCache.Value {
    /** The position of a row's key in the file, or a negative number. */
    int position(Cells keys, int row);

    /** About the heap that an index takes, before it is known how long the keys are. */
    static long estimate(List<Column> key, long rows) {
        return rows * (KeyEncoder.emptyKeys(key) instanceof LongCells ? Long.BYTES : 24 + 16L * key.size());
    }

    /** Indexes a file's key columns. Null if they take more than the limit, or a key is there twice. */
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
        return IntStream.range(0, keys.size()).allMatch(row -> table.add(keys, row) == row) ? new Hashed(table) : null;
    }

    /** In a file that is sorted by a number, that column is its own index. */
    final class Sorted implements KeyIndex {
        private final long[] sorted;

        private Sorted(long[] sorted) {
            this.sorted = sorted;
        }

        @Override
        public int position(Cells keys, int row) {
            return Arrays.binarySearch(sorted, ((LongCells) keys).get(row));
        }

        @Override
        public long heapBytes() {
            return (long) sorted.length * Long.BYTES;
        }
    }

    /** A table in which each key's id is its position. */
    record Hashed(KeyTable table) implements KeyIndex {
        @Override
        public int position(Cells keys, int row) {
            return table.find(keys, row);
        }

        @Override
        public long heapBytes() {
            return table.bytes();
        }
    }
}
