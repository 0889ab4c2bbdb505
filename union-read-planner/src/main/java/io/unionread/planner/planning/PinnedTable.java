package io.unionread.planner.planning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.KvSnapshot;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import io.unionread.planner.spi.LogSource.Span;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table as one statement sees it: the lake snapshot and the bounds of every bucket that the statement reads.
 *
 * @param partitions every live partition, by id
 * @param earliest the first retained offset of each bucket whose log is not empty
 */
record PinnedTable(
        TableDef table,
        @Nullable LakeOffsets lake,
        Map<Long, Partition> partitions,
        Map<BucketId, KvSnapshot> kvSnapshots,
        Map<BucketId, Long> ends,
        Map<BucketId, Long> earliest) {

    /** Pins the buckets. Those that {@code readWhole} selects get their KV snapshots too. */
    static PinnedTable take(
            LogSource log,
            TableDef table,
            @Nullable LakeOffsets lake,
            List<Partition> partitions,
            Collection<BucketId> buckets,
            Predicate<BucketId> readWhole) {
        // Snapshots come first: one pinned after the end offsets could already reach past them.
        Map<BucketId, KvSnapshot> kvSnapshots =
                kvSnapshots(log, table, partitions, buckets.stream().filter(readWhole));
        Map<BucketId, Long> ends = BucketMap.copyOf(log.endOffsets(table, buckets));
        // Earliest offsets only grow, so asking for them last makes the expiry test strict.
        Map<BucketId, Long> earliest = BucketMap.copyOf(log.earliestOffsets(
                table,
                buckets.stream().filter(b -> requireNonNull(ends.get(b)) > 0).toList()));
        Map<Long, Partition> byId = partitions.stream().collect(Collectors.toMap(Partition::id, Function.identity()));
        PinnedTable pin = new PinnedTable(table, lake, byId, kvSnapshots, ends, earliest);
        buckets.forEach(pin::checkEnd);
        return pin;
    }

    private static Map<BucketId, KvSnapshot> kvSnapshots(
            LogSource log, TableDef table, Collection<Partition> partitions, Stream<BucketId> buckets) {
        Set<Long> whole = buckets.map(BucketId::partitionId).collect(Collectors.toSet());
        return table.hasPrimaryKey() && !whole.isEmpty()
                ? log.kvSnapshots(
                        table,
                        partitions.stream()
                                .filter(p -> whole.contains(p.id()) && !p.historical())
                                .toList())
                : Map.of();
    }

    /** The same offsets, with the KV snapshots that these buckets have now. */
    PinnedTable withKvSnapshots(LogSource log, Collection<BucketId> whole) {
        Map<BucketId, KvSnapshot> latest = kvSnapshots(log, table, partitions.values(), whole.stream());
        if (whole.stream()
                .anyMatch(bucket ->
                        latest.containsKey(bucket) && latest.get(bucket).offset() > end(bucket))) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    "A KV snapshot of %s was taken while the statement was planned. Run it again."
                            .formatted(table.name()));
        }
        return new PinnedTable(table, lake, partitions, latest, ends, earliest);
    }

    private void checkEnd(BucketId bucket) {
        KvSnapshot kv = kvSnapshots.get(bucket);
        long covered = Math.max(tailStart(bucket), kv == null ? 0 : kv.offset());
        if (end(bucket) < covered) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    ("Cannot read %s: the log of %s ends at offset %d, before offset %d that a snapshot has reached."
                                    + " A tablet server is recovering or has lost records. Check it, and try again.")
                            .formatted(table.name(), describe(bucket), end(bucket), covered));
        }
    }

    /** The same pin, knowing exactly where the log of each of these buckets starts. */
    PinnedTable withExactEarliest(LogSource log, List<BucketId> buckets) {
        return new PinnedTable(table, lake, partitions, kvSnapshots, ends, log.firstRetained(table, retained(buckets)));
    }

    Map<BucketId, Span> retained(Collection<BucketId> buckets) {
        return Maps.toMap(buckets, bucket -> new Span(Math.min(earliest(bucket), end(bucket)), end(bucket)));
    }

    boolean tiered(BucketId bucket) {
        return lake != null && lake.offsets().containsKey(bucket);
    }

    /** The first offset that the lake does not hold. */
    long tailStart(BucketId bucket) {
        return lake == null ? 0 : lake.offsets().getOrDefault(bucket, 0L);
    }

    long end(BucketId bucket) {
        return requireNonNull(ends.get(bucket));
    }

    long earliest(BucketId bucket) {
        return earliest.getOrDefault(bucket, 0L);
    }

    long tailLength(BucketId bucket) {
        return end(bucket) - tailStart(bucket);
    }

    /** Whether records after the lake snapshot have expired. */
    boolean tailTruncated(BucketId bucket) {
        return tailLength(bucket) > 0 && earliest(bucket) > tailStart(bucket);
    }

    String describeGap(BucketId bucket) {
        return "the log of %s starts at offset %d, after offset %d where the lake ends, so the records between have expired"
                .formatted(describe(bucket), earliest(bucket), tailStart(bucket));
    }

    Partition partition(BucketId bucket) {
        return requireNonNull(partitions.get(bucket.partitionId()));
    }

    String describe(BucketId bucket) {
        return "bucket " + bucket.bucket()
                + (bucket.partitioned() ? " of partition " + partition(bucket).name() : "");
    }
}
