package io.unionread.sql.internal.analysis;

import io.unionread.sql.internal.function.FunctionTable;
import io.unionread.sql.internal.function.Functions;
import io.unionread.sql.internal.function.Signature;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.DateCasts;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.WindowCall;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.Tokens;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/** Analyses a call: where aggregates and windows may stand, and the OVER clause. */
final class CallAnalyser {
    private static final Set<String> BY_LAST_ARGUMENT = Set.of("min", "max", "min_by", "max_by");
    private static final Set<String> ADDING = Set.of("sum", "sum0", "avg");
    private static final Set<String> LISTS = Set.of("array_agg", "collect_list", "group_array");
    private static final Set<String> SETS = Set.of("collect_set", "group_uniq_array");
    private static final Set<String> WITH_DEFAULT = Set.of("lag", "lead");

    private final ExpressionAnalyser expressions;
    private final Functions functions;

    CallAnalyser(ExpressionAnalyser expressions) {
        this.expressions = expressions;
        this.functions = expressions.analysis().functions();
    }

    Expression analyse(Expr.Call call) {
        String name = call.name();
        List<Expr> arguments = StarCalls.arguments(call, expressions.scope());
        EachPosition positions = EachPosition.of(expressions.analysis(), name);
        if (positions != null) {
            return positions.results(aggregate(
                    call,
                    Signature.Role.AGGREGATE,
                    (values, order) ->
                            positions.collect(values, call.modifiers().distinct(), order)));
        }
        Signature.Role role = FunctionTable.role(name);
        expressions.analysis().addCall(name);
        if (name.startsWith("grouping") && role != Signature.Role.SCALAR) {
            return grouping(call);
        } else if (isOrderedSet(call)) {
            // With DISTINCT, DuckDB orders by nothing but the value itself.
            Expr.Modifiers given = call.modifiers();
            Expr.Call all = new Expr.Call(
                    call.at(),
                    SETS.contains(name) ? "collect_list" : name,
                    arguments,
                    new Expr.Modifiers(false, given.order(), given.ignoreNulls(), given.window()));
            return functions.call("array_distinct", List.of(analyse(all)));
        } else if (role != Signature.Role.SCALAR) {
            return aggregate(call, role, (values, order) -> function(call, values, order));
        } else if (!call.modifiers().isEmpty()) {
            throw QueryFault.invalid(
                    name + " is not an aggregate or window function", "Leave out DISTINCT, ORDER BY and OVER.");
        } else if (name.equals("bitmap_count")
                && arguments.size() == 1
                && arguments.get(0) instanceof Expr.Call union
                && union.name().equals("bitmap_union")) {
            // Counting need not build the bitmap.
            return analyse(new Expr.Call(union.at(), "bitmap_union_count", union.arguments(), union.modifiers()));
        } else if (IntervalCalls.takes(call)) {
            return new IntervalCalls(expressions, functions).analyse(call);
        } else if (arguments.size() > 1
                && arguments.get(0) instanceof Expr.Lambda lambda
                && LambdaCalls.takesLambda(name)) {
            return new LambdaCalls(expressions, functions)
                    .withLambda(name, lambda, expressions.values(arguments.subList(1, arguments.size())));
        }
        return functions.call(name, expressions.values(arguments));
    }

    private static boolean isOrderedSet(Expr.Call call) {
        return call.arguments().size() == 1
                && !call.modifiers().order().isEmpty()
                && (SETS.contains(call.name()) || (call.modifiers().distinct() && LISTS.contains(call.name())));
    }

    private Expression grouping(Expr.Call call) {
        Steps steps = expressions.scope().steps();
        List<Expression> keys = expressions.in(expressions.clause().inside(false)).values(call.arguments()).stream()
                .<Expression>map(steps::key)
                .filter(Objects::nonNull)
                .toList();
        if (!expressions.clause().allowsAggregates()
                || !call.modifiers().isEmpty()
                || keys.size() < call.arguments().size()) {
            throw QueryFault.invalid(
                    call.name() + " cannot be used like this", "Give it keys of GROUP BY, after the grouping.");
        }
        return steps.addAggregate(functions.aggregate(call.name(), keys, false, List.of(), false));
    }

    /** @param meaning gives the function, from the arguments and their order */
    private Symbol aggregate(
            Expr.Call call, Signature.Role role, BiFunction<List<Expression>, List<SortKey>, AggregateCall> meaning) {
        Expr.Modifiers modifiers = call.modifiers();
        Expr.Window window = modifiers.window();
        Clause clause = expressions.clause();
        if (window == null && role == Signature.Role.WINDOW) {
            throw QueryFault.invalid(call.name() + " needs a window", "Add OVER (ORDER BY ...).");
        } else if (expressions.lambdaDepth() > 0
                || !(window == null ? clause.allowsAggregates() : clause.allowsWindows())) {
            throw QueryFault.invalid(
                    (window == null ? "Aggregate" : "Window") + " function " + call.name() + " is not allowed in "
                            + (expressions.lambdaDepth() > 0 ? "a lambda" : clause.name()),
                    "Compute it in a subquery, or filter with " + (window == null ? "HAVING." : "QUALIFY."));
        } else if (role == Signature.Role.WINDOW
                ? modifiers.distinct() || !modifiers.order().isEmpty()
                : modifiers.ignoreNulls()) {
            throw QueryFault.invalid(call.name() + " takes only arguments between its parentheses", "Remove the rest.");
        }
        ExpressionAnalyser inside = expressions.in(clause.inside(window != null));
        Scope scope = expressions.scope();
        int ungrouped = scope.ungrouped().size();
        AggregateCall function = meaning.apply(inside.values(call.arguments()), orderBy(inside, modifiers.order()));
        if (window != null) {
            return scope.steps().addWindow(over(function, inside, resolve(window, 0)));
        }
        scope.cover(ungrouped);
        return scope.steps().addAggregate(function);
    }

    private AggregateCall function(Expr.Call call, List<Expression> given, List<SortKey> order) {
        String name = call.name();
        List<Expression> arguments = new ArrayList<>(given);
        int last = given.size() - 1;
        if (ADDING.contains(name)) {
            arguments.replaceAll(DateCasts::measured);
        } else if (WITH_DEFAULT.contains(name) && given.size() == 3) {
            arguments.set(last, spelled(given.get(last), given.get(0).type()));
        }
        return keyed(
                functions,
                name,
                arguments,
                call.modifiers().distinct(),
                order,
                call.modifiers().ignoreNulls());
    }

    /** An aggregate. One that picks the least or greatest value does so by the key of a sort. */
    static AggregateCall keyed(
            Functions functions,
            String name,
            List<Expression> given,
            boolean distinct,
            List<SortKey> order,
            boolean ignoreNulls) {
        List<Expression> arguments = new ArrayList<>(given);
        if (BY_LAST_ARGUMENT.contains(name) && !given.isEmpty()) {
            int last = given.size() - 1;
            Expression key = Comparisons.sortKey(given.get(last), true);
            if (name.endsWith("_by")) {
                arguments.set(last, key);
            } else if (given.size() == 1 && !key.equals(given.get(0))) {
                return functions.aggregate(name + "_by", List.of(given.get(0), key), distinct, order, ignoreNulls);
            }
        }
        return functions.aggregate(name, arguments, distinct, order, ignoreNulls);
    }

    /** A text constant as the number or date that it spells, if it spells one. Other values stay as they are. */
    private Expression spelled(Expression value, SqlType type) {
        if (!(value.constant() instanceof String) || !(type.isNumber() || type.isDated())) {
            return value;
        }
        Expression converted = expressions.analysis().casts().implicit(value, type);
        return converted.constant() == null || converted.isNull() ? value : converted;
    }

    private Expr.Window resolve(Expr.Window window, int depth) {
        if (window.base() == null) {
            return window;
        }
        Map<String, Expr.Window> windows = expressions.scope().windows();
        Expr.Window named = windows.get(window.base());
        if (named == null || depth > Math.min(windows.size(), Tokens.MAX_NESTING)) {
            throw QueryFault.invalid("Unknown window '" + window.base() + "'", "Define it with WINDOW name AS (...).");
        }
        Expr.Window base = resolve(named, depth + 1);
        return new Expr.Window(
                null,
                window.partition().isEmpty() ? base.partition() : window.partition(),
                window.order().isEmpty() ? base.order() : window.order(),
                window.frame() == null ? base.frame() : window.frame());
    }

    private static WindowCall over(AggregateCall function, ExpressionAnalyser inside, Expr.Window window) {
        Expr.Frame frame = window.frame();
        return new WindowCall(
                function,
                inside.values(window.partition()),
                orderBy(inside, window.order()),
                frame == null
                        ? null
                        : new WindowCall.Frame(frame.unit(), bound(inside, frame.start()), bound(inside, frame.end())));
    }

    private static WindowCall.Bound bound(ExpressionAnalyser inside, Expr.Bound bound) {
        Expr offset = bound.offset();
        if (offset == null) {
            return new WindowCall.Bound(null, null, bound.words());
        }
        Expr amount = offset instanceof Expr.Interval interval ? interval.amount() : offset;
        return new WindowCall.Bound(
                Constants.integer(inside.value(amount), "The offset of a window frame", 0, Integer.MAX_VALUE),
                offset instanceof Expr.Interval interval ? interval.unit().name() : null,
                bound.words());
    }

    private static List<SortKey> orderBy(ExpressionAnalyser inside, List<Expr.SortKey> keys) {
        return keys.stream()
                .map(key -> new SortKey(
                        Comparisons.sortKey(inside.value(key.key()), key.nullsFirst() != key.descending()),
                        key.descending(),
                        key.nullsFirst()))
                .toList();
    }
}
