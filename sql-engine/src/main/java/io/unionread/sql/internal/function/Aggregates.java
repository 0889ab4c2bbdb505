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
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The aggregates whose translation depends on the types of their arguments. */
final class Aggregates {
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
            case "avg" -> average(arguments.get(0));
            case "avg_weighted" -> weightedAverage(arguments);
            case "group_concat" ->
                concatenate(arguments.get(0), arguments.size() > 1 ? arguments.get(1) : Constants.of(","));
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
        // A row with a NULL in it does not count.
        String complete = IntStream.rangeClosed(1, arguments.size())
                .mapToObj(i -> "$" + i + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
        return count(List.of(Primitive.of(SqlType.NULL, "CASE WHEN " + complete + " THEN row($1*) END", arguments)));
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

    private Expression weightedAverage(List<Expression> arguments) {
        if (distinct) {
            throw QueryFault.unsupported("avg_weighted with DISTINCT", "Select the distinct pairs first.");
        }
        return Primitive.accumulating(
                SqlType.DOUBLE, "sum{$1 * $2} / sum{CASE WHEN $1 IS NOT NULL THEN $2 END}", arguments);
    }

    private Expression concatenate(Expression value, Expression separator) {
        if (!distinct) {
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
