package io.unionread.sql.internal.meaning;

import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Expression.Variable;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.WindowCall;
import io.unionread.sql.type.SqlType;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gives equal digests to expressions that differ only in spelling: a function's other name, or the order of operands. */
public final class Digests {
    private static final Set<String> COMMUTATIVE = Set.of("$1 + $2", "$1 * $2");

    private final Map<Symbol, Term> scope;
    private final Function<Relation, String> subqueries;

    Digests(Map<Symbol, Term> scope, Function<Relation, String> subqueries) {
        this.scope = scope;
        this.subqueries = subqueries;
    }

    /** Of the parts' texts. */
    public static String of(Object... parts) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Object part : parts) {
            String text = part instanceof SqlType type ? describe(type) : part.toString();
            hasher.putInt(text.length()).putUnencodedChars(text);
        }
        return HexFormat.of().formatHex(hasher.hash().asBytes(), 0, 16);
    }

    private static String describe(SqlType type) {
        return type.kind()
                + type.declaration()
                + type.children().stream().map(child -> describe(child.type())).toList();
    }

    /** One that equals no other. */
    static String unique() {
        return UUID.randomUUID().toString();
    }

    String digest(Expression expression) {
        return digest(expression, Map.of());
    }

    String digest(AggregateCall call) {
        return of(
                digest(call.definition(), parameters(call.arguments(), Map.of())),
                call.distinct(),
                call.ignoreNulls(),
                digest(call.order()));
    }

    String digest(WindowCall call) {
        return of(
                digest(call.function()),
                sorted(call.partition(), Map.of()),
                digest(call.order()),
                String.valueOf(call.frame()));
    }

    String digest(List<SortKey> keys) {
        return keys.stream()
                .map(key -> of(digest(key.key()), key.descending(), key.nullsFirst()))
                .collect(Collectors.joining());
    }

    private Map<String, String> parameters(List<Expression> arguments, Map<String, String> variables) {
        Map<String, String> parameters = new HashMap<>();
        arguments.forEach(argument ->
                parameters.put(Call.parameter(parameters.size(), argument).name(), digest(argument, variables)));
        return parameters;
    }

    private String digest(Expression node, Map<String, String> variables) {
        if (node instanceof Symbol symbol) {
            Term known = scope.get(symbol);
            return known == null ? unique() : known.digest();
        } else if (node instanceof Constant constant) {
            return of(
                    "constant",
                    node.type(),
                    node.isNull(),
                    constant.constant() instanceof byte[] bytes
                            ? HexFormat.of().formatHex(bytes)
                            : constant.constant());
        } else if (node instanceof Variable variable) {
            return Objects.requireNonNullElseGet(variables.get(variable.name()), Digests::unique);
        } else if (node instanceof Call call) {
            return call.isVolatile() ? unique() : digest(call.definition(), parameters(call.arguments(), variables));
        } else if (node instanceof Expression.Transform map) {
            String array = digest(map.array(), variables);
            Map<String, String> inside = new HashMap<>(variables);
            inside.put(map.element().name(), of("element", array, map.element().name()));
            return of("transform", array, digest(map.body(), inside));
        } else if (node instanceof Expression.Logical logical) {
            return of(logical.isAnd(), sorted(logical.isAnd() ? logical.conjuncts() : logical.children(), variables));
        }
        List<String> children =
                node.children().stream().map(child -> digest(child, variables)).toList();
        if (node instanceof Primitive primitive) {
            return of(
                    primitive.template(),
                    node.type(),
                    COMMUTATIVE.contains(primitive.template())
                            ? children.stream().sorted().toList()
                            : children);
        } else if (node instanceof Comparison test) {
            return children.get(0).compareTo(children.get(1)) <= 0
                    ? of(test.operator(), children)
                    : of(test.operator().mirrored(), Lists.reverse(children));
        } else if (node instanceof Expression.InList) {
            return of("in", children.get(0), new TreeSet<>(children.subList(1, children.size())));
        } else if (node instanceof Subquery sub) {
            return of(sub.kind(), sub.operator(), children, subqueries.apply(sub.query()));
        }
        return of(node.getClass().getSimpleName(), children);
    }

    private Set<String> sorted(List<Expression> terms, Map<String, String> variables) {
        return terms.stream().map(term -> digest(term, variables)).collect(Collectors.toCollection(TreeSet::new));
    }
}
