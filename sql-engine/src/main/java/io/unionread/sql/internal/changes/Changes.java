package io.unionread.sql.internal.changes;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to one table.
 *
 * @param count how many records or rows tell of it; at least 1 if anything has
 * @param unit what is counted, for people
 * @param rows gives the difference for a scan of the table, under that scan's symbols
 */
public record Changes(long count, String unit, Function<Scan, SignedRows> rows) {
    /** The rows that came and those that went, of which either may be null. */
    static SignedRows sides(PlanBuilder plans, @Nullable Relation added, @Nullable Relation removed) {
        Symbol weight = plans.weight();
        List<Relation> sides = new ArrayList<>();
        if (added != null) {
            sides.add(added.extend(Map.of(weight, PlanBuilder.whole(1))));
        }
        if (removed != null) {
            sides.add(removed.extend(Map.of(weight, PlanBuilder.whole(-1))));
        }
        return new SignedRows(PlanBuilder.unionAll(sides.get(0).outputs(), sides), weight, removed != null);
    }
}
