package io.unionread.sql.internal.duckdb;

import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** DuckDB's spelling of types and values. Text is quoted so that it stays text. */
public final class DuckSql {
    private DuckSql() {}

    /** A quoted identifier. */
    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A constant VARCHAR expression. DuckDB's parser stops at a NUL, so that character is spelled as a call. */
    public static String string(String text) {
        String quoted = '\'' + text.replace("'", "''") + '\'';
        return text.indexOf('\0') < 0 ? quoted : "concat(" + quoted.replace("\0", "', chr(0), '") + ")";
    }

    /** The type that holds these values. */
    public static String type(SqlType type) {
        return switch (type.kind()) {
            case NULL, INT, UNSUPPORTED -> "INTEGER";
            case BOOLEAN, TINYINT, SMALLINT, BIGINT, FLOAT, DOUBLE, DATE, TIME, TIMESTAMPTZ ->
                type.kind().name();
            case LARGEINT -> "HUGEINT";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case CHAR, VARCHAR, STRING, JSON, VARIANT, HLL -> "VARCHAR";
            case BITMAP -> "UBIGINT[]";
            case QUANTILE_STATE -> "DOUBLE[]";
            case RAW_STRING, VARBINARY -> "BLOB";
            case DATETIME -> "TIMESTAMP";
            case ARRAY -> type(type.child(0)) + "[]";
            case MAP -> "MAP(" + type(type.child(0)) + ", " + type(type.child(1)) + ")";
            case STRUCT ->
                type.children().stream()
                        .map(field -> identifier(field.name()) + " " + type(field.type()))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
        };
    }

    public static String cast(String expression, SqlType type) {
        return "CAST(" + expression + " AS " + type(type) + ")";
    }

    static String constant(Constant constant) {
        Object value = constant.constant();
        if (constant.isNull()) {
            return cast("NULL", constant.type());
        } else if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        } else if (value instanceof String text) {
            return string(text);
        } else if (value instanceof byte[] bytes) {
            return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
        }
        String text = value.toString();
        if (value instanceof BigDecimal number) {
            text = number.toPlainString();
        } else if (value instanceof LocalTime time) {
            text = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime moment) {
            // Java puts a sign before a year of five digits.
            text = (constant.type().is(SqlType.Kind.DATE)
                            ? moment.toLocalDate().toString()
                            : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment))
                    .replace("+", "");
        }
        return cast("'" + text + "'", constant.type());
    }
}
