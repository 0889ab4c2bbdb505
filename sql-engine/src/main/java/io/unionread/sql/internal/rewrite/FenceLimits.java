package io.unionread.sql.internal.rewrite;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.SymbolAllocator;
import java.util.Map;

/**
 * DuckDB 1.5 pushes the filter that it derives from a join below a LIMIT, which then picks other rows. The filter stops
 * at a WITH query, so each LIMIT that a join could reach becomes one.
 */
final class FenceLimits {
    private final SymbolAllocator symbols;

    FenceLimits(SymbolAllocator symbols) {
        this.symbols = symbols;
    }

    Relation apply(Relation root) {
        return fence(root, false);
    }

    private Relation fence(Relation node, boolean underJoin) {
        // Subqueries and set operations become joins too.
        boolean joins = node.children().size() > 1 && !(node instanceof With);
        if (!(node instanceof Limit first) || first.isFence()) {
            return node.map(
                    input -> fence(input, underJoin || joins),
                    expression -> expression.mapSubqueries(query -> fence(query, true)));
        }
        Relation limit = node.mapChildren(this::apply);
        // DuckDB turns a correlated LIMIT into a window.
        if (!underJoin || limit.outputs().isEmpty() || !limit.freeSymbols().isEmpty()) {
            return limit;
        }
        int id = symbols.newId();
        return new With(Map.of(id, symbols.renumbered(limit)), new Reference(id, "a LIMIT", limit.outputs()));
    }
}
