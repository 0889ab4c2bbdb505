package io.unionread.trino;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import java.util.List;
import java.util.Optional;

/** Stored types and columns as Trino has them. */
record TrinoTypes(TypeOperators operators) {
    Type of(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case TINYINT -> TinyintType.TINYINT;
            case SMALLINT -> SmallintType.SMALLINT;
            case INT -> IntegerType.INTEGER;
            case BIGINT -> BigintType.BIGINT;
            case FLOAT -> RealType.REAL;
            case DOUBLE -> DoubleType.DOUBLE;
            case DECIMAL -> DecimalType.createDecimalType(type.precision(), type.scale());
            // Trino's CHAR ignores trailing spaces, and to Fluss 'a' and 'a ' are two keys.
            case CHAR, STRING, VARIANT -> VarcharType.VARCHAR;
            case BINARY, BYTES -> VarbinaryType.VARBINARY;
            case UNSUPPORTED -> throw new IllegalArgumentException("No Trino type for " + type);
            case DATE -> DateType.DATE;
            case TIME -> TimeType.createTimeType(type.precision());
            case TIMESTAMP -> TimestampType.createTimestampType(type.precision());
            case TIMESTAMP_LTZ -> TimestampWithTimeZoneType.createTimestampWithTimeZoneType(type.precision());
            case ARRAY -> new ArrayType(of(type.child(0)));
            case MAP -> new MapType(of(type.child(0)), of(type.child(1)), operators);
            case ROW ->
                RowType.from(type.children().stream()
                        .map(field -> RowType.field(field.name(), of(field.type())))
                        .toList());
        };
    }

    /** The columns that have a Trino type. */
    List<FlussColumnHandle> handles(List<Column> columns, boolean hidden) {
        return columns.stream()
                .filter(column -> column.type().kind() != DataType.Kind.UNSUPPORTED)
                .map(column ->
                        new FlussColumnHandle(column.name(), of(column.type()), comment(column.comment()), hidden))
                .toList();
    }

    List<ColumnMetadata> describe(List<Column> columns) {
        return handles(columns, false).stream().map(FlussColumnHandle::metadata).toList();
    }

    static Optional<String> comment(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(text);
    }

    /** A handle may be older than the table that now has its name. */
    Column resolve(TableDef table, TableView view, ColumnHandle handle) {
        FlussColumnHandle wanted = (FlussColumnHandle) handle;
        return view.allColumns(table).stream()
                .filter(column ->
                        column.name().equals(wanted.name()) && column.type().kind() != DataType.Kind.UNSUPPORTED)
                .filter(column -> of(column.type()).equals(wanted.type()))
                .findFirst()
                .orElseThrow(() -> changed(table, "it no longer has the column " + wanted));
    }

    static UnionReadException changed(TableDef table, String how) {
        return new UnionReadException(
                ErrorKind.STALE_PLAN,
                "Cannot read %s: %s. Run the query again, in Doris after REFRESH CATALOG."
                        .formatted(table.name(), how));
    }
}
