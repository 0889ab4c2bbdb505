package io.unionread.planner;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read. A request is refined, never changed: each method returns a new one.
 *
 * @param columns what the scanner will be asked for; none means that only rows are counted
 * @param mode the session's mode, or null for the catalog's
 */
public record ScanRequest(
        TableDef table,
        TableView view,
        List<Column> columns,
        Filter filter,
        @Nullable ReadMode mode,
        Version version,
        PartitionTest partitionTest) {
    public ScanRequest {
        columns = List.copyOf(columns);
    }

    public ScanRequest(
            TableDef table,
            TableView view,
            List<Column> columns,
            Filter filter,
            @Nullable ReadMode mode,
            Version version) {
        this(table, view, columns, filter, mode, version, PartitionTest.NONE);
    }

    /** All columns of all current rows. */
    public static ScanRequest of(TableDef table) {
        return of(table, TableView.WHOLE);
    }

    public static ScanRequest of(TableDef table, TableView view) {
        return new ScanRequest(table, view, view.columns(table), Filter.ALL, null, Version.CURRENT);
    }

    /** Reads only these columns, in this order. */
    public ScanRequest select(List<String> names) {
        List<Column> offered = view.allColumns(table);
        List<Column> selected = names.stream()
                .map(name -> offered.stream()
                        .filter(c -> c.name().equals(name))
                        .findFirst()
                        .orElseGet(() -> table.column(name)))
                .toList();
        return new ScanRequest(table, view, selected, filter, mode, version, partitionTest);
    }

    public ScanRequest withFilter(Filter newFilter) {
        return new ScanRequest(table, view, columns, newFilter, mode, version, partitionTest);
    }

    public ScanRequest withPartitionTest(PartitionTest test) {
        return new ScanRequest(table, view, columns, filter, mode, version, test);
    }

    public ScanRequest withMode(@Nullable ReadMode newMode) {
        return new ScanRequest(table, view, columns, filter, newMode, version, partitionTest);
    }

    public ScanRequest withVersion(Version newVersion) {
        return new ScanRequest(table, view, columns, filter, mode, newVersion, partitionTest);
    }
}
