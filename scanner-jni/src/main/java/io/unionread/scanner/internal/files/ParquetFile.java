package io.unionread.scanner.internal.files;

import io.unionread.catalog.fileio.DecoderTypes;
import io.unionread.catalog.fileio.ForwardingFileIO;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.rows.HeapRows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.shredding.MapSharedShreddingReadPlanFactory;
import org.apache.paimon.data.shredding.ShreddingReadPlan;
import org.apache.paimon.format.FormatReaderContext;
import org.apache.paimon.format.parquet.ParquetInputFile;
import org.apache.paimon.format.parquet.ParquetInputStream;
import org.apache.paimon.format.parquet.ParquetReaderFactory;
import org.apache.paimon.format.parquet.ParquetUtil;
import org.apache.paimon.format.parquet.VariantShreddingReadPlanFactory;
import org.apache.paimon.format.shredding.ShreddingFormatReader;
import org.apache.paimon.format.shredding.ShreddingReadPlanFactories;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.options.Options;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file, read with its page checksums checked. Paimon's vectorised reader misdecodes the delta encodings, and
 * takes a column for what the table says it is. So it gets the usual files only, and {@link ParquetRecords} the others.
 */
public final class ParquetFile implements StoredFile {
    private static final Map<String, String> OPTIONS = Map.of("parquet.page.verify-checksum.enabled", "true");

    private static final long DECODED_BYTES_PER_BATCH = 8 << 20;

    private final FileIO storage;
    private final Path path;
    private final long bytes;
    private final int batchRows;
    private final RowChoice choice;
    private final ParquetInputStream in;
    private final ParquetFileReader reader;
    private final List<String> names;

    /** Its readers may skip rows that are not chosen, and need not. */
    public ParquetFile(FileIO storage, LakeFile stored, RowChoice choice) throws IOException {
        this.storage = storage;
        this.path = new Path(stored.path());
        this.bytes = stored.bytes();
        this.choice = choice;
        ParquetInputFile file = ParquetInputFile.fromPath(storage, path, bytes);
        this.in = file.newStream();
        this.reader = new ParquetFileReader(
                file,
                ParquetUtil.getParquetReadOptionsBuilder(new Options(OPTIONS)).build(),
                in,
                null);
        long widest = reader.getFooter().getBlocks().stream()
                .mapToLong(group -> group.getTotalByteSize() / Math.max(1, group.getRowCount()))
                .reduce(1, Math::max);
        this.batchRows = (int) Math.max(1, Math.min(StoredFile.batchRows(stored), DECODED_BYTES_PER_BATCH / widest));
        this.names = footer().getFileMetaData().getSchema().getFields().stream()
                .map(Type::getName)
                .toList();
    }

    public ParquetMetadata footer() {
        return reader.getFooter();
    }

    @Override
    public List<String> columnNames() {
        return names;
    }

    @Override
    public FileRecordReader<InternalRow> read(RowType columns) throws IOException {
        MessageType schema = footer().getFileMetaData().getSchema();
        ShreddingReadPlan plan = shredding(columns, ParquetReaderFactory.readFieldMetadata(reader), schema);
        Set<String> unusual = ParquetColumns.encodedOtherwise(footer(), ParquetColumns.SIMPLE_ENCODINGS);
        if (DecoderTypes.columns(plan.physicalRowType()).stream()
                .allMatch(column -> !unusual.contains(column.name())
                        && ParquetColumns.declares(schema.getType(column.name()), column.type()))) {
            return new ParquetReaderFactory(new Options(OPTIONS), columns, batchRows, null)
                    .createReader(new FormatReaderContext(
                            ForwardingFileIO.serving(in.in(), storage), path, bytes, choice.picked()));
        }
        ParquetRecords records = new ParquetRecords(reader, path, plan.physicalRowType());
        return plan.isIdentity() ? records : new ShreddingFormatReader(records.asVectors(batchRows), plan);
    }

    /**
     * The quickest way to the rows, in place of {@link #read}, if the columns are of the usual kind.
     *
     * @param stored the names of the columns to read. The others are NULL.
     */
    public Optional<PullStream<HeapRows>> flatRows(
            LakeFile file, List<Column> columns, List<String> stored, Function<Exception, UnionReadException> failure) {
        // Of a remote file it would fetch whole columns.
        return (file.local() || !choice.isSparse())
                        && FlatRows.canRead(
                                footer(),
                                columns.stream()
                                        .filter(column -> stored.contains(column.name()))
                                        .toList())
                ? Optional.of(new FlatRows(footer(), in.in(), file, choice, columns, stored, batchRows, failure)
                        .onClose(() -> IOUtils.closeQuietly(reader)))
                : Optional.empty();
    }

    /** A file can spread a map or a variant over columns of its own, and then says so in its metadata or its schema. */
    public static ShreddingReadPlan shredding(
            RowType columns, Map<String, Map<String, String>> metadata, @Nullable MessageType schema) {
        return ShreddingReadPlanFactories.createReadPlan(
                columns,
                metadata,
                schema,
                List.of(
                        new MapSharedShreddingReadPlanFactory(columns),
                        new VariantShreddingReadPlanFactory(columns, true)));
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
