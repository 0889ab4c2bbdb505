package io.unionread.planner.spi;

import io.unionread.planner.BucketId;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** What the planner asks Fluss about one table. Each call gives the state at the time of the call. */
public interface LogSource {
    /** A lake snapshot, and for each bucket that it holds rows of, the first log offset that it does not hold. */
    record LakeOffsets(long snapshotId, Map<BucketId, Long> offsets) {}

    /** A KV snapshot, and the first log offset that it does not hold. */
    record KvSnapshot(long id, long offset) {}

    /** The offsets of one bucket from {@code start} (inclusive) to {@code end} (exclusive). */
    record Span(long start, long end) {}

    Optional<LakeOffsets> readableLakeSnapshot(TableDef table);

    Optional<RowTtl> rowTtl(TableDef table);

    long createdMillis(TableDef table);

    /** Whether the changelog has each row that an update replaces, as it does unless its image is WAL. */
    boolean logsBeforeImages(TableDef table);

    /** The live partitions, or just {@link Partition#whole}. */
    List<Partition> partitions(TableDef table);

    /** The latest snapshot of each bucket of these partitions that has one. */
    Map<BucketId, KvSnapshot> kvSnapshots(TableDef table, Collection<Partition> partitions);

    /** Offsets below which lies every write that was acknowledged before the call. */
    Map<BucketId, Long> endOffsets(TableDef table, Collection<BucketId> buckets);

    /** Offsets below which all has expired. It is quick to ask, and more may have expired than it says. */
    Map<BucketId, Long> earliestOffsets(TableDef table, Collection<BucketId> buckets);

    /** The first offset of each span that has not expired, or the span's end. */
    Map<BucketId, Long> firstRetained(TableDef table, Map<BucketId, Span> spans);

    /** The first offset of each retained span that was committed at or after the time, or the span's end. */
    Map<BucketId, Long> offsetsAt(TableDef table, Map<BucketId, Span> spans, Instant time);

    /** When each of these retained offsets was committed. */
    Map<BucketId, Instant> commitTimes(TableDef table, Map<BucketId, Long> offsets);

    /** The same, quickly, for those that a tablet server still has on its own disk. */
    Map<BucketId, Long> localCommitMillis(TableDef table, Map<BucketId, Long> offsets);

    /** The first offset from which a retained span has just so many records left; empty if it has fewer. It reads them. */
    OptionalLong startOfLast(TableDef table, BucketId bucket, Span span, long records);

    /** The partition values of the rows in a retained span of a {@linkplain Partition#historical historical} bucket. */
    Set<List<Object>> partitionsWrittenIn(TableDef table, BucketId bucket, Span span);

    /** The bucket that holds rows with these values of the bucket key, if that can be told for certain. */
    OptionalInt bucketOf(TableDef table, List<Object> bucketKey, int bucketCount);

    /** Whether Fluss finds rows by these columns, the physical key or the bucket key, exactly and with a small answer. */
    boolean canLookUp(TableDef table, List<String> columns, Set<BucketId> buckets);

    /** Whether Fluss can be asked for so many rows of a bucket of a primary-key table, and lately had them. */
    boolean holdsRows(TableDef table, BucketId bucket, int rows);
}
