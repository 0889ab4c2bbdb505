package io.unionread.planner;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows of another split that {@code table.kv.ttl} has not expired. Fluss records no expiry in its log or its lake.
 *
 * @param column the table's time column. A row whose time is NULL never expires.
 * @param cutoff in milliseconds since 1970; a row of that time or earlier has expired
 * @param zone the id of the zone in which Fluss's servers read a TIMESTAMP, or null if it is not known
 */
public record Unexpired(
        Split split, String column, long cutoff, @Nullable String zone) implements Split {
    /** The catalog property that gives the zone. */
    public static final String ZONE_KEY = "fluss.union_read.server_time_zone";

    /** The split that reads the rows, expired or not. */
    public static Split unwrap(Split split) {
        return split instanceof Unexpired unexpired ? unexpired.split : split;
    }

    /** Changes the split that reads the rows, and keeps any expiry. */
    public static Split within(Split split, UnaryOperator<Split> change) {
        return split instanceof Unexpired kept
                ? new Unexpired(change.apply(kept.split), kept.column, kept.cutoff, kept.zone)
                : change.apply(split);
    }

    @Override
    public TableRef table() {
        return split.table();
    }
}
