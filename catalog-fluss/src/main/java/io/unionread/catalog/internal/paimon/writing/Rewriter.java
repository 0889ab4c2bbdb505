package io.unionread.catalog.internal.paimon.writing;

import io.unionread.catalog.internal.paimon.CompactionPlan.Unit;
import io.unionread.catalog.internal.paimon.IndexHistory;
import io.unionread.catalog.internal.paimon.IndexPlan;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactionCommitPreparation;
import org.apache.paimon.append.dataevolution.DataEvolutionNormalCompactTask;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.globalindex.sorted.SortedGlobalIndexBuilder;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.operation.FileSystemWriteRestore;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.table.source.DataSplit;

/** Has Paimon write the files of a change, all from one snapshot, and one bucket or shard at a time. */
final class Rewriter {
    private final FileStoreTable table;
    private final NewFiles files;
    private final String user;
    private final Snapshot base;
    private final IOManager spill;

    Rewriter(Change change, Snapshot base, IOManager spill) {
        this.table = change.table();
        this.files = change.files();
        this.user = change.user();
        this.base = base;
        this.spill = spill;
    }

    /** @param fully if not, a bucket that is not worth rewriting only has its hidden rows brought to light */
    List<CommitMessage> compact(List<Unit> units, boolean fully) throws Exception {
        List<CommitMessage> messages = new ArrayList<>();
        for (Unit unit : units) {
            Cancellation.check();
            if (table.coreOptions().dataEvolutionEnabled()) {
                messages.add(new DataEvolutionNormalCompactTask(unit.partition(), unit.files()).doCompact(table, user));
            } else if (!table.primaryKeys().isEmpty()
                    || (table.bucketMode() != BucketMode.BUCKET_UNAWARE
                            && unit.gain().deadRows() > 0)) {
                messages.addAll(compactBucket(unit, fully || unit.isWorthRewriting()));
            } else {
                messages.add(join(unit));
            }
        }
        if (table.coreOptions().dataEvolutionEnabled()) {
            // It moves deletion vectors to the new files.
            messages.addAll(new DataEvolutionCompactionCommitPreparation(table, base).prepare(List.copyOf(messages)));
        }
        return messages;
    }

    private List<CommitMessage> compactBucket(Unit unit, boolean fully) throws Exception {
        try (TableWriteImpl<?> write = table.newWrite(user)) {
            // Fluss finds a compaction's offsets only if all of its buckets come from the same snapshot.
            write.withIOManager(spill)
                    .withWriteRestore(new FileSystemWriteRestore(
                            table.coreOptions(),
                            table.snapshotManager(),
                            table.store().newScan(),
                            table.store().newIndexFileHandler(),
                            base.id()));
            write.compact(unit.partition(), unit.bucket(), fully);
            return write.prepareCommit(true, BatchWriteBuilder.COMMIT_IDENTIFIER);
        }
    }

    private CommitMessage join(Unit unit) throws Exception {
        BaseAppendFileStoreWrite write =
                (BaseAppendFileStoreWrite) table.store().newWrite(user);
        try {
            if (table.coreOptions().rowTrackingEnabled()) {
                write.withWriteType(SpecialFields.rowTypeWithRowTracking(table.rowType()));
            }
            if (table.bucketMode() == BucketMode.BUCKET_UNAWARE) {
                return new AppendCompactTask(unit.partition(), unit.files()).doCompact(table, write);
            }
            List<DataFileMeta> after = write.compactRewrite(unit.partition(), unit.bucket(), null, unit.files());
            return new CommitMessageImpl(
                    unit.partition(),
                    unit.bucket(),
                    table.coreOptions().bucket(),
                    DataIncrement.emptyIncrement(),
                    new CompactIncrement(unit.files(), after, List.of()));
        } finally {
            write.close();
        }
    }

    List<CommitMessage> index(IndexPlan plan) throws IOException {
        List<CommitMessage> messages = new ArrayList<>();
        for (IndexManifestEntry old : plan.replaced()) {
            messages.add(new CommitMessageImpl(
                    old.partition(),
                    old.bucket(),
                    null,
                    DataIncrement.deleteIndexIncrement(List.of(old.indexFile())),
                    CompactIncrement.emptyIncrement()));
        }
        SortedGlobalIndexBuilder builder = new SortedGlobalIndexBuilder(
                        table, plan.coverage().kind())
                .withIndexField(plan.coverage().column());
        for (DataSplit split : plan.missing()) {
            Cancellation.check();
            for (CommitMessage built : builder.build(split, spill)) {
                List<IndexFileMeta> dated = new ArrayList<>();
                for (IndexFileMeta file :
                        ((CommitMessageImpl) built).newFilesIncrement().newIndexFiles()) {
                    dated.add(dated(file));
                }
                messages.add(new CommitMessageImpl(
                        built.partition(),
                        built.bucket(),
                        null,
                        DataIncrement.indexIncrement(dated),
                        CompactIncrement.emptyIncrement()));
            }
        }
        return messages;
    }

    /** Saves readers from comparing the index with its column. */
    private IndexFileMeta dated(IndexFileMeta file) throws IOException {
        Path from = table.store().pathFactory().globalIndexFileFactory().toPath(file);
        Path to = new Path(from.getParent(), IndexHistory.dated(file.fileName(), base.id()));
        files.move(from, to);
        return new IndexFileMeta(
                file.indexType(),
                to.getName(),
                file.fileSize(),
                file.rowCount(),
                file.globalIndexMeta(),
                file.externalPath() == null ? null : to.toString());
    }
}
