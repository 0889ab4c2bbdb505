package io.unionread.sql.internal.meaning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.unionread.sql.internal.plan.Symbol;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A relation as the product of some sources, less the rows that fail some conditions. Neither comes in any order.
 *
 * @param sources the digests of tables, and of steps that cannot be taken apart
 * @param conditions by digest
 *
 */
public record Meaning(SortedSet<String> sources, SortedMap<String, Term> conditions, Map<Symbol, Term> columns) {
    static Meaning of(String source, Map<Symbol, Term> columns) {
        return new Meaning(ImmutableSortedSet.of(source), ImmutableSortedMap.of(), columns);
    }

    /** The digest of which rows it has. */
    public String rows() {
        return Digests.of(sources, conditions.keySet());
    }

    public Term column(Symbol symbol) {
        return requireNonNull(columns.get(symbol));
    }

    Meaning withColumns(Map<Symbol, Term> others) {
        return new Meaning(sources, conditions, others);
    }

    Meaning where(Collection<Term> more) {
        SortedMap<String, Term> all = new TreeMap<>(conditions);
        more.forEach(condition -> all.put(condition.digest(), condition));
        return new Meaning(sources, all, columns);
    }

    Meaning times(Meaning other) {
        Map<Symbol, Term> both = new HashMap<>(columns);
        both.putAll(other.columns);
        return new Meaning(new TreeSet<>(Sets.union(sources, other.sources)), conditions, both)
                .where(other.conditions.values());
    }
}
