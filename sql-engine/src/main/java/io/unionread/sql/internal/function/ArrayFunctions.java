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
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The array functions whose translation or result type depends on their arguments. */
record ArrayFunctions(Casts casts) {

    private static final int MAX_COMBINED = 5;
    private static final int MAX_COMBINATIONS = 100_000;
    private static final Set<String> COMPARISONS = Set.of("=", "!=", "<", "<=", ">", ">=");
    private static final Set<String> RANGE_UNITS =
            Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    Expression call(String operation, List<Expression> arguments) {
        Expression first = arguments.get(0);
        return switch (operation) {
            case "concat" -> concat(arguments);
            case "union" -> distinct(concat(arguments));
            case "intersect" -> intersect(arguments);
            case "except_all" -> exceptAll(first, arguments.get(1));
            case "apply" -> apply(first, Constants.text(arguments.get(1), "The operator"), arguments.get(2));
            case "flatten" -> flatten(first);
            case "combinations" -> combinations(first, arguments.get(1));
            case "zip" -> zip(arguments);
            case "enumerate_uniq" -> occurrences(arguments.size() == 1 ? checked(first) : zip(arguments));
            case "split" -> split(first, arguments.get(1), "i");
            case "reverse_split" -> split(first, arguments.get(1), "i - 1");
            case "join" -> join(arguments);
            case "range" -> range(arguments);
            case "sum" -> sum(numbers(first));
            case "avg" -> average(numbers(first));
            case "product" -> product(numbers(first));
            case "cum_sum" -> runningSum(numbers(first));
            case "difference" -> differences(numbers(first));
            default -> throw new IllegalStateException(operation);
        };
    }

    /** The type in which a value is looked for among elements, or joins them. Text and others take the elements'. */
    static SqlType withValue(SqlType element, SqlType value) {
        boolean plain = !element.is(Kind.NULL) && !element.isNested() && !value.isNested();
        return plain && element.isText() != value.isText() && !element.isBytes() && !value.isBytes()
                ? element
                : Types.common(element, value);
    }

    /** The type in which the elements of two arrays meet. */
    static SqlType withElements(SqlType a, SqlType b) {
        return (a.isText() && b.isNumber()) || (a.isNumber() && b.isText()) ? SqlType.DOUBLE : Types.common(a, b);
    }

    /** The array of structs {@code col1, col2, ...} that hold the elements at each position. */
    static Expression zip(List<Expression> given) {
        List<Expression> arrays = given.stream().map(ArrayFunctions::checked).toList();
        return ifEquallyLong(arrays, zipPadded(arrays));
    }

    /** As {@link #zip}, with NULL where an array is too short or is NULL. */
    static Expression zipPadded(List<Expression> arrays) {
        SqlType type = SqlType.array(SqlType.struct(IntStream.range(0, arrays.size())
                .mapToObj(
                        i -> new SqlColumn("col" + (i + 1), arrays.get(i).type().child(0)))
                .toList()));
        return Primitive.of(type, "CAST(list_zip($1*) AS $T)", arrays);
    }

    /** An array as it is, and a bare NULL as an array. */
    static Expression checked(Expression array) {
        if (array.type().is(Kind.NULL)) {
            return array.as(SqlType.array(SqlType.NULL));
        } else if (!array.type().is(Kind.ARRAY)) {
            throw QueryFault.invalid(
                    "An array is needed here, not " + array.type(),
                    array.type().is(Kind.MAP) ? "For a map, use explode_map or map_entries." : "CAST it to an ARRAY.");
        }
        return array;
    }

    /** The result, or NULL if any of the arrays is. DuckDB would pad the shorter one, and take a NULL one as empty. */
    static Expression ifEquallyLong(List<Expression> arrays, Expression result) {
        Expression lengths = Primitive.of(
                SqlType.array(SqlType.BIGINT),
                IntStream.rangeClosed(1, arrays.size())
                        .mapToObj(i -> "len($" + i + ")")
                        .collect(Collectors.joining(", ", "[", "]")),
                arrays);
        return Primitive.of(
                result.type(),
                "CASE WHEN list_position($1, NULL) IS NOT NULL THEN NULL WHEN list_min($1) = list_max($1) THEN $2"
                        + " ELSE error('The arrays given to one function differ in length. Make them equally long') END",
                lengths,
                result);
    }

    /** Unlike list_concat, the operator gives NULL if any array is NULL. */
    static Expression concat(List<Expression> arrays) {
        return Primitive.reduce("||", arrays).as(arrays.get(0).type());
    }

    private static Expression distinct(Expression array) {
        return Primitive.of(array.type(), "list_filter($1, lambda e, i: list_position($1, e) = i)", array);
    }

    private static Expression intersect(List<Expression> arrays) {
        Expression common = distinct(arrays.get(0));
        for (Expression other : arrays.subList(1, arrays.size())) {
            common = Primitive.of(
                    common.type(),
                    "CASE WHEN $2 IS NOT NULL THEN list_filter($1, lambda e: list_position($2, e) IS NOT NULL) END",
                    common,
                    other);
        }
        return common;
    }

    /** The second 7 stays unless the other array has a second 7 too. */
    private static Expression exceptAll(Expression array, Expression other) {
        return Primitive.of(
                array.type(),
                "CASE WHEN $3 IS NOT NULL THEN list_filter($1, lambda e, i: list_position($3, $2[i]) IS NULL) END",
                array,
                zip(List.of(array, occurrences(array))),
                zip(List.of(other, occurrences(other))));
    }

    /** For each element, how often it has occurred so far: its place among its equals once they are sorted. */
    private static Expression occurrences(Expression array) {
        SqlType numbers = SqlType.array(SqlType.BIGINT);
        Expression order = Primitive.of(numbers, "list_grade_up(list_zip($1, range(len($1))))", array);
        return Primitive.of(
                        numbers,
                        "list_transform($1, lambda e, i: list_position($2, i) - list_position($3, e) + 1)",
                        array,
                        order,
                        Primitive.of(array.type(), "list_transform($2, lambda i: $1[i])", array, order))
                .as(numbers);
    }

    private Expression apply(Expression array, String operator, Expression value) {
        if (!COMPARISONS.contains(operator)) {
            throw QueryFault.invalid("array_apply has no operator '" + operator + "'", "Use =, !=, <, <=, > or >=.");
        }
        SqlType type = Types.compared(array.type().child(0), value.type());
        return Primitive.of(
                array.type(),
                "CASE WHEN $3 IS NOT NULL THEN list_filter($1, lambda e, i: $2[i] " + operator + " $3) END",
                array,
                casts.implicit(array, SqlType.array(type)),
                casts.implicit(value, type));
    }

    private static Expression flatten(Expression array) {
        SqlType element = array.type().child(0);
        return element.is(Kind.ARRAY) ? flatten(Primitive.of(element, "flatten($1)", array)) : array;
    }

    /** In the order of their last elements. The loop for each place runs up to the position of the next place. */
    private static Expression combinations(Expression array, Expression count) {
        SqlType type = SqlType.array(array.type());
        if (count.isNull()) {
            return Constants.nullOf(type);
        }
        int size = Constants.integer(count, "The size of a combination", 1, MAX_COMBINED);
        String total = IntStream.range(0, size)
                .mapToObj(i -> " * (len($1) - " + i + ") / " + (i + 1))
                .collect(Collectors.joining("", "CAST(1 AS DOUBLE)", ""));
        String end = "CASE WHEN " + total + " > " + MAX_COMBINATIONS + " THEN error('An array has more than "
                + MAX_COMBINATIONS + " combinations. Shorten it') ELSE len($1) + 1 END";
        String loops = IntStream.rangeClosed(1, size)
                .mapToObj(place -> "$1[p" + place + "]")
                .collect(Collectors.joining(", ", "[[", "]]"));
        for (int place = 1; place <= size; place++) {
            loops = "flatten(list_transform(range(%d, %s), lambda p%d: %s))"
                    .formatted(place, place == size ? end : "p" + (place + 1), place, loops);
        }
        return Primitive.of(type, loops, array);
    }

    /** @param flag the position of the flag that makes element {@code i} the first of a part */
    private static Expression split(Expression array, Expression flags, String flag) {
        Expression starts = Primitive.of(
                SqlType.array(SqlType.BIGINT),
                "list_filter(range(1, len($1) + 1), lambda i: i = 1 OR $1[" + flag + "])",
                flags);
        return ifEquallyLong(
                List.of(array, flags),
                Primitive.of(
                        SqlType.array(array.type()),
                        "list_transform($2, lambda e, i: $1[e:coalesce($2[i + 1] - 1, -1)])",
                        array,
                        starts));
    }

    private Expression join(List<Expression> arguments) {
        Expression texts = NestedCasts.transform(arguments.get(0), casts::text);
        if (arguments.size() > 2) {
            texts = Primitive.of(
                    texts.type(),
                    "CASE WHEN $2 IS NOT NULL THEN list_transform($1, lambda e: coalesce(e, $2)) END",
                    texts,
                    arguments.get(2));
        }
        // DuckDB's separator must be a constant.
        String joined = arguments.get(1).constant() != null
                ? "list_aggregate($1, 'string_agg', $2)"
                : "substr(list_aggregate(list_transform($1, lambda e: $2 || e), 'string_agg', ''), length($2) + 1)";
        return Primitive.of(
                SqlType.STRING,
                "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(" + joined + ", '') END",
                texts,
                arguments.get(1));
    }

    /** Of moments: a start, an end, and perhaps a step and its unit. */
    private Expression range(List<Expression> arguments) {
        List<Expression> ends = arguments.subList(0, 2);
        if (ends.stream().anyMatch(end -> end.constant() instanceof String && Constants.spelledDate(end) == null)) {
            throw QueryFault.invalid("A range in quotes must be of dates", "Write numbers without quotes.");
        }
        List<Expression> moments = ends.stream().map(casts::datetime).toList();
        String unit = arguments.size() > 2 ? Constants.text(arguments.get(3), "The unit") : "day";
        if (!RANGE_UNITS.contains(unit)) {
            throw QueryFault.invalid("A range cannot step by " + unit, "Use a unit from YEAR to SECOND.");
        }
        long seconds = ChronoUnit.valueOf((unit.equals("quarter") ? "month" : unit).toUpperCase(Locale.ROOT) + "S")
                .getDuration()
                .toSeconds();
        return Primitive.of(
                SqlType.array(Types.common(moments)),
                // With the guard outside it, DuckDB would build a range of constants as it plans.
                "CASE WHEN $3 > 0 THEN range($1, CASE WHEN within_memory(greatest(date_diff('second', $1, $2), 0) // "
                        + seconds + " // $3, 16) >= 0 THEN $2 END, INTERVAL ($3) " + unit + ") END",
                moments.get(0),
                moments.get(1),
                arguments.size() > 2 ? arguments.get(2) : Constants.of(1));
    }

    private Expression numbers(Expression array) {
        return NestedCasts.transform(array, casts::number);
    }

    private static Expression sum(Expression array) {
        SqlType type = Aggregates.sumType(array.type().child(0));
        return Primitive.of(type, "list_aggregate($1, 'sum')", array).as(type);
    }

    /** Unlike avg, it adds no digits to a DECIMAL. */
    private static Expression average(Expression array) {
        SqlType element = array.type().child(0);
        if (!element.is(Kind.DECIMAL)) {
            return Primitive.of(SqlType.DOUBLE, "list_aggregate(CAST($1 AS DOUBLE[]), 'avg')", array);
        }
        return NestedCasts.once(
                array,
                numbers -> Arithmetic.divide(
                        sum(numbers),
                        Primitive.of(SqlType.BIGINT, "list_aggregate($1, 'count')", numbers),
                        Aggregates.sumType(element)));
    }

    /** A DECIMAL is cut back to its scale after each multiplication. */
    private static Expression product(Expression array) {
        SqlType element = array.type().child(0);
        if (!element.is(Kind.DECIMAL)) {
            return Primitive.of(SqlType.DOUBLE, "list_aggregate(CAST($1 AS DOUBLE[]), 'product')", array);
        }
        SqlType type = Aggregates.sumType(element);
        Expression digits = Primitive.of(
                SqlType.array(SqlType.LARGEINT),
                "list_transform(list_filter($1, lambda e: e IS NOT NULL),"
                        + " lambda e: CAST(replace(CAST(e AS VARCHAR), '.', '') AS HUGEINT))",
                array);
        return Primitive.of(
                        type,
                        "CAST(list_reduce(CASE WHEN len($1) > 0 THEN $1 END, lambda p, e: p * e // $2) AS DECIMAL(38,0)) * $3",
                        digits,
                        Constants.of(BigDecimal.TEN.pow(type.scale())),
                        Constants.of(BigDecimal.ONE.movePointLeft(type.scale())))
                .as(type);
    }

    private static Expression runningSum(Expression array) {
        SqlType type = SqlType.array(Aggregates.sumType(array.type().child(0)));
        return Primitive.of(type, "list_transform($1, lambda e, i: list_aggregate($1[1:i], 'sum'))", array)
                .as(type);
    }

    private Expression differences(Expression array) {
        SqlType element = array.type().child(0);
        SqlType type = SqlType.array(
                element.is(Kind.DECIMAL)
                        ? SqlType.decimal(Math.min(element.precision() + 1, MAX_DECIMAL_DIGITS), element.scale())
                        : element.is(Kind.BIGINT) ? SqlType.LARGEINT : Aggregates.sumType(element));
        return Primitive.of(
                        type,
                        "list_transform($1, lambda e, i: e - $1[greatest(i - 1, 1)])",
                        casts.implicit(array, type))
                .as(type);
    }
}
