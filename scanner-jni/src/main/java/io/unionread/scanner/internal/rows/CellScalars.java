package io.unionread.scanner.internal.rows;

import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoField;

/** The one form in {@link Cells} of the values that sources store in several ways. */
public final class CellScalars {
    static final int DECIMAL_BYTES = 16;

    private CellScalars() {}

    /** Whether a decimal is kept as its unscaled long. If not, it is 16 bytes, least significant first. */
    public static boolean fitsLong(DataType decimal) {
        return decimal.precision() <= 18;
    }

    /** Whether a timestamp counts nanoseconds since 1970. If not, it counts microseconds. */
    public static boolean countsNanos(DataType timestamp) {
        return timestamp.precision() > 6;
    }

    /** Adds a long decimal, given as {@link java.math.BigInteger#toByteArray()} gives its unscaled value. */
    public static void addDecimal(ByteCells cells, byte[] unscaled) {
        int start = cells.addUnwritten(DECIMAL_BYTES);
        byte sign = (byte) (unscaled[0] >> 7);
        for (int i = 0; i < DECIMAL_BYTES; i++) {
            cells.data()[start + i] = i < unscaled.length ? unscaled[unscaled.length - 1 - i] : sign;
        }
    }

    public static int timeMillis(LocalTime time) {
        if (time.getNano() % 1_000_000 != 0) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read the TIME value %s: only whole milliseconds are supported. Leave the column out."
                            .formatted(time));
        }
        return time.get(ChronoField.MILLI_OF_DAY);
    }

    public static long timestamp(DataType type, long millis, int nanoOfMilli) {
        try {
            return countsNanos(type)
                    ? Math.addExact(Math.multiplyExact(millis, 1_000_000), nanoOfMilli)
                    : Math.addExact(Math.multiplyExact(millis, 1_000), nanoOfMilli / 1_000);
        } catch (ArithmeticException e) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("Cannot read the %s value %s: a timestamp of precision above 6 must lie in the years 1678 to 2261."
                                    + " Leave the column out, or store it with precision 6.")
                            .formatted(type, Instant.ofEpochMilli(millis)),
                    e);
        }
    }
}
