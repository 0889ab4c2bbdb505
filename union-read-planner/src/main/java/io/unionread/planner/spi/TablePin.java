package io.unionread.planner.spi;

import io.unionread.planner.LogRange;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Fluss table that is pinned before it is known what will be read of it. All its answers concern that one state. Where
 * they depend on the read mode, {@code withLake} says whether the table is a union with its lake, or Fluss alone.
 */
public interface TablePin {
    /** As a catalog plans them. A KV snapshot that is newer than the pin makes that fail with STALE_PLAN. */
    List<ScanPlan> plan(List<ScanRequest> requests);

    /** @param earlier a position of the same table, which saves asking about the buckets that have not moved; or null */
    LogPosition position(boolean withLake, @Nullable LogPosition earlier);

    /**
     * The changelog ranges that lead from an earlier position's rows to the pinned ones.
     *
     * @throws ChangesUnknown if rows may have come or gone in any other way, or if the ranges have expired
     */
    List<LogRange> changesSince(boolean withLake, LogPosition earlier);

    /** Whether those ranges hold each row that an update replaced. Otherwise they tell only each key's last row. */
    boolean hasBeforeImages(boolean withLake);
}
