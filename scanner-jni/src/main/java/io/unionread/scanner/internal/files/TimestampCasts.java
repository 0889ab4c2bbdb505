package io.unionread.scanner.internal.files;

import com.google.common.math.LongMath;
import java.util.function.UnaryOperator;
import org.apache.paimon.casting.CastElementGetter;
import org.apache.paimon.casting.CastExecutor;
import org.apache.paimon.casting.CastExecutors;
import org.apache.paimon.casting.CastFieldGetter;
import org.apache.paimon.casting.CastedArray;
import org.apache.paimon.casting.CastedMap;
import org.apache.paimon.casting.CastedRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;
import org.jspecify.annotations.Nullable;

/**
 * Paimon casts a timestamp to a coarser type by rounding towards 1970, and so rounds earlier ones up. Here they are
 * rounded down first, in the file's own type, which leaves its cast nothing to round.
 */
public final class TimestampCasts {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int NANO_DIGITS = 9;
    private static final int MILLI_DIGITS = 3;

    private TimestampCasts() {}

    /** What to apply to each stored field, or null if none of them has become coarser. */
    public static CastFieldGetter @Nullable [] floors(RowType stored, RowType present) {
        CastFieldGetter[] getters = new CastFieldGetter[stored.getFieldCount()];
        boolean any = false;
        for (int i = 0; i < getters.length; i++) {
            DataField field = stored.getFields().get(i);
            CastExecutor<?, ?> floor = present.containsField(field.id())
                    ? floor(field.type(), present.getField(field.id()).type())
                    : null;
            any |= floor != null;
            getters[i] = new CastFieldGetter(
                    InternalRowUtils.createNullCheckingFieldGetter(field.type(), i),
                    floor == null ? CastExecutors.identityCastExecutor() : floor,
                    field.name());
        }
        return any ? getters : null;
    }

    private static @Nullable CastExecutor<?, ?> floor(DataType from, DataType to) {
        if (from instanceof RowType row && to instanceof RowType target) {
            CastFieldGetter[] fields = floors(row, target);
            return fields == null
                    ? null
                    : as(InternalRow.class, v -> CastedRow.from(fields).replaceRow(v));
        }
        if (from instanceof ArrayType array && to instanceof ArrayType target) {
            CastElementGetter each = floorEach(array.getElementType(), target.getElementType());
            return each == null
                    ? null
                    : as(InternalArray.class, v -> CastedArray.from(each).replaceArray(v));
        }
        if (from instanceof MapType map && to instanceof MapType target) {
            CastElementGetter each = floorEach(map.getValueType(), target.getValueType());
            return each == null
                    ? null
                    : as(InternalMap.class, v -> CastedMap.from(each).replaceMap(v));
        }
        if (from.is(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) && to.is(DataTypeRoot.DATE)) {
            return as(Timestamp.class, time -> Timestamp.fromEpochMillis(down(time.getMillisecond(), MILLIS_PER_DAY)));
        }
        if (from.is(DataTypeFamily.TIMESTAMP) && to.is(DataTypeFamily.INTEGER_NUMERIC)) {
            return as(Timestamp.class, time -> toDigits(time, 0));
        }
        if (from.is(DataTypeFamily.TIMESTAMP) && to.is(DataTypeFamily.TIMESTAMP)) {
            int digits = DataTypeChecks.getPrecision(to);
            return digits < DataTypeChecks.getPrecision(from) ? as(Timestamp.class, t -> toDigits(t, digits)) : null;
        }
        return null;
    }

    private static @Nullable CastElementGetter floorEach(DataType from, DataType to) {
        CastExecutor<?, ?> floor = floor(from, to);
        return floor == null ? null : new CastElementGetter(InternalArray.createElementGetter(from), floor);
    }

    private static <T> CastExecutor<Object, T> as(Class<T> type, UnaryOperator<T> function) {
        return value -> function.apply(type.cast(value));
    }

    /** Rounded down to this many digits of a second. */
    static Timestamp toDigits(Timestamp time, int digits) {
        return digits <= MILLI_DIGITS
                ? Timestamp.fromEpochMillis(down(time.getMillisecond(), LongMath.pow(10, MILLI_DIGITS - digits)))
                : Timestamp.fromEpochMillis(time.getMillisecond(), (int)
                        down(time.getNanoOfMillisecond(), LongMath.pow(10, NANO_DIGITS - digits)));
    }

    private static long down(long value, long step) {
        return value - Math.floorMod(value, step);
    }
}
