package io.unionread.catalog.internal.paimon;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.unionread.catalog.fileio.LocalFiles;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.planner.EncodedSplit;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.LakeSplit.Merge;
import io.unionread.planner.Partition;
import io.unionread.planner.TableRef;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.IncrementalSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Turns Paimon's splits of one table into the planner's. */
final class LakeSplits {
    /** The formats whose files name their own columns. */
    private static final Set<String> NAMED_COLUMNS = Set.of("parquet", "orc", "avro");

    private static final Interner<String> FORMATS = Interners.newWeakInterner();

    private record NamedPartition(String name, List<@Nullable Object> values) {}

    private final TableRef ref;
    private final String branch;
    private final FileStoreTable table;
    private final SchemaCache schemas;
    private final boolean onlyPaimonMerges;
    private final RowType partitionType;
    private final Map<BinaryRow, NamedPartition> partitions = new ConcurrentHashMap<>();
    private final Map<Long, Optional<List<String>>> absentBySchema = new ConcurrentHashMap<>();

    LakeSplits(TableRef ref, String branch, SnapshotFiles source) {
        this.ref = ref;
        this.branch = branch;
        this.table = source.table();
        this.schemas = source.schemas();
        this.onlyPaimonMerges = TableOptions.needPaimonsReader(table)
                || !TableOptions.paddedColumns(table).isEmpty()
                // Paimon compares such keys as numbers, and the scanner would compare their bytes.
                || table.schema().trimmedPrimaryKeysFields().stream()
                        .anyMatch(key -> key.type().isAnyOf(DataTypeRoot.FLOAT, DataTypeRoot.DOUBLE));
        this.partitionType = table.schema().logicalPartitionType();
    }

    PlacedSplit place(Split split) {
        if (split instanceof IncrementalSplit diff) {
            // Its files are listed as those of an ordinary split; only the encoded form tells before from after.
            DataSplit both = DataSplit.builder()
                    .withSnapshot(diff.snapshotId())
                    .withPartition(diff.partition())
                    .withBucket(diff.bucket())
                    .withTotalBuckets(diff.totalBuckets())
                    .withBucketPath(table.store()
                            .pathFactory()
                            .bucketPath(diff.partition(), diff.bucket())
                            .toString())
                    .withDataFiles(PaimonSplits.dataFiles(diff))
                    .build();
            return place(both, Merge.PAIMON, PaimonSplits.encode(diff));
        }
        DataSplit data = (DataSplit) split;
        Merge merge;
        if (onlyPaimonMerges || (data.isStreaming() && !table.primaryKeys().isEmpty())) {
            merge = Merge.PAIMON;
        } else {
            merge = table.primaryKeys().isEmpty() || data.rawConvertible() ? Merge.NONE : Merge.BY_SEQUENCE;
        }
        return place(data, merge, PaimonSplits.encode(data));
    }

    /** One file of a table with data evolution, whose own rows need no merging. */
    LakeSplit alone(DataSplit file) {
        return place(file, Merge.NONE, PaimonSplits.encode(file)).split();
    }

    private PlacedSplit place(DataSplit split, Merge merge, EncodedSplit encoded) {
        List<LakeFile> files = new ArrayList<>();
        List<DeletionFile> vectors = split.deletionFiles().orElse(List.of());
        String folder = LocalFiles.normalized(new Path(split.bucketPath()));
        boolean onlyPaimonReads = false;
        for (DataFileMeta file : split.dataFiles()) {
            Optional<List<String>> absent = absentBySchema.computeIfAbsent(file.schemaId(), this::absentColumns);
            String format = FORMATS.intern(file.fileFormat());
            onlyPaimonReads |= absent.isEmpty() || !NAMED_COLUMNS.contains(format);
            boolean markers =
                    !table.primaryKeys().isEmpty() && file.deleteRowCount().orElse(1L) > 0;
            boolean vector = !vectors.isEmpty() && vectors.get(files.size()) != null;
            files.add(new LakeFile(
                    file.externalPath()
                            .map(path -> LocalFiles.normalized(new Path(path)))
                            .orElseGet(() -> folder + "/" + file.fileName()),
                    format,
                    file.fileSize(),
                    file.rowCount(),
                    markers || vector,
                    absent.orElse(List.of())));
        }
        NamedPartition partition = partitions.computeIfAbsent(split.partition(), this::named);
        Integer buckets = split.totalBuckets();
        return new PlacedSplit(
                new LakeSplit(
                        ref,
                        branch,
                        split.snapshotId(),
                        partition.name(),
                        split.bucket(),
                        files,
                        onlyPaimonReads ? Merge.PAIMON : merge,
                        encoded,
                        null),
                partition.values(),
                buckets == null ? table.coreOptions().bucket() : buckets);
    }

    private NamedPartition named(BinaryRow partition) {
        List<@Nullable Object> values = PaimonValues.read(partition, partitionType);
        return new NamedPartition(Partition.nameOf(partitionType.getFieldNames(), values), values);
    }

    /** The columns that files of an older schema lack. Empty if the schema differs in any other way. */
    private Optional<List<String>> absentColumns(long schemaId) {
        if (schemaId == table.schema().id()) {
            return Optional.of(List.of());
        }
        TableSchema old = schemas.get(schemaId);
        Map<Integer, DataField> oldFields = old.idToFieldMap();
        List<String> absent = new ArrayList<>();
        for (DataField field : table.schema().fields()) {
            DataField before = oldFields.get(field.id());
            if (before == null && !old.fieldNames().contains(field.name())) {
                absent.add(field.name());
            } else if (before == null
                    || !before.name().equals(field.name())
                    || !before.type().equalsIgnoreNullable(field.type())) {
                return Optional.empty();
            }
        }
        return Optional.of(absent);
    }
}
