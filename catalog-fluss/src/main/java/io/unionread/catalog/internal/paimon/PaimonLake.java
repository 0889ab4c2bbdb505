package io.unionread.catalog.internal.paimon;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.fileio.LocalFiles;
import io.unionread.catalog.fileio.SplitFiles;
import io.unionread.catalog.fileio.StoreFileIO;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.PaimonStorage;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.catalog.spi.BlobRange;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.LakeIndexes;
import io.unionread.catalog.spi.LakeUpkeep;
import io.unionread.catalog.spi.Listings;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.catalog.storage.Stores;
import io.unionread.catalog.storage.TrafficListener;
import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.TieringStatus;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import io.unionread.planner.spi.LakeSource.Writers;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.DataTypeRoot;
import org.jspecify.annotations.Nullable;

/** One Paimon table. It is always read with its latest schema, since pinning a snapshot the usual way rewinds that too. */
final class PaimonLake implements PaimonStorage {

    /** After a rollback a snapshot's number is used again, so a snapshot that a user names goes by its manifest list. */
    private record ListingKey(TableRef table, String branch, String snapshot, Filter filter) {}

    private final PaimonWarehouse warehouse;
    private final TableName name;
    private final boolean tiered;
    private final WriterZones writerZones;
    private final IndexHistory indexHistory;
    private final FileStoreTable opened;
    private volatile FileStoreTable table;
    private volatile SnapshotFiles files;
    private final Cache<ListingKey, Listing> listings = Listings.newCache();
    private final Cache<List<Object>, List<Holder>> holders = CacheBuilder.newBuilder()
            .maximumSize(1024)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    PaimonLake(PaimonWarehouse warehouse, TableName name, FileStoreTable table, boolean tiered) {
        this.warehouse = warehouse;
        this.name = name;
        this.opened = table;
        this.table = Manifests.checked(table);
        this.files = new SnapshotFiles(this.table);
        this.writerZones = new WriterZones(this.table);
        this.indexHistory = new IndexHistory(this.table);
        this.tiered = tiered;
    }

    @Override
    public FileStoreTable table(LakeSplit split, boolean inOrder, TrafficListener traffic) {
        FileStoreTable source = split.branch().isEmpty() ? table : table.switchToBranch(split.branch());
        return Stores.isLocal(source.location().toUri())
                ? source
                : FileStoreTableFactory.create(
                        new SplitFiles(source.fileIO(), split.files(), inOrder, traffic),
                        source.location(),
                        source.schema());
    }

    @Override
    public RemoteFile remoteFile(LakeFile file) throws IOException {
        return StoreFileIO.remoteFile(table.fileIO(), file.path());
    }

    @Override
    public List<java.nio.file.Path> folders() {
        return LocalFiles.among(warehouse.folder(), table.location().toString());
    }

    @Override
    public List<TimeZone> writerZones(DataFileMeta file) {
        return ask("read the history of " + name, () -> writerZones.of(file));
    }

    @Override
    public boolean isOn(String option) {
        return warehouse.failures().settings().isOn(option);
    }

    @Override
    public TableDef definition() {
        return ask("identify " + name, () -> PlainTables.definition(name, table));
    }

    @Override
    public List<Partition> partitions() {
        return ask("list the partitions of " + name, () -> PlainTables.partitions(table));
    }

    @Override
    public TieringStatus status() {
        return ask("find the latest snapshot of " + name, () -> new SnapshotFinder(name, table).latest())
                .map(latest -> new TieringStatus(latest.id(), Instant.ofEpochMilli(latest.timeMillis()), 0, 0))
                .orElse(new TieringStatus(null, null, 0, 0));
    }

    @Override
    public LakeMetadata metadata(String kind) {
        if (!SystemTables.KINDS.contains(kind)) {
            throw LakeFailures.noSystemTable(name, kind, SystemTables.KINDS);
        }
        return ask("read the " + kind + " of " + name, () -> SystemTables.read(table, kind));
    }

    @Override
    public Optional<String> divergingOption(TableDef definition) {
        // ORC drops the trailing spaces of a CHAR, so such a key would not match itself in the log.
        boolean charKey = table.schema().trimmedPrimaryKeysFields().stream()
                .anyMatch(key -> key.type().is(DataTypeRoot.CHAR));
        if (charKey && ask("read the schemas of " + name, () -> files.schemas().everWrote("orc"))) {
            return Optional.of("file.format=orc");
        }
        return TableOptions.diverging(table);
    }

    @Override
    public Instant commitTime(long snapshotId) {
        return Instant.ofEpochMilli(snapshot(snapshotId).timeMillis());
    }

    @Override
    public Writers writers(@Nullable Long after, long upTo) {
        return ask(
                "read the history of " + name, () -> new CommitHistory(table).writers(after == null ? 0 : after, upTo));
    }

    private Snapshot snapshot(long id) {
        return ask(
                "read snapshot " + id + " of " + name,
                () -> table.snapshotManager().tryGetSnapshot(id));
    }

    @Override
    public Iterator<LakeCommit> commits(long snapshotId) {
        String action = "read the history of " + name;
        Long earliest = ask(action, () -> table.snapshotManager().earliestSnapshotId());
        long oldest = earliest == null ? snapshotId : Math.min(earliest, snapshotId);
        CommitHistory commits = new CommitHistory(table);
        return LongStream.iterate(snapshotId, id -> id >= oldest, id -> id - 1)
                .mapToObj(id -> ask(action, () -> commits.describe(snapshot(id), id == oldest)))
                .iterator();
    }

    @Override
    public Listing listPinned(TableDef definition, long snapshotId, Filter filter) {
        ListingKey key = new ListingKey(definition.ref(), "", Long.toString(snapshotId), filter);
        return ask(
                "list the lake files of " + name,
                () -> tiered
                        ? listings.get(key, () -> read(key, files, snapshot(snapshotId)))
                        : read(key, files, snapshot(snapshotId)));
    }

    @Override
    public Listing list(TableDef definition, Version version, Filter filter) {
        return ask("list the lake files of " + name, () -> {
            if (version instanceof Version.Incremental increment) {
                return changes(definition.ref(), increment);
            }
            String branch = version instanceof Version.Branch named ? named.name() : "";
            SnapshotFiles source = filesOf(branch);
            Snapshot snapshot =
                    new SnapshotFinder(name, source.table()).of(version).orElse(null);
            if (snapshot == null) {
                return Listing.NONE;
            }
            ListingKey key = new ListingKey(definition.ref(), branch, snapshot.deltaManifestList(), filter);
            return listings.get(key, () -> read(key, source, snapshot));
        });
    }

    private SnapshotFiles filesOf(String branch) {
        return branch.isEmpty()
                ? files
                : new SnapshotFiles(Manifests.checked(new SnapshotFinder(name, table).branch(branch)));
    }

    @Override
    public List<LakeSplit> byPosition(LakeSplit split, List<Column> columns) {
        return table.coreOptions().dataEvolutionEnabled() && !split.merge().isByPosition()
                ? ask("list the lake files of " + name, () -> rowRanges(split).of(split, columns))
                : List.of(split);
    }

    @Override
    public List<Holder> holders(LakeSplit split, String column) {
        return ask(
                "list the lake files of " + name,
                () -> holders.get(
                        List.of(split.table(), split.branch(), split.encoded(), column),
                        () -> rowRanges(split).holders(split, column)));
    }

    @Override
    public Optional<LakeIndexes> indexes(LakeSplit split, TrafficListener traffic) {
        // A split of changes lacks the older files, which tell whether an index is stale.
        return table.coreOptions().dataEvolutionEnabled()
                        && split.branch().isEmpty()
                        && !PaimonSplits.dataSplit(split).isStreaming()
                ? GlobalIndexes.of(
                        files,
                        indexHistory,
                        split.snapshotId(),
                        tiered,
                        new SplitFiles(table.fileIO(), List.of(), false, traffic))
                : Optional.empty();
    }

    private RowRanges rowRanges(LakeSplit split) {
        SnapshotFiles source = filesOf(split.branch());
        return new RowRanges(source, new LakeSplits(split.table(), split.branch(), source));
    }

    @Override
    public List<byte[]> blobs(List<BlobRange> ranges, TrafficListener traffic) {
        BlobStore store = new BlobStore(
                name,
                new SplitFiles(table.fileIO(), List.of(), false, traffic),
                List.of(warehouse.folder(), table.location().toString()),
                isOn(BlobStore.READ_ANYWHERE));
        return ask("read a BLOB of " + name, () -> store.read(ranges));
    }

    private Listing changes(TableRef ref, Version.Incremental version) {
        SnapshotFinder snapshots = new SnapshotFinder(name, table);
        SnapshotIncrement increment = SnapshotIncrement.of(version.parameters(), snapshots);
        List<PlacedSplit> splits = place(ref, "", files, increment.splits(files, snapshots).stream());
        return new Listing(
                increment.upTo() == 0 ? null : increment.upTo(),
                splits,
                splits.stream().mapToLong(p -> p.split().files().size()).sum());
    }

    private Listing read(ListingKey key, SnapshotFiles source, Snapshot snapshot) {
        SnapshotFiles current = source;
        if (snapshot.schemaId() > source.table().schema().id()) {
            if (!tiered) {
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        "The schema of " + name + " changed during the query. Run the query again.");
            }
            current = source.withLatestSchema();
            if (key.branch().isEmpty()) {
                table = current.table();
                files = current;
            }
        }
        return new Listing(
                snapshot.id(),
                place(key.table(), key.branch(), current, current.splits(snapshot, key.filter())),
                current.count(snapshot));
    }

    private static List<PlacedSplit> place(TableRef ref, String branch, SnapshotFiles source, Stream<Split> splits) {
        LakeSplits converter = new LakeSplits(ref, branch, source);
        // A diff has a split for every bucket, changed or not.
        return splits.map(converter::place)
                .filter(placed -> !placed.split().files().isEmpty())
                .toList();
    }

    /** With deletion vectors a level-0 file is not visible yet; its changes are still in the readable tail. */
    static boolean hidesLevel0(FileStoreTable table) {
        return !table.primaryKeys().isEmpty() && table.coreOptions().batchScanSkipLevel0();
    }

    @Override
    public UnionReadException failure(String action, Throwable failure) {
        return LakeFailures.ofFile(action, table.location(), failure)
                .orElseGet(() -> warehouse.failure(action, failure));
    }

    @Override
    public boolean keepsMapOrder() {
        return !ask("read the schemas of " + name, () -> files.schemas().everWrote("avro"));
    }

    TableSurvey survey() {
        return new TableSurvey(opened, files, warehouse.storage(), tiered);
    }

    @Override
    public LakeUpkeep upkeep(Listing listing) {
        Long id = listing.snapshotId();
        return id == null
                ? LakeUpkeep.EMPTY
                : ask("list the lake files of " + name, () -> survey().upkeep(snapshot(id)));
    }
}
