package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.meaning.Derivation;
import io.unionread.sql.internal.meaning.Meaning;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.meaning.Misfit;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.views.Total.Kind;
import io.unionread.sql.type.SqlType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Answers one aggregate of a query from stored groups that are at least as fine. It fails with {@link Misfit}. */
final class RollUp {
    private final Aggregate query;
    private final Meanings meanings;
    private final Meaning input;
    private final Derivation derivation;
    private final BiFunction<Kind, String, @Nullable Total> totals;
    private final List<Symbol> storedKey;
    private final Symbol count;

    /** What is added up again, under the stored column's own symbol. */
    private final Map<Symbol, AggregateCall> combined = new LinkedHashMap<>();

    /** The calls that are made on the stored keys themselves. */
    private final Map<Symbol, AggregateCall> direct = new LinkedHashMap<>();

    private final Set<Symbol> used = new HashSet<>();

    /** @param totals finds a stored total by its kind, and the digest of its value */
    RollUp(
            Aggregate query,
            Meanings meanings,
            Derivation derivation,
            BiFunction<Kind, String, @Nullable Total> totals,
            List<Symbol> storedKey,
            Symbol count) {
        this.query = query;
        this.meanings = meanings;
        this.input = meanings.of(query.input());
        this.derivation = derivation;
        this.totals = totals;
        this.storedKey = storedKey;
        this.count = count;
    }

    Fit fit() {
        Expression residue = derivation.residue(input);
        Map<Symbol, Expression> keys = Maps.toMap(query.keys(), key -> derivation.of(input.column(key)));
        Map<Symbol, Expression> results = Maps.toMap(query.calls().keySet(), this::result);
        boolean sameGroups = direct.isEmpty()
                && query.sets().size() == 1
                && !storedKey.isEmpty()
                && keys.values().containsAll(storedKey);
        return new Fit(used, rows -> {
            Relation groups = rows.where(residue).extend(keys);
            if (!sameGroups) {
                groups = new Aggregate(
                        groups,
                        query.sets(),
                        ImmutableMap.<Symbol, AggregateCall>builder()
                                .putAll(combined)
                                .putAll(direct)
                                .build());
            }
            return PlanBuilder.project(groups, query.outputs(), results);
        });
    }

    private Expression result(Symbol output) {
        AggregateCall call = requireNonNull(query.calls().get(output));
        if (GroupCalls.isTotalled(call)) {
            Expression value = GroupCalls.value(call);
            if (value == null) {
                combined.put(count, PlanBuilder.aggregate("sum", SqlType.BIGINT, count));
                return GroupCalls.result(call, kind -> count);
            }
            String digest = meanings.term(value, input.columns()).digest();
            List<Total> stored = GroupCalls.totals(call, value).stream()
                    .map(kind -> totals.apply(kind, digest))
                    .toList();
            if (stored.stream().allMatch(Objects::nonNull)) {
                stored.forEach(total -> used.add(total.column()));
                return GroupCalls.result(call, kind -> combine(requireNonNull(totals.apply(kind, digest))));
            }
        }
        direct.put(output, GroupCalls.isGrouping(call) ? call : overKeys(call));
        return output;
    }

    private Symbol combine(Total total) {
        combined.put(total.column(), total.combining(total.column()));
        return total.column();
    }

    private AggregateCall overKeys(AggregateCall call) {
        Misfit missing = new Misfit("it does not keep " + ExpressionText.of(call));
        if (!GroupCalls.ignoresRepeats(call)) {
            throw missing;
        }
        try {
            return call.map(argument -> derivation.of(meanings.term(argument, input.columns())));
        } catch (Misfit e) {
            throw missing;
        }
    }
}
