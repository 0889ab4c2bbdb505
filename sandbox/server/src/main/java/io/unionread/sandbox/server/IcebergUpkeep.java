package io.unionread.sandbox.server;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.utils.PropertiesUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericAppenderFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PartitionedFanoutWriter;

/** Upkeep with the Iceberg library that Fluss's plugin bundles. */
record IcebergUpkeep(Map<String, String> options) implements LakeUpkeep {
    /** Writes the live rows anew, one file for each bucket, and removes the old data and delete files. */
    @Override
    public OptionalLong compact(TablePath path) throws IOException {
        Catalog catalog = open();
        try {
            Table table = catalog.loadTable(identifier(path));
            if (table.currentSnapshot() == null) {
                return OptionalLong.empty();
            }
            rewrite(table, table.currentSnapshot().snapshotId());
            return OptionalLong.of(table.currentSnapshot().snapshotId());
        } finally {
            close(catalog);
        }
    }

    private static void rewrite(Table table, long snapshot) throws IOException {
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(snapshot);
        boolean hasFiles = false;
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().useSnapshot(snapshot).planFiles()) {
            for (FileScanTask task : tasks) {
                rewrite.deleteFile(task.file());
                task.deletes().forEach(rewrite::deleteFile);
                hasFiles = true;
            }
        }
        if (!hasFiles) {
            return;
        }
        try (CloseableIterable<Record> rows =
                        IcebergGenerics.read(table).useSnapshot(snapshot).build();
                BucketWriter writer = new BucketWriter(table, fileFormat(table))) {
            for (Record row : rows) {
                writer.write(row);
            }
            for (DataFile file : writer.dataFiles()) {
                rewrite.addFile(file);
            }
        }
        rewrite.commit();
    }

    private static FileFormat fileFormat(Table table) {
        return FileFormat.fromString(table.properties()
                .getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT));
    }

    /** Fluss makes each bucket a partition of the Iceberg table. */
    private static final class BucketWriter extends PartitionedFanoutWriter<Record> {
        private final PartitionKey key;
        private final InternalRecordWrapper wrapper;

        BucketWriter(Table table, FileFormat format) {
            super(
                    table.spec(),
                    format,
                    new GenericAppenderFactory(table.schema(), table.spec()),
                    OutputFileFactory.builderFor(table, 0, 0).format(format).build(),
                    table.io(),
                    TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
            key = new PartitionKey(table.spec(), table.schema());
            wrapper = new InternalRecordWrapper(table.schema().asStruct());
        }

        @Override
        protected PartitionKey partition(Record row) {
            key.partition(wrapper.wrap(row));
            return key;
        }
    }

    @Override
    public void expireSnapshots(TablePath path, int kept) throws IOException {
        Catalog catalog = open();
        try {
            catalog.loadTable(identifier(path))
                    .expireSnapshots()
                    .expireOlderThan(Long.MAX_VALUE)
                    .retainLast(kept)
                    .commit();
        } finally {
            close(catalog);
        }
    }

    @Override
    public void drop(TablePath path) throws IOException {
        Catalog catalog = open();
        try {
            catalog.dropTable(identifier(path), true);
        } finally {
            close(catalog);
        }
    }

    /** Reads the options as Fluss's plugin does. */
    private Catalog open() {
        Configuration hadoop = new Configuration();
        PropertiesUtils.extractAndRemovePrefix(options, "iceberg.hadoop.").forEach(hadoop::set);
        return CatalogUtil.buildIcebergCatalog(options.getOrDefault("name", "fluss-iceberg-catalog"), options, hadoop);
    }

    private static void close(Catalog catalog) throws IOException {
        if (catalog instanceof Closeable closeable) {
            closeable.close();
        }
    }

    private static TableIdentifier identifier(TablePath path) {
        return TableIdentifier.of(path.getDatabaseName(), path.getTableName());
    }
}
