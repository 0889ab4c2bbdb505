package io.unionread.scanner.internal.files;

import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;

/** The planner's columns as the decoders are asked for them. */
public final class DecoderTypes {
    private DecoderTypes() {}

    public static RowType of(List<Column> columns) {
        return row(columns, new AtomicInteger());
    }

    private static RowType row(List<Column> columns, AtomicInteger ids) {
        return new RowType(columns.stream()
                .map(column -> new DataField(ids.getAndIncrement(), column.name(), type(column.type(), ids)))
                .toList());
    }

    private static org.apache.paimon.types.DataType type(DataType type, AtomicInteger ids) {
        return switch (type.kind()) {
            case BOOLEAN -> DataTypes.BOOLEAN();
            case TINYINT -> DataTypes.TINYINT();
            case SMALLINT -> DataTypes.SMALLINT();
            case INT -> DataTypes.INT();
            case BIGINT -> DataTypes.BIGINT();
            case FLOAT -> DataTypes.FLOAT();
            case DOUBLE -> DataTypes.DOUBLE();
            case DECIMAL -> DataTypes.DECIMAL(type.precision(), type.scale());
            case CHAR -> DataTypes.CHAR(type.precision());
            case STRING -> DataTypes.STRING();
            case BINARY, BYTES -> DataTypes.BYTES();
            case DATE -> DataTypes.DATE();
            case TIME -> DataTypes.TIME(type.precision());
            case TIMESTAMP -> DataTypes.TIMESTAMP(type.precision());
            case TIMESTAMP_LTZ -> DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(type.precision());
            case ARRAY -> DataTypes.ARRAY(type(type.child(0), ids));
            case MAP -> DataTypes.MAP(type(type.child(0), ids), type(type.child(1), ids));
            case ROW -> row(type.children(), ids);
        };
    }
}
