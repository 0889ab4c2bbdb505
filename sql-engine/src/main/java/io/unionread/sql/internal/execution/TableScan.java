package io.unionread.sql.internal.execution;

import io.unionread.catalog.spi.Connections;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PlanText;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import io.unionread.sql.internal.duckdb.StoredValues;
import io.unionread.sql.internal.plan.Scan;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** One planned reference to an external table, and the path by which each of its splits is read. */
final class TableScan {
    /** DuckDB's names for a row's place. A file's own column would hide them. */
    private static final Set<String> POSITION_COLUMNS = Set.of("file_row_number", "file_index");

    private static final long SAMPLED_BYTES = 256 << 20;

    private final CatalogTable table;
    private final Scan node;
    private final ScanPlan plan;
    private final LocalCopies copies;

    /** Each planned split that DuckDB reads itself, and that split with all that its footers have told. */
    private final Map<Split, LakeSplit> readByDuckDb = new IdentityHashMap<>();

    TableScan(Scan node, ScanPlan plan, QuerySettings settings, LocalCopies copies) {
        this.table = (CatalogTable) node.table();
        this.node = node;
        this.plan = copies.substitute(plan);
        this.copies = copies;
        List<Column> columns = plan.request().columns();
        List<LakeSplit> lake = this.plan.splits(LakeSplit.class);
        // Before 1970, DuckDB rounds the nanoseconds of an INT96 up instead of down.
        boolean nanos = columns.stream().map(Column::type).anyMatch(StoredValues::holdsNanos);
        // DuckDB's files are verified before it starts. The scanner verifies just as much as it reads.
        boolean sampled = node.use() == Scan.Use.LIMITED
                && !columns.isEmpty()
                && lake.stream().mapToLong(LakeSplit::bytes).sum() > SAMPLED_BYTES;
        if (!settings.forceScanner() && !nanos && !sampled) {
            SplitScanner scanner = table.connector().scanner();
            lake.forEach(split -> scanner.asPlainParquet(table.table(), split, columns, POSITION_COLUMNS)
                    .ifPresent(plain -> readByDuckDb.put(split, plain)));
        }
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

    /** Whether DuckDB reads the split's files itself. */
    boolean isNative(Split split) {
        return readByDuckDb.containsKey(split);
    }

    /** The query's options, with all that they need to know of this table. */
    ScanOptions options(ScanOptions query) {
        return query.withTailColumns(plan.request().columns())
                .withLocalCopies(file -> copies.copyOrNote(
                        table.connector().catalog(), table.table().ref(), file));
    }

    /** Hands a split to the scanner. Counting rows is no reason to copy its files. */
    Batches open(Split split, ScanOptions options) {
        List<Column> columns = plan.request().columns();
        if (!columns.isEmpty()) {
            copies.noteRead(table.connector().catalog(), split);
        }
        return table.connector().scanner().open(split, columns, options);
    }

    List<LakeSplit> nativeSplits() {
        return plan.splits(LakeSplit.class).stream()
                .map(readByDuckDb::get)
                .filter(Objects::nonNull)
                .toList();
    }

    List<Split> scannerSplits() {
        return plan.splits().stream().filter(split -> !isNative(split)).toList();
    }

    /** The folders that DuckDB must be allowed to read: the warehouse, so that its other tables need no new instance. */
    Set<Path> folders() {
        if (readByDuckDb.isEmpty()) {
            return Set.of();
        }
        List<Path> usual = Connections.of(table.connector().catalog())
                .lake(table.table().ref())
                .folders();
        return nativeSplits().stream()
                .flatMap(split -> split.files().stream())
                .map(file -> Path.of(file.path()))
                .map(file -> usual.stream().filter(file::startsWith).findFirst().orElseGet(file::getParent))
                .collect(Collectors.toSet());
    }

    List<String> explain(boolean verbose) {
        return new PlanText(plan, verbose, split -> isNative(split) ? "path=native" : "path=scanner").lines();
    }
}
