package io.unionread.catalog.spi;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LakeSource.Listing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Listings of snapshots. A snapshot never changes, so neither does what a filter leaves of one. */
public final class Listings {
    private static final int CACHED_FILES = 20_000;

    private Listings() {}

    /** Passes one statement's plans. It fails with STALE_PLAN if a branch or tag has moved between two that name it. */
    public static UnaryOperator<ScanPlan> newConsistencyCheck() {
        Map<List<Object>, Optional<Long>> seen = new HashMap<>();
        return plan -> {
            ScanRequest request = plan.request();
            Optional<Long> snapshot = Optional.ofNullable(plan.snapshotId());
            if (request.view() == TableView.LAKE
                    && !seen.computeIfAbsent(List.of(request.table().ref(), request.version()), any -> snapshot)
                            .equals(snapshot)) {
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        "The lake of %s changed between two references to it. Run the query again, or name a snapshot."
                                .formatted(request.table().name()));
            }
            return plan;
        };
    }

    /** A cache for one table, bounded by the number of files. */
    public static <K> Cache<K, Listing> newCache() {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(CACHED_FILES)
                .<K, Listing>weigher((key, listing) -> 100
                        + listing.splits().stream()
                                .mapToInt(p -> p.split().files().size())
                                .sum())
                .build();
    }
}
