package io.unionread.sql.internal.analysis;

import io.unionread.sql.internal.function.FunctionTable;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Analyses calls such as {@code sum_foreach}, which aggregate the elements at each position of arrays. The arrays of a
 * group are collected, and a subquery groups their elements by position.
 *
 * @param aggregate the name without its ending
 */
record EachPosition(Analysis analysis, String aggregate) {
    private static final String ENDING = "_foreach";

    /** Null if this is not the name of such a call. */
    static @Nullable EachPosition of(Analysis analysis, String name) {
        String aggregate = name.endsWith(ENDING) ? name.substring(0, name.length() - ENDING.length()) : "";
        return FunctionTable.isAggregate(aggregate) && !aggregate.startsWith("grouping")
                ? new EachPosition(analysis, aggregate)
                : null;
    }

    /** The aggregate that gives a struct of the arrays for each row in which none is NULL. */
    AggregateCall collect(List<Expression> arrays, boolean distinct, List<SortKey> order) {
        if (arrays.isEmpty() || !arrays.stream().allMatch(array -> array.type().is(SqlType.Kind.ARRAY))) {
            throw QueryFault.invalid(
                    aggregate + ENDING + " takes arrays only", "Give it one for each argument of " + aggregate + ".");
        }
        return analysis.functions()
                .aggregate(
                        "collect_list",
                        List.of(Call.define(aggregate + ENDING, arrays, this::row)),
                        distinct,
                        order,
                        false);
    }

    private Expression row(List<Expression> arrays) {
        SqlType type = SqlType.struct(IntStream.range(0, arrays.size())
                .mapToObj(i -> new SqlColumn("array" + i, arrays.get(i).type()))
                .toList());
        Expression alike = Primitive.reduce(
                "&",
                arrays.stream()
                        .map(array ->
                                Primitive.of(SqlType.INT, "CAST(len($1) = len($2) AS INTEGER)", arrays.get(0), array))
                        .toList());
        return Primitive.of(
                type,
                "CASE WHEN demand($1 = 1, 'The arrays of a row differ in length. Cut or pad them to one') THEN $2 END",
                alike,
                NestedCasts.struct(type, arrays));
    }

    /** The array of the results, from what {@link #collect} gives. NULL without rows. */
    Expression results(Symbol collected) {
        Symbol row = analysis.symbols().newSymbol("row", collected.type().child(0));
        Symbol position = analysis.symbols().newSymbol("position", SqlType.BIGINT);
        Map<Symbol, Expression> spread = new LinkedHashMap<>();
        for (int i = 0; i < row.type().children().size(); i++) {
            Expression array = NestedCasts.field(row, i);
            spread.put(analysis.symbols().newSymbol("element", array.type().child(0)), array);
        }
        AggregateCall call = CallAnalyser.keyed(
                analysis.functions(), aggregate, new ArrayList<>(spread.keySet()), false, List.of(), false);
        spread.put(position, Primitive.of(SqlType.array(SqlType.BIGINT), "range(len($1))", NestedCasts.field(row, 0)));
        Relation elements =
                new Relation.Unnest(new Relation.Unnest(Relation.Values.ONE_ROW, Map.of(row, collected)), spread);
        Symbol result = analysis.symbols().newSymbol(aggregate, call.type());
        AggregateCall inOrder = analysis.functions()
                .aggregate("array_agg", List.of(result), false, List.of(new SortKey(position, false, false)), false);
        Relation results = new Relation.Aggregate(
                new Relation.Aggregate(elements, List.of(List.of(position)), Map.of(result, call)),
                List.of(List.of()),
                Map.of(analysis.symbols().newSymbol(aggregate + ENDING, inOrder.type()), inOrder));
        return Call.define(
                aggregate + ENDING,
                List.of(collected, new Subquery(Subquery.Kind.SCALAR, results).withText("(each position)")),
                both -> Primitive.of(inOrder.type(), "CASE WHEN len($1) > 0 THEN coalesce($2, []) END", both));
    }
}
