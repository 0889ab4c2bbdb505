package io.unionread.sql.internal.statement;

import io.unionread.sql.internal.catalog.Listing;
import io.unionread.sql.internal.command.Show;
import io.unionread.sql.internal.command.Show.Subject;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.internal.query.Queries;
import io.unionread.sql.internal.result.ListingBatches;
import io.unionread.sql.internal.result.ResultBatches;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.syntax.Query;
import java.util.Map;
import java.util.Set;

/** Carries out SHOW: has the listing made, then applies LIKE, WHERE, ORDER BY and LIMIT to it. */
public final class ShowHandler {
    private static final Set<Subject> DIAGNOSTICS = Set.of(Subject.WARNINGS, Subject.ERRORS, Subject.WARNING_COUNT);

    private final CatalogListings catalogs;
    private final ServerListings server;
    private final AccountListings accounts;
    private final IndexHandler indexes;
    private final Queries queries;

    public ShowHandler(
            CatalogListings catalogs,
            ServerListings server,
            AccountListings accounts,
            IndexHandler indexes,
            Queries queries) {
        this.indexes = indexes;
        this.catalogs = catalogs;
        this.server = server;
        this.accounts = accounts;
        this.queries = queries;
    }

    ResultBatches run(RunningStatement statement, Show show) {
        Listing listing = statement.interruptibly(() -> listing(statement, show));
        if (show.like() != null) {
            listing.retain(nameColumn(show), new LikePattern(show.like())::matches);
        }
        Query filter = show.filter();
        ResultBatches result = filter == null
                ? new ListingBatches(listing)
                : queries.rows(
                        statement,
                        filter,
                        Map.of(Show.LISTING, Source.rows(Show.LISTING, listing.columns(), listing.rows())));
        if (DIAGNOSTICS.contains(show.subject())) {
            statement.keepDiagnostics();
        }
        return result;
    }

    private Listing listing(RunningStatement statement, Show show) {
        return switch (show.subject()) {
            case CATALOGS -> catalogs.catalogs(statement);
            case CATALOG -> catalogs.properties(show);
            case CREATE_CATALOG -> catalogs.createCatalog(show);
            case DATABASES -> catalogs.databases(statement, show);
            case CREATE_DATABASE -> catalogs.createDatabase(statement, show);
            case TABLES -> catalogs.tables(statement, show, kind -> true);
            case VIEWS -> catalogs.views(statement, show);
            case TABLE_STATUS -> catalogs.tableStatus(statement, show);
            case COLUMNS -> catalogs.columns(statement, show);
            case DESCRIPTION -> catalogs.description(statement, show);
            case CREATE_TABLE, CREATE_MATERIALIZED_VIEW -> catalogs.createTable(statement, show, indexes);
            case PARTITIONS -> catalogs.partitions(statement, show);
            case INDEX -> indexes.addTo(catalogs.index(statement, show), statement, show.name());
            case INDEX_BUILDS -> indexes.builds(statement, show.name());
            case TIERING_STATUS -> catalogs.tieringStatus(statement, show);
            case LAKE_ADVICE -> catalogs.lakeAdvice(statement, show, indexes.indexes());
            case VARIABLES -> server.variables(statement, show);
            case STATUS -> server.status();
            case WARNINGS -> server.diagnostics(statement, true);
            case ERRORS -> server.diagnostics(statement, false);
            case WARNING_COUNT -> server.warningCount(statement);
            case PROCESSLIST -> server.processList(statement, show);
            case QUERY_PROFILE -> Listing.ofLines("Profile", statement.session().profile());
            case GRANTS -> accounts.grants(statement, show);
            case ROLES -> accounts.roles();
            case ROW_POLICIES -> accounts.policies(show);
            case WORKLOAD_GROUPS -> accounts.groups(statement);
            case PROPERTY -> accounts.properties(statement, show);
            case FUNCTIONS -> server.functions(show);
            case COLLATION -> server.collations(statement);
            case CHARSET -> server.characterSets(statement);
            case ENGINES -> server.engines(statement);
            case PLUGINS -> Listing.of("Name, Status, Type, Library, License");
            case PRIVILEGES -> Listing.of("Privilege, Context, Comment");
            case TRIGGERS -> Listing.of("Trigger, Event, Table, Statement, Timing, Created, sql_mode, Definer");
            case EVENTS -> Listing.of("Db, Name, Definer, Time zone, Type, Execute at, Starts, Ends, Status");
            case ROUTINES -> Listing.of("Db, Name, Type, Definer, Modified, Created, Security_type, Comment");
        };
    }

    /** The column that LIKE tests. */
    private static int nameColumn(Show show) {
        return switch (show.subject()) {
            case CATALOGS -> 1;
            case TIERING_STATUS, LAKE_ADVICE -> 2;
            default -> 0;
        };
    }
}
