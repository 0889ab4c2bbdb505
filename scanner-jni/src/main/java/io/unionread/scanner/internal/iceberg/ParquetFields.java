package io.unionread.scanner.internal.iceberg;

import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.scanner.internal.files.ParquetColumns;
import io.unionread.scanner.internal.files.ParquetScalars;
import io.unionread.scanner.internal.files.StoredFile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.paimon.shade.org.apache.parquet.schema.GroupType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Finds Iceberg's fields in one Parquet schema: by their ids, or through the table's name mapping if it has none. */
final class ParquetFields {
    private static final int MICROS = 6;

    private final MessageType file;
    private final @Nullable MappedFields mapping;

    ParquetFields(MessageType file, TableMetadata table) {
        this.file = file;
        this.mapping = file.getFields().stream().anyMatch(field -> field.getId() != null)
                ? null
                : mapping(file, table).asMappedFields();
    }

    /** Without a mapping, readers differ: some go by position and some by name. A file is read only if both agree. */
    private static NameMapping mapping(MessageType file, TableMetadata table) {
        String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (json != null) {
            return NameMappingParser.fromJson(json);
        }
        Schema schema = table.schema();
        if (IntStream.range(0, file.getFieldCount())
                .allMatch(i -> file.getFieldName(i).equals(schema.findColumnName(i + 1)))) {
            return MappingUtil.create(schema);
        }
        throw new StoredFile.Unreadable(
                "it has no field ids, and its columns are not the table's. Set the table property "
                        + TableProperties.DEFAULT_NAME_MAPPING);
    }

    boolean hasIds() {
        return mapping == null;
    }

    /** A column as a decoder must ask for it: under the file's names, and as {@link #decodedAs}. Empty if the file lacks it. */
    Optional<Column> find(Selected wanted) {
        NestedField field = wanted.field();
        return field == null
                ? Optional.empty()
                : find(file, mapping, field, wanted.column().type());
    }

    private Optional<Column> find(GroupType group, @Nullable MappedFields names, NestedField field, DataType type) {
        return group.getFields().stream()
                .filter(stored -> Objects.equals(
                        field.fieldId(), hasIds() ? id(stored) : names == null ? null : names.id(stored.getName())))
                .findFirst()
                .map(stored -> Column.of(stored.getName(), type(stored, nested(names, field), field.type(), type)));
    }

    private static @Nullable Integer id(org.apache.paimon.shade.org.apache.parquet.schema.Type stored) {
        return stored.getId() == null ? null : stored.getId().intValue();
    }

    private static @Nullable MappedFields nested(@Nullable MappedFields names, NestedField field) {
        return Optional.ofNullable(names)
                .map(known -> known.field(field.fieldId()))
                .map(MappedField::nestedMapping)
                .orElse(null);
    }

    /** Where the file has another shape than the table, the decoder will say so. */
    private DataType type(
            org.apache.paimon.shade.org.apache.parquet.schema.Type stored,
            @Nullable MappedFields names,
            Type lake,
            DataType type) {
        if (lake.typeId() == Type.TypeID.UUID) {
            return DataType.of(Kind.CHAR, ParquetScalars.UUID_CHARS);
        } else if (stored.isPrimitive()
                || !lake.isNestedType()
                || type.children().isEmpty()) {
            return decodedAs(type);
        }
        GroupType group = stored.asGroupType();
        if (lake.isStructType()) {
            return DataType.row(type.children().stream()
                    .map(child -> member(group, names, lake.asStructType().field(child.name()), child))
                    .toList());
        }
        List<NestedField> parts = lake.asNestedType().fields();
        var repeated = group.getType(0);
        if (lake.isListType()) {
            return DataType.array(type(
                    ParquetColumns.isElement(group)
                            ? repeated
                            : repeated.asGroupType().getType(0),
                    nested(names, parts.get(0)),
                    parts.get(0).type(),
                    type.child(0)));
        }
        return DataType.map(
                type(
                        repeated.asGroupType().getType(0),
                        nested(names, parts.get(0)),
                        parts.get(0).type(),
                        type.child(0)),
                type(
                        repeated.asGroupType().getType(1),
                        nested(names, parts.get(1)),
                        parts.get(1).type(),
                        type.child(1)));
    }

    /** One that the file lacks gets a name that it cannot have, since it may hold a dropped field of the same name. */
    private Column member(GroupType group, @Nullable MappedFields names, @Nullable NestedField field, Column column) {
        Optional<Column> found = field == null ? Optional.empty() : find(group, names, field, column.type());
        if (found.isEmpty() && field != null && field.initialDefault() != null) {
            throw new StoredFile.Unreadable(
                    "it lacks the nested field '%s', and defaults of such fields are not supported. Rewrite the table's files"
                            .formatted(column.name()));
        }
        return found.orElseGet(() -> Column.of("\0" + column.name(), decodedAs(column.type())));
    }

    /** The type in which Iceberg stores a column of Fluss's. Its cells have the same form. */
    static DataType decodedAs(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT -> DataType.of(Kind.INT);
            case CHAR -> DataType.of(Kind.STRING);
            case BINARY -> DataType.of(Kind.BYTES);
            case TIME, TIMESTAMP, TIMESTAMP_LTZ -> DataType.of(type.kind(), Math.max(MICROS, type.precision()));
            default ->
                new DataType(
                        type.kind(),
                        type.precision(),
                        type.scale(),
                        type.children().stream()
                                .map(child -> Column.of(child.name(), decodedAs(child.type())))
                                .toList());
        };
    }
}
