package io.unionread.planner;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a plan for EXPLAIN. */
public final class PlanText {
    /** How many splits of one kind are listed before the rest is summed up. */
    private static final int SHOWN = 4;

    private final ScanPlan plan;
    private final boolean verbose;
    private final Function<Split, String> readPath;

    /** The host names how it will read each split, or gives empty text. */
    public PlanText(ScanPlan plan, boolean verbose, Function<Split, String> readPath) {
        this.plan = plan;
        this.verbose = verbose;
        this.readPath = readPath;
    }

    public List<String> lines() {
        ScanRequest request = plan.request();
        List<String> lines = new ArrayList<>();
        if (request.view() != TableView.LAKE) {
            lines.add(flussScan());
        }
        lines.add("lake snapshot: " + (plan.snapshotId() == null ? "none" : plan.snapshotId()));
        lines.add("columns: "
                + (request.columns().isEmpty()
                        ? "none"
                        : request.columns().stream().map(Column::name).collect(Collectors.joining(", "))));
        if (!request.filter().domains().isEmpty()) {
            lines.add("filter: " + request.filter());
        }
        plan.splits(Unexpired.class).stream()
                .limit(1)
                .forEach(kept -> lines.add("expired: " + kept.column() + " <= " + Instant.ofEpochMilli(kept.cutoff())));
        lines.add("kept: " + pruning());
        Map<String, List<Split>> byKind = plan.splits().stream()
                .map(Unexpired::unwrap)
                .collect(Collectors.groupingBy(PlanText::kind, LinkedHashMap::new, Collectors.toList()));
        byKind.forEach((kind, splits) -> addSplits(lines, kind, splits));
        plan.warnings().forEach(warning -> lines.add("warning: " + warning));
        return lines;
    }

    /** Doris's name for the kind of split. */
    private static String kind(Split split) {
        if (split instanceof LakeSplit lake) {
            return lake.suppressedBy() == null ? "LAKE" : "LAKE_SUPPRESS";
        }
        return split instanceof LogRange ? "LOG" : split instanceof PkTail ? "PK_TAIL" : "PK_FULL";
    }

    /** The same in one line, without the splits. */
    public String summary() {
        return lines().stream()
                .filter(line -> !line.startsWith(" ") && !line.startsWith("columns: ") && !line.startsWith("filter: "))
                .collect(Collectors.joining("; "));
    }

    private String flussScan() {
        List<LakeSplit> lake = splits(LakeSplit.class);
        TableView view = plan.request().view();
        return format(
                "flussScan: readMode=%s, unionRead=%s, lakeSplits=%d, suppressedLakeSplits=%d, logRanges=%d, pkRanges=%d, pkTailRanges=%d, mode=%s%s%s",
                view == TableView.WHOLE ? "default" : view.suffix().substring(1),
                plan.snapshotId() == null ? "no" : "yes",
                lake.size(),
                lake.stream().filter(split -> split.suppressedBy() != null).count(),
                splits(LogRange.class).size(),
                splits(PkFull.class).size(),
                splits(PkTail.class).size(),
                plan.mode(),
                plan.request().mode() == null ? "" : "(session)",
                plan.degraded() == null ? "" : ", degraded=" + plan.degraded());
    }

    private <T extends Split> List<T> splits(Class<T> kind) {
        return plan.splits().stream()
                .map(Unexpired::unwrap)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private String pruning() {
        ScanPlan.Pruning kept = plan.pruning();
        List<String> parts = new ArrayList<>();
        if (plan.request().view() != TableView.LAKE) {
            if (!plan.request().table().partitionKey().isEmpty()) {
                parts.add("partition=" + kept.partitions() + "/" + kept.allPartitions());
            }
            parts.add("bucket=" + kept.buckets() + "/" + kept.allBuckets());
        }
        if (parts.isEmpty() || kept.allFiles() > 0) {
            parts.add("file=" + kept.files() + "/" + kept.allFiles());
        }
        return String.join(", ", parts);
    }

    private void addSplits(List<String> lines, String kind, List<Split> splits) {
        int shown = verbose || splits.size() <= SHOWN + 1 ? splits.size() : SHOWN;
        for (Split split : splits.subList(0, shown)) {
            String path = readPath.apply(split);
            lines.add(format("  %-13s %s%s", kind, describe(split), path.isEmpty() ? "" : ", " + path));
            if (verbose && split instanceof LakeSplit lake) {
                lake.files().forEach(file -> lines.add(format("    %s (%s)", file.path(), count(file.rows(), "row"))));
            }
        }
        List<Split> rest = splits.subList(shown, splits.size());
        if (!rest.isEmpty()) {
            long size = rest.stream().mapToLong(ScanPlan::estimatedRows).sum();
            lines.add(format(
                    "  %-13s ... %,d more with %s; EXPLAIN VERBOSE lists all",
                    kind, rest.size(), count(size, rest.get(0) instanceof LakeSplit ? "row" : "offset")));
        }
    }

    private String describe(Split split) {
        if (split instanceof LakeSplit lake) {
            PkTail tail = lake.suppressedBy();
            return place(lake.partition(), lake.bucket())
                    + count(lake.files().size(), "file")
                    + ", "
                    + count(lake.rows(), "row")
                    + (lake.merge() == LakeSplit.Merge.NONE ? "" : ", merged")
                    + (tail == null ? "" : ", minus keys in " + offsets(tail.start(), tail.end()));
        } else if (split instanceof LogRange log) {
            return place(log.bucket()) + offsets(log.start(), log.end());
        } else if (split instanceof PkTail tail) {
            return place(tail.bucket()) + offsets(tail.start(), tail.end());
        }
        PkFull full = (PkFull) split;
        String snapshot =
                full.kvSnapshotId() == PkFull.NO_SNAPSHOT ? "no KV snapshot" : "KV snapshot " + full.kvSnapshotId();
        return place(full.bucket()) + snapshot + ", " + offsets(full.start(), full.end());
    }

    private String place(BucketId bucket) {
        return place(plan.partitionNames().getOrDefault(bucket.partitionId(), ""), bucket.bucket());
    }

    private static String place(String partition, int bucket) {
        return (partition.isEmpty() ? "" : partition + " ") + "bucket " + bucket + ": ";
    }

    private static String offsets(long start, long end) {
        return "offsets [" + (start == LogRange.EARLIEST ? "earliest" : start) + ", " + end + ")";
    }

    static String count(long number, String noun) {
        return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
