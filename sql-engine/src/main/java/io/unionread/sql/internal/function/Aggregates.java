package io.unionread.sql.internal.function;

import static io.unionread.sql.type.SqlType.MAX_DECIMAL_DIGITS;

import io.unionread.sql.internal.operator.Arithmetic;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The aggregates whose translation depends on the types of their arguments, or is built from several others. */
final class Aggregates {
    /** Up to so many values, percentile_approx repeats Doris's arithmetic. Beyond, the exact percentile is quicker. */
    private static final int MAX_DIGESTED = 200;

    private final Casts casts;
    private final boolean distinct;

    Aggregates(Casts casts, boolean distinct) {
        this.casts = casts;
        this.distinct = distinct;
    }

    Expression call(String operation, List<Expression> arguments) {
        return switch (operation) {
            case "count" -> count(arguments);
            case "sum" -> sum(arguments.get(0));
            case "sum0" -> orZero(sum(arguments.get(0)));
            case "avg" -> average(arguments.get(0));
            case "avg_weighted" -> weightedAverage(arguments);
            case "moving_average" -> movingAverage(arguments);
            case "bit_and", "bit_or", "bit_xor" -> bits(operation, arguments.get(0));
            case "var_pop", "stddev_pop" -> spread(operation, "0", arguments);
            case "var_samp", "stddev_samp" -> spread(operation, "CAST('NaN' AS DOUBLE)", arguments);
            case "sem" -> real("sqrt($1 / $2)", spread("var_samp", "0", arguments), count(arguments));
            case "skew" -> shape("$4 - (3 * $3 - 2 * $2 * $2 / $1) * $2 / $1", 3, 0, arguments.get(0));
            case "kurt" ->
                shape("$5 - (4 * $4 - (6 * $3 - 3 * $2 * $2 / $1) * $2 / $1) * $2 / $1", 4, 3, arguments.get(0));
            case "entropy" ->
                overRows("CASE WHEN count{$1} > 0 THEN entropy{tallied($1)} END", List.of(whole(arguments)));
            case "percentile" -> percentile(arguments.get(0), arguments.get(1));
            case "percentile_approx" -> unlessNull(arguments, 2, digest(arguments.get(0), arguments.get(1)));
            case "percentile_weighted" -> unlessNull(arguments, 3, weightedDigest(arguments));
            case "group_concat" -> concatenate(arguments.get(0), separator(arguments));
            case "concat_firsts" -> joined(firsts(rows(List.of(casts.text(arguments.get(0)), separator(arguments)))));
            default -> throw new IllegalStateException(operation);
        };
    }

    static SqlType sumType(SqlType type) {
        if (type.is(Kind.DECIMAL)) {
            return SqlType.decimal(MAX_DECIMAL_DIGITS, type.scale());
        }
        return type.isInteger() ? Types.common(type, SqlType.BIGINT) : SqlType.DOUBLE;
    }

    static SqlType averageType(SqlType decimal) {
        return SqlType.decimal(MAX_DECIMAL_DIGITS, Math.max(decimal.scale(), Arithmetic.DIVISION_DIGITS));
    }

    private Expression count(List<Expression> arguments) {
        if (arguments.size() <= 1) {
            return Primitive.accumulating(SqlType.BIGINT, arguments.isEmpty() ? "count{*}" : "count{$1}", arguments);
        } else if (!distinct) {
            throw QueryFault.invalid("count has several arguments", "Give it one, or add DISTINCT.");
        }
        return count(List.of(whole(arguments)));
    }

    /** Several values as one, which is NULL if any of them is. */
    private static Expression whole(List<Expression> values) {
        if (values.size() == 1) {
            return values.get(0);
        }
        String complete = IntStream.rangeClosed(1, values.size())
                .mapToObj(i -> "$" + i + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
        return Primitive.of(SqlType.NULL, "CASE WHEN " + complete + " THEN row($1*) END", values);
    }

    /** The list of the rows in which none of these values is NULL. */
    private static Expression rows(List<Expression> values) {
        return Primitive.accumulating(SqlType.NULL, "without_nulls(list{$1})", List.of(whole(values)));
    }

    private static Expression orZero(Expression number) {
        return Primitive.of(number.type(), "coalesce($1, CAST(0 AS $T))", number);
    }

    private Expression sum(Expression number) {
        SqlType type = sumType(number.type());
        return Primitive.accumulating(type, "sum{$1}", List.of(number)).as(type);
    }

    private Expression average(Expression number) {
        if (number.type().isInteger()) {
            // As in Doris, and as a materialised view can repeat it. DuckDB divides in more bits, and rounds twice.
            return Primitive.accumulating(SqlType.DOUBLE, "CAST(sum{$1} AS DOUBLE) / count{$1}", List.of(number));
        } else if (!number.type().is(Kind.DECIMAL)) {
            return Primitive.accumulating(SqlType.DOUBLE, "avg{$1}", List.of(number));
        }
        return Arithmetic.divide(sum(number), count(List.of(number)), averageType(number.type()));
    }

    private static Expression weightedAverage(List<Expression> arguments) {
        return real(
                "CASE WHEN $2 = 0 THEN CAST('NaN' AS DOUBLE) ELSE $1 / $2 END",
                overRows("sum{$1 * $2}", arguments),
                overRows("sum{CASE WHEN $1 IS NOT NULL THEN $2 END}", arguments));
    }

    private static Expression movingAverage(List<Expression> arguments) {
        return real(
                "CASE WHEN $1 = 0 AND len($2) > 0 THEN 0 ELSE (1 - pow(2, -1 / $1))"
                        + " * list_sum(list_transform($2, lambda p: p[1] * pow(2, (p[2] - $3) / $1))) END",
                arguments.get(0),
                rows(arguments.subList(1, 3)),
                overRows("max{CASE WHEN $2 IS NOT NULL THEN $3 END}", arguments));
    }

    private Expression bits(String aggregate, Expression number) {
        Expression integer = number.type().isInteger() ? number : casts.implicit(number, SqlType.BIGINT);
        return Primitive.accumulating(integer.type(), aggregate + "{$1}", List.of(integer));
    }

    /** The sum makes it NULL without values, and NaN if one is not finite, on which DuckDB's own would fail. */
    private static Expression spread(String aggregate, String ofOneValue, List<Expression> arguments) {
        return overRows(
                "coalesce(" + aggregate + "{CASE WHEN isfinite($1) THEN $1 END}, " + ofOneValue + ") + sum{$1 - $1}",
                arguments);
    }

    /**
     * A standardised moment, less that of the normal distribution.
     *
     * @param central the sum of the deviations to this power, from the count and the sums of the values' powers
     */
    private Expression shape(String central, int power, int normal, Expression value) {
        List<Expression> sums = new ArrayList<>(List.of(count(List.of(value))));
        for (int i = 1; i <= power; i++) {
            String product = String.join(" * ", Collections.nCopies(i, distinct ? "x" : "$1"));
            // The powers of two distinct values may be equal.
            sums.add(overRows(
                    distinct ? "list_sum(list_transform(list{$1}, lambda x: " + product + "))" : "sum{" + product + "}",
                    List.of(value)));
        }
        return real(
                "CASE WHEN $2 > 0 THEN unless_nan($1 / pow($2, " + power + " / 2) - " + normal + ") END",
                Primitive.of(SqlType.DOUBLE, "(" + central + ") / $1", sums),
                Primitive.of(SqlType.DOUBLE, "($3 - $2 * $2 / $1) / $1", sums.subList(0, 3)));
    }

    private static Expression percentile(Expression value, Expression level) {
        return overRows(
                "CASE WHEN $2 IS NOT NULL THEN quantile_cont{kept($1, 16), coalesce(fraction($2), 0)} END",
                List.of(value, level));
    }

    private Expression digest(Expression value, Expression level) {
        Expression ofFew = overRows(
                "digest_quantile(joined(list_transform(arg_min{$1, $1, " + MAX_DIGESTED
                        + "}, lambda e: double_text(e) || ':1'), ','), $2)",
                List.of(value, level));
        return real(
                "CASE WHEN $1 <= " + MAX_DIGESTED + " THEN $2 ELSE $3 END",
                count(List.of(value)),
                ofFew,
                percentile(value, level));
    }

    private static Expression weightedDigest(List<Expression> arguments) {
        return overRows(
                "digest_quantile(string_agg{kept(double_text($1) || ':' || double_text($2), 64), ','}, fraction($3))",
                arguments);
    }

    /** For an optional argument that changes nothing here, unless it is NULL. */
    private static Expression unlessNull(List<Expression> arguments, int optional, Expression result) {
        return arguments.size() > optional
                ? real("CASE WHEN $1 IS NOT NULL THEN $2 END", arguments.get(optional), result)
                : result;
    }

    private static Expression overRows(String template, List<Expression> arguments) {
        return Primitive.accumulating(SqlType.DOUBLE, template, arguments);
    }

    private static Expression real(String template, Expression... arguments) {
        return Primitive.of(SqlType.DOUBLE, template, arguments);
    }

    private static Expression separator(List<Expression> arguments) {
        return arguments.size() > 1 ? arguments.get(1) : Constants.of(",");
    }

    /** Of the rows with the same first field, the earliest. */
    private static Expression firsts(Expression rows) {
        return Primitive.of(
                rows.type(),
                "map_values(first_of_each_key(list_transform($1, lambda e: struct_pack(key := e[1], value := e))))",
                rows);
    }

    /** From rows of a text and a separator. Doris takes the separator of the first. */
    private static Expression joined(Expression rows) {
        return Primitive.of(
                SqlType.STRING,
                "list_aggregate(list_transform($1, lambda e, i: CASE WHEN i = 1 THEN e[1] ELSE $1[1][2] || e[1] END),"
                        + " 'string_agg', '')",
                rows);
    }

    private Expression concatenate(Expression value, Expression separator) {
        if (separator.constant() == null) {
            // DuckDB takes only a constant.
            return joined(rows(List.of(casts.text(value), separator)));
        } else if (!distinct) {
            return Primitive.accumulating(SqlType.STRING, "string_agg{$1, $2}", List.of(casts.text(value), separator));
        }
        // With DISTINCT, DuckDB orders only by the argument itself, so it becomes text afterwards.
        Expression values = Primitive.accumulating(SqlType.array(value.type()), "list{$1}", List.of(value));
        return Primitive.of(
                SqlType.STRING,
                "list_aggregate($1, 'string_agg', $2)",
                NestedCasts.transform(values, casts::text),
                separator);
    }
}
