package io.unionread.trino;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.LakeSystemTable;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What the coordinator knows of one query. Its references to a table share a description and a pin, and its statistics and
 * splits a plan.
 */
final class QueryState {
    private final Catalog catalog;
    private final Function<ScanRequest, ScanPlan> planner;
    private final Map<TableName, TableDef> tables = new HashMap<>();
    private final Map<TableName, LakeMetadata> systemTables = new HashMap<>();
    private final Map<TableRead, ScanPlan> plans = new HashMap<>();
    private final Map<TableRead, Optional<KeyLookup>> lookups = new HashMap<>();
    private final Multiset<TableName> scans = HashMultiset.create();
    private final Map<TableRead, String> summaries = new ConcurrentHashMap<>();

    QueryState(Catalog catalog) {
        this.catalog = catalog;
        this.planner = catalog.newStatement();
    }

    FlussTableHandle handle(TableRead read) {
        return new FlussTableHandle(read, summaries);
    }

    void summarise(TableRead read, String summary) {
        summaries.put(read, summary);
    }

    synchronized TableDef table(TableName name) {
        TableDef known = tables.get(name);
        if (known == null) {
            known = catalog.table(name);
            tables.putIfAbsent(known.name(), known);
            tables.put(name, known);
        }
        return known;
    }

    /** Trino asks for it several times. */
    synchronized LakeMetadata systemTable(TableName name, LakeSystemTable table) {
        return systemTables.computeIfAbsent(name, any -> catalog.lakeMetadata(table(table.table()), table.kind()));
    }

    /** Trino shows each scan of its final plan before it asks for any splits. Doris shows none. */
    synchronized void noteScan(TableRead read) {
        scans.add(read.name());
        if (scans.count(read.name()) > 1) {
            lookups.forEach((other, lookup) -> {
                if (lookup.isPresent() && other.name().equals(read.name())) {
                    summaries.remove(other);
                }
            });
        }
    }

    /** How often the final plan scans this table, in any of its views; 0 if that is not known. */
    synchronized int scansOf(TableRead read) {
        return scans.count(read.name());
    }

    synchronized ScanPlan plan(TableRead read, ScanRequest request) {
        return plans.computeIfAbsent(read.withLimit(TableRead.ALL_ROWS), any -> planner.apply(request));
    }

    /** The plan under a dynamic filter, or the wider one of the statistics if a branch has moved since that was made. */
    synchronized ScanPlan narrowedPlan(TableRead wide, TableRead narrow, ScanRequest request) {
        ScanPlan known = plans.get(wide.withLimit(TableRead.ALL_ROWS));
        try {
            return plan(narrow, request);
        } catch (UnionReadException e) {
            if (known == null || e.kind() != ErrorKind.STALE_PLAN) {
                throw e;
            }
            return known;
        }
    }

    synchronized Optional<KeyLookup> lookup(TableRead read, ScanRequest request) {
        return lookups.computeIfAbsent(read, any -> catalog.lookup(request, read.limit()));
    }
}
