package io.unionread.catalog.internal.iceberg;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Between the values in Iceberg's metadata and the planner's typed values. */
final class IcebergValues {
    private static final int NANOS_PER_MICRO = 1000;

    private IcebergValues() {}

    /** A list or a struct becomes a List, and a map a Map. */
    static @Nullable Object read(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case INTEGER, LONG -> (Object) ((Number) value).longValue();
            case FLOAT, DOUBLE -> (Object) ((Number) value).doubleValue();
            case STRING, UUID -> value.toString();
            case BINARY, FIXED ->
                HexFormat.of()
                        .formatHex(
                                value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value);
            case DATE -> DateTimeUtil.dateFromDays((Integer) value);
            case TIME -> DateTimeUtil.timeFromMicros((Long) value);
            case TIMESTAMP ->
                timestamp(
                        DateTimeUtil.timestampFromMicros((Long) value),
                        ((Types.TimestampType) type).shouldAdjustToUTC());
            case TIMESTAMP_NANO ->
                timestamp(
                        DateTimeUtil.timestampFromNanos((Long) value),
                        ((Types.TimestampNanoType) type).shouldAdjustToUTC());
            case LIST ->
                ((Collection<?>) value)
                        .stream()
                                .map(element -> read(element, type.asListType().elementType()))
                                .toList();
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, each) -> entries.put(
                                read(key, type.asMapType().keyType()),
                                read(each, type.asMapType().valueType())));
                yield entries;
            }
            case STRUCT -> row((StructLike) value, type.asStructType());
            default -> value;
        };
    }

    static List<@Nullable Object> row(StructLike row, Types.StructType type) {
        List<@Nullable Object> values = new ArrayList<>();
        type.fields().forEach(field -> values.add(read(row.get(values.size(), Object.class), field.type())));
        return values;
    }

    private static Object timestamp(LocalDateTime time, boolean instant) {
        return instant ? time.toInstant(ZoneOffset.UTC) : time;
    }

    /**
     * The literal to compare with a column's statistics, or null if that would not be exact: the column cannot hold the
     * value, or is of a type whose order in SQL is not that of its statistics, as with NaN or a UUID.
     */
    static @Nullable Object literal(Object value, Type type) {
        try {
            return switch (type.typeId()) {
                case BOOLEAN, LONG, STRING -> value;
                case INTEGER -> (Object) Math.toIntExact((Long) value);
                case DECIMAL -> ((BigDecimal) value).setScale(((Types.DecimalType) type).scale());
                case DATE -> (Object) Math.toIntExact(((LocalDate) value).toEpochDay());
                case TIMESTAMP -> {
                    Instant time =
                            value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
                    yield time.getNano() % NANOS_PER_MICRO == 0
                            ? (Object) Math.addExact(
                                    Math.multiplyExact(time.getEpochSecond(), 1_000_000),
                                    time.getNano() / NANOS_PER_MICRO)
                            : null;
                }
                default -> null;
            };
        } catch (ArithmeticException e) {
            return null;
        }
    }
}
