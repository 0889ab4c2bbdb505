package io.unionread.bench;

import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.spi.LakeFormat;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.Filter;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeSource;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryArray;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryRowWriter;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A real Paimon table whose manifests describe files that do not exist. The product's own code lists it. */
record SimulatedLake(LakeTable lake) implements LakeSource {
    static final TableName NAME = new TableName("bench", "orders");

    /** Grows the table by so many partitions at a time. Each step is a commit for each of a bucket's files. */
    static void write(Path folder, int step, int partitions) throws Exception {
        Schema schema = Schema.newBuilder()
                .column(SimulatedTable.PARTITION_KEY, DataTypes.STRING())
                .column("id", DataTypes.BIGINT())
                .column("customer", DataTypes.BIGINT())
                .column("cents", DataTypes.BIGINT())
                .partitionKeys(SimulatedTable.PARTITION_KEY)
                .primaryKey(SimulatedTable.PARTITION_KEY, "id")
                .option("bucket", "" + Orders.BUCKETS)
                .option("write-only", "true")
                .build();
        Identifier name = Identifier.create(NAME.database(), NAME.table());
        try (Catalog catalog =
                new FileSystemCatalog(LocalFileIO.create(), new org.apache.paimon.fs.Path(folder.toString()))) {
            catalog.createDatabase(NAME.database(), false);
            catalog.createTable(name, schema, false);
            Table table = catalog.getTable(name);
            for (int first = 0; first < partitions; first += step) {
                for (int file = 0; file < SimulatedTable.FILES; file++) {
                    try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
                        commit.commit(round(first, first + step, file));
                    }
                }
            }
        }
    }

    /** The snapshot in which {@link #write} has reached so many partitions. */
    static long snapshotOf(int step, int partitions) {
        return (long) partitions / step * SimulatedTable.FILES;
    }

    private static List<CommitMessage> round(int from, int to, int file) {
        List<CommitMessage> messages = new ArrayList<>();
        for (int partition = from; partition < to; partition++) {
            for (int bucket = 0; bucket < Orders.BUCKETS; bucket++) {
                messages.add(new CommitMessageImpl(
                        BinaryRow.singleColumn(SimulatedTable.value(partition)),
                        bucket,
                        Orders.BUCKETS,
                        new DataIncrement(List.of(describe(partition, bucket, file)), List.of(), List.of()),
                        CompactIncrement.emptyIncrement()));
            }
        }
        return messages;
    }

    /** The keys of a bucket's files overlap, so they make one split. */
    private static DataFileMeta describe(int partition, int bucket, int file) {
        long rows = SimulatedTable.rows(partition, bucket);
        long least = bucket + (long) file * Orders.BUCKETS;
        long greatest = least + rows * Orders.BUCKETS;
        UUID id = UUID.nameUUIDFromBytes((partition + " " + bucket + " " + file).getBytes(StandardCharsets.UTF_8));
        return DataFileMeta.create(
                "data-" + id + "-0.parquet",
                20 * rows,
                rows,
                key(least),
                key(greatest),
                new SimpleStats(key(least), key(greatest), BinaryArray.fromLongArray(new Long[] {0L})),
                new SimpleStats(row(partition, least), row(partition, greatest), BinaryArray.fromLongArray(new Long[] {
                    0L, 0L, 0L, 0L
                })),
                file * rows,
                (file + 1) * rows - 1,
                0,
                0,
                0L,
                null,
                FileSource.APPEND,
                null,
                null,
                null);
    }

    private static BinaryRow key(long id) {
        BinaryRow key = new BinaryRow(1);
        BinaryRowWriter writer = new BinaryRowWriter(key);
        writer.writeLong(0, id);
        writer.complete();
        return key;
    }

    private static BinaryRow row(int partition, long number) {
        BinaryRow row = new BinaryRow(4);
        BinaryRowWriter writer = new BinaryRowWriter(row);
        writer.writeString(0, BinaryString.fromString(SimulatedTable.value(partition)));
        for (int column = 1; column < row.getFieldCount(); column++) {
            writer.writeLong(column, column * number);
        }
        writer.complete();
        return row;
    }

    /** The folder, as a Fluss catalog opens its lake. */
    static Warehouse warehouse(Path folder) {
        Map<String, String> options = Map.of("type", "paimon", "warehouse", folder.toString());
        return ServiceLoader.load(LakeFormat.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(format -> format.name().equals("paimon"))
                .findFirst()
                .orElseThrow()
                .open(new WarehouseSettings(options, StorageOptions.of(options), "", CatalogProperties.of(options)));
    }

    @Override
    public Writers writers(TableDef table, @Nullable Long after, long upTo) {
        return lake.writers(after, upTo);
    }

    @Override
    public Optional<String> divergingOption(TableDef table) {
        return lake.divergingOption(table);
    }

    @Override
    public Listing list(TableDef table, Version version, Filter filter) {
        return lake.list(table, version, filter);
    }

    @Override
    public Listing listPinned(TableDef table, long snapshotId, Filter filter) {
        return lake.listPinned(table, snapshotId, filter);
    }

    @Override
    public boolean canRepeatKeys(TableDef table) {
        return lake.canRepeatKeys();
    }

    @Override
    public Listing listNewestRows(TableDef table, long snapshotId, Filter filter) {
        return lake.listNewestRows(table, snapshotId, filter);
    }

    @Override
    public Iterator<LakeCommit> commits(TableDef table, long snapshotId) {
        return lake.commits(snapshotId);
    }
}
