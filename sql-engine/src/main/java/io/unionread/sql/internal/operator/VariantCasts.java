package io.unionread.sql.internal.operator;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.type.SqlType;

/** VARIANT's subscripts, and its conversions, which JSON shares. A missing member, and JSON's null, are NULL. */
public record VariantCasts(Casts casts) {

    /** A member by its name, or an element by its position from 1. */
    public Expression element(Expression document, Expression key) {
        return key.type().isInteger()
                ? Primitive.of(SqlType.VARIANT, "$1[$2]", elements(document), key.as(SqlType.BIGINT))
                : Primitive.of(SqlType.VARIANT, "variant_member($1, $2)", document, casts.text(key));
    }

    /** NULL if it is no array. */
    static Expression elements(Expression document) {
        return lines(Primitive.of(SqlType.STRING, "variant_elements($1)", document), SqlType.VARIANT);
    }

    /** The array of the documents in a text that has one on each line. */
    static Expression lines(Expression text, SqlType type) {
        return Primitive.of(
                SqlType.array(type),
                "list_transform(list_filter(string_split($1, chr(10)), lambda e: e <> ''), lambda e: nullif(e, 'null'))",
                text);
    }

    Expression of(Expression value) {
        return value.type().isText()
                ? Primitive.of(SqlType.VARIANT, "variant_parse($1)", value)
                : new JsonText(casts).of(value).retyped(SqlType.VARIANT);
    }

    /** A string loses its quotes. The null of a JSON value is the text {@code null}. */
    public static Expression text(Expression document) {
        return Primitive.of(
                SqlType.STRING,
                "CASE WHEN starts_with($1, '\"') THEN json_extract_string($1, '$') ELSE "
                        + (document.type().is(SqlType.Kind.JSON) ? "$1" : "nullif($1, 'null')") + " END",
                document);
    }

    /** As its text would be converted, but a boolean counts as a number, and an integer may have an exponent. */
    Expression number(Expression document, SqlType to) {
        Expression text = Primitive.of(
                SqlType.STRING,
                "CASE $1 WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE $2 END",
                document,
                text(document));
        Expression parsed = casts.explicit(text, to);
        return to.isInteger() || to.is(SqlType.Kind.BOOLEAN)
                ? Primitive.of(
                        to,
                        "coalesce($1, $2)",
                        parsed,
                        casts.explicit(Primitive.of(SqlType.DOUBLE, "TRY_CAST($1 AS DOUBLE)", document), to))
                : parsed;
    }
}
