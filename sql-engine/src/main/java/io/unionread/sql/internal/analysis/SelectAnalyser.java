package io.unionread.sql.internal.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import io.unionread.planner.ErrorKind;
import io.unionread.sql.internal.function.FunctionTable;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Sort;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.From;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.internal.syntax.QueryNode.Ordered;
import io.unionread.sql.internal.syntax.QueryNode.Select;
import io.unionread.sql.internal.syntax.QueryNode.Single;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyses one SELECT with its ORDER BY and LIMIT, and checks that it uses only what its grouping leaves. */
final class SelectAnalyser {
    private static final BigDecimal MAX_LIMIT = BigDecimal.valueOf(Limit.MAX_COUNT);
    private static final int MAX_CUBE_KEYS = 12;

    private final QueryAnalyser queries;
    private final Select select;
    private final Scope scope;
    private final Steps steps;

    private SelectAnalyser(QueryAnalyser queries, Select select, Scope scope) {
        this.queries = queries;
        this.select = select;
        this.scope = scope;
        this.steps = scope.steps();
    }

    /** @param query a {@link Select}, or any query with an order or a limit */
    static Relation analyse(QueryAnalyser queries, QueryNode query, @Nullable Scope outer) {
        Ordered ordered =
                query instanceof Ordered given ? given : new Ordered(query.at(), query, List.of(), null, null);
        Select select = ordered.body() instanceof Select body ? body : selectAll(ordered.body());
        FromAnalyser.Input input = select.from() == null
                ? new FromAnalyser.Input(Relation.Values.ONE_ROW, List.of())
                : new FromAnalyser(queries, outer).analyse(select.from());
        Scope scope = new Scope(
                input.fields(), outer, select.windows(), queries.analysis().symbols());
        if (ordered.order().isEmpty() && select.grouping() != null) {
            ordered = new Ordered(ordered.at(), select, select.grouping().order(), ordered.limit(), ordered.offset());
        }
        return new SelectAnalyser(queries, select, scope).run(input.rows(), ordered);
    }

    private static Select selectAll(QueryNode body) {
        int at = body.at();
        From from = new From.Derived(at, body, new From.Alias("", List.of()));
        return new Select(
                at,
                false,
                List.of(new QueryNode.Star(at, List.of(), List.of(), List.of())),
                from,
                null,
                null,
                null,
                null,
                Map.of());
    }

    private Relation run(Relation input, Ordered ordered) {
        scope.outputs(outputs());
        Expression where = condition(select.where(), Clause.plain("WHERE"));
        if (select.grouping() != null) {
            // mariadb-dump selects a column of this table that it does not group by. With no rows, that is harmless.
            boolean empty =
                    input instanceof Scan scan && scan.table().name().equalsIgnoreCase("information_schema.files");
            steps.groupBy(
                    empty
                            ? List.of(
                                    input.outputs().stream().map(steps::addKey).toList())
                            : groupingSets(select.grouping()));
        }
        scope.cover(0);
        List<Symbol> outputs = new ArrayList<>();
        for (Single item : scope.outputs()) {
            Expression value = scope.items()
                    .computeIfAbsent(outputs.size(), any -> in(Clause.SELECT).value(item.expr()));
            if (select.distinct()) {
                checkGroupable(value, item.expr());
            }
            outputs.add(queries.analysis().symbols().newSymbol(item.name(), value.type()));
        }
        Expression having = having();
        Expression qualify = condition(select.qualify(), Clause.QUALIFY);
        if (steps.needsWindows(having)) {
            if (select.qualify() != null) {
                throw QueryFault.unsupported(
                        "QUALIFY after a HAVING that reads a window function", "Move that condition to QUALIFY.");
            }
            // By an alias. As in Doris, all of the condition then applies after the windows.
            qualify = having;
            having = Constant.TRUE;
        }
        List<Expression> order = ordered.order().stream()
                .map(key -> sortValue(key.key(), outputs))
                .toList();
        if (steps.isAggregated()) {
            scope.ungrouped().forEach(this::takeAnyValue);
        }
        Map<Symbol, Expression> items = new LinkedHashMap<>();
        outputs.forEach(output -> items.put(
                output, steps.itemOverGroups(requireNonNull(scope.items().get(items.size())))));
        Relation rows = sorted(steps.apply(input.where(where), having, qualify), items, ordered.order(), order);
        Long limit = count("LIMIT", ordered.limit());
        Long offset = count("OFFSET", ordered.offset());
        return (limit == null && offset == null ? rows : new Limit(rows, limit, offset == null ? 0 : offset))
                .select(outputs);
    }

    /** Without ONLY_FULL_GROUP_BY, a column that is no key has the value of some row of the group. */
    private void takeAnyValue(Scope.Mention mention) {
        Symbol column = mention.value();
        if (column == null
                || String.valueOf(queries.analysis().environment().systemVariable("sql_mode"))
                        .contains("ONLY_FULL_GROUP_BY")) {
            throw queries.locate(
                    QueryFault.invalid(
                            "Column '" + mention.column() + "' is neither grouped nor aggregated",
                            "Add it to GROUP BY, or wrap it in any_value()."),
                    mention.at());
        }
        steps.standIn(
                column,
                queries.analysis().functions().aggregate("any_value", List.of(column), false, List.of(), false));
    }

    /** If only HAVING has aggregates, SELECT DISTINCT groups by its items. */
    private Expression having() {
        boolean plain = !steps.isAggregated();
        Expression having = condition(select.having(), Clause.HAVING);
        Collection<Expression> items = scope.items().values();
        if (!select.distinct()
                || !plain
                || !steps.isAggregated()
                || !items.stream().allMatch(steps::precedesGrouping)) {
            return having;
        }
        steps.groupBy(List.of(items.stream().map(steps::addKey).distinct().toList()));
        scope.cover(0);
        return condition(select.having(), Clause.HAVING);
    }

    /** The select list, DISTINCT and ORDER BY. Sort keys that are not selected come as further columns. */
    private Relation sorted(
            Relation input, Map<Symbol, Expression> items, List<Expr.SortKey> keys, List<Expression> values) {
        Map<Expression, Symbol> selected = new HashMap<>();
        items.forEach((symbol, value) -> selected.putIfAbsent(value, symbol));
        items.keySet().forEach(symbol -> selected.put(symbol, symbol));
        Map<Symbol, Expression> hidden = new LinkedHashMap<>();
        Map<Symbol, Expression> measures = new LinkedHashMap<>();
        List<SortKey> order = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Expression value = steps.overGroups(values.get(i));
            if (value instanceof Constant) {
                continue;
            }
            Symbol column = selected.get(value);
            if (column == null) {
                column = queries.analysis().symbols().newSymbol(ExpressionText.of(value), value.type());
                hidden.put(
                        column,
                        select.distinct()
                                ? overDistinctRows(value, selected, keys.get(i).key())
                                : value);
            }
            Expr.SortKey key = keys.get(i);
            Expression measure = Comparisons.sortKey(column, key.nullsFirst() != key.descending());
            if (!measure.equals(column)) {
                column = queries.analysis().symbols().newSymbol(column.name(), measure.type());
                measures.put(column, measure);
            }
            order.add(new SortKey(column, key.descending(), key.nullsFirst()));
        }
        Relation rows;
        if (select.distinct()) {
            rows = distinct(input, items, hidden);
        } else {
            Map<Symbol, Expression> all = new LinkedHashMap<>(items);
            all.putAll(hidden);
            rows = new Project(input, all);
        }
        return order.isEmpty() ? rows : new Sort(rows.extend(measures), order);
    }

    private Expression overDistinctRows(Expression value, Map<Expression, Symbol> selected, Expr key) {
        Expression rewritten = value.replace(node -> node instanceof Constant ? null : selected.get(node));
        Set<Symbol> read = rewritten.freeSymbols();
        for (Scope.Field column : scope.fields()) {
            if (read.contains(column.value()) && !selected.containsKey(column.value())) {
                throw queries.locate(
                        QueryFault.invalid(
                                "Column '" + column.name() + "' is not in the list of SELECT DISTINCT",
                                "Select it, or order by something else."),
                        key.at());
            }
        }
        return rewritten;
    }

    /** A sort key may read selected columns from a subquery, and aggregates or windows, of which the least value counts. */
    private Relation distinct(Relation input, Map<Symbol, Expression> items, Map<Symbol, Expression> sortKeys) {
        Set<Symbol> read = sortKeys.values().stream()
                .flatMap(key -> key.freeSymbols().stream())
                .collect(Collectors.toSet());
        Map<Symbol, Expression> columns = new LinkedHashMap<>(items);
        Map<Symbol, AggregateCall> least = new LinkedHashMap<>();
        List<Symbol> keys = new ArrayList<>(items.keySet());
        Map<Expression, Symbol> replaced = new HashMap<>();
        for (Symbol column : Iterables.filter(input.outputs(), read::contains)) {
            columns.put(column, column);
            if (items.containsValue(column)) {
                keys.add(column);
            } else {
                Symbol result = queries.analysis().symbols().newSymbol(column.name(), column.type());
                Expression min = Primitive.accumulating(column.type(), "min{$1}", Call.parameters(List.of(column)));
                least.put(result, new AggregateCall("min", List.of(column), false, List.of(), false, min));
                replaced.put(column, result);
            }
        }
        return new Aggregate(new Project(input, columns), List.of(keys), least)
                .extend(Maps.transformValues(sortKeys, key -> key.replace(replaced::get)));
    }

    private List<Single> outputs() {
        List<Single> outputs = new ArrayList<>();
        for (QueryNode.Item item : select.items()) {
            if (item instanceof QueryNode.Star star) {
                outputs.addAll(queries.node(star.at(), () -> replaced(star, expand(star))));
            } else {
                outputs.add((Single) item);
            }
        }
        return outputs;
    }

    private List<Single> replaced(QueryNode.Star star, List<Scope.Field> fields) {
        Map<Scope.Field, Expr> replacements = new HashMap<>();
        for (Single replacement : star.replacements()) {
            Scope.Field field = Scope.find(fields, star.qualifier(), replacement.name());
            if (field == null) {
                throw new Scope(fields, null, Map.of(), queries.analysis().symbols())
                        .unknown(List.of(replacement.name()), "REPLACE");
            } else if (replacements.put(field, replacement.expr()) != null) {
                throw QueryFault.invalid("REPLACE names column '" + field.name() + "' twice", "Keep one.");
            }
        }
        return fields.stream()
                .map(field -> new Single(
                        replacements.getOrDefault(
                                field, new Expr.Column(star.at(), scope.fields().indexOf(field))),
                        field.name(),
                        replacements.containsKey(field)))
                .toList();
    }

    private List<Scope.Field> expand(QueryNode.Star star) {
        List<Scope.Field> fields = new ArrayList<>(scope.fields());
        fields.removeIf(field -> field.hidden() || !field.belongsTo(star.qualifier()));
        if (fields.isEmpty()) {
            throw new QueryFault(
                    ErrorKind.UNKNOWN_TABLE,
                    star.qualifier().isEmpty()
                            ? "There is no table for *"
                            : "Unknown table '" + String.join(".", star.qualifier()) + "'",
                    "Name it in FROM.");
        }
        for (Expr.Name name : star.except()) {
            int last = name.parts().size() - 1;
            Scope.Field field = Scope.find(
                    fields,
                    last == 0 ? star.qualifier() : name.parts().subList(0, last),
                    name.parts().get(last));
            if (field == null) {
                throw scope.unknown(name.parts(), "EXCEPT");
            }
            fields.remove(field);
        }
        if (fields.isEmpty()) {
            throw QueryFault.invalid("EXCEPT leaves no column", "Keep at least one.");
        }
        return fields;
    }

    private List<List<Symbol>> groupingSets(QueryNode.Grouping grouping) {
        if (grouping.form().equals("CUBE") && grouping.sets().get(0).size() > MAX_CUBE_KEYS) {
            throw QueryFault.limit("CUBE has more than " + MAX_CUBE_KEYS + " keys", "Use GROUPING SETS.");
        }
        List<List<Symbol>> sets = grouping.sets().stream()
                .map(set -> set.stream()
                        .map(key -> checkGroupable(groupingKey(key), key))
                        .toList())
                .toList();
        List<Symbol> keys = sets.get(0);
        Stream<List<Symbol>> all = switch (grouping.form()) {
            case "ROLLUP" -> IntStream.rangeClosed(0, keys.size()).mapToObj(cut -> keys.subList(0, keys.size() - cut));
            case "CUBE" ->
                IntStream.range(0, 1 << keys.size())
                        .mapToObj(omitted -> IntStream.range(0, keys.size())
                                .filter(i -> (omitted >> i & 1) == 0)
                                .mapToObj(keys::get)
                                .toList());
            default -> sets.stream();
        };
        return all.map(set -> set.stream().distinct().toList()).toList();
    }

    private <T extends Expression> T checkGroupable(T value, Expr source) {
        if (value.type().isSketch()) {
            throw queries.locate(
                    QueryFault.invalid(
                            "Rows cannot be grouped or made distinct by a value of type " + value.type(),
                            "Aggregate it, or turn it into a number or text first."),
                    source.at());
        }
        return value;
    }

    private Symbol groupingKey(Expr key) {
        int position = position(key, Clause.GROUP_BY);
        if (position < 0) {
            return steps.addKey(in(Clause.GROUP_BY).value(key));
        }
        return (Symbol) scope.items()
                .computeIfAbsent(
                        position,
                        i -> steps.addKey(in(Clause.GROUP_BY.withoutAliases())
                                .value(scope.outputs().get(i).expr())));
    }

    private Expression sortValue(Expr key, List<Symbol> outputs) {
        int position = position(key, Clause.ORDER_BY);
        Expression value = position >= 0
                ? outputs.get(position)
                : in(hasAggregate(key) ? Clause.ORDER_BY_AGGREGATE : Clause.ORDER_BY)
                        .value(key);
        return queries.node(key.at(), () -> Types.ordered(value));
    }

    /** Outside subqueries, lambdas and OVER clauses. */
    private static boolean hasAggregate(Expr key) {
        return Iterables.any(
                Traverser.forTree(SelectAnalyser::operands).breadthFirst(key),
                expr -> expr instanceof Expr.Call call
                        && call.modifiers().window() == null
                        && FunctionTable.isAggregate(call.name()));
    }

    private static Iterable<Expr> operands(Expr expr) {
        if (expr instanceof Expr.Case choice) {
            return Iterables.concat(
                    choice.branches(),
                    List.of(choice.otherwise()),
                    Optional.ofNullable(choice.operand()).stream().toList());
        } else if (expr instanceof Expr.Operation operation) {
            return operation.operands();
        } else if (expr instanceof Expr.Cast cast) {
            return List.of(cast.operand());
        }
        return expr instanceof Expr.Call call && call.modifiers().window() == null ? call.arguments() : List.of();
    }

    /** The select item that a key names by number or by alias, or -1. */
    private int position(Expr key, Clause clause) {
        return queries.node(key.at(), () -> {
            if (key instanceof Expr.Literal literal
                    && literal.value() instanceof BigDecimal number
                    && number.scale() == 0) {
                if (number.signum() <= 0
                        || number.compareTo(BigDecimal.valueOf(scope.outputs().size())) > 0) {
                    throw new QueryFault(
                            ErrorKind.UNKNOWN_COLUMN,
                            "There is no select item " + number + " for " + clause.name(),
                            "Use a position from 1 to " + scope.outputs().size() + ".");
                }
                return number.intValue() - 1;
            }
            return in(clause).aliasPosition(key);
        });
    }

    private @Nullable Long count(String keyword, @Nullable Expr expr) {
        if (expr == null) {
            return null;
        }
        Expression count = Constants.exactIfPossible(in(Clause.plain(keyword)).value(expr));
        if (count.isNull() && expr instanceof Expr.Parameter) {
            return 0L;
        } else if (count.constant() instanceof BigDecimal number && count.type().isInteger() && number.signum() >= 0) {
            return number.min(MAX_LIMIT).longValue();
        }
        throw queries.locate(
                QueryFault.invalid(keyword + " needs a count", "Write a whole number, 0 or more."), expr.at());
    }

    private Expression condition(@Nullable Expr expr, Clause clause) {
        return expr == null ? Constant.TRUE : RowInSubquery.forFilter(in(clause).condition(expr));
    }

    private ExpressionAnalyser in(Clause clause) {
        return new ExpressionAnalyser(queries, scope, clause);
    }
}
