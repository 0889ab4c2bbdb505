package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.LongCells;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A set of encoded keys, in open addressing: the one place where keys are compared. Each key has an id, counted from 0
 * in the order of arrival. Once filled, it may be read by many threads.
 */
public final class KeyTable {
    public static final int ABSENT = -1;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int FILTER_BITS_PER_SLOT = 8;

    private final List<Column> columns;
    private final Cells keys;
    private final HashSlice slice;
    /** An id plus one, or 0 where there is no key. */
    private int[] slots = new int[16];

    /** A bit for the low end of each key's hash. Most probes of a tail miss, and this tells so without a hard-to-predict branch. */
    private long[] filter = new long[slots.length * FILTER_BITS_PER_SLOT / Long.SIZE];

    /** @param slice the keys that the table accepts */
    public KeyTable(List<Column> columns, HashSlice slice) {
        this.columns = columns;
        this.keys = KeyEncoder.emptyKeys(columns);
        this.slice = slice;
    }

    public KeyTable copy() {
        KeyTable copy = new KeyTable(columns, slice);
        copy.keys.add(keys, 0, size());
        copy.slots = slots.clone();
        copy.filter = filter.clone();
        return copy;
    }

    public List<Column> columns() {
        return columns;
    }

    /** The keys, by id. */
    public Cells keys() {
        return keys;
    }

    public int size() {
        return keys.size();
    }

    /** The heap that it takes, with an allowance for the room that its arrays have to grow in. */
    public long bytes() {
        return keys.bytes() * 5 / 4 + (long) slots.length * Integer.BYTES + (long) filter.length * Long.BYTES;
    }

    /** The id of a row's key, or {@link #ABSENT}. */
    int find(Cells source, int row) {
        return slots[slotOf(source, row, hash(source, row))] - 1;
    }

    /** The id of a row's key, which is {@code size() - 1} if it is new; {@link #ABSENT} if it is outside the slice. */
    public int add(Cells source, int row) {
        long hash = hash(source, row);
        if (!slice.contains(hash)) {
            return ABSENT;
        }
        int slot = slotOf(source, row, hash);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        keys.add(source, row, row + 1);
        slots[slot] = size();
        filter[word(hash)] |= 1L << hash;
        if (size() > slots.length / 2) {
            grow();
        }
        return size() - 1;
    }

    /** Sets, for each row whose key is here, the bit at {@code first} plus the row. */
    public void markPresent(Cells source, BitSet marks, int first) {
        int[] candidates = new int[source.size()];
        int count = 0;
        for (int row = 0; row < candidates.length; row++) {
            long hash = hash(source, row);
            candidates[count] = row;
            count += (int) (filter[word(hash)] >>> hash) & 1;
        }
        for (int i = 0; i < count; i++) {
            if (find(source, candidates[i]) != ABSENT) {
                marks.set(first + candidates[i]);
            }
        }
    }

    private int word(long hash) {
        return (int) (hash >>> 6) & (filter.length - 1);
    }

    /** The slot that holds the key, or the empty one where it belongs. */
    private int slotOf(Cells source, int row, long hash) {
        int mask = slots.length - 1;
        int slot = (int) hash & mask;
        while (slots[slot] != 0 && !equal(slots[slot] - 1, source, row)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        slots = new int[slots.length * 2];
        filter = new long[filter.length * 2];
        int mask = slots.length - 1;
        for (int id = 0; id < size(); id++) {
            long hash = hash(keys, id);
            filter[word(hash)] |= 1L << hash;
            int slot = (int) hash & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = id + 1;
        }
    }

    private boolean equal(int id, Cells source, int row) {
        if (source instanceof LongCells longs) {
            return ((LongCells) keys).get(id) == longs.get(row);
        }
        ByteCells ours = (ByteCells) keys;
        ByteCells theirs = (ByteCells) source;
        return Arrays.equals(
                ours.data(),
                ours.offset(id),
                ours.offset(id + 1),
                theirs.data(),
                theirs.offset(row),
                theirs.offset(row + 1));
    }

    private static long hash(Cells source, int row) {
        if (source instanceof LongCells longs) {
            return mix(mix(longs.get(row)));
        }
        ByteCells bytes = (ByteCells) source;
        byte[] data = bytes.data();
        int at = bytes.offset(row);
        int end = bytes.offset(row + 1);
        long hash = mix(end - at);
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = mix(hash ^ (long) LONG.get(data, at));
        }
        long rest = 0;
        for (; at < end; at++) {
            rest = (rest << 8) | (data[at] & 0xFF);
        }
        return mix(mix(hash ^ rest));
    }

    private static long mix(long value) {
        long product = value * GOLDEN_RATIO;
        return product ^ (product >>> 32);
    }
}
