package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.changes.SignedRows;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.WindowCall;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How filters, projections, unions and joins change when their tables do. It uses only the tables' present rows. */
final class Deltas {
    private final PlanBuilder plans;
    private final Function<Scan, @Nullable SignedRows> logged;
    private final BiFunction<Scan, Deltas, @Nullable SignedRows> complete;

    /**
     * Both give null for a table that has not changed.
     *
     * @param logged a scan's changes as its table tells them
     * @param complete the same with all before-images
     */
    Deltas(
            PlanBuilder plans,
            Function<Scan, @Nullable SignedRows> logged,
            BiFunction<Scan, Deltas, @Nullable SignedRows> complete) {
        this.plans = plans;
        this.logged = logged;
        this.complete = complete;
    }

    static Deltas none(PlanBuilder plans) {
        return new Deltas(plans, scan -> null, (scan, deltas) -> null);
    }

    @Nullable
    SignedRows asLogged(Scan scan) {
        return logged.apply(scan);
    }

    /** Null if none of the node's tables has changed. */
    @Nullable
    SignedRows of(Relation node) {
        if (node instanceof Scan scan) {
            return complete.apply(scan, this);
        }
        List<@Nullable SignedRows> inputs = node.inputs().stream().map(this::of).toList();
        if (inputs.stream().allMatch(Objects::isNull)) {
            return null;
        } else if (node instanceof Join join) {
            return join(join, shared(inputs.get(0), join.left()), shared(inputs.get(1), join.right()));
        } else if (node instanceof SetOperation union) {
            return union(union, inputs);
        }
        SignedRows input = requireNonNull(inputs.get(0));
        Relation rows = node.map(any -> input.rows(), UnaryOperator.identity());
        if (node instanceof Project project) {
            rows = new Project(
                    input.rows(),
                    ImmutableMap.<Symbol, Expression>builder()
                            .putAll(project.columns())
                            .put(input.weight(), input.weight())
                            .build());
        }
        return new SignedRows(rows, input.weight(), input.subtracts());
    }

    private static List<Symbol> with(List<Symbol> columns, Symbol weight) {
        return Stream.concat(columns.stream(), Stream.of(weight)).toList();
    }

    private SignedRows union(SetOperation union, List<@Nullable SignedRows> inputs) {
        List<Relation> operands = new ArrayList<>();
        boolean subtracts = false;
        for (int i = 0; i < inputs.size(); i++) {
            SignedRows input = inputs.get(i);
            if (input != null) {
                operands.add(input.rows().select(with(union.operands().get(i).outputs(), input.weight())));
                subtracts |= input.subtracts();
            }
        }
        Symbol weight = plans.weight();
        return new SignedRows(
                new SetOperation(union.operator(), operands, with(union.outputs(), weight)), weight, subtracts);
    }

    private @Nullable SignedRows shared(@Nullable SignedRows delta, Relation of) {
        return delta == null
                ? null
                : new SignedRows(
                        plans.share("changes", delta.rows().select(with(of.outputs(), delta.weight()))),
                        delta.weight(),
                        delta.subtracts());
    }

    /** The left's changes meet the right as it is, and the right's changes meet the left as it was. */
    private SignedRows join(Join join, @Nullable SignedRows left, @Nullable SignedRows right) {
        Symbol weight = plans.weight();
        List<Relation> terms = new ArrayList<>();
        if (left != null) {
            terms.add(joined(join.kind(), left.rows(), join.right(), join).extend(Map.of(weight, left.weight())));
        }
        if (right != null) {
            Symbol had = plans.weight();
            Relation before = join.left().extend(Map.of(had, PlanBuilder.whole(1)));
            if (left != null) {
                before = PlanBuilder.unionAll(
                        before.outputs(),
                        List.of(before, left.rows().extend(Map.of(had, times(left.weight(), PlanBuilder.whole(-1))))));
            }
            if (join.kind() == Join.Kind.LEFT) {
                Symbol id = plans.symbol("row", SqlType.BIGINT);
                WindowCall numbering =
                        new WindowCall(PlanBuilder.aggregate("row_number", SqlType.BIGINT), List.of(), List.of(), null);
                before = plans.share(
                        "affected rows",
                        new Window(joined(Join.Kind.SEMI, before, right.rows(), join), Map.of(id, numbering)));
                terms.add(unmatched(join, before, id, had, right, weight));
            }
            terms.add(joined(Join.Kind.INNER, before, right.rows(), join)
                    .extend(Map.of(weight, times(had, right.weight()))));
        }
        boolean subtracts = right == null
                ? requireNonNull(left).subtracts()
                : left != null || right.subtracts() || join.kind() == Join.Kind.LEFT;
        return new SignedRows(PlanBuilder.unionAll(with(join.outputs(), weight), terms), weight, subtracts);
    }

    /** The rows with NULLs that come because a left row has lost its last partner, or go because it has won its first. */
    private Relation unmatched(Join join, Relation affected, Symbol id, Symbol had, SignedRows right, Symbol weight) {
        Symbol row = plans.symbol("row", SqlType.BIGINT);
        Symbol now = plans.symbol("partners", SqlType.BIGINT);
        Symbol won = plans.symbol("won", SqlType.BIGINT);
        Relation partners = PlanBuilder.unionAll(
                List.of(row, now, won),
                List.of(
                        joined(Join.Kind.INNER, affected, join.right(), join)
                                .extend(Map.of(row, id, now, PlanBuilder.whole(1), won, PlanBuilder.whole(0))),
                        joined(Join.Kind.INNER, affected, right.rows(), join)
                                .extend(Map.of(row, id, now, PlanBuilder.whole(0), won, right.weight()))));
        Relation counts = new Aggregate(
                partners,
                List.of(List.of(row)),
                Maps.toMap(List.of(now, won), column -> PlanBuilder.aggregate("sum", SqlType.BIGINT, column)));
        Map<Symbol, Expression> padding = PlanBuilder.nulls(join.right().outputs());
        padding.put(
                weight,
                times(
                        had,
                        PlanBuilder.call(
                                "unmatched",
                                SqlType.BIGINT,
                                "CAST($1 = 0 AS BIGINT) - CAST($1 = $2 AS BIGINT)",
                                now,
                                won)));
        Relation rows = new Join(Join.Kind.INNER, affected, counts, new Comparison(Operator.EQUAL, id, row), false);
        return PlanBuilder.where(
                PlanBuilder.project(rows, with(join.outputs(), weight), padding), weight, Operator.NOT_EQUAL);
    }

    private static Relation joined(Join.Kind kind, Relation left, Relation right, Join model) {
        return new Join(kind, left, right, model.condition(), false);
    }

    private static Expression times(Expression first, Expression second) {
        return PlanBuilder.call("*", SqlType.BIGINT, "$1 * $2", first, second);
    }
}
