package io.unionread.sql.internal.rewrite;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Scan.Use;
import java.util.Set;

/** Tells each scan its {@link Scan.Use} and its limit. */
final class MarkScanUses {
    private static final Set<String> COUNTS_AND_EXTREMES = Set.of("count", "count_if", "min", "max");

    private static final int SMALL_LIMIT = 100_000;

    private MarkScanUses() {}

    static Relation apply(Relation root) {
        return mark(root, Use.OTHER, Scan.ALL_ROWS);
    }

    private static Relation mark(Relation node, Use use, long limit) {
        if (node instanceof Scan scan) {
            return new Scan(scan.id(), scan.table(), scan.columns(), scan.conditions(), use, limit);
        }
        Use elsewhere = use == Use.REPEATED ? use : Use.OTHER;
        return node.map(
                input -> mark(input, use == Use.REPEATED ? use : useOf(input, node, use), limitBelow(node, limit)),
                expression -> expression.mapSubqueries(query -> mark(query, elsewhere, Scan.ALL_ROWS)));
    }

    private static long limitBelow(Relation node, long above) {
        if (node instanceof Limit limit
                && limit.count() != null
                && Math.max(limit.count(), limit.offset()) <= SMALL_LIMIT) {
            return limit.count() + limit.offset();
        }
        return node instanceof Project ? above : Scan.ALL_ROWS;
    }

    private static Use useOf(Relation input, Relation node, Use above) {
        if (node instanceof Recursion recursion) {
            return input == recursion.step() ? Use.REPEATED : Use.OTHER;
        } else if (node instanceof Aggregate aggregate) {
            return takesAnyOrder(aggregate) ? Use.AGGREGATED : Use.OTHER;

        } else if (node instanceof Filter filter) {
            // DuckDB tests a condition on one column while it reads a file, which is worth more.
            boolean staysAbove = filter.condition().conjuncts().stream()
                    .allMatch(condition -> condition.freeSymbols().size() > 1 && !condition.mustRunOnce());
            return above == Use.AGGREGATED && staysAbove ? above : Use.OTHER;
        }
        return node instanceof Project ? above : Use.OTHER;
    }

    /** Under other aggregates, such as an ungrouped AVG of doubles, DuckDB runs the branches of a union one after another. */
    private static boolean takesAnyOrder(Aggregate aggregate) {
        return !aggregate.keys().isEmpty()
                || aggregate.calls().values().stream()
                        .allMatch(call -> COUNTS_AND_EXTREMES.contains(call.name())
                                || (Set.of("sum", "avg").contains(call.name())
                                        && !call.type().isFloating()));
    }
}
