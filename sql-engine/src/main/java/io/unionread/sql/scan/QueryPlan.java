package io.unionread.sql.scan;

import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.sql.dialect.Translation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A query whose tables are pinned.
 *
 * @param scans the planned references to external tables, by position among the sources
 */
record QueryPlan(
        Translation query,
        List<Source> sources,
        QuerySettings settings,
        Map<Integer, TableScan> scans,
        LocalCopies copies,
        Duration planningTime) {

    static QueryPlan of(
            Translation query, List<Source> sources, QuerySettings settings, Pushdown pushdown, LocalCopies copies) {
        long start = System.nanoTime();
        Map<Connector, List<Integer>> byCatalog = new LinkedHashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            if (sources.get(i) instanceof CatalogTable table) {
                byCatalog
                        .computeIfAbsent(table.connector(), any -> new ArrayList<>())
                        .add(i);
            }
        }
        Map<Integer, TableScan> scans = new TreeMap<>();
        List<Demand> demands = byCatalog.isEmpty() ? List.of() : demands(query, sources, pushdown);
        byCatalog.forEach((connector, references) -> {
            List<CatalogTable> tables =
                    references.stream().map(i -> (CatalogTable) sources.get(i)).toList();
            List<ScanRequest> requests = new ArrayList<>();
            for (int i = 0; i < tables.size(); i++) {
                requests.add(tables.get(i).request(demands.get(references.get(i)), settings));
            }
            List<ScanPlan> plans = connector.catalog().plan(requests);
            for (int i = 0; i < tables.size(); i++) {
                scans.put(
                        references.get(i),
                        new TableScan(tables.get(i), demands.get(references.get(i)), plans.get(i), settings, copies));
            }
        });
        return new QueryPlan(query, sources, settings, scans, copies, Duration.ofNanos(System.nanoTime() - start));
    }

    private static List<Demand> demands(Translation query, List<Source> sources, Pushdown pushdown) {
        try {
            return pushdown.demands(query::sql, sources);
        } catch (SQLException e) {
            throw DuckErrors.explain(e);
        }
    }

    long estimatedRows() {
        return scans.values().stream()
                        .mapToLong(scan -> scan.plan().estimatedRows())
                        .sum()
                + sources.stream()
                        .mapToLong(source -> source instanceof ParquetFiles files ? files.rows() : 0)
                        .sum();
    }

    List<String> warnings() {
        return scans.values().stream()
                .flatMap(scan -> scan.plan().warnings().stream())
                .distinct()
                .toList();
    }

    List<String> explain(boolean verbose) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            TableScan scan = scans.get(i);
            if (scan != null) {
                lines.add("SCAN " + scan.name());
                scan.explain(verbose).forEach(line -> lines.add("  " + line));
            } else if (sources.get(i) instanceof ParquetFiles files) {
                lines.add("SCAN internal table: files=" + files.files().size() + ", rows=" + files.rows());
            } else {
                lines.add("SCAN system table");
            }
        }
        return lines.isEmpty() ? List.of("The query reads no table.") : lines;
    }
}
