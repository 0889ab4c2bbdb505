package io.unionread.sql.internal.catalog;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.TableName;
import io.unionread.sql.internal.analysis.Resolution;
import io.unionread.sql.internal.catalog.TableInfo.ColumnInfo;
import io.unionread.sql.internal.catalog.TableInfo.Kind;
import io.unionread.sql.internal.execution.ParquetFiles;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.internal.syntax.TypeNames;
import io.unionread.sql.internal.tables.Layers;
import io.unionread.sql.internal.tables.Materialization;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import io.unionread.sql.internal.tables.TableStore;
import io.unionread.sql.type.SqlColumn;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the tables and views kept in the home folder. */
public final class InternalCatalog implements SqlCatalog {
    public static final String NAME = "internal";
    public static final String MATERIALIZED_ENGINE = "MATERIALIZED_VIEW";
    public static final String ENGINE = "OLAP";

    private final TableStore store;
    private final TableStore.Lease lease;
    /** Two references to one table in a statement see the same rows. */
    private final Map<String, StoredTable> pinned = new HashMap<>();

    InternalCatalog(TableStore store, TableStore.Lease lease) {
        this.store = store;
        this.lease = lease;
    }

    public static List<SqlColumn> columns(StoredTable table) {
        return table.columns().stream()
                .map(column -> new SqlColumn(column.name(), TypeNames.parse(column.type())))
                .toList();
    }

    /** @param key the positions of the columns by which a layer hides rows below it; null if all rows count */
    public static ParquetFiles source(
            String name,
            String id,
            TableStore store,
            List<SqlColumn> columns,
            List<DataFile> files,
            @Nullable List<Integer> key) {
        List<List<DataFile>> layers = key != null || files.isEmpty() ? Layers.of(files) : List.of(files);
        return new ParquetFiles(
                name,
                id,
                columns,
                layers.stream()
                        .map(layer -> layer.stream().map(store::path).toList())
                        .toList(),
                key == null ? List.of() : key,
                files.stream().collect(Collectors.toMap(store::path, DataFile::rows)));
    }

    /** Null unless it has a UNIQUE KEY. */
    public static @Nullable List<Integer> uniqueKey(StoredTable table) {
        return table.unique() ? TableDesign.positions(table.columns(), table.key()) : null;
    }

    /** A table or view as it is now. */
    public StoredTable stored(TableName name) {
        return store.read().table(name);
    }

    /** A table that the statement has read, as it was then. */
    public StoredTable pinned(String id) {
        return requireNonNull(pinned.get(id));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> databases() {
        return store.read().databases().stream().sorted().toList();
    }

    @Override
    public String database(String name) {
        return store.read().database(name);
    }

    @Override
    public SortedMap<String, Kind> tables(String database) {
        SortedMap<String, Kind> tables = new TreeMap<>();
        store.read().tablesOf(database).forEach(table -> tables.put(table.name().table(), kind(table)));
        return tables;
    }

    @Override
    public TableInfo table(TableName name) {
        StoredTable table = store.read().table(name);
        StoredTable.View view = table.view();
        List<ColumnInfo> columns = table.columns().stream()
                .map(column -> new ColumnInfo(
                        column.name(),
                        TypeNames.parse(column.type()),
                        column.nullable(),
                        table.key().contains(column.name()),
                        column.defaultValue(),
                        "",
                        column.comment()))
                .toList();
        Materialization materialization = table.materialization();
        List<DataFile> files = materialization == null || materialization.state() == null
                ? table.files()
                : materialization.state().files();
        TableInfo.Storage storage = new TableInfo.Storage(
                Layers.rows(files),
                files.stream().mapToLong(DataFile::bytes).sum(),
                Instant.ofEpochMilli(table.createdMillis()));
        boolean plainView = view != null && materialization == null;
        return new TableInfo(
                table.name(),
                kind(table),
                view == null ? ENGINE : plainView ? "View" : MATERIALIZED_ENGINE,
                columns,
                table.unique() ? table.key() : List.of(),
                List.of(),
                table.comment(),
                plainView ? null : storage,
                view != null && plainView ? view.sql() : null);
    }

    @Override
    public Resolution read(TableName name, TableReference reference) {
        StoredTable found = store.read().table(name);
        StoredTable table = pinned.computeIfAbsent(found.id(), id -> found.view() == null ? lease.pin(name) : found);
        SqlCatalog.checkReadsPresent(table.name(), reference);
        if (table.view() != null) {
            return definition(table, table.materialization() == null ? null : table.id());
        }
        pinned.putIfAbsent(table.id(), table);
        return new Resolution.Stored(
                source(NAME + "." + table.name(), table.id(), store, columns(table), table.files(), uniqueKey(table)));
    }

    /** @param materializedId see {@link Resolution.View} */
    public static Resolution.View definition(StoredTable table, @Nullable String materializedId) {
        StoredTable.View view = requireNonNull(table.view());
        return new Resolution.View(
                view.sql(), view.catalog(), view.database(), view.columnNames(), materializedId, view.owner());
    }

    private static Kind kind(StoredTable table) {
        return table.view() == null || table.materialization() != null ? Kind.BASE_TABLE : Kind.VIEW;
    }
}
