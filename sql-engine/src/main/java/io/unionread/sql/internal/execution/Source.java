package io.unionread.sql.internal.execution;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.LakeSystemTable;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.indexes.IndexedTable;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the rows of one table reference come from. */
public sealed interface Source extends Table permits CatalogTable, ParquetFiles, MemoryRows, LazyRows, FileRows {
    static Source table(Connector connector, TableDef table, TableView view, TableReference reference) {
        return CatalogTable.resolve(connector, table, view, reference);
    }

    /**
     * Rows of values whose {@code toString} DuckDB can cast to the column's type, or of instants to show in the session's
     * zone, or of Lists and Maps of such. They keep their order.
     */
    static Source rows(String name, List<SqlColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new MemoryRows(name, columns, rows);
    }

    /** What its indexes are bound to, if it can have any. */
    default Optional<IndexedTable> indexed() {
        return Optional.empty();
    }

    static Source systemTable(Catalog catalog, LakeSystemTable table, TableReference reference) {
        if (reference.asOf() != null || reference.parameters() != null) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "The system table $%s has no versions. Query it as it is now.".formatted(table.kind()));
        }
        LakeMetadata metadata = table.read(catalog);
        return rows(
                table.toString(),
                metadata.columns().stream()
                        .map(column -> new SqlColumn(column.name(), SqlType.of(column.type(), false, false)))
                        .toList(),
                metadata.rows());
    }
}
