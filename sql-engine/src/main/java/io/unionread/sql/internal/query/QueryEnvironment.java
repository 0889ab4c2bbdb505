package io.unionread.sql.internal.query;

import io.unionread.catalog.Catalog.Recheck;
import io.unionread.search.IndexOptions;
import io.unionread.search.Parser;
import io.unionread.sql.internal.access.Rights;
import io.unionread.sql.internal.analysis.Environment;
import io.unionread.sql.internal.analysis.Resolution;
import io.unionread.sql.internal.catalog.Listing;
import io.unionread.sql.internal.execution.QueryRunner;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.internal.indexes.IndexedTable;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.session.Diagnostics;
import io.unionread.sql.internal.session.QualifiedTable;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.internal.variables.GlobalVariables;
import io.unionread.sql.internal.variables.Variables;
import io.unionread.sql.type.SqlColumn;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the analyser's questions about one query. */
final class QueryEnvironment implements Environment {
    private static final String GLOBAL = "global.";

    private final RunningStatement statement;
    private final GlobalVariables globals;
    private final QueryRunner runner;
    private final Map<String, Source> given;
    private final TableAccess access;
    private final List<QualifiedTable> names = new ArrayList<>();
    private final Variables variables;
    private final Set<String> sessionFacts = new TreeSet<>();
    private final BiFunction<String, Map<String, String>, Listing> listings;

    /**
     * @param given tables that are in no catalog, for queries that the engine writes itself
     * @param asLastSeen see {@link TableAccess}
     */
    QueryEnvironment(
            RunningStatement statement,
            Supplier<Rights> reader,
            Variables variables,
            GlobalVariables globals,
            QueryRunner runner,
            BiFunction<String, Map<String, String>, Listing> listings,
            Map<String, Source> given,
            boolean asLastSeen) {
        this.variables = variables;
        this.listings = listings;
        this.access = new TableAccess(statement, reader, variables.zone(), asLastSeen);
        this.globals = globals;
        this.runner = runner;
        this.statement = statement;
        this.given = given;
    }

    /** The tables and views of catalogs that the query reads, also through views. */
    List<QualifiedTable> names() {
        return names;
    }

    Variables variables() {
        return variables;
    }

    /** What the query has asked of the session or the clock, other than the time zone and the language. */
    Set<String> sessionFacts() {
        return sessionFacts;
    }

    /** See {@link TableAccess#recheck}. */
    Set<Recheck> recheck() {
        return access.recheck();
    }

    @Override
    public Resolution resolve(TableReference reference) {
        return resolve(reference, name -> access.withAllRights(name, reference));
    }

    @Override
    public Resolution resolve(TableReference reference, List<String> owners) {
        return resolve(reference, name -> access.resolve(name, reference, owners));
    }

    @Override
    public int secrets() {
        return access.secrets();
    }

    @Override
    public int policies() {
        return access.policies();
    }

    /** Whether all who may run the query get the same rows, and may know all that it reads. */
    boolean isOpen() {
        return secrets() == 0 && policies() == 0;
    }

    private Resolution resolve(TableReference reference, Function<QualifiedTable, Resolution> inCatalog) {
        Source source =
                reference.name().size() == 1 ? given.get(reference.name().get(0)) : null;
        if (source != null) {
            return new Resolution.Stored(source);
        }
        QualifiedTable name = statement.session().tableName(reference.name());
        names.add(name);
        return inCatalog.apply(name);
    }

    @Override
    public Parser parserOf(Table table, int column) {
        return (table instanceof Source source ? source.indexed() : Optional.<IndexedTable>empty())
                .flatMap(indexed -> runner.indexes().on(indexed, table.columns().get(column)))
                .map(index -> index.options() instanceof IndexOptions.Text text ? text.parser() : null)
                .orElse(Parser.DEFAULT);
    }

    @Override
    public Expression evaluate(Expression constant) {
        return runner.evaluator()
                .rows(new Relation.Project(
                        Relation.Values.ONE_ROW, Map.of(new Symbol(0, "", constant.type()), constant)))
                .<Expression>map(rows -> rows.get(0).get(0))
                .orElse(Constants.NULL);
    }

    @Override
    public Table listing(String function, Map<String, String> properties) {

        Listing listing = listings.apply(function, properties);
        return Source.rows(function, listing.columns(), listing.rows());
    }

    @Override
    public Object systemVariable(String name) {
        sessionFacts.add("@@" + name);
        Diagnostics last = statement.session().diagnostics();
        long errors = last.error() == null ? 0 : 1;
        return switch (name) {
            case "warning_count" -> last.warnings().size() + errors;
            case "error_count" -> errors;
            default ->
                name.startsWith(GLOBAL) ? globals.read().value(name.substring(GLOBAL.length())) : variables.value(name);
        };
    }

    @Override
    public @Nullable Object userVariable(String name) {
        sessionFacts.add("@" + name);
        return statement.session().userVariables().get(name);
    }

    @Override
    public List<@Nullable Object> parameters() {
        return statement.parameters();
    }

    @Override
    public String catalog() {
        sessionFacts.add("current_catalog()");
        return statement.session().current().catalog();
    }

    @Override
    public @Nullable String database() {
        sessionFacts.add("database()");
        String database = statement.session().current().database();
        return database.isEmpty() ? null : database;
    }

    @Override
    public String user() {
        sessionFacts.add("user()");
        return "'" + statement.session().user() + "'@'%'";
    }

    @Override
    public long connectionId() {
        sessionFacts.add("connection_id()");
        return statement.session().id();
    }

    @Override
    public Instant now() {
        sessionFacts.add("the current time");
        return statement.started();
    }

    @Override
    public ZoneId zone() {
        return variables.zone();
    }

    @Override
    public String encryptionMode() {
        return variables.encryptionMode();
    }

    @Override
    public boolean extendedPatterns() {
        return variables.extendedPatterns();
    }

    @Override
    public Locale timeNames() {
        return variables.timeNames();
    }

    @Override
    public Table rows(List<SqlColumn> columns, List<List<@Nullable Object>> values) {
        return Source.rows("VALUES", columns, values);
    }
}
