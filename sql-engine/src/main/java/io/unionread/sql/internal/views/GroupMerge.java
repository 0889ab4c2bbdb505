package io.unionread.sql.internal.views;

import com.google.common.collect.Streams;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.changes.SignedRows;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.views.Total.Kind;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Adds changed rows to the totals of groups.
 *
 * @param ifUntrusted DuckDB's expression for the count of a group that must be computed afresh
 */
record GroupMerge(PlanBuilder plans, List<Symbol> key, List<Total> totals, Symbol count, String ifUntrusted) {
    /** A sum of floats may carry this many times the rounding error that it would have if it were computed afresh. */
    private static final int MAX_CHURN = 4096;

    /** The groups that the changes touch. One that has vanished counts 0. */
    Relation touched(Relation groups, SignedRows delta) {
        if (key.isEmpty()) {
            // The one group gets a row even if no change passes the view's filters.
            return all(groups, delta);
        }
        Relation shares = plans.share("changes", netted(delta));
        return merged(plans.byKey(Join.Kind.SEMI, groups, shares, key), shares, delta);
    }

    /** The same, with all other groups. */
    Relation all(Relation groups, SignedRows delta) {
        return merged(groups, netted(delta), delta);
    }

    private List<Total> fragile(SignedRows delta) {
        return delta.subtracts() ? totals.stream().filter(Total::isFragile).toList() : List.of();
    }

    /** A value that came and went, or that an update left as it was, is no reason to distrust an extreme. */
    private Relation netted(SignedRows delta) {
        List<Symbol> columns = Streams.concat(
                        key.stream(), totals.stream().map(Total::value), Stream.of(delta.weight()))
                .distinct()
                .toList();
        return fragile(delta).stream().noneMatch(Total::isExtreme)
                ? delta.rows()
                : plans.consolidated(delta.rows().select(columns), delta.weight());
    }

    private Relation merged(Relation groups, Relation changes, SignedRows delta) {
        Map<Symbol, Expression> shares = new LinkedHashMap<>();
        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        Map<Symbol, Expression> results = new HashMap<>();
        for (Total total : totals) {
            shares.put(total.column(), total.share(delta.weight()));
            calls.put(total.column(), total.combining(total.column()));
            if (total.kind() != Kind.COUNT) {
                results.put(
                        total.column(),
                        PlanBuilder.call(
                                "if_any",
                                total.column().type(),
                                "CASE WHEN $2 > 0 THEN $1 END",
                                total.column(),
                                sibling(total, Kind.COUNT)));
            }
        }
        shares.put(count, delta.weight());
        calls.put(count, PlanBuilder.aggregate("sum", SqlType.BIGINT, count));
        List<Symbol> stored =
                Stream.concat(key.stream(), calls.keySet().stream()).toList();

        List<Symbol> removed = new ArrayList<>();
        List<Expression> doubts = new ArrayList<>();
        for (Total total : fragile(delta)) {
            Symbol gone = plans.symbol("removed", total.value().type());
            removed.add(gone);
            shares.put(gone, total.removed(delta.weight()));
            calls.put(gone, PlanBuilder.aggregate(total.kind() == Kind.MIN ? "min" : "max", gone.type(), gone));
            doubts.add(doubt(total, gone));
        }
        if (!doubts.isEmpty()) {
            results.put(
                    count,
                    PlanBuilder.call(
                            "checked",
                            SqlType.BIGINT,
                            "CASE WHEN $2 THEN " + ifUntrusted + " ELSE $1 END",
                            count,
                            Expression.or(doubts)));
        }
        List<Symbol> all = Stream.concat(stored.stream(), removed.stream()).toList();
        Relation both = PlanBuilder.unionAll(
                all,
                List.of(
                        PlanBuilder.project(groups, all, PlanBuilder.nulls(removed)),
                        PlanBuilder.project(changes, all, shares)));
        return PlanBuilder.project(new Aggregate(both, List.of(key), calls), stored, results);
    }

    /** An extreme of all values that were ever there is right if it was not removed. */
    private Expression doubt(Total total, Symbol removed) {
        Symbol values = sibling(total, Kind.COUNT);
        return switch (total.kind()) {
            case MIN ->
                PlanBuilder.call("lost", SqlType.BOOLEAN, "$1 > 0 AND $2 <= $3", values, removed, total.column());
            case MAX ->
                PlanBuilder.call("lost", SqlType.BOOLEAN, "$1 > 0 AND $2 >= $3", values, removed, total.column());
            default ->
                PlanBuilder.call(
                        "inexact",
                        SqlType.BOOLEAN,
                        "$1 > 0 AND $2 IS NOT NULL AND NOT (isfinite($3) AND $3 / " + MAX_CHURN + " <= $4)",
                        values,
                        removed,
                        total.column(),
                        sibling(total, Kind.MASS));
        };
    }

    private Symbol sibling(Total total, Kind kind) {
        return totals.stream()
                .filter(other -> other.kind() == kind && other.value().equals(total.value()))
                .findFirst()
                .orElseThrow()
                .column();
    }
}
