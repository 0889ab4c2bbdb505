package io.unionread.planner.planning;

import com.google.common.collect.Lists;
import io.unionread.planner.BucketId;
import io.unionread.planner.Filter;
import io.unionread.planner.Partition;
import io.unionread.planner.PartitionTest;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LogSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which partitions and buckets can hold rows that pass one filter. */
final class Pruner {
    /** With more keys than this, nearly every bucket is hit anyway. */
    static final int MAX_KEYS = 1024;

    private final TableDef table;
    private final Filter filter;
    private final PartitionTest test;
    private final LogSource log;
    /** One for each partition column. */
    private final List<Predicate<@Nullable Object>> admitted;

    private final Map<List<@Nullable Object>, Boolean> passes = new HashMap<>();
    private final Map<Integer, Optional<Set<Integer>>> bucketsByCount = new HashMap<>();

    Pruner(TableDef table, ScanRequest request, LogSource log) {
        this.table = table;
        this.filter = request.filter();
        this.test = request.partitionTest();
        this.log = log;
        this.admitted = table.partitionKey().stream()
                .map(column -> filter.domain(column).tester())
                .toList();
    }

    boolean keeps(Partition partition) {
        return keepsPartition(partition.values());
    }

    List<LakeSource.PlacedSplit> kept(List<LakeSource.PlacedSplit> splits) {
        evaluate(splits.stream().map(LakeSource.PlacedSplit::partitionValues));
        return splits.stream()
                .filter(placed -> keepsPartition(placed.partitionValues())
                        && keepsBucket(placed.split().bucket(), placed.bucketCount()))
                .toList();
    }

    List<Partition> partitions(List<Partition> partitions) {
        evaluate(partitions.stream().map(Partition::values));
        return partitions.stream().filter(this::keeps).toList();
    }

    List<BucketId> buckets(List<Partition> partitions) {
        return partitions(partitions).stream()
                .flatMap(p -> p.buckets().stream().filter(b -> keepsBucket(b.bucket(), p.bucketCount())))
                .toList();
    }

    boolean keepsPartition(List<? extends @Nullable Object> values) {
        if (!passes.containsKey(values)) {
            if (!admits(values)) {
                return false;
            }
            evaluate(Stream.of(values));
        }
        return passes.getOrDefault(values, true);
    }

    /** Asks the host about all the new ones at once. */
    private void evaluate(Stream<? extends List<? extends @Nullable Object>> partitions) {
        List<List<@Nullable Object>> fresh = partitions
                .filter(values -> !values.isEmpty() && !passes.containsKey(values) && admits(values))
                .distinct()
                .<List<@Nullable Object>>map(ArrayList::new)
                .toList();
        if (!fresh.isEmpty()) {
            Set<List<@Nullable Object>> excluded = test.excluded(fresh);
            fresh.forEach(values -> passes.put(values, !excluded.contains(values)));
        }
    }

    private boolean admits(List<? extends @Nullable Object> values) {
        for (int i = 0; i < values.size(); i++) {
            if (!admitted.get(i).test(values.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the filter lists its partitions value by value, and each is one of these. No other can then matter. */
    boolean namesOnly(Stream<Partition> partitions) {
        double named = 1;
        for (String column : table.partitionKey()) {
            named *= filter.domain(column)
                    .points()
                    .map(points -> (double) Set.copyOf(points).size())
                    .orElse(Double.NaN);
        }
        return named
                == partitions
                        .map(Partition::values)
                        .filter(values -> !values.isEmpty() && admits(values))
                        .distinct()
                        .count();
    }

    private boolean keepsBucket(int bucket, int bucketCount) {
        return bucketCount <= 1
                || bucketsByCount
                        .computeIfAbsent(bucketCount, this::hitBuckets)
                        .map(hit -> hit.contains(bucket))
                        .orElse(true);
    }

    /** Every combination of the values that the filter lists for these columns, if it lists some for each, and few. */
    Optional<List<List<Object>>> keys(List<String> columns) {
        List<List<Object>> choices = new ArrayList<>();
        long keys = 1;
        for (String column : columns) {
            Optional<List<Object>> points = filter.domain(column).points();
            if (points.isEmpty() || keys * points.get().size() > MAX_KEYS) {
                return Optional.empty();
            }
            keys *= points.get().size();
            choices.add(points.get());
        }
        return columns.isEmpty() ? Optional.empty() : Optional.of(Lists.cartesianProduct(choices));
    }

    private Optional<Set<Integer>> hitBuckets(int bucketCount) {
        Optional<List<List<Object>>> keys = keys(table.bucketKey());
        if (keys.isEmpty()) {
            return Optional.empty();
        }

        Set<Integer> hit = new HashSet<>();
        for (List<Object> key : keys.get()) {
            OptionalInt bucket = log.bucketOf(table, key, bucketCount);
            if (bucket.isEmpty()) {
                return Optional.empty();
            }
            hit.add(bucket.getAsInt());
        }
        return Optional.of(hit);
    }
}
