package io.unionread.sql.internal.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Numbers;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.SymbolAllocator;
import io.unionread.sql.internal.plan.WindowCall;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one SELECT computes on the way from its FROM clause to its select list: grouping keys, aggregates, windows, and
 * values that are used in several places and must run once. Each gets a symbol, by which expressions refer to it.
 */
final class Steps {
    private final SymbolAllocator symbols;
    private final Set<Symbol> inputColumns;
    private final Map<Expression, Symbol> inputElements = new LinkedHashMap<>();
    private final Map<Expression, Symbol> keys = new HashMap<>();
    private final Map<Symbol, Expression> beforeGrouping = new LinkedHashMap<>();
    private final Map<AggregateCall, Symbol> aggregates = new LinkedHashMap<>();
    private final Map<Expression, Symbol> standIns = new HashMap<>();
    private final Map<Symbol, Expression> beforeHaving = new LinkedHashMap<>();
    private final Map<Symbol, Expression> beforeWindows = new LinkedHashMap<>();
    private final Map<WindowCall, Symbol> windows = new LinkedHashMap<>();
    private final Map<Symbol, Expression> beforeQualify = new LinkedHashMap<>();
    private final Map<Symbol, Expression> beforeOrder = new LinkedHashMap<>();
    private final Map<Expression, Symbol> elements = new LinkedHashMap<>();
    private @Nullable List<List<Symbol>> sets;
    private boolean windowsReadElements;

    Steps(SymbolAllocator symbols, Collection<Symbol> inputColumns) {
        this.symbols = symbols;
        this.inputColumns = Set.copyOf(inputColumns);
    }

    boolean isAggregated() {
        return sets != null || !aggregates.isEmpty();
    }

    void groupBy(List<List<Symbol>> groupingSets) {
        sets = groupingSets;
    }

    Symbol addKey(Expression value) {
        return keys.computeIfAbsent(
                value,
                any -> value instanceof Symbol column && inputColumns.contains(column)
                        ? column
                        : add(value, beforeGrouping));
    }

    /** The symbol of the grouping key that is this very expression, or null. */
    @Nullable
    Symbol key(Expression value) {
        return keys.isEmpty()
                ? null
                : value instanceof Symbol symbol && keys.containsValue(symbol) ? symbol : keys.get(value);
    }

    Symbol addAggregate(AggregateCall call) {
        return aggregates.computeIfAbsent(
                call.map(value -> value.mustRunOnce() ? add(value, beforeGrouping) : value),
                any -> symbols.newSymbol(ExpressionText.of(call), call.type()));
    }

    /** Lets an aggregate stand for a column that the groups do not have. */
    void standIn(Symbol column, AggregateCall call) {
        standIns.put(column, addAggregate(call));
    }

    Symbol addWindow(WindowCall call) {
        return windows.computeIfAbsent(
                call.map(value -> {
                    windowsReadElements |= needsElements(value);
                    return value.mustRunOnce() ? add(value, beforeWindows) : value;
                }),
                any -> symbols.newSymbol(
                        ExpressionText.of(call.function()), call.function().type()));
    }

    /** Each element of an array, which gets a row of its own before the rows are grouped. */
    Symbol addInputElement(Expression array) {
        return addElement(array, inputElements);
    }

    /** The element of this array that a grouping key reads, or null. */
    @Nullable
    Symbol groupedElement(Expression array) {
        Symbol element = inputElements.get(array);
        return element != null && keys.keySet().stream().anyMatch(key -> key.contains(element::equals))
                ? element
                : null;
    }

    /** Each element of an array, which gets a row of its own after all other steps, or before windows that read it. */
    Symbol addElement(Expression array) {
        return addElement(array, elements);
    }

    private Symbol addElement(Expression array, Map<Expression, Symbol> step) {
        if (array.contains(step::containsValue)) {
            throw QueryFault.invalid(
                    "unnest cannot stand inside unnest", "Use array_flatten, or UNNEST twice in FROM.");
        }
        return step.computeIfAbsent(
                array,
                any -> symbols.newSymbol(
                        "unnest(" + ExpressionText.of(array) + ")", array.type().child(0)));
    }

    /** Whether a value cannot be had before the groups have been unnested. */
    boolean needsElements(Expression value) {
        return !elements.isEmpty() && value.contains(elements::containsValue);
    }

    /** Whether a value reads nothing that is computed after the grouping. */
    boolean precedesGrouping(Expression value) {
        return !needsElements(value) && !needsWindows(value) && !value.contains(beforeHaving::containsKey);
    }

    boolean needsWindows(Expression value) {
        return value.contains(
                node -> node instanceof Symbol && (windows.containsValue(node) || beforeQualify.containsKey(node)));
    }

    /**
     * A select item in a form that other clauses can repeat.
     *
     * @param sorting whether this mention needs it only for the rows that HAVING and QUALIFY leave
     */
    Expression share(Expression item, boolean sorting) {
        if (!sorting && item instanceof Symbol symbol && beforeOrder.containsKey(symbol)) {
            Expression value = beforeOrder.remove(symbol);
            (needsWindows(value) ? beforeQualify : beforeHaving).put(symbol, value);
        }
        return item.mustRunOnce()
                ? add(item, sorting ? beforeOrder : needsWindows(item) ? beforeQualify : beforeHaving)
                : item;
    }

    private Symbol add(Expression value, Map<Symbol, Expression> step) {
        Symbol symbol = symbols.newSymbol(ExpressionText.of(value), value.type());
        step.put(symbol, value);
        return symbol;
    }

    /** An expression over the input's columns as one over the groups. */
    Expression overGroups(Expression value) {
        return value.replace(node -> node instanceof Constant
                ? null
                : node instanceof Symbol && standIns.containsKey(node) ? standIns.get(node) : key(node));
    }

    /** As {@link #overGroups}. A whole item that is a constant key is NULL in the grouping sets without it. */
    Expression itemOverGroups(Expression item) {
        return sets != null && sets.size() > 1 && keys.containsKey(item) ? keys.get(item) : overGroups(item);
    }

    /** The rows from which the select list is computed. */
    Relation apply(Relation input, Expression having, Expression qualify) {
        Relation rows =
                inputElements.isEmpty() ? input : new Relation.Unnest(input, bySymbol(inputElements, array -> array));
        if (isAggregated()) {
            rows = new Aggregate(
                    rows.extend(beforeGrouping),
                    keys.isEmpty() ? List.of(List.of()) : requireNonNull(sets),
                    bySymbol(aggregates, call -> call));
            if (keys.isEmpty() && sets != null && sets.size() > 1) {
                // DuckDB can answer several empty grouping sets with one row.
                rows = new Join(
                        Join.Kind.INNER,
                        rows,
                        new Numbers(symbols.newSymbol("set", SqlType.BIGINT), sets.size()),
                        Constant.TRUE,
                        false);
            }
        }
        if (windowsReadElements && elements.keySet().stream().anyMatch(this::needsWindows)) {
            throw QueryFault.unsupported(
                    "unnest both inside and around a window function", "Compute one of them in a subquery.");
        }
        rows = extend(rows, beforeHaving).where(overGroups(having));
        rows = extend(windowsReadElements ? unnested(rows) : rows, beforeWindows);
        if (!windows.isEmpty()) {
            rows = new Window(rows, bySymbol(windows, call -> call.map(this::overGroups)));
        }
        rows = extend(rows, beforeQualify).where(overGroups(qualify));
        return extend(windowsReadElements ? rows : unnested(rows), beforeOrder);
    }

    private Relation unnested(Relation rows) {
        return elements.isEmpty() ? rows : new Relation.Unnest(rows, bySymbol(elements, this::overGroups));
    }

    private Relation extend(Relation rows, Map<Symbol, Expression> step) {
        return rows.extend(Maps.transformValues(step, this::overGroups));
    }

    private static <T> Map<Symbol, T> bySymbol(Map<T, Symbol> calls, UnaryOperator<T> rewrite) {
        Map<Symbol, T> inverse = new LinkedHashMap<>();
        calls.forEach((call, symbol) -> inverse.put(symbol, rewrite.apply(call)));
        return inverse;
    }
}
