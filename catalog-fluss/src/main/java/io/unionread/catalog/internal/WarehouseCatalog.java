package io.unionread.catalog.internal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.fluss.FlussCluster;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Listings;
import io.unionread.catalog.spi.NameMatcher;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.Partition;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.TableView;
import io.unionread.planner.TieringStatus;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeSource.Listing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A lake with no Fluss in front of it. Each table is read as a Fluss table's {@code $lake} is. */
public final class WarehouseCatalog implements Catalog, Connections {
    private final CatalogProperties properties;
    private final Warehouse warehouse;
    private final Cache<TableRef, LakeTable> lakes =
            CacheBuilder.newBuilder().maximumSize(256).build();

    public WarehouseCatalog(CatalogProperties properties, Warehouse warehouse) {
        this.properties = properties;
        this.warehouse = warehouse;
    }

    @Override
    public CatalogProperties properties() {
        return properties;
    }

    @Override
    public List<String> databases() {
        return warehouse.databases();
    }

    @Override
    public List<String> tables(String database) {
        return warehouse.tables(NameMatcher.database(database, databases()));
    }

    @Override
    public TableDef table(TableName name) {
        LakeTable lake = warehouse.find(name, false).orElseGet(() -> {
            String database = NameMatcher.database(name.database(), databases());
            return warehouse.open(
                    new TableName(database, NameMatcher.table(database, name.table(), tables(database))), false);
        });
        TableDef table = lake.definition();
        // The one that is there has cached listings, and may have been opened under other partitions.
        lakes.asMap()
                .merge(table.ref(), lake, (known, fresh) -> known.definition().equals(table) ? known : fresh);
        return table;
    }

    @Override
    public List<Partition> partitions(TableDef table) {
        return table.partitionKey().isEmpty() ? List.of() : lake(table.ref()).partitions();
    }

    @Override
    public TieringStatus tieringStatus(TableDef table) {
        return lake(table.ref()).status();
    }

    @Override
    public LakeMetadata lakeMetadata(TableDef table, String kind) {
        return lake(table.ref()).metadata(kind.toLowerCase(Locale.ROOT));
    }

    @Override
    public List<ScanPlan> plan(List<ScanRequest> requests) {
        return requests.stream().map(newStatement()).toList();
    }

    @Override
    public Function<ScanRequest, ScanPlan> newStatement() {
        Map<TableRef, Listing> pinned = new HashMap<>();
        UnaryOperator<ScanPlan> check = Listings.newConsistencyCheck();
        return request -> {
            TableDef table = request.table();
            if (request.view() == TableView.LOG || request.view() == TableView.CHANGELOG) {
                throw new UnionReadException(
                        ErrorKind.UNKNOWN_TABLE,
                        "Unknown system table '%s%s': a table of a lake catalog has no Fluss log. Query it in a Fluss catalog, or compare its versions."
                                .formatted(table.name(), request.view().suffix()));
            }
            LakeTable lake = lake(table.ref());
            // Both formats call the table's own branch so.
            Version version =
                    request.version().equals(new Version.Branch("main")) ? Version.CURRENT : request.version();
            Listing first = version instanceof Version.Current ? pinned.get(table.ref()) : null;
            Listing listing;
            if (first == null) {
                listing = lake.list(table, version, request.filter());
            } else {
                Long id = first.snapshotId();
                listing = id == null ? first : lake.listPinned(table, id, request.filter());
            }
            if (version instanceof Version.Current) {
                pinned.putIfAbsent(table.ref(), listing);
            }
            return check.apply(plan(request, listing));
        };
    }

    private static ScanPlan plan(ScanRequest request, Listing listing) {
        List<List<@Nullable Object>> partitions = listing.splits().stream()
                .<List<@Nullable Object>>map(placed -> new ArrayList<>(placed.partitionValues()))
                .distinct()
                .toList();
        Set<List<@Nullable Object>> excluded =
                partitions.isEmpty() ? Set.of() : request.partitionTest().excluded(partitions);
        List<LakeSplit> kept = listing.splits().stream()
                .filter(placed -> !excluded.contains(placed.partitionValues()))
                .map(placed -> placed.split())
                .toList();
        long files = kept.stream().mapToLong(split -> split.files().size()).sum();
        return new ScanPlan(
                new ScanRequest(
                        request.table(), TableView.LAKE, request.columns(), request.filter(), null, request.version()),
                ReadMode.AUTO,
                listing.snapshotId(),
                null,
                List.copyOf(kept),
                new ScanPlan.Pruning(0, 0, 0, 0, files, listing.allFiles()),
                Map.of(),
                List.of());
    }

    @Override
    public FlussCluster fluss() {
        throw new UnionReadException(
                ErrorKind.INVALID_ARGUMENT,
                "A lake catalog cannot read a Fluss log. Give the split to the catalog that planned it.");
    }

    @Override
    public String lakeFormat(TableRef table) {
        return properties.type();
    }

    @Override
    public LakeTable lake(TableRef table) {
        return lakes.asMap().computeIfAbsent(table, any -> {
            LakeTable lake = warehouse.open(table.name(), false);
            if (lake.definition().ref().id() != table.id()) {
                throw FlussCluster.dropped(table.name());
            }
            return lake;
        });
    }

    @Override
    public void refresh() {
        lakes.invalidateAll();
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
