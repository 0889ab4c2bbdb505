package io.unionread.catalog.internal.paimon;

import com.google.common.collect.Iterators;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVectorsIndexFile;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFileMetaSerializer;
import org.apache.paimon.manifest.FileEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestEntrySerializer;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.SimpleFileEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.SplitGenerator.SplitGroup;
import org.apache.paimon.table.source.snapshot.SnapshotReader;
import org.apache.paimon.utils.Filter;
import org.apache.paimon.utils.ManifestReadThreadPool;
import org.apache.paimon.utils.Pair;

/**
 * Reads a snapshot's manifests once, and gives its splits bucket by bucket. Paimon's own reader holds all entries as
 * objects until it has made the last split. Here they wait as bytes, and each partition's go when its splits are made.
 */
final class BucketFiles {
    private record PackedFile(BinaryRow partition, int bucket, int bucketCount, byte[] description) {}

    private final Snapshot snapshot;
    private final FilePruner pruner;
    private final Predicate<ManifestEntry> visible;
    private final boolean withVectors;
    private final SnapshotReader reader;
    private final ManifestFile.Factory manifestFiles;
    /** One instance of each partition that is read; empty for the others. */
    private final Map<BinaryRow, Optional<BinaryRow>> partitions = new ConcurrentHashMap<>();

    BucketFiles(FileStoreTable table, Snapshot snapshot, FilePruner pruner, Predicate<ManifestEntry> visible) {
        this.withVectors = table.coreOptions().deletionVectorsEnabled();
        this.snapshot = snapshot;
        this.pruner = pruner;
        this.visible = visible;
        this.reader = table.newSnapshotReader();
        this.manifestFiles = table.store().manifestFileFactory();
        pruner.partitions().ifPresent(reader::withPartitionFilter);
    }

    /** The splits of each bucket, of the files that the pruner {@linkplain FilePruner#keepsAmongOthers keeps}. */
    Stream<List<DataSplit>> splits() {
        Map<BinaryRow, List<PackedFile>> files = byPartition();
        Map<Pair<BinaryRow, Integer>, List<IndexFileMeta>> indexes = withVectors && snapshot.indexManifest() != null
                ? reader.indexFileHandler()
                        .scan(snapshot, DeletionVectorsIndexFile.DELETION_VECTORS_INDEX, files.keySet())
                : Map.of();
        DataFileMetaSerializer serializer = new DataFileMetaSerializer();
        return Streams.stream(Iterators.consumingIterator(files.values().iterator()))
                .flatMap(partition -> Multimaps.index(partition, PackedFile::bucket).asMap().values().stream())
                .map(bucket -> splitsOf(bucket, serializer, indexes));
    }

    private Map<BinaryRow, List<PackedFile>> byPartition() {
        List<ManifestFileMeta> manifests = reader.manifestsReader().read(snapshot, ScanMode.ALL).filteredManifests;
        Set<FileEntry.Identifier> deleted = FileEntry.readDeletedEntries(
                manifest -> read(manifest, FileEntry.deletedFilter(), entry -> true, SimpleFileEntry::from),
                manifests,
                reader.parallelism());
        Map<BinaryRow, List<PackedFile>> files = new LinkedHashMap<>();
        ManifestReadThreadPool.randomlyExecuteSequentialReturn(
                        manifest -> liveFiles(manifest, deleted),
                        manifests.stream().filter(m -> m.numAddedFiles() > 0).toList(),
                        reader.parallelism())
                .forEachRemaining(file -> files.computeIfAbsent(file.partition(), any -> new ArrayList<>())
                        .add(file));
        return files;
    }

    private List<PackedFile> liveFiles(ManifestFileMeta manifest, Set<FileEntry.Identifier> deleted) {
        DataFileMetaSerializer serializer = new DataFileMetaSerializer();
        return read(
                manifest,
                FileEntry.addFilter(),
                entry -> deleted.isEmpty() || !deleted.contains(entry.identifier()),
                entry -> pack(entry, serializer));
    }

    private <T> List<T> read(
            ManifestFileMeta manifest,
            Filter<InternalRow> kind,
            Predicate<ManifestEntry> live,
            Function<ManifestEntry, T> result) {
        Function<InternalRow, BinaryRow> partition = ManifestEntrySerializer.partitionGetter();
        return manifestFiles
                .create()
                .read(
                        manifest.fileName(),
                        manifest.fileSize(),
                        row -> kind.test(row) && kept(partition.apply(row)).isPresent(),
                        entry -> live.test(entry) && visible.test(entry) && pruner.keepsAmongOthers(entry),
                        result);
    }

    private Optional<BinaryRow> kept(BinaryRow partition) {
        return partitions.computeIfAbsent(partition, row -> Optional.of(row).filter(pruner::keepsPartition));
    }

    private PackedFile pack(ManifestEntry entry, DataFileMetaSerializer serializer) {
        DataFileMeta file = pruner.hasMoreToPrune() ? entry.file() : SnapshotFiles.withoutStatistics(entry.file());
        try {
            return new PackedFile(
                    kept(entry.partition()).orElseThrow(),
                    entry.bucket(),
                    entry.totalBuckets(),
                    serializer.serializeToBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DataFileMeta unpack(PackedFile file, DataFileMetaSerializer serializer) {
        try {
            return serializer.deserializeFromBytes(file.description());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<DataSplit> splitsOf(
            Collection<PackedFile> bucket,
            DataFileMetaSerializer serializer,
            Map<Pair<BinaryRow, Integer>, List<IndexFileMeta>> allIndexes) {
        PackedFile first = bucket.iterator().next();
        List<IndexFileMeta> indexes = allIndexes.get(Pair.of(first.partition(), first.bucket()));
        Map<String, DeletionFile> vectors = indexes == null
                ? Map.of()
                : reader.indexFileHandler()
                        .dvIndex(first.partition(), first.bucket())
                        .toDeletionFiles(indexes);
        DataSplit.Builder builder = DataSplit.builder()
                .withSnapshot(snapshot.id())
                .withPartition(first.partition())
                .withBucket(first.bucket())
                .withTotalBuckets(first.bucketCount())
                .withBucketPath(reader.pathFactory()
                        .bucketPath(first.partition(), first.bucket())
                        .toString());
        List<DataFileMeta> files =
                bucket.stream().map(file -> unpack(file, serializer)).toList();
        List<DataSplit> splits = new ArrayList<>();
        for (SplitGroup group : reader.splitGenerator().splitForBatch(new ArrayList<>(files))) {
            builder.withDataFiles(group.files).rawConvertible(group.rawConvertible);
            if (withVectors) {
                builder.withDataDeletionFiles(group.files.stream()
                        .map(file -> vectors.get(file.fileName()))
                        .toList());
            }
            splits.add(builder.build());
        }
        return splits;
    }
}
