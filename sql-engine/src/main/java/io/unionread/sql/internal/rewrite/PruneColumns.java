package io.unionread.sql.internal.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Values;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Removes the columns that nothing uses, down to the scans. */
final class PruneColumns {
    /** For each WITH query, the positions that its references use. */
    private final SetMultimap<Integer, Integer> usedPositions = HashMultimap.create();

    Relation apply(Relation root) {
        return exactly(root, root.outputs());
    }

    private Relation exactly(Relation node, List<Symbol> columns) {
        return prune(node, Set.copyOf(columns)).select(columns);
    }

    /** The node with at least those of its outputs that are needed. */
    private Relation prune(Relation node, Set<Symbol> needed) {
        if (node instanceof Scan scan) {
            return new Scan(
                    scan.id(), scan.table(), kept(scan.columns(), needed), scan.conditions(), scan.use(), scan.limit());
        } else if (node instanceof Reference reference) {
            usedPositions.putAll(reference.id(), positions(reference.outputs(), needed));
            return node;
        } else if (node instanceof With with) {
            return pruneShared(with, needed);
        } else if (node instanceof SetOperation operation
                && operation.operator().equals(SetOperation.UNION_ALL)) {
            List<Integer> used = positions(operation.outputs(), needed);
            return new SetOperation(
                    operation.operator(),
                    operation.operands().stream()
                            .map(operand -> exactly(operand, pick(operand.outputs(), used)))
                            .toList(),
                    pick(operation.outputs(), used));
        } else if (node instanceof SetOperation || node instanceof Recursion) {
            return node.mapChildren(this::apply);
        } else if (node instanceof Window window && kept(window.calls(), needed).isEmpty()) {
            return prune(window.input(), needed);
        }
        Relation narrowed = narrow(node, needed).map(UnaryOperator.identity(), this::pruneSubqueries);
        Set<Symbol> below = narrowed.neededBelow(needed);
        if (node instanceof Join join && join.lateral()) {
            below.addAll(join.right().freeSymbols());
        }
        return narrowed.map(input -> prune(input, below), UnaryOperator.identity());
    }

    /** The node without the values that it computes in vain. */
    private static Relation narrow(Relation node, Set<Symbol> needed) {
        if (node instanceof Project project) {
            return new Project(project.input(), kept(project.columns(), needed));
        } else if (node instanceof Aggregate aggregate) {
            return new Aggregate(aggregate.input(), aggregate.sets(), kept(aggregate.calls(), needed));
        } else if (node instanceof Window window) {
            return new Window(window.input(), kept(window.calls(), needed));
        } else if (node instanceof Values values) {
            List<Integer> used = positions(values.outputs(), needed);
            return new Values(
                    pick(values.outputs(), used),
                    values.rows().stream().map(row -> pick(row, used)).toList());
        }
        return node;
    }

    private Expression pruneSubqueries(Expression expression) {
        return expression.replace(node -> node instanceof Subquery sub
                ? new Subquery(
                        sub.kind(),
                        sub.children().stream().map(this::pruneSubqueries).toList(),
                        sub.operator(),
                        sub.kind() == Subquery.Kind.EXISTS ? prune(sub.query(), Set.of()) : apply(sub.query()),
                        "")
                : null);
    }

    /** References go by position, so a column that none of them uses stays, as NULL. */
    private Relation pruneShared(With with, Set<Symbol> needed) {
        Relation body = prune(with.body(), needed);
        Map<Integer, Relation> definitions = new LinkedHashMap<>(with.definitions());
        for (int id : Lists.reverse(List.copyOf(definitions.keySet()))) {
            Relation query = requireNonNull(definitions.get(id));
            Set<Symbol> used = Set.copyOf(pick(query.outputs(), List.copyOf(usedPositions.get(id))));
            definitions.put(
                    id,
                    new Project(
                            prune(query, used),
                            Maps.toMap(
                                    query.outputs(),
                                    column -> used.contains(column) ? column : Constants.nullOf(column.type()))));
        }
        return new With(definitions, body);
    }

    private static <T> Map<Symbol, T> kept(Map<Symbol, T> columns, Set<Symbol> needed) {
        return new LinkedHashMap<>(Maps.filterKeys(columns, needed::contains));
    }

    private static List<Integer> positions(List<Symbol> columns, Set<Symbol> needed) {
        return IntStream.range(0, columns.size())
                .filter(i -> needed.contains(columns.get(i)))
                .boxed()
                .toList();
    }

    private static <T> List<T> pick(List<T> items, List<Integer> positions) {
        return positions.stream().map(items::get).toList();
    }
}
