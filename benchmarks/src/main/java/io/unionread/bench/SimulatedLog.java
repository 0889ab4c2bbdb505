package io.unionread.bench;

import io.unionread.planner.BucketId;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.RowTtl;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The Fluss side of a {@link SimulatedTable}. As a cluster's client does, it builds each answer anew. */
record SimulatedLog(int partitionCount, long snapshotId) implements LogSource {
    @Override
    public Optional<LakeOffsets> readableLakeSnapshot(TableDef table) {
        List<BucketId> buckets = partitions(table).stream()
                .flatMap(partition -> partition.buckets().stream())
                .toList();
        return Optional.of(new LakeOffsets(snapshotId, offsets(buckets, SimulatedTable::tailStart)));
    }

    @Override
    public List<Partition> partitions(TableDef table) {
        return IntStream.range(0, partitionCount)
                .mapToObj(id ->
                        new Partition(id, SimulatedTable.name(id), List.of(SimulatedTable.value(id)), Orders.BUCKETS))
                .toList();
    }

    @Override
    public Map<BucketId, Long> endOffsets(TableDef table, Collection<BucketId> buckets) {
        return offsets(buckets, SimulatedTable::end);
    }

    @Override
    public Map<BucketId, Long> earliestOffsets(TableDef table, Collection<BucketId> buckets) {
        return offsets(buckets, bucket -> 0);
    }

    private static Map<BucketId, Long> offsets(Collection<BucketId> buckets, ToLongFunction<BucketId> offset) {
        Map<BucketId, Long> offsets = new HashMap<>();
        buckets.forEach(bucket -> offsets.put(bucket, offset.applyAsLong(bucket)));
        return offsets;
    }

    @Override
    public Optional<RowTtl> rowTtl(TableDef table) {
        return Optional.empty();
    }

    @Override
    public long createdMillis(TableDef table) {
        throw needless();
    }

    @Override
    public boolean logsBeforeImages(TableDef table) {
        throw needless();
    }

    @Override
    public Map<BucketId, KvSnapshot> kvSnapshots(TableDef table, Collection<Partition> partitions) {
        throw needless();
    }

    @Override
    public Map<BucketId, Long> firstRetained(TableDef table, Map<BucketId, Span> spans) {
        throw needless();
    }

    @Override
    public Map<BucketId, Long> offsetsAt(TableDef table, Map<BucketId, Span> spans, Instant time) {
        throw needless();
    }

    @Override
    public Map<BucketId, Instant> commitTimes(TableDef table, Map<BucketId, Long> offsets) {
        throw needless();
    }

    @Override
    public Map<BucketId, Long> localCommitMillis(TableDef table, Map<BucketId, Long> offsets) {
        throw needless();
    }

    @Override
    public OptionalLong startOfLast(TableDef table, BucketId bucket, Span span, long records) {
        throw needless();
    }

    @Override
    public Set<List<Object>> partitionsWrittenIn(TableDef table, BucketId bucket, Span span) {
        throw needless();
    }

    @Override
    public OptionalInt bucketOf(TableDef table, List<Object> bucketKey, int bucketCount) {
        throw needless();
    }

    @Override
    public boolean canLookUp(TableDef table, List<String> columns, Set<BucketId> buckets) {
        throw needless();
    }

    @Override
    public boolean holdsRows(TableDef table, BucketId bucket, int rows) {
        throw needless();
    }

    private static IllegalStateException needless() {
        return new IllegalStateException("The planner asked what a union read of the current rows does not need.");
    }
}
