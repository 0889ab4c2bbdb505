package io.unionread.sql.internal.changes;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.SymbolAllocator;
import io.unionread.sql.internal.rewrite.Rewrites;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Puts together the plans that the engine writes itself. A relation may be used in any number of places. */
public final class PlanBuilder {
    private final SymbolAllocator symbols;
    private final Map<Integer, Relation> shared = new LinkedHashMap<>();

    public PlanBuilder(SymbolAllocator symbols) {
        this.symbols = symbols;
    }

    public SymbolAllocator symbols() {
        return symbols;
    }

    public Symbol symbol(String name, SqlType type) {
        return symbols.newSymbol(name, type);
    }

    public Symbol weight() {
        return symbol("weight", SqlType.BIGINT);
    }

    /** The same rows, computed once however often they are used. */
    public Relation share(String name, Relation rows) {
        int id = symbols.newId();
        shared.put(id, rows);
        return new Reference(id, name, rows.outputs());
    }

    /** A whole query, with the shared ones that it uses, and an id of its own for each scan. */
    public Relation finish(Relation body) {
        return Rewrites.trimmed(new With(shared, body))
                .mapScans(scan -> new Scan(
                        symbols.newId(), scan.table(), scan.columns(), scan.conditions(), scan.use(), scan.limit()));
    }

    public static Expression whole(long number) {
        return new Constant(BigDecimal.valueOf(number), SqlType.BIGINT);
    }

    /** @param template as for a {@link Primitive} */
    public static Expression call(String name, SqlType type, String template, Expression... arguments) {
        return Call.define(name, List.of(arguments), parameters -> Primitive.of(type, template, parameters));
    }

    /** One of DuckDB's aggregate or window functions. */
    public static AggregateCall aggregate(String name, SqlType type, Expression... arguments) {
        List<Expression> all = List.of(arguments);
        String template = name + (all.isEmpty() ? name.equals("count") ? "{*}" : "{}" : "{$1}");
        return new AggregateCall(
                name, all, false, List.of(), false, Primitive.accumulating(type, template, Call.parameters(all)));
    }

    /** The rows in which a count compares so with 0. */
    public static Relation where(Relation rows, Symbol count, Operator operator) {
        return rows.where(new Comparison(operator, count, whole(0)));
    }

    /** Just these columns, with the given values where there are any. */
    public static Relation project(Relation rows, List<Symbol> columns, Map<Symbol, ? extends Expression> values) {
        return new Project(rows, Maps.toMap(columns, column -> Objects.requireNonNullElse(values.get(column), column)));
    }

    public static Map<Symbol, Expression> nulls(Collection<Symbol> columns) {
        return new HashMap<>(Maps.toMap(columns, column -> Constants.nullOf(column.type())));
    }

    /** The rows of relations that all have these columns. */
    public static Relation unionAll(List<Symbol> columns, List<Relation> parts) {
        List<Relation> alike = parts.stream().map(part -> part.select(columns)).toList();
        return alike.size() == 1 ? alike.get(0) : new SetOperation(SetOperation.UNION_ALL, alike, columns);
    }

    /** A SEMI or ANTI join on columns that both sides have, in which NULL equals NULL. */
    public Relation byKey(Join.Kind kind, Relation rows, Relation others, List<Symbol> key) {
        Relation keys = symbols.renumbered(others.select(key));
        List<Expression> same = Streams.<Symbol, Symbol, Expression>zip(
                        key.stream(),
                        keys.outputs().stream(),
                        (mine, theirs) -> new Comparison(Operator.SAME, mine, theirs))
                .toList();
        return new Join(kind, rows, keys, Expression.and(same), false);
    }

    /** Each row once, with the sum of its weights, unless that is 0. */
    public Relation consolidated(Relation rows, Symbol weight) {
        Map<Symbol, Expression> signs = new LinkedHashMap<>();
        rows.outputs()
                .forEach(column ->
                        signsOfZeros(column).ifPresent(sign -> signs.put(symbol("sign", sign.type()), sign)));
        Relation extended = rows.extend(signs);
        List<Symbol> key = extended.outputs().stream()
                .filter(column -> !column.equals(weight))
                .toList();
        return where(
                        new Aggregate(extended, List.of(key), Map.of(weight, aggregate("sum", SqlType.BIGINT, weight))),
                        weight,
                        Operator.NOT_EQUAL)
                .select(rows.outputs());
    }

    /** What tells -0.0 from 0.0 in a value, which a grouping does not. Empty if it holds no floats. */
    public static Optional<Expression> signsOfZeros(Expression value) {
        if (value.type().isFloating()) {
            return Optional.of(call("negative_zero", SqlType.BOOLEAN, "$1 = 0 AND signbit($1)", value));
        }
        return value.type().holdsFloats()
                ? Optional.of(call("text", SqlType.STRING, "replace(CAST($1 AS VARCHAR), '-nan', 'nan')", value))
                : Optional.empty();
    }
}
