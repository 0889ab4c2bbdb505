package io.unionread.catalog;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.KeyLookup;
import io.unionread.planner.Partition;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TieringStatus;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.TablePin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The databases and tables of one Fluss cluster or lake. A catalog is read-only and thread-safe, and is meant to live long: it keeps
 * its connections. Every call but {@link #lastSeen} asks the cluster, ends within the catalog's timeout, stops when its thread is
 * interrupted, and fails only with {@link UnionReadException}.
 */
public interface Catalog extends AutoCloseable {
    /** Checks the properties of {@code CREATE CATALOG} and returns at once. The first call that needs to, connects. */
    static Catalog open(Map<String, String> properties) {
        CatalogProperties checked = CatalogProperties.of(properties);
        return requireNonNull(CatalogFactory.all().get(checked.type())).open(checked);
    }

    CatalogProperties properties();

    /** Sorted by name. */
    List<String> databases();

    /** Sorted by name, and without the {@code $} suffixes. */
    List<String> tables(String database);

    /** The table as it is now. A name in another letter case is accepted if only one table matches. */
    TableDef table(TableName name);

    /** What {@link #table} last gave for exactly this name. It asks nobody, so {@link #recheck} it before its rows are used. */
    default Optional<TableDef> lastSeen(TableName name) {
        return Optional.empty();
    }

    /** Starts to ask whether a table is still as it was {@linkplain #lastSeen last seen}. The result waits a moment for the answer. */
    default Supplier<Recheck> recheck(TableDef table) {
        return () -> Recheck.UNANSWERED;
    }

    /** What became of a table. */
    enum Recheck {
        SAME,
        CHANGED,
        UNANSWERED
    }

    /** The live partitions, sorted by name; none if the table is not partitioned. */
    List<Partition> partitions(TableDef table);

    /** How far the lake is behind the log. The table must have a lake. */
    TieringStatus tieringStatus(TableDef table);

    /** A system table of the table's lake, such as {@code snapshots}, as it is now. Each format has its own. */
    LakeMetadata lakeMetadata(TableDef table, String kind);

    /** Plans the scans of one statement, in order. Scans of the same table see the same rows. */
    List<ScanPlan> plan(List<ScanRequest> requests);

    default ScanPlan plan(ScanRequest request) {
        return plan(List.of(request)).get(0);
    }

    /**
     * A far quicker way to the request's rows than its plan, if its filter names a few keys and Fluss holds all their rows,
     * or if any few rows will do. Use it only for a table that the statement reads once.
     *
     * @param limit how many rows will do, or {@link Long#MAX_VALUE}
     */
    default Optional<KeyLookup> lookup(ScanRequest request, long limit) {
        return Optional.empty();
    }

    /**
     * Plans the scans of one statement one by one, for a host that does not know them all at once. Scans of the same
     * table see the same rows. The function serves one thread at a time.
     */
    default Function<ScanRequest, ScanPlan> newStatement() {
        return this::plan;
    }

    /** Pins a table for plans that are made later. Empty in a lake catalog, where a snapshot's number does that. */
    default Optional<TablePin> pin(TableDef table) {
        return Optional.empty();
    }

    /** Forgets all that is cached about the lake's metadata. */
    void refresh();

    /** Releases the connections, without waiting for them to finish closing. */
    @Override
    void close();
}
