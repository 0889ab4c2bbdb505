package io.unionread.sql.internal.analysis;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.function.Functions;
import io.unionread.sql.internal.function.TextMatches;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.SymbolAllocator;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.type.SqlColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the analysers of one statement share: the session, the function library, symbols and limits. DuckDB
 * recurses on the calling thread's stack, where an overflow kills the process, so the limits on depth protect it too.
 */
final class Analysis {
    /** How deep the tree may be. Each operator of a chain such as {@code a + b + c} is a level, and so is each join. */
    static final int MAX_DEPTH = 256;

    static final int MAX_REFERENCES = 1000;

    /** SELECTs and joins, which may all stack up in one plan. Of the branches of a UNION only the largest counts. */
    static final int MAX_STAGES = 128;

    /** DuckDB's time to bind doubles with each subquery inside a subquery's expressions. */
    static final int MAX_SUBQUERY_NESTING = 10;

    /** It stops a short query that expands hugely, through views or lists of rows. */
    private static final int MAX_EXPRESSIONS = 2_000_000;

    private final Environment environment;
    private final Casts casts;
    private final Functions functions;
    private final SymbolAllocator symbols;
    private boolean searchesText;
    private boolean scores;
    private int references;
    private int depth;
    private int stages;
    private int expressions;

    Analysis(Environment environment, SymbolAllocator symbols) {
        this.symbols = symbols;
        this.environment = environment;
        this.casts = new Casts(environment.zone(), environment::now);
        this.functions = new Functions(environment, casts);
    }

    Environment environment() {
        return environment;
    }

    Casts casts() {
        return casts;
    }

    Functions functions() {
        return functions;
    }

    SymbolAllocator symbols() {
        return symbols;
    }

    /** @param owners null to read with all rights */
    Resolution resolve(TableReference reference, @Nullable List<String> owners) {
        if (++references > MAX_REFERENCES) {
            throw QueryFault.limit(
                    "The statement mentions tables and views more than " + MAX_REFERENCES + " times", "Split it.");
        }
        return owners == null ? environment.resolve(reference) : environment.resolve(reference, owners);
    }

    /** Counts an analysed expression against the statement's allowance. */
    void addExpression() {
        if (++expressions > MAX_EXPRESSIONS) {
            throw QueryFault.limit("The statement is too complex", "Split it, or name its parts with WITH.");
        }
    }

    /** Notes a call by its name. */
    void addCall(String name) {
        searchesText |= name.startsWith("match_") || name.equals(TextMatches.SCORE);
        scores |= name.equals(TextMatches.SCORE);
    }

    /** The last step for a whole query, or that of a view. */
    Relation finish(Relation rows) {
        if (scores && environment.secrets() > 0) {
            throw new UnionReadException(
                    ErrorKind.ACCESS_DENIED,
                    "Access denied: score() counts the terms of all rows, and this query reads a table that has hidden ones. Sort by something else.");
        }
        return searchesText ? new TextSearches(environment, symbols).apply(rows) : rows;
    }

    /** Counts one SELECT or join. */
    void addStage() {
        if (++stages > MAX_STAGES) {
            throw QueryFault.limit(
                    "The statement has more than " + MAX_STAGES + " SELECTs and joins",
                    "Split it, or check that no view refers to itself.");
        }
    }

    /** Analyses the branches of a UNION, which lie side by side in the plan. */
    List<Relation> branches(List<QueryNode> queries, Function<QueryNode, Relation> analyser) {
        int before = stages;
        int most = before;
        List<Relation> branches = new ArrayList<>();
        for (QueryNode query : queries) {
            stages = before;
            branches.add(analyser.apply(query));
            most = Math.max(most, stages);
        }
        stages = most;
        return branches;
    }

    /** Analyses one node of a statement, and gives its position to any mistake that has none yet. */
    <T> T node(String sql, int at, Supplier<T> step) {
        try {
            if (++depth > MAX_DEPTH) {
                throw QueryFault.limit(
                        "The statement is more than " + MAX_DEPTH + " operators, joins or views deep",
                        "Group long chains with parentheses, and check that no view refers to itself.");
            }
            return step.get();
        } catch (QueryFault mistake) {
            throw mistake.at(sql, at);
        } finally {
            depth--;
        }
    }

    /** The columns under new names, or unchanged if there are none. */
    static List<SqlColumn> renamed(List<SqlColumn> columns, List<String> names) {
        if (names.isEmpty()) {
            return columns;
        } else if (names.size() != columns.size()) {
            throw QueryFault.invalid(
                    names.size() + " column names are given for " + columns.size() + " columns",
                    "Give one name for each column.");
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> new SqlColumn(names.get(i), columns.get(i).type()))
                .toList();
    }

    Relation rename(Relation rows, List<String> names) {
        return convert(rows, renamed(rows.describeOutputs(), names));
    }

    /** The rows with each column converted to the type, and given the name, at its position. */
    Relation convert(Relation rows, List<SqlColumn> targets) {
        return project(rows, targets, (value, target) -> casts.implicit(value, target.type()));
    }

    /** Like {@link #convert}, but a value that does not fit fails the statement. */
    Relation store(Relation rows, List<SqlColumn> targets) {
        return project(rows, targets, casts::stored);
    }

    private Relation project(
            Relation rows, List<SqlColumn> targets, BiFunction<Expression, SqlColumn, Expression> conversion) {
        if (rows.describeOutputs().equals(targets)) {
            return rows;
        }
        List<Symbol> before = rows.outputs();
        Map<Symbol, Expression> after = new LinkedHashMap<>();
        for (SqlColumn target : targets) {
            after.put(
                    symbols.newSymbol(target.name(), target.type()),
                    conversion.apply(before.get(after.size()), target));
        }
        return new Project(rows, after);
    }
}
