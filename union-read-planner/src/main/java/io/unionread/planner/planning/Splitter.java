package io.unionread.planner.planning;

import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.LogRange;
import io.unionread.planner.Partition;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import io.unionread.planner.spi.LogSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts one scan of a pinned table into splits. */
final class Splitter {
    private final LogSource log;
    private final LakeSource lake;
    private final GrowingPin seen;
    private final PinnedTable pin;
    private final TableDef table;
    private final List<Partition> partitions;
    private final PendingScan scan;
    private final @Nullable Fallback fallback;
    private final boolean repeatsKeys;
    private final List<BucketId> buckets;

    private final List<Split> splits = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private Listing listing = Listing.NONE;

    /** @param repeatsKeys whether the lake may hold older rows of a key beside its newest */
    Splitter(
            LogSource log,
            LakeSource lake,
            GrowingPin seen,
            PinnedTable pin,
            List<Partition> partitions,
            PendingScan scan,
            @Nullable Fallback fallback,
            boolean repeatsKeys) {
        this.repeatsKeys = repeatsKeys;
        this.log = log;
        this.lake = lake;
        this.seen = seen;
        this.pin = pin;
        this.table = pin.table();
        this.partitions = scan.view() == TableView.LAKE ? List.of() : partitions;
        this.scan = scan;
        this.fallback = fallback;
        this.buckets = scan.pruner().buckets(this.partitions);
    }

    ScanPlan plan() {
        Long snapshotId = scan.usesLake() && pin.lake() != null ? pin.lake().snapshotId() : null;
        if (scan.view() == TableView.LAKE) {
            listLake().forEach(placed -> splits.add(placed.split()));
            snapshotId = listing.snapshotId();
        } else if (scan.view() == TableView.CHANGELOG) {
            splits.addAll(new ChangelogRanges(log, pin, scan.request().filter()).of(buckets));
        } else if (!table.hasPrimaryKey()) {
            if (snapshotId == null) {
                buckets.forEach(this::addRetainedLog);
            } else {
                addLogUnion();
            }
        } else if (!scan.usesLake()) {
            buckets.forEach(bucket -> KeyUnion.whole(pin, bucket).ifPresent(splits::add));
        } else {
            boolean needsLake = snapshotId != null
                    && (fallback == null || !table.partitionKey().isEmpty());
            splits.addAll(new KeyUnion(log, pin, scan.pruner(), fallback)
                    .splits(buckets, needsLake ? listLake() : List.of()));
            if (fallback != null) {
                warnings.add(fallback.warning(table));
                snapshotId = splits.stream().anyMatch(LakeSplit.class::isInstance) ? snapshotId : null;
            }
        }
        return assemble(snapshotId);
    }

    private List<PlacedSplit> listLake() {
        Version version = scan.request().version();
        Filter filter = scan.request().filter();
        if (pin.lake() == null || !(version instanceof Version.Current || scan.past() != null)) {
            listing = lake.list(table, version, filter);
        } else {
            long id = pin.lake().snapshotId();
            boolean newest = repeatsKeys && scan.merges();
            listing = seen.listing(
                    List.of(table.ref(), id, filter, newest),
                    () -> newest ? lake.listNewestRows(table, id, filter) : lake.listPinned(table, id, filter));
        }
        List<PlacedSplit> kept = scan.pruner().kept(listing.splits());
        if (kept.size() < listing.splits().size()) {
            // The pin lasts as long as the statement, and would hold files that no plan does.
            seen.forgetListing();
        }
        return kept;
    }

    private void addRetainedLog(BucketId bucket) {
        if (pin.earliest(bucket) < pin.end(bucket)) {
            long start = scan.past() == null ? LogRange.EARLIEST : pin.earliest(bucket);
            splits.add(new LogRange(table.ref(), bucket, start, pin.end(bucket), false));
            if (start > 0 && scan.mode() == ReadMode.DISABLED && warnings.isEmpty()) {
                warnings.add("Rows of %s that have expired since %s are missing: %s."
                        .formatted(table.name(), scan.past(), TimeTravel.expired(pin, bucket)));
            }
        }
    }

    private void addLogUnion() {
        if (scan.view() == TableView.WHOLE) {
            listLake().forEach(placed -> splits.add(placed.split()));
        }
        for (BucketId bucket : buckets) {
            if (pin.tailTruncated(bucket)) {
                throw new UnionReadException(
                        ErrorKind.DATA_LOSS,
                        ("Cannot read %s%s: %s. They are in neither place. Query %1$s$lake for what was tiered, or use"
                                        + " mode 'disabled' for what Fluss still holds.")
                                .formatted(table.name(), scan.view().suffix(), pin.describeGap(bucket)));
            }
            if (pin.tailLength(bucket) > 0) {
                splits.add(new LogRange(table.ref(), bucket, pin.tailStart(bucket), pin.end(bucket), false));
            }
        }
    }

    private ScanPlan assemble(@Nullable Long snapshotId) {
        Map<Long, String> names = new HashMap<>();
        buckets.forEach(b -> names.put(b.partitionId(), pin.partition(b).name()));
        long files = splits.stream()
                .mapToLong(s -> s instanceof LakeSplit split ? split.files().size() : 0)
                .sum();
        ScanPlan.Pruning pruning = new ScanPlan.Pruning(
                (int) partitions.stream().filter(scan.pruner()::keeps).count(),
                partitions.size(),
                buckets.size(),
                partitions.stream().mapToInt(Partition::bucketCount).sum(),
                files,
                listing.allFiles());
        return new ScanPlan(
                scan.request(),
                scan.mode(),
                snapshotId,
                fallback == null ? null : fallback.reason(),
                splits,
                pruning,
                names,
                warnings);
    }
}
