package io.unionread.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The splits of one scan. Together they give each row exactly once, as of planning time, in any order.
 *
 * @param mode the mode in force
 * @param snapshotId the pinned lake snapshot, or null if the plan uses none
 * @param degraded why mode {@code auto} fell back to Fluss, as in {@code tail-too-large}; null if it did not
 * @param partitionNames the names of the live partitions that the splits read, by id
 * @param warnings what a user should know about the result, in whole sentences
 */
public record ScanPlan(
        ScanRequest request,
        ReadMode mode,
        @Nullable Long snapshotId,
        @Nullable String degraded,
        List<Split> splits,
        Pruning pruning,
        Map<Long, String> partitionNames,
        List<String> warnings) {
    /** What the filter left, beside what there was. Partitions and buckets are Fluss's; files are the lake's. */
    public record Pruning(int partitions, int allPartitions, int buckets, int allBuckets, long files, long allFiles) {}

    public ScanPlan {
        splits = List.copyOf(splits);
        partitionNames = Map.copyOf(partitionNames);
        warnings = List.copyOf(warnings);
    }

    /** The same plan, read through other splits. */
    public ScanPlan withSplits(List<Split> others) {
        return new ScanPlan(request, mode, snapshotId, degraded, others, pruning, partitionNames, warnings);
    }

    public ScanPlan withWarning(String warning) {
        List<String> all = Stream.concat(warnings.stream(), Stream.of(warning)).toList();
        return new ScanPlan(request, mode, snapshotId, degraded, splits, pruning, partitionNames, all);
    }

    /** The splits of one kind. */
    public <T extends Split> List<T> splits(Class<T> kind) {
        return splits.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** An upper bound on the rows that the splits give, good enough for ordering joins. */
    public long estimatedRows() {
        return splits.stream().mapToLong(ScanPlan::estimatedRows).sum();
    }

    /** An upper bound on the rows that one split gives. */
    public static long estimatedRows(Split split) {
        if (split instanceof Unexpired unexpired) {
            return estimatedRows(unexpired.split());
        } else if (split instanceof LakeSplit lake) {
            return lake.rows();
        } else if (split instanceof LogRange log) {
            return log.end() - Math.max(log.start(), 0);
        } else if (split instanceof PkTail tail) {
            return tail.end() - tail.start();
        }
        return ((PkFull) split).end();
    }

    /** Few splits that are sure to give so many rows without being read, or else all of them. */
    public List<Split> splitsFor(long rows) {
        List<Split> first = new ArrayList<>();
        long sure = 0;
        for (LakeSplit lake : request.filter().equals(Filter.ALL) ? splits(LakeSplit.class) : List.<LakeSplit>of()) {
            PkTail tail = lake.suppressedBy();
            long least = lake.rows() - (tail == null ? 0 : estimatedRows(tail));
            if (least > 0
                    && lake.merge() == LakeSplit.Merge.NONE
                    && lake.files().stream().noneMatch(LakeFile::hasDeletes)) {
                first.add(lake);
                sure += least;
                if (sure >= rows) {
                    return first;
                }
            }
        }
        return splits;
    }

    /** The plan for people: Doris's {@code flussScan:} line, then the splits. Long lists are cut unless verbose. */
    public List<String> explain(boolean verbose) {
        return new PlanText(this, verbose, split -> "").lines();
    }
}
