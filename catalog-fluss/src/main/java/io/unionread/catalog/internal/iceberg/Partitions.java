package io.unionread.catalog.internal.iceberg;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** What a file's partition says in the planner's terms. Only identity transforms give the value of a column. */
final class Partitions {
    /** What Fluss 0.9 partitions a table by that has no bucket key. */
    static final String BUCKET_COLUMN = "__bucket";

    private static final String BUCKET_TRANSFORM = "bucket[";

    /** @param count negative if the rows are not placed by hash */
    record Bucket(int id, int count) {}

    private Partitions() {}

    /** The columns whose value the partition of every file gives, under whichever spec it was written. */
    static List<String> key(TableMetadata table) {
        return table.spec().fields().stream()
                .map(PartitionField::sourceId)
                .distinct()
                .filter(id -> table.specs().stream().allMatch(spec -> identityOf(spec, id) >= 0))
                .map(table.schema().asStruct()::field)
                .filter(Objects::nonNull)
                .map(NestedField::name)
                .toList();
    }

    /** The place in a partition of a column's own value, or -1. */
    static int identityOf(PartitionSpec spec, int fieldId) {
        return Iterables.indexOf(
                spec.fields(),
                field -> field.sourceId() == fieldId && field.transform().isIdentity());
    }

    /** Fluss's bucket, which tiering writes as the partition's value for the bucket key. */
    static Optional<Bucket> bucket(PartitionSpec spec, StructLike partition, Predicate<Integer> isBucketKey) {
        for (int i = 0; i < spec.fields().size(); i++) {
            PartitionField field = spec.fields().get(i);
            String transform = field.transform().toString();
            boolean hashed = transform.startsWith(BUCKET_TRANSFORM) && isBucketKey.test(field.sourceId());
            if ((hashed || (field.transform().isIdentity() && field.name().equals(BUCKET_COLUMN)))
                    && partition.get(i, Object.class) instanceof Integer id) {
                return Optional.of(new Bucket(
                        id,
                        hashed
                                ? Integer.parseInt(
                                        transform.substring(BUCKET_TRANSFORM.length(), transform.length() - 1))
                                : -1));
            }
        }
        return Optional.empty();
    }
}
