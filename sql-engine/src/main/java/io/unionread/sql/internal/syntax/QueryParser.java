package io.unionread.sql.internal.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses queries: WITH, set operations, SELECT and its clauses. */
final class QueryParser {
    private static final List<String> SET_OPERATORS = List.of("UNION", "INTERSECT", "EXCEPT", "MINUS");
    private static final List<String> CONTINUATIONS =
            Stream.concat(SET_OPERATORS.stream(), Stream.of("ORDER", "LIMIT")).toList();
    private static final List<String> OPERAND_STARTS = List.of("ALL", "DISTINCT", "SELECT", "VALUES", "(");

    private final Tokens in;
    private final ExpressionParser expressions;
    private final FromParser relations;

    /** Whether, in the query being parsed, each SELECT takes the ORDER BY and LIMIT that follow it. */
    private boolean ownClauses;

    QueryParser(Tokens in) {
        this.in = in;
        this.expressions = new ExpressionParser(in, this);
        this.relations = new FromParser(in, this, expressions);
    }

    static boolean startsQuery(Token token) {
        return token.is("SELECT") || token.is("WITH") || token.is("VALUES");
    }

    int parameterCount() {
        return expressions.operands().parameterCount();
    }

    QueryNode query() {
        return in.nested(() -> {
            int at = in.peek().start();
            if (!in.accept("WITH")) {
                return ordered(union());
            }
            boolean recursive = !in.peek(1).is("AS") && in.accept("RECURSIVE");
            return new QueryNode.With(at, recursive, in.list(this::namedQuery), ordered(union()));
        });
    }

    QueryNode subquery() {
        in.expect("(");
        QueryNode query = query();
        in.expect(")");
        return query;
    }

    /** Whether the parenthesis this far ahead holds a query, unlike the outer one of {@code ((SELECT 1) + 1)}. */
    boolean atSubquery(int ahead) {
        int first = ahead;
        while (in.peek(first).is("(") && first - ahead <= Tokens.MAX_NESTING) {
            first++;
        }
        if (first == ahead || !startsQuery(in.peek(first)) || (in.peek(first).is("VALUES") && !startsRow(first + 1))) {
            return false;
        }
        int leading = first - ahead;
        int depth = leading;
        for (int i = first; leading > 1 && in.peek(i).kind() != Token.Kind.END; i++) {
            depth += in.peek(i).is("(") ? 1 : in.peek(i).is(")") ? -1 : 0;
            if (depth < leading) {
                leading = depth;
                Token after = in.peek(i + 1);
                if (!after.is(")") && CONTINUATIONS.stream().noneMatch(after::is)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean startsRow(int ahead) {
        return in.peek(ahead).is("(") || in.peek(ahead).is("ROW");
    }

    private QueryNode.NamedQuery namedQuery() {
        int at = in.peek().start();
        String name = Keywords.name(in);
        List<String> columns = in.at("(") ? in.parenthesized(in::name) : List.of();
        in.expect("AS");
        return new QueryNode.NamedQuery(at, name, columns, subquery());
    }

    private QueryNode ordered(QueryNode body) {
        List<Expr.SortKey> order = expressions.orderBy();
        Expr limit = null;
        Expr offset = null;
        if (in.accept("LIMIT")) {
            limit = expressions.operands().operand();
            if (in.accept(",")) {
                offset = limit;
                limit = expressions.operands().operand();
            }
        }
        if (offset == null && in.accept("OFFSET")) {
            offset = expressions.operands().operand();
        }
        if (in.at("INTO") || in.at("FOR", "UPDATE")) {
            throw in.unsupported(
                    in.at("INTO") ? "SELECT ... INTO" : "FOR UPDATE",
                    "Save the client's output, or use CREATE TABLE AS SELECT.");
        }
        boolean bare = order.isEmpty() && limit == null && offset == null;
        return bare ? body : new QueryNode.Ordered(body.at(), body, order, limit, offset);
    }

    private QueryNode union() {
        boolean ofEnclosing = ownClauses;
        ownClauses = false;
        QueryNode union = setOperations(() -> setOperations(this::operand, "INTERSECT"), "UNION", "EXCEPT", "MINUS");
        ownClauses = ofEnclosing;
        return union;
    }

    /** As in Doris's older grammar, once a SELECT is ordered or limited before a set operator, so is the last one. */
    private QueryNode operand() {
        boolean bare = in.at("SELECT");
        QueryNode term = term();
        ownClauses |= bare && (in.at("ORDER") || in.at("LIMIT")) && setOperatorFollows();
        return bare && ownClauses ? ordered(term) : term;
    }

    private boolean setOperatorFollows() {
        int depth = 0;
        for (int i = 0; depth >= 0 && in.peek(i).kind() != Token.Kind.END; i++) {
            depth += in.peek(i).is("(") ? 1 : in.peek(i).is(")") ? -1 : 0;
            if (depth == 0
                    && SET_OPERATORS.stream().anyMatch(in.peek(i)::is)
                    && OPERAND_STARTS.stream().anyMatch(in.peek(i + 1)::is)) {
                return true;
            }
        }
        return false;
    }

    /** A run of one operator is one node, however long. */
    private QueryNode setOperations(Supplier<QueryNode> operand, String... words) {
        QueryNode left = operand.get();
        QueryNode.SetOperation run = null;
        while (in.acceptAny(words)) {
            Token word = in.previous();
            String operator = (word.is("MINUS") ? "EXCEPT" : Keywords.upper(word))
                    + (!in.accept("DISTINCT") && in.accept("ALL") ? " ALL" : "");
            if (run == null || !run.operator().equals(operator)) {
                run = new QueryNode.SetOperation(word.start(), operator, new ArrayList<>(List.of(left)));
                left = run;
            }
            run.operands().add(operand.get());
        }
        return left;
    }

    private QueryNode term() {
        int at = in.peek().start();
        if (in.at("(")) {
            return subquery();
        } else if (in.acceptAny("VALUES", "VALUE")) {
            return new QueryNode.Values(at, in.list(() -> {
                in.accept("ROW");
                return in.parenthesized(expressions::expression);
            }));
        }
        in.expect("SELECT");
        boolean distinct = !in.accept("ALL") && in.accept("DISTINCT");
        in.acceptAny("SQL_NO_CACHE", "SQL_CACHE");
        List<QueryNode.Item> items = in.list(this::item);
        From from = in.accept("FROM") && !in.accept("DUAL") ? relations.from() : null;
        Expr where = clause("WHERE");
        QueryNode.Grouping grouping = in.accept("GROUP", "BY") ? grouping() : null;
        Expr having = clause("HAVING");
        Map<String, Expr.Window> windows = new HashMap<>();
        namedWindows(windows);
        Expr qualify = clause("QUALIFY");
        namedWindows(windows);
        return new QueryNode.Select(at, distinct, items, from, where, grouping, having, qualify, windows);
    }

    private @Nullable Expr clause(String keyword) {
        return in.accept(keyword) ? expressions.expression() : null;
    }

    private void namedWindows(Map<String, Expr.Window> windows) {
        for (boolean more = in.accept("WINDOW"); more; more = in.accept(",")) {
            String name = Keywords.name(in).toLowerCase(Locale.ROOT);
            in.expect("AS");
            if (windows.put(name, expressions.operands().calls().window()) != null) {
                throw in.error("window " + name + " is defined twice");
            }
        }
    }

    private QueryNode.Item item() {
        int at = in.peek().start();
        int ahead = 0;
        while (in.peek(ahead).isName() && in.peek(ahead + 1).is(".")) {
            ahead += 2;
        }
        if (in.peek(ahead).is("*")) {
            return star(at);
        }
        return single();
    }

    private QueryNode.Single single() {
        int at = in.peek().start();
        Expr expr = expressions.expression();
        int end = in.previous().end();
        if (in.accept("AS") || Keywords.atBareAlias(in) || in.peek().kind() == Token.Kind.STRING) {
            return new QueryNode.Single(
                    expr, in.peek().kind() == Token.Kind.STRING ? in.string() : Keywords.name(in), true);
        }
        return new QueryNode.Single(
                expr,
                expr instanceof Expr.Name name
                        ? name.parts().get(name.parts().size() - 1)
                        : in.sql().substring(at, end).replace("\r\n", "\n"),
                false);
    }

    private QueryNode.Item star(int at) {
        List<String> qualifier = new ArrayList<>();
        while (!in.accept("*")) {
            qualifier.add(in.name());
            in.expect(".");
        }
        List<Expr.Name> except = new ArrayList<>();
        List<QueryNode.Single> replacements = new ArrayList<>();
        while (in.at("REPLACE", "(") || (in.at("EXCEPT", "(") && !atSubquery(1))) {
            if (in.next().is("EXCEPT")) {
                except.addAll(in.parenthesized(() -> new Expr.Name(in.peek().start(), in.qualifiedName())));
            } else {
                replacements.addAll(in.parenthesized(this::replacement));
            }
        }
        return new QueryNode.Star(at, qualifier, except, replacements);
    }

    private QueryNode.Single replacement() {
        QueryNode.Single item = single();
        if (!item.aliased()) {
            throw in.expected("AS and the column to replace");
        }
        return item;
    }

    private QueryNode.Grouping grouping() {
        if (in.accept("GROUPING", "SETS")) {
            return new QueryNode.Grouping("GROUPING SETS", in.parenthesized(this::groupingSet), List.of());
        } else if (in.peek(1).is("(") && in.acceptAny("ROLLUP", "CUBE")) {
            return new QueryNode.Grouping(Keywords.upper(in.previous()), List.of(groupingSet()), List.of());
        }
        List<Expr.SortKey> order = new ArrayList<>();
        boolean sorts = false;
        for (boolean more = !in.accept("(", ")"); more; more = in.accept(",")) {
            Expr key = expressions.expression();
            boolean descending = in.at("DESC");
            sorts |= in.acceptAny("ASC", "DESC");
            order.add(new Expr.SortKey(key, descending, !descending));
        }
        List<Expr> keys = order.stream().map(Expr.SortKey::key).toList();
        if (keys.size() == 1
                && keys.get(0) instanceof Expr.Operation row
                && row.operator().equals("ROW")) {
            keys = row.operands();
        }
        return new QueryNode.Grouping(
                in.accept("WITH", "ROLLUP") ? "ROLLUP" : "", List.of(keys), sorts ? order : List.of());
    }

    private List<Expr> groupingSet() {
        if (in.accept("(", ")")) {
            return List.of();
        }
        return in.at("(") ? in.parenthesized(expressions::expression) : List.of(expressions.expression());
    }
}
