package io.unionread.sql.internal.statement;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.catalog.CatalogRegistry;
import io.unionread.sql.internal.catalog.InternalCatalog;
import io.unionread.sql.internal.catalog.SchemaTable;
import io.unionread.sql.internal.catalog.TableDesign;
import io.unionread.sql.internal.catalog.TableInfo;
import io.unionread.sql.internal.command.TableCommand;
import io.unionread.sql.internal.command.TableCommand.IfTaken;
import io.unionread.sql.internal.command.TableCommand.Options;
import io.unionread.sql.internal.query.Queries;
import io.unionread.sql.internal.session.QualifiedDatabase;
import io.unionread.sql.internal.session.QualifiedTable;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.session.SessionState;
import io.unionread.sql.internal.syntax.Query;
import io.unionread.sql.internal.tables.Manifest;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import io.unionread.sql.internal.tables.TableStore;
import java.util.List;
import java.util.Optional;

/** Carries out the statements that write, all of which concern the internal catalog. */
public final class TableHandler {
    private final CatalogRegistry registry;
    private final TableStore store;
    private final Queries queries;
    private final ViewHandler views;
    private final IndexHandler indexes;

    public TableHandler(
            CatalogRegistry registry, TableStore store, Queries queries, ViewHandler views, IndexHandler indexes) {
        this.indexes = indexes;
        this.views = views;
        this.registry = registry;
        this.store = store;
        this.queries = queries;
    }

    /** Returns how many rows were written. */
    long run(RunningStatement statement, TableCommand command) {
        SessionState session = statement.session();
        if (command instanceof TableCommand.OnDatabase) {
            QualifiedDatabase name = session.databaseName(command.name());
            checkWritable(statement, name.catalog(), name.database());
            runOnDatabase(statement, command, name.database());
            return 0;
        }
        QualifiedTable name = session.tableName(command.name());
        checkWritable(statement, name.catalog(), name.table().database());
        if (command instanceof TableCommand.Insert insert) {
            long rows = new InternalTableWriter(statement, store, queries)
                    .insert(table(store.read(), name.table(), false), insert);
            session.noteWrite();
            return rows;
        }
        if (command instanceof TableCommand.Change change) {
            long rows = new TableChanges(statement, store, queries)
                    .change(table(store.read(), name.table(), false), change);
            session.noteWrite();
            return rows;
        }
        if (command instanceof TableCommand.Load load) {
            boolean creates = load.options().createsTable()
                    && store.read().findTable(name.table()).isEmpty();
            long rows = new TableLoads(statement, store, queries, load)
                    .into(name.table(), creates ? null : table(store.read(), name.table(), false));
            session.noteWrite();
            return rows;
        }
        if (command instanceof TableCommand.CreateTableAs create) {
            return createAs(statement, name.table(), create);
        }
        runOnTable(statement, command, name.table());
        return 0;
    }

    private void checkWritable(RunningStatement statement, String catalog, String database) {
        SessionState session = statement.session();
        if (!CatalogRegistry.isInternal(catalog)) {
            throw new UnionReadException(
                    ErrorKind.READ_ONLY,
                    ("Catalog '%s' is read-only: Union Read never writes to Fluss or its lake. To keep rows here, write"
                                    + " to a table of the internal catalog, as in internal.database.table.")
                            .formatted(registry.exactName(catalog)));
        }
        if (SchemaTable.isDatabase(database)) {
            throw new UnionReadException(
                    ErrorKind.READ_ONLY, "Database information_schema is built in and read-only. Use another.");
        }
        session.checkMayWrite();
    }

    private void runOnDatabase(RunningStatement statement, TableCommand command, String name) {
        SessionState session = statement.session();
        if (command instanceof TableCommand.CreateDatabase create) {
            TableDesign.checkName("database", name);
            store.commit(manifest ->
                    create.ifNotExists() && manifest.findDatabase(name).isPresent()
                            ? manifest
                            : manifest.withDatabase(name));
        } else if (command instanceof TableCommand.DropDatabase drop) {
            store.commit(
                    manifest -> drop.ifExists() && manifest.findDatabase(name).isEmpty()
                            ? manifest
                            : manifest.withoutDatabase(name));
            indexes.forgetDroppedTables();
            QualifiedDatabase current = session.current();
            if (CatalogRegistry.isInternal(current.catalog())
                    && current.database().equalsIgnoreCase(name)) {
                session.use(new QualifiedDatabase(InternalCatalog.NAME, ""));
            }
        }
    }

    private void runOnTable(RunningStatement statement, TableCommand command, TableName name) {
        if (command instanceof TableCommand.CreateTable create) {
            StoredTable table = TableDesign.table(name, create.columns(), create.options());
            new InternalTableWriter(statement, store, queries).checkDefaults(table);
            create(statement, table, create.ifNotExists());
            indexes.createWith(statement, table, create.indexes());
        } else if (command instanceof TableCommand.CreateTableLike create) {
            QualifiedTable model = statement.session().tableName(create.model());
            TableInfo info = statement.interruptibly(
                    () -> statement.catalog(model.catalog()).table(model.table()));
            StoredTable table = TableDesign.like(name, info);
            create(statement, table, create.ifNotExists());
            indexes.createWith(
                    statement,
                    table,
                    indexes.ofInternal(statement, info).stream()
                            .map(IndexHandler::like)
                            .toList());
        } else if (command instanceof TableCommand.CreateView create) {
            createView(statement, name, create);
        } else if (command instanceof TableCommand.CreateMaterializedView create) {
            views.create(
                    statement,
                    name,
                    create,
                    () -> view(statement, name, create.view(), outline(statement, create.view())));
        } else if (command instanceof TableCommand.OnMaterializedView change) {
            views.run(statement, name, change);
        } else if (command instanceof TableCommand.Drop drop) {
            // A dump drops a view first as a table, and then as a view.
            store.commit(manifest -> drop.ifExists()
                            && manifest.findTable(name)
                                    .filter(table ->
                                            drop.view() || table.view() == null || table.materialization() != null)
                                    .isEmpty()
                    ? manifest
                    : manifest.without(table(manifest, name, drop.view())));
            indexes.forgetDroppedTables();
        } else if (command instanceof TableCommand.Truncate) {
            store.commit(
                    manifest -> manifest.replacing(table(manifest, name, false).withFiles(List.of())));
        } else if (command instanceof TableCommand.Rename rename) {
            TableDesign.checkName("table", rename.newName());
            TableName newName = new TableName(name.database(), rename.newName());
            store.commit(manifest -> manifest.replacing(manifest.table(name).withName(newName)));
        } else if (command instanceof TableCommand.Alter alter) {
            new TableChanges(statement, store, queries)
                    .alter(table(store.read(), name, false), alter.steps(), indexes::follow);
        } else if (command instanceof TableCommand.Replace replace) {
            store.commit(manifest -> manifest.exchanging(
                    table(manifest, name, false),
                    table(manifest, new TableName(name.database(), replace.other()), false),
                    replace.swap()));
            indexes.forgetDroppedTables();
        } else {
            throw ((TableCommand.Refused) command).refusal();
        }
    }

    private void create(RunningStatement statement, StoredTable table, boolean ifNotExists) {
        statement.checkNotCancelled();
        store.commit(manifest ->
                ifNotExists && manifest.findTable(table.name()).isPresent() ? manifest : manifest.with(table));
    }

    /** The table appears together with its rows, or not at all. */
    private long createAs(RunningStatement statement, TableName name, TableCommand.CreateTableAs create) {
        if (create.ifNotExists() && store.read().findTable(name).isPresent()) {
            return 0;
        }
        store.read().checkFree(name);
        Options options = create.options();
        StoredTable table = TableDesign.table(
                name,
                TableDesign.columns(queries.outline(statement, create.query()).columns(), create.columnNames()),
                options);
        InternalTableWriter writer = new InternalTableWriter(statement, store, queries);
        DataFile rows = writer.stage(create.query());
        create(statement, table.withFiles(writer.lastOfEachKey(table, rows)), create.ifNotExists());
        return rows.rows();
    }

    private Queries.QueryOutline outline(RunningStatement statement, TableCommand.CreateView create) {
        Query query = Query.parse(create.sql());
        if (!query.hints().isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "SET_VAR in a view is not supported. Put the hint in the queries that read it.");
        }
        return queries.outline(statement, query);
    }

    private static StoredTable view(
            RunningStatement statement, TableName name, TableCommand.CreateView create, Queries.QueryOutline outline) {
        QualifiedDatabase place = statement.session().current();
        return TableDesign.view(
                name,
                outline.columns(),
                create.comment(),
                new StoredTable.View(
                        create.sql(),
                        place.catalog(),
                        place.database(),
                        create.columnNames(),
                        statement.session().user()));
    }

    private void createView(RunningStatement statement, TableName name, TableCommand.CreateView create) {
        Queries.QueryOutline outline = outline(statement, create);
        StoredTable view = view(statement, name, create, outline);
        store.commit(manifest -> {
            if (create.ifTaken() == IfTaken.FAIL || manifest.findTable(name).isEmpty()) {
                return manifest.with(view);
            }
            if (create.ifTaken() == IfTaken.SKIP) {
                return manifest;
            }
            StoredTable old = table(manifest, name, true);
            if (outline.tables().stream()
                    .anyMatch(read -> CatalogRegistry.isInternal(read.catalog())
                            && manifest.findTable(read.table()).equals(Optional.of(old)))) {
                throw new UnionReadException(
                        ErrorKind.INVALID_ARGUMENT,
                        "View %s would read itself. Write its query over other tables.".formatted(old.name()));
            }
            return manifest.without(old).with(view);
        });
    }

    private static StoredTable table(Manifest manifest, TableName name, boolean view) {
        StoredTable table = manifest.table(name);
        if (table.materialization() != null) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "%s is a materialized view, whose rows come from its query alone. Use REFRESH, ALTER or DROP MATERIALIZED VIEW."
                            .formatted(table.name()));
        }
        if ((table.view() != null) != view) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    (view
                                    ? "%s is a table, and this statement needs a view. DROP TABLE removes a table."
                                    : "%s is a view, and this statement needs a table. DROP VIEW removes a view.")
                            .formatted(table.name()));
        }
        return table;
    }
}
