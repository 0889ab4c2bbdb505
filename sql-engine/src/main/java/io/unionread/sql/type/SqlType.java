package io.unionread.sql.type;

import io.unionread.planner.DataType;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A Doris type. Every value may be null.
 *
 * @param precision digits of a DECIMAL, fractional digits of a time, or length of a CHAR, VARCHAR or VARBINARY (0 if
 *     it has none)
 * @param children an ARRAY's element, a MAP's key and value, or a STRUCT's fields
 */
public record SqlType(Kind kind, int precision, int scale, List<SqlColumn> children) {
    /** Doris's type families. The numbers come in order of width. */
    public enum Kind {
        /** The type of a bare NULL. */
        NULL,
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        LARGEINT,
        DECIMAL,
        FLOAT,
        DOUBLE,
        CHAR,
        VARCHAR,
        STRING,
        /** Called {@code text} like STRING, but holds any bytes: a binary column with the varbinary switch off. */
        RAW_STRING,
        VARBINARY,
        DATE,
        DATETIME,
        TIMESTAMPTZ,
        TIME,
        JSON,
        /** Held as JSON text, but a string is shown and converted without its quotes. */
        VARIANT,
        /** Held as a list of unsigned 64-bit integers, in order and each once. */
        BITMAP,
        /** Held as the base64 text of Doris's encoding. */
        HLL,
        /** Held as a list of all its values, as DOUBLEs. */
        QUANTILE_STATE,
        ARRAY,
        MAP,
        STRUCT,
        /** Of a lake's column that cannot be read. Its one child is named as the lake spells the type. */
        UNSUPPORTED
    }

    public static final int MAX_DECIMAL_DIGITS = 38;
    public static final int MAX_TIME_DIGITS = 6;

    public static final SqlType NULL = of(Kind.NULL, 0);
    public static final SqlType BOOLEAN = of(Kind.BOOLEAN, 0);
    public static final SqlType TINYINT = of(Kind.TINYINT, 0);
    public static final SqlType SMALLINT = of(Kind.SMALLINT, 0);
    public static final SqlType INT = of(Kind.INT, 0);
    public static final SqlType BIGINT = of(Kind.BIGINT, 0);
    public static final SqlType LARGEINT = of(Kind.LARGEINT, 0);
    public static final SqlType FLOAT = of(Kind.FLOAT, 0);
    public static final SqlType DOUBLE = of(Kind.DOUBLE, 0);
    public static final SqlType STRING = of(Kind.STRING, 0);
    public static final SqlType RAW_STRING = of(Kind.RAW_STRING, 0);
    public static final SqlType VARBINARY = of(Kind.VARBINARY, 0);
    public static final SqlType DATE = of(Kind.DATE, 0);
    public static final SqlType DATETIME = of(Kind.DATETIME, 0);
    public static final SqlType JSON = of(Kind.JSON, 0);

    public static final SqlType VARIANT = of(Kind.VARIANT, 0);
    public static final SqlType BITMAP = of(Kind.BITMAP, 0);
    public static final SqlType HLL = of(Kind.HLL, 0);
    public static final SqlType QUANTILE_STATE = of(Kind.QUANTILE_STATE, 0);

    private static final int MAX_CHAR_LENGTH = 255;
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    public SqlType {
        children = List.copyOf(children);
    }

    /** A type with a length or with fractional digits. */
    public static SqlType of(Kind kind, int precision) {
        return new SqlType(kind, precision, 0, List.of());
    }

    /** The type that Doris's Fluss catalog gives a column, under the catalog's two mapping switches. */
    public static SqlType of(DataType type, boolean varbinary, boolean timestampTz) {
        int digits = Math.min(type.precision(), MAX_TIME_DIGITS);
        return switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case TINYINT -> TINYINT;
            case SMALLINT -> SMALLINT;
            case INT -> INT;
            case BIGINT -> BIGINT;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> decimal(type.precision(), type.scale());
            case CHAR -> type.precision() > MAX_CHAR_LENGTH ? STRING : of(Kind.CHAR, type.precision());
            case STRING -> STRING;
            case BINARY -> varbinary ? of(Kind.VARBINARY, type.precision()) : RAW_STRING;
            case BYTES -> varbinary ? VARBINARY : RAW_STRING;
            case DATE -> DATE;
            case VARIANT -> VARIANT;
            case UNSUPPORTED -> new SqlType(Kind.UNSUPPORTED, 0, 0, List.of(new SqlColumn(type.toString(), NULL)));
            case TIME -> of(Kind.TIME, digits);
            case TIMESTAMP -> datetime(digits);
            case TIMESTAMP_LTZ -> of(timestampTz ? Kind.TIMESTAMPTZ : Kind.DATETIME, digits);
            case ARRAY -> array(of(type.child(0), varbinary, timestampTz));
            case MAP -> map(of(type.child(0), varbinary, timestampTz), of(type.child(1), varbinary, timestampTz));
            case ROW ->
                struct(type.children().stream()
                        .map(field -> new SqlColumn(field.name(), of(field.type(), varbinary, timestampTz)))
                        .toList());
        };
    }

    public static SqlType decimal(int precision, int scale) {
        return new SqlType(Kind.DECIMAL, precision, scale, List.of());
    }

    public static SqlType datetime(int digits) {
        return of(Kind.DATETIME, digits);
    }

    public static SqlType array(SqlType element) {
        return new SqlType(Kind.ARRAY, 0, 0, List.of(new SqlColumn("element", element)));
    }

    public static SqlType map(SqlType key, SqlType value) {
        return new SqlType(Kind.MAP, 0, 0, List.of(new SqlColumn("key", key), new SqlColumn("value", value)));
    }

    public static SqlType struct(List<SqlColumn> fields) {
        return new SqlType(Kind.STRUCT, 0, 0, fields);
    }

    /** The type of the child at this position. */
    public SqlType child(int index) {
        return children.get(index).type();
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean isInteger() {
        return isBetween(Kind.TINYINT, Kind.LARGEINT);
    }

    public boolean isFloating() {
        return isBetween(Kind.FLOAT, Kind.DOUBLE);
    }

    /** Whether it is floating, or has a part that is. */
    public boolean holdsFloats() {
        return isFloating() || children.stream().map(SqlColumn::type).anyMatch(SqlType::holdsFloats);
    }

    public boolean isNumber() {
        return isBetween(Kind.TINYINT, Kind.DOUBLE);
    }

    /** Whether values are valid UTF-8 text. */
    public boolean isText() {
        return isBetween(Kind.CHAR, Kind.STRING);
    }

    /** Whether values are arbitrary bytes. */
    public boolean isBytes() {
        return isBetween(Kind.RAW_STRING, Kind.VARBINARY);
    }

    /** Whether values have a calendar date. */
    public boolean isDated() {
        return isBetween(Kind.DATE, Kind.TIMESTAMPTZ);
    }

    /** Whether values are held as JSON text. */
    public boolean isDocument() {
        return isBetween(Kind.JSON, Kind.VARIANT);
    }

    /** Whether it is BITMAP, HLL or QUANTILE_STATE, which only their own functions read. A result shows them as NULL. */
    public boolean isSketch() {
        return isBetween(Kind.BITMAP, Kind.QUANTILE_STATE);
    }

    public boolean isNested() {
        return isBetween(Kind.ARRAY, Kind.STRUCT);
    }

    private boolean isBetween(Kind first, Kind last) {
        return kind.compareTo(first) >= 0 && kind.compareTo(last) <= 0;
    }

    /** The type as CREATE TABLE takes it: like {@link #toString}, with odd field names in backticks. */
    public String declaration() {
        return name(field -> PLAIN_NAME.matcher(field).matches() ? field : '`' + field.replace("`", "``") + '`');
    }

    /** The type as DESC shows it. */
    @Override
    public String toString() {
        return name(Function.identity());
    }

    private String name(Function<String, String> fieldName) {
        String family = kind.name().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case NULL -> "null_type";
            case UNSUPPORTED -> "unsupported_type";
            case STRING, RAW_STRING -> "text";
            case DECIMAL -> "decimal(" + precision + "," + scale + ")";
            case ARRAY -> "array<" + child(0).name(fieldName) + ">";
            case MAP -> "map<" + child(0).name(fieldName) + "," + child(1).name(fieldName) + ">";
            case STRUCT ->
                children.stream()
                        .map(f -> fieldName.apply(f.name()) + ":" + f.type().name(fieldName))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default -> precision == 0 ? family : family + "(" + precision + ")";
        };
    }
}
