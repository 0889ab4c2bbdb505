package io.unionread.sql.internal.function;

import io.unionread.planner.ErrorKind;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.operator.VariantCasts;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.Spelling;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The functions that make arrays, maps and structs of their arguments, and read fields. It passes the others on. */
final class NestedFunctions {
    private final Casts casts;

    NestedFunctions(Casts casts) {
        this.casts = casts;
    }

    Expression call(String operation, List<Expression> arguments) {
        if (operation.startsWith("array_")) {
            return new ArrayFunctions(casts).call(operation.substring("array_".length()), arguments);
        } else if (operation.startsWith("map_")) {
            return MapFunctions.call(operation.substring("map_".length()), arguments);
        }
        return switch (operation) {
            case "array" -> array(arguments);
            case "map" -> map(everyOther("map", arguments, 0), everyOther("map", arguments, 1));
            case "struct" ->
                struct(
                        IntStream.rangeClosed(1, arguments.size())
                                .mapToObj(i -> "col" + i)
                                .toList(),
                        arguments);
            case "named_struct" ->
                struct(
                        everyOther("named_struct", arguments, 0).stream()
                                .map(name -> Constants.text(name, "A field name"))
                                .toList(),
                        everyOther("named_struct", arguments, 1));
            case "element" ->
                Primitive.of(
                        arguments.get(0).type().child(0),
                        "$1[$2]",
                        arguments.get(0),
                        casts.implicit(arguments.get(1), SqlType.BIGINT));
            case "field" -> field(arguments.get(0), arguments.get(1));
            case "member" -> new VariantCasts(casts).element(arguments.get(0), arguments.get(1));
            case "entries" -> NestedCasts.entries(arguments.get(0));
            default -> throw new IllegalStateException(operation);
        };
    }

    private Expression array(List<Expression> elements) {
        SqlType element = Types.common(elements);
        SqlType type = SqlType.array(element);
        return Primitive.of(type, "[$1*]", casts.implicit(elements, element)).as(type);
    }

    private Expression map(List<Expression> keys, List<Expression> values) {
        List<Expression> arrays = List.of(array(keys), array(values));
        SqlType type =
                SqlType.map(arrays.get(0).type().child(0), arrays.get(1).type().child(0));
        long distinctConstants = casts.implicit(keys, type.child(0)).stream()
                .filter(key -> key.constant() != null && !key.isNull())
                .distinct()
                .count();
        return distinctConstants == keys.size()
                ? Primitive.of(type, "map($1, $2)", arrays)
                : MapFunctions.fromArrays(arrays.get(0), arrays.get(1));
    }

    private static Expression struct(List<String> names, List<Expression> values) {
        Set<String> seen = new HashSet<>();
        List<SqlColumn> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i).toLowerCase(Locale.ROOT);
            if (name.isEmpty() || name.indexOf('\0') >= 0 || !seen.add(name)) {
                throw QueryFault.invalid(
                        "A struct cannot have this field '" + name + "'", "Give each field a name of its own.");
            }
            fields.add(new SqlColumn(name, values.get(i).type()));
        }
        return NestedCasts.struct(SqlType.struct(fields), values);
    }

    private static Expression field(Expression struct, Expression key) {
        List<String> names =
                struct.type().children().stream().map(SqlColumn::name).toList();
        if (struct.type().is(Kind.NULL)) {
            return Constants.NULL;
        } else if (!struct.type().is(Kind.STRUCT)) {
            throw QueryFault.invalid(
                    "A value of type " + struct.type() + " has no fields", "Index an array or map with [...].");
        } else if (key.type().isInteger()) {
            return NestedCasts.field(struct, Constants.integer(key, "A field's position", 1, names.size()) - 1);
        }
        String name = Constants.text(key, "A field name");
        List<String> found = names.stream().filter(name::equalsIgnoreCase).toList();
        if (found.isEmpty()) {
            throw new QueryFault(
                    ErrorKind.UNKNOWN_COLUMN,
                    "Unknown field '" + name + "'",
                    Spelling.suggest(name, names, "The fields are " + String.join(", ", names) + "."));
        }
        return NestedCasts.field(struct, names.indexOf(found.get(0)));
    }

    private static List<Expression> everyOther(String function, List<Expression> arguments, int first) {
        if (arguments.size() % 2 != 0) {
            throw QueryFault.invalid(function + " has an odd number of arguments", "Give them in pairs.");
        }
        return IntStream.range(0, arguments.size() / 2)
                .mapToObj(i -> arguments.get(2 * i + first))
                .toList();
    }
}
