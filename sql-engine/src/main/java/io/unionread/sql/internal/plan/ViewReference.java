package io.unionread.sql.internal.plan;

import io.unionread.sql.type.SqlColumn;
import java.util.List;

/** A materialised view that a query names. It gives way to its stored rows, or to its query, before the plan runs. */
public record ViewReference(String name, String id, Relation query) implements Table {
    @Override
    public List<SqlColumn> columns() {
        return query.describeOutputs();
    }
}
