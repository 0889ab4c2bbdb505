package io.unionread.planner.planning;

import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Partition;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.KvSnapshot;
import io.unionread.planner.spi.LogSource.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The splits of a primary-key table: lake files with the tails that suppress their rows, and buckets from Fluss alone. */
final class KeyUnion {
    private final LogSource log;
    private final PinnedTable pin;
    private final TableDef table;
    private final Pruner pruner;
    private final @Nullable Fallback fallback;
    /** The partitions whose lake rows are not used. */
    private final Set<List<Object>> fromFluss;

    /** By the values of a lake partition: for each of its buckets, the log whose tail touches it. */
    private final Map<List<?>, List<@Nullable BucketId>> tailsByPlace = new HashMap<>();
    /** The historical buckets whose tails touch a partition that is read. */
    private final Set<BucketId> withLateWrites = new HashSet<>();
    /** One instance serves a tail's own split and those it suppresses: the scanner checks its cache once for each. */
    private final Map<BucketId, PkTail> tails = new BucketMap<>();

    KeyUnion(LogSource log, PinnedTable pin, Pruner pruner, @Nullable Fallback fallback) {
        this.log = log;
        this.pin = pin;
        this.table = pin.table();
        this.pruner = pruner;
        this.fallback = fallback;
        this.fromFluss = pin.partitions().values().stream()
                .filter(this::readsFromFluss)
                .map(Partition::values)
                .collect(Collectors.toSet());
    }

    /** A KV snapshot and the log after it. Late writes have none that could stand alone. */
    static Optional<Split> whole(PinnedTable pin, BucketId bucket) {
        KvSnapshot kv = pin.kvSnapshots().getOrDefault(bucket, new KvSnapshot(PkFull.NO_SNAPSHOT, 0));
        return pin.end(bucket) == 0 || pin.partition(bucket).historical()
                ? Optional.empty()
                : Optional.of(new PkFull(pin.table().ref(), bucket, kv.id(), kv.offset(), pin.end(bucket)));
    }

    List<Split> splits(List<BucketId> buckets, List<PlacedSplit> lakeSplits) {
        buckets.stream()
                .filter(bucket -> !readsFromFluss(pin.partition(bucket)))
                .forEach(this::placeTail);

        List<Split> splits = new ArrayList<>();
        Set<BucketId> untieredInLake = new HashSet<>();
        for (PlacedSplit placed : lakeSplits) {
            if (fromFluss.contains(placed.partitionValues())) {
                continue;
            }
            BucketId bucket = tailOver(placed);
            if (bucket == null) {
                splits.add(placed.split());
            } else {
                if (!pin.tiered(bucket)) {
                    untieredInLake.add(bucket);
                }
                splits.add(placed.split().withSuppressedBy(tail(bucket)));
            }
        }
        for (BucketId bucket : buckets) {
            Partition partition = pin.partition(bucket);
            // Lake rows without a lake offset come from a partition that was dropped and created again.
            boolean overLake = pin.tiered(bucket) || untieredInLake.contains(bucket) || partition.historical();
            if (!overLake || readsFromFluss(partition)) {
                whole(pin, bucket).ifPresent(splits::add);
            } else if (partition.historical() ? withLateWrites.contains(bucket) : pin.tailLength(bucket) > 0) {
                splits.add(tail(bucket));
            }
        }
        return splits;
    }

    private @Nullable BucketId tailOver(PlacedSplit placed) {
        List<@Nullable BucketId> logs = tailsByPlace.get(placed.partitionValues());
        if (logs == null) {
            return null;
        }
        checkBucketCount(placed, logs.size());
        int bucket = placed.split().bucket();
        return bucket >= 0 && bucket < logs.size() ? logs.get(bucket) : null;
    }

    private boolean readsFromFluss(Partition partition) {
        return fallback != null && fallback.readsFromFluss(partition);
    }

    /** Notes where the lake keeps the rows that a bucket's tail can touch. */
    private void placeTail(BucketId bucket) {
        Partition partition = pin.partition(bucket);
        List<List<Object>> touched = List.of();
        if (pin.tailLength(bucket) > 0) {
            touched = partition.historical() ? lateWrites(bucket) : List.of(partition.values());
        }
        if (fallback != null && !fallback.unionIsExact() && !(partition.historical() && touched.isEmpty())) {
            throw fallback.noWayToRead(table, partition);
        }
        if (partition.historical() && !touched.isEmpty()) {
            withLateWrites.add(bucket);
        }
        for (List<Object> values : touched) {
            List<@Nullable BucketId> logs =
                    tailsByPlace.computeIfAbsent(values, any -> Arrays.asList(new BucketId[partition.bucketCount()]));
            if (values.size() != table.partitionKey().size()
                    || fromFluss.contains(values)
                    || logs.size() != partition.bucketCount()
                    || logs.set(bucket.bucket(), bucket) != null) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        ("Cannot union-read %s: partition %s has untiered records, and its name does not match exactly"
                                        + " one lake partition. Wait for tiering, or use mode 'disabled'.")
                                .formatted(table.name(), partition.name()));
            }
        }
    }

    private List<List<Object>> lateWrites(BucketId bucket) {
        PkTail tail = tail(bucket);
        return log.partitionsWrittenIn(table, bucket, new Span(tail.start(), tail.end())).stream()
                .filter(pruner::keepsPartition)
                .toList();
    }

    private void checkBucketCount(PlacedSplit placed, int inFluss) {
        if (placed.bucketCount() != inFluss) {
            String partition = placed.split().partition();
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("Cannot union-read %s: %s has %d buckets in Fluss and %d in the lake, so keys cannot be matched by"
                                    + " bucket. Rescale the lake table to match, or use mode 'disabled'.")
                            .formatted(
                                    table.name(),
                                    partition.isEmpty() ? "it" : "partition " + partition,
                                    inFluss,
                                    placed.bucketCount()));
        }
    }

    private PkTail tail(BucketId bucket) {
        if (pin.tailTruncated(bucket)) {
            throw new UnionReadException(
                    ErrorKind.DATA_LOSS,
                    ("Cannot union-read %s: %s. Nor can Fluss stand in for the lake: %s. Query %1$s$lake for what was"
                                    + " tiered, or use mode 'disabled' for what Fluss holds.")
                            .formatted(
                                    table.name(),
                                    pin.describeGap(bucket),
                                    pin.partition(bucket).historical()
                                            ? "they are late writes to expired partitions"
                                            : "the partition may have been dropped and created again over older lake rows"));
        }
        return tails.computeIfAbsent(bucket, b -> new PkTail(table.ref(), b, pin.tailStart(b), pin.end(b)));
    }
}
