package io.unionread.sql.lake;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.BinaryWriter;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.globalindex.sorted.SortedGlobalIndexBuilder;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.migrate.FileMetaUtils;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Pair;

/** Writes a database of a local warehouse with Paimon's own library. */
final class PaimonWriter {
    final Catalog catalog;
    private final String database;

    PaimonWriter(Object warehouse, String database) {
        Options options = Options.fromMap(Map.of("warehouse", warehouse.toString(), "cache-enabled", "false"));
        this.catalog = CatalogFactory.createCatalog(CatalogContext.create(options, new Configuration(false)));
        this.database = database;
    }

    /** The columns {@code id INT, v STRING, n INT}. */
    static Schema.Builder columns() {
        return Schema.newBuilder()
                .column("id", DataTypes.INT())
                .column("v", DataTypes.STRING())
                .column("n", DataTypes.INT());
    }

    static Schema.Builder keyed() {
        return columns().primaryKey("id").option("bucket", "1");
    }

    static GenericRow row(Object... values) {
        return GenericRow.of(Arrays.stream(values)
                .map(v -> v instanceof String s ? BinaryString.fromString(s) : v)
                .toArray());
    }

    static Timestamp time(String text) {
        return Timestamp.fromLocalDateTime(LocalDateTime.parse(text.replace(' ', 'T')));
    }

    static GenericRow deletion(int id) {
        return GenericRow.ofKind(RowKind.DELETE, id, null, null);
    }

    /** One commit. */
    static void write(FileStoreTable table, GenericRow... rows) throws Exception {
        write(table, List.of(rows));
    }

    static void write(FileStoreTable table, List<GenericRow> rows) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager spill = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(spill);
            for (GenericRow row : rows) {
                write.write(row);
            }
            commit.commit(write.prepareCommit());
        }
    }

    /** Moves another system's file into a table without buckets, as Paimon's migration from Hive does. */
    static void takeOver(FileStoreTable table, java.nio.file.Path file, String... partitionValues) throws Exception {
        RowType type = table.schema().logicalPartitionType();
        BinaryRow partition = FileMetaUtils.writePartitionValue(
                type,
                List.of(partitionValues),
                type.getFieldTypes().stream()
                        .map(BinaryWriter::createValueSetter)
                        .toList(),
                table.coreOptions().partitionDefaultName());
        Path bucket = table.store().pathFactory().bucketPath(partition, 0);
        table.fileIO().mkdirs(bucket);
        DataFileMeta meta = FileMetaUtils.constructFileMeta(
                table.coreOptions().fileFormatString(),
                table.fileIO().getFileStatus(new Path(file.toString())),
                table.fileIO(),
                table,
                bucket,
                new HashMap<>());
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            commit.commit(List.of(FileMetaUtils.createCommitMessage(partition, -1, List.of(meta))));
        }
    }

    /** Compacts all of bucket 0 of a table without partitions. */
    static void compact(FileStoreTable table) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager spill = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(spill).compact(BinaryRow.EMPTY_ROW, 0, true);
            commit.commit(write.prepareCommit());
        }
    }

    FileStoreTable alter(String table, SchemaChange... changes) throws Exception {
        catalog.alterTable(name(table), List.of(changes), false);
        return table(table);
    }

    Identifier name(String table) {
        return Identifier.create(database, table);
    }

    FileStoreTable create(String table, Schema.Builder schema) throws Exception {
        catalog.createDatabase(database, true);
        catalog.createTable(name(table), schema.build(), false);
        return table(table);
    }

    FileStoreTable table(String table) throws Exception {
        return (FileStoreTable) catalog.getTable(name(table));
    }

    /** Rows have ids, and a column can be written for rows that are there. */
    static Schema.Builder evolving(Schema.Builder schema) {
        return schema.option("row-tracking.enabled", "true").option("data-evolution.enabled", "true");
    }

    /** Writes one column, in a file of its own, for the rows with these ids. They must be those of one file. */
    static void fill(FileStoreTable table, String column, int from, int to, IntFunction<Object> value)
            throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite write =
                        builder.newWrite().withWriteType(builder.rowType().project(column));
                BatchTableCommit commit = builder.newCommit()) {
            for (int id = from; id < to; id++) {
                write.write(row(new Object[] {value.apply(id)}));
            }
            List<CommitMessage> messages = write.prepareCommit();
            ((CommitMessageImpl) messages.get(0))
                    .newFilesIncrement()
                    .newFiles()
                    .replaceAll(file -> file.assignFirstRowId(from));
            commit.commit(messages);
        }
    }

    /** Deletes rows of a table with data evolution. Their vector goes with the oldest file of their range. */
    static void delete(FileStoreTable table, int firstRowId, int... rowIds) throws Exception {
        DataFileMeta oldest = table.newSnapshotReader().read().dataSplits().stream()
                .flatMap(split -> split.dataFiles().stream())
                .filter(file -> file.nonNullFirstRowId() == firstRowId)
                .min(Comparator.comparingLong(DataFileMeta::maxSequenceNumber))
                .orElseThrow();
        BaseAppendDeleteFileMaintainer vectors = BaseAppendDeleteFileMaintainer.forUnawareAppend(
                table.store().newIndexFileHandler(), table.latestSnapshot().orElseThrow(), BinaryRow.EMPTY_ROW);
        DeletionVector vector = new BitmapDeletionVector();
        Arrays.stream(rowIds).forEach(id -> vector.delete(id - firstRowId));
        vectors.notifyNewDeletionVector(oldest.fileName(), vector);
        DataIncrement change = new DataIncrement(List.of(), List.of(), List.of(), new ArrayList<>(), new ArrayList<>());
        vectors.persist()
                .forEach(entry -> (entry.kind() == FileKind.ADD ? change.newIndexFiles() : change.deletedIndexFiles())
                        .add(entry.indexFile()));
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            commit.commit(List.of(
                    new CommitMessageImpl(BinaryRow.EMPTY_ROW, 0, null, change, CompactIncrement.emptyIncrement())));
        }
    }

    /** Builds a global index, a btree or a bitmap, for the rows that have none. */
    static void index(FileStoreTable table, String type, String column) throws Exception {
        index(table, type, column, () -> null);
    }

    /** @param meanwhile runs after the builder has chosen its files, and before it reads them */
    static void index(FileStoreTable table, String type, String column, Callable<?> meanwhile) throws Exception {
        SortedGlobalIndexBuilder builder = new SortedGlobalIndexBuilder(table, type).withIndexField(column);
        List<CommitMessage> messages = new ArrayList<>();
        try (IOManager spill = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            List<DataSplit> splits =
                    builder.incrementalScan().map(Pair::getRight).orElse(List.of());
            meanwhile.call();
            for (DataSplit split : splits) {
                messages.addAll(builder.build(split, spill));
            }
            commit.commit(messages);
        }
    }
}
