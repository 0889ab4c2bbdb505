package io.unionread.catalog.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.Catalog.Recheck;
import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.client.Retry;
import io.unionread.catalog.fluss.FlussCluster;
import io.unionread.catalog.fluss.FlussErrors;
import io.unionread.catalog.fluss.FlussLog;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.spi.LakeFormat;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Listings;
import io.unionread.catalog.spi.NameMatcher;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.Partition;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.TableView;
import io.unionread.planner.TieringStatus;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.planning.GrowingPin;
import io.unionread.planner.planning.Planner;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LakeSource.Writers;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import io.unionread.planner.spi.TablePin;
import io.unionread.planner.spi.TailLimits;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.fluss.metadata.DataLakeFormat;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.utils.PropertiesUtils;
import org.jspecify.annotations.Nullable;

/** A Fluss cluster and the lake that it tiers to. */
public final class FlussCatalog implements Catalog, Connections, LakeSource {
    private static final Map<String, LakeFormat> FORMATS =
            Maps.uniqueIndex(ServiceLoader.load(LakeFormat.class, LakeFormat.class.getClassLoader()), LakeFormat::name);
    /** How to get each format that the default build leaves out. */
    private static final Map<String, String> OPTIONAL_FORMATS = Map.of(
            "lance",
            "Add the Lance module: run './unionread add lance' in a checkout, or unpack unionread-lance-VERSION.tar"
                    + " where you unpacked the release. For Trino and JNI hosts, see docs/lance.md. ");

    private static final int PLAN_ATTEMPTS = 4;
    private static final Duration PLAN_PAUSE = Duration.ofMillis(250);

    /** Fluss copies a change of a table's options to its lake table, and notes the time. */
    private record LakeKey(long tableId, int schemaId, long modifiedTime) {}

    private record WarehouseKey(String format, Map<String, String> options) {}

    private final CatalogProperties properties;
    private final Map<String, StorageOptions> lakeStorage;
    private final FlussCluster cluster;
    private final FlussLog log;
    private final Planner planner;
    private final Map<WarehouseKey, Warehouse> warehouses = new ConcurrentHashMap<>();
    private final Cache<LakeKey, LakeTable> lakes =
            CacheBuilder.newBuilder().maximumSize(256).build();

    public FlussCatalog(CatalogProperties properties) {
        this.properties = properties;
        this.lakeStorage = Maps.toMap(
                FORMATS.keySet(),
                format -> StorageOptions.of(properties.withPrefix(""))
                        .overriddenBy(StorageOptions.of(properties.withPrefix(overridePrefix(format)))));
        this.cluster = new FlussCluster(properties);
        this.log = new FlussLog(cluster);
        this.planner = new Planner(
                log, this, properties.mode(), new TailLimits(properties.maxTailRows(), properties.maxTotalTailRows()));
    }

    @Override
    public CatalogProperties properties() {
        return properties;
    }

    @Override
    public List<String> databases() {
        return cluster.ask("list databases", admin -> admin.listDatabases()).stream()
                .sorted()
                .toList();
    }

    @Override
    public List<String> tables(String database) {
        String exact = NameMatcher.database(database, databases());
        return cluster.ask("list the tables of " + exact, admin -> admin.listTables(exact)).stream()
                .sorted()
                .toList();
    }

    @Override
    public TableDef table(TableName name) {
        return cluster.descriptions().define(name).orElseGet(() -> {
            String database = NameMatcher.database(name.database(), databases());
            TableName exact = new TableName(database, NameMatcher.table(database, name.table(), tables(database)));
            return cluster.descriptions().define(exact).orElseThrow(() -> FlussCluster.dropped(exact));
        });
    }

    @Override
    public Optional<TableDef> lastSeen(TableName name) {
        return cluster.descriptions().lastSeen(name);
    }

    @Override
    public Supplier<Recheck> recheck(TableDef table) {
        return cluster.descriptions().recheck(table);
    }

    @Override
    public List<Partition> partitions(TableDef table) {
        return table.partitionKey().isEmpty() ? List.of() : log.partitions(table);
    }

    @Override
    public TieringStatus tieringStatus(TableDef table) {
        Optional<LakeOffsets> snapshot = log.readableLakeSnapshot(table);
        Map<BucketId, Long> tiered = snapshot.map(LakeOffsets::offsets).orElse(Map.of());
        List<BucketId> buckets = log.partitions(table).stream()
                .flatMap(p -> p.buckets().stream())
                .toList();
        LongSummaryStatistics tails = log.endOffsets(table, buckets).entrySet().stream()
                .mapToLong(end -> end.getValue() - tiered.getOrDefault(end.getKey(), 0L))
                .summaryStatistics();
        Optional<Long> id = snapshot.map(LakeOffsets::snapshotId);
        return new TieringStatus(
                id.orElse(null),
                id.filter(any -> FORMATS.containsKey(table.lakeFormat()))
                        .map(i -> lake(table.ref()).commitTime(i))
                        .orElse(null),
                Math.max(0, tails.getMax()),
                tails.getSum());
    }

    @Override
    public List<ScanPlan> plan(List<ScanRequest> requests) {
        Map<TableRef, Iterator<ScanPlan>> plans = new HashMap<>();
        Multimaps.index(requests, request -> request.table().ref())
                .asMap()
                .forEach((table, ofTable) -> plans.put(
                        table,
                        planning(table, () -> planTogether(List.copyOf(ofTable)))
                                .iterator()));
        return requests.stream()
                .map(r -> requireNonNull(plans.get(r.table().ref())).next())
                .toList();
    }

    private List<ScanPlan> planTogether(List<ScanRequest> ofOneTable) {
        return planner.plan(ofOneTable.get(0).table(), ofOneTable).stream()
                .map(Listings.newConsistencyCheck())
                .toList();
    }

    @Override
    public Function<ScanRequest, ScanPlan> newStatement() {
        Map<Long, GrowingPin> pins = new HashMap<>();
        UnaryOperator<ScanPlan> check = Listings.newConsistencyCheck();
        return request -> {
            TableDef table = request.table();
            GrowingPin pin = pins.computeIfAbsent(table.ref().id(), id -> new GrowingPin());
            return check.apply(planning(table.ref(), () -> planner.plan(table, List.of(request), pin))
                    .get(0));
        };
    }

    @Override
    public Optional<TablePin> pin(TableDef table) {
        return Optional.of(planning(table.ref(), () -> planner.pin(table)));
    }

    /**
     * Planning can race with a leader change or an expiring snapshot, so it tries again briefly. A dropped partition is
     * sure to be missing from the next attempt, so it does not use one up.
     */
    private <T> T planning(TableRef table, Supplier<T> attempt) {
        return Retry.untilDone(retry -> {
            try {
                return Optional.of(attempt.get());
            } catch (UnionReadException e) {
                if (e.kind() == ErrorKind.STALE_PLAN) {
                    // No further attempt will bring back a table that is gone.
                    cluster.checkExists(table);
                }
                if (!FlussErrors.isDroppedPartition(e) || retry.elapsed().compareTo(cluster.timeout()) >= 0) {
                    if (e.kind() != ErrorKind.STALE_PLAN || retry.failures() + 1 == PLAN_ATTEMPTS) {
                        throw e;
                    }

                    retry.failed(e, PLAN_PAUSE);
                }
                return Optional.empty();
            }
        });
    }

    @Override
    public Optional<KeyLookup> lookup(ScanRequest request, long limit) {
        try {
            return planner.lookup(request, limit);
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.STALE_PLAN) {
                // A plan knows how to try again.
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public Optional<String> divergingOption(TableDef table) {
        return lake(table.ref()).divergingOption(table);
    }

    @Override
    public Writers writers(TableDef table, @Nullable Long after, long upTo) {
        return lake(table.ref()).writers(after, upTo);
    }

    @Override
    public Listing list(TableDef table, Version version, Filter filter) {
        return lake(table.ref()).list(table, version, filter);
    }

    @Override
    public Listing listPinned(TableDef table, long snapshotId, Filter filter) {
        return lake(table.ref()).listPinned(table, snapshotId, filter);
    }

    @Override
    public boolean canRepeatKeys(TableDef table) {
        return lake(table.ref()).canRepeatKeys();
    }

    @Override
    public Listing listNewestRows(TableDef table, long snapshotId, Filter filter) {
        return lake(table.ref()).listNewestRows(table, snapshotId, filter);
    }

    @Override
    public Iterator<LakeCommit> commits(TableDef table, long snapshotId) {
        LakeTable lake = lake(table.ref());
        lake.checkHistory(table);
        return lake.commits(snapshotId);
    }

    @Override
    public LakeMetadata lakeMetadata(TableDef table, String kind) {
        TableView.LAKE.columns(table);
        return lake(table.ref()).metadata(kind.toLowerCase(Locale.ROOT));
    }

    @Override
    public FlussCluster fluss() {
        return cluster;
    }

    @Override
    public String lakeFormat(TableRef table) {
        String format = cluster.tableInfo(table)
                .getTableConfig()
                .getDataLakeFormat()
                .map(DataLakeFormat::toString)
                .orElse("none");
        if (!FORMATS.containsKey(format)) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read the lake of %s: its format is %s, and this installation reads only %s. %sMode 'disabled' reads what Fluss still holds."
                            .formatted(
                                    table.name(),
                                    format,
                                    String.join(" and ", new TreeSet<>(FORMATS.keySet())),
                                    OPTIONAL_FORMATS.getOrDefault(format, "")));
        }
        return format;
    }

    @Override
    public LakeTable lake(TableRef table) {
        TableInfo info = cluster.tableInfo(table);
        return lakes.asMap()
                .computeIfAbsent(new LakeKey(info.getTableId(), info.getSchemaId(), info.getModifiedTime()), key -> {
                    TablePath path = info.getLakeTablePath();
                    return warehouses
                            .computeIfAbsent(warehouseOf(info, lakeFormat(table)), this::open)
                            .open(new TableName(path.getDatabaseName(), path.getTableName()), true);
                });
    }

    private WarehouseKey warehouseOf(TableInfo info, String format) {
        Map<String, String> options = new TreeMap<>(
                PropertiesUtils.extractAndRemovePrefix(info.getProperties().toMap(), "table.datalake." + format + "."));
        options.putAll(Maps.filterValues(properties.withPrefix(overridePrefix(format)), value -> !value.isEmpty()));
        return new WarehouseKey(format, options);
    }

    private Warehouse open(WarehouseKey lake) {
        StorageOptions storage =
                StorageOptions.of(lake.options()).overriddenBy(requireNonNull(lakeStorage.get(lake.format())));
        return requireNonNull(FORMATS.get(lake.format()))
                .open(new WarehouseSettings(lake.options(), storage, overridePrefix(lake.format()), properties));
    }

    private static String overridePrefix(String format) {
        return "fluss.lake." + format + ".";
    }

    @Override
    public void refresh() {
        lakes.invalidateAll();
    }

    @Override
    public void close() {
        warehouses.values().forEach(Warehouse::close);
        cluster.close();
    }
}
