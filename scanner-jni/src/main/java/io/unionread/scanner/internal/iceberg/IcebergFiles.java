package io.unionread.scanner.internal.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Range;
import io.unionread.catalog.fileio.SplitFiles;
import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.catalog.iceberg.IcebergStorage;
import io.unionread.catalog.iceberg.IcebergTypes;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.files.LocalParquet;
import io.unionread.scanner.internal.files.ParquetColumns;
import io.unionread.scanner.internal.files.RowChoice;
import io.unionread.scanner.internal.files.StoredFile;
import io.unionread.scanner.internal.lake.KeyFinder;
import io.unionread.scanner.internal.lake.LakeErrors;
import io.unionread.scanner.internal.lake.LakeFiles;
import io.unionread.scanner.internal.rows.HeapRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** The data files of one Iceberg split. Columns are found by name in the split's schema, and in a file by field id. */
final class IcebergFiles implements LakeFiles {
    private final LakeSplit split;
    private final IcebergSplit described;
    private final Supplier<IcebergStorage> lake;
    private final LocalParquet parquet;
    private final MemoryBudget budget;
    private final ScanContext scan;
    private final LakeErrors errors;
    private final Supplier<TableMetadata> table;
    private final Supplier<FieldReader> dataReader;

    /** The columns of {@link #key}, which no schema need have. */
    private final Map<Column, Selected> keyColumns = new HashMap<>();

    IcebergFiles(
            LakeSplit split,
            Supplier<IcebergStorage> lake,
            LocalParquet parquet,
            MemoryBudget budget,
            ScanContext scan) {
        this.split = split;
        this.described = IcebergSplit.of(split);
        this.lake = lake;
        this.parquet = parquet;
        this.budget = budget;
        this.scan = scan;
        this.errors = new LakeErrors(split, lake);
        this.table = Suppliers.memoize(() -> lake.get().metadataWith(described.schemaId()));
        this.dataReader = Suppliers.memoize(() -> reader(split.files()));
    }

    @Override
    public LakeSplit split() {
        return split;
    }

    IcebergSplit described() {
        return described;
    }

    LakeErrors errors() {
        return errors;
    }

    Schema schema() {
        return requireNonNull(table.get().schemasById().get(described.schemaId()));
    }

    /** For these files, which it fetches ahead in this order. */
    FieldReader reader(List<LakeFile> files) {
        return new FieldReader(
                table.get(), new SplitFiles(lake.get().files(), files, scan.wholeSplits(), scan::countRemote), errors);
    }

    @Override
    public List<BitSet> deadRows(KeyFinder finder) {
        return new DeadRows(this, finder, budget, scan).find();
    }

    @Override
    public PullStream<HeapRows> rows(LakeFile file, List<Column> columns, BitSet dead) {
        MemoryBudget.Reservation heap = budget.reserve(
                StoredFile.readerHeap(
                        file, dead, columns.size(), schema().columns().size()),
                scan);
        RowChoice choice = new RowChoice(file, columns, dead);
        return PullStream.lazy(() -> choice.live(dataReader.get().read(file, select(columns), constants(), choice)))
                .onClose(heap::close);
    }

    @Override
    public PullStream<HeapRows> keys(LakeFile file, List<Column> columns) {
        return dataReader.get().read(file, select(columns), constants());
    }

    @Override
    public String origin(LakeFile file, Column column) {
        NestedField field = select(column).field();
        return LakeFiles.identity(file) + " " + (field == null ? "" : field.fieldId());
    }

    private Map<Integer, @Nullable Object> constants() {
        Map<Integer, @Nullable Object> values = new HashMap<>();
        described
                .constants()
                .forEach((id, text) -> values.put(
                        id,
                        text == null
                                ? null
                                : Conversions.fromByteBuffer(
                                        schema().findType(id),
                                        ByteBuffer.wrap(Base64.getDecoder().decode(text)))));
        return values;
    }

    List<Selected> select(List<Column> columns) {
        return columns.stream()
                .map(column -> keyColumns.containsKey(column) ? keyColumns.get(column) : select(column))
                .toList();
    }

    private Selected select(Column column) {
        if (lake.get().isTiered()) {
            return new Selected(
                    column,
                    IcebergTypes.field(table.get(), schema(), column.name()).orElse(null));
        }
        NestedField field = schema().asStruct().field(column.name());
        if (field == null
                || !ParquetFields.decodedAs(IcebergTypes.type(field.type()))
                        .equals(ParquetFields.decodedAs(column.type()))) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    "%s had no column '%s' of type %s when it was planned. Plan it again."
                            .formatted(split.table().name(), column.name(), column.type()));
        }
        return new Selected(column, field);
    }

    /**
     * The columns by which rows are equal in these fields, which may be nested or dropped. They are named by id, since
     * caches go by their names. A key of Fluss's keeps its own, and so shares its index with the tail.
     */
    List<Column> key(List<Integer> ids) {
        Schema schema = Stream.concat(Stream.of(schema()), IcebergTypes.newestFirst(table.get()))
                .filter(each -> ids.stream().allMatch(id -> each.findField(id) != null))
                .findFirst()
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot read %s: a delete file names the field ids %s, which none of its schemas has. Compact the table."
                                .formatted(split.table().name(), ids)));
        boolean tiered = lake.get().isTiered();
        List<Selected> key = TypeUtil.select(schema, Set.copyOf(ids)).columns().stream()
                .map(field -> Selected.of(
                        field,
                        tiered && field.type().isPrimitiveType()
                                ? field.name()
                                : "#" + new TreeSet<>(TypeUtil.getProjectedIds(Types.StructType.of(field)))))
                .sorted(Comparator.comparing(each -> each.column().name()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (key.size() == 1
                && IcebergTypes.newestFirst(table.get())
                        .map(each -> each.findField(ids.get(0)))
                        .anyMatch(field -> field == null || field.isOptional())) {
            // NULL equals NULL here, and only a key of several columns tells it from a value.
            key.add(new Selected(Column.of("#", DataType.of(DataType.Kind.BOOLEAN)), null));
        }
        key.forEach(each -> keyColumns.put(each.column(), each));
        return key.stream().map(Selected::column).toList();
    }

    @Override
    public Optional<Range<Long>> keyRange(int file, List<Column> key) {
        NestedField field = key.size() == 1 ? select(key).get(0).field() : null;
        IcebergSplit.Data data = described.data().get(file);
        return field != null && field.fieldId() == described.keyId()
                ? Optional.of(Range.closed(data.minKey(), data.maxKey()))
                : Optional.empty();
    }

    @Override
    public Optional<LakeSplit> asPlainParquet(TableDef definition, List<Column> columns, Set<String> reservedNames) {
        Map<MessageType, Optional<List<String>>> bySchema = new IdentityHashMap<>();
        List<LakeFile> files = new ArrayList<>();
        for (LakeFile file : split.files()) {
            Optional<List<String>> absent = parquet.plainSchema(file, columns, reservedNames)
                    .flatMap(stored -> columns.isEmpty()
                            ? Optional.of(List.of())
                            : bySchema.computeIfAbsent(stored, any -> absentIfPlain(stored, columns)));
            if (absent.isEmpty()) {
                return Optional.empty();
            }
            files.add(new LakeFile(
                    file.path(), file.format(), file.bytes(), file.rows(), file.hasDeletes(), absent.get()));
        }
        return Optional.of(split.withFiles(files));
    }

    /** The columns that are NULL in a file, if it has all others under the table's own names and types. */
    private Optional<List<String>> absentIfPlain(MessageType stored, List<Column> columns) {
        List<String> absent = new ArrayList<>();
        try {
            ParquetFields fields = new ParquetFields(stored, table.get());
            for (Selected each : select(columns)) {
                Column usual = Column.of(
                        each.column().name(),
                        ParquetFields.decodedAs(each.column().type()));
                NestedField field = each.field();
                Column found = fields.find(each).orElse(null);
                boolean constant = field != null && described.constants().containsKey(field.fieldId());
                if (found == null && !constant && (field == null || field.initialDefault() == null)) {
                    absent.add(usual.name());
                } else if (!usual.equals(found)
                        || (constant && !fields.hasIds())
                        || IcebergStorage.isPadded(each.column(), table.get())
                        || !ParquetColumns.declares(stored.getType(usual.name()), usual.type())) {
                    return Optional.empty();
                }
            }
        } catch (StoredFile.Unreadable e) {
            // The scanner will say so, with the file's name.
            return Optional.empty();
        }
        return Optional.of(absent);
    }
}
