package io.unionread.trino;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.LakeSystemTable;
import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names, columns and statistics. It takes no projection: each page source is told its columns anyway. */
final class FlussMetadata implements ConnectorMetadata {
    private final Catalog catalog;
    private final ConnectorConfig config;
    private final TrinoTypes types;
    private final ScanPlanning planning;
    private final RunningQueries queries;
    private final boolean inDoris;

    /** @param inDoris whether the host offers a LIMIT even when it has kept a condition to itself, and hides no column */
    FlussMetadata(
            Catalog catalog,
            ConnectorConfig config,
            TrinoTypes types,
            ScanPlanning planning,
            RunningQueries queries,
            boolean inDoris) {
        this.catalog = catalog;
        this.config = config;
        this.types = types;
        this.planning = planning;
        this.queries = queries;
        this.inDoris = inDoris;
    }

    @Override
    public void beginQuery(ConnectorSession session) {
        queries.begin(session);
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        queries.end(session);
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session) {
        return PluginCalls.call(catalog::databases).stream()
                .map(FlussMetadata::lowerCase)
                .distinct()
                .toList();
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        return PluginCalls.call(() -> catalog.databases().stream()
                .filter(database -> schema.map(database::equalsIgnoreCase).orElse(true))
                .flatMap(database -> catalog.tables(database).stream().map(t -> new SchemaTableName(database, t)))
                .distinct()
                .toList());
    }

    @Override
    public @Nullable ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        if (start.isPresent()) {
            throw new TrinoException(
                    NOT_SUPPORTED, "A table has no range of versions. Use the function system.incremental.");
        }
        QueryState query = queries.of(session);
        return PluginCalls.call(() -> find(query::table, name).map(table -> {
                    TableView named = TableView.of(name.getTableName());
                    return query.handle(TableRead.of(
                            table.name(),
                            named == TableView.WHOLE ? config.view() : named,
                            SessionSettings.mode(session),
                            end.map(version -> TableVersion.of(
                                            version, session.getTimeZoneKey().getZoneId()))
                                    .orElse(TableVersion.CURRENT)));
                }))
                .orElse(null);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        TableName typed = new TableName(name.getSchemaName(), name.getTableName());
        QueryState query = queries.of(session);
        return PluginCalls.call(() -> LakeSystemTable.named(catalog, typed)
                .filter(any -> find(query::table, name).isPresent())
                .map(table -> new MetadataTable(name, query.systemTable(typed, table), types)));
    }

    private static Optional<TableDef> find(Function<TableName, TableDef> tables, SchemaTableName name) {
        try {
            return Optional.of(
                    tables.apply(new TableName(name.getSchemaName(), TableView.baseName(name.getTableName()))));
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.UNKNOWN_DATABASE || e.kind() == ErrorKind.UNKNOWN_TABLE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle handle) {
        TableRead read = read(handle);
        return PluginCalls.call(() -> {
            TableDef table = queries.of(session).table(read.name());
            String suffix = read.view() == config.view() ? "" : read.view().suffix();
            return new ConnectorTableMetadata(
                    new SchemaTableName(read.database(), read.table() + suffix),
                    columns(table, read.view()).stream()
                            .map(FlussColumnHandle::metadata)
                            .toList(),
                    Map.of(),
                    TrinoTypes.comment(table.comment()));
        });
    }

    private List<FlussColumnHandle> columns(TableDef table, TableView view) {
        List<Column> hidden = inDoris ? List.of() : view.hiddenColumns(table.columns(), table.lakeColumns());
        return Stream.concat(types.handles(view.columns(table), false).stream(), types.handles(hidden, true).stream())
                .toList();
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle handle) {
        TableRead read = read(handle);
        Map<String, ColumnHandle> handles = new LinkedHashMap<>();
        for (FlussColumnHandle column :
                PluginCalls.call(() -> columns(queries.of(session).table(read.name()), read.view()))) {
            if (handles.put(lowerCase(column.name()), column) != null) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "%s has two columns named '%s' but for letter case, which Trino ignores. Use 'unionread sql'."
                                .formatted(read.name(), column.name()));
            }
        }
        return handles;
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        return ((FlussColumnHandle) column).metadata();
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> visible) {
        return describeAll(
                session,
                schema,
                visible,
                (name, table) -> RelationColumnsMetadata.forTable(name, types.describe(table.columns())));
    }

    @Override
    public Iterator<RelationCommentMetadata> streamRelationComments(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> visible) {
        return describeAll(
                session,
                schema,
                visible,
                (name, table) -> RelationCommentMetadata.forRelation(name, TrinoTypes.comment(table.comment())));
    }

    private <T> Iterator<T> describeAll(
            ConnectorSession session,
            Optional<String> schema,
            UnaryOperator<Set<SchemaTableName>> visible,
            BiFunction<SchemaTableName, TableDef, T> description) {
        return PluginCalls.call(() -> visible.apply(Set.copyOf(listTables(session, schema))).stream()
                .flatMap(name -> find(catalog::table, name).map(table -> description.apply(name, table)).stream())
                .toList()
                .iterator());
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        TableRead narrowed = read(handle).narrowed(trusted(constraint));
        return narrowed.equals(read(handle))
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        ((FlussTableHandle) handle).with(narrowed),
                        constraint.getSummary(),
                        constraint.getExpression(),
                        false));
    }

    /**
     * Trino's optimiser names the scan's columns in every constraint, and Doris passes bare domains. Some Doris versions
     * make those wrongly, and a wrong one would prune rows for good: they drop a CAST around a column, and misread
     * decimal and zoned literals.
     */
    private TupleDomain<ColumnHandle> trusted(Constraint constraint) {
        TupleDomain<ColumnHandle> given = constraint.getSummary();
        if (!constraint.getAssignments().isEmpty()) {
            return given;
        }
        return config.trustsDorisFilters() && !given.isNone()
                ? given.filter((column, domain) -> !(domain.getType() instanceof DecimalType
                        || domain.getType() instanceof TimestampWithTimeZoneType))
                : TupleDomain.all();
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, ConnectorTableHandle handle, long limit) {
        return inDoris || limit >= read(handle).limit()
                ? Optional.empty()
                : Optional.of(new LimitApplicationResult<>(
                        ((FlussTableHandle) handle).with(read(handle).withLimit(limit)), false, false));
    }

    @Override
    public Optional<TableFunctionApplicationResult<ConnectorTableHandle>> applyTableFunction(
            ConnectorSession session, ConnectorTableFunctionHandle function) {
        // The function may have been analysed before the query began in this catalog.
        FlussTableHandle table = queries.of(session).handle(((FlussTableHandle) function).read());
        return Optional.of(new TableFunctionApplicationResult<>(
                table,
                getColumnHandles(session, table).values().stream()
                        .filter(column -> !((FlussColumnHandle) column).hidden())
                        .toList()));
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle handle) {
        queries.of(session).noteScan(read(handle));
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle handle) {
        return TableStatistics.builder()
                .setRowCount(Estimate.of(planning.estimateRows(session, read(handle))))
                .build();
    }

    private static TableRead read(ConnectorTableHandle handle) {
        return ((FlussTableHandle) handle).read();
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ENGLISH);
    }
}
