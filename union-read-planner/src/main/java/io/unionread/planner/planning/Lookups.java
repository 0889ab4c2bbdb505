package io.unionread.planner.planning;

import com.google.common.collect.Maps;
import io.unionread.planner.BucketId;
import io.unionread.planner.Filter;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.Partition;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Decides whether Fluss's own store can answer a scan by key, with just the rows that the union has. */
final class Lookups {

    /** A server builds its answer whole, on its heap. */
    private static final int MAX_FIRST_ROWS = 200;

    private final LogSource log;
    private final PendingScan scan;
    private final TableDef table;
    private final Pruner pruner;
    private final Function<PinnedTable, DroppedPartitions.Summary> dropped;

    Lookups(LogSource log, PendingScan scan, Function<PinnedTable, DroppedPartitions.Summary> dropped) {
        this.log = log;
        this.scan = scan;
        this.table = scan.request().table();
        this.pruner = scan.pruner();
        this.dropped = dropped;
    }

    Optional<KeyLookup> plan(long limit) {
        // Mode 'required' is a demand to read the lake, or to fail.
        if (!table.hasPrimaryKey()
                || scan.view() != TableView.WHOLE
                || !(scan.request().version() instanceof Version.Current)
                || (scan.mode() == ReadMode.REQUIRED && table.hasLake())
                || log.rowTtl(table).isPresent()) {
            return Optional.empty();
        }
        if (0 < limit && limit <= MAX_FIRST_ROWS && scan.request().filter().equals(Filter.ALL)) {
            return firstRows((int) limit);
        }
        List<String> key = table.physicalKey();
        Optional<List<List<Object>>> whole = pruner.keys(key);
        if (whole.isPresent()) {
            return plan(key, whole.get());
        }
        List<String> prefix = table.bucketKey();
        return Collections.indexOfSubList(key, prefix) == 0
                ? pruner.keys(prefix).flatMap(keys -> plan(prefix, keys))
                : Optional.empty();
    }

    /** Whatever else the lake has, each row that Fluss holds is in the union. */
    private Optional<KeyLookup> firstRows(int count) {
        List<Partition> partitions = log.partitions(table);
        return pruner.partitions(partitions).stream()
                .filter(partition -> !partition.historical())
                .findFirst()
                .map(partition -> new BucketId(partition.id(), 0))
                .filter(bucket -> log.holdsRows(table, bucket, count))
                .map(bucket -> new KeyLookup(summary(1, partitions, 1), List.of(), Map.of(bucket, List.of()), count));
    }

    private ScanPlan summary(int keptPartitions, List<Partition> partitions, int keptBuckets) {
        int allBuckets = partitions.stream().mapToInt(Partition::bucketCount).sum();
        ScanPlan.Pruning pruning =
                new ScanPlan.Pruning(keptPartitions, partitions.size(), keptBuckets, allBuckets, 0, 0);
        return new ScanPlan(scan.request(), scan.mode(), null, null, List.of(), pruning, Map.of(), List.of());
    }

    private Optional<KeyLookup> plan(List<String> columns, List<List<Object>> keys) {
        LakeOffsets snapshot = scan.usesLake() && !table.partitionKey().isEmpty()
                ? log.readableLakeSnapshot(table).orElse(null)
                : null;
        List<Partition> partitions = log.partitions(table);
        List<Partition> kept = pruner.partitions(partitions);
        if (kept.isEmpty()
                || keys.isEmpty()
                || (long) kept.size() * keys.size() > Pruner.MAX_KEYS
                || partitions.stream().anyMatch(Partition::historical)
                || (snapshot != null && needsLake(snapshot, partitions))) {
            return Optional.empty();
        }
        Map<BucketId, List<List<Object>>> byBucket = new HashMap<>();
        for (List<Object> key : keys) {
            List<Object> bucketKey = table.bucketKey().stream()
                    .map(name -> key.get(columns.indexOf(name)))
                    .toList();
            for (Partition partition : kept) {
                OptionalInt bucket = log.bucketOf(table, bucketKey, partition.bucketCount());
                if (bucket.isEmpty()) {
                    return Optional.empty();
                }
                byBucket.computeIfAbsent(new BucketId(partition.id(), bucket.getAsInt()), any -> new ArrayList<>())
                        .add(key);
            }
        }
        if (!log.canLookUp(table, columns, byBucket.keySet())) {
            return Optional.empty();
        }
        return Optional.of(new KeyLookup(summary(kept.size(), partitions, byBucket.size()), columns, byBucket, 0));
    }

    /** Whether the filter admits a partition that is only in the lake, or that may have been created again. */
    private boolean needsLake(LakeOffsets snapshot, List<Partition> partitions) {
        PinnedTable pin = new PinnedTable(
                table, snapshot, Maps.uniqueIndex(partitions, Partition::id), Map.of(), Map.of(), Map.of());
        return (DroppedPartitions.exist(pin) || !pruner.namesOnly(partitions.stream()))
                && dropped.apply(pin).beyondFluss().stream().anyMatch(pruner::keepsPartition);
    }
}
