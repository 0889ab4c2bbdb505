package io.unionread.sql.type;

import io.unionread.sql.type.SqlType.Kind;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/**
 * Prints the values of one column as Doris does, from the Arrow vectors that DuckDB exports. An instance reuses a
 * buffer, so it serves one thread.
 */
public final class ValueText {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int LONG_DIGITS = 18;

    private final SqlType type;
    private final ZoneId zone;
    private final TextBuffer out = new TextBuffer();

    private ValueText(SqlType type, ZoneId zone) {
        this.type = type;
        this.zone = zone;
    }

    /** @param zone the session's, in which a TIMESTAMPTZ is shown */
    public static ValueText of(SqlType type, ZoneId zone) {
        return new ValueText(type, zone);
    }

    /** Whether values of this type stand in double quotes inside an array, map or struct. */
    public static boolean isQuotedWhenNested(SqlType type) {
        return type.isText() || type.isBytes() || type.isDated() || type.is(Kind.TIME) || type.is(Kind.JSON);
    }

    /** The text in UTF-8, the bytes themselves for a binary value, or null for NULL. */
    public byte @Nullable [] text(ValueVector vector, int row) {
        if (vector.isNull(row) || type.isSketch()) {
            return null;
        } else if (vector instanceof VariableWidthFieldVector bytes) {
            return type.is(Kind.VARIANT) ? Variants.shown(bytes.get(row)) : bytes.get(row);
        }
        write(type, vector, row);
        return out.take();
    }

    private void write(SqlType of, ValueVector vector, int row) {
        switch (of.kind()) {
            case BOOLEAN -> out.digits(((BitVector) vector).get(row), 1);
            case NULL, TINYINT, SMALLINT, INT, BIGINT -> out.number(((BaseIntVector) vector).getValueAsLong(row));
            case LARGEINT, DECIMAL -> decimal((DecimalVector) vector, row);
            case FLOAT -> out.add(FloatText.of(((Float4Vector) vector).get(row)));
            case DOUBLE -> out.add(FloatText.of(((Float8Vector) vector).get(row)));
            case CHAR, VARCHAR, STRING, RAW_STRING, VARBINARY, JSON, VARIANT ->
                out.add(((VariableWidthFieldVector) vector).get(row));
            case DATE -> date(((DateDayVector) vector).get(row));
            case TIME -> time(((TimeMicroVector) vector).get(row), of.precision());
            case DATETIME -> datetime(((TimeStampVector) vector).get(row), of.precision());
            case TIMESTAMPTZ -> instant(((TimeStampVector) vector).get(row), of.precision());
            case ARRAY, MAP -> collection(of, (ListVector) vector, row);
            case STRUCT -> struct(of, (StructVector) vector, row);
            case BITMAP, HLL, QUANTILE_STATE, UNSUPPORTED -> throw new IllegalStateException(of + " has no text");
        }
    }

    private void member(SqlType of, ValueVector vector, int row) {
        if (vector.isNull(row) || of.isSketch()) {
            out.add("null");
        } else if (isQuotedWhenNested(of)) {
            out.add('"');
            write(of, vector, row);
            out.add('"');
        } else {
            write(of, vector, row);
        }
    }

    private void collection(SqlType of, ListVector vector, int row) {
        boolean map = of.is(Kind.MAP);
        ValueVector elements = vector.getDataVector();
        int start = vector.getElementStartIndex(row);
        int end = vector.getElementEndIndex(row);
        out.add(map ? '{' : '[');
        for (int i = start; i < end; i++) {
            out.add(i == start ? "" : ", ");
            if (map) {
                member(of.child(0), ((StructVector) elements).getChildByOrdinal(0), i);
                out.add(':');
                member(of.child(1), ((StructVector) elements).getChildByOrdinal(1), i);
            } else {
                member(of.child(0), elements, i);
            }
        }
        out.add(map ? '}' : ']');
    }

    private void struct(SqlType of, StructVector vector, int row) {
        out.add('{');
        for (int i = 0; i < of.children().size(); i++) {
            out.add(i == 0 ? "\"" : ", \"");
            out.add(of.children().get(i).name().getBytes(StandardCharsets.UTF_8));
            out.add("\":");
            member(of.child(i), vector.getChildByOrdinal(i), row);
        }
        out.add('}');
    }

    private void decimal(DecimalVector vector, int row) {
        long offset = (long) row * DecimalVector.TYPE_WIDTH;
        long low = vector.getDataBuffer().getLong(offset);
        long high = vector.getDataBuffer().getLong(offset + Long.BYTES);
        int scale = vector.getScale();
        if (high != low >> (Long.SIZE - 1) || low == Long.MIN_VALUE || scale > LONG_DIGITS) {
            out.add(vector.getObject(row).toPlainString());
            return;
        }
        out.add(low < 0 ? "-" : "");
        out.fixed(Math.abs(low), scale);
    }

    private void date(long epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        out.add(date.getYear() < 0 ? "-" : "");
        out.digits(Math.abs(date.getYear()), 4);
        out.add('-');
        out.digits(date.getMonthValue(), 2);
        out.add('-');
        out.digits(date.getDayOfMonth(), 2);
    }

    private void time(long microOfDay, int digits) {
        long seconds = microOfDay / MICROS_PER_SECOND;
        out.digits(seconds / 3600, 2);
        out.add(':');
        out.digits(seconds / 60 % 60, 2);
        out.add(':');
        out.digits(seconds % 60, 2);
        if (digits > 0) {
            out.add('.');
            out.digits(
                    microOfDay % MICROS_PER_SECOND / TextBuffer.powerOfTen(SqlType.MAX_TIME_DIGITS - digits), digits);
        }
    }

    private void datetime(long micros, int digits) {
        date(Math.floorDiv(micros, SECONDS_PER_DAY * MICROS_PER_SECOND));
        out.add(' ');
        time(Math.floorMod(micros, SECONDS_PER_DAY * MICROS_PER_SECOND), digits);
    }

    private void instant(long micros, int digits) {
        int offset = zone.getRules()
                .getOffset(Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND)))
                .getTotalSeconds();
        datetime(micros + offset * MICROS_PER_SECOND, digits);
        out.add(offset < 0 ? '-' : '+');
        out.digits(Math.abs(offset) / 3600, 2);
        out.add(':');
        out.digits(Math.abs(offset) / 60 % 60, 2);
    }
}
