package io.unionread.sql.internal.function;

import static io.unionread.sql.type.SqlType.MAX_DECIMAL_DIGITS;

import io.unionread.sql.internal.operator.Arithmetic;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The math functions whose result type follows from their arguments. */
final class NumberFunctions {
    private static final List<Kind> INTEGERS =
            List.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.LARGEINT);

    /** In radians, between two pairs of a longitude and a latitude. NULL if one is out of range. */
    private static final String SPHERE_ANGLE =
            "CASE WHEN abs($1) <= 180 AND abs($3) <= 180 AND abs($2) <= 90 AND abs($4) <= 90"
                    + " THEN 2 * asin(least(1, sqrt(pow(sin(radians($4 - $2) / 2), 2)"
                    + " + cos(radians($2)) * cos(radians($4)) * pow(sin(radians($3 - $1) / 2), 2)))) END";

    private final Casts casts;

    NumberFunctions(Casts casts) {
        this.casts = casts;
    }

    Expression call(String operation, List<Expression> arguments) {
        Expression first = arguments.get(0);
        Arithmetic arithmetic = new Arithmetic(casts);
        return switch (operation) {
            case "abs" -> {
                SqlType type = first.type().isInteger() ? wider(first.type()) : first.type();
                yield Primitive.of(type, "abs($1)", casts.implicit(first, type));
            }
            case "positive" -> signed(first);
            case "negative" -> Primitive.of(signed(first).type(), "- $1", signed(first));
            case "gcd", "lcm" -> {
                SqlType type = operation.equals("lcm") ? wider(integerType(arguments)) : integerType(arguments);
                yield Primitive.of(type, operation + "($1, $2)", casts.implicit(arguments, type))
                        .as(type);
            }
            case "bit_count" -> bitCount(casts.implicit(first, integerType(arguments)));
            case "bit_test" -> bitTest(arguments);
            case "bucket" -> bucket(arguments);
            case "interval" ->
                Primitive.of(
                        SqlType.INT,
                        "CASE WHEN $1 IS NULL THEN -1 ELSE " + search(0, arguments.size() - 1) + " END",
                        arguments);
            case "commas" -> commas(first, arguments.size() > 1 ? arguments.get(1) : Constants.of(2));
            case "uniform" -> uniform(arguments);
            case "sphere_degrees" -> Primitive.of(SqlType.DOUBLE, "degrees(" + SPHERE_ANGLE + ")", arguments);
            case "sphere_metres" -> Primitive.of(SqlType.DOUBLE, "6371010 * " + SPHERE_ANGLE, arguments);
            case "~" -> arithmetic.complement(first);
            case "%", "&", "|", "^" -> arithmetic.binary(operation, first, arguments.get(1));
            case "fmod" -> {
                boolean floats =
                        arguments.stream().allMatch(number -> number.type().is(Kind.FLOAT));
                List<Expression> operands = floats ? arguments : casts.implicit(arguments, SqlType.DOUBLE);
                yield arithmetic.binary("%", operands.get(0), operands.get(1));
            }
            case "nullif" -> nullIf(first, arguments.get(1));
            default -> round(operation, first, arguments.size() > 1 ? arguments.get(1) : Constants.of(0));
        };
    }

    private static SqlType wider(SqlType integer) {
        return integer.is(Kind.BIGINT) ? SqlType.LARGEINT : Arithmetic.promoted(integer);
    }

    private static SqlType integerType(List<Expression> numbers) {
        SqlType type = Types.common(numbers);
        return type.isInteger() ? type : SqlType.BIGINT;
    }

    private Expression signed(Expression number) {
        SqlType type = number.type();
        return casts.implicit(
                number, type.isInteger() ? Types.common(type, SqlType.BIGINT) : Arithmetic.promoted(type));
    }

    private static Expression bitCount(Expression integer) {
        // DuckDB's count is a signed byte, in which 128 is negative.
        return integer.type().is(Kind.LARGEINT)
                ? Primitive.of(SqlType.SMALLINT, "CASE WHEN $1 = -1 THEN 128 ELSE bit_count($1) END", integer)
                        .as(SqlType.SMALLINT)
                : Primitive.of(SqlType.TINYINT, "bit_count($1)", integer);
    }

    private Expression bitTest(List<Expression> arguments) {
        SqlType type = integerType(arguments);
        int bits = Byte.SIZE << INTEGERS.indexOf(type.kind());
        List<Expression> integers = casts.implicit(arguments, type);
        // The bits of a negative number are the opposites of its complement's, which DuckDB can shift.
        String template = "CASE WHEN $2 NOT BETWEEN 0 AND " + (bits - 1) + " THEN $1 & 0"
                + " WHEN $1 < 0 THEN 1 - (((~ $1) >> $2) & 1) ELSE ($1 >> $2) & 1 END";
        List<Expression> tests = integers.stream()
                .skip(1)
                .map(position -> Primitive.of(type, template, integers.get(0), position))
                .toList();
        return Primitive.reduce("&", tests).as(SqlType.TINYINT);
    }

    private Expression bucket(List<Expression> arguments) {
        boolean whole = Types.common(arguments).isInteger();
        return Primitive.of(
                        SqlType.BIGINT,
                        "CASE WHEN $4 < 1 THEN error('width_bucket has no buckets. Give a count of 1 or more.')"
                                + " WHEN list_position([$1*], NULL) IS NOT NULL THEN NULL"
                                + " WHEN $1 < $2 THEN 0 WHEN $1 >= $3 THEN $4 + 1 ELSE 1 + "
                                + (whole
                                        ? "($1 - $2) * $4 // ($3 - $2)"
                                        : "least(floor(($1 - $2) / (($3 - $2) / $4)), $4 - 1)")
                                + " END",
                        casts.implicit(arguments, whole ? SqlType.LARGEINT : SqlType.DOUBLE))
                .as(SqlType.BIGINT);
    }

    /** A binary search, as in Doris, so that bounds out of order give its answer too. */
    private static String search(int from, int to) {
        int middle = (from + to) / 2;
        return from == to
                ? String.valueOf(from)
                : "(CASE WHEN $1 < coalesce($" + (middle + 2) + ", 0) THEN " + search(from, middle) + " ELSE "
                        + search(middle + 1, to) + " END)";
    }

    private Expression commas(Expression number, Expression places) {
        return number.type().isFloating()
                ? Primitive.of(
                        SqlType.STRING,
                        "double_commas(round($1, $2), $2)",
                        casts.implicit(number, SqlType.DOUBLE),
                        places)
                : Primitive.of(SqlType.STRING, "decimal_commas($1, $2)", casts.text(number), places);
    }

    private Expression uniform(List<Expression> arguments) {
        SqlType type = Types.common(arguments.subList(0, 2)).isInteger() ? SqlType.BIGINT : SqlType.DOUBLE;
        return Primitive.of(
                type,
                (type.isInteger() ? "uniform_long" : "uniform_double") + "($1, $2, $3)",
                casts.implicit(arguments.get(0), type),
                casts.implicit(arguments.get(1), type),
                arguments.get(2));
    }

    private Expression nullIf(Expression value, Expression other) {
        return Primitive.of(
                value.type(),
                "CASE WHEN $2 THEN NULL ELSE $1 END",
                value,
                new Comparisons(casts).compare(Operator.EQUAL, value, other));
    }

    /** @param mode round, bankers, trunc, floor or ceil */
    private Expression round(String mode, Expression number, Expression places) {
        if (places.isNull()) {
            return Primitive.of(number.type(), "CASE WHEN FALSE THEN $1 END", number);
        } else if (number.type().isFloating() || (number.type().isInteger() && places.constant() == null)) {
            return roundDouble(mode, casts.implicit(number, SqlType.DOUBLE), places);
        }
        SqlType from = Types.asDecimal(number.type());
        if (!(places.constant() instanceof BigDecimal fixed)) {
            return roundInJava(
                    mode,
                    number,
                    places,
                    SqlType.decimal(Math.min(from.precision() + 1, MAX_DECIMAL_DIGITS), from.scale()));
        }
        int digits = fixed.intValue();
        if (digits <= from.scale() - MAX_DECIMAL_DIGITS) {
            return roundInJava(mode, number, places, SqlType.decimal(MAX_DECIMAL_DIGITS, 0));
        } else if (digits >= from.scale()) {
            return number;
        }
        // Rounding 99 to tens needs one digit more; with a scale, a dropped digit makes the room.
        int precision =
                Math.min(Math.max(from.precision() + (from.scale() == 0 ? 1 : 0), 1 - digits), MAX_DECIMAL_DIGITS);
        SqlType rounded = SqlType.decimal(precision, Math.max(digits, 0));
        // In the type of the unit, $2: DuckDB takes the remainder of wide decimals of two types as DOUBLEs.
        String cut = "CAST(trunc($1, " + digits + ") AS $T)";
        String template = switch (mode) {
            case "round" -> "round($1, " + digits + ")";
            case "trunc" -> cut;
            case "floor" -> digits == 0 ? "floor($1)" : "CASE WHEN %s > $1 THEN %<s - $2 ELSE %<s END".formatted(cut);
            case "ceil" -> digits == 0 ? "ceil($1)" : "CASE WHEN %s < $1 THEN %<s + $2 ELSE %<s END".formatted(cut);
            case "bankers" ->
                "CASE WHEN abs($1 - %s) = $3 AND %<s %% CAST($2 + $2 AS $T) = 0 THEN %<s ELSE round($1, %d) END"
                        .replace("%d", String.valueOf(digits))
                        .formatted(cut);
            default -> throw new IllegalStateException(mode);
        };
        SqlType roomy = digits < 0 ? SqlType.decimal(MAX_DECIMAL_DIGITS, from.scale()) : from;
        return Primitive.of(
                        rounded,
                        template,
                        casts.implicit(number, roomy),
                        casts.implicit(Constants.of(BigDecimal.valueOf(1, digits)), rounded),
                        casts.implicit(Constants.of(BigDecimal.valueOf(5, digits + 1)), roomy))
                .as(number.type().isInteger() ? Types.common(number.type(), SqlType.BIGINT) : rounded);
    }

    private Expression roundInJava(String mode, Expression number, Expression places, SqlType type) {
        RoundingMode rounding = switch (mode) {
            case "round" -> RoundingMode.HALF_UP;
            case "bankers" -> RoundingMode.HALF_EVEN;
            case "trunc" -> RoundingMode.DOWN;
            case "floor" -> RoundingMode.FLOOR;
            default -> RoundingMode.CEILING;
        };
        return Primitive.of(SqlType.STRING, "round_decimal($1, $2, '" + rounding + "')", casts.text(number), places)
                .as(type);
    }

    private static Expression roundDouble(String mode, Expression number, Expression places) {
        String whole = mode.equals("bankers")
                ? "CASE WHEN abs($1 - trunc($1)) = 0.5 THEN round($1 / 2) * 2 ELSE round($1) END"
                : mode + "($1)";
        if (places.constant() instanceof BigDecimal digits && digits.signum() == 0) {
            return Primitive.of(SqlType.DOUBLE, whole, number);
        } else if (mode.equals("round") || mode.equals("trunc")) {
            return Primitive.of(SqlType.DOUBLE, mode + "($1, $2)", number, places);
        }
        String scaled = whole.replace("$1", "($1 * pow(10, $2))");
        return Primitive.of(
                SqlType.DOUBLE,
                "CASE WHEN $2 < 0 THEN (" + scaled + ") * pow(10, - $2) WHEN isinf($1 * pow(10, $2)) THEN $1 ELSE ("
                        + scaled + ") / pow(10, $2) END",
                number,
                places);
    }
}
