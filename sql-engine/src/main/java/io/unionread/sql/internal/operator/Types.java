package io.unionread.sql.internal.operator;

import static io.unionread.sql.type.SqlType.MAX_DECIMAL_DIGITS;
import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;

/** Doris's rules for the type in which values of different types meet. */
public final class Types {
    /** The scale that Doris keeps when a decimal result has too many digits, and gives to text compared as a number. */
    public static final int OVERFLOW_SCALE = 6;

    private static final int LEAST_WHOLE_DIGITS = 10;

    private Types() {}

    public static SqlType common(List<Expression> values) {
        return values.stream().map(Expression::type).reduce(SqlType.NULL, Types::common);
    }

    /** The type of a CASE, UNION or array that holds both. Text wins. */
    public static SqlType common(SqlType a, SqlType b) {
        return meet(a, b, false);
    }

    /** The type in which the two are compared. Text takes the other's type. */
    public static SqlType compared(SqlType a, SqlType b) {
        return meet(a, b, true);
    }

    /** A value by which rows are put in order. As JSON text, 10 would come before 9. */
    public static Expression ordered(Expression value) {
        if (value.type().is(Kind.VARIANT)) {
            throw QueryFault.invalid("A VARIANT has no order", "CAST it to a number, a date or STRING.");
        } else if (value.type().isSketch()) {
            throw incomparable(value.type());
        }
        return value;
    }

    /** The DECIMAL that holds every value of an exact type. */
    public static SqlType asDecimal(SqlType type) {
        return switch (type.kind()) {
            case DECIMAL -> type;
            case SMALLINT -> SqlType.decimal(5, 0);
            case INT -> SqlType.decimal(10, 0);
            case BIGINT -> SqlType.decimal(20, 0);
            case LARGEINT -> SqlType.decimal(MAX_DECIMAL_DIGITS, 0);
            default -> SqlType.decimal(3, 0);
        };
    }

    /** Whether both are exact numbers, and every value of the second is one of the first. */
    public static boolean holdsAll(SqlType wide, SqlType narrow) {
        return wide.isNumber()
                && narrow.isNumber()
                && !wide.isFloating()
                && !narrow.isFloating()
                && wide.scale() >= narrow.scale()
                && (wide.isInteger()
                        ? narrow.isInteger() && wide.kind().compareTo(narrow.kind()) >= 0
                        : wholeDigits(wide) >= wholeDigits(narrow));
    }

    public static int wholeDigits(SqlType exact) {
        return asDecimal(exact).precision() - exact.scale();
    }

    private static SqlType meet(SqlType a, SqlType b, boolean comparing) {
        if (a.kind().compareTo(b.kind()) > 0) {
            return meet(b, a, comparing);
        } else if (b.isSketch() && comparing) {
            throw incomparable(b);
        } else if (a.equals(b) || a.is(Kind.NULL)) {
            return b;
        } else if (b.isSketch()) {
            throw Casts.impossible(a, b);
        } else if (b.isNested()) {
            return nested(a, b, comparing);
        } else if (b.isBytes() && (a.isText() || a.isBytes())) {
            return a.is(Kind.VARBINARY) || b.is(Kind.VARBINARY) ? SqlType.VARBINARY : SqlType.RAW_STRING;
        } else if (isTextual(a) && isTextual(b)) {
            return SqlType.STRING;
        } else if (isTextual(a) || isTextual(b)) {
            return comparing ? parsedAs(isTextual(a) ? b : a) : SqlType.STRING;
        } else if (b.isNumber()) {
            return numbers(a, b);
        } else if (b.isDated() && a.isNumber() && !comparing) {
            // Every date is a number such as 20260309, but few numbers are dates.
            return common(a, SqlType.BIGINT);
        } else if (b.isDated()) {
            int digits = Math.max(a.isDated() ? a.precision() : 0, b.precision());
            return SqlType.of(b.is(Kind.DATE) ? Kind.DATETIME : b.kind(), digits);
        } else if (a.is(Kind.TIME)) {
            return SqlType.of(Kind.TIME, Math.max(a.precision(), b.precision()));
        }
        throw mismatch(a, b);
    }

    private static boolean isTextual(SqlType type) {
        return type.isText() || type.isBytes() || type.isDocument();
    }

    private static SqlType parsedAs(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> type;
            case FLOAT, DOUBLE -> SqlType.DOUBLE;
            case DATE -> SqlType.datetime(MAX_TIME_DIGITS);
            case DATETIME, TIMESTAMPTZ, TIME -> SqlType.of(type.kind(), MAX_TIME_DIGITS);
            default -> SqlType.decimal(MAX_DECIMAL_DIGITS, Math.max(type.scale(), OVERFLOW_SCALE));
        };
    }

    private static SqlType numbers(SqlType narrow, SqlType wide) {
        if (wide.isInteger() || (wide.is(Kind.FLOAT) && narrow.kind().compareTo(Kind.SMALLINT) <= 0)) {
            return wide;
        }
        int scale = Math.max(narrow.scale(), wide.scale());
        int whole = Math.max(wholeDigits(narrow), wholeDigits(wide));
        if (wide.isFloating() || Math.min(whole, LEAST_WHOLE_DIGITS) + scale > MAX_DECIMAL_DIGITS) {
            return SqlType.DOUBLE;
        }
        // Every fractional digit is kept. A value whose whole part then does not fit fails the query.
        return SqlType.decimal(Math.min(whole + scale, MAX_DECIMAL_DIGITS), scale);
    }

    private static SqlType nested(SqlType a, SqlType b, boolean comparing) {
        if (a.kind() != b.kind() || a.children().size() != b.children().size()) {
            throw mismatch(a, b);
        }
        List<SqlColumn> children = new ArrayList<>();
        for (int i = 0; i < a.children().size(); i++) {
            children.add(new SqlColumn(a.children().get(i).name(), meet(a.child(i), b.child(i), comparing)));
        }
        return new SqlType(a.kind(), 0, 0, children);
    }

    private static QueryFault mismatch(SqlType a, SqlType b) {
        return QueryFault.invalid("Types " + a + " and " + b + " do not go together", "CAST one to the other's type.");
    }

    private static QueryFault incomparable(SqlType sketch) {
        return QueryFault.invalid(
                "Values of type " + sketch + " cannot be compared or put in order",
                switch (sketch.kind()) {
                    case HLL -> "Use hll_cardinality.";
                    case QUANTILE_STATE -> "Use quantile_percent.";
                    default -> "Use bitmap_count, bitmap_has_all or their kin.";
                });
    }
}
