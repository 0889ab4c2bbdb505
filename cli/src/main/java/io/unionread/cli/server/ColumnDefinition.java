package io.unionread.cli.server;

import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;

/**
 * A result column as the protocol describes it. Drivers choose a value's class from the type and the collation, and
 * derive its precision from the length.
 *
 * @param length the most bytes that its text takes
 */
record ColumnDefinition(String name, FieldType type, int collation, int length, int decimals) {
    static final int UTF8MB4 = 45;
    private static final int BINARY = 63;

    static final ColumnDefinition PARAMETER = new ColumnDefinition("?", FieldType.VAR_STRING, BINARY, 0, 0);

    private static final int BINARY_FLAG = 0x80;
    private static final int FIXED_FIELDS_BYTES = 12;
    /** As the decimals of a FLOAT or DOUBLE: any number. */
    private static final int NOT_FIXED = 31;

    private static final int BYTES_PER_CHARACTER = 4;
    /** Declared for values that have no limit. Longer ones are still sent whole. */
    private static final int USUAL_LENGTH = 65_533;

    static ColumnDefinition of(SqlColumn column) {
        String name = column.name();
        SqlType type = column.type();
        int precision = type.precision();
        int fraction = precision == 0 ? 0 : 1 + precision;
        int length = precision == 0 ? USUAL_LENGTH : precision;
        return switch (type.kind()) {
            case NULL -> new ColumnDefinition(name, FieldType.NULL, BINARY, 0, 0);
            // Drivers read a TINY of length 1 as a boolean.
            case BOOLEAN -> new ColumnDefinition(name, FieldType.TINY, BINARY, 1, 0);
            case TINYINT -> new ColumnDefinition(name, FieldType.TINY, BINARY, 4, 0);
            case SMALLINT -> new ColumnDefinition(name, FieldType.SHORT, BINARY, 6, 0);
            case INT -> new ColumnDefinition(name, FieldType.LONG, BINARY, 11, 0);
            case BIGINT -> new ColumnDefinition(name, FieldType.LONGLONG, BINARY, 20, 0);
            case LARGEINT -> decimal(name, 39, 0);
            case DECIMAL -> decimal(name, precision, type.scale());
            case FLOAT -> new ColumnDefinition(name, FieldType.FLOAT, BINARY, 12, NOT_FIXED);
            case DOUBLE -> new ColumnDefinition(name, FieldType.DOUBLE, BINARY, 22, NOT_FIXED);
            case DATE -> new ColumnDefinition(name, FieldType.DATE, BINARY, 10, 0);
            case DATETIME -> new ColumnDefinition(name, FieldType.DATETIME, BINARY, 19 + fraction, precision);
            case TIME -> new ColumnDefinition(name, FieldType.TIME, BINARY, 10 + fraction, precision);
            case CHAR -> text(name, FieldType.STRING, length);
            case VARCHAR -> text(name, FieldType.VAR_STRING, length);
            // The protocol has no nested types, and no time with an offset.
            case STRING, JSON, VARIANT, BITMAP, HLL, QUANTILE_STATE, UNSUPPORTED, TIMESTAMPTZ, ARRAY, MAP, STRUCT ->
                text(name, FieldType.VAR_STRING, USUAL_LENGTH);
            // A driver would replace the bytes that are not UTF-8 if RAW_STRING were declared as text.
            case RAW_STRING, VARBINARY -> new ColumnDefinition(name, FieldType.VAR_STRING, BINARY, length, 0);
        };
    }

    private static ColumnDefinition decimal(String name, int digits, int scale) {
        int signAndPoint = scale == 0 ? 1 : 2;
        return new ColumnDefinition(name, FieldType.DECIMAL, BINARY, digits + signAndPoint, scale);
    }

    private static ColumnDefinition text(String name, FieldType type, int characters) {
        return new ColumnDefinition(name, type, UTF8MB4, characters * BYTES_PER_CHARACTER, 0);
    }

    /** Writes a column definition into the message begun. */
    Wire write(Wire wire, String table) {
        return wire.lengthEncoded("def")
                .lengthEncoded("") // database
                .lengthEncoded(table)
                .lengthEncoded(table)
                .lengthEncoded(name)
                .lengthEncoded(name)
                .lengthEncoded(FIXED_FIELDS_BYTES)
                .int2(collation)
                .int4(length)
                .int1(type.code())
                // Not on numbers, whose collation is also BINARY: Connector/J would return a boolean as bytes.
                .int2(collation == BINARY && type == FieldType.VAR_STRING ? BINARY_FLAG : 0)
                .int1(decimals)
                .zeros(2);
    }
}
