package io.unionread.sql.internal.changes;

import io.unionread.catalog.Catalog;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ReadMode;
import io.unionread.planner.TableRef;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.TablePin;
import io.unionread.sql.internal.catalog.InternalCatalog;
import io.unionread.sql.internal.execution.CatalogTable;
import io.unionread.sql.internal.execution.ParquetFiles;
import io.unionread.sql.internal.execution.ScanPlanner;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.tables.TableStore;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables that one statement pins before its plan is made. All its scans of such a table then see the pinned rows. */
public final class Pins {
    private record InCatalog(String catalog, TableRef table) {}

    private final InternalCatalog internal;
    private final TableStore store;
    private final @Nullable ReadMode mode;
    private final PlanBuilder plans;
    private final Map<String, PinnedSource> sources = new HashMap<>();
    private final Map<InCatalog, ScanPlanner> ofTable = new HashMap<>();
    private final Map<InCatalog, TablePin> inFluss = new HashMap<>();
    private @Nullable UnionReadException outage;

    /** @param mode the session's, or null for each catalog's */
    public Pins(InternalCatalog internal, TableStore store, @Nullable ReadMode mode, PlanBuilder plans) {
        this.internal = internal;
        this.store = store;
        this.mode = mode;
        this.plans = plans;
    }

    /** With its catalog, and with the version if it names one. */
    public static String nameOf(Table table) {
        return table instanceof CatalogTable external
                ? external.connector().name() + "." + table.name() + (external.isCurrent() ? "" : " at a version")
                : table.name();
    }

    /** What tells it from another table of its name; empty if nothing does. */
    public static String idOf(Table table) {
        return table instanceof CatalogTable external
                ? Long.toString(external.table().ref().id())
                : table instanceof ParquetFiles files ? files.id() : "";
    }

    public static int schemaIdOf(Table table) {
        return table instanceof CatalogTable external ? external.table().ref().schemaId() : 0;
    }

    /** Whether it has positions, and changes between them. */
    public static boolean isTracked(Table table) {
        return table instanceof CatalogTable external
                ? external.isCurrent() && (external.view() == TableView.WHOLE || external.view() == TableView.LAKE)
                : !idOf(table).isEmpty();
    }

    public ReadMode mode(CatalogTable table) {
        return table.mode(mode);
    }

    /** Whether a Fluss table is read as a union with its lake. */
    public boolean readsUnion(CatalogTable table) {
        return table.isInFluss()
                && table.view() == TableView.WHOLE
                && table.table().hasLake()
                && mode(table) != ReadMode.DISABLED;
    }

    /** Pins a {@linkplain #isTracked tracked} table, the first time that it is asked for. */
    public PinnedSource of(Table table) {
        // A cluster that is down is not waited for once for each view.
        if (outage != null) {
            throw outage;
        }
        try {
            return sources.computeIfAbsent(
                    nameOf(table),
                    name -> table instanceof CatalogTable external
                            ? pin(external)
                            : new InternalSource((ParquetFiles) table, internal.pinned(idOf(table)), store, plans));
        } catch (UnionReadException e) {
            outage = e.kind() == ErrorKind.UNAVAILABLE ? e : null;
            throw e;
        }
    }

    private PinnedSource pin(CatalogTable table) {
        Catalog catalog = table.connector().catalog();
        InCatalog key = new InCatalog(table.connector().name(), table.table().ref());
        TablePin log =
                inFluss.computeIfAbsent(key, any -> catalog.pin(table.table()).orElse(null));
        if (log != null) {
            ofTable.putIfAbsent(key, log::plan);
        }
        if (log != null && table.view() == TableView.WHOLE) {
            return new FlussSource(table, log, readsUnion(table), plans);
        }
        SnapshotSource lake = new SnapshotSource(table, log == null ? catalog::plan : log::plan, plans);
        ofTable.put(key, lake::plan);
        return lake;
    }

    public boolean isEmpty() {
        return sources.isEmpty();
    }

    /** The plan with each scan of a pinned table bound to its pin. */
    public Relation apply(Relation root) {
        return root.mapScans(scan -> {
            if (scan.table() instanceof CatalogTable table && table.pin() == null) {
                ScanPlanner pin = ofTable.get(
                        new InCatalog(table.connector().name(), table.table().ref()));
                return pin == null ? scan : scan.of(table.pinnedBy(pin), scan.columns());
            }
            return scan;
        });
    }
}
