package io.unionread.catalog.internal.paimon;

import com.google.common.base.Enums;
import com.google.common.primitives.Longs;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.UnionReadException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.paimon.CoreOptions.ChangelogProducer;
import org.apache.paimon.CoreOptions.IncrementalBetweenScanMode;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataFilePlan;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.snapshot.IncrementalDeltaStartingScanner;
import org.apache.paimon.table.source.snapshot.IncrementalDiffStartingScanner;
import org.apache.paimon.table.source.snapshot.SnapshotReader;
import org.apache.paimon.table.source.snapshot.StartingScanner;

/** What {@code @incr} selects: the changes after one snapshot, up to and including another. Snapshot 0 is the empty table. */
record SnapshotIncrement(long after, long upTo, IncrementalBetweenScanMode mode) {
    private static final String START_ID = "startSnapshotId";
    private static final String END_ID = "endSnapshotId";
    private static final String START_TIME = "startTimestamp";
    private static final String END_TIME = "endTimestamp";
    private static final String MODE = "incrementalBetweenScanMode";
    private static final List<String> KEYS = List.of(START_ID, END_ID, START_TIME, END_TIME, MODE);

    static SnapshotIncrement of(Map<String, String> given, SnapshotFinder snapshots) {
        Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.forEach((key, value) -> {
            if (KEYS.stream().noneMatch(key::equalsIgnoreCase)) {
                throw invalid("'%s' is not a parameter. Its parameters are %s".formatted(key, String.join(", ", KEYS)));
            }
            parameters.put(key, value.strip());
        });
        IncrementalBetweenScanMode mode = Enums.getIfPresent(
                        IncrementalBetweenScanMode.class,
                        parameters.getOrDefault(MODE, "auto").toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> invalid(
                        "%s is '%s'. Use auto, delta, changelog or diff".formatted(MODE, parameters.get(MODE))));
        boolean ids = parameters.containsKey(START_ID) || parameters.containsKey(END_ID);
        if (ids == (parameters.containsKey(START_TIME) || parameters.containsKey(END_TIME))) {
            throw invalid(
                    "give either %s and %s, or %s and perhaps %s".formatted(START_ID, END_ID, START_TIME, END_TIME));
        }
        if (!ids) {
            parameters.putIfAbsent(END_TIME, Long.toString(Long.MAX_VALUE));
        }
        long start = number(parameters, ids ? START_ID : START_TIME);
        long end = number(parameters, ids ? END_ID : END_TIME);
        if (end < start) {
            throw invalid("the end (%d) is before the start (%d). Swap them".formatted(end, start));
        }
        return ids ? new SnapshotIncrement(start, end, mode) : betweenTimes(start, end, mode, snapshots);
    }

    private static SnapshotIncrement betweenTimes(
            long start, long end, IncrementalBetweenScanMode mode, SnapshotFinder snapshots) {
        long after = snapshots.atOrBefore(start).map(Snapshot::id).orElse(0L);
        if (after == 0 && snapshots.earliest().filter(first -> first.id() > 1).isPresent()) {
            throw snapshots.missing("snapshot from " + Instant.ofEpochMilli(start)
                    + " or earlier, so changes since then may have expired");
        }
        return new SnapshotIncrement(
                after, snapshots.atOrBefore(end).map(Snapshot::id).orElse(0L), mode);
    }

    private static long number(Map<String, String> parameters, String key) {
        String text = parameters.get(key);
        Long number = text == null ? null : Longs.tryParse(text);
        if (number == null || number < 0) {
            throw invalid("%s is %s. Give a whole number, 0 or above%s"
                    .formatted(
                            key,
                            text == null ? "missing" : "'" + text + "'",
                            key.endsWith("Timestamp") ? ", of milliseconds since 1970" : ""));
        }
        return number;
    }

    private static UnionReadException invalid(String problem) {
        return new UnionReadException(ErrorKind.INVALID_ARGUMENT, "Bad @incr: " + problem + ".");
    }

    List<Split> splits(SnapshotFiles files, SnapshotFinder snapshots) {
        FileStoreTable table = files.table();
        if (upTo == 0) {
            return List.of();
        }
        Snapshot end = snapshots.byId(upTo);
        if (after == upTo) {
            return List.of();
        }
        SnapshotReader reader = table.newSnapshotReader().dropStats();
        StartingScanner scanner;
        if (mode != IncrementalBetweenScanMode.DIFF) {
            long first = snapshots.byId(after + 1).id();
            scanner = new IncrementalDeltaStartingScanner(table.snapshotManager(), first - 1, upTo, files(table));
        } else if (after == 0) {
            return files.splits(end, Filter.ALL).toList();
        } else if (table.primaryKeys().isEmpty()) {
            throw invalid("mode 'diff' compares rows by primary key, and this table has none. Use mode 'delta'");
        } else {
            scanner = new IncrementalDiffStartingScanner(table.snapshotManager(), snapshots.byId(after), end);
            reader = files.visible(end).dropStats();
        }
        return DataFilePlan.fromResult(scanner.scan(reader)).splits();
    }

    private ScanMode files(FileStoreTable table) {
        boolean hasChangelog = table.coreOptions().changelogProducer() != ChangelogProducer.NONE;
        if (mode == IncrementalBetweenScanMode.CHANGELOG && !hasChangelog) {
            throw invalid("the table has no changelog-producer, so it keeps no changelog. Use mode 'delta'");
        }
        return mode != IncrementalBetweenScanMode.DELTA && hasChangelog ? ScanMode.CHANGELOG : ScanMode.DELTA;
    }
}
