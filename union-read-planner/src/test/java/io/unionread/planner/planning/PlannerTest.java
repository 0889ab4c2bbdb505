package io.unionread.planner.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.planner.BucketId;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.LogRange;
import io.unionread.planner.Partition;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.Range;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.TableView;
import io.unionread.planner.spi.LogSource.KvSnapshot;
import io.unionread.planner.spi.TailLimits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final TableRef REF = new TableRef(new TableName("fleet", "t"), 1, 1);
    private static final BucketId B0 = new BucketId(BucketId.NO_PARTITION, 0);
    private static final BucketId B1 = new BucketId(BucketId.NO_PARTITION, 1);
    private static final TableDef KEYED = table(List.of("id"), List.of(), 2, "paimon");
    private static final TableDef LOG = table(List.of(), List.of(), 2, "paimon");
    private static final TableDef BY_DAY = table(List.of("id", "day"), List.of("day"), 1, "paimon");

    private final PlainCluster cluster = new PlainCluster();
    private final Planner planner = new Planner(cluster, cluster, ReadMode.AUTO, new TailLimits(100, 150));

    private static TableDef table(List<String> key, List<String> partitionKey, int buckets, String lake) {
        List<Column> columns =
                List.of(Column.of("id", DataType.of(Kind.BIGINT)), Column.of("day", DataType.of(Kind.INT)));
        return new TableDef(REF, columns, key, partitionKey, List.of("id"), buckets, lake, "");
    }

    private ScanPlan plan(ScanRequest request) {
        return planner.plan(request.table(), List.of(request)).get(0);
    }

    @Test
    void onlyBucketsWithATailAreSuppressed() {
        cluster.lakeOffsets.putAll(Map.of(B0, 10L, B1, 10L));
        cluster.ends.putAll(Map.of(B0, 14L, B1, 10L));
        LakeSplit first = cluster.addLakeSplit(KEYED, List.of(), 0, 2);
        LakeSplit second = cluster.addLakeSplit(KEYED, List.of(), 1, 2);
        PkTail tail = new PkTail(REF, B0, 10, 14);

        ScanPlan plan = plan(ScanRequest.of(KEYED));

        assertThat(plan.splits()).containsExactly(first.withSuppressedBy(tail), second, tail);
        assertThat(cluster.asked).containsExactly("lake", "ends", "earliest");
        assertThat(plan.explain(false).get(0))
                .isEqualTo(
                        "flussScan: readMode=default, unionRead=yes, lakeSplits=2, suppressedLakeSplits=1, logRanges=0,"
                                + " pkRanges=0, pkTailRanges=1, mode=auto");
    }

    @Test
    void aFallbackPinsTheEndsAgainAfterItsKvSnapshots() {
        cluster.lakeOffsets.putAll(Map.of(B0, 10L, B1, 10L));
        cluster.ends.putAll(Map.of(B0, 111L, B1, 10L));
        cluster.kv.put(B0, new KvSnapshot(3, 50));

        ScanPlan plan = plan(ScanRequest.of(KEYED));

        assertThat(plan.degraded()).isEqualTo("tail-too-large");
        assertThat(plan.splits())
                .containsExactly(new PkFull(REF, B0, 3, 50, 111), new PkFull(REF, B1, PkFull.NO_SNAPSHOT, 0, 10));
        assertThat(cluster.asked).endsWith("kv", "ends", "earliest");
    }

    @Test
    void theTotalLimitCountsOnlyBucketsThatTheFilterLeaves() {
        cluster.lakeOffsets.putAll(Map.of(B0, 0L, B1, 0L));
        cluster.ends.putAll(Map.of(B0, 100L, B1, 51L));
        ScanRequest required = ScanRequest.of(KEYED).withMode(ReadMode.REQUIRED);

        assertThatThrownBy(() -> plan(required))
                .hasMessageContaining("151 log records")
                .hasMessageContaining(TailLimits.TOTAL_KEY);
        assertThat(plan(required.withFilter(Filter.ALL.and("id", Domain.anyOf(List.of(4L, -2L)))))
                        .splits())
                .containsExactly(new PkTail(REF, B0, 0, 100));
    }

    @Test
    void referencesInOneStatementArePinnedTogether() {
        cluster.lakeOffsets.put(B0, 5L);
        cluster.ends.putAll(Map.of(B0, 7L, B1, 3L));

        List<ScanPlan> plans = planner.plan(LOG, List.of(ScanRequest.of(LOG), ScanRequest.of(LOG, TableView.LOG)));

        assertThat(cluster.asked).containsExactly("lake", "ends", "earliest");
        assertThat(plans.get(1).splits())
                .containsExactly(new LogRange(REF, B0, 5, 7, false), new LogRange(REF, B1, 0, 3, false))
                .isEqualTo(plans.get(0).splits());
    }

    @Test
    void referencesUnderOnePinShareAListingOfWhichTheyReadAll() {
        cluster.lakeOffsets.putAll(Map.of(B0, 10L, B1, 10L));
        cluster.ends.putAll(Map.of(B0, 10L, B1, 10L));
        LakeSplit first = cluster.addLakeSplit(KEYED, List.of(), 0, 2);
        LakeSplit second = cluster.addLakeSplit(KEYED, List.of(), 1, 2);
        Filter one = Filter.ALL.and("id", Domain.anyOf(List.of(1L)));
        GrowingPin pin = new GrowingPin();

        List<List<Split>> splits = Stream.of(Filter.ALL, Filter.ALL, one, one)
                .map(filter -> planner.plan(KEYED, List.of(ScanRequest.of(KEYED).withFilter(filter)), pin)
                        .get(0)
                        .splits())
                .toList();

        assertThat(splits)
                .containsExactly(List.of(first, second), List.of(first, second), List.of(second), List.of(second));
        assertThat(cluster.listed).containsExactly(Filter.ALL, one, one);
    }

    @Test
    void aLogThatEndsBeforeTheLakeIsAnError() {
        cluster.lakeOffsets.put(B0, 5L);
        cluster.ends.put(B0, 4L);
        assertThatThrownBy(() -> plan(ScanRequest.of(LOG))).hasMessageContaining("ends at offset 4, before offset 5");
    }

    @Test
    void eachPartitionHasItsOwnBucketCount() {
        cluster.partitions.addAll(
                List.of(new Partition(7, "day=2", List.of(2L), 2), new Partition(8, "day=10", List.of(10L), 4)));
        cluster.ends.putAll(Map.of(new BucketId(7, 1), 5L, new BucketId(8, 1), 5L, new BucketId(8, 3), 6L));
        Filter three = Filter.ALL.and("id", Domain.anyOf(List.of(3L)));

        assertThat(plan(ScanRequest.of(BY_DAY).withFilter(three)).splits(PkFull.class))
                .extracting(PkFull::bucket)
                .containsExactly(new BucketId(7, 1), new BucketId(8, 3));
        assertThat(plan(ScanRequest.of(BY_DAY).withFilter(three.and("day", Domain.of(Range.above(9L, false)))))
                        .explain(false))
                .contains("kept: partition=1/2, bucket=1/6");
    }

    @Test
    void aLakeWithOtherBucketsThanItsTailIsRefused() {
        cluster.partitions.add(new Partition(7, "day=2", List.of(2L), 4));
        cluster.lakeOffsets.put(new BucketId(6, 0), 9L);
        cluster.ends.put(new BucketId(7, 3), 1L);
        cluster.addLakeSplit(BY_DAY, List.of(2L), 1, 2);
        assertThatThrownBy(() -> plan(ScanRequest.of(BY_DAY)))
                .hasMessageContaining("4 buckets in Fluss and 2 in the lake");
    }

    @Test
    void aTailInAPartitionThatSpellsNoValueIsRefused() {
        cluster.partitions.add(new Partition(7, "day=monday", List.of(), 1));
        cluster.lakeOffsets.put(new BucketId(7, 0), 2L);
        cluster.ends.put(new BucketId(7, 0), 3L);
        assertThatThrownBy(() -> plan(ScanRequest.of(BY_DAY))).hasMessageContaining("day=monday has untiered records");
    }

    @Test
    void lateWritesSuppressOnlyThePartitionsThatTheyTouch() {
        BucketId historical = new BucketId(7, 0);
        cluster.partitions.add(new Partition(7, "day=__historical__", List.of(), 1));
        cluster.lakeOffsets.putAll(Map.of(new BucketId(5, 0), 1L, new BucketId(6, 0), 1L));
        cluster.ends.put(historical, 3L);
        cluster.writtenLate.add(List.of(1L));
        LakeSplit touched = cluster.addLakeSplit(BY_DAY, List.of(1L), 0, 1);
        LakeSplit other = cluster.addLakeSplit(BY_DAY, List.of(2L), 0, 1);
        PkTail late = new PkTail(REF, historical, 0, 3);

        assertThat(plan(ScanRequest.of(BY_DAY)).splits()).containsExactly(touched.withSuppressedBy(late), other, late);
        assertThat(plan(ScanRequest.of(BY_DAY).withFilter(Filter.ALL.and("day", Domain.anyOf(List.of(2L)))))
                        .splits())
                .containsExactly(other);
        assertThat(plan(ScanRequest.of(BY_DAY).withMode(ReadMode.DISABLED)).splits())
                .isEmpty();
    }

    @Test
    void offsetAndTimeFiltersNarrowTheChangelog() {
        cluster.ends.putAll(Map.of(B0, 100L, B1, 4L));
        Filter filter = Filter.ALL
                .and("_log_offset", Domain.of(Range.above(3L, false)))
                .and("_commit_timestamp", Domain.of(Range.below(Instant.ofEpochMilli(200), true)));
        assertThat(plan(ScanRequest.of(KEYED, TableView.CHANGELOG).withFilter(filter))
                        .splits())
                .containsExactly(new LogRange(REF, B0, 4, 21, true));
    }

    @Test
    void explainSumsUpALongListUnlessVerbose() {
        TableDef wide = table(List.of(), List.of(), 10, "");
        Partition.whole(wide).buckets().forEach(bucket -> cluster.ends.put(bucket, 1000L));
        ScanPlan plan = plan(ScanRequest.of(wide));

        assertThat(plan.explain(false)).last().asString().contains("6 more with 6,000 offsets");
        assertThat(plan.explain(true)).last().asString().contains("bucket 9: offsets [earliest, 1000)");
    }
}
