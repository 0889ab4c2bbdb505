package io.unionread.sql.internal.analysis;

import io.unionread.sql.internal.plan.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name in FROM stands for. */
public sealed interface Resolution {
    record Stored(Table table) implements Resolution {}

    /**
     * A stored query, whose short table names belong to the given catalog and database.
     *
     * @param columnNames names for the query's columns, or empty to keep its own
     * @param materializedId if not null, the plan gets a scan of a {@link ViewReference} in the place of the query
     */
    record View(
            String sql,
            String catalog,
            String database,
            List<String> columnNames,
            @Nullable String materializedId) implements Resolution {}
}
