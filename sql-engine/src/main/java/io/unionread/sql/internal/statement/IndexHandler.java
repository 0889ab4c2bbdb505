package io.unionread.sql.internal.statement;

import com.google.common.base.Enums;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.analysis.Resolution;
import io.unionread.sql.internal.catalog.CatalogRegistry;
import io.unionread.sql.internal.catalog.DorisSql;
import io.unionread.sql.internal.catalog.InternalCatalog;
import io.unionread.sql.internal.catalog.Listing;
import io.unionread.sql.internal.catalog.TableDesign;
import io.unionread.sql.internal.catalog.TableInfo;
import io.unionread.sql.internal.command.IndexCommand;
import io.unionread.sql.internal.execution.CatalogTable;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.internal.indexes.IndexDefinition;
import io.unionread.sql.internal.indexes.IndexedTable;
import io.unionread.sql.internal.indexes.Indexes;
import io.unionread.sql.internal.refresh.IndexBuilds;
import io.unionread.sql.internal.session.QualifiedDatabase;
import io.unionread.sql.internal.session.QualifiedTable;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.TableStore;
import io.unionread.sql.type.SqlColumn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Carries out the statements about indexes. */
public final class IndexHandler {

    private final Indexes indexes;
    private final IndexBuilds builds;
    private final TableStore store;

    public IndexHandler(Indexes indexes, IndexBuilds builds, TableStore store) {
        this.indexes = indexes;
        this.builds = builds;
        this.store = store;
    }

    void run(RunningStatement statement, IndexCommand command) {
        statement.session().checkMayWrite();
        Source source = statement
                .interruptibly(() -> source(statement, command.table()))
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.INVALID_ARGUMENT,
                        "%s is a view or a system table, and only a table can have an index. Name the table that it reads."
                                .formatted(String.join(".", command.table()))));
        IndexedTable table = source.indexed().orElseThrow();
        if (command instanceof IndexCommand.Create create) {
            create(statement, table, source.columns().subList(0, source.visibleColumns()), create);
            if (source instanceof CatalogTable external && !external.table().hasLake()) {
                statement.warn(
                        "%s has no lake, and only lake files are indexed. Searches scan it.".formatted(source.name()));
            }
        } else if (command instanceof IndexCommand.Drop drop) {
            List<IndexDefinition> found = named(table, drop.name(), drop.ifExists());
            indexes.remove(found::contains);
        } else {
            String name = ((IndexCommand.Build) command).name();
            (name == null ? indexes.of(table) : named(table, name, false))
                    .forEach(index -> builds.now(statement, index));
        }
    }

    /** Empty if it cannot have an index. */
    private static Optional<Source> source(RunningStatement statement, List<String> typed) {
        QualifiedTable name = statement.session().tableName(typed);
        return statement.catalog(name.catalog()).read(name.table(), new TableReference(typed, null, null))
                                instanceof Resolution.Stored stored
                        && stored.table() instanceof Source source
                        && source.indexed().isPresent()
                ? Optional.of(source)
                : Optional.empty();
    }

    private List<IndexDefinition> named(IndexedTable table, String name, boolean mayLack) {
        List<IndexDefinition> found = indexes.of(table).stream()
                .filter(index -> index.name().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty() && !mayLack) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "The table has no index '%s'. SHOW INDEX FROM lists those that it has.".formatted(name));
        }
        return found;
    }

    private void create(
            RunningStatement statement, IndexedTable table, List<SqlColumn> columns, IndexCommand.Create create) {
        TableDesign.checkName("index", create.name());
        IndexDefinition.Type type = Enums.getIfPresent(IndexDefinition.Type.class, create.type())
                .toJavaUtil()
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "USING %s is not supported. Use INVERTED for text, or ANN for vectors."
                                .formatted(create.type())));
        if (create.columns().size() != 1) {
            throw new UnionReadException(ErrorKind.INVALID_ARGUMENT, "An index is of one column. Create one for each.");
        }
        SqlColumn column = columns.stream()
                .filter(own -> own.name().equalsIgnoreCase(create.columns().get(0)))
                .findFirst()
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.UNKNOWN_COLUMN,
                        "Unknown column '%s' for index '%s'. DESC lists the table's columns."
                                .formatted(create.columns().get(0), create.name())));
        IndexDefinition index = new IndexDefinition(
                UUID.randomUUID().toString(),
                table,
                create.name(),
                column.name(),
                type,
                create.properties(),
                create.comment());
        if (type == IndexDefinition.Type.ANN && !index.suits(column.type())) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "An ANN index needs a column of type ARRAY<FLOAT>, and '%s' is %s. Name the column of vectors."
                            .formatted(column.name(), column.type()));
        }
        index.options();
        statement.checkNotCancelled();
        indexes.add(index, create.ifNotExists());
        if (!index.suits(column.type())) {
            statement.warn("Index '%s' is kept but not built: only text is indexed, and '%s' is %s."
                    .formatted(index.name(), column.name(), column.type()));
        } else if (indexes.has(index)) {
            indexes.complete(index);
        }
    }

    /** The indexes in a CREATE TABLE, if that has made the table. Doris has more kinds, and its tables must still load. */
    void createWith(RunningStatement statement, StoredTable table, List<IndexCommand.Create> creates) {
        for (IndexCommand.Create create : creates) {
            try {
                if (exists(table.id())) {
                    create(statement, IndexedTable.internal(table.id()), InternalCatalog.columns(table), create);
                }
            } catch (UnionReadException e) {
                statement.checkNotCancelled();
                statement.warn("Index '%s' is left out. %s".formatted(create.name(), e.getMessage()));
            }
        }
    }

    /** Those of an internal table, on the columns that the user may see. */
    List<IndexDefinition> ofInternal(RunningStatement statement, TableInfo table) {
        if (table.viewSql() != null || !table.engine().equals(InternalCatalog.ENGINE)) {
            return List.of();
        }
        String id = statement.catalogs().internal().stored(table.name()).id();
        return indexes.of(IndexedTable.internal(id)).stream()
                .filter(index -> table.columns().stream()
                        .anyMatch(column -> column.name().equals(index.column())))
                .toList();
    }

    static IndexCommand.Create like(IndexDefinition index) {
        return new IndexCommand.Create(
                List.of(),
                index.name(),
                false,
                List.of(index.column()),
                index.type().name(),
                index.properties(),
                index.comment());
    }

    /** Moves the indexes of an internal table to the one that an ALTER TABLE has made of it. */
    void follow(TableChanges.Succession change) {
        indexes.rebind(
                index -> index.table().equals(IndexedTable.internal(change.oldId())),
                index -> index.boundTo(
                        IndexedTable.internal(change.newId()), change.columns().getOrDefault(index.column(), "")));
        indexes.remove(index -> index.column().isEmpty());
    }

    void forgetDroppedTables() {
        indexes.remove(index -> CatalogRegistry.isInternal(index.table().catalog())
                && !exists(index.table().id()));
    }

    private boolean exists(String id) {
        return store.read().tables().stream().anyMatch(table -> table.id().equals(id));
    }

    /** @param keys the rows of SHOW INDEX for the table's key */
    Listing addTo(Listing keys, RunningStatement statement, List<String> table) {
        List<String> path = statement.session().tableName(table).path();
        String name = path.get(2);
        for (IndexDefinition index : source(statement, table)
                .flatMap(Source::indexed)
                .map(indexes::of)
                .orElse(List.of())) {
            if (!statement.rights().inAnyCase().owns(path)
                    && !statement.rights().inAnyCase().columns(path).contains(index.column())) {
                continue;
            }
            keys.add(
                    name,
                    1L,
                    index.name(),
                    1L,
                    index.column(),
                    null,
                    null,
                    null,
                    null,
                    "",
                    index.type().name(),
                    index.comment(),
                    index.properties().isEmpty() ? "" : DorisSql.properties(index.properties()));
        }
        return keys;
    }

    /** SHOW BUILD INDEX: the last build of each index by this process. */
    Listing builds(RunningStatement statement, List<String> database) {
        QualifiedDatabase place = statement.session().databaseName(database);
        Listing listing = Listing.of(
                "JobId:bigint, TableName, PartitionName, AlterInvertedIndexes, CreateTime:datetime, FinishTime:datetime, TransactionId:bigint, State, Msg, Progress");
        for (IndexBuilds.Job job : builds.jobs()) {
            if (job.index().table().catalog().equalsIgnoreCase(place.catalog())
                    && job.table().database().equalsIgnoreCase(place.database())
                    && statement.rights().readsAll(new QualifiedTable(place.catalog(), job.table()).path())) {
                IndexBuilds.Outcome outcome = job.outcome().getNow(null);
                listing.add(
                        job.id(),
                        job.table().table(),
                        "",
                        job.index().name(),
                        statement.localTime(job.created()),
                        outcome == null ? null : statement.localTime(outcome.time()),
                        null,
                        outcome == null ? "RUNNING" : outcome.failure() == null ? "FINISHED" : "CANCELLED",
                        outcome == null ? "" : Objects.toString(outcome.failure(), ""),
                        job.build().progress());
            }
        }
        return listing;
    }

    Indexes indexes() {
        return indexes;
    }
}
