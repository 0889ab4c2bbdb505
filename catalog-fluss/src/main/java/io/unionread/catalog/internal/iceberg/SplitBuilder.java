package io.unionread.catalog.internal.iceberg;

import com.google.common.collect.Streams;
import io.unionread.catalog.fileio.LocalFiles;
import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.catalog.iceberg.IcebergSplit.Data;
import io.unionread.catalog.iceberg.IcebergSplit.Delete;
import io.unionread.catalog.iceberg.IcebergTypes;
import io.unionread.catalog.storage.ByteRange;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Turns the planned files of one snapshot into the planner's splits. */
final class SplitBuilder {
    private static final long SPLIT_BYTES = 128 << 20;

    /** Each split reads the equality deletes of its partition for itself, so there are few such splits. */
    private static final long SPLIT_BYTES_WITH_KEYS = 2L << 30;

    private static final long LEAST_FILE_BYTES = 1 << 20;
    private static final Set<Type.TypeID> RANGED_KEYS =
            EnumSet.of(Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE);

    private final TableDef table;
    private final TableState state;
    private final Schema schema;
    private final Snapshot snapshot;
    private final boolean tiered;
    private final boolean newestRows;
    private final Set<Long> originalSequences;
    private final @Nullable NestedField rangedKey;

    /** @param newestRows whether the splits are to give only the newest row of each key */
    SplitBuilder(TableDef table, TableState state, Snapshot snapshot, boolean tiered, boolean newestRows) {
        this.table = table;
        this.state = state;
        this.schema = state.metadata().schema();
        this.snapshot = snapshot;
        this.tiered = tiered;
        this.newestRows = newestRows;
        this.originalSequences = state.metadata().snapshots().stream()
                .filter(each -> newestRows && CommitHistory.isTiering(each))
                .map(Snapshot::sequenceNumber)
                .collect(Collectors.toSet());
        List<NestedField> key = schema.columns().stream()
                .filter(field -> schema.identifierFieldIds().contains(field.fieldId())
                        && !table.partitionKey().contains(field.name()))
                .toList();
        this.rangedKey =
                key.size() == 1 && RANGED_KEYS.contains(key.get(0).type().typeId()) ? key.get(0) : null;
    }

    List<PlacedSplit> splits(List<FilePlanner.Group> groups) {
        return groups.stream()
                .flatMap(this::splits)
                .sorted(Comparator.comparing(
                                (PlacedSplit placed) -> placed.split().partition())
                        .thenComparingInt(placed -> placed.split().bucket()))
                .toList();
    }

    private Stream<PlacedSplit> splits(FilePlanner.Group group) {
        // Deletes of single files are looked up by their target, since a partition can have thousands of both.
        Map<String, List<Delete>> byTarget = group.deletes().stream()
                .map(file -> delete(file, group.spec()))
                .distinct()
                .collect(Collectors.groupingBy(delete -> Objects.toString(delete.target(), "")));
        boolean byKey = group.deletes().stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
        long limit = newestRows ? Long.MAX_VALUE : byKey ? SPLIT_BYTES_WITH_KEYS : SPLIT_BYTES;
        List<DataFile> files = group.data().stream()
                .sorted(Comparator.<DataFile>comparingLong(SplitBuilder::sequence)
                        .thenComparing(DataFile::location))
                .toList();
        return Streams.stream(new BinPacking.PackingIterable<>(
                        files, limit, 1, file -> Math.max(LEAST_FILE_BYTES, file.fileSizeInBytes()), false))
                .map(some -> split(group.spec(), some, byTarget));
    }

    private PlacedSplit split(PartitionSpec spec, List<DataFile> files, Map<String, List<Delete>> byTarget) {
        StructLike partition = files.get(0).partition();
        List<Delete> deletes = Stream.concat(Stream.of(""), files.stream().map(DataFile::location))
                .flatMap(target -> byTarget.getOrDefault(target, List.of()).stream())
                .filter(delete -> delete.sequence() >= sequence(files.get(0)))
                .distinct()
                .sorted(Comparator.comparingLong(Delete::sequence)
                        .thenComparing(delete -> delete.file().path()))
                .toList();
        long lastUntargeted = deletes.stream()
                .filter(delete -> delete.target() == null)
                .mapToLong(Delete::sequence)
                .max()
                .orElse(-1);
        List<@Nullable Object> values = partitionValues(spec, partition);
        Partitions.Bucket bucket = Partitions.bucket(spec, partition, this::isBucketKey)
                .filter(any -> tiered)
                .orElse(new Partitions.Bucket(0, -1));
        IcebergSplit encoded = new IcebergSplit(
                IcebergSplit.VERSION,
                schema.schemaId(),
                constants(spec, partition),
                rangedKey == null ? -1 : rangedKey.fieldId(),
                files.stream().map(this::data).toList(),
                deletes);
        return new PlacedSplit(
                new LakeSplit(
                        table.ref(),
                        "",
                        snapshot.snapshotId(),
                        tiered ? Partition.nameOf(table.partitionKey(), values) : spec.partitionToPath(partition),
                        bucket.id(),
                        files.stream()
                                .map(file -> lakeFile(
                                        file,
                                        byTarget.containsKey(file.location()) || sequence(file) <= lastUntargeted))
                                .toList(),
                        newestRows ? LakeSplit.Merge.BY_SEQUENCE : LakeSplit.Merge.NONE,
                        encoded.encode(),
                        null),
                values,
                // Fluss numbers its buckets by its own count, whatever the spec has been changed to.
                bucket.count() == table.bucketCount() || table.hasPrimaryKey() ? bucket.count() : -1);
    }

    private boolean isBucketKey(int fieldId) {
        return table.bucketKey().stream()
                .flatMap(column -> field(column).stream())
                .anyMatch(key -> key.fieldId() == fieldId);
    }

    private Optional<NestedField> field(String column) {
        return IcebergTypes.field(state.metadata(), schema, column);
    }

    private List<@Nullable Object> partitionValues(PartitionSpec spec, StructLike partition) {
        List<@Nullable Object> values = new ArrayList<>();
        for (String column : table.partitionKey()) {
            NestedField field = field(column)
                    .filter(found -> Partitions.identityOf(spec, found.fieldId()) >= 0)
                    .orElseThrow(() -> new UnionReadException(
                            tiered ? ErrorKind.UNSUPPORTED : ErrorKind.STALE_PLAN,
                            "Cannot read %s: its partition spec was changed, and some files are not partitioned by '%s'. %s"
                                    .formatted(
                                            table.name(),
                                            column,
                                            tiered
                                                    ? "Restore the spec and rewrite them, or use mode 'disabled'."
                                                    : "Run the query again.")));
            values.add(IcebergValues.read(
                    partition.get(Partitions.identityOf(spec, field.fieldId()), Object.class), field.type()));
        }
        return values;
    }

    private Map<Integer, @Nullable String> constants(PartitionSpec spec, StructLike partition) {
        Map<Integer, @Nullable String> constants = new TreeMap<>();
        for (NestedField field : schema.columns()) {
            int position = Partitions.identityOf(spec, field.fieldId());
            if (position >= 0) {
                ByteBuffer value = Conversions.toByteBuffer(field.type(), partition.get(position, Object.class));
                constants.put(
                        field.fieldId(),
                        value == null ? null : Base64.getEncoder().encodeToString(ByteBuffers.toByteArray(value)));
            }
        }
        return constants;
    }

    private Data data(DataFile file) {
        return new Data(
                file.location(),
                sequence(file),
                originalSequences.contains(file.fileSequenceNumber()),
                bound(file.lowerBounds(), Long.MIN_VALUE),
                bound(file.upperBounds(), Long.MAX_VALUE));
    }

    private long bound(@Nullable Map<Integer, ByteBuffer> bounds, long unknown) {
        ByteBuffer bound = rangedKey == null || bounds == null ? null : bounds.get(rangedKey.fieldId());
        return rangedKey == null || bound == null
                ? unknown
                : Conversions.<Number>fromByteBuffer(rangedKey.type(), bound).longValue();
    }

    private Delete delete(DeleteFile file, PartitionSpec spec) {
        List<Integer> ids = file.content() == FileContent.EQUALITY_DELETES ? file.equalityFieldIds() : List.of();
        if (ids == null || (ids.isEmpty() && file.content() != FileContent.POSITION_DELETES)) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: the delete file %s names no key columns. Compact the table."
                            .formatted(table.name(), file.location()));
        }
        // Within one partition, its columns tell no rows apart.
        List<Integer> varying = ids.stream()
                .filter(id -> file.specId() != spec.specId() || Partitions.identityOf(spec, id) < 0)
                .toList();
        return new Delete(
                lakeFile(file, false),
                sequence(file),
                (varying.isEmpty() ? ids : varying).stream().sorted().toList(),
                ContentFileUtil.referencedDataFileLocation(file),
                ContentFileUtil.isDV(file)
                        ? new ByteRange(file.contentOffset(), file.contentOffset() + file.contentSizeInBytes())
                        : null);
    }

    private LakeFile lakeFile(ContentFile<?> file, boolean hasDeletes) {
        if (file.keyMetadata() != null) {
            throw MetadataFiles.encrypted(file.location());
        }
        return new LakeFile(
                LocalFiles.normalized(state.path(file.location())),
                file.format().name().toLowerCase(Locale.ROOT),
                file.fileSizeInBytes(),
                file.recordCount(),
                hasDeletes,
                List.of());
    }

    private static long sequence(ContentFile<?> file) {
        return Objects.requireNonNullElse(file.dataSequenceNumber(), 0L);
    }
}
