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
import java.util.Objects;

/** Listings of snapshots. A snapshot never changes, so neither does what a filter leaves of one. */
public final class Listings {
    private static final int CACHED_FILES = 20_000;

    private Listings() {}

    /** Fails with STALE_PLAN if a branch or tag has moved between two of one statement's plans that name it. */
    public static List<ScanPlan> checkConsistent(List<ScanPlan> plans) {
        Map<List<Object>, ScanPlan> first = new HashMap<>();
        for (ScanPlan plan : plans) {
            ScanRequest request = plan.request();
            ScanPlan earlier = request.view() == TableView.LAKE
                    ? first.putIfAbsent(List.of(request.table().ref(), request.version()), plan)
                    : null;
            if (earlier != null && !Objects.equals(earlier.snapshotId(), plan.snapshotId())) {
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        "The lake of %s changed between two references to it. Run the query again, or name a snapshot."
                                .formatted(request.table().name()));
            }
        }
        return plans;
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
