package io.unionread.planner.planning;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.unionread.planner.BucketId;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import io.unionread.planner.spi.LakeSource.Writers;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.KvSnapshot;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import io.unionread.planner.spi.LogSource.Span;
import io.unionread.planner.spi.RowTtl;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** A table's log and lake as plain values. It notes the order in which the planner asks. */
final class PlainCluster implements LogSource, LakeSource {
    static final long SNAPSHOT = 17;

    final List<String> asked = new ArrayList<>();
    final List<Filter> listed = new ArrayList<>();
    final List<Partition> partitions = new ArrayList<>();
    final Map<BucketId, Long> lakeOffsets = new HashMap<>();
    final Map<BucketId, Long> ends = new HashMap<>();
    final Map<BucketId, Long> earliest = new HashMap<>();
    final Map<BucketId, KvSnapshot> kv = new HashMap<>();
    final Set<List<Object>> writtenLate = new HashSet<>();
    private final List<PlacedSplit> lakeSplits = new ArrayList<>();

    LakeSplit addLakeSplit(TableDef table, List<Object> partition, int bucket, int bucketCount) {
        List<LakeFile> files =
                List.of(new LakeFile("/lake/" + lakeSplits.size(), "parquet", 1000, 10, false, List.of()));
        LakeSplit split = new LakeSplit(table.ref(), "", SNAPSHOT, "", bucket, files, LakeSplit.Merge.NONE, "", null);
        lakeSplits.add(new PlacedSplit(split, partition, bucketCount));
        return split;
    }

    @Override
    public Optional<LakeOffsets> readableLakeSnapshot(TableDef table) {
        asked.add("lake");
        return lakeOffsets.isEmpty() ? Optional.empty() : Optional.of(new LakeOffsets(SNAPSHOT, lakeOffsets));
    }

    @Override
    public Optional<RowTtl> rowTtl(TableDef table) {
        return Optional.empty();
    }

    @Override
    public List<Partition> partitions(TableDef table) {
        return table.partitionKey().isEmpty() ? List.of(Partition.whole(table)) : partitions;
    }

    @Override
    public Map<BucketId, KvSnapshot> kvSnapshots(TableDef table, Collection<Partition> wanted) {
        asked.add("kv");
        return kv;
    }

    @Override
    public Map<BucketId, Long> endOffsets(TableDef table, Collection<BucketId> buckets) {
        asked.add("ends");
        return of(ends, buckets);
    }

    @Override
    public Map<BucketId, Long> earliestOffsets(TableDef table, Collection<BucketId> buckets) {
        asked.add("earliest");
        return of(earliest, buckets);
    }

    @Override
    public Map<BucketId, Long> firstRetained(TableDef table, Map<BucketId, Span> spans) {
        return Maps.transformValues(spans, Span::start);
    }

    /** Record n is committed at millisecond 10 n. */
    @Override
    public Map<BucketId, Long> offsetsAt(TableDef table, Map<BucketId, Span> spans, Instant time) {
        return Maps.transformValues(
                spans, span -> Longs.constrainToRange((time.toEpochMilli() + 9) / 10, span.start(), span.end()));
    }

    @Override
    public Map<BucketId, Instant> commitTimes(TableDef table, Map<BucketId, Long> offsets) {
        return Maps.transformValues(offsets, offset -> Instant.ofEpochMilli(10 * offset));
    }

    @Override
    public OptionalLong startOfLast(TableDef table, BucketId bucket, Span span, long records) {
        return span.end() - records < span.start() ? OptionalLong.empty() : OptionalLong.of(span.end() - records);
    }

    @Override
    public Set<List<Object>> partitionsWrittenIn(TableDef table, BucketId bucket, Span span) {
        return writtenLate;
    }

    private static Map<BucketId, Long> of(Map<BucketId, Long> offsets, Collection<BucketId> buckets) {
        return buckets.stream().collect(Collectors.toMap(b -> b, b -> offsets.getOrDefault(b, 0L)));
    }

    @Override
    public OptionalInt bucketOf(TableDef table, List<Object> bucketKey, int bucketCount) {
        return OptionalInt.of(Math.floorMod((Long) bucketKey.get(0), bucketCount));
    }

    @Override
    public boolean canLookUp(TableDef table, List<String> columns, Set<BucketId> buckets) {
        return true;
    }

    @Override
    public boolean holdsRows(TableDef table, BucketId bucket, int rows) {
        return false;
    }

    @Override
    public Optional<String> divergingOption(TableDef table) {
        return Optional.empty();
    }

    @Override
    public Listing list(TableDef table, Version version, Filter filter) {
        return Listing.NONE;
    }

    @Override
    public Listing listPinned(TableDef table, long snapshotId, Filter filter) {
        listed.add(filter);
        return new Listing(snapshotId, lakeSplits, lakeSplits.size());
    }

    @Override
    public boolean canRepeatKeys(TableDef table) {
        return false;
    }

    @Override
    public Listing listNewestRows(TableDef table, long snapshotId, Filter filter) {
        return listPinned(table, snapshotId, filter);
    }

    @Override
    public Iterator<LakeCommit> commits(TableDef table, long snapshotId) {
        return Collections.emptyIterator();
    }

    @Override
    public long createdMillis(TableDef table) {
        return 0;
    }

    @Override
    public boolean logsBeforeImages(TableDef table) {
        return true;
    }

    @Override
    public Writers writers(TableDef table, Long after, long upTo) {
        return Writers.ONLY_TIERING;
    }

    @Override
    public Map<BucketId, Long> localCommitMillis(TableDef table, Map<BucketId, Long> offsets) {
        return Map.of();
    }
}
