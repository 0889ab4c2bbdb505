package io.unionread.sql.internal.operator;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Transform;
import io.unionread.sql.internal.plan.Expression.Variable;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies a conversion of plain values to each element, key, value and field of a nested one. */
public final class NestedCasts {
    private NestedCasts() {}

    public static Expression convert(Expression value, SqlType to, BiFunction<Expression, SqlType, Expression> leaf) {
        SqlType from = value.type();
        if (from.is(Kind.JSON) && !to.isNested() && !to.isDocument() && !value.isNull()) {
            // JSON's null is NULL in every other type.
            return leaf.apply(Primitive.of(from, "nullif($1, 'null')", value), to);
        } else if (!to.isNested() || from.is(Kind.NULL)) {
            return leaf.apply(value, to);
        } else if (from.equals(to)) {
            return value;
        } else if (to.is(Kind.ARRAY) && from.is(Kind.VARIANT)) {
            return convert(VariantCasts.elements(value), to, leaf);
        } else if (from.isText() || from.is(Kind.JSON)) {
            return parse(value, to, leaf);
        } else if (from.kind() != to.kind()
                || from.children().size() != to.children().size()) {
            throw Casts.impossible(from, to);
        } else if (to.is(Kind.ARRAY)) {
            return transform(value, element -> convert(element, to.child(0), leaf));
        } else if (to.is(Kind.MAP)) {
            SqlType entries = SqlType.array(SqlType.struct(to.children()));
            return map(convert(entries(value), entries, leaf));
        }
        return once(value, struct -> fields(struct, to, i -> convert(field(struct, i), to.child(i), leaf)));
    }

    private static Expression parse(Expression value, SqlType to, BiFunction<Expression, SqlType, Expression> leaf) {
        if (to.is(Kind.ARRAY)) {
            return convert(parts(value, to), to, leaf);
        } else if (to.is(Kind.MAP)) {
            return map(convert(pairs(value), SqlType.array(SqlType.struct(to.children())), leaf));
        }
        return once(
                parts(value, to),
                parts -> fields(
                        parts,
                        to,
                        i -> convert(
                                Primitive.of(parts.type().child(0), "$1[" + (i + 1) + "]", parts), to.child(i), leaf)));
    }

    /** The keys and values that text or JSON spells, as an array of structs whose fields are text or JSON. */
    public static Expression pairs(Expression value) {
        SqlType part = value.type().isText() ? SqlType.STRING : SqlType.JSON;
        SqlType map = SqlType.map(part, part);
        return Primitive.of(
                SqlType.array(SqlType.struct(map.children())),
                "list_transform(range(1, len($1), 2), lambda i: {'key': $1[i], 'value': $1[i + 1]})",
                parts(value, map));
    }

    /** The array of the elements, the keys and values, or the fields that text or JSON spells; NULL if it is malformed. */
    private static Expression parts(Expression value, SqlType of) {
        List<Expression> arguments = List.of(
                value,
                Constants.of(of.kind().name()),
                Constants.of(of.children().stream().map(SqlColumn::name).collect(Collectors.joining("\0"))));
        if (value.type().isText()) {
            return Primitive.of(
                    SqlType.array(SqlType.STRING),
                    "CAST(json_extract_string(text_parts($1*), '$[*]') AS $T)",
                    arguments);
        }
        Expression inJava =
                VariantCasts.lines(Primitive.of(SqlType.STRING, "json_parts($1*)", arguments), SqlType.JSON);
        return !of.is(Kind.ARRAY)
                ? inJava
                : Primitive.of(
                        inJava.type(),
                        "CASE WHEN NOT starts_with($1, '[') OR " + JsonText.IS_UNUSUAL + " THEN $2 ELSE list_transform("
                                + "CAST(json_extract($1, '$[*]') AS $T), lambda e: nullif(e, 'null')) END",
                        value,
                        inJava);
    }

    /** A struct with these fields, or NULL if their source is NULL. */
    private static Expression fields(Expression source, SqlType type, IntFunction<Expression> field) {
        return Primitive.of(
                type,
                "CASE WHEN $1 IS NOT NULL THEN $2 END",
                source,
                struct(
                        type,
                        IntStream.range(0, type.children().size())
                                .mapToObj(field)
                                .toList()));
    }

    /** The map of an array of structs that have a key and a value. The last of equal keys stays. DuckDB has no NULL key. */
    public static Expression map(Expression entries) {
        SqlType entry = entries.type().child(0);
        SqlType type = SqlType.map(entry.child(0), entry.child(1));
        return once(
                entries,
                all -> Primitive.of(
                        type,
                        "CASE WHEN list_position($2, NULL) IS NOT NULL"
                                + " THEN error('A map cannot have a NULL key. Filter such entries out, or use coalesce')"
                                + " ELSE CAST(map_from_entries(CASE WHEN list_unique($2) = len($2) THEN $1 ELSE"
                                + " list_filter($1, lambda e, i: list_position($2[i + 1:], $2[i]) IS NULL) END) AS $T) END",
                        all,
                        transform(all, one -> field(one, 0))));
    }

    /** A struct of this type, from the values of its fields. */
    public static Expression struct(SqlType type, List<Expression> values) {
        StringJoiner template = new StringJoiner(", ", "{", "}");
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            arguments.addAll(List.of(Constants.of(type.children().get(i).name()), values.get(i)));
            template.add("$" + (arguments.size() - 1) + ": $" + arguments.size());
        }
        return Primitive.of(type, template.toString(), arguments);
    }

    /** The array of a function's result for each element. The function may use nothing but its argument. */
    public static Expression transform(Expression array, UnaryOperator<Expression> function) {
        Variable element = new Variable("e", array.type().child(0));
        Expression body = function.apply(element);
        boolean same = body.equals(element.retyped(body.type()));
        return same ? array.retyped(SqlType.array(body.type())) : new Transform(array, element, body);
    }

    /** Evaluates a value once for a function that uses it many times. */
    public static Expression once(Expression value, UnaryOperator<Expression> function) {
        return first(transform(Primitive.of(SqlType.array(value.type()), "[$1]", value), function));
    }

    public static Expression first(Expression array) {
        return Primitive.of(array.type().child(0), "$1[1]", array);
    }

    public static Expression field(Expression struct, int index) {
        SqlColumn field = struct.type().children().get(index);
        return Primitive.of(field.type(), "struct_extract($1, $2)", struct, Constants.of(field.name()));
    }

    public static Expression entries(Expression map) {
        return Primitive.of(SqlType.array(SqlType.struct(map.type().children())), "map_entries($1)", map);
    }
}
