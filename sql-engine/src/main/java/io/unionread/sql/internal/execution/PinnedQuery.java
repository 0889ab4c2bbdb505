package io.unionread.sql.internal.execution;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableRef;
import io.unionread.scanner.LocalCopies;
import io.unionread.sql.internal.execution.ShortCircuit.Selection;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.RelationText;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.rewrite.Evaluator;
import io.unionread.sql.internal.rewrite.Rewrites;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A rewritten query whose tables are pinned.
 *
 * @param scans all of the query's
 * @param pinned those of external tables, by id
 */
record PinnedQuery(
        Plan query,
        List<Scan> scans,
        QuerySettings settings,
        Map<Integer, TableScan> pinned,
        LocalCopies copies,
        Duration planningTime) {

    /** @param needsDuckDb is told so before the tables are planned */
    static PinnedQuery of(
            Plan analysed, QuerySettings settings, Evaluator evaluator, LocalCopies copies, Runnable needsDuckDb) {
        long start = System.nanoTime();
        boolean lazy = analysed.root().scans().stream().anyMatch(scan -> scan.table() instanceof LazyRows);
        Plan rewritten = settings.rewrites() || lazy ? Rewrites.all(analysed, evaluator) : Rewrites.necessary(analysed);
        Plan query = !lazy
                ? rewritten
                : rewritten.withRoot(rewritten
                        .root()
                        .mapScans(scan ->
                                scan.table() instanceof LazyRows rows ? rows.made(scan, settings.zone()) : scan));
        List<Scan> scans = query.scans();
        Map<Integer, TableScan> pinned = new TreeMap<>();
        Map<ScanPlanner, Map<Scan, ScanRequest>> byPlanner = new LinkedHashMap<>();
        Map<Connector, Map<Scan, ScanRequest>> byCatalog = new LinkedHashMap<>();
        for (Scan scan : scans) {
            if (scan.table() instanceof CatalogTable table) {
                Map<Scan, ScanRequest> together = table.pin() == null
                        ? byCatalog.computeIfAbsent(table.connector(), any -> new LinkedHashMap<>())
                        : byPlanner.computeIfAbsent(table.pin(), any -> new LinkedHashMap<>());
                together.put(scan, table.request(scan, settings, evaluator));
            }
        }
        byCatalog.forEach((connector, requests) -> {
            if (settings.shortCircuits()) {
                lookUp(connector, requests, isAlone(query), settings, copies)
                        .forEach(scan -> pinned.put(scan.node().id(), scan));
                requests.keySet().removeIf(scan -> pinned.containsKey(scan.id()));
            }
            byPlanner.put(connector.catalog()::plan, requests);
        });
        byPlanner.forEach((planner, requests) -> {
            if (!requests.isEmpty() && !(settings.shortCircuits() && CountQuery.answers(Selection.of(query.root())))) {
                needsDuckDb.run();
            }
            Iterator<ScanPlan> plans =
                    planner.plan(List.copyOf(requests.values())).iterator();
            requests.keySet()
                    .forEach(scan -> pinned.put(scan.id(), new TableScan(scan, plans.next(), null, settings, copies)));
        });
        return new PinnedQuery(query, scans, settings, pinned, copies, Duration.ofNanos(System.nanoTime() - start));
    }

    /** The ids of the scans that would be answered by look-ups. */
    static Set<Integer> lookedUp(Plan analysed, QuerySettings settings, Evaluator evaluator) {
        Plan query = Rewrites.all(analysed, evaluator);
        return query.scans().stream()
                .filter(scan -> scan.table() instanceof CatalogTable table
                        && table.connector()
                                .catalog()
                                .lookup(
                                        table.request(scan, settings, evaluator),
                                        isAlone(query) ? scan.limit() : Scan.ALL_ROWS)
                                .isPresent())
                .map(Scan::id)
                .collect(Collectors.toSet());
    }

    private static boolean isAlone(Plan query) {
        return query.scans().size() == 1 && !query.root().has(Relation.SetOperation.class);
    }

    /**
     * A look-up pins nothing, so it is only for a table that has one reference.
     *
     * @param alone whether no row can leave before the look-up's. Only then can too few first rows earn a new plan.
     */
    private static List<TableScan> lookUp(
            Connector connector,
            Map<Scan, ScanRequest> requests,
            boolean alone,
            QuerySettings settings,
            LocalCopies copies) {
        Multiset<TableRef> references = HashMultiset.create();
        requests.values().forEach(request -> references.add(request.table().ref()));
        List<TableScan> found = new ArrayList<>();
        requests.forEach((scan, request) -> {
            if (references.count(request.table().ref()) == 1) {
                connector
                        .catalog()
                        .lookup(request, alone ? scan.limit() : Scan.ALL_ROWS)
                        .ifPresent(lookup -> found.add(new TableScan(scan, lookup.plan(), lookup, settings, copies)));
            }
        });
        return found;
    }

    long estimatedRows() {
        return pinned.values().stream()
                        .mapToLong(scan -> scan.plan().estimatedRows())
                        .sum()
                + scans.stream()
                        .mapToLong(scan -> scan.table() instanceof ParquetFiles files ? files.rows() : 0)
                        .sum();
    }

    List<String> warnings() {
        return pinned.values().stream()
                .flatMap(scan -> scan.plan().warnings().stream())
                .distinct()
                .toList();
    }

    List<String> explain(boolean verbose, long foldBytes, Map<Integer, ScanSearch> searches) {
        List<String> lines = new ArrayList<>(RelationText.lines(query.root()));
        lines.add("");
        for (Scan scan : scans) {
            TableScan external = pinned.get(scan.id());
            if (external != null) {
                lines.add("SCAN " + scan.table().name());
                external.explain(verbose, foldBytes).forEach(line -> lines.add("  " + line));
            } else if (scan.table() instanceof ParquetFiles files) {
                lines.add("SCAN internal table: files=" + files.files().size() + ", rows=" + files.rows());
            } else {
                lines.add("SCAN system table");
            }
            Stream.ofNullable(searches.get(scan.id()))
                    .flatMap(search -> search.explain().stream())
                    .forEach(line -> lines.add("  " + line));
        }
        if (scans.isEmpty()) {
            lines.add("The query reads no table.");
        }
        return lines;
    }
}
