package io.unionread.sql.internal.query;

import io.unionread.catalog.Catalog.Recheck;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.analysis.Analyser;
import io.unionread.sql.internal.execution.Execution;
import io.unionread.sql.internal.execution.QueryRunner;
import io.unionread.sql.internal.execution.QuerySettings;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.result.ResultBatches;
import io.unionread.sql.internal.session.QualifiedTable;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.syntax.Query;
import io.unionread.sql.internal.variables.GlobalVariables;
import io.unionread.sql.internal.variables.Variables;
import io.unionread.sql.type.SqlColumn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Runs queries for statements, each one's in turn: analyses a query, waits for its turn, plans it and starts it. */
public final class Queries {
    /** A scan of more rows than this queues with the long ones. */
    private static final long LONG_SCAN_ROWS = 1_000_000;

    /** @param tables the tables and views of catalogs that the query reads, also through views */
    public record QueryOutline(List<SqlColumn> columns, List<QualifiedTable> tables) {}

    private record PreparedQuery(Execution execution, List<SqlColumn> columns, QueryEnvironment environment) {}

    private final QueryRunner runner;
    private final GlobalVariables globals;

    public Queries(QueryRunner runner, GlobalVariables globals) {
        this.runner = runner;
        this.globals = globals;
    }

    /** What a query would return and read, under its hints. */
    public QueryOutline outline(RunningStatement statement, Query query) {
        statement.applyHints(query.hints());
        QueryEnvironment environment = new QueryEnvironment(statement, globals, Map.of(), false);
        Plan plan = statement.interruptibly(() -> Analyser.analyse(query, environment));
        return new QueryOutline(plan.columns(), environment.names());
    }

    /** The lines of EXPLAIN. With {@code analyze} the query runs, and its steps and profile follow. */
    public List<String> explain(RunningStatement statement, Query query, boolean verbose, boolean analyze) {
        return run(statement, query, List.of(), Map.of(), prepared -> {
            checkUnchanged(statement, prepared);
            Execution execution = prepared.execution();
            List<String> text = new ArrayList<>(execution.explain(verbose));
            if (analyze) {
                takeTurn(statement, prepared);
                text.add("");
                text.addAll(execution.analyze());
                text.add("");
                text.addAll(execution.profile());
            }
            statement.closeExecution();
            return text;
        });
    }

    /** @param given tables that are in no catalog */
    public ResultBatches rows(RunningStatement statement, Query query, Map<String, Source> given) {
        return run(statement, query, List.of(), given, prepared -> start(statement, prepared, Long.MAX_VALUE));
    }

    public ResultBatches firstRows(RunningStatement statement, Query query, long limit) {
        return run(statement, query, List.of(), Map.of(), prepared -> start(statement, prepared, limit));
    }

    /**
     * Returns how many rows it wrote.
     *
     * @param targets the columns that the values must fit; empty to write them as they are
     */
    public long writeParquet(
            RunningStatement statement, Query query, List<SqlColumn> targets, Map<String, Source> given, Path file) {
        return run(statement, query, targets, given, prepared -> {
            takeTurn(statement, prepared);
            long rows = prepared.execution().writeParquet(file);
            statement.closeExecution();
            return rows;
        });
    }

    /**
     * A table can have changed since it was last seen, and a snapshot or file can expire between planning and reading.
     * While {@code start} runs no row has left, so that earns one new plan.
     */
    private <T> T run(
            RunningStatement statement,
            Query query,
            List<SqlColumn> targets,
            Map<String, Source> given,
            Function<PreparedQuery, T> start) {
        for (boolean retried = false; ; retried = true) {
            QueryEnvironment environment = new QueryEnvironment(statement, globals, given, !retried);
            try {
                Plan plan = statement.interruptibly(() -> targets.isEmpty()
                        ? Analyser.analyse(query, environment)
                        : Analyser.analyse(query, environment, targets));
                return start.apply(prepare(statement, plan, environment));
            } catch (RuntimeException e) {
                statement.closeExecution();
                if (retried || !earnsANewPlan(statement, environment, e)) {
                    throw e;
                }
            }
        }
    }

    /** An outdated description can cause any failure. But a cluster that is down must not be waited for twice. */
    private static boolean earnsANewPlan(
            RunningStatement statement, QueryEnvironment environment, RuntimeException failure) {
        ErrorKind kind = failure instanceof UnionReadException known ? known.kind() : ErrorKind.INTERNAL;
        if (kind == ErrorKind.STALE_PLAN) {
            return true;
        }
        Set<Recheck> tables = statement.interruptibly(environment::recheck);
        return tables.contains(Recheck.CHANGED)
                || (tables.contains(Recheck.UNANSWERED) && kind != ErrorKind.UNAVAILABLE);
    }

    private PreparedQuery prepare(RunningStatement statement, Plan plan, QueryEnvironment environment) {
        if (!environment.names().isEmpty()) {
            statement.awaitAdmission();
        }
        Variables variables = statement.variables();
        QuerySettings settings = new QuerySettings(
                variables.readMode().orElse(null),
                variables.forceScanner(),
                variables.scanCache(),
                variables.fileCache(),
                variables.rewrites(),
                variables.shortCircuits() && !variables.forceScanner(),
                variables.zone());
        Execution execution = statement.interruptibly(() -> runner.prepare(plan, settings));
        statement.adopt(execution);
        return new PreparedQuery(execution, plan.columns(), environment);
    }

    private static QueryBatches start(RunningStatement statement, PreparedQuery query, long limit) {
        if (query.execution().onlyLooksUp()) {
            statement.giveUpTurn();
        }
        takeTurn(statement, query);
        return new QueryBatches(statement, query.execution(), query.columns(), limit);
    }

    /** For a query that is about to run, and not only to be explained. */
    private static void takeTurn(RunningStatement statement, PreparedQuery query) {
        if (!query.environment().names().isEmpty()) {
            statement.keepProfile();
        }
        if (query.execution().estimatedRows() > LONG_SCAN_ROWS) {
            statement.awaitTurnAsLongScan();
        }
        statement.interruptibly(() -> {
            query.execution().fetchAhead();
            return true;
        });
        checkUnchanged(statement, query);
    }

    private static void checkUnchanged(RunningStatement statement, PreparedQuery query) {
        if (!Set.of(Recheck.SAME).containsAll(statement.interruptibly(query.environment()::recheck))) {
            throw new UnionReadException(ErrorKind.STALE_PLAN, "A table has changed. Run the query again.");
        }
    }
}
