package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.spi.PaddedChars;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;
import org.jspecify.annotations.Nullable;

/** Between Paimon's scalar values and the planner's typed values. */
final class PaimonValues {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private PaimonValues() {}

    static List<@Nullable Object> read(InternalRow row, RowType type) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < type.getFieldCount(); i++) {
            values.add(read(row, i, type.getTypeAt(i)));
        }
        return values;
    }

    static @Nullable Object read(InternalRow row, int position, DataType type) {
        Object value = InternalRowUtils.get(row, position, type);
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> value;
            case TINYINT, SMALLINT, INTEGER, BIGINT -> (Object) ((Number) value).longValue();
            case FLOAT, DOUBLE -> (Object) ((Number) value).doubleValue();
            case DECIMAL -> ((Decimal) value).toBigDecimal();
            case BINARY, VARBINARY -> HexFormat.of().formatHex((byte[]) value);
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay((Integer) value * NANOS_PER_MILLI);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> ((Timestamp) value).toLocalDateTime();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ((Timestamp) value).toInstant();
            // Only a partition's value comes here, and Fluss allows no zero byte in that.
            case CHAR -> PaddedChars.strip(value.toString());
            default -> value.toString();
        };
    }

    /**
     * The literal to compare with a column's statistics, or null if that would not be exact: the column cannot hold the
     * value, or is of a floating type, whose statistics leave out NaN.
     */
    static @Nullable Object literal(Object value, DataType type) {
        try {
            return switch (type.getTypeRoot()) {
                case BOOLEAN, BIGINT -> value;
                case TINYINT -> (Object) BigDecimal.valueOf((Long) value).byteValueExact();
                case SMALLINT -> (Object) BigDecimal.valueOf((Long) value).shortValueExact();
                case INTEGER -> (Object) Math.toIntExact((Long) value);
                case DECIMAL -> {
                    DecimalType decimal = (DecimalType) type;
                    yield Decimal.fromBigDecimal(
                            ((BigDecimal) value).setScale(decimal.getScale()),
                            decimal.getPrecision(),
                            decimal.getScale());
                }
                case CHAR, VARCHAR -> BinaryString.fromString((String) value);
                case DATE -> (Object) Math.toIntExact(((LocalDate) value).toEpochDay());
                case TIMESTAMP_WITHOUT_TIME_ZONE -> Timestamp.fromLocalDateTime((LocalDateTime) value);
                case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Timestamp.fromInstant((Instant) value);
                default -> null;
            };
        } catch (ArithmeticException e) {
            return null;
        }
    }
}
