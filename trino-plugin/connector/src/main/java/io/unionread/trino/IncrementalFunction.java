package io.unionread.trino;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code system.incremental}: the rows that a table's lake gained between two snapshots or times, as {@code @incr} has them. */
final class IncrementalFunction extends AbstractConnectorTableFunction {
    private static final String SCHEMA = "SCHEMA_NAME";
    private static final String TABLE = "TABLE_NAME";

    /** An optional argument, and the parameter of {@code @incr} that it stands for. */
    private record Option(String name, Type type, String parameter) {}

    private static final List<Option> OPTIONS = List.of(
            new Option("START_SNAPSHOT_ID", BigintType.BIGINT, "startSnapshotId"),
            new Option("END_SNAPSHOT_ID", BigintType.BIGINT, "endSnapshotId"),
            new Option("MODE", VarcharType.VARCHAR, "incrementalBetweenScanMode"),
            new Option("START_TIME", TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS, "startTimestamp"),
            new Option("END_TIME", TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS, "endTimestamp"));

    private final RunningQueries queries;
    private final TrinoTypes types;

    IncrementalFunction(RunningQueries queries, TrinoTypes types) {
        super("system", "incremental", arguments(), ReturnTypeSpecification.GenericTable.GENERIC_TABLE);
        this.queries = queries;
        this.types = types;
    }

    private static List<ArgumentSpecification> arguments() {
        return Stream.<ArgumentSpecification>concat(
                        Stream.of(SCHEMA, TABLE)
                                .map(name -> ScalarArgumentSpecification.builder()
                                        .name(name)
                                        .type(VarcharType.VARCHAR)
                                        .build()),
                        OPTIONS.stream()
                                .map(option -> ScalarArgumentSpecification.builder()
                                        .name(option.name())
                                        .type(option.type())
                                        .defaultValue(null)
                                        .build()))
                .toList();
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl access) {
        return PluginCalls.call(() -> {
            SchemaTableName name = new SchemaTableName(name(arguments, SCHEMA), name(arguments, TABLE));
            // Before the catalog is asked, whose errors name other tables.
            access.checkCanSelectFromColumns(null, name, Set.of());
            Map<String, String> parameters = new HashMap<>();
            OPTIONS.forEach(option ->
                    text(arguments, option.name()).ifPresent(value -> parameters.put(option.parameter(), value)));
            checkBounds(parameters.keySet());
            QueryState query = queries.of(session);
            TableDef table = query.table(new TableName(name.getSchemaName(), name.getTableName()));
            List<ColumnMetadata> columns = types.describe(TableView.LAKE.columns(table));
            List<String> names = columns.stream().map(ColumnMetadata::getName).toList();
            access.checkCanSelectFromColumns(null, name, Set.copyOf(names));
            // Trino applies neither row filters nor masks to a function's rows. It fails these calls if the user has
            // any.
            access.getRowFilters(null, name);
            Spi.askForMasks(access, name, columns);
            TableVersion version = new TableVersion(TableVersion.Kind.INCREMENT, "", parameters);
            return TableFunctionAnalysis.builder()
                    .returnedType(Descriptor.descriptor(
                            names, columns.stream().map(ColumnMetadata::getType).toList()))
                    .handle(query.handle(
                            TableRead.of(table.name(), TableView.LAKE, SessionSettings.mode(session), version)))
                    .build();
        });
    }

    private static void checkBounds(Set<String> parameters) {
        Set<String> bounds = Sets.filter(parameters, name -> !name.endsWith("Mode"));
        if (!List.of(
                        Set.of("startSnapshotId", "endSnapshotId"),
                        Set.of("startTimestamp"),
                        Set.of("startTimestamp", "endTimestamp"))
                .contains(bounds)) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "system.incremental needs either start_snapshot_id and end_snapshot_id, or start_time and perhaps end_time.");
        }
    }

    private static String name(Map<String, Argument> arguments, String key) {
        return text(arguments, key)
                .filter(name -> !name.isEmpty())
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.INVALID_ARGUMENT,
                        "system.incremental got no %s. Give a name.".formatted(key.toLowerCase(Locale.ROOT))));
    }

    private static Optional<String> text(Map<String, Argument> arguments, String key) {
        ScalarArgument argument = (ScalarArgument) requireNonNull(arguments.get(key));
        return Optional.ofNullable(argument.getValue())
                .map(value -> TrinoValues.read(argument.getType(), value))
                .map(value -> value instanceof Instant time ? Long.toString(time.toEpochMilli()) : value.toString());
    }
}
