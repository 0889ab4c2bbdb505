package io.unionread.sql.internal.analysis;

import com.google.common.collect.Maps;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.ViewReference;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.From;
import io.unionread.sql.internal.syntax.Query;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.internal.syntax.QueryNode.NamedQuery;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyses queries under the WITH names that are in reach: set operations, VALUES, WITH and views. */
final class QueryAnalyser {
    private final Analysis analysis;
    private final String sql;
    /** The catalog and database of the view being analysed; empty outside views. */
    private final List<String> namespace;

    /** For each name of a WITH query, what gives the rows of one more mention. */
    private final Map<String, Supplier<Relation>> named;

    /** Those of the views being analysed, the outermost first; null where no rights are checked. */
    private final @Nullable List<String> owners;

    /**
     * The rows that a name in FROM stands for.
     *
     * @param visible how many of their columns {@code *} gives
     * @param denied the columns that must not be used, each with its error. They are NULL.
     */
    record TableRows(Relation rows, int visible, Map<Symbol, Supplier<UnionReadException>> denied) {
        TableRows(Relation rows) {
            this(
                    rows,
                    rows instanceof Scan scan
                            ? scan.table().visibleColumns()
                            : rows.outputs().size(),
                    Map.of());
        }
    }

    QueryAnalyser(Analysis analysis, String sql, boolean checksRights) {
        this(analysis, sql, List.of(), Map.of(), checksRights ? List.of() : null);
    }

    private QueryAnalyser(
            Analysis analysis,
            String sql,
            List<String> namespace,
            Map<String, Supplier<Relation>> named,
            @Nullable List<String> owners) {
        this.owners = owners;
        this.analysis = analysis;
        this.sql = sql;
        this.namespace = namespace;
        this.named = named;
    }

    Analysis analysis() {
        return analysis;
    }

    <T> T node(int at, Supplier<T> step) {
        return analysis.node(sql, at, step);
    }

    UnionReadException locate(QueryFault mistake, int at) {
        return mistake.at(sql, at);
    }

    /** A subquery as typed; empty if it may have a parameter, whose value could differ between two mentions. */
    String text(int start, int end) {
        String text = sql.substring(start, end);
        return text.contains("?") ? "" : text;
    }

    Relation query(QueryNode query, @Nullable Scope outer) {
        return node(query.at(), () -> {
            analysis.addStage();
            if (query instanceof QueryNode.With with) {
                return with(with, outer);
            } else if (query instanceof QueryNode.Values values) {
                return new ValueRows(this, values, outer).inCommonTypes();
            } else if (query instanceof QueryNode.SetOperation operation) {
                Function<QueryNode, Relation> analyser = operand -> query(operand, outer);
                return combine(
                        operation.operator(),
                        operation.operator().startsWith("UNION")
                                ? analysis.branches(operation.operands(), analyser)
                                : operation.operands().stream().map(analyser).toList());
            }
            return SelectAnalyser.analyse(this, query, outer);
        });
    }

    /** See {@link TableRows}. */
    TableRows table(From.Table table) {
        boolean plain = table.asOf() == null && table.parameters() == null;
        Supplier<Relation> query =
                table.name().size() == 1 ? named.get(key(table.name().get(0))) : null;
        if (query != null && plain) {
            return new TableRows(query.get());
        }
        List<String> name = namespace.isEmpty() ? table.name() : fullName(table.name());
        Resolution found = analysis.resolve(reference(name, table), owners);
        return found instanceof Resolution.Limited limited
                ? new HiddenData(analysis, limited).removeFrom(rows(name, limited.whole(), plain), fullName(name))
                : rows(name, found, plain);
    }

    private TableRows rows(List<String> name, Resolution found, boolean plain) {
        if (found instanceof Resolution.Stored stored) {
            return new TableRows(analysis.symbols().scan(stored.table()));
        } else if (!plain) {
            throw QueryFault.unsupported("Reading the history of a view", "Name the table itself.");
        }
        Resolution.View view = (Resolution.View) found;
        String label = String.join(".", name);
        int secrets = analysis.environment().secrets();
        int policies = analysis.environment().policies();
        Relation rows = view(label, view);
        // The stored rows are of all rows of its tables.
        if (view.materializedId() != null && analysis.environment().policies() == policies) {
            rows = analysis.symbols().scan(new ViewReference(label, view.materializedId(), rows));
        }
        return new TableRows(analysis.environment().secrets() == secrets ? rows : Relation.Limit.fence(rows));
    }

    /** For a row policy, which reads with all rights. */
    static QueryAnalyser ofPolicy(Analysis analysis, String sql, List<String> namespace) {
        return new QueryAnalyser(analysis, sql, namespace, Map.of(), null);
    }

    private TableReference reference(List<String> name, From.Table table) {
        From.AsOf asOf = table.asOf();
        From.Parameters parameters = table.parameters();
        return new TableReference(
                name,
                asOf == null ? null : new TableReference.AsOf(asOf.isTime(), constantText(asOf.value(), false)),
                parameters == null
                        ? null
                        : new TableReference.ScanParameters(
                                parameters.kind(),
                                new LinkedHashMap<>(Maps.transformValues(
                                        parameters.values(), value -> constantText(value, true)))));
    }

    /** @param inMillis whether a date or a time stands for its milliseconds since 1970 */
    private String constantText(Expr expr, boolean inMillis) {
        Expression value = new ExpressionAnalyser(
                        this,
                        new Scope(List.of(), null, Map.of(), analysis.symbols()),
                        Clause.plain("a table's version"))
                .value(expr);
        if (value.isNull() && expr instanceof Expr.Parameter) {
            // A statement that is only described has no values yet.
            return "0";
        } else if (inMillis && value.type().isDated()) {
            value = analysis.functions().call("millisecond_timestamp", List.of(value));
        } else if (value.constant() instanceof BigDecimal number) {
            return number.toPlainString();
        }
        Expression text = analysis.casts().text(value);
        if (!text.mustRunOnce()
                && (text instanceof Constant ? text : analysis.environment().evaluate(text)).constant()
                        instanceof String known) {
            return known;
        }
        throw locate(
                QueryFault.invalid(
                        "A table's version must be a constant that is not NULL",
                        "Compute it first, with SET @name = ..."),
                expr.at());
    }

    /** A table's name with its catalog and database. */
    List<String> fullName(List<String> name) {
        Environment session = analysis.environment();
        List<String> defaults = namespace.isEmpty()
                ? List.of(session.catalog(), Objects.requireNonNullElse(session.database(), ""))
                : namespace;
        return Stream.concat(defaults.stream().limit(3 - name.size()), name.stream())
                .toList();
    }

    Relation view(String name, Resolution.View view) {
        int secrets = analysis.environment().secrets();
        try {
            QueryNode root = Query.parse(view.sql()).root();
            QueryAnalyser inside = new QueryAnalyser(
                    analysis,
                    view.sql(),
                    List.of(view.catalog(), view.database()),
                    Map.of(),
                    owners == null
                            ? null
                            : Stream.concat(owners.stream(), Stream.of(view.owner()))
                                    .toList());
            return analysis.rename(inside.whole(root), view.columnNames());
        } catch (UnionReadException e) {
            if (analysis.environment().secrets() > secrets && e.kind().name().startsWith("UNKNOWN")) {
                throw new UnionReadException(
                        e.kind(),
                        "View " + name + " no longer fits its tables. Its owner or an administrator can see why.");
            }
            throw namespace.isEmpty()
                    ? new UnionReadException(e.kind(), "In view " + name + ": " + e.getMessage(), e)
                    : e;
        }
    }

    /** A query that lies in no other. */
    Relation whole(QueryNode root) {
        Relation rows = query(root, null);
        return node(root.at(), () -> analysis.finish(rows));
    }

    private Relation combine(String operator, List<Relation> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        List<SqlColumn> columns = new ArrayList<>(operands.get(0).describeOutputs());
        for (Relation operand : operands) {
            List<Symbol> outputs = operand.outputs();
            checkWidth(columns.size(), outputs.size());
            for (int i = 0; i < columns.size(); i++) {
                columns.set(
                        i,
                        new SqlColumn(
                                columns.get(i).name(),
                                Types.common(
                                        columns.get(i).type(), outputs.get(i).type())));
            }
        }
        return new SetOperation(
                operator,
                operands.stream()
                        .map(operand -> analysis.convert(operand, columns))
                        .toList(),
                analysis.symbols().newSymbols(columns));
    }

    private Relation with(QueryNode.With with, @Nullable Scope outer) {
        QueryAnalyser inner = this;
        Map<Integer, Relation> definitions = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (NamedQuery query : with.queries()) {
            if (!names.add(key(query.name()))) {
                throw QueryFault.invalid("WITH defines '" + query.name() + "' twice", "Rename one.");
            }
            QueryAnalyser before = inner;
            Supplier<Relation> analyser =
                    () -> node(query.at(), () -> before.definition(query, with.recursive(), outer));
            Relation rows = analyser.get();
            if (outer == null || rows.freeSymbols().isEmpty()) {
                int id = analysis.symbols().newId();
                definitions.put(id, rows);
                inner = inner.knowing(query.name(), references(id, query.name(), rows.describeOutputs()));
            } else {
                // DuckDB gives wrong rows for a shared query that reads an outer column, so each mention gets a copy.
                Iterator<Relation> first = List.of(rows).iterator();
                inner = inner.knowing(query.name(), () -> first.hasNext() ? first.next() : analyser.get());
            }
        }
        Relation body = inner.query(with.body(), outer);
        return definitions.isEmpty() ? body : new With(definitions, body);
    }

    private Supplier<Relation> references(int id, String name, List<SqlColumn> columns) {
        return () -> new Reference(id, name, analysis.symbols().newSymbols(columns));
    }

    private Relation named(Relation rows, NamedQuery query) {
        return analysis.rename(rows, columnNames(rows, query));
    }

    /** WITH may rename only the first columns. */
    private static List<String> columnNames(Relation rows, NamedQuery query) {
        List<String> given = query.columns();
        if (given.stream().map(QueryAnalyser::key).distinct().count() < given.size()) {
            throw QueryFault.invalid("WITH gives two columns of '" + query.name() + "' one name", "Rename one.");
        }
        return Stream.concat(
                        given.stream(),
                        rows.outputs().stream().skip(given.size()).map(Symbol::name))
                .toList();
    }

    private Relation definition(NamedQuery query, boolean recursive, @Nullable Scope outer) {
        if (!recursive
                || !(query.query() instanceof QueryNode.SetOperation union)
                || !union.operator().startsWith("UNION")) {
            return named(query(query.query(), outer), query);
        }
        List<QueryNode> parts = union.operands();
        Relation anchor = query(
                new QueryNode.SetOperation(union.at(), union.operator(), parts.subList(0, parts.size() - 1)), outer);
        List<SqlColumn> columns = Analysis.renamed(anchor.describeOutputs(), columnNames(anchor, query)).stream()
                .map(column -> new SqlColumn(column.name(), roomy(column.type())))
                .toList();
        int self = analysis.symbols().newId();
        Relation step = knowing(query.name(), references(self, query.name(), columns))
                .query(parts.get(parts.size() - 1), outer);
        if (step.references(self) == 0) {
            return named(combine(union.operator(), List.of(anchor, step)), query);
        }
        checkWidth(columns.size(), step.outputs().size());
        for (int i = 0; i < columns.size(); i++) {
            SqlType start = columns.get(i).type();
            SqlType next = step.outputs().get(i).type();
            if (next.scale() > start.scale() && !start.isFloating()
                    || next.isFloating() && !start.isFloating()
                    || start.is(Kind.NULL) && !next.is(Kind.NULL)) {
                throw QueryFault.invalid(
                        "Column '" + columns.get(i).name() + "' of " + query.name() + " starts as " + start
                                + " and goes on as " + next,
                        "CAST both parts to one type.");
            }
        }
        return new Recursion(
                self,
                analysis.convert(anchor, columns),
                analysis.store(step, columns),
                !union.operator().equals(SetOperation.UNION_ALL),
                analysis.symbols().newSymbols(columns));
    }

    /** The first part of a recursive query fixes its types, so a literal such as 1 must not make them too narrow. */
    private static SqlType roomy(SqlType type) {
        if (type.is(Kind.DECIMAL)) {
            return SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, type.scale());
        }
        return type.isInteger() ? Types.common(type, SqlType.BIGINT) : type.isText() ? SqlType.STRING : type;
    }

    private QueryAnalyser knowing(String name, Supplier<Relation> query) {
        Map<String, Supplier<Relation>> all = new HashMap<>(named);
        all.put(key(name), query);
        return new QueryAnalyser(analysis, sql, namespace, all, owners);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    static void checkWidth(int expected, int actual) {
        if (expected != actual) {
            throw QueryFault.invalid(
                    "Rows of " + expected + " and of " + actual + " columns cannot be combined",
                    "Give each part the same number of columns.");
        }
    }
}
