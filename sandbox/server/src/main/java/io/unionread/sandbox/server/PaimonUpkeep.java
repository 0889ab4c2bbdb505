package io.unionread.sandbox.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.fluss.metadata.TablePath;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.CommitMessage;

/** Upkeep with the Paimon library that Fluss tiers with. */
record PaimonUpkeep(Map<String, String> options) implements LakeUpkeep {
    @Override
    public void drop(TablePath path) throws Exception {
        try (Catalog catalog = open()) {
            catalog.dropTable(identifier(path), true);
        }
    }

    private Catalog open() {
        return CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options)));
    }

    private static FileStoreTable load(Catalog catalog, TablePath path) throws Catalog.TableNotExistException {
        return ((FileStoreTable) catalog.getTable(identifier(path)))
                .copy(Map.of("write-only", "false", "compaction.min.file-num", "2"));
    }

    private static Identifier identifier(TablePath path) {
        return Identifier.create(path.getDatabaseName(), path.getTableName());
    }

    @Override
    public OptionalLong compact(TablePath path) throws Exception {
        try (Catalog catalog = open()) {
            FileStoreTable table = load(catalog, path);
            if (table.snapshotManager().latestSnapshotId() == null) {
                return OptionalLong.empty();
            }
            List<CommitMessage> changes = table.bucketMode() == BucketMode.BUCKET_UNAWARE
                    ? compactWithoutBuckets(table)
                    : compactBuckets(table);
            try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
                commit.commit(changes);
            }
            return OptionalLong.of(table.snapshotManager().latestSnapshotId());
        }
    }

    private static List<CommitMessage> compactBuckets(FileStoreTable table) throws Exception {
        try (IOManager spill = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = table.newBatchWriteBuilder().newWrite()) {
            write.withIOManager(spill);
            for (BucketEntry bucket : table.newSnapshotReader().bucketEntries()) {
                write.compact(bucket.partition(), bucket.bucket(), true);
            }
            return write.prepareCommit();
        }
    }

    private static List<CommitMessage> compactWithoutBuckets(FileStoreTable table) throws Exception {
        List<CommitMessage> changes = new ArrayList<>();
        BaseAppendFileStoreWrite write =
                (BaseAppendFileStoreWrite) table.store().newWrite("sandbox");
        try {
            for (AppendCompactTask task : new AppendCompactCoordinator(table, false).run()) {
                changes.add(task.doCompact(table, write));
            }
        } finally {
            write.close();
        }
        return changes;
    }

    @Override
    public void expireSnapshots(TablePath path, int kept) throws Exception {
        try (Catalog catalog = open()) {
            load(catalog, path)
                    .newExpireSnapshots()
                    .config(ExpireConfig.builder()
                            .snapshotRetainMin(kept)
                            .snapshotRetainMax(kept)
                            .snapshotTimeRetain(Duration.ZERO)
                            .snapshotMaxDeletes(Integer.MAX_VALUE)
                            .build())
                    .expire();
        }
    }
}
