package io.unionread.catalog.internal.paimon;

import com.google.common.collect.Maps;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.planner.Filter;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BucketSelectConverter;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;
import org.apache.paimon.utils.TriFilter;
import org.jspecify.annotations.Nullable;

/**
 * Tells which files cannot hold a row that passes a filter. It goes by partitions, buckets and each column's least and
 * greatest value, as far as these can be trusted for the file. It never asks Paimon's indexes, which mistake NULLs.
 */
final class FilePruner {
    private static final long MILLIS_PER_DAY = TimeUnit.DAYS.toMillis(1);
    /** Earlier times have gone through the Julian calendar in ORC. */
    private static final long FIRST_SURE_DAY = LocalDate.of(1583, 1, 1).toEpochDay();

    private static final List<DataTypeRoot> INTEGERS =
            List.of(DataTypeRoot.TINYINT, DataTypeRoot.SMALLINT, DataTypeRoot.INTEGER, DataTypeRoot.BIGINT);

    /**
     * A column as the files of one schema have it.
     *
     * @param stored null if they lack it
     * @param condition on a row of that column alone; null if their statistics say nothing of its present type
     */
    private record StoredColumn(
            @Nullable DataField stored, @Nullable Predicate condition, int keyPosition, int valuePosition) {}

    private record ColumnKey(long schemaId, int fieldId) {}

    private final FileStoreTable table;
    private final SchemaCache schemas;
    private final Filter filter;
    private final boolean columnsInSeveralFiles;
    /** The filtered columns in which all files that are merged with each other agree, and the other ones. */
    private final List<DataField> settled;

    private final List<DataField> merged;
    private final TriFilter<BinaryRow, Integer, Integer> buckets;
    private final RowType partitionType;
    /** For the filtered partition columns, by position. */
    private final Map<Integer, java.util.function.Predicate<@Nullable Object>> partitionTests = new HashMap<>();

    private final Map<ColumnKey, StoredColumn> storedColumns = new ConcurrentHashMap<>();

    FilePruner(FileStoreTable table, SchemaCache schemas, Filter wanted) {
        this.table = table;
        this.schemas = schemas;
        List<String> padded = TableOptions.paddedColumns(table);
        this.filter = new Filter(Maps.filterKeys(wanted.domains(), column -> !padded.contains(column)));
        this.columnsInSeveralFiles = table.coreOptions().dataEvolutionEnabled();
        List<DataField> filtered = table.rowType().getFields().stream()
                .filter(field -> filter.domains().containsKey(field.name()))
                .filter(field -> !table.partitionKeys().contains(field.name()))
                .toList();
        this.settled = filtered.stream()
                .filter(field -> table.primaryKeys().isEmpty()
                        ? !columnsInSeveralFiles
                        : table.primaryKeys().contains(field.name()))
                .toList();
        this.merged =
                filtered.stream().filter(field -> !settled.contains(field)).toList();
        this.buckets = bucketsByHash().orElse((partition, bucket, count) -> true);
        this.partitionType = table.schema().logicalPartitionType();
        filter.domains().forEach((column, domain) -> {
            if (partitionType.containsField(column)) {
                partitionTests.put(partitionType.getFieldIndex(column), domain.tester());
            }
        });
    }

    /** Rows lie where Paimon hashes their key only if Paimon placed them, and hashed the same types. */
    private Optional<TriFilter<BinaryRow, Integer, Integer>> bucketsByHash() {
        if (table.options().keySet().stream().anyMatch(key -> key.startsWith("fluss."))) {
            return Optional.empty();
        }
        TableSchema schema = table.schema();
        BucketSelectConverter converter = new BucketSelectConverter(
                table.bucketMode(),
                table.coreOptions().bucketFunctionType(),
                schema.logicalRowType(),
                schema.logicalPartitionType(),
                schema.logicalBucketKeyType());
        return PaimonPredicates.of(filter, table.rowType())
                .flatMap(converter::convert)
                .filter(any -> schemas.neverChanged(each -> each.logicalBucketKeyType().getFieldTypes().stream()
                        .map(DataType::nullable)
                        .toList()));
    }

    /** For the bounds that a manifest has of its partitions. It leaves out long lists of values. */
    Optional<Predicate> partitions() {
        return PaimonPredicates.of(filter, partitionType);
    }

    boolean keepsPartition(BinaryRow partition) {
        return partitionTests.entrySet().stream()
                .allMatch(test -> test.getValue()
                        .test(PaimonValues.read(partition, test.getKey(), partitionType.getTypeAt(test.getKey()))));
    }

    /** Whether a file may be needed, whichever others it is merged with. */
    boolean keepsAmongOthers(ManifestEntry entry) {
        return buckets.test(entry.partition(), entry.bucket(), entry.totalBuckets())
                && settled.stream().allMatch(column -> mayPass(entry.file(), column));
    }

    /** Whether {@link #keepsAlone} can be false for a file that {@link #keepsAmongOthers}. */
    boolean hasMoreToPrune() {
        return !merged.isEmpty();
    }

    /** Whether any of a file's own rows may pass. */
    boolean keepsAlone(DataFileMeta file) {
        return merged.stream().allMatch(column -> mayPass(file, column));
    }

    /** Whether any row that is put together from these files may pass. */
    boolean keeps(ColumnFiles range) {
        return merged.stream().allMatch(column -> {
            List<DataFileMeta> holders = range.holders(column, schemas);
            return holders.isEmpty()
                    ? filter.domain(column.name()).nullAllowed()
                    : !range.isWhole(holders.get(0)) || mayPass(holders.get(0), column);
        });
    }

    private boolean mayPass(DataFileMeta file, DataField field) {
        StoredColumn column = storedColumns.computeIfAbsent(
                new ColumnKey(file.schemaId(), field.id()), key -> describe(schemas.get(key.schemaId()), field));
        DataField stored = column.stored();
        List<String> written = columnsInSeveralFiles ? file.writeCols() : null;
        if (stored == null || (written != null && !written.contains(stored.name()))) {
            return filter.domain(field.name()).nullAllowed();
        }
        SimpleStats stats = file.keyStats();
        int position = column.keyPosition();
        if (position < 0) {
            List<String> described = file.valueStatsCols() == null ? written : file.valueStatsCols();
            stats = file.valueStats();
            position = described == null ? column.valuePosition() : described.indexOf(stored.name());
        }
        Predicate condition = column.condition();
        if (condition == null || position < 0 || position >= stats.minValues().getFieldCount()) {
            return true;
        }
        Long nulls = stats.nullCounts().isNullAt(position)
                ? null
                : stats.nullCounts().getLong(position);
        return condition.test(
                file.rowCount(),
                bound(file, stats.minValues(), position, stored.type(), -1),
                bound(file, stats.maxValues(), position, stored.type(), 1),
                new GenericArray(new Object[] {nulls}));
    }

    private StoredColumn describe(TableSchema schema, DataField field) {
        DataField stored = schema.idToFieldMap().get(field.id());
        if (stored == null) {
            return new StoredColumn(null, null, -1, -1);
        }
        int width = INTEGERS.indexOf(stored.type().getTypeRoot());
        boolean sameValues = stored.type().equalsIgnoreNullable(field.type())
                || (width >= 0 && width < INTEGERS.indexOf(field.type().getTypeRoot()));
        return new StoredColumn(
                stored,
                sameValues
                        ? PaimonPredicates.of(filter, RowType.of(stored.newName(field.name())))
                                .orElse(null)
                        : null,
                schema.trimmedPrimaryKeys().indexOf(stored.name()),
                schema.fieldNames().indexOf(stored.name()));
    }

    /** A row of one value that no value of the column lies beyond, in this direction. It is NULL if none is known. */
    private static GenericRow bound(DataFileMeta file, BinaryRow recorded, int position, DataType type, int direction) {
        Object value = InternalRowUtils.get(recorded, position, type);
        // Paimon took another system's numbers for ones of its own scale and unit.
        boolean rescaled = !PaimonSplits.writtenByPaimon(file)
                && (type.is(DataTypeRoot.DECIMAL) || type.is(DataTypeFamily.TIMESTAMP) || type.is(DataTypeFamily.TIME));
        if (value == null || rescaled) {
            return new GenericRow(1);
        }
        return GenericRow.of(file.fileFormat().equals("orc") ? orcBound(value, type, direction) : value);
    }

    /** ORC's bounds are those of padded text, and of times in milliseconds that have gone through the writer's zone. */
    private static @Nullable Object orcBound(Object value, DataType type, int direction) {
        if (value instanceof Timestamp time) {
            return time.getMillisecond() < FIRST_SURE_DAY * MILLIS_PER_DAY
                    ? null
                    : Timestamp.fromEpochMillis(time.getMillisecond() + direction * MILLIS_PER_DAY);
        }
        if (type.is(DataTypeRoot.DATE)) {
            return (Integer) value < FIRST_SURE_DAY ? null : (Object) ((Integer) value + direction);
        }
        return type.is(DataTypeRoot.CHAR) ? null : value;
    }
}
