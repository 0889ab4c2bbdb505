package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.Column;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkTail;
import io.unionread.planner.PlanText;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import io.unionread.planner.TableView;
import io.unionread.planner.Unexpired;
import io.unionread.scanner.Batches;
import io.unionread.scanner.LiveRows;
import io.unionread.scanner.LocalCopies;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import io.unionread.sql.internal.plan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One planned reference to an external table. */
final class TableScan {

    private final CatalogTable table;
    private final Scan node;
    private final ScanPlan remote;
    private final ScanPlan plan;
    private final @Nullable KeyLookup lookup;
    private final QuerySettings settings;
    private final LocalCopies copies;
    private final Map<String, LakeSplit> without = new HashMap<>();

    /** @param lookup what stands in for the plan's splits, or null */
    TableScan(Scan node, ScanPlan plan, @Nullable KeyLookup lookup, QuerySettings settings, LocalCopies copies) {
        this.table = (CatalogTable) node.table();
        this.node = node;
        this.remote = byPosition(plan);
        // The files of two snapshots are matched by their paths.
        this.plan = table.without().isEmpty()
                ? remote.withSplits(
                        remote.splits().stream().map(copies::substitute).toList())
                : remote;
        this.lookup = lookup;
        this.settings = settings;
        this.copies = copies;
        table.without().forEach(split -> split.files().forEach(file -> without.put(file.path(), split)));
    }

    private ScanPlan byPosition(ScanPlan planned) {
        return planned.withSplits(planned.splits().stream()
                .<Split>flatMap(split -> split instanceof LakeSplit lake
                                && !lake.merge().isByPosition()
                        ? table.lake().byPosition(lake, planned.request().columns()).stream()
                        : Stream.of(split))
                .toList());
    }

    CatalogTable table() {
        return table;
    }

    Scan node() {
        return node;
    }

    ScanPlan plan() {
        return plan;
    }

    /** Those of the {@link #plan}, without the file cache's copies. */
    List<Split> remoteSplits() {
        return remote.splits();
    }

    boolean caches() {
        return settings.caches();
    }

    Optional<KeyLookup> lookup() {
        return Optional.ofNullable(lookup);
    }

    /** Reads the footers of local files, to tell who reads each split. */
    ReadPaths paths(long foldBytes) {
        return new ReadPaths(this, plan.splits(), settings.forceScanner(), foldBytes);
    }

    /** As {@link #paths}. Under a LIMIT they cover just the first lake splits, if those turn out to have rows enough. */
    ReadPaths pathsToRun(long foldBytes, ScanOptions query) {
        if (mayStopEarly()) {
            ScanOptions options = withCopies(query);
            List<Split> first = new ArrayList<>();
            long rows = 0;
            for (LakeSplit split : plan.splits(LakeSplit.class)) {
                if (split.merge().isByPosition()) {
                    first.add(split);
                    rows += table.connector().scanner().liveRows(split, options).stream()
                            .mapToLong(LiveRows::liveCount)
                            .sum();
                    if (rows >= node.limit()) {
                        return new ReadPaths(this, first, settings.forceScanner(), foldBytes);
                    }
                }
            }
        }
        return paths(foldBytes);
    }

    private boolean mayStopEarly() {
        return table.without().isEmpty() && node.limit() != Scan.ALL_ROWS && node.limit() < plan.estimatedRows() / 2;
    }

    /** Asks the log about all cached tails, or short changes, at once, if they are all going to be read. */
    void prepareTails(ScanOptions query) {
        if (!mayStopEarly()
                && !node.isNeedless()
                && (table.view() == TableView.CHANGELOG
                        || !plan.splits(PkTail.class).isEmpty())) {
            table.connector()
                    .scanner()
                    .prepare(plan.splits(), query.withTailColumns(plan.request().columns()));
        }
    }

    /** The query's options, for a scan that reads its tails too. */
    ScanOptions options(ScanOptions query) {
        return withCopies(query)
                .withTailColumns(
                        plan.splits(PkTail.class).isEmpty()
                                ? List.of()
                                : plan.request().columns());
    }

    /** Hands the live rows of a segment to the scanner. A few rows are no reason to copy its file. */
    Batches open(Segment segment, List<Column> columns, ScanOptions options) {
        LakeSplit split = requireNonNull(segment.split());
        if (!columns.isEmpty() && !segment.isSparse(segment.liveCount())) {
            copies.noteRead(table.connector().catalog(), split.table(), split.files());
        }
        return table.connector().scanner().openFile(split, segment.live(), columns, options);
    }

    /** The query's options, with the file cache. */
    ScanOptions withCopies(ScanOptions query) {
        return query.withLocalCopies(file ->
                copies.copyOrNote(table.connector().catalog(), table.table().ref(), file));
    }

    /** Hands a split to the scanner. Counting rows is no reason to copy its files. */
    Batches open(Split split, ScanOptions options) {
        List<Column> columns = plan.request().columns();
        if (!columns.isEmpty() && Unexpired.unwrap(split) instanceof LakeSplit lake) {
            copies.noteRead(table.connector().catalog(), lake.table(), lake.files());
        }
        SplitScanner scanner = table.connector().scanner();
        List<LakeSplit> others = overlapping(split);
        return others.isEmpty()
                ? scanner.open(split, columns, plan.request().filter(), options)
                : scanner.openWithout((LakeSplit) split, others, columns, options);
    }

    /** The splits that the table is read without, and that have a file of this one. */
    List<LakeSplit> overlapping(Split split) {
        return split instanceof LakeSplit lake
                        && !without.isEmpty()
                        && lake.merge().isByPosition()
                ? lake.files().stream()
                        .map(file -> without.get(file.path()))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList()
                : List.of();
    }

    List<String> explain(boolean verbose, long foldBytes) {
        List<String> lines = new ArrayList<>(new PlanText(plan, verbose, paths(foldBytes)::describe).lines());
        lookup().ifPresent(keys -> lines.add(keys.explain()));
        return lines;
    }
}
