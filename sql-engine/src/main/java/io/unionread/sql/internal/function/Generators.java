package io.unionread.sql.internal.function;

import io.unionread.planner.ErrorKind;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The functions of LATERAL VIEW, which turn one row into several. Each also has an {@code _outer} form. */
public final class Generators {
    private static final String OUTER = "_outer";
    private static final int MAX_STACKED_ROWS = 100_000;

    private final Functions functions;
    private final Casts casts;

    public Generators(Functions functions, Casts casts) {
        this.functions = functions;
        this.casts = casts;
    }

    /**
     * The arrays whose elements the function lays side by side.
     *
     * @param columns how many the query names. For one, several arrays become one array of structs.
     */
    public List<Expression> call(String function, List<Expression> arguments, int columns) {
        boolean outer = function.endsWith(OUTER);
        String name = outer ? function.substring(0, function.length() - OUTER.length()) : function;
        if (arguments.isEmpty()) {
            throw QueryFault.invalid(name + " has no arguments", "Give it a value to take apart.");
        }
        List<Expression> sides = arrays(name, arguments);
        List<Expression> arrays = new ArrayList<>();
        for (Expression array : columns == 1 && sides.size() > 1 ? List.of(zipped(sides)) : sides) {
            arrays.add(
                    outer
                            ? Call.define(
                                    "or_null",
                                    List.of(array),
                                    of -> Primitive.of(
                                            array.type(), "CASE WHEN len($1) > 0 THEN $1 ELSE [NULL] END", of))
                            : array);
        }
        return arrays;
    }

    private List<Expression> arrays(String name, List<Expression> arguments) {
        return switch (name) {
            case "explode", "unnest", "explode_variant_array" ->
                arguments.stream().map(this::elements).toList();
            case "explode_split" -> List.of(split(arguments));
            case "explode_numbers" -> List.of(functions.call("array_range", List.of(only(name, arguments))));
            case "explode_bitmap" -> List.of(functions.call("bitmap_to_array", arguments));
            case "explode_map" -> List.of(pairs(functions.call("map_entries", arguments)));
            case "posexplode" ->
                List.of(numbered(arguments.stream().map(this::elements).toList()));
            case "stack" -> stack(arguments.get(0), arguments.subList(1, arguments.size()));
            case "explode_json_object", "json_each" -> jsonMembers(only(name, arguments), SqlType.JSON);
            case "json_each_text" -> jsonMembers(only(name, arguments), SqlType.STRING);
            case "explode_json_array_int" -> jsonElements(only(name, arguments), SqlType.BIGINT);
            case "explode_json_array_double" -> jsonElements(only(name, arguments), SqlType.DOUBLE);
            case "explode_json_array_string" -> jsonElements(only(name, arguments), SqlType.STRING);
            case "explode_json_array_json" -> jsonElements(only(name, arguments), SqlType.JSON);
            default ->
                throw new QueryFault(
                        ErrorKind.UNKNOWN_FUNCTION,
                        "Function " + name + " is not supported in LATERAL VIEW",
                        "Use explode, explode_split, explode_map, explode_numbers or posexplode.");
        };
    }

    private Expression elements(Expression value) {
        return value.type().is(Kind.VARIANT)
                ? casts.implicit(value, SqlType.array(SqlType.VARIANT))
                : ArrayFunctions.checked(value);
    }

    /** Unlike split_by_string, it makes one part of an empty string. */
    private Expression split(List<Expression> arguments) {
        return Call.define(
                "or_empty",
                List.of(functions.call("split_by_string", arguments)),
                of -> Primitive.of(of.get(0).type(), "CASE WHEN len($1) = 0 THEN [''] ELSE $1 END", of));
    }

    /** Fills so many rows with the values, from left to right, and then with NULL. */
    private List<Expression> stack(Expression count, List<Expression> values) {
        int rows = Constants.integer(count, "The number of rows", 1, MAX_STACKED_ROWS);
        if (values.isEmpty()) {
            throw QueryFault.invalid("stack has no values", "Give them after the number of rows.");
        }
        int columns = (values.size() + rows - 1) / rows;
        return IntStream.range(0, columns)
                .mapToObj(column -> IntStream.iterate(column, i -> i < values.size(), i -> i + columns)
                        .mapToObj(values::get)
                        .toList())
                .map(column -> Call.define(
                        "padded",
                        List.of(functions.call("array", column), Constants.of(rows)),
                        of -> Primitive.of(of.get(0).type(), "list_resize($1, $2)", of)))
                .toList();
    }

    /** Structs of the elements at each position. The shorter arrays are padded with NULL. */
    private static Expression zipped(List<Expression> arrays) {
        return Call.define("zipped", arrays, ArrayFunctions::zipPadded);
    }

    /** Structs of a position and the elements there. The shorter arrays are padded with NULL. */
    private static Expression numbered(List<Expression> arrays) {
        List<SqlColumn> fields = new ArrayList<>(List.of(new SqlColumn("pos", SqlType.INT)));
        for (Expression array : arrays) {
            fields.add(new SqlColumn(
                    arrays.size() == 1 ? "col" : "col" + fields.size(),
                    array.type().child(0)));
        }
        SqlType type = SqlType.array(SqlType.struct(fields));
        return Call.define(
                "numbered",
                arrays,
                of -> Primitive.of(type, "CAST(list_zip(range(len(list_zip($1*))), $1*) AS $T)", of));
    }

    /** Entries under the field names that Doris gives them here. */
    private Expression pairs(Expression entries) {
        SqlType entry = entries.type().child(0);
        return pairs(entries, entry.child(0), entry.child(1));
    }

    private Expression pairs(Expression entries, SqlType key, SqlType value) {
        return casts.implicit(
                entries,
                SqlType.array(SqlType.struct(List.of(new SqlColumn("col1", key), new SqlColumn("col2", value)))));
    }

    private List<Expression> jsonElements(Expression document, SqlType type) {
        return List.of(casts.implicit(casts.implicit(document, SqlType.JSON), SqlType.array(type)));
    }

    private List<Expression> jsonMembers(Expression document, SqlType type) {
        Expression members = Call.define(
                "json_members",
                List.of(casts.implicit(document, SqlType.JSON)),
                of -> NestedCasts.pairs(Primitive.of(SqlType.JSON, "CASE WHEN starts_with($1, '{') THEN $1 END", of)));
        return List.of(pairs(members, SqlType.STRING, type));
    }

    private static Expression only(String name, List<Expression> arguments) {
        if (arguments.size() != 1) {
            throw QueryFault.invalid(name + " has " + arguments.size() + " arguments", "Give it one.");
        }
        return arguments.get(0);
    }
}
