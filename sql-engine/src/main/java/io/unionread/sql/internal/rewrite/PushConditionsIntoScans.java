package io.unionread.sql.internal.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Sort;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.WindowCall;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Tells each scan the conditions without which a row cannot affect the result. The filters stay where they are, so this
 * needs to be sound and not complete.
 */
final class PushConditionsIntoScans {
    /** For each WITH query, its references, each with the conditions on its columns. */
    private final ListMultimap<Integer, Map.Entry<Reference, List<Expression>>> references = ArrayListMultimap.create();

    Relation apply(Relation root) {
        return push(root, List.of());
    }

    private Relation push(Relation given, Collection<Expression> above) {
        Relation node = given.map(UnaryOperator.identity(), expression -> expression.mapSubqueries(this::apply));
        List<Expression> conditions = above.isEmpty() ? List.of() : Conditions.about(node.outputs(), above);
        if (node instanceof Scan scan) {
            return scan.withConditions(conditions);
        } else if (node instanceof Reference reference) {
            references.put(reference.id(), Map.entry(reference, conditions));
            return node;
        } else if (node instanceof With with) {
            return pushShared(with, conditions);
        } else if (node instanceof Join join) {
            return pushJoin(join, conditions);
        }
        return node.map(input -> push(input, onInput(node, input, conditions)), UnaryOperator.identity());
    }

    private static Collection<Expression> onInput(Relation node, Relation input, List<Expression> conditions) {
        if (node instanceof Filter filter) {
            return concat(conditions, filter.condition().conjuncts());
        } else if (node instanceof Project project) {
            return Conditions.substitute(conditions, project.columns());
        } else if (node instanceof Sort || node instanceof Unnest || (node instanceof Limit limit && limit.isFence())) {
            return conditions;
        } else if (node instanceof Aggregate aggregate) {
            return onCommonKeys(aggregate.keys(), aggregate.sets(), conditions);
        } else if (node instanceof Window window) {
            return onCommonKeys(
                    input.outputs(),
                    window.calls().values().stream().map(WindowCall::partition).toList(),
                    conditions);
        } else if (node instanceof SetOperation operation) {
            return Conditions.substitute(
                    operation.operator().equals(SetOperation.UNION_ALL)
                            ? conditions
                            : onCommonKeys(node.outputs(), List.of(), conditions),
                    byPosition(node, input));
        }
        return node instanceof Limit limit && Objects.equals(limit.count(), 0L) ? List.of(Constant.FALSE) : List.of();
    }

    /** Such conditions keep or drop whole groups, however the rows are grouped. */
    private static List<Expression> onCommonKeys(
            List<Symbol> candidates,
            List<? extends List<? extends Expression>> groupings,
            List<Expression> conditions) {
        return Conditions.about(
                candidates.stream()
                        .filter(key -> Conditions.equalMeansSame(key)
                                && groupings.stream().allMatch(keys -> keys.contains(key)))
                        .toList(),
                conditions);
    }

    private Relation pushJoin(Join join, List<Expression> above) {
        List<Symbol> left = join.left().outputs();
        List<Symbol> right = join.right().outputs();
        List<Expression> on =
                Conditions.about(concat(left, right), join.condition().conjuncts());
        // A side is kept if its rows appear without a partner, unless a condition then drops them for their NULLs.
        boolean keepsLeft = join.kind() != Join.Kind.INNER
                && join.kind() != Join.Kind.SEMI
                && above.stream().noneMatch(condition -> Conditions.rejectsNulls(condition, right));
        boolean keepsRight = join.kind() == Join.Kind.FULL
                && above.stream().noneMatch(condition -> Conditions.rejectsNulls(condition, left));
        return new Join(
                join.kind(),
                push(join.left(), onSide(keepsLeft, keepsRight, right, above, on)),
                push(join.right(), onSide(keepsRight, keepsLeft, left, above, on)),
                join.condition(),
                join.lateral());
    }

    private static Collection<Expression> onSide(
            boolean kept, boolean otherKept, List<Symbol> other, List<Expression> above, List<Expression> on) {
        if (kept) {
            return otherKept ? List.of() : above;
        }
        return Conditions.withEqualities(concat(otherKept ? Conditions.about(other, above) : above, on));
    }

    /** A row of a shared query matters if it passes the conditions of any one reference. */
    private Relation pushShared(With with, List<Expression> conditions) {
        Relation body = push(with.body(), conditions);
        Map<Integer, Relation> definitions = new LinkedHashMap<>(with.definitions());
        for (int id : Lists.reverse(List.copyOf(definitions.keySet()))) {
            Relation query = requireNonNull(definitions.get(id));
            List<Expression> any = references.get(id).stream()
                    .map(use -> Expression.and(Conditions.substitute(use.getValue(), byPosition(use.getKey(), query))))
                    .toList();
            boolean useful = !any.contains(Constant.TRUE) && !Expression.or(any).hasMoreNodesThan(Conditions.MAX_NODES);
            definitions.put(id, push(query, useful ? List.of(Expression.or(any)) : List.of()));
        }
        return new With(definitions, body);
    }

    private static Map<Symbol, Symbol> byPosition(Relation from, Relation to) {
        List<Symbol> targets = to.outputs();
        Map<Symbol, Symbol> columns = new HashMap<>();
        from.outputs().forEach(column -> columns.put(column, targets.get(columns.size())));
        return columns;
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
