package io.unionread.sql.lake;

import static org.apache.iceberg.types.Types.NestedField.optional;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes one table with Iceberg's own writers, as any other engine would. Each call is one commit. */
record IcebergWriter(Table table) {
    static final Schema COLUMNS = new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "v", Types.StringType.get()),
            optional(3, "n", Types.LongType.get()));

    static HadoopCatalog catalog(String warehouse) {
        Configuration conf = new Configuration();
        // Hadoop's usual local file system runs chmod for each file, and writes checksums beside it.
        conf.setClass("fs.file.impl", PlainDisk.class, org.apache.hadoop.fs.FileSystem.class);
        conf.setBoolean("fs.file.impl.disable.cache", true);
        return new HadoopCatalog(conf, warehouse);
    }

    /** Leaves permissions alone. */
    public static final class PlainDisk extends org.apache.hadoop.fs.RawLocalFileSystem {
        @Override
        public String getScheme() {
            return "file";
        }

        @Override
        public void setPermission(
                org.apache.hadoop.fs.Path path, org.apache.hadoop.fs.permission.FsPermission permission) {}
    }

    static IcebergWriter create(Catalog catalog, String database, String name, Schema schema, String... properties) {
        Catalog.TableBuilder builder = catalog.buildTable(TableIdentifier.of(database, name), schema);
        for (int i = 0; i < properties.length; i += 2) {
            builder.withProperty(properties[i], properties[i + 1]);
        }
        return new IcebergWriter(builder.create());
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    static Record record(Types.StructType type, List<?> values) {
        Record record = GenericRecord.create(type);
        for (int i = 0; i < values.size(); i++) {
            record.set(i, values.get(i));
        }
        return record;
    }

    /** The rows must share a partition. */
    DataFile append(List<?>... rows) {
        DataFile file = write(rows);
        table.newFastAppend().appendFile(file).commit();
        return file;
    }

    /** Without a commit. */
    DataFile write(List<?>... rows) {
        StructLike partition = partition(rows[0]);
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(newFile(table.spec(), partition), table.spec(), partition);
        close(writer, Stream.of(rows).map(row -> record(table.schema().asStruct(), row)));
        return writer.toDataFile();
    }

    /** A delete file of whole rows, which are equal to others in these columns. */
    DeleteFile deleteEqual(List<String> columns, List<?>... rows) {
        DeleteFile file = equalityFile(columns, rows);
        table.newRowDelta().addDeletes(file).commit();
        return file;
    }

    DeleteFile equalityFile(List<String> columns, List<?>... rows) {
        StructLike partition = partition(rows[0]);
        EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .equalityDeleteRowSchema(table.schema())
                .equalityFieldIds(columns.stream()
                        .mapToInt(name -> table.schema().findField(name).fieldId())
                        .toArray())
                .build()
                .newEqualityDeleteWriter(newFile(table.spec(), partition), table.spec(), partition);
        close(writer, Stream.of(rows).map(row -> record(table.schema().asStruct(), row)));
        return writer.toDeleteFile();
    }

    /** The same positions of each of these files, which share a partition: in one delete file, or from version 3 in vectors. */
    List<DeleteFile> deleteAt(List<DataFile> files, long... positions) {
        PartitionSpec spec = table.specs().get(files.get(0).specId());
        StructLike partition = spec.isUnpartitioned() ? null : files.get(0).partition();
        List<String> paths = files.stream().map(DataFile::location).sorted().toList();
        List<DeleteFile> deletes;
        if (TableUtil.formatVersion(table) < 3) {
            PositionDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                    .build()
                    .newPositionDeleteWriter(newFile(spec, partition), spec, partition);
            close(
                    writer,
                    paths.stream()
                            .flatMap(path -> LongStream.of(positions)
                                    .mapToObj(position ->
                                            PositionDelete.<Record>create().set(path, position))));
            deletes = List.of(writer.toDeleteFile());
        } else {
            DVFileWriter writer = new BaseDVFileWriter(
                    OutputFileFactory.builderFor(table, 0, 0)
                            .format(FileFormat.PUFFIN)
                            .build(),
                    path -> null);
            try (writer) {
                paths.forEach(path ->
                        LongStream.of(positions).forEach(position -> writer.delete(path, position, spec, partition)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            deletes = writer.result().deleteFiles();
        }
        RowDelta delta = table.newRowDelta().validateFromSnapshot(snapshot());
        deletes.forEach(delta::addDeletes);
        delta.commit();
        return deletes;
    }

    long snapshot() {
        return table.currentSnapshot().snapshotId();
    }

    /** What Iceberg's generic reader finds, for columns that print as SQL prints them. */
    List<String> reference() throws IOException {
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            return Streams.stream(records)
                    .map(record -> IntStream.range(0, table.schema().columns().size())
                            .mapToObj(i -> Objects.toString(record.get(i), "NULL"))
                            .collect(Collectors.joining("|")))
                    .toList();
        }
    }

    private @Nullable StructLike partition(List<?> row) {
        if (table.spec().isUnpartitioned()) {
            return null;
        }
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        key.partition(new InternalRecordWrapper(table.schema().asStruct())
                .wrap(record(table.schema().asStruct(), row)));
        return key;
    }

    private EncryptedOutputFile newFile(PartitionSpec spec, @Nullable StructLike partition) {
        OutputFileFactory files = OutputFileFactory.builderFor(table, 0, 0).build();
        return partition == null ? files.newOutputFile() : files.newOutputFile(spec, partition);
    }

    private static <T> void close(org.apache.iceberg.io.FileWriter<T, ?> writer, Stream<T> rows) {
        try (writer) {
            rows.forEach(writer::write);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
