package io.unionread.scanner.internal.rows;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Values of any length, end to end in one array: text as UTF-8, binary, and long decimals. */
public final class ByteCells extends Cells {
    private static final VarHandle LENGTH = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    int[] offsets = new int[INITIAL_CAPACITY];
    private byte[] data = new byte[INITIAL_CAPACITY];

    /** The array behind the cells, until rows are next added. */
    public byte[] data() {
        return data;
    }

    /** Where a row's value starts in {@link #data()}, and the one before it ends. */
    public int offset(int row) {
        return offsets[row];
    }

    public void add(byte[] value) {
        add(value, 0, value.length);
    }

    public void add(byte[] source, int offset, int length) {
        int start = addUnwritten(length);
        System.arraycopy(source, offset, data, start, length);
    }

    /** Adds values of these lengths, which lie end to end from the start of the source. */
    public void addPacked(byte[] source, int[] lengths, int count) {
        int bytes = Arrays.stream(lengths, 0, count).sum();
        reserve(count, bytes);
        int end = offsets[size];
        System.arraycopy(source, 0, data, end, bytes);
        for (int i = 0; i < count; i++) {
            end += lengths[i];
            offsets[size + 1 + i] = end;
        }
        size += count;
    }

    /** Adds values from a little-endian heap buffer, in which each follows its length. */
    public void addLengthPrefixed(ByteBuffer in, int count) {
        byte[] source = in.array();
        int at = in.arrayOffset() + in.position();
        int limit = in.arrayOffset() + in.limit();
        reserve(count, 0);
        int end = offsets[size];
        for (int i = 0; i < count; i++) {
            int length = (int) LENGTH.get(source, at);
            at += Integer.BYTES;
            if (Objects.checkIndex(length, limit - at + 1) > data.length - end) {
                reserve(count - i, length);
            }
            System.arraycopy(source, at, data, end, length);
            at += length;
            end += length;
            offsets[++size] = end;
        }
        in.position(at - in.arrayOffset());
    }

    public void setNull(int row) {
        nulls.set(row);
    }

    /** Adds a value whose bytes the caller then writes, and returns their place in {@link #data()}. */
    public int addUnwritten(int length) {
        reserve(1, length);
        int start = offsets[size];
        offsets[++size] = start + length;
        return start;
    }

    void reserve(int rows, long bytes) {
        if (rows >= offsets.length - size) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 1L + rows));
        }
        if (bytes > data.length - offsets[size]) {
            data = Arrays.copyOf(data, grown(data.length, offsets[size] + bytes));
        }
    }

    @Override
    public long bytes() {
        return (long) size * Integer.BYTES + offsets[size];
    }

    @Override
    void addBlanks(int count) {
        reserve(count, 0);
        Arrays.fill(offsets, size + 1, size + 1 + count, offsets[size]);
        size += count;
    }

    @Override
    void addValues(Cells source, int from, int to) {
        ByteCells other = (ByteCells) source;
        int start = other.offsets[from];
        int length = other.offsets[to] - start;
        reserve(to - from, length);
        System.arraycopy(other.data, start, data, offsets[size], length);
        size = ListCells.appendOffsets(other.offsets, from, to, offsets, size);
    }
}
