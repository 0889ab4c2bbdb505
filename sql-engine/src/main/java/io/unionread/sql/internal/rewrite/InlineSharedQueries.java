package io.unionread.sql.internal.rewrite;

import com.google.common.collect.Lists;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Drops a WITH query that nothing reads, and puts one that is read once in the place of its reference. */
final class InlineSharedQueries {
    private InlineSharedQueries() {}

    static Relation apply(Relation node) {
        Relation rewritten = node.mapChildren(InlineSharedQueries::apply);
        if (!(rewritten instanceof With with)) {
            return rewritten;
        }
        With users = new With(Map.of(), with.body());
        for (Map.Entry<Integer, Relation> query :
                Lists.reverse(List.copyOf(with.definitions().entrySet()))) {
            int reads = reads(users, query.getKey());
            if (reads == 1 && !isFenced(query.getValue())) {
                users = (With) inline(users, query.getKey(), query.getValue());
            } else if (reads > 0) {
                Map<Integer, Relation> kept = new LinkedHashMap<>(Map.ofEntries(query));
                kept.putAll(users.definitions());
                users = new With(kept, users.body());
            }
        }
        return users.definitions().isEmpty() ? users.body() : users;
    }

    private static boolean isFenced(Relation query) {
        return query instanceof Project project
                ? isFenced(project.input())
                : query instanceof Limit limit && limit.isFence();
    }

    private static int reads(Relation node, int id) {
        int[] reads = {node.references(id)};
        node.forEachNode(part -> reads[0] +=
                part instanceof Recursion recursion ? recursion.step().references(id) : 0);
        return reads[0];
    }

    private static Relation inline(Relation node, int id, Relation query) {
        if (node instanceof Reference reference && reference.id() == id) {
            List<Symbol> values = query.outputs();
            Map<Symbol, Expression> columns = new LinkedHashMap<>();
            reference.outputs().forEach(column -> columns.put(column, values.get(columns.size())));
            return new Project(query, columns);
        }
        return node.mapChildren(child -> inline(child, id, query));
    }
}
