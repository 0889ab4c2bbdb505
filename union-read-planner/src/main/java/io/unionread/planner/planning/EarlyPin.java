package io.unionread.planner.planning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.unionread.planner.BucketId;
import io.unionread.planner.LogRange;
import io.unionread.planner.Partition;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.spi.ChangesUnknown;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Writers;
import io.unionread.planner.spi.LogPosition;
import io.unionread.planner.spi.LogPosition.Mark;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import io.unionread.planner.spi.TablePin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares a pinned table with where it stood earlier. */
final class EarlyPin implements TablePin {
    private final LogSource log;
    private final LakeSource lake;
    private final PinnedTable pin;
    private final TableDef table;
    private final Function<List<ScanRequest>, List<ScanPlan>> planner;
    private final Supplier<DroppedPartitions.Summary> dropped;
    private final LakeWriters writers;

    EarlyPin(
            LogSource log,
            LakeSource lake,
            PinnedTable pin,
            Function<List<ScanRequest>, List<ScanPlan>> planner,
            Supplier<DroppedPartitions.Summary> dropped,
            LakeWriters writers) {
        this.log = log;
        this.lake = lake;
        this.pin = pin;
        this.table = pin.table();
        this.planner = planner;
        this.dropped = dropped;
        this.writers = writers;
    }

    @Override
    public List<ScanPlan> plan(List<ScanRequest> requests) {
        return planner.apply(requests);
    }

    @Override
    public LogPosition position(boolean withLake, @Nullable LogPosition earlier) {
        LakeOffsets snapshot = withLake ? pin.lake() : null;
        Map<BucketId, Mark> before = earlier == null || earlier.createdMillis() != log.createdMillis(table)
                ? Map.of()
                : Maps.uniqueIndex(earlier.marks(), Mark::id);
        Map<BucketId, Long> ends = new TreeMap<>(Maps.filterValues(pin.ends(), end -> end > 0));
        Map<BucketId, Long> times = lastCommits(Maps.filterEntries(
                ends,
                end -> !before.containsKey(end.getKey())
                        || before.get(end.getKey()).end() != end.getValue()));
        Map<BucketId, Long> starts = starts(snapshot);
        List<Mark> marks = new ArrayList<>();
        ends.forEach((bucket, end) -> {
            Mark same = before.get(bucket);
            long time = same != null && same.end() == end ? same.commitMillis() : times.getOrDefault(bucket, 0L);
            marks.add(new Mark(bucket.partitionId(), bucket.bucket(), starts.getOrDefault(bucket, 0L), end, time));
        });
        return new LogPosition(
                log.createdMillis(table),
                snapshot == null ? null : snapshot.snapshotId(),
                marks,
                droppedRecords(snapshot));
    }

    @Override
    public List<LogRange> changesSince(boolean withLake, LogPosition earlier) {
        require(earlier.createdMillis() == log.createdMillis(table), "it was created again");
        require(!table.hasPrimaryKey() || log.rowTtl(table).isEmpty(), "its rows expire without a trace in its log");
        LakeOffsets snapshot = withLake ? pin.lake() : null;
        Map<BucketId, Mark> marks = Maps.uniqueIndex(earlier.marks(), Mark::id);
        checkLake(snapshot, earlier, checkDropped(snapshot, earlier));
        Map<BucketId, Long> starts = starts(snapshot);
        List<LogRange> ranges = new ArrayList<>();
        Map<BucketId, Long> anchors = new HashMap<>();
        for (BucketId bucket : new TreeSet<>(pin.ends().keySet())) {
            Mark mark = marks.getOrDefault(bucket, new Mark(bucket.partitionId(), bucket.bucket(), 0, 0, 0));
            require(mark.start() == starts.getOrDefault(bucket, 0L), "rows of %s have expired", bucket);
            require(mark.end() <= pin.end(bucket), "the log of %s ends before the offset that was read", bucket);
            if (mark.end() < pin.end(bucket)) {
                require(!pin.partition(bucket).historical(), "%s has late writes", bucket);
                require(pin.earliest(bucket) <= mark.end(), "the log of %s has expired", bucket);
                ranges.add(new LogRange(table.ref(), bucket, mark.end(), pin.end(bucket), true));
            }
            if (mark.commitMillis() != 0) {
                anchors.put(bucket, mark.end());
            }
        }
        // A server that has lost records gives their offsets to others.
        lastCommits(anchors)
                .forEach((bucket, time) -> require(
                        time == requireNonNull(marks.get(bucket)).commitMillis(),
                        "a server has lost records of %s",
                        bucket));
        return ranges;
    }

    /** A dropped partition changes nothing if the lake holds just what was read of it. Returns whether there is a new one. */
    private boolean checkDropped(@Nullable LakeOffsets snapshot, LogPosition earlier) {
        long records = earlier.droppedRecords();
        for (Mark mark : earlier.marks()) {
            if (!pin.ends().containsKey(mark.id())) {
                require(snapshot != null && pin.tailStart(mark.id()) == mark.end(), "a partition was dropped");
                records += mark.end();
            }
        }
        require(records == droppedRecords(snapshot), "a partition was dropped");
        return records != earlier.droppedRecords();
    }

    private void checkLake(@Nullable LakeOffsets snapshot, LogPosition earlier, boolean newlyDropped) {
        if (snapshot == null) {
            require(earlier.snapshotId() == null, "its lake is no longer read");
            return;
        }
        boolean moved = !Objects.equals(earlier.snapshotId(), snapshot.snapshotId());
        if (table.hasPrimaryKey() && (moved || newlyDropped) && DroppedPartitions.exist(pin)) {
            require(Fallback.ofTable(table, lake).isEmpty(), "its lake may differ from Fluss in a dropped partition");
        }
        Writers who =
                moved ? writers.between(table, earlier.snapshotId(), snapshot.snapshotId()) : Writers.ONLY_TIERING;
        require(who != Writers.OTHERS, "its lake was changed by more than tiering and compaction");
        require(who != Writers.UNKNOWN, "the snapshots that tell who has written to its lake have expired");
    }

    @Override
    public boolean hasBeforeImages(boolean withLake) {
        if (!table.hasPrimaryKey()) {
            return true;
        }
        // Fluss logs an insert for a key that it lacks, also where that replaces the lake's row of a dropped namesake.
        return log.logsBeforeImages(table)
                && !(withLake
                        && pin.lake() != null
                        && DroppedPartitions.exist(pin)
                        && pin.partitions().values().stream()
                                .map(Partition::values)
                                .anyMatch(dropped.get().beyondFluss()::contains));
    }

    /** Without a lake, the rows of a log table go when their records expire. */
    private Map<BucketId, Long> starts(@Nullable LakeOffsets snapshot) {
        return table.hasPrimaryKey() || snapshot != null
                ? Map.of()
                : log.firstRetained(table, pin.retained(pin.ends().keySet()));
    }

    /** When the record before each of these offsets was committed. One that has left its server can no longer be lost there. */
    private Map<BucketId, Long> lastCommits(Map<BucketId, Long> ends) {
        return log.localCommitMillis(table, Maps.transformValues(ends, end -> end - 1));
    }

    /** Each of these offsets can only grow, so their sum stands for all of them. */
    private long droppedRecords(@Nullable LakeOffsets snapshot) {
        return snapshot == null
                ? 0
                : Maps.filterKeys(snapshot.offsets(), bucket -> !pin.ends().containsKey(bucket)).values().stream()
                        .mapToLong(Long::longValue)
                        .sum();
    }

    private void require(boolean holds, String otherwise, BucketId bucket) {
        if (!holds) {
            throw new ChangesUnknown(otherwise.formatted(pin.describe(bucket)));
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ChangesUnknown(otherwise);
        }
    }
}
