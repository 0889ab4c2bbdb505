package io.unionread.catalog.internal.paimon;

import com.google.common.collect.Sets;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.UnionReadException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.MergeEngine;
import org.apache.paimon.Snapshot;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.snapshot.SnapshotReader;
import org.jspecify.annotations.Nullable;

/** Lists the files of a snapshot, in groups that hold all rows of their keys. */
final class SnapshotFiles {
    private final FileStoreTable table;
    private final SchemaCache schemas;

    SnapshotFiles(FileStoreTable table) {
        this.table = table;
        this.schemas = new SchemaCache(table);
    }

    FileStoreTable table() {
        return table;
    }

    SchemaCache schemas() {
        return schemas;
    }

    /** Paimon's own way would keep the options that the table had before. */
    SnapshotFiles withLatestSchema() {
        TableSchema latest = table.schemaManager().latest().orElseThrow();
        return new SnapshotFiles(Manifests.checked(TableOptions.override(
                table.copy(latest),
                Map.of(CoreOptions.BRANCH.key(), table.coreOptions().branch()))));
    }

    long count(Snapshot snapshot) {
        return table.store().manifestListFactory().create().readDataManifests(snapshot).stream()
                .mapToLong(manifest -> manifest.numAddedFiles() - manifest.numDeletedFiles())
                .sum();
    }

    /** The splits that can hold a row which passes the filter. Each is made when the stream reaches it. */
    Stream<Split> splits(Snapshot snapshot, Filter filter) {
        checkNothingPostponed(snapshot);
        FilePruner pruner = new FilePruner(table, schemas, filter);
        boolean mergesLevels = vectorsWereSwitched() && !table.primaryKeys().isEmpty();
        return new BucketFiles(withVectors(), snapshot, pruner, visibleFiles())
                .splits()
                .flatMap(bucket -> mergesLevels ? withLevelsMerged(bucket) : bucket.stream())
                .flatMap(split -> pruner.hasMoreToPrune()
                        ? prune(split, pruner).map(kept -> joined(List.of(kept), kept.rawConvertible()))
                        : Stream.of(split));
    }

    /** Rows that wait for a bucket are not visible yet, unless the table asks for them to be merged by the reader. */
    private void checkNothingPostponed(Snapshot snapshot) {
        if (table.coreOptions().toConfiguration().get(CoreOptions.POSTPONE_MERGE_ON_READ)
                && !table.store()
                        .newScan()
                        .withSnapshot(snapshot)
                        .withBucket(BucketMode.POSTPONE_BUCKET)
                        .plan()
                        .files()
                        .isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: it has postpone.merge-on-read, and rows that are not in a bucket yet. Compact it first."
                            .formatted(table.fullName()));
        }
    }

    /** A reader of the files that have become visible. */
    SnapshotReader visible(Snapshot snapshot) {
        return withVectors()
                .newSnapshotReader()
                .withSnapshot(snapshot)
                .withMode(ScanMode.ALL)
                .withManifestEntryFilter(visibleFiles()::test);
    }

    /** A row that a vector has deleted stays deleted when vectors are turned off. */
    private FileStoreTable withVectors() {
        return vectorsWereSwitched()
                ? TableOptions.override(table, Map.of(CoreOptions.DELETION_VECTORS_ENABLED.key(), "true"))
                : table;
    }

    private Predicate<ManifestEntry> visibleFiles() {
        boolean hides = PaimonLake.hidesLevel0(table);
        boolean postpones = table.coreOptions().bucket() == BucketMode.POSTPONE_BUCKET;
        return entry -> !(hides && wasWrittenHidden(entry.file())) && !(postpones && entry.bucket() < 0);
    }

    /** A level-0 file from before deletion vectors were turned on has been visible, and stays so. */
    private boolean wasWrittenHidden(DataFileMeta file) {
        return file.level() == 0 && new CoreOptions(schemas.get(file.schemaId()).options()).batchScanSkipLevel0();
    }

    private boolean vectorsWereSwitched() {
        return !schemas.neverChanged(schema -> new CoreOptions(schema.options()).deletionVectorsEnabled());
    }

    /** Paimon takes each key to be live in one level only, which holds if every write has kept the vectors. */
    private static Stream<DataSplit> withLevelsMerged(List<DataSplit> bucket) {
        long levels = bucket.stream()
                .flatMap(split -> split.dataFiles().stream())
                .map(DataFileMeta::level)
                .distinct()
                .count();
        return levels > 1 ? Stream.of(joined(bucket, false)) : bucket.stream();
    }

    private Stream<DataSplit> prune(DataSplit split, FilePruner pruner) {
        if (split.rawConvertible()) {
            return split.filterDataFile(pruner::keepsAlone).stream();
        }
        if (table.coreOptions().dataEvolutionEnabled()) {
            Set<DataFileMeta> kept = Sets.newIdentityHashSet();
            ColumnFiles.of(split).stream().filter(pruner::keeps).forEach(range -> kept.addAll(range.files()));
            return split.filterDataFile(kept::contains).stream();
        }
        // No file of a merge can be left out. All of them can, if each merged row is a row of one of them.
        MergeEngine engine = table.coreOptions().mergeEngine();
        boolean picksRows = !table.primaryKeys().isEmpty()
                && (engine == MergeEngine.DEDUPLICATE || engine == MergeEngine.FIRST_ROW);
        return picksRows && split.dataFiles().stream().noneMatch(pruner::keepsAlone)
                ? Stream.empty()
                : Stream.of(split);
    }

    /** Splits of one bucket as one, without statistics. */
    private static DataSplit joined(List<DataSplit> splits, boolean raw) {
        List<DataFileMeta> files = new ArrayList<>();
        List<@Nullable DeletionFile> vectors = new ArrayList<>();
        for (DataSplit split : splits) {
            split.dataFiles().forEach(file -> files.add(withoutStatistics(file)));
            split.deletionFiles().ifPresent(vectors::addAll);
        }
        return PaimonSplits.withFiles(splits.get(0), files, vectors, raw);
    }

    /** Statistics serve only to prune. A reader goes by the least and the greatest key, which stay. */
    static DataFileMeta withoutStatistics(DataFileMeta file) {
        return DataFileMeta.create(
                file.fileName(),
                file.fileSize(),
                file.rowCount(),
                file.minKey(),
                file.maxKey(),
                SimpleStats.EMPTY_STATS,
                SimpleStats.EMPTY_STATS,
                file.minSequenceNumber(),
                file.maxSequenceNumber(),
                file.schemaId(),
                file.level(),
                file.extraFiles(),
                file.creationTime(),
                file.deleteRowCount().orElse(null),
                file.embeddedIndex(),
                file.fileSource().orElse(null),
                List.of(),
                file.externalPath().orElse(null),
                file.firstRowId(),
                file.writeCols());
    }
}
