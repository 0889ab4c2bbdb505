package io.unionread.planner.planning;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Partition;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LogSource.KvSnapshot;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One state of a table for references that are planned one after another. A bucket is pinned when the first of them
 * needs it, so that one which prunes asks about no more than it reads. It serves one thread at a time.
 */
public final class GrowingPin {
    private final Map<BucketId, Long> ends = new BucketMap<>();
    private final Map<BucketId, KvSnapshot> kvSnapshots = new HashMap<>();
    private final Instant time = Instant.now();
    private @Nullable List<Partition> partitions;
    private @Nullable LakeOffsets lake;
    private boolean knowsLake;
    private Map<List<Object>, Listing> lastListing = Map.of();

    /** The moment at which rows expire. */
    Instant time() {
        return time;
    }

    @Nullable
    LakeOffsets lake(Supplier<@Nullable LakeOffsets> now) {
        return knowsLake ? lake : now.get();
    }

    List<Partition> partitions(Supplier<List<Partition>> now) {
        return partitions == null ? now.get() : partitions;
    }

    /** References that ask the lake the same share their files, even if those are too many for the lake's own cache. */
    Listing listing(List<Object> question, Supplier<Listing> now) {
        Listing listing = lastListing.get(question);
        if (listing == null) {
            // The heap may not have room for both.
            forgetListing();
            listing = now.get();
            lastListing = Map.of(question, listing);
        }
        return listing;
    }

    void forgetListing() {
        lastListing = Map.of();
    }

    /** A new pin, with its buckets set back to where earlier references have seen them. */
    PinnedTable setBack(PinnedTable now) {
        if (ends.isEmpty() && kvSnapshots.isEmpty()) {
            return now;
        }
        Map<BucketId, Long> seen = new BucketMap<>();
        now.ends().forEach((bucket, end) -> seen.put(bucket, ends.getOrDefault(bucket, end)));
        Map<BucketId, KvSnapshot> snapshots = new HashMap<>(now.kvSnapshots());
        snapshots.replaceAll(kvSnapshots::getOrDefault);
        if (seen.keySet().stream()
                .anyMatch(bucket -> requireNonNull(seen.get(bucket))
                        < Math.max(
                                now.tailStart(bucket),
                                snapshots.containsKey(bucket)
                                        ? snapshots.get(bucket).offset()
                                        : 0))) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    "A snapshot of %s was taken while the query was planned. Run it again."
                            .formatted(now.table().name()));
        }
        return new PinnedTable(now.table(), now.lake(), now.partitions(), snapshots, seen, now.earliest());
    }

    /** Only for a plan that has succeeded, so that one that fails can start afresh. */
    void keep(PinnedTable pin, boolean withLake) {
        ends.putAll(pin.ends());
        kvSnapshots.putAll(pin.kvSnapshots());
        if (!pin.partitions().isEmpty() && partitions == null) {
            partitions = pin.partitions().values().stream()
                    .sorted(Comparator.comparing(Partition::name))
                    .toList();
        }
        if (withLake) {
            lake = pin.lake();
            knowsLake = true;
        }
    }
}
