package io.unionread.sql.internal.syntax;

import static io.unionread.sql.type.SqlType.MAX_DECIMAL_DIGITS;
import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.List;
import java.util.Locale;

/** Parses Doris's type names, as CAST and CREATE TABLE take them. */
public final class TypeNames {
    /** Also the length of a VARCHAR that states none. */
    public static final int MAX_VARCHAR_LENGTH = 65533;

    private static final SqlType BARE_DECIMAL = SqlType.decimal(MAX_DECIMAL_DIGITS, 9);

    private TypeNames() {}

    /** Parses a whole text, such as {@link SqlType#declaration}. */
    public static SqlType parse(String text) {
        Tokens in = new Tokens(text);
        SqlType type = parse(in);
        in.expectEnd();
        return type;
    }

    /** Consumes one type name. */
    public static SqlType parse(Tokens in) {
        if (in.peek().kind() != Token.Kind.WORD) {
            throw in.expected("a type");
        }
        String name = in.next().text().toUpperCase(Locale.ROOT);
        return switch (name) {
            case "BOOLEAN", "BOOL" -> SqlType.BOOLEAN;
            case "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT", "LARGEINT" -> {
                size(in, 0, 0, Integer.MAX_VALUE);
                yield name.equals("INTEGER") ? SqlType.INT : SqlType.of(Kind.valueOf(name), 0);
            }
            case "SIGNED", "UNSIGNED" -> {
                in.acceptAny("INT", "INTEGER");
                yield name.equals("SIGNED") ? SqlType.BIGINT : SqlType.LARGEINT;
            }
            // As in MySQL, the size counts bits.
            case "FLOAT" -> size(in, 0, 0, 53) > 24 ? SqlType.DOUBLE : SqlType.FLOAT;
            case "FLOAT4" -> SqlType.FLOAT;
            case "FLOAT8" -> SqlType.DOUBLE;
            case "DOUBLE", "REAL" -> {
                in.accept("PRECISION");
                yield SqlType.DOUBLE;
            }
            case "DECIMAL", "DECIMALV3", "NUMERIC" -> decimal(in);
            case "CHAR", "CHARACTER" -> SqlType.of(Kind.CHAR, size(in, 0, 1, MAX_VARCHAR_LENGTH));
            case "VARCHAR" ->
                SqlType.of(
                        Kind.VARCHAR,
                        in.accept("(", "*", ")")
                                ? MAX_VARCHAR_LENGTH
                                : size(in, MAX_VARCHAR_LENGTH, 1, MAX_VARCHAR_LENGTH));
            case "STRING", "TEXT" -> SqlType.STRING;
            case "VARBINARY", "BINARY" -> SqlType.of(Kind.VARBINARY, size(in, 0, 1, Integer.MAX_VALUE));
            case "DATE", "DATEV2" -> SqlType.DATE;
            case "DATETIME", "DATETIMEV2", "TIMESTAMP" -> SqlType.datetime(size(in, 0, 0, MAX_TIME_DIGITS));
            case "TIMESTAMPTZ", "TIME" -> SqlType.of(Kind.valueOf(name), size(in, 0, 0, MAX_TIME_DIGITS));
            case "JSON", "JSONB" -> SqlType.JSON;
            case "VARIANT" -> SqlType.VARIANT;
            case "BITMAP" -> SqlType.BITMAP;
            case "HLL" -> SqlType.HLL;
            case "QUANTILE_STATE" -> SqlType.QUANTILE_STATE;
            case "ARRAY", "MAP", "STRUCT" -> in.nested(() -> nested(in, name));
            default -> throw in.unsupported("Type " + name, "Use a number, string, date, JSON or nested type.");
        };
    }

    private static SqlType nested(Tokens in, String family) {
        in.expect("<");
        SqlType type;
        if (family.equals("ARRAY")) {
            type = SqlType.array(parse(in));
        } else if (family.equals("MAP")) {
            SqlType key = parse(in);
            in.expect(",");
            type = SqlType.map(key, parse(in));
        } else {
            List<SqlColumn> fields = in.list(() -> field(in));
            if (fields.stream()
                            .map(f -> f.name().toLowerCase(Locale.ROOT))
                            .distinct()
                            .count()
                    < fields.size()) {
                throw in.error("two fields of this STRUCT have the same name");
            }
            type = SqlType.struct(fields);
        }
        in.expect(">");
        return type;
    }

    private static SqlColumn field(Tokens in) {
        String name = in.name();
        in.accept(":");
        SqlColumn field = new SqlColumn(name, parse(in));
        if (in.accept("COMMENT")) {
            in.string();
        }
        return field;
    }

    private static SqlType decimal(Tokens in) {
        if (!in.accept("(")) {
            return BARE_DECIMAL;
        }
        int precision = bounded(in, 1, MAX_DECIMAL_DIGITS);
        int scale = in.accept(",") ? bounded(in, 0, precision) : 0;
        in.expect(")");
        return SqlType.decimal(precision, scale);
    }

    private static int size(Tokens in, int absent, int least, int most) {
        if (!in.accept("(")) {
            return absent;
        }
        int size = bounded(in, least, most);
        in.expect(")");
        return size;
    }

    private static int bounded(Tokens in, int least, int most) {
        long value = in.integer();
        if (value < least || value > most) {
            throw in.error("this size must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }
}
