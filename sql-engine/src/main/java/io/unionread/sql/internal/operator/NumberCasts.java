package io.unionread.sql.internal.operator;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.FloatText;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** CAST to a number or a BOOLEAN, from text, a date, a time or another number. */
final class NumberCasts {
    private static final Expression BLANKS = Constants.of(" \t\n\u000B\f\r");

    private NumberCasts() {}

    static Expression of(Expression value, SqlType to) {
        return value.type().isText()
                ? parse(value, to)
                : convert(to.isInteger() ? Constants.exactIfPossible(value) : value, to);
    }

    /** Doris refuses a cast that would give NULL for every date. */
    static void checkRoomForDate(SqlType from, SqlType to) {
        SqlType least = from.is(Kind.DATE) ? SqlType.INT : SqlType.BIGINT;
        if (from.isDated() && to.isInteger() && !Types.holdsAll(to, least)) {
            throw QueryFault.invalid("The digits of a " + from + " do not fit " + to, "CAST it to " + least + ".");
        }
    }

    private static Expression parse(Expression text, SqlType to) {
        Expression spelled = Constants.numberIfSpelled(text);
        if (to.is(Kind.BOOLEAN)) {
            return Primitive.of(
                    to,
                    "CASE WHEN lower(trim($1, $2)) IN ('1', 'true', 't', 'yes', 'on') THEN TRUE"
                            + " WHEN lower(trim($1, $2)) IN ('0', 'false', 'f', 'no', 'off') THEN FALSE END",
                    text,
                    BLANKS);
        } else if (spelled.type().isNumber()
                && !(to.isFloating() && spelled.constant() instanceof BigDecimal exact && exact.signum() == 0)) {
            // An exact zero has no sign, so DuckDB reads '-0.0'.
            return convert(spelled, to);
        }
        String cleaned;
        if (to.isInteger()) {
            // DuckDB would round '1.5' to 2, and accept '1e3' and '0x10'.
            cleaned = "regexp_extract(regexp_replace($1, '^([\\s\\v]*[+-]?)\\.(\\d)', '\\10.\\2'),"
                    + " '^[\\s\\v]*([+-]?\\d+)(\\.\\d*)?[\\s\\v]*$', 1)";
        } else if (to.isFloating()) {
            // DuckDB would accept '1_0', '+-1' and 'nan(1)'.
            cleaned = "CASE WHEN NOT (contains($1, '_') OR contains($1, '+-') OR contains($1, '(')) THEN $1 END";
        } else {
            // DuckDB would round '5e-9' up to 0.01, and lose the digits that an exponent brings into the scale.
            cleaned = "CASE WHEN contains($1, 'e') OR contains($1, 'E') OR contains($1, '_')"
                    + " THEN plain_decimal($1, " + to.scale() + ") ELSE $1 END";
        }
        return Primitive.of(to, "TRY_CAST(" + cleaned + " AS $T)", text);
    }

    private static Expression convert(Expression value, SqlType to) {
        SqlType from = value.type();
        if (from.isDated() || from.is(Kind.TIME)) {
            String digits = from.is(Kind.DATE) ? "%Y%m%d" : "%Y%m%d%H%M%S";
            String whole = from.is(Kind.TIME) ? "epoch_us($1)" : "CAST(strftime($1, '" + digits + "') AS BIGINT)";
            return convert(Primitive.of(SqlType.BIGINT, whole, value), to);
        } else if (to.is(Kind.BOOLEAN)) {
            return value.constant() instanceof BigDecimal number
                    ? Constants.of(number.signum() != 0)
                    : Primitive.of(to, "$1 <> 0", value);
        } else if (value.constant() instanceof BigDecimal number) {
            return to.isFloating() ? Constants.floating(number.doubleValue(), to) : folded(number, to);
        } else if (to.is(Kind.DECIMAL)) {
            return toDecimal(value, to);
        } else if (to.isFloating() && from.is(Kind.DECIMAL)) {
            return nearest(value, to);
        } else if (to.is(Kind.FLOAT) && from.is(Kind.DOUBLE)) {
            return Primitive.of(
                    to, "coalesce(TRY_CAST($1 AS $T), CAST(sign($1) AS $T) * CAST('Infinity' AS $T))", value);
        } else if (to.is(Kind.DOUBLE) || (to.isInteger() && from.kind().compareTo(to.kind()) <= 0)) {
            return value.as(to);
        }
        String operand = to.isInteger() && !from.isInteger() ? "trunc($1)" : "$1";
        return Primitive.of(to, "TRY_CAST(" + operand + " AS $T)", value);
    }

    private static Expression folded(BigDecimal number, SqlType to) {
        Expression exact = Constants.exact(
                number.setScale(to.scale(), to.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP), to);
        return exact == null ? Constants.nullOf(to) : exact;
    }

    /** As in Doris, a floating constant is rounded by its shortest digits, and any other value as a DOUBLE. */
    private static Expression toDecimal(Expression value, SqlType to) {
        SqlType from = value.type();
        if (value.constant() instanceof Double number && Double.isFinite(number)) {
            String digits =
                    from.is(Kind.FLOAT) ? FloatText.of(number.floatValue()) : FloatText.of(number.doubleValue());
            return folded(new BigDecimal(digits), to);
        }
        // DuckDB would scale a FLOAT in single precision, and make 0.1 of TRUE where there is no whole digit.
        Expression operand = from.is(Kind.FLOAT)
                ? value.as(SqlType.DOUBLE)
                : from.is(Kind.BOOLEAN) ? value.as(SqlType.TINYINT) : value;
        return Primitive.of(to, "TRY_CAST($1 AS $T)", operand);
    }

    /** DuckDB's cast rounds once only if both the digits and the power of ten are exact in the target. Its parser always does. */
    private static Expression nearest(Expression decimal, SqlType to) {
        SqlType from = decimal.type();
        int exactDigits = to.is(Kind.FLOAT) ? 7 : 15;
        if (from.precision() <= exactDigits) {
            return decimal.as(to);
        }
        Expression limit = Constants.exact(BigDecimal.ONE.scaleByPowerOfTen(exactDigits - from.scale()), from);
        if (limit == null || from.scale() > exactDigits) {
            return decimal.as(SqlType.STRING).as(to);
        }
        return Primitive.of(
                to,
                "CASE WHEN abs($1) < $2 THEN CAST($1 AS $T) ELSE CAST(CAST($1 AS VARCHAR) AS $T) END",
                decimal,
                limit);
    }
}
