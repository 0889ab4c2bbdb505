package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.meaning.Derivation;
import io.unionread.sql.internal.meaning.Digests;
import io.unionread.sql.internal.meaning.Meaning;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a view's query whose rows are stored. Its last column is a count of the rows that a stored row stands for. Under
 * a key, a row that counts 0 only hides those in lower layers.
 */
abstract sealed class Part permits GroupsPart, KeyedPart, BagPart {
    final PlanBuilder plans;
    final Meanings meanings;

    /** Of the rows that it is made from. */
    final Meaning meaning;

    /** The values of those rows that it keeps, by their digests. */
    final Map<String, Symbol> values = new LinkedHashMap<>();

    final Symbol count;

    Part(Relation rows, Meanings meanings, PlanBuilder plans) {
        this.plans = plans;
        this.meanings = meanings;
        this.meaning = meanings.of(rows);
        this.count = plans.symbol("rows", SqlType.BIGINT);
    }

    /** Keeps these columns of its rows, but none twice. */
    final void keep(List<Symbol> columns) {
        columns.forEach(column -> values.putIfAbsent(meaning.column(column).digest(), column));
    }

    /** Those of its files. */
    List<Symbol> columns() {
        return Stream.concat(values.values().stream(), Stream.of(count)).toList();
    }

    /** Equal for two parts only if the same files serve both. */
    String digest() {
        return Digests.of(key() == null ? "no key" : key().size(), meaning.rows(), values.keySet());
    }

    /** Its first columns, by which a layer hides rows below it; null if no layer does. */
    abstract @Nullable List<Symbol> key();

    /** Its rows, computed from the tables. */
    abstract Relation whole();

    /** The layer that brings the stored rows up to date; null if they are. */
    abstract @Nullable Relation changes(StoredPart stored, Deltas deltas);

    /** The stored rows that count, each once. */
    Relation live(StoredPart stored) {
        return PlanBuilder.where(stored.scan(), count, Operator.GREATER);
    }

    /** The rows as they are now, with at least the used columns. */
    abstract Relation current(StoredPart stored, Deltas deltas, Set<Symbol> used);

    /** The stored rows under one more layer, which is not stored. */
    final Relation overlaid(StoredPart stored, Relation layer) {
        Relation top = plans.share("changed rows", Limit.fence(layer));
        Relation rest = Limit.fence(plans.byKey(Join.Kind.ANTI, live(stored), top, requireNonNull(key())));
        return PlanBuilder.unionAll(
                top.outputs(), List.of(rest, Limit.fence(PlanBuilder.where(top, count, Operator.GREATER))));
    }

    /**
     * Null if the node is not about the same rows at all.
     *
     * @param needed those of the node's outputs that its query uses
     * @throws Misfit if it is, and cannot be answered
     */
    @Nullable
    Fit fit(Relation node, Set<Symbol> needed, Meanings ofQuery) {
        Meaning wanted = ofQuery.of(node);
        if (!wanted.sources().equals(meaning.sources())) {
            return null;
        }
        Derivation derivation = new Derivation(ofQuery, meaning, values);
        Expression residue = derivation.residue(wanted);
        Map<Symbol, Expression> outputs = Maps.toMap(
                Collections2.filter(node.outputs(), needed::contains), column -> derivation.of(wanted.column(column)));
        return new Fit(Set.copyOf(columns()), rows -> new Project(rows.where(residue), outputs));
    }
}
