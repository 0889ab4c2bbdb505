package io.unionread.scanner.internal.files;

import io.unionread.planner.DataType;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.shade.org.apache.parquet.column.Encoding;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.paimon.shade.org.apache.parquet.schema.GroupType;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.paimon.shade.org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.shade.org.apache.parquet.schema.Type.Repetition;

/** Tells from a Parquet footer which columns are stored in the usual way, the only one that fast readers are trusted with. */
public final class ParquetColumns {
    /** What Parquet's first version has. */
    @SuppressWarnings("deprecation")
    static final Set<Encoding> SIMPLE_ENCODINGS = EnumSet.of(
            Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED);

    static final Set<Encoding> DELTA_ENCODINGS =
            EnumSet.of(Encoding.DELTA_BINARY_PACKED, Encoding.DELTA_LENGTH_BYTE_ARRAY, Encoding.DELTA_BYTE_ARRAY);

    private ParquetColumns() {}

    /** The top-level columns that use any other encoding than these. */
    static Set<String> encodedOtherwise(ParquetMetadata footer, Set<Encoding> encodings) {
        return footer.getBlocks().stream()
                .flatMap(group -> group.getColumns().stream())
                .filter(chunk -> !encodings.containsAll(chunk.getEncodings()))
                .map(chunk -> chunk.getPath().toArray()[0])
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Whether a field says of itself that it has this type, in the form that Paimon writes today. */
    public static boolean declares(Type stored, DataType type) {
        if (stored.isRepetition(Repetition.REPEATED)) {
            return false;
        }
        if (stored.isPrimitive()) {
            return declaresScalar(stored.asPrimitiveType(), type);
        }
        GroupType group = stored.asGroupType();
        LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
        return switch (type.kind()) {
            case ROW ->
                meaning == null
                        && holdsChildren(group, type)
                        && IntStream.range(0, group.getFieldCount())
                                .allMatch(i -> group.getFieldName(i)
                                        .equals(type.children().get(i).name()));
            case ARRAY -> meaning instanceof ListLogicalTypeAnnotation && repeats(group, "list", type);
            case MAP -> meaning instanceof MapLogicalTypeAnnotation && repeats(group, "key_value", type);
            default -> false;
        };
    }

    /** Whether a list's repeated field is itself the element, as for older writers, which have no level for a NULL one. */
    public static boolean isElement(GroupType list) {
        Type repeated = list.getType(0);
        return repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() > 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    private static boolean repeats(GroupType group, String name, DataType type) {
        Type entry = group.getType(0);
        return group.getFieldCount() == 1
                && entry.getName().equals(name)
                && entry.isRepetition(Repetition.REPEATED)
                && !entry.isPrimitive()
                && holdsChildren(entry.asGroupType(), type);
    }

    private static boolean holdsChildren(GroupType group, DataType type) {
        return group.getFieldCount() == type.children().size()
                && IntStream.range(0, group.getFieldCount()).allMatch(i -> declares(group.getType(i), type.child(i)));
    }

    private static boolean declaresScalar(PrimitiveType stored, DataType type) {
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        return switch (type.kind()) {
            case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
            case TINYINT -> LogicalTypeAnnotation.intType(Byte.SIZE, true).equals(meaning);
            case SMALLINT -> LogicalTypeAnnotation.intType(Short.SIZE, true).equals(meaning);
            case INT ->
                meaning == null
                        ? physical == PrimitiveTypeName.INT32
                        : meaning.equals(LogicalTypeAnnotation.intType(Integer.SIZE, true));
            case BIGINT ->
                meaning == null
                        ? physical == PrimitiveTypeName.INT64
                        : meaning.equals(LogicalTypeAnnotation.intType(Long.SIZE, true));
            case FLOAT -> physical == PrimitiveTypeName.FLOAT;
            case DOUBLE -> physical == PrimitiveTypeName.DOUBLE;
            case DECIMAL ->
                physical != PrimitiveTypeName.BINARY
                        && LogicalTypeAnnotation.decimalType(type.scale(), type.precision())
                                .equals(meaning);
            case CHAR, STRING -> LogicalTypeAnnotation.stringType().equals(meaning);
            case BINARY, BYTES -> physical == PrimitiveTypeName.BINARY && meaning == null;
            case DATE -> LogicalTypeAnnotation.dateType().equals(meaning);
            case TIME -> meaning instanceof TimeLogicalTypeAnnotation time && time.getUnit() == TimeUnit.MILLIS;
            case TIMESTAMP, TIMESTAMP_LTZ ->
                type.precision() > 6
                        ? physical == PrimitiveTypeName.INT96
                        : meaning instanceof TimestampLogicalTypeAnnotation time
                                && time.getUnit() == (type.precision() > 3 ? TimeUnit.MICROS : TimeUnit.MILLIS);
            default -> false;
        };
    }
}
