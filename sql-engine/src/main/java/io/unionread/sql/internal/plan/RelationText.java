package io.unionread.sql.internal.plan;

import com.google.common.collect.Maps;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Numbers;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Sort;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.Relation.Values;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Relation.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Writes a plan for people: a line for each step, with its inputs indented below it. */
public final class RelationText {
    private RelationText() {}

    public static List<String> lines(Relation root) {
        List<String> lines = new ArrayList<>();
        add(root, "", lines);
        return lines;
    }

    private static void add(Relation node, String indent, List<String> lines) {
        String line = describe(node);
        String below = line.isEmpty() ? indent : indent + "  ";
        if (!line.isEmpty()) {
            lines.add(indent + line);
        }
        if (node instanceof With with) {
            add(with.body(), indent, lines);
            with.definitions().forEach((id, definition) -> {
                lines.add(indent + "Shared query " + id);
                add(definition, indent + "  ", lines);
            });
            return;
        }
        node.inputs().forEach(input -> add(input, below, lines));
        for (Expression expression : node.expressions()) {
            expression.forEachNode(part -> {
                if (part instanceof Subquery subquery) {
                    lines.add(below + "Subquery");
                    add(subquery.query(), below + "  ", lines);
                }
            });
        }
    }

    /** Empty for a step that only passes columns on. */
    private static String describe(Relation node) {
        if (node instanceof Scan scan) {
            return "Read " + scan.table().name()
                    + (scan.columns().isEmpty() ? "" : ": " + ExpressionText.list(scan.outputs()));
        } else if (node instanceof Values values) {
            return "Values: " + values.rows().size() + (values.rows().size() == 1 ? " row" : " rows");
        } else if (node instanceof Numbers numbers) {
            return "Numbers: " + numbers.count();
        } else if (node instanceof Filter filter) {
            return "Filter: " + ExpressionText.of(filter.condition());
        } else if (node instanceof Project project) {
            Map<Symbol, Expression> computed = Maps.filterEntries(
                    project.columns(),
                    e -> !(e.getValue() instanceof Symbol same
                            && same.name().equalsIgnoreCase(e.getKey().name())));
            return computed.isEmpty() ? "" : "Compute: " + named(computed, ExpressionText::of);
        } else if (node instanceof Unnest unnest) {
            return "Explode: " + named(unnest.arrays(), ExpressionText::of);
        } else if (node instanceof Aggregate aggregate) {
            String sets = ExpressionText.joined(aggregate.sets(), ", ", set -> "(" + ExpressionText.list(set) + ")");
            return "Aggregate" + (aggregate.keys().isEmpty() ? "" : " by " + sets)
                    + (aggregate.calls().isEmpty() ? "" : ": " + named(aggregate.calls(), ExpressionText::of));
        } else if (node instanceof Window window) {
            return "Window: " + named(window.calls(), ExpressionText::of);
        } else if (node instanceof Join join) {
            return join.kind() == Join.Kind.INNER && join.condition().equals(Constant.TRUE)
                    ? "Join CROSS"
                    : "Join " + join.kind() + ": " + ExpressionText.of(join.condition());
        } else if (node instanceof SetOperation operation) {
            return operation.operator().charAt(0)
                    + operation.operator().substring(1).toLowerCase(Locale.ROOT);
        } else if (node instanceof Sort sort) {
            return "Sort: " + ExpressionText.keys(sort.keys());
        } else if (node instanceof Limit limit) {
            return limit.isFence()
                    ? ""
                    : "Limit: " + (limit.count() == null ? "all" : limit.count())
                            + (limit.offset() == 0 ? "" : " after " + limit.offset());
        } else if (node instanceof Reference reference) {
            return "Read shared query " + reference.id() + " (" + reference.name() + ")";
        }
        return node instanceof Recursion recursion ? "Recursive query " + recursion.id() : "";
    }

    private static <T> String named(Map<Symbol, T> values, Function<T, String> text) {
        return ExpressionText.<Map.Entry<Symbol, T>>joined(values.entrySet(), ", ", entry -> {
            String value = text.apply(entry.getValue());
            String name = entry.getKey().name().replaceAll("\\s+", " ");
            return name.contains("(") || name.equals(value) ? value : value + " AS " + name;
        });
    }
}
