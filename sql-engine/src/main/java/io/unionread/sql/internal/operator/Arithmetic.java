package io.unionread.sql.internal.operator;

import static io.unionread.sql.internal.operator.Types.OVERFLOW_SCALE;
import static io.unionread.sql.type.SqlType.MAX_DECIMAL_DIGITS;

import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.util.List;

/** Arithmetic with Doris's result types: integers widen, decimals stay exact, and division by zero gives NULL. */
public final class Arithmetic {
    /** The digits that division adds to the scale: the default of Doris's div_precision_increment. */
    public static final int DIVISION_DIGITS = 4;

    /** DuckDB multiplies decimals of up to this many digits in 64 bits, and fails if the product is longer. */
    private static final int NARROW_DIGITS = 18;

    private final Casts casts;

    public Arithmetic(Casts casts) {
        this.casts = casts;
    }

    public Expression binary(String operator, Expression first, Expression second) {
        Expression left = casts.number(operator.equals("/") ? first : spelled(first, second.type()));
        Expression right = casts.number(operator.equals("/") ? second : spelled(second, first.type()));
        return Call.define(operator, List.of(left, right), numbers -> folded(operator, numbers.get(0), numbers.get(1)));
    }

    /** A string literal takes the type of the number beside it, or a wider integer. If none holds it, it stays text. */
    private static Expression spelled(Expression value, SqlType other) {
        if (!(value.constant() instanceof String text)
                || !(Constants.numberIfSpelled(value).constant() instanceof BigDecimal number)
                || !other.isNumber()) {
            return value;
        } else if (other.isFloating()) {
            return Constants.floating(number.doubleValue(), other);
        } else if (other.isInteger()) {
            return text.contains(".") ? value : Constants.of(number);
        }
        Expression fitted = number.scale() <= other.scale() ? Constants.exact(number, other) : null;
        return fitted == null ? value : fitted;
    }

    /** Integer constants give a constant, because one can decide a type: {@code round(x, 1 + 1)} has two places. */
    private Expression folded(String operator, Expression left, Expression right) {
        Expression result = calculate(operator, left, right);
        if (!result.type().isInteger()
                || !(left.constant() instanceof BigDecimal a && right.constant() instanceof BigDecimal b)) {
            return result;
        }
        Expression constant = switch (operator) {
            case "+" -> Constants.exact(a.add(b), result.type());
            case "-" -> Constants.exact(a.subtract(b), result.type());
            case "*" -> Constants.exact(a.multiply(b), result.type());
            default -> null;
        };
        return constant == null ? result : constant;
    }

    private Expression calculate(String operator, Expression left, Expression right) {
        SqlType wider = left.type().kind().compareTo(right.type().kind()) > 0 ? left.type() : right.type();
        SqlType whole = wider.isInteger() ? wider : SqlType.BIGINT;
        return switch (operator) {
            case "DIV" -> in(whole, "$1 // $2", left, right);
            case "&", "|" -> in(whole, "$1 " + operator + " $2", left, right);
            case "^" -> in(whole, "xor($1, $2)", left, right);
            case "/" ->
                wider.is(Kind.DECIMAL)
                        ? divide(
                                left,
                                right,
                                quotientType(
                                        Types.asDecimal(left.type()),
                                        right.type().scale()))
                        : in(SqlType.DOUBLE, "$1 / " + nonZero(right), left, right);
            default ->
                wider.is(Kind.DECIMAL)
                        ? decimal(operator, left, right)
                        : in(
                                operator.equals("%") && isFloat(left) && isFloat(right) ? wider : promoted(wider),
                                "$1 " + operator + " " + (operator.equals("%") ? nonZero(right) : "$2"),
                                left,
                                right);
        };
    }

    private static boolean isFloat(Expression number) {
        return number.type().is(Kind.FLOAT);
    }

    public Expression negate(Expression operand) {
        Expression number = casts.number(operand);
        if (number.constant() instanceof BigDecimal constant) {
            return Constants.of(constant.negate());
        }
        SqlType type = number.type().isInteger() ? promoted(number.type()) : number.type();
        return Call.define("-", List.of(number), of -> Primitive.of(type, "- $1", casts.implicit(of.get(0), type)));
    }

    public Expression complement(Expression operand) {
        Expression whole = operand.type().isInteger() ? operand : casts.implicit(operand, SqlType.BIGINT);
        return Call.define("~", List.of(whole), of -> Primitive.of(whole.type(), "~ $1", of));
    }

    /** The next wider type, so that most results cannot overflow. */
    public static SqlType promoted(SqlType type) {
        return switch (type.kind()) {
            case TINYINT -> SqlType.SMALLINT;
            case SMALLINT -> SqlType.INT;
            case INT -> SqlType.BIGINT;
            case FLOAT -> SqlType.DOUBLE;
            default -> type;
        };
    }

    /** Exact division, cut off at the result's scale as in Doris. DuckDB's own goes through DOUBLE. */
    public static Expression divide(Expression dividend, Expression divisor, SqlType result) {
        int shift = result.scale() - dividend.type().scale() + divisor.type().scale();
        if (Math.abs(shift) > MAX_DECIMAL_DIGITS) {
            throw tooFine();
        }
        String scaled = "$1 " + (shift < 0 ? "//" : "*") + " CAST('1" + "0".repeat(Math.abs(shift)) + "' AS HUGEINT)";
        return Primitive.of(
                        result,
                        "CAST((" + scaled + ") // $2 AS DECIMAL(38,0)) * $3",
                        unscaled(dividend),
                        unscaled(divisor),
                        Constants.of(BigDecimal.ONE.movePointLeft(result.scale())))
                .as(result);
    }

    /** The digits of an exact number, as a whole number. */
    private static Expression unscaled(Expression number) {
        SqlType type = number.type();
        if (number.constant() instanceof BigDecimal constant) {
            return Constants.of(constant.setScale(type.scale()).unscaledValue()).as(SqlType.LARGEINT);
        } else if (type.scale() == 0) {
            return number.as(SqlType.LARGEINT);
        }
        // Multiplying is faster, but needs room for the scale twice.
        String digits = type.precision() + type.scale() <= NARROW_DIGITS
                ? "$1 * CAST('1" + "0".repeat(type.scale()) + "' AS DECIMAL(" + (type.scale() + 1) + ",0))"
                : "replace(CAST($1 AS VARCHAR), '.', '')";
        return Primitive.of(SqlType.LARGEINT, digits, number).as(SqlType.LARGEINT);
    }

    private static SqlType quotientType(SqlType dividend, int divisorScale) {
        int precision = dividend.precision() + divisorScale + DIVISION_DIGITS;
        SqlType capped = capped(precision, dividend.scale());
        return SqlType.decimal(capped.precision(), Math.min(capped.scale() + DIVISION_DIGITS, capped.precision()));
    }

    /** Doris gives up fractional digits, down to six, when a product or quotient would pass 38 digits. */
    private static SqlType capped(int precision, int scale) {
        return precision <= MAX_DECIMAL_DIGITS
                ? SqlType.decimal(precision, scale)
                : SqlType.decimal(
                        MAX_DECIMAL_DIGITS,
                        Math.min(scale, Math.max(MAX_DECIMAL_DIGITS - (precision - scale), OVERFLOW_SCALE)));
    }

    private Expression decimal(String operator, Expression left, Expression right) {
        SqlType a = Types.asDecimal(left.type());
        SqlType b = Types.asDecimal(right.type());
        if (operator.equals("*")) {
            SqlType result = capped(a.precision() + b.precision(), a.scale() + b.scale());
            SqlType roomy = result.precision() > NARROW_DIGITS ? SqlType.decimal(MAX_DECIMAL_DIGITS, a.scale()) : a;
            return multiply(casts.implicit(left, roomy), casts.implicit(right, b), result);
        }
        int whole = Math.max(Types.wholeDigits(a), Types.wholeDigits(b));
        int scale = Math.min(Math.max(a.scale(), b.scale()), MAX_DECIMAL_DIGITS - whole);
        int carry = operator.equals("%") ? 0 : 1;
        SqlType result = SqlType.decimal(Math.min(whole + scale + carry, MAX_DECIMAL_DIGITS), scale);
        return in(result, "$1 " + operator + " $2", left, right).as(result);
    }

    /** DuckDB needs room for all the digits of a product, also for those that the result drops. Java does not. */
    private static Expression multiply(Expression left, Expression right, SqlType result) {
        int scale = left.type().scale() + right.type().scale();
        if (scale == result.scale()) {
            return Primitive.of(result, "$1 * $2", left, right).as(result);
        }
        String inJava = "CAST(decimal_product(CAST($1 AS VARCHAR), CAST($2 AS VARCHAR), " + result.scale() + ") AS $T)";
        String template = scale > MAX_DECIMAL_DIGITS
                ? inJava
                : "CASE WHEN abs(CAST($1 AS DOUBLE) * CAST($2 AS DOUBLE)) > 9.9e" + (MAX_DECIMAL_DIGITS - 1 - scale)
                        + " THEN " + inJava + " ELSE CAST($1 * $2 AS $T) END";
        return Primitive.of(result, template, left, right);
    }

    private Expression in(SqlType type, String template, Expression left, Expression right) {
        return Primitive.of(type, template, casts.implicit(left, type), casts.implicit(right, type));
    }

    private static String nonZero(Expression divisor) {
        return divisor.constant() instanceof Number number && number.doubleValue() != 0
                ? "$2"
                : "CASE WHEN $2 <> 0 THEN $2 END";
    }

    private static QueryFault tooFine() {
        return QueryFault.invalid(
                "This decimal calculation needs more than 38 fractional digits",
                "CAST an operand to a smaller scale or to DOUBLE.");
    }
}
