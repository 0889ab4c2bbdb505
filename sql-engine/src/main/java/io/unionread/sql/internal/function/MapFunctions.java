package io.unionread.sql.internal.function;

import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.List;

/** The functions that build maps. Of entries with equal keys, the last one stays, in its own place. */
final class MapFunctions {

    private MapFunctions() {}

    static Expression call(String operation, List<Expression> arguments) {
        return switch (operation) {
            case "from_arrays" -> fromArrays(arguments.get(0), arguments.get(1));
            case "from_entries" -> fromEntries(arguments.get(0));
            case "from_text" -> fromText(arguments);
            case "concat" ->
                arguments.isEmpty()
                        ? Primitive.of(SqlType.map(SqlType.NULL, SqlType.NULL), "CAST(map() AS $T)")
                        : fromEntries(ArrayFunctions.concat(
                                arguments.stream().map(NestedCasts::entries).toList()));
            case "filter" -> filter(NestedCasts.entries(arguments.get(0)), arguments.get(1));
            case "with_keys" -> fromArrays(arguments.get(1), side(arguments.get(0), 1));
            case "with_values" -> fromArrays(side(arguments.get(0), 0), arguments.get(1));
            default -> throw new IllegalStateException(operation);
        };
    }

    static Expression fromArrays(Expression keys, Expression values) {
        return fromEntries(ArrayFunctions.zip(List.of(keys, values)));
    }

    private static Expression fromEntries(Expression entries) {
        SqlType entry = entries.type().child(0);
        if (entry.is(Kind.NULL)) {
            return fromArrays(entries, entries);
        } else if (!entry.is(Kind.STRUCT) || entry.children().size() != 2) {
            throw QueryFault.invalid("A map's entry cannot be " + entry, "Give a struct of a key and a value.");
        }
        return NestedCasts.map(entries);
    }

    /** A pair without the second delimiter is a key with the value NULL. An empty delimiter cuts after one character. */
    private static Expression fromText(List<Expression> arguments) {
        Expression pairs = Primitive.of(
                SqlType.array(SqlType.STRING),
                "CASE WHEN $2 IS NOT NULL THEN string_split($1, $2) END",
                arguments.get(0),
                arguments.size() > 1 ? arguments.get(1) : Constants.of(","));
        return fromEntries(Primitive.of(
                SqlType.array(SqlType.struct(
                        SqlType.map(SqlType.STRING, SqlType.STRING).children())),
                "CASE WHEN $2 IS NOT NULL THEN list_transform("
                        + "CASE WHEN len($1) > 1 AND $1[-1] = '' THEN $1[1:-2] ELSE $1 END, lambda e: {"
                        + "'key': CASE WHEN $2 = '' THEN left(e, 1) ELSE split_part(e, $2, 1) END, 'value':"
                        + " CASE WHEN e <> '' AND contains(e, $2) THEN substr(e, instr(e, $2) + greatest(length($2), 1)) END}) END",
                pairs,
                arguments.size() > 2 ? arguments.get(2) : Constants.of(":")));
    }

    private static Expression filter(Expression entries, Expression flags) {
        return NestedCasts.map(ArrayFunctions.ifEquallyLong(
                List.of(entries, flags),
                Primitive.of(entries.type(), "list_filter($1, lambda e, i: $2[i])", entries, flags)));
    }

    /** The keys, or the values. */
    private static Expression side(Expression map, int index) {
        return NestedCasts.transform(NestedCasts.entries(map), entry -> NestedCasts.field(entry, index));
    }
}
