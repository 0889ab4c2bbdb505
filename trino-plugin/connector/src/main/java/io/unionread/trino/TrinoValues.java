package io.unionread.trino;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import io.unionread.planner.Domain;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Trino's values in the classes that {@link Domain} names for them, and back. */
final class TrinoValues {
    private static final int NANOS_PER_MICRO = 1000;
    private static final int NANOS_PER_MILLI = 1_000_000;

    private TrinoValues() {}

    static Object read(Type type, Object value) {
        if (value instanceof Slice bytes) {
            return type instanceof VarcharType
                    ? bytes.toStringUtf8()
                    : HexFormat.of().formatHex(bytes.getBytes());
        } else if (type instanceof DecimalType decimal) {
            return value instanceof Int128 wide
                    ? new BigDecimal(wide.toBigInteger(), decimal.getScale())
                    : BigDecimal.valueOf((Long) value, decimal.getScale());
        } else if (type instanceof RealType) {
            return (double) Float.intBitsToFloat(((Long) value).intValue());
        } else if (type instanceof DateType) {
            return LocalDate.ofEpochDay((Long) value);
        } else if (type instanceof TimeType) {
            return LocalTime.ofNanoOfDay((Long) value / PICOSECONDS_PER_NANOSECOND);
        } else if (type instanceof TimestampType) {
            Instant time = value instanceof LongTimestamp fine
                    ? micros(fine.getEpochMicros()).plusNanos(fine.getPicosOfMicro() / PICOSECONDS_PER_NANOSECOND)
                    : micros((Long) value);
            return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        } else if (type instanceof TimestampWithTimeZoneType) {
            return value instanceof LongTimestampWithTimeZone fine
                    ? Instant.ofEpochMilli(fine.getEpochMillis())
                            .plusNanos(fine.getPicosOfMilli() / PICOSECONDS_PER_NANOSECOND)
                    : Instant.ofEpochMilli(unpackMillisUtc((Long) value));
        }
        return value;
    }

    private static Instant micros(long sinceEpoch) {
        return Instant.EPOCH.plus(sinceEpoch, ChronoUnit.MICROS);
    }

    /** An ARRAY or a ROW is a List, and a MAP a Map. */
    static void write(Type type, BlockBuilder out, @Nullable Object value) {
        if (value == null) {
            out.appendNull();
        } else if (type instanceof ArrayType array) {
            ((ArrayBlockBuilder) out)
                    .buildEntry(elements ->
                            ((List<?>) value).forEach(each -> write(array.getElementType(), elements, each)));
        } else if (type instanceof MapType map) {
            ((MapBlockBuilder) out)
                    .buildEntry((keys, values) -> ((Map<?, ?>) value).forEach((key, each) -> {
                        write(map.getKeyType(), keys, key);
                        write(map.getValueType(), values, each);
                    }));
        } else if (type instanceof RowType row) {
            ((RowBlockBuilder) out).buildEntry(fields -> {
                for (int i = 0; i < fields.size(); i++) {
                    write(row.getFields().get(i).getType(), fields.get(i), ((List<?>) value).get(i));
                }
            });
        } else {
            TypeUtils.writeNativeValue(type, out, scalar(type, value));
        }
    }

    private static Object scalar(Type type, Object value) {
        if (value instanceof String text) {
            return type instanceof VarbinaryType
                    ? Slices.wrappedBuffer(HexFormat.of().parseHex(text))
                    : Slices.utf8Slice(text);
        } else if (type instanceof DecimalType decimal) {
            return decimal.isShort()
                    ? (Object) Decimals.encodeShortScaledValue((BigDecimal) value, decimal.getScale())
                    : Decimals.encodeScaledValue((BigDecimal) value, decimal.getScale());
        } else if (type instanceof RealType) {
            return (long) Float.floatToRawIntBits(((Number) value).floatValue());
        } else if (value instanceof LocalDate day) {
            return day.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() * PICOSECONDS_PER_NANOSECOND;
        } else if (type instanceof TimestampType timestamp) {
            Instant time = ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
            long micros = time.toEpochMilli() * (NANOS_PER_MILLI / NANOS_PER_MICRO)
                    + time.getNano() % NANOS_PER_MILLI / NANOS_PER_MICRO;
            return timestamp.isShort()
                    ? (Object) micros
                    : new LongTimestamp(micros, time.getNano() % NANOS_PER_MICRO * PICOSECONDS_PER_NANOSECOND);
        } else if (type instanceof TimestampWithTimeZoneType zoned) {
            Instant time = (Instant) value;
            return zoned.isShort()
                    ? (Object) DateTimeEncoding.packDateTimeWithZone(time.toEpochMilli(), TimeZoneKey.UTC_KEY)
                    : LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                            time.toEpochMilli(),
                            time.getNano() % NANOS_PER_MILLI * PICOSECONDS_PER_NANOSECOND,
                            TimeZoneKey.UTC_KEY);
        }
        return value;
    }
}
