package io.unionread.sql.internal.plan;

import io.unionread.sql.type.SqlColumn;
import java.util.Comparator;
import java.util.List;

/**
 * A whole query.
 *
 * @param root its outputs are the result's columns, in order
 * @param columns those columns under their Doris names
 */
public record Plan(Relation root, List<SqlColumn> columns, SymbolAllocator symbols) {
    public Plan withRoot(Relation rewritten) {
        return new Plan(rewritten, columns, symbols);
    }

    /** In the order in which the query mentions their tables. */
    public List<Scan> scans() {
        return root.scans().stream().sorted(Comparator.comparingInt(Scan::id)).toList();
    }
}
