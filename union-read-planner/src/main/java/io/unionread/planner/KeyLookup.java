package io.unionread.planner;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;

/**
 * Rows of a primary-key table that Fluss can be asked for by key. Unlike a {@link Split} it pins nothing: it gives the
 * rows as they are when it is read. So a statement that uses it must not read the table in any other way.
 *
 * @param plan what was asked for and what was pruned. It has no splits.
 * @param columns the primary key without the partition columns, or the bucket key if that is a prefix of it
 * @param keys values of those columns, as in a {@link Domain}, by the bucket that holds their rows
 * @param firstRows if not 0, it stands for so many rows of one bucket, whatever their keys. There are no columns then.
 */
public record KeyLookup(ScanPlan plan, List<String> columns, Map<BucketId, List<List<Object>>> keys, int firstRows) {

    public KeyLookup {
        columns = List.copyOf(columns);
        keys = ImmutableSortedMap.copyOf(keys);
    }

    public TableDef table() {
        return plan.request().table();
    }

    /** Whether a key can have many rows. */
    public boolean byPrefix() {
        return columns.size() < table().physicalKey().size();
    }

    /** The line that follows the plan's in EXPLAIN. */
    public String explain() {
        if (firstRows > 0) {
            return "  LOOKUP        the first %s of 1 bucket of Fluss".formatted(PlanText.count(firstRows, "row"));
        }
        int count = keys.values().stream().mapToInt(List::size).sum();
        return "  LOOKUP        %s by %s (%s), in %s of Fluss"
                .formatted(
                        PlanText.count(count, "look-up"),
                        byPrefix() ? "key prefix" : "primary key",
                        String.join(", ", columns),
                        PlanText.count(keys.size(), "bucket"));
    }
}
