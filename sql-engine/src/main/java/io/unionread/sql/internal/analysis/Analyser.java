package io.unionread.sql.internal.analysis;

import io.unionread.sql.internal.analysis.QueryAnalyser.TableRows;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.SymbolAllocator;
import io.unionread.sql.internal.syntax.From;
import io.unionread.sql.internal.syntax.Query;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.type.SqlColumn;
import java.util.List;

/** The way from a parsed query to its plan. */
public final class Analyser {
    private Analyser() {}

    public static Plan analyse(Query query, Environment environment) {
        Analysis analysis = new Analysis(environment, new SymbolAllocator());
        Relation rows = new QueryAnalyser(analysis, query.sql(), true).whole(query.root());
        rows.describeOutputs().forEach(SqlColumn::checkReadable);
        return new Plan(rows, rows.describeOutputs(), analysis.symbols());
    }

    /**
     * Analyses the source of an INSERT. The result has exactly the target columns, and a value that does not fit its
     * column fails the statement, where CAST would give NULL.
     */
    public static Plan analyse(Query query, Environment environment, List<SqlColumn> targets) {
        Analysis analysis = new Analysis(environment, new SymbolAllocator());
        QueryAnalyser queries = new QueryAnalyser(analysis, query.sql(), true);
        return queries.node(query.root().at(), () -> {
            Relation rows = query.root() instanceof QueryNode.Values values
                    ? analysis.finish(new ValueRows(queries, values, null).into(targets))
                    : queries.whole(query.root());
            rows.describeOutputs().forEach(SqlColumn::checkReadable);
            ValueRows.checkFits(rows.outputs().size(), targets);
            return new Plan(analysis.store(rows, targets), targets, analysis.symbols());
        });
    }

    /** A view's query, to be used in the plan that has these symbols. */
    public static Relation analyse(
            String name, Resolution.View view, Environment environment, SymbolAllocator symbols, boolean checksRights) {
        return new QueryAnalyser(new Analysis(environment, symbols), view.sql(), checksRights).view(name, view);
    }

    /** Fails unless the condition of a row policy fits its table. */
    public static void checkPolicy(List<String> table, String condition, Environment environment) {
        Analysis analysis = new Analysis(environment, new SymbolAllocator());
        TableRows rows = new QueryAnalyser(analysis, "", false)
                .table(new From.Table(0, table, null, null, new From.Alias("", List.of())));
        HiddenData.condition(analysis, condition, table.subList(0, 2), rows.rows(), table);
    }
}
