package io.unionread.scanner.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnVectorUtils;
import org.apache.paimon.data.columnar.RowToColumnConverter;
import org.apache.paimon.data.columnar.writable.WritableColumnVector;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.shade.org.apache.parquet.column.page.PageReadStore;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.paimon.shade.org.apache.parquet.io.ColumnIOFactory;
import org.apache.paimon.shade.org.apache.parquet.io.MessageColumnIO;
import org.apache.paimon.shade.org.apache.parquet.io.RecordReader;
import org.apache.paimon.shade.org.apache.parquet.io.api.Converter;
import org.apache.paimon.shade.org.apache.parquet.io.api.GroupConverter;
import org.apache.paimon.shade.org.apache.parquet.io.api.RecordMaterializer;
import org.apache.paimon.shade.org.apache.parquet.schema.GroupType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Reads any Parquet file row by row with Parquet's own decoders, from the types that its footer declares. */
final class ParquetRecords implements FileRecordReader<InternalRow> {
    private final ParquetFileReader file;
    private final Path path;
    private final RowType columns;
    private final MessageColumnIO columnIO;
    private final GroupConverter root;
    private @Nullable InternalRow row;
    private long position = -1;

    ParquetRecords(ParquetFileReader file, Path path, RowType columns) {
        this.file = file;
        this.path = path;
        this.columns = columns;
        FileMetaData footer = file.getFileMetaData();
        MessageType all = footer.getSchema();
        MessageType wanted = new MessageType(
                all.getName(),
                all.getFields().stream()
                        .filter(field -> columns.containsField(field.getName()))
                        .toList());
        this.root = struct(wanted, columns, "", value -> row = (InternalRow) value);
        file.setRequestedSchema(wanted);
        this.columnIO = new ColumnIOFactory(footer.getCreatedBy()).getColumnIO(wanted, all);
    }

    private static Converter converter(Type stored, DataType type, String column, Consumer<Object> sink) {
        if (stored.isPrimitive()) {
            return ParquetScalars.converter(stored.asPrimitiveType(), type, column, sink);
        }
        GroupType group = stored.asGroupType();
        boolean repeats = group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
        if (type instanceof ArrayType array && repeats) {
            return list(group, array, column, sink);
        }
        if (type instanceof MapType map && repeats && !group.getType(0).isPrimitive()) {
            return map(group.getType(0).asGroupType(), map, column, sink);
        }
        if (type instanceof RowType row && group.getLogicalTypeAnnotation() == null) {
            return struct(group, row, column, sink);
        }
        throw ParquetScalars.mismatch(stored, type, column);
    }

    /** A field that only the file has is left out, and one that it lacks is NULL. */
    private static GroupConverter struct(GroupType group, RowType type, String column, Consumer<Object> sink) {
        Object[] values = new Object[type.getFieldCount()];
        List<Converter> children = new ArrayList<>();
        for (Type stored : group.getFields()) {
            int index = type.containsField(stored.getName())
                    ? type.getFieldIndex(stored.getName())
                    : IntStream.range(0, values.length)
                            .filter(i -> type.getFieldNames().get(i).equalsIgnoreCase(stored.getName())
                                    && !group.containsField(type.getFieldNames().get(i)))
                            .findFirst()
                            .orElse(-1);
            if (index < 0) {
                children.add(ignoring(stored));
                continue;
            }
            DataField field = type.getFields().get(index);
            String name = column.isEmpty() ? field.name() : column + "." + field.name();
            if (stored.isRepetition(Type.Repetition.REPEATED)) {
                throw ParquetScalars.mismatch(stored, field.type(), name);
            }
            children.add(converter(stored, field.type(), name, value -> values[index] = value));
        }
        return group(children, () -> Arrays.fill(values, null), () -> sink.accept(GenericRow.of(values.clone())));
    }

    private static Converter list(GroupType group, ArrayType type, String column, Consumer<Object> sink) {
        List<@Nullable Object> elements = new ArrayList<>();
        Type repeated = group.getType(0);
        Converter each = ParquetColumns.isElement(group)
                ? converter(repeated, type.getElementType(), column, elements::add)
                : group(
                        List.of(converter(
                                repeated.asGroupType().getType(0),
                                type.getElementType(),
                                column,
                                value -> elements.set(elements.size() - 1, value))),
                        () -> elements.add(null),
                        () -> {});
        return group(List.of(each), elements::clear, () -> sink.accept(new GenericArray(elements.toArray())));
    }

    private static Converter map(GroupType entry, MapType type, String column, Consumer<Object> sink) {
        if (entry.getFieldCount() != 2) {
            throw ParquetScalars.mismatch(entry, type, column);
        }
        Map<Object, Object> entries = new LinkedHashMap<>();
        Object[] pair = new Object[2];
        Converter each = group(
                List.of(
                        converter(entry.getType(0), type.getKeyType(), column, key -> pair[0] = key),
                        converter(entry.getType(1), type.getValueType(), column, value -> pair[1] = value)),
                () -> Arrays.fill(pair, null),
                () -> entries.put(pair[0], pair[1]));
        return group(List.of(each), entries::clear, () -> sink.accept(new GenericMap(new LinkedHashMap<>(entries))));
    }

    private static Converter ignoring(Type stored) {
        return stored.isPrimitive()
                ? ParquetScalars.converter(value -> {})
                : group(
                        stored.asGroupType().getFields().stream()
                                .map(ParquetRecords::ignoring)
                                .toList(),
                        () -> {},
                        () -> {});
    }

    private static GroupConverter group(List<Converter> children, Runnable start, Runnable end) {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return children.get(index);
            }

            @Override
            public void start() {
                start.run();
            }

            @Override
            public void end() {
                end.run();
            }
        };
    }

    /** One row group. */
    @Override
    public @Nullable FileRecordIterator<InternalRow> readBatch() throws IOException {
        PageReadStore pages = file.readNextRowGroup();
        if (pages == null) {
            return null;
        }
        RecordReader<InternalRow> records = columnIO.getRecordReader(pages, new RecordMaterializer<>() {
            @Override
            public @Nullable InternalRow getCurrentRecord() {
                return row;
            }

            @Override
            public GroupConverter getRootConverter() {
                return root;
            }
        });
        long last = position + pages.getRowCount();
        return new FileRecordIterator<>() {
            @Override
            public @Nullable InternalRow next() {
                if (position == last) {
                    return null;
                }
                position++;
                return records.read();
            }

            @Override
            public long returnedPosition() {
                return position;
            }

            @Override
            public Path filePath() {
                return path;
            }

            @Override
            public void releaseBatch() {}
        };
    }

    /** The same rows, for a consumer that takes only vectors. */
    FileRecordReader<InternalRow> asVectors(int batchRows) {
        RowToColumnConverter converter = new RowToColumnConverter(columns);
        return new FileRecordReader<>() {
            private @Nullable FileRecordIterator<InternalRow> group;

            @Override
            public @Nullable FileRecordIterator<InternalRow> readBatch() throws IOException {
                WritableColumnVector[] vectors = columns.getFieldTypes().stream()
                        .map(type -> ColumnVectorUtils.createWritableColumnVector(batchRows, type))
                        .toArray(WritableColumnVector[]::new);
                int count = 0;
                while (count < batchRows && (group != null || (group = ParquetRecords.this.readBatch()) != null)) {
                    InternalRow next = group.next();
                    if (next == null) {
                        group = null;
                    } else {
                        converter.convert(next, vectors);
                        count++;
                    }
                }
                return count == 0
                        ? null
                        : StoredFile.batch(
                                path,
                                ColumnVectorUtils.createReadableColumnVectors(columns.getFieldTypes(), vectors),
                                position + 1 - count,
                                count);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
