package io.unionread.scanner.internal.files;

import io.unionread.scanner.internal.files.StoredFile.Unreadable;
import io.unionread.scanner.internal.rows.CellScalars;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.shade.org.apache.parquet.io.api.Binary;
import org.apache.paimon.shade.org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.types.CharType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Turns Parquet's values, in whichever form a writer chose, into Paimon's values of a column's type. */
public final class ParquetScalars {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** A CHAR of this length that is stored in a fixed 16 bytes is a UUID. */
    public static final int UUID_CHARS = 36;

    private static final int UUID_BYTES = 16;

    private ParquetScalars() {}

    static PrimitiveConverter converter(PrimitiveType stored, DataType type, String column, Consumer<Object> sink) {
        UnaryOperator<Object> conversion = conversion(stored, type);
        if (conversion == null) {
            throw mismatch(stored, type, column);
        }
        return converter(value -> {
            try {
                sink.accept(conversion.apply(value));
            } catch (ArithmeticException e) {
                throw new Unreadable(
                        "column '%s' holds a value that its type %s cannot. Widen the column, or leave it out"
                                .formatted(column, type.asSQLString()));
            }
        });
    }

    static Unreadable mismatch(Type stored, DataType type, String column) {
        return new Unreadable("column '%s' is stored as '%s', which is no %s. Rewrite the file, or leave the column out"
                .formatted(column, stored.toString().replaceAll("\\s+", " "), type.asSQLString()));
    }

    /** Hands on a Boolean, Integer, Long, Float, Double, or an array of bytes that is the sink's to keep. */
    static PrimitiveConverter converter(Consumer<Object> sink) {
        return new PrimitiveConverter() {
            @Override
            public void addBoolean(boolean value) {
                sink.accept(value);
            }

            @Override
            public void addInt(int value) {
                sink.accept(value);
            }

            @Override
            public void addLong(long value) {
                sink.accept(value);
            }

            @Override
            public void addFloat(float value) {
                sink.accept(value);
            }

            @Override
            public void addDouble(double value) {
                sink.accept(value);
            }

            @Override
            public void addBinary(Binary value) {
                sink.accept(value.getBytes());
            }
        };
    }

    /** Null if such a field cannot hold values of the type. */
    private static @Nullable UnaryOperator<Object> conversion(PrimitiveType stored, DataType type) {
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        boolean bytes = (physical == PrimitiveTypeName.BINARY || physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                && !(meaning instanceof DecimalLogicalTypeAnnotation);
        boolean bareInt = physical == PrimitiveTypeName.INT32 && isBare(meaning);
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN ? value -> value : null;
            case TINYINT -> number(stored, BigDecimal::byteValueExact);
            case SMALLINT -> number(stored, BigDecimal::shortValueExact);
            case INTEGER -> bareInt ? value -> value : number(stored, BigDecimal::intValueExact);
            case BIGINT ->
                physical == PrimitiveTypeName.INT64 && isBare(meaning)
                        ? value -> value
                        : number(stored, BigDecimal::longValueExact);
            case FLOAT -> floating(stored, Number::floatValue);
            case DOUBLE -> floating(stored, Number::doubleValue);
            case DECIMAL -> number(stored, value -> decimal(value, (DecimalType) type));
            case CHAR, VARCHAR -> {
                if (type.equalsIgnoreNullable(new CharType(UUID_CHARS)) && stored.getTypeLength() == UUID_BYTES) {
                    yield value -> {
                        ByteBuffer uuid = ByteBuffer.wrap((byte[]) value);
                        return BinaryString.fromString(new UUID(uuid.getLong(), uuid.getLong()).toString());
                    };
                }
                yield bytes ? value -> BinaryString.fromBytes((byte[]) value) : null;
            }
            case BINARY, VARBINARY -> bytes ? value -> value : null;
            case DATE -> bareInt || meaning instanceof DateLogicalTypeAnnotation ? value -> value : null;
            case TIME_WITHOUT_TIME_ZONE -> {
                if (meaning instanceof TimeLogicalTypeAnnotation time) {
                    yield value -> {
                        Timestamp inDay = since1970(value, time.getUnit());
                        return DataTypeChecks.getPrecision(type) > 3
                                ? CellScalars.timeMillis(inDay.toLocalDateTime().toLocalTime())
                                : (int) inDay.getMillisecond();
                    };
                }
                yield bareInt ? value -> value : null;
            }
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                timestamp(physical, meaning, DataTypeChecks.getPrecision(type));
            default -> null;
        };
    }

    /** Whether an integer is declared to be no more than that. */
    private static boolean isBare(@Nullable LogicalTypeAnnotation meaning) {
        return meaning == null || (meaning instanceof IntLogicalTypeAnnotation integer && integer.isSigned());
    }

    private static @Nullable UnaryOperator<Object> floating(PrimitiveType stored, Function<Number, Object> target) {
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        return physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE
                ? value -> target.apply((Number) value)
                : number(stored, target::apply);
    }

    /** From any integer or decimal. */
    private static @Nullable UnaryOperator<Object> number(PrimitiveType stored, Function<BigDecimal, Object> target) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return value -> target.apply(
                    value instanceof byte[] bytes
                            ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
                            : BigDecimal.valueOf(((Number) value).longValue(), decimal.getScale()));
        }
        if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            return value -> target.apply(new BigDecimal(Long.toUnsignedString(
                    value instanceof Integer narrow ? Integer.toUnsignedLong(narrow) : (Long) value)));
        }
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        return isBare(meaning) && (physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64)
                ? value -> target.apply(BigDecimal.valueOf(((Number) value).longValue()))
                : null;
    }

    private static Decimal decimal(BigDecimal value, DecimalType type) {
        BigDecimal scaled = value.setScale(type.getScale(), RoundingMode.HALF_UP);
        if (scaled.precision() > type.getPrecision()) {
            throw new ArithmeticException();
        }
        return Decimal.fromBigDecimal(scaled, type.getPrecision(), type.getScale());
    }

    private static @Nullable UnaryOperator<Object> timestamp(
            PrimitiveTypeName physical, @Nullable LogicalTypeAnnotation meaning, int digits) {
        // A key can have digits that its type hides, and must keep them to match itself in the log.
        int kept = digits <= 3 ? 3 : digits <= 6 ? 6 : 9;
        if (physical == PrimitiveTypeName.INT96) {
            return value -> {
                ByteBuffer bytes = ByteBuffer.wrap((byte[]) value).order(ByteOrder.LITTLE_ENDIAN);
                Timestamp inDay = since1970(bytes.getLong(), TimeUnit.NANOS);
                long day = (bytes.getInt() - JULIAN_DAY_OF_1970) * MILLIS_PER_DAY;
                return TimestampCasts.toDigits(
                        Timestamp.fromEpochMillis(day + inDay.getMillisecond(), inDay.getNanoOfMillisecond()), kept);
            };
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation declared) {
            return value -> TimestampCasts.toDigits(since1970(value, declared.getUnit()), kept);
        }
        // Paimon 0.6 did not declare the unit, which followed from the precision. Finer timestamps were INT96.
        TimeUnit unit = digits <= 3 ? TimeUnit.MILLIS : TimeUnit.MICROS;
        return physical == PrimitiveTypeName.INT64 && isBare(meaning) && digits <= 6
                ? value -> since1970(value, unit)
                : null;
    }

    private static Timestamp since1970(Object count, TimeUnit unit) {
        long value = ((Number) count).longValue();
        return switch (unit) {
            case MILLIS -> Timestamp.fromEpochMillis(value);
            case MICROS -> Timestamp.fromMicros(value);
            case NANOS ->
                Timestamp.fromEpochMillis(
                        Math.floorDiv(value, NANOS_PER_MILLI), (int) Math.floorMod(value, NANOS_PER_MILLI));
        };
    }
}
