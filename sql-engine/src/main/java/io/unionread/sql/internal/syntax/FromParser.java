package io.unionread.sql.internal.syntax;

import com.google.common.primitives.Longs;
import io.unionread.sql.internal.syntax.From.JoinKind;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses a FROM clause: tables with their history clauses, joins and lateral views. */
final class FromParser {
    private static final int MAX_NAME_PARTS = 3;

    private final Tokens in;
    private final QueryParser queries;
    private final ExpressionParser expressions;

    FromParser(Tokens in, QueryParser queries, ExpressionParser expressions) {
        this.in = in;
        this.queries = queries;
        this.expressions = expressions;
    }

    From from() {
        From left = joins();
        while (in.accept(",")) {
            left = new From.Join(in.previous().start(), JoinKind.INNER, left, joins(), null, List.of());
        }
        return left;
    }

    private From joins() {
        From left = withLateralViews();
        while (true) {
            int at = in.peek().start();
            boolean asOf = in.accept("ASOF");
            JoinKind kind = asOf && in.accept("JOIN") ? JoinKind.LEFT : joinKind();
            if (asOf && kind != JoinKind.LEFT && kind != JoinKind.INNER) {
                throw in.error("write ASOF JOIN, ASOF LEFT JOIN or ASOF INNER JOIN");
            }
            if (kind == null) {
                return left;
            }
            skipHint();
            From right = withLateralViews();
            Expr match = asOf ? matchCondition() : null;
            Expr on = in.accept("ON") ? expressions.expression() : null;
            List<String> using = on == null && in.accept("USING") ? in.parenthesized(in::name) : List.of();
            if (on == null && using.isEmpty() && kind != JoinKind.INNER && !asOf) {
                throw in.expected("ON or USING");
            }
            From.Join join = new From.Join(at, kind, left, right, on, using);
            left = match == null ? join : new From.AsOfJoin(at, join, match);
        }
    }

    private Expr matchCondition() {
        in.expect("MATCH_CONDITION", "(");
        Expr match = expressions.expression();
        in.expect(")");
        return match;
    }

    private @Nullable JoinKind joinKind() {
        if (in.at("NATURAL")) {
            throw in.unsupported("NATURAL JOIN", "Join with ON or USING.");
        } else if (in.acceptAny("JOIN", "STRAIGHT_JOIN")) {
            return JoinKind.INNER;
        } else if (in.acceptAny("INNER", "CROSS")) {
            in.expect("JOIN");
            return JoinKind.INNER;
        } else if (!in.acceptAny("LEFT", "RIGHT", "FULL")) {
            return null;
        }
        String kind = Keywords.upper(in.previous());
        if (!in.accept("OUTER") && !kind.equals("FULL") && in.acceptAny("SEMI", "ANTI")) {
            kind += "_" + Keywords.upper(in.previous());
        }
        in.expect("JOIN");
        return JoinKind.valueOf(kind);
    }

    /** Doris's distribution hints, such as {@code [shuffle]}, mean nothing in one process. */
    private void skipHint() {
        if (in.accept("[")) {
            in.list(in::name);
            if (in.accept("[")) {
                // As in [shuffle[skew(t.k(1, NULL))]].
                in.name();
                in.expect("(");
                in.qualifiedName();
                in.parenthesized(expressions::expression);
                in.expect(")", "]");
            }
            in.expect("]");
        }
    }

    private From withLateralViews() {
        From input = relation();
        while (in.accept("LATERAL", "VIEW")) {
            int at = in.peek().start();
            String suffix = in.accept("OUTER") ? "_outer" : "";
            String function = in.name().toLowerCase(Locale.ROOT) + suffix;
            Expr.Call generator = new Expr.Call(at, function, in.parenthesized(expressions::expression));
            String name = in.at("AS") ? "" : Keywords.name(in);
            in.expect("AS");
            input = new From.LateralView(at, input, generator, new From.Alias(name, in.list(() -> Keywords.name(in))));
        }
        return input;
    }

    private From relation() {
        int at = in.peek().start();
        if (queries.atSubquery(0)) {
            return new From.Derived(at, queries.subquery(), alias());
        } else if (in.accept("(")) {
            From inner = in.nested(this::from);
            in.expect(")");
            return inner;
        } else if (in.at("UNNEST", "(") || in.at("LATERAL", "UNNEST")) {
            in.accept("LATERAL");
            in.next();
            return new From.Unnest(
                    at, in.parenthesized(expressions::expression), in.accept("WITH", "ORDINALITY"), alias());
        } else if (!Keywords.isName(in.peek())) {
            throw in.expected("a table name");
        } else if (in.peek(1).is("(")) {
            return tableFunction(at);
        }
        List<String> name = tableName();
        From.Parameters parameters = in.accept("@")
                ? new From.Parameters(in.name().toLowerCase(Locale.ROOT), properties(this::parameter))
                : null;
        From.AsOf asOf = asOf();
        refuseParts();
        From.Alias alias = alias();
        asOf = asOf == null ? asOf() : asOf;
        refuseParts();
        if (!in.accept("TABLESAMPLE", "(")) {
            skipHint();
            return new From.Table(at, name, asOf, parameters, alias);
        }
        long amount = in.integer();
        boolean percent = in.accept("PERCENT");
        if (percent ? amount > 100 : !in.accept("ROWS")) {
            throw in.error("write a number of ROWS, or up to 100 PERCENT");
        }
        in.expect(")");
        Long seed = in.accept("REPEATABLE")
                ? (in.at("(") ? in.parenthesized(in::integer).get(0) : (Long) in.integer())
                : null;
        return new From.Sample(
                at,
                new From.Table(at, name, asOf, parameters, alias.name().isEmpty() ? alias() : alias),
                amount,
                percent,
                seed);
    }

    private List<String> tableName() {
        List<String> name = in.qualifiedName();
        if (name.size() > MAX_NAME_PARTS) {
            throw in.error("a table name has at most three parts: catalog.database.table");
        }
        // As in `orders`$lake.
        if (in.peek().isName()
                && in.peek().text().startsWith("$")
                && in.peek().start() == in.previous().end()) {
            name.set(name.size() - 1, name.get(name.size() - 1) + in.name());
        }
        return name;
    }

    private void refuseParts() {
        if (in.at("PARTITION") || in.at("PARTITIONS") || in.at("TABLET")) {
            throw in.unsupported(
                    Keywords.upper(in.peek()) + " after a table name",
                    "Use WHERE or LIMIT; a filter on partition columns reads only the matching partitions.");
        }
    }

    private From.@Nullable AsOf asOf() {
        if (in.at("FOR", "UPDATE") || !in.accept("FOR")) {
            return null;
        }
        boolean isTime = in.accept("TIME");
        if (!isTime && !in.accept("VERSION")) {
            throw in.expected("VERSION AS OF or TIME AS OF");
        }
        in.expect("AS", "OF");
        return new From.AsOf(isTime, expressions.value());
    }

    /** A bare word is its own text, as in {@code @tag(v1)}. */
    private Expr parameter() {
        return in.peek().isName()
                        && (in.peek(1).is(",")
                                || in.peek(1).is(")")
                                || in.peek(1).is("="))
                ? new Expr.Literal(in.peek().start(), in.name())
                : expressions.value();
    }

    private Map<String, String> properties() {
        return properties(this::propertyText);
    }

    private <T> Map<String, T> properties(Supplier<T> value) {
        Map<String, T> values = new LinkedHashMap<>();
        in.expect("(");
        for (boolean more = !in.at(")"); more; more = in.accept(",")) {
            String key = in.peek(1).is("=") ? propertyText() : "name";
            in.accept("=");
            if (values.put(key, value.get()) != null) {
                throw in.error("this parameter is given twice");
            }
        }
        in.expect(")");
        return Collections.unmodifiableMap(values);
    }

    private String propertyText() {
        return in.peek().kind() == Token.Kind.NUMBER
                ? in.next().text()
                : expressions.operands().calls().nameOrString();
    }

    private From tableFunction(int at) {
        if (in.acceptAny("mv_infos", "tasks", "jobs")) {
            String name = in.previous().text().toLowerCase(Locale.ROOT);
            return new From.Listing(at, name, properties(), alias());
        } else if (!in.accept("numbers")) {
            throw in.unsupported(
                    "Table function " + in.peek().text(),
                    "Read a catalog's table; the table functions are numbers, mv_infos, tasks and jobs.");
        }
        Map<String, String> properties = properties();
        Long count = Longs.tryParse(properties.getOrDefault("number", ""));
        Long constant = Longs.tryParse(properties.getOrDefault("const_value", ""));
        if (count == null || properties.size() > (constant == null ? 1 : 2)) {
            throw in.error(
                    "numbers takes a count, as in numbers(\"number\" = \"10\"), and may take a whole \"const_value\"");
        }
        return new From.Numbers(at, Math.max(count, 0), constant, alias());
    }

    private From.Alias alias() {
        if (!in.accept("AS") && !Keywords.atBareAlias(in)) {
            return new From.Alias("", List.of());
        }
        String name = Keywords.name(in);
        return new From.Alias(name, in.at("(") ? in.parenthesized(in::name) : List.of());
    }
}
