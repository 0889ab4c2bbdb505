package io.unionread.sql.internal.statement;

import com.google.common.collect.Iterables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.catalog.CatalogDefinition;
import io.unionread.sql.internal.catalog.CatalogRegistry;
import io.unionread.sql.internal.catalog.DorisSql;
import io.unionread.sql.internal.catalog.InternalCatalog;
import io.unionread.sql.internal.catalog.Listing;
import io.unionread.sql.internal.catalog.SchemaRows;
import io.unionread.sql.internal.catalog.SqlCatalog;
import io.unionread.sql.internal.catalog.TableInfo;
import io.unionread.sql.internal.catalog.TableInfo.ColumnInfo;
import io.unionread.sql.internal.command.Show;
import io.unionread.sql.internal.indexes.Indexes;
import io.unionread.sql.internal.session.QualifiedDatabase;
import io.unionread.sql.internal.session.QualifiedTable;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What SHOW and DESC say about catalogs, databases and tables, in Doris's columns. */
public final class CatalogListings {
    private final CatalogRegistry registry;

    public CatalogListings(CatalogRegistry registry) {
        this.registry = registry;
    }

    Listing catalogs(RunningStatement statement) {
        Listing listing = Listing.of(
                "CatalogId:bigint, CatalogName, Type, IsCurrent, CreateTime:datetime, LastUpdateTime:datetime, Comment");
        String internal = InternalCatalog.NAME;
        listing.add(
                0L, internal, internal, isCurrent(statement, internal), null, null, "Tables kept in the home folder");
        for (CatalogDefinition catalog :
                Iterables.filter(registry.list(), each -> statement.rights().sees(List.of(each.name())))) {
            Long updated = catalog.updatedMillis();
            listing.add(
                    catalog.id(),
                    catalog.name(),
                    catalog.checkedProperties().type(),
                    isCurrent(statement, catalog.name()),
                    statement.localTime(Instant.ofEpochMilli(catalog.createdMillis())),
                    updated == null ? null : statement.localTime(Instant.ofEpochMilli(updated)),
                    catalog.comment());
        }
        listing.sortBy(1);
        return listing;
    }

    private String isCurrent(RunningStatement statement, String catalog) {
        return catalog.equalsIgnoreCase(statement.session().current().catalog()) ? "Yes" : "No";
    }

    Listing properties(Show show) {
        Listing listing = Listing.of("Key, Value");
        registry.get(show.name().get(0)).checkedProperties().masked().forEach(listing::add);
        return listing;
    }

    Listing createCatalog(Show show) {
        CatalogDefinition catalog = registry.get(show.name().get(0));
        String sql = DorisSql.createCatalog(
                catalog.name(), catalog.comment(), catalog.checkedProperties().masked());
        return Listing.of("Catalog, CreateCatalog").add(catalog.name(), sql);
    }

    Listing databases(RunningStatement statement, Show show) {
        String catalog = show.name().isEmpty()
                ? statement.session().current().catalog()
                : show.name().get(0);
        return Listing.ofLines("Database", statement.catalog(catalog).databases());
    }

    Listing createDatabase(RunningStatement statement, Show show) {
        QualifiedDatabase name = statement.session().databaseName(show.name());
        String database = statement.catalog(name.catalog()).database(name.database());
        return Listing.of("Database, Create Database").add(database, "CREATE DATABASE " + DorisSql.name(database));
    }

    Listing views(RunningStatement statement, Show show) {
        return tables(statement, show, kind -> kind == TableInfo.Kind.VIEW);
    }

    Listing tables(RunningStatement statement, Show show, Predicate<TableInfo.Kind> wanted) {
        QualifiedDatabase name = statement.session().databaseName(show.name());
        SqlCatalog catalog = statement.catalog(name.catalog());
        String database = catalog.database(name.database());
        List<SqlColumn> columns = new ArrayList<>(List.of(new SqlColumn("Tables_in_" + database, SqlType.STRING)));
        if (show.full()) {
            columns.add(new SqlColumn("Table_type", SqlType.STRING));
        }
        Listing listing = new Listing(columns);
        catalog.tables(database).forEach((table, kind) -> {
            if (wanted.test(kind)) {
                listing.add(show.full() ? new Object[] {table, kind.toString()} : new Object[] {table});
            }
        });
        return listing;
    }

    Listing tableStatus(RunningStatement statement, Show show) {
        QualifiedDatabase name = statement.session().databaseName(show.name());
        return schemaRows(statement, name.catalog())
                .tables(name.database(), show.like() == null ? any -> true : new LikePattern(show.like())::matches)
                .select("""
                Name=TABLE_NAME, Engine=ENGINE, Version=VERSION, Row_format=ROW_FORMAT, Rows=TABLE_ROWS,
                Avg_row_length=AVG_ROW_LENGTH, Data_length=DATA_LENGTH, Max_data_length=MAX_DATA_LENGTH,
                Index_length=INDEX_LENGTH, Data_free=DATA_FREE, Auto_increment=AUTO_INCREMENT, Create_time=CREATE_TIME,
                Update_time=UPDATE_TIME, Check_time=CHECK_TIME, Collation=TABLE_COLLATION, Checksum=CHECKSUM,
                Create_options=CREATE_OPTIONS, Comment=TABLE_COMMENT""");
    }

    /** DESC. Doris spells its flags differently from those of SHOW COLUMNS. */
    Listing description(RunningStatement statement, Show show) {
        Listing listing = Listing.of("Field, Type, Null, Key, Default, Extra");
        for (ColumnInfo column : table(statement, show).columns()) {
            listing.add(
                    column.name(),
                    column.type().toString(),
                    column.nullable() ? "Yes" : "No",
                    String.valueOf(column.key()),
                    column.defaultText(),
                    column.extra());
        }
        return listing;
    }

    Listing columns(RunningStatement statement, Show show) {
        Listing listing = Listing.of("Field, Type, Collation, Null, Key, Default, Extra, Privileges, Comment");
        for (ColumnInfo column : table(statement, show).columns()) {
            listing.add(
                    column.name(),
                    show.full() && statement.session().hasShortNestedTypes()
                            ? column.type().toString().replaceFirst("(?s)<.*", "")
                            : column.type().toString(),
                    column.type().isText() ? SchemaRows.COLLATION : null,
                    column.nullable() ? "YES" : "NO",
                    column.key() ? "YES" : "NO",
                    column.defaultText(),
                    column.extra(),
                    "select",
                    column.comment());
        }
        return show.full() ? listing : listing.select("Field, Type, Null, Key, Default, Extra");
    }

    Listing createTable(RunningStatement statement, Show show, IndexHandler indexes) {
        TableInfo table = table(statement, show);
        String name = table.name().table();
        if (table.engine().equals(InternalCatalog.MATERIALIZED_ENGINE)) {
            StoredTable view = statement.catalogs().internal().stored(table.name());
            return Listing.of(
                            show.subject() == Show.Subject.CREATE_TABLE
                                    ? "Table, Create Table"
                                    : "Materialized View, Create Materialized View")
                    .add(
                            name,
                            DorisSql.createMaterializedView(
                                    view, statement.variables().zone()));
        } else if (show.subject() == Show.Subject.CREATE_MATERIALIZED_VIEW) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "%s is not a materialized view. Use SHOW CREATE TABLE.".formatted(table.name()));
        }
        String sql = DorisSql.create(table, indexes.ofInternal(statement, table));
        return table.viewSql() == null
                ? Listing.of("Table, Create Table").add(name, sql)
                : Listing.of("View, Create View, character_set_client, collation_connection")
                        .add(name, sql, SchemaRows.CHARACTER_SET, SchemaRows.COLLATION);
    }

    Listing partitions(RunningStatement statement, Show show) {
        TableInfo table = table(statement, show);
        if (table.partitionKey().isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "Table %s is not a partitioned table, so it has no partitions to show.".formatted(table.name()));
        }
        QualifiedTable name = statement.session().tableName(show.name());
        return Listing.ofLines("Partition", statement.catalog(name.catalog()).partitions(table.name()));
    }

    Listing index(RunningStatement statement, Show show) {
        return schemaRows(statement, statement.session().tableName(show.name()).catalog())
                .index(table(statement, show))
                .select("""
                Table=TABLE_NAME, Non_unique=NON_UNIQUE, Key_name=INDEX_NAME, Seq_in_index=SEQ_IN_INDEX,
                Column_name=COLUMN_NAME, Collation=COLLATION, Cardinality=CARDINALITY, Sub_part=SUB_PART, Packed=PACKED,
                Null=NULLABLE, Index_type=INDEX_TYPE, Comment=COMMENT, Properties=INDEX_COMMENT""");
    }

    Listing lakeAdvice(RunningStatement statement, Show show, Indexes indexes) {
        return new AdviceListing(statement, registry, indexes).of(show.name());
    }

    Listing tieringStatus(RunningStatement statement, Show show) {
        return new TieringListing(statement, registry).of(show.name());
    }

    private TableInfo table(RunningStatement statement, Show show) {
        QualifiedTable name = statement.session().tableName(show.name());
        return statement.catalog(name.catalog()).table(name.table());
    }

    private SchemaRows schemaRows(RunningStatement statement, String catalog) {
        return new SchemaRows(statement.catalog(catalog), statement.variables().zone());
    }
}
