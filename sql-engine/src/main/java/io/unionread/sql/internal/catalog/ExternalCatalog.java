package io.unionread.sql.internal.catalog;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.Catalog.Recheck;
import io.unionread.catalog.LakeSystemTable;
import io.unionread.catalog.spi.NameMatcher;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.Partition;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanOptions;
import io.unionread.sql.internal.analysis.Resolution;
import io.unionread.sql.internal.catalog.TableInfo.ColumnInfo;
import io.unionread.sql.internal.catalog.TableInfo.Kind;
import io.unionread.sql.internal.execution.Connector;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.type.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Reads a catalog made by CREATE CATALOG. */
final class ExternalCatalog implements SqlCatalog {
    private static final long MAX_COUNTED_ROWS = 200_000;

    private final String name;
    private final Catalog catalog;
    private final Supplier<Connector> connector;
    private final Map<TableName, TableDef> seen = new HashMap<>();

    ExternalCatalog(String name, Catalog catalog, Supplier<Connector> connector) {
        this.name = name;
        this.catalog = catalog;
        this.connector = connector;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<String> databases() {
        return catalog.databases();
    }

    @Override
    public String database(String typed) {
        return NameMatcher.database(typed, databases());
    }

    @Override
    public SortedMap<String, Kind> tables(String database) {
        SortedMap<String, Kind> tables = new TreeMap<>();
        catalog.tables(database).forEach(table -> tables.put(table, Kind.BASE_TABLE));
        return tables;
    }

    @Override
    public TableInfo table(TableName typed) {
        Optional<LakeSystemTable> system = LakeSystemTable.named(catalog, typed);
        if (system.isPresent()) {
            List<ColumnInfo> columns = system.get().read(catalog).columns().stream()
                    .map(column -> column(column, false))
                    .toList();
            return new TableInfo(
                    typed, Kind.BASE_TABLE, catalog.properties().type(), columns, List.of(), List.of(), "", null, null);
        }
        TableView view = TableView.of(typed.table());
        TableDef table = definition(typed);
        return new TableInfo(
                new TableName(table.name().database(), table.name().table() + view.suffix()),
                Kind.BASE_TABLE,
                catalog.properties().type(),
                view.columns(table).stream()
                        .map(column -> column(column, table.holdsBlobs(column)))
                        .toList(),
                view == TableView.CHANGELOG ? List.of() : table.primaryKey(),
                table.partitionKey(),
                table.comment(),
                null,
                null);
    }

    /** The bytes are the lake's. The rows are counted where that is quick, and are otherwise an upper bound. */
    @Override
    public TableInfo.@Nullable Storage measure(TableName name) {
        try {
            ScanPlan plan = catalog.plan(
                    new ScanRequest(definition(name), TableView.WHOLE, List.of(), Filter.ALL, null, Version.CURRENT));
            long rows = plan.estimatedRows() > MAX_COUNTED_ROWS
                    ? plan.estimatedRows()
                    : plan.splits().stream().mapToLong(this::count).sum();
            return new TableInfo.Storage(
                    rows,
                    plan.splits(LakeSplit.class).stream()
                            .mapToLong(LakeSplit::bytes)
                            .sum(),
                    null);
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.CANCELLED || e.kind() == ErrorKind.UNAVAILABLE) {
                throw e;
            }
            return null;
        }
    }

    private long count(Split split) {
        long rows = 0;
        try (Batches batches = connector.get().scanner().open(split, List.of(), ScanOptions.defaults())) {
            for (VectorSchemaRoot batch = batches.next(); batch != null; batch = batches.next()) {
                rows += batch.getRowCount();
                batch.close();
            }
        }
        return rows;
    }

    @Override
    public List<String> partitions(TableName table) {
        return catalog.partitions(definition(table)).stream()
                .map(Partition::name)
                .toList();
    }

    @Override
    public Resolution read(TableName table, TableReference reference) {
        return new Resolution.Stored(LakeSystemTable.named(catalog, table)
                .map(system -> Source.systemTable(catalog, system, reference))
                .orElseGet(() ->
                        Source.table(connector.get(), definition(table), TableView.of(table.table()), reference)));
    }

    @Override
    public Resolution readAsLastSeen(TableName table, TableReference reference, Consumer<Supplier<Recheck>> checks) {
        TableName base = new TableName(table.database(), TableView.baseName(table.table()));
        if (!seen.containsKey(base)) {
            catalog.lastSeen(base).ifPresent(last -> {
                seen.put(base, last);
                checks.accept(catalog.recheck(last));
            });
        }
        return read(table, reference);
    }

    /** One for each table however it is spelled, so that all references share a pin even if a column is added meanwhile. */
    private TableDef definition(TableName typed) {
        TableName base = new TableName(typed.database(), TableView.baseName(typed.table()));
        TableDef table = seen.get(base);
        if (table == null) {
            TableDef found = catalog.table(base);
            table = seen.computeIfAbsent(found.name(), exact -> found);
            seen.put(base, table);
        }
        return table;
    }

    private ColumnInfo column(Column column, boolean blobs) {
        SqlType type = SqlType.of(
                column.type(),
                blobs || catalog.properties().mapsVarbinary(),
                catalog.properties().mapsTimestampTz());
        String extra = column.type().kind() == DataType.Kind.TIMESTAMP_LTZ ? "WITH_TIMEZONE" : "";
        return new ColumnInfo(column.name(), type, true, true, null, extra, column.comment());
    }
}
