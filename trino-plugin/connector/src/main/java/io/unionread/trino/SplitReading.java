package io.unionread.trino;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.unionread.catalog.Catalog;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkTail;
import io.unionread.planner.RowSpan;
import io.unionread.planner.Split;
import io.unionread.planner.SplitJson;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableRef;
import io.unionread.planner.Unexpired;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanMemory;
import io.unionread.scanner.ScanMetrics;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import java.util.Collection;
import java.util.List;
import java.util.function.LongConsumer;

/** The worker's half of a scan: it has the scanner read a split. */
final class SplitReading {
    private record PlannedTail(long plan, PkTail tail) {}

    private final Catalog catalog;
    private final SplitScanner scanner;
    private final TrinoTypes types;
    private final Cache<TableRef, TableDef> tables =
            CacheBuilder.newBuilder().maximumSize(1024).build();

    /** The scanner checks a cached tail against the log once for each instance, so the splits of a plan share one. */
    private final Cache<PlannedTail, PkTail> tails =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    SplitReading(Catalog catalog, ScanMemory memory, TrinoTypes types) {
        this.catalog = catalog;
        this.scanner = new SplitScanner(catalog, memory);
        this.types = types;
    }

    /** @param memory is told the bytes that the scan holds, whenever they may have changed */
    ConnectorPageSource open(
            FlussSplit split, FlussTableHandle table, List<ColumnHandle> handles, LongConsumer memory) {
        ScanMetrics metrics = new ScanMetrics();
        ScanOptions options = ScanOptions.defaults().withMetrics(metrics);
        return new FlussPageSource(
                PluginCalls.call(() -> split.lookUp()
                        .map(read -> lookUp(read, handles, options))
                        .orElseGet(() -> scan(split, table.read(), handles, options))),
                handles.stream()
                        .map(column -> ((FlussColumnHandle) column).type())
                        .toList(),
                metrics,
                memory);
    }

    private Batches lookUp(TableRead read, List<ColumnHandle> handles, ScanOptions options) {
        TableDef table = catalog.table(read.name());
        columns(table, read, read.filter().getDomains().orElseThrow().keySet());
        List<String> names =
                columns(table, read, handles).stream().map(Column::name).toList();
        return scanner.lookUpOrScan(read.request(table).select(names), read.limit(), options);
    }

    private Batches scan(FlussSplit handle, TableRead read, List<ColumnHandle> handles, ScanOptions options) {
        Split split = Unexpired.within(SplitJson.read(handle.json()), rows -> withSharedTail(rows, handle.plan()));
        List<Column> columns = columns(definition(split.table()), read, handles);
        ScanOptions withTail = options.withTailColumns(columns);
        return handle.span().isEmpty()
                ? scanner.open(split, columns, TrinoFilters.toFilter(read.filter()), withTail)
                : scanner.openSpan(
                        split, new RowSpan(handle.span().get(0), handle.span().get(1)), columns, withTail);
    }

    private List<Column> columns(TableDef table, TableRead read, Collection<ColumnHandle> handles) {
        return handles.stream()
                .map(column -> types.resolve(table, read.view(), column))
                .toList();
    }

    private Split withSharedTail(Split split, long plan) {
        if (split instanceof LakeSplit lake && lake.suppressedBy() != null) {
            return lake.withSuppressedBy(shared(lake.suppressedBy(), plan));
        }
        return split instanceof PkTail tail ? shared(tail, plan) : split;
    }

    private PkTail shared(PkTail tail, long plan) {
        return tails.asMap().computeIfAbsent(new PlannedTail(plan, tail), PlannedTail::tail);
    }

    /** The table at this schema version or a later one. */
    private TableDef definition(TableRef table) {
        TableDef definition = tables.getIfPresent(table);
        if (definition == null) {
            definition = catalog.table(table.name());
            if (definition.ref().id() != table.id()) {
                throw TrinoTypes.changed(definition, "it was dropped and created again");
            }
            tables.put(table, definition);
        }
        return definition;
    }
}
