package io.unionread.catalog.internal.iceberg;

import static io.unionread.planner.spi.LakeCommit.UNKNOWN;

import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeCommit.Intake;
import io.unionread.planner.spi.LakeSource.Writers;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Tells from manifests which log records a snapshot took in. Offsets are known only where Fluss 0.9 has put its system
 * columns into the files, and Iceberg has kept statistics of them. Otherwise a log table has the number of records.
 */
final class CommitHistory {
    private final TableState table;
    private final TableMetadata metadata;
    private final boolean keyed;

    CommitHistory(TableState table) {
        this.table = table;
        this.metadata = table.metadata();
        this.keyed = !metadata.schema().identifierFieldIds().isEmpty();
    }

    /** Whether it is a round of tiering. Fluss's own compactions come under the same user. */
    static boolean isTiering(Snapshot snapshot) {
        return snapshot.summary() != null
                && "__fluss_lake_tiering".equals(snapshot.summary().get("commit-user"))
                && !DataOperations.REPLACE.equals(snapshot.operation());
    }

    Writers writers(@Nullable Long after, long upTo) {
        for (Long id = upTo; !Objects.equals(id, after); ) {
            if (id == null) {
                return Writers.OTHERS;
            }
            Snapshot snapshot = metadata.snapshot(id);
            if (snapshot == null) {
                return Writers.UNKNOWN;
            }
            if (!isTiering(snapshot) && !DataOperations.REPLACE.equals(snapshot.operation())) {
                return Writers.OTHERS;
            }
            id = snapshot.parentId();
        }
        return Writers.ONLY_TIERING;
    }

    LakeCommit describe(Snapshot snapshot) throws IOException {
        Instant time = Instant.ofEpochMilli(snapshot.timestampMillis());
        boolean cumulative = snapshot.parentId() != null && metadata.snapshot(snapshot.parentId()) == null;
        boolean everyRecord = !cumulative && isTiering(snapshot);
        List<Intake> intake = new ArrayList<>();
        MetadataFiles io = table.io();
        io.countChecked(snapshot);
        for (ManifestFile manifest : snapshot.allManifests(io)) {
            // A round only adds manifests, though it may merge older ones into them.
            if (cumulative
                    || (!DataOperations.REPLACE.equals(snapshot.operation())
                            && manifest.snapshotId() == snapshot.snapshotId())) {
                try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                        ? ManifestFiles.read(manifest, io, metadata.specsById())
                        : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
                    for (ContentFile<?> file : files) {
                        // A position delete follows, in its round, the record whose row it removes.
                        if (file.content() != FileContent.POSITION_DELETES && (cumulative || isNew(file, snapshot))) {
                            intake.add(intake(file, everyRecord && snapshot.sequenceNumber() > 0, time));
                        }
                    }
                }
            }
        }
        return new LakeCommit(snapshot.snapshotId(), time, true, cumulative, intake);
    }

    /** Format version 1 numbers no commits, so there any file may be new, and none tells how many records were. */
    private static boolean isNew(ContentFile<?> file, Snapshot snapshot) {
        return Objects.equals(file.fileSequenceNumber(), snapshot.sequenceNumber());
    }

    private Intake intake(ContentFile<?> file, boolean everyRecord, Instant committed) {
        PartitionSpec spec = metadata.spec(file.specId());
        List<@Nullable Object> values = IcebergValues.row(file.partition(), spec.partitionType());
        List<@Nullable Object> partition = new ArrayList<>();
        for (PartitionField field : spec.fields()) {
            if (field.transform().isIdentity() && !field.name().equals(Partitions.BUCKET_COLUMN)) {
                partition.add(values.get(spec.fields().indexOf(field)));
            }
        }
        int bucket = Partitions.bucket(spec, file.partition(), any -> true)
                .filter(any -> everyRecord)
                .map(Partitions.Bucket::id)
                .orElse(UNKNOWN);
        // Rows from a KV snapshot have -1 for both, and start a bucket of which the lake had nothing.
        long offset = bucket != UNKNOWN && least(file, "__offset") instanceof Long first ? Math.max(0, first) : UNKNOWN;
        Instant time =
                least(file, "__timestamp") instanceof Instant first && first.toEpochMilli() > 0 ? first : committed;
        return new Intake(partition, bucket, offset, everyRecord && !keyed ? file.recordCount() : UNKNOWN, time);
    }

    private @Nullable Object least(ContentFile<?> file, String column) {
        NestedField field = metadata.schema().asStruct().field(column);
        return field == null || file.lowerBounds() == null
                ? null
                : IcebergValues.read(
                        Conversions.fromByteBuffer(
                                field.type(), file.lowerBounds().get(field.fieldId())),
                        field.type());
    }
}
