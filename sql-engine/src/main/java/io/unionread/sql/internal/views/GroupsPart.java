package io.unionread.sql.internal.views;

import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.changes.SignedRows;
import io.unionread.sql.internal.meaning.Derivation;
import io.unionread.sql.internal.meaning.Digests;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.views.Total.Kind;
import io.unionread.sql.type.SqlType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups of an aggregate, with running totals from which its calls, and those of coarser groupings, are computed. */
final class GroupsPart extends Part {
    /** Up to so many groups are sooner all added up again than joined with the changes. */
    private static final long FEW_GROUPS = 10_000;

    private record TotalKey(Kind kind, String value) {}

    private final Relation input;

    /** The keys, and the values that are totalled, from the input's columns. */
    private final Map<Symbol, Expression> computed = new LinkedHashMap<>();

    private final Map<TotalKey, Total> totals = new LinkedHashMap<>();

    GroupsPart(Aggregate aggregate, Meanings meanings, PlanBuilder plans) {
        super(aggregate.input(), meanings, plans);
        this.input = aggregate.input();
        aggregate.keys().forEach(this::addKey);
        Map<String, Symbol> totalled = new HashMap<>();
        for (AggregateCall call : aggregate.calls().values()) {
            Expression value = GroupCalls.isTotalled(call) ? GroupCalls.value(call) : null;
            if (value != null) {
                Symbol argument = totalled.computeIfAbsent(digest(value), any -> compute(value));
                for (Kind kind : GroupCalls.totals(call, value)) {
                    String name = kind.name().toLowerCase(Locale.ROOT) + "(" + argument.name() + ")";
                    totals.computeIfAbsent(
                            new TotalKey(kind, digest(value)),
                            any -> new Total(kind, argument, plans.symbol(name, kind.type(value.type()))));
                }
            } else if (GroupCalls.needsDistinctValues(call)) {
                call.arguments().forEach(this::addKey);
            }
        }
    }

    private void addKey(Expression value) {
        values.computeIfAbsent(digest(value), any -> compute(value));
        PlanBuilder.signsOfZeros(value).ifPresent(this::addKey);
    }

    private String digest(Expression value) {
        return meanings.term(value, meaning.columns()).digest();
    }

    private Symbol compute(Expression value) {
        Symbol symbol = plans.symbol(ExpressionText.of(value), value.type());
        computed.put(symbol, value);
        return symbol;
    }

    @Override
    List<Symbol> columns() {
        return Stream.of(key(), totals.values().stream().map(Total::column).toList(), List.of(count))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    String digest() {
        return Digests.of(
                "groups",
                super.digest(),
                totals.keySet().stream()
                        .map(total -> total.kind() + total.value())
                        .toList());
    }

    @Override
    List<Symbol> key() {
        return List.copyOf(values.values());
    }

    @Override
    Relation whole() {
        return grouped(new Project(input, computed));
    }

    private Relation grouped(Relation rows) {
        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        totals.values().forEach(total -> calls.put(total.column(), total.ofRows()));
        calls.put(count, PlanBuilder.aggregate("count", SqlType.BIGINT));
        return new Aggregate(rows, List.of(key()), calls);
    }

    /** A group whose totals cannot be trusted counts -1 in it, until it is {@linkplain #recomputed recomputed}. */
    @Override
    @Nullable
    Relation changes(StoredPart stored, Deltas deltas) {
        SignedRows delta = deltas.of(input);
        return delta == null ? null : merge(Set.copyOf(columns()), "-1").touched(live(stored), values(delta));
    }

    /** A layer in which the groups that count -1 are computed from the tables. */
    Relation recomputed(Relation layer) {
        Relation rows = plans.byKey(
                Join.Kind.SEMI, new Project(input, computed), PlanBuilder.where(layer, count, Operator.LESS), key());
        return PlanBuilder.unionAll(
                columns(), List.of(PlanBuilder.where(layer, count, Operator.AT_LEAST), grouped(rows)));
    }

    /** It fails, before its first row, if a total cannot be trusted. */
    @Override
    Relation current(StoredPart stored, Deltas deltas, Set<Symbol> used) {
        SignedRows delta = deltas.of(input);
        if (delta == null) {
            return Limit.fence(live(stored));
        }
        GroupMerge merge =
                merge(used, "error('A value that was removed may have mattered to an extreme, or to a sum of floats')");
        if (stored.rows() > FEW_GROUPS) {
            return overlaid(stored, merge.touched(live(stored), values(delta)));
        }
        return plans.share(
                "groups",
                Limit.fence(PlanBuilder.where(merge.all(live(stored), values(delta)), count, Operator.GREATER)));
    }

    private GroupMerge merge(Set<Symbol> used, String ifUntrusted) {
        return new GroupMerge(
                plans,
                key(),
                totals.values().stream()
                        .filter(total -> used.contains(total.column()))
                        .toList(),
                count,
                ifUntrusted);
    }

    private SignedRows values(SignedRows delta) {
        Map<Symbol, Expression> columns = new LinkedHashMap<>(computed);
        columns.put(delta.weight(), delta.weight());
        return new SignedRows(new Project(delta.rows(), columns), delta.weight(), delta.subtracts());
    }

    @Override
    @Nullable
    Fit fit(Relation node, Set<Symbol> needed, Meanings ofQuery) {
        if (!(node instanceof Aggregate aggregate)
                || !ofQuery.of(aggregate.input()).sources().equals(meaning.sources())) {
            return null;
        }
        return new RollUp(
                        aggregate,
                        ofQuery,
                        new Derivation(ofQuery, meaning, values),
                        (kind, value) -> totals.get(new TotalKey(kind, value)),
                        key(),
                        count)
                .fit();
    }
}
