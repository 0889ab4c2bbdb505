package io.unionread.scanner.internal.files;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Parquet's small integers, such as levels and dictionary ids: runs of one value, between groups that are bit-packed. */
final class PackedInts {

    private static final int GROUP = 8;

    private final ByteBuffer in;
    private final int width;
    /** How many values of the current run are still to come. */
    private int left;

    private boolean repeats;
    private int repeated;
    /** Bits that have been read and not used, the next one lowest. */
    private long bits;

    private int bitCount;

    PackedInts(ByteBuffer in, int width) {
        checkArgument(0 <= width && width <= Integer.SIZE, "integers of %s bits", width);
        this.in = in.order(ByteOrder.LITTLE_ENDIAN);
        this.width = width;
    }

    /** Single bits, with no runs. */
    static PackedInts bits(ByteBuffer in) {
        PackedInts bits = new PackedInts(in, 1);
        bits.left = Integer.MAX_VALUE;
        return bits;
    }

    /** Passes over so many values if they are one run of this one, which tells quickly that a batch has no NULL. */
    boolean skipRunOf(int value, int count) {
        startRun();
        if (!repeats || repeated != value || left < count) {
            return false;
        }
        left -= count;
        return true;
    }

    void read(int[] out, int count) {
        for (int done = 0; done < count; ) {
            startRun();
            int end = done + Math.min(left, count - done);
            if (repeats) {
                Arrays.fill(out, done, end, repeated);
            } else {
                unpack(out, done, end);
            }
            left -= end - done;
            done = end;
        }
    }

    private void unpack(int[] out, int from, int to) {
        long mask = (1L << width) - 1;
        for (int i = from; i < to; i++) {
            if (bitCount < width) {
                refill(left - (i - from));
            }
            out[i] = (int) (bits & mask);
            bits >>>= width;
            bitCount -= width;
        }
    }

    /** Takes at least the next value's bits, and none that lie beyond so many values. */
    private void refill(int values) {
        if ((long) values * width - bitCount >= Integer.SIZE && in.remaining() >= Integer.BYTES) {
            bits |= Integer.toUnsignedLong(in.getInt()) << bitCount;
            bitCount += Integer.SIZE;
        }
        for (; bitCount < width; bitCount += Byte.SIZE) {
            bits |= (in.get() & 0xFFL) << bitCount;
        }
    }

    private void startRun() {
        while (left == 0) {
            int header = 0;
            byte next;
            int shift = 0;
            do {
                next = in.get();
                header |= (next & 0x7F) << shift;
                shift += 7;
            } while (next < 0);
            repeats = (header & 1) == 0;
            left = repeats ? header >>> 1 : Math.multiplyExact(header >>> 1, GROUP);
            repeated = 0;
            for (int read = 0; repeats && read < width; read += Byte.SIZE) {
                repeated |= (in.get() & 0xFF) << read;
            }
        }
    }
}
