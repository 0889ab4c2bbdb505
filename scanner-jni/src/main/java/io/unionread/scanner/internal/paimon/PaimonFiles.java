package io.unionread.scanner.internal.paimon;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.PaimonStorage;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.TempFolder;
import io.unionread.scanner.internal.files.DecodedCells;
import io.unionread.scanner.internal.files.DecodedRows;
import io.unionread.scanner.internal.files.LocalParquet;
import io.unionread.scanner.internal.files.ParquetColumns;
import io.unionread.scanner.internal.files.RowChoice;
import io.unionread.scanner.internal.files.StoredFile;
import io.unionread.scanner.internal.lake.KeyFinder;
import io.unionread.scanner.internal.lake.LakeErrors;
import io.unionread.scanner.internal.lake.LakeFiles;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.spi.RowFold;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.format.blob.BlobFileMeta;
import org.apache.paimon.format.parquet.ParquetSchemaConverter;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;

/** The files of one lake split, and the ways to read them. Nothing is opened until it is needed. */
final class PaimonFiles implements LakeFiles {
    /** Which of a key's rows is the newest. */
    static final Column SEQUENCE_NUMBER =
            Column.of(SpecialFields.SEQUENCE_NUMBER.name(), DataType.of(DataType.Kind.BIGINT));
    /** See {@link #isDeleteMarker}. */
    static final Column VALUE_KIND = Column.of(SpecialFields.VALUE_KIND.name(), DataType.of(DataType.Kind.TINYINT));

    private final LakeSplit split;
    private final MemoryBudget budget;
    private final ScanContext scan;
    private final Supplier<PaimonStorage> lake;
    private final Supplier<FileStoreTable> table;
    private final Supplier<DataSplit> dataSplit;
    private final Supplier<FileReaders> readers;
    private final LocalParquet parquet;
    private final LakeErrors errors;

    PaimonFiles(
            LakeSplit split, Supplier<LakeTable> source, LocalParquet parquet, MemoryBudget budget, ScanContext scan) {
        this.split = split;
        this.budget = budget;
        this.scan = scan;
        this.parquet = parquet;
        this.lake = () -> (PaimonStorage) source.get();
        this.table = Suppliers.memoize(() -> lake.get().table(split, scan.wholeSplits(), scan::countRemote));
        this.dataSplit = Suppliers.memoize(() -> PaimonSplits.dataSplit(split));
        this.readers = Suppliers.memoize(() -> new FileReaders(lake.get(), table.get()));
        this.errors = new LakeErrors(split, lake);
    }

    @Override
    public LakeSplit split() {
        return split;
    }

    @Override
    public List<BitSet> deadRows(KeyFinder finder) {
        return new FileMerge(this, finder, budget, scan).deadRows();
    }

    /** The file at this position of the split. */
    DataFile file(int index) {
        List<DeletionFile> vectors = dataSplit.get().deletionFiles().orElse(List.of());
        return new DataFile(
                split.files().get(index),
                dataSplit.get().dataFiles().get(index),
                vectors.isEmpty() ? null : vectors.get(index));
    }

    /** Whether a {@link #VALUE_KIND} is UPDATE_BEFORE or DELETE, which both mean that the key is absent. */
    static boolean isDeleteMarker(long valueKind) {
        return valueKind == 1 || valueKind == 3;
    }

    boolean mayHoldDeleteMarkers(DataFile file) {
        return file.file().hasDeletes()
                && !table.get().primaryKeys().isEmpty()
                && file.meta().deleteRowCount().orElse(1L) > 0;
    }

    /** The primary key without the partition columns, sorted by name. */
    List<Column> keyColumns() {
        return table.get().schema().trimmedPrimaryKeysFields().stream()
                .map(field ->
                        Column.of(field.name(), KeyTypes.of(field, split.table().name())))
                .sorted(Comparator.comparing(Column::name))
                .toList();
    }

    @Override
    public Optional<Range<Long>> keyRange(int position, List<Column> key) {
        if (key.size() != 1) {
            return Optional.empty();
        }
        DataType type = key.get(0).type();
        DataFile file = file(position);
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DATE ->
                Optional.of(Range.closed(
                        DecodedCells.getLong(type, file.meta().minKey(), 0),
                        DecodedCells.getLong(type, file.meta().maxKey(), 0)));
            default -> Optional.empty();
        };
    }

    /** The positions in a file's deletion vector. */
    BitSet deletionVector(DataFile file) {
        BitSet deleted = new BitSet();
        DeletionFile vector = file.vector();
        if (vector != null) {
            read(vector).forEachDeletedPosition(position -> deleted.set(Math.toIntExact(position)));
        }
        return deleted;
    }

    /** A vector is its length, its bytes and their checksum, which Paimon does not look at. */
    private DeletionVector read(DeletionFile vector) {
        try (SeekableInputStream in = table.get().fileIO().newInputStream(new Path(vector.path()))) {
            in.seek(vector.offset());
            DataInputStream data = new DataInputStream(in);
            byte[] length = data.readNBytes(Integer.BYTES);
            byte[] body = data.readNBytes((int) Math.min(Ints.fromByteArray(length), vector.length()));
            int recorded = data.readInt();
            CRC32 checksum = new CRC32();
            checksum.update(body);
            if (recorded != (int) checksum.getValue()) {
                throw errors.damaged(vector.path(), "a deletion vector fails its checksum", null);
            }
            byte[] whole = Bytes.concat(length, body, Ints.toByteArray(recorded));
            return DeletionVector.read(new DataInputStream(new ByteArrayInputStream(whole)), vector.length());
        } catch (IOException | RuntimeException e) {
            throw errors.explain(vector.path(), e);
        }
    }

    /** Only in a file of Paimon's own is a partition column sure to hold the partition's value. None holds a BLOB itself. */
    @Override
    public Optional<LakeSplit> asPlainParquet(TableDef definition, List<Column> columns, Set<String> reservedNames) {
        return Optional.of(split)
                .filter(any -> columns.stream()
                        .noneMatch(
                                column -> definition.lakeColumns().contains(column) || definition.holdsBlobs(column)))
                .filter(all -> all.files().stream()
                        .allMatch(file -> parquet.plainSchema(file, columns, reservedNames)
                                .filter(schema -> columns.stream()
                                        .filter(column -> !file.absentColumns().contains(column.name()))
                                        .allMatch(column -> schema.containsField(column.name())
                                                && (schema.getName().equals(ParquetSchemaConverter.PAIMON_SCHEMA)
                                                        || !definition
                                                                .partitionKey()
                                                                .contains(column.name()))
                                                && ParquetColumns.declares(
                                                        schema.getType(column.name()), column.type())))
                                .isPresent()));
    }

    @Override
    public Optional<RowFold> asFold(TableDef definition, List<Column> columns, Set<String> reservedNames) {
        if (!split.files().stream().allMatch(LakeFile::local)) {
            return Optional.empty();
        }
        return new MergeEngines(this, table.get())
                .fold(definition, columns)
                .filter(fold -> asPlainParquet(definition, fold.withKey(columns), reservedNames)
                        .isPresent());
    }

    @Override
    public PullStream<HeapRows> rows(LakeFile file, List<Column> columns, BitSet dead) {
        return withBlobs(columns, stored -> assembled(file, stored, dead));
    }

    private PullStream<HeapRows> withBlobs(List<Column> columns, Function<List<Column>, PullStream<HeapRows>> source) {
        return BlobRows.of(columns, table.get().rowType(), source, lake.get(), scan);
    }

    private PullStream<HeapRows> assembled(LakeFile file, List<Column> columns, BitSet dead) {
        RowAssembly rows = new RowAssembly(this, file, dead);
        rows.add(columns);
        MemoryBudget.Reservation heap = budget.reserve(rows.heap(), scan);
        return PullStream.lazy(() -> rows.open(columns)).onClose(heap::close);
    }

    boolean hasColumnFiles() {
        return table.get().coreOptions().dataEvolutionEnabled();
    }

    /** Whether this is the table's row id, and not a column that has its name. */
    boolean isRowId(Column column) {
        return column.name().equals(TableDef.ROW_ID.name())
                && !table.get().rowType().containsField(column.name());
    }

    List<PaimonStorage.Holder> holders(Column column) {
        return lake.get().holders(split, column.name());
    }

    /** The files of another split of the table, or the file cache's copies of them. */
    PaimonFiles copiesOf(LakeSplit other) {
        scan.count(Counter.COLUMN_FILES, other.files().size());
        return of(other.withFiles(other.files().stream().map(scan.localCopy()).toList()));
    }

    private PaimonFiles of(LakeSplit other) {
        return new PaimonFiles(other, lake::get, parquet, budget, scan);
    }

    /** Which records a file of BLOBs has, and where. */
    BlobFileMeta blobIndex(LakeFile file) {
        checkSize(file);
        try (SeekableInputStream in = table.get().fileIO().newInputStream(new Path(file.path()))) {
            BlobFileMeta index = new BlobFileMeta(in, file.bytes(), null);
            if (index.recordNumber() != file.rows()) {
                throw errors.damaged(file.path(), "it does not have the %d rows written".formatted(file.rows()), null);
            }
            return index;
        } catch (IOException | RuntimeException e) {
            throw errors.explain(file.path(), e);
        }
    }

    @Override
    public String origin(LakeFile file, Column column) {
        return hasColumnFiles()
                ? holders(column).stream()
                                .map(holder -> holder.file().files().get(0).path() + " " + holder.firstRow())
                                .toList()
                        + " "
                        + table.get().rowType().getFields().stream()
                                .filter(field -> field.name().equals(column.name()))
                                .map(DataField::id)
                                .toList()
                : LakeFiles.super.origin(file, column);
    }

    /** The live rows of one file, as it has them itself. No heap is reserved. */
    PullStream<HeapRows> own(LakeFile file, List<Column> columns, BitSet dead) {
        if (!split.merge().isByPosition()) {
            return byPaimon(columns).peek(HeapRows.dropping(dead));
        }
        RowChoice choice = new RowChoice(file, columns, dead);
        return choice.live(decode(file, columns, choice));
    }

    @Override
    public PullStream<HeapRows> keys(LakeFile file, List<Column> columns) {
        return decode(file, columns, RowChoice.all(file));
    }

    private PullStream<HeapRows> decode(LakeFile file, List<Column> columns, RowChoice choice) {
        checkSize(file);
        RowType readType = FileReaders.asStored(readType(columns, file.absentColumns()), file);
        if (readType.getFieldCount() == 0) {
            return HeapRows.nulls(choice.count(), columns);
        }
        PullStream<HeapRows> rows;
        try {
            DataFileMeta meta = dataSplit.get().dataFiles().get(split.files().indexOf(file));
            rows = readers.get()
                    .rows(
                            file,
                            meta,
                            dataSplit.get().partition(),
                            columns,
                            readType,
                            choice,
                            e -> errors.explain(file.path(), e));
        } catch (IOException | RuntimeException e) {
            throw errors.explain(file.path(), e);
        }
        return errors.counted(rows, file, choice.count());
    }

    @Override
    public PullStream<HeapRows> merged(List<Column> columns) {
        if (hasColumnFiles()) {
            return PullStream.concat(lake.get().byPosition(split, columns).stream()
                    .map(this::of)
                    .<Supplier<PullStream<HeapRows>>>map(range ->
                            () -> range.rows(range.split.files().get(0), columns, range.deletionVector(range.file(0))))
                    .toList());
        }
        long buffered = split.files().stream()
                .mapToLong(file -> heapFor(file, new BitSet(), columns))
                .sum();
        MemoryBudget.Reservation heap = budget.reserve(Math.min(buffered, StoredFile.MAX_BUFFERED_BYTES), scan);
        return PullStream.lazy(() -> withBlobs(columns, this::byPaimon)).onClose(heap::close);
    }

    private PullStream<HeapRows> byPaimon(List<Column> columns) {
        split.files().forEach(this::checkSize);
        TempFolder folder = budget.newTempFolder();
        return PullStream.lazy(() -> merge(columns, folder)).onClose(folder::close);
    }

    private PullStream<HeapRows> merge(List<Column> columns, TempFolder folder) {
        PaimonMerge merge = new PaimonMerge(table.get(), readers.get(), split);
        merge.vectors().forEach(this::read);
        RowType readType = merge.readType(readType(columns, List.of()));
        String where = split.files().get(0).path() + (split.files().size() > 1 ? ", or one merged with it," : "");
        IOManager spill = IOManager.create(folder.path().toString());
        try {
            return new DecodedRows(
                            merge.open(readType, spill),
                            readType,
                            columns,
                            TableOptions.paddedColumns(table.get()),
                            e -> explainMerge(where, e))
                    .onClose(() -> IOUtils.closeQuietly(spill));
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(spill);
            throw errors.explain(where, e);
        }
    }

    private UnionReadException explainMerge(String where, Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof ArithmeticException
                ? new UnionReadException(
                        ErrorKind.EXECUTION,
                        "A value does not fit its type: an aggregate that merges the rows of %s overflows (%s). Give its column a wider type."
                                .formatted(split.table().name(), cause.getMessage()),
                        failure)
                : errors.explain(where, failure);
    }

    private RowType readType(List<Column> columns, List<String> absent) {
        RowType all = table.get().rowType();
        List<DataField> fields = new ArrayList<>();
        for (Column column : columns) {
            if (column.equals(SEQUENCE_NUMBER)) {
                fields.add(SpecialFields.SEQUENCE_NUMBER);
            } else if (column.equals(VALUE_KIND)) {
                fields.add(SpecialFields.VALUE_KIND);
            } else if (isRowId(column)) {
                fields.add(SpecialFields.ROW_ID.newType(DataTypes.BIGINT()));
            } else if (all.containsField(column.name()) && !absent.contains(column.name())) {
                fields.add(all.getField(column.name()));
            }
        }
        return new RowType(fields);
    }

    long heapFor(LakeFile file, BitSet dead, List<Column> columns) {
        return StoredFile.readerHeap(
                file, dead, columns.size(), table.get().rowType().getFieldCount());
    }

    private void checkSize(LakeFile file) {
        errors.checkSize(file, table.get().fileIO());
    }
}
