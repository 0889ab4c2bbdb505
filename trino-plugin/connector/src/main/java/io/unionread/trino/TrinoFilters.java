package io.unionread.trino;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Trino's domains as the planner's, with each value in the class that {@link Domain} names for it. */
final class TrinoFilters {
    /** A longer list of values becomes one range, so that handles stay small. */
    private static final int MAX_VALUES = 1024;

    private TrinoFilters() {}

    /** What of a condition can prune. */
    static TupleDomain<ColumnHandle> usable(TupleDomain<ColumnHandle> condition) {
        return condition.filter((column, domain) -> canPrune(domain.getType())).simplify(MAX_VALUES);
    }

    private static boolean canPrune(Type type) {
        return !(type instanceof ArrayType || type instanceof MapType || type instanceof RowType);
    }

    /** Of {@link #usable} domains. */
    static Filter toFilter(TupleDomain<ColumnHandle> domains) {
        Map<String, Domain> byName = new HashMap<>();
        domains.getDomains().orElse(Map.of()).forEach((column, domain) -> {
            List<Range> ranges = domain.getValues().getRanges().getOrderedRanges().stream()
                    .map(TrinoFilters::range)
                    .toList();
            byName.put(((FlussColumnHandle) column).name(), new Domain(ranges, domain.isNullAllowed()));
        });
        return new Filter(byName);
    }

    private static Range range(io.trino.spi.predicate.Range range) {
        return new Range(
                range.getLowValue()
                        .map(low -> TrinoValues.read(range.getType(), low))
                        .orElse(null),
                range.isLowInclusive(),
                range.getHighValue()
                        .map(high -> TrinoValues.read(range.getType(), high))
                        .orElse(null),
                range.isHighInclusive());
    }
}
