package io.unionread.sql.internal.operator;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.ValueText;
import java.math.BigDecimal;

/** CAST to a string, inside DuckDB. It must agree with {@link ValueText}, which prints results. */
final class TextCasts {
    private static final int SECONDS_LENGTH = "2026-01-01 00:00:00".length();
    private static final int CLOCK_LENGTH = "00:00:00".length();

    private final Casts casts;

    TextCasts(Casts casts) {
        this.casts = casts;
    }

    Expression of(Expression value) {
        SqlType type = value.type();
        if (value.constant() instanceof BigDecimal number) {
            return Constants.of(number.toPlainString());
        }
        return switch (type.kind()) {
            case CHAR, VARCHAR, STRING -> value.retyped(SqlType.STRING);
            case JSON, VARIANT -> VariantCasts.text(value);
            case BITMAP, HLL, QUANTILE_STATE -> throw Casts.impossible(type, SqlType.STRING);
            case RAW_STRING, VARBINARY -> text("decode($1)", value);
            case BOOLEAN -> value.as(SqlType.TINYINT).as(SqlType.STRING);
            case FLOAT -> text("float_text($1)", value);
            case DOUBLE -> text("double_text($1)", value);
            // DuckDB leaves out the zero before the point when the type has no whole digits.
            case DECIMAL ->
                type.precision() > type.scale()
                        ? value.as(SqlType.STRING)
                        : text("regexp_replace(CAST($1 AS VARCHAR), '^(-?)\\.', '\\10.')", value);
            case DATE -> text("strftime($1, '%Y-%m-%d')", value);
            case DATETIME -> clock("strftime($1, '%Y-%m-%d %H:%M:%S.%f')", SECONDS_LENGTH, value);
            case TIME -> clock("strftime(DATE '2000-01-01' + $1, '%H:%M:%S.%f')", CLOCK_LENGTH, value);
            case TIMESTAMPTZ -> NestedCasts.once(value, this::withOffset);
            case ARRAY, MAP, STRUCT -> new NestedText(", ", this::member, this::member).of(value);
            default -> value.as(SqlType.STRING);
        };
    }

    private static Expression clock(String template, int wholeLength, Expression value) {
        int digits = value.type().precision();
        return text("left(" + template + ", " + (digits == 0 ? wholeLength : wholeLength + 1 + digits) + ")", value);
    }

    private Expression withOffset(Expression instant) {
        Expression local = casts.datetime(instant);
        Expression minutes = Primitive.of(SqlType.BIGINT, "(epoch_us($1) - epoch_us($2)) // 60000000", local, instant);
        return text(
                "$1 || printf('%s%02d:%02d', CASE WHEN $2 < 0 THEN '-' ELSE '+' END, abs($2) // 60, abs($2) % 60)",
                of(local), minutes);
    }

    private Expression member(Expression value) {
        return text(
                ValueText.isQuotedWhenNested(value.type())
                        ? "coalesce('\"' || $1 || '\"', 'null')"
                        : "coalesce($1, 'null')",
                value.type().isDocument() ? value : of(value));
    }

    private static Expression text(String template, Expression... arguments) {
        return Primitive.of(SqlType.STRING, template, arguments);
    }
}
