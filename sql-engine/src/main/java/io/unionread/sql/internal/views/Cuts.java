package io.unionread.sql.internal.views;

import io.unionread.sql.internal.changes.Pins;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Sort;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which pieces of a view's query are stored. What lies above them is computed when the view is read. */
final class Cuts {
    /** The changes of a join read each of its tables once for every other. */
    private static final int MAX_JOINED = 16;

    private final Meanings meanings;
    private final PlanBuilder plans;

    Cuts(Meanings meanings, PlanBuilder plans) {
        this.meanings = meanings;
        this.plans = plans;
    }

    /** The first construct that keeps a query from being refreshed by its tables' changes. */
    static Optional<String> obstacle(Relation node) {
        return Optional.ofNullable(ownObstacle(node))
                .or(() -> node.inputs().stream()
                        .flatMap(input -> obstacle(input).stream())
                        .findFirst());
    }

    private static @Nullable String ownObstacle(Relation node) {
        if (node.children().size() > node.inputs().size()) {
            return "a subquery in an expression";
        } else if (node.expressions().stream().anyMatch(Expression::mustRunOnce)) {
            return "a random value";
        } else if (node instanceof Scan scan) {
            return Pins.isTracked(scan.table()) ? null : "the table " + Pins.nameOf(scan.table());
        } else if (node instanceof Aggregate aggregate) {
            return aggregate.calls().values().stream()
                    .filter(call -> !GroupCalls.isMaintainable(call))
                    .map(call -> "the aggregate " + ExpressionText.of(call))
                    .findFirst()
                    .orElse(null);
        } else if (node instanceof Join join) {
            if (join.kind() != Join.Kind.INNER && join.kind() != Join.Kind.LEFT) {
                return join.kind() + " JOIN";
            }
            return join.scans().size() > MAX_JOINED ? "a join of more than " + MAX_JOINED + " tables" : null;
        } else if (node instanceof SetOperation operation) {
            return operation.operator().equals(SetOperation.UNION_ALL) ? null : operation.operator();
        } else if (node instanceof Window window) {
            return "the window function "
                    + window.calls().values().iterator().next().function().name() + "() OVER";
        } else if (node instanceof With) {
            return "a WITH query that is read twice";
        }
        return node instanceof Limit ? "LIMIT" : node instanceof Recursion ? "WITH RECURSIVE" : null;
    }

    /** For a query without an obstacle. */
    List<Part> maintained(Relation node) {
        if (isLinear(node)) {
            return node.has(Scan.class)
                    ? List.of(KeyedPart.of(node, meanings, plans)
                            .map(Part.class::cast)
                            .orElseGet(() -> new BagPart(node, meanings, plans)))
                    : List.of();
        } else if (node instanceof Aggregate aggregate && isLinear(aggregate.input())) {
            return List.of(new GroupsPart(aggregate, meanings, plans));
        }
        return node.inputs().stream()
                .flatMap(input -> maintained(input).stream())
                .toList();
    }

    private static boolean isLinear(Relation node) {
        return !node.has(Aggregate.class) && !node.has(Sort.class);
    }

    /** For any other: its result, with what it is sorted by. */
    Part result(Relation query) {
        return new BagPart(unsorted(query), meanings, plans);
    }

    private static Relation unsorted(Relation node) {
        if (node instanceof With with) {
            return new With(with.definitions(), unsorted(with.body()));
        }
        return isSorted(node) && !(node instanceof Limit limit && limit.input() instanceof Sort)
                ? unsorted(node.inputs().get(0))
                : node;
    }

    /** Whether its rows come in an order that a result would show. */
    static boolean isSorted(Relation node) {
        if (node instanceof With with) {
            return isSorted(with.body());
        }
        boolean keepsOrder = node instanceof Project
                || node instanceof Filter
                || node instanceof Limit
                || node instanceof Unnest
                || node instanceof Window;
        return node instanceof Sort || (keepsOrder && isSorted(node.inputs().get(0)));
    }
}
