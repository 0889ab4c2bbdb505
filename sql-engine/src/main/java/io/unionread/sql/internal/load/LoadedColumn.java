package io.unionread.sql.internal.load;

import static com.google.common.base.Preconditions.checkArgument;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Utf8;
import io.unionread.sql.internal.syntax.DateText;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file, and what its values must fit.
 *
 * @param type NULL if the column must be empty
 * @param notation null for a type that has none
 */
public record LoadedColumn(
        String name,
        SqlType type,
        boolean nullable,
        @Nullable Notation notation) {
    /** With more characters a number may have digits that a DOUBLE lacks. */
    static final int MAX_DOUBLE_LENGTH = 25;

    private static final List<SqlType.Kind> INTEGERS = List.of(
            SqlType.Kind.TINYINT, SqlType.Kind.SMALLINT, SqlType.Kind.INT, SqlType.Kind.BIGINT, SqlType.Kind.LARGEINT);

    /** What two spellings of one name have in common. */
    public static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\\h\\v_-]", "");
    }

    /** The type of the values that the file gives. The cast into the table does the rest. */
    SqlType given() {
        return type.is(SqlType.Kind.DATETIME)
                ? SqlType.datetime(SqlType.MAX_TIME_DIGITS)
                : type.isNumber() || type.is(SqlType.Kind.DATE) || type.is(SqlType.Kind.BOOLEAN)
                        ? type
                        : SqlType.STRING;
    }

    boolean holdsText() {
        return type.isText() || type.isBytes();
    }

    /**
     * The plain spelling of a value, or null for NULL.
     *
     * @throws IllegalArgumentException with what is wrong
     */
    @Nullable
    String respell(@Nullable Cell cell, ZoneId zone) {
        if (cell != null && type.isDocument() && cell.kind() == Cell.Kind.STRING) {
            return new TextNode(cell.text()).toString();
        } else if (cell == null || (!holdsText() && cell.isNothing())) {
            checkArgument(nullable, "there is no value, and the column is NOT NULL");
            return null;
        }
        checkArgument(!type.is(SqlType.Kind.NULL), "%s stands in a column without a name", cell.quoted());
        String plain = notation == null ? cell.text() : plain(notation.read(cell.trimmed()), zone);
        if (plain == null || (holdsText() && type.precision() > 0 && Utf8.encodedLength(plain) > type.precision())) {
            throw new IllegalArgumentException(cell.quoted() + " does not fit the type " + type);
        }
        return plain;
    }

    private @Nullable String plain(@Nullable Object value, ZoneId zone) {
        if (value instanceof DateText date) {
            LocalDateTime local =
                    type.is(SqlType.Kind.TIMESTAMPTZ) || type.is(SqlType.Kind.DATE) ? date.local() : date.in(zone);
            return type.is(SqlType.Kind.DATE)
                    ? local.toLocalDate().toString()
                    : ISO_LOCAL_DATE_TIME.format(local)
                            + (type.is(SqlType.Kind.TIMESTAMPTZ) && date.offset() != null ? date.offset() : "");
        } else if (value instanceof Double other) {
            return type.isFloating() ? other.toString() : other == 0 ? "0" : null;
        }
        if (!(value instanceof BigDecimal number)) {
            return value == null ? null : value.toString();
        }
        if (type.isFloating()) {
            return Double.isFinite(type.is(SqlType.Kind.FLOAT) ? number.floatValue() : number.doubleValue())
                    ? number.toString()
                    : null;
        } else if (type.isInteger()) {
            return number.stripTrailingZeros().scale() <= 0
                            && number.toBigInteger().bitLength() < Byte.SIZE << INTEGERS.indexOf(type.kind())
                    ? number.toBigInteger().toString()
                    : null;
        }
        BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
        return rounded.signum() == 0 || rounded.precision() <= type.precision() ? rounded.toPlainString() : null;
    }

    /**
     * DuckDB's condition under which its own cast gives what {@link #respell} would. Its casts take far more than that.
     *
     * @param inferred whether the type must be the one that the value would have suggested
     */
    String isPlain(String text, String cast, boolean inferred) {
        String isNumber = "NOT contains(%1$s, '_')"
                + (inferred
                        ? " AND strlen(%1$s) <= " + MAX_DOUBLE_LENGTH
                                + " AND NOT starts_with(%1$s, '+') AND (NOT starts_with(%1$s, '0') OR starts_with(%1$s, '0.') OR %1$s = '0')"
                        : "");
        String fraction =
                type.precision() == 0 && inferred ? "" : "(\\.\\d{1," + (inferred ? type.precision() : 9) + "})?";
        String condition = switch (type.kind()) {
            case NULL -> "false";
            case BOOLEAN -> "lower(%1$s) IN ('true', 'false'" + (inferred ? ")" : ", '1', '0')");
            case TINYINT, SMALLINT, INT, BIGINT, LARGEINT -> "CAST(%2$s AS VARCHAR) = %1$s";
            case FLOAT, DOUBLE -> "isfinite(%2$s) AND " + isNumber;
            // DuckDB rounds some numbers with an exponent wrongly, such as 5e-9 to 0.01.
            case DECIMAL -> isNumber + " AND NOT contains(%1$s, 'e') AND NOT contains(%1$s, 'E')";
            case DATE -> "%1$s LIKE '____-__-__'";
            case DATETIME ->
                "((%1$s LIKE '____-__-__ __:__:__' AND NOT contains(%1$s, ' 24')) OR regexp_full_match(%1$s, '\\d{4}-\\d\\d-\\d\\d([ T]([01]\\d|2[0-3]):\\d\\d(:\\d\\d"
                        + fraction + ")?)?'))";
            case TIMESTAMPTZ -> "regexp_matches(%1$s, '^\\d{4}-')";
            case JSON -> inferred ? "%1$s[1] IN ('{', '[')" : "true";
            default -> "true";
        };
        return (cast + " IS NOT NULL AND " + condition).formatted(text, cast);
    }
}
