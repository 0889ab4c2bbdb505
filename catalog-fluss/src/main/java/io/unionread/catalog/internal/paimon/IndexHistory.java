package io.unionread.catalog.internal.paimon;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.paimon.Snapshot;
import org.apache.paimon.globalindex.GlobalIndexIOMeta;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.Range;

/**
 * Which global indexes a snapshot has, and whether one was built from the values that a column has now. Paimon keeps an
 * index when its column is written again, even while it is being built, and does not record what it was built from. So
 * an index that is in doubt is {@link IndexAudit audited}. It is thread-safe.
 */
public final class IndexHistory {

    private static final int MAX_LATER_COMMITS = 16;

    private static final String DATED = ".v1-of-snapshot-";

    /** By an index file, a data file and its deleted rows. No other table has files of the same names. */
    private static final Cache<List<String>, Boolean> VERDICTS =
            CacheBuilder.newBuilder().maximumSize(100_000).build();

    private final FileStoreTable table;
    private final Cache<String, List<IndexManifestEntry>> manifests =
            CacheBuilder.newBuilder().maximumSize(16).build();
    private final Lock judging = new ReentrantLock();

    IndexHistory(FileStoreTable table) {
        this.table = table;
    }

    /** @param orLater whether those count that have been added since, with no change of rows before them */
    List<IndexManifestEntry> entries(long snapshotId, boolean orLater) throws IOException, ExecutionException {
        Snapshot snapshot = table.snapshotManager().tryGetSnapshot(snapshotId);
        for (long id = snapshotId + 1;
                orLater
                        && id <= snapshotId + MAX_LATER_COMMITS
                        && table.snapshotManager().snapshotExists(id);
                id++) {
            Snapshot next = table.snapshotManager().tryGetSnapshot(id);
            if (!table.store()
                    .manifestListFactory()
                    .create()
                    .readDeltaManifests(next)
                    .isEmpty()) {
                break;
            }
            snapshot = next;
        }
        return entries(snapshot);
    }

    private List<IndexManifestEntry> entries(Snapshot snapshot) throws ExecutionException {
        return snapshot.indexManifest() == null
                ? List.of()
                : manifests.get(
                        snapshot.indexManifest(),
                        () -> table.store()
                                .newIndexFileHandler()
                                .scan(snapshot, entry -> entry.indexFile().globalIndexMeta() != null));
    }

    GlobalIndexIOMeta located(IndexFileMeta index) {
        return new GlobalIndexIOMeta(
                table.store().pathFactory().globalIndexFileFactory().toPath(index),
                index.fileSize(),
                index.globalIndexMeta().indexMeta());
    }

    /** The name that says from which snapshot an index file was built. To Paimon a name means nothing. */
    public static String dated(String fileName, long snapshotId) {
        return fileName + DATED + snapshotId;
    }

    /**
     * @param shard the files of an index for one range of row ids
     * @param range one that has the column in a single file
     */
    boolean isCurrent(List<IndexFileMeta> shard, ColumnFiles range, DataField field, SnapshotFiles files)
            throws IOException, ExecutionException {
        DataFileMeta holder = range.holders(field, files.schemas()).get(0);
        String name = shard.get(0).fileName();
        if (wasWrittenOnce(range, holder)) {
            return true;
        } else if (name.contains(DATED)) {
            // A file's sequence number is the last snapshot that has changed one of its values.
            return holder.maxSequenceNumber() <= Long.parseLong(name.substring(name.indexOf(DATED) + DATED.length()));
        }
        List<String> key = key(name, range, holder);
        if (VERDICTS.getIfPresent(key) == null) {
            judge(shard, range, field, files, key);
        }
        return Boolean.TRUE.equals(VERDICTS.getIfPresent(key));
    }

    private static List<String> key(String index, ColumnFiles range, DataFileMeta holder) {
        return List.of(index, holder.fileName(), String.valueOf(range.vector()));
    }

    private static boolean wasWrittenOnce(ColumnFiles range, DataFileMeta holder) {
        return holder.fileSource().orElse(null) == FileSource.APPEND
                && holder.minSequenceNumber() == holder.maxSequenceNumber()
                && range.files().stream().allMatch(file -> file.minSequenceNumber() >= holder.minSequenceNumber());
    }

    /** Of all the shard's ranges that are in doubt, so that the index is read once. */
    private void judge(
            List<IndexFileMeta> shard, ColumnFiles asked, DataField field, SnapshotFiles files, List<String> key)
            throws IOException, ExecutionException {
        try {
            judging.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        }
        try {
            if (VERDICTS.getIfPresent(key) != null) {
                return;
            }
            IndexFileMeta index = shard.get(0);
            Range rows = index.globalIndexMeta().rowRange();
            Map<List<String>, ColumnFiles> doubted = new HashMap<>(Map.of(key, asked));
            for (DataSplit split : files.table()
                    .newSnapshotReader()
                    .withSnapshot(asked.source().snapshotId())
                    .withPartitionFilter(List.of(asked.source().partition()))
                    .withRowRanges(List.of(rows))
                    .read()
                    .dataSplits()) {
                for (ColumnFiles range : ColumnFiles.of(split)) {
                    List<DataFileMeta> holders = range.holders(field, files.schemas());
                    if (holders.size() == 1 && !wasWrittenOnce(range, holders.get(0))) {
                        doubted.put(key(index.fileName(), range, holders.get(0)), range);
                    }
                }
            }
            doubted.keySet().removeIf(each -> VERDICTS.getIfPresent(each) != null);
            List<ColumnFiles> audited = new ArrayList<>();
            for (ColumnFiles range : doubted.values()) {
                if (!isOlder(index, range.holders(field, files.schemas()).get(0))) {
                    audited.add(range);
                }
            }
            Set<Long> agreeing = audited.isEmpty()
                    ? Set.of()
                    : GlobalIndexes.attempt(() ->
                                    Optional.of(new IndexAudit(files.table(), field, index.indexType(), rows)
                                            .agreeing(audited, Lists.transform(shard, this::located))))
                            .orElse(Set.of());
            doubted.forEach((each, range) -> VERDICTS.put(each, agreeing.contains(range.firstRowId())));
        } finally {
            judging.unlock();
        }
    }

    /** Whether the index is known to have been there when the file's values were written. */
    private boolean isOlder(IndexFileMeta index, DataFileMeta holder) throws IOException, ExecutionException {
        long written = holder.maxSequenceNumber();
        return table.snapshotManager().snapshotExists(written)
                && entries(table.snapshotManager().tryGetSnapshot(written)).stream()
                        .anyMatch(entry -> entry.indexFile().fileName().equals(index.fileName()));
    }
}
