package io.unionread.scanner.internal.iceberg;

import io.unionread.catalog.iceberg.IcebergStorage;
import io.unionread.catalog.spi.PaddedChars;
import io.unionread.planner.LakeFile;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.files.StoredFile;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.orc.ORC;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** An Avro or ORC file, row by row through Iceberg's own readers, which resolve the fields and their defaults. */
final class RecordRows implements PullStream<HeapRows> {
    private static final int BATCH_BYTES = 1 << 20;

    private final List<Selected> selected;
    private final HeapRows rows;
    private final int batchRows;
    private final boolean[] padded;
    private final CloseableIterable<Record> source;
    private final Function<Exception, UnionReadException> failure;
    private @Nullable Iterator<Record> records;

    RecordRows(
            LakeFile file,
            InputFile input,
            List<Selected> selected,
            TableMetadata table,
            Function<Exception, UnionReadException> failure) {
        this.selected = selected;
        this.rows = new HeapRows(selected.stream().map(Selected::column).toList());
        this.batchRows = StoredFile.batchRows(file);
        this.padded = new boolean[selected.size()];
        for (int i = 0; i < padded.length; i++) {
            padded[i] = IcebergStorage.isPadded(selected.get(i).column(), table);
        }
        this.failure = failure;
        Schema schema = new Schema(
                selected.stream().map(Selected::field).filter(Objects::nonNull).toList());
        NameMapping names = Optional.ofNullable(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson)
                .orElse(null);
        this.source = switch (file.format()) {
            case "avro" ->
                Avro.read(input)
                        .project(schema)
                        .withNameMapping(names)
                        .createResolvingReader(PlannedDataReader::create)
                        .build();
            case "orc" ->
                ORC.read(input)
                        .project(schema)
                        .withNameMapping(names)
                        .recordsPerBatch(batchRows)
                        .createReaderFunc(stored -> GenericOrcReader.buildReader(schema, stored))
                        .build();
            default ->
                throw new StoredFile.Unreadable(
                        "its format %s is not supported. Rewrite it as Parquet".formatted(file.format()));
        };
    }

    @Override
    public @Nullable HeapRows next() {
        try {
            Cancellation.check();
            if (records == null) {
                records = source.iterator();
            }
            rows.clear();
            int count = 0;
            for (; count < batchRows && rows.bytes() < BATCH_BYTES && records.hasNext(); count++) {
                add(records.next());
            }
            rows.endRows(count);
            return count == 0 ? null : rows;
        } catch (RuntimeException e) {
            throw failure.apply(e);
        }
    }

    private void add(Record record) {
        int position = 0;
        for (int i = 0; i < padded.length; i++) {
            if (selected.get(i).field() != null) {
                Object value = record.get(position++);
                IcebergCells.add(
                        rows.cells(i),
                        selected.get(i).column().type(),
                        padded[i] && value != null ? PaddedChars.strip(value.toString()) : value);
            }
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(source);
    }
}
