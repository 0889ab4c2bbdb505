package io.unionread.catalog.spi;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.planner.spi.LakeSource.Listing;

/** Snapshots never change, so neither does what a filter leaves of one. */
public final class Listings {
    private static final int CACHED_FILES = 20_000;

    private Listings() {}

    /** For one table, bounded by the number of files. */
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
