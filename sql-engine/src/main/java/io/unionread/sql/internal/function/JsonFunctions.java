package io.unionread.sql.internal.function;

import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.JsonText;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.operator.VariantCasts;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import java.util.List;

/** The JSON functions whose translation depends on their arguments. */
record JsonFunctions(Casts casts) {

    Expression call(String operation, List<Expression> arguments) {
        return switch (operation) {
            case "parse" ->
                parseOr(
                        arguments.get(0),
                        Primitive.of(
                                SqlType.JSON,
                                "error('Malformed JSON: ' || left($1, 80) || '. Correct it, or use json_parse_error_to_null')",
                                arguments));
            case "parse_or_default" ->
                parseOr(arguments.get(0), arguments.size() > 1 ? arguments.get(1) : Constants.of("{}"));
            case "valid" ->
                Primitive.of(
                        SqlType.INT,
                        "CAST(CASE WHEN $1 IS NOT NULL THEN $2 IS NOT NULL END AS $T)",
                        arguments.get(0),
                        JsonText.parse(arguments.get(0)));
            case "to_json" -> new JsonText(casts).of(arguments.get(0));
            case "array" -> new JsonText(casts).array(arguments);
            case "array_ignore_null" -> new JsonText(casts).arrayWithoutNulls(arguments);
            case "object" -> new JsonText(casts).object(arguments);
            case "extract" -> extract(arguments);
            case "string" -> NestedCasts.once(extract(arguments), VariantCasts::text);
            case "int" -> extractAs(arguments, SqlType.INT);
            case "bigint" -> extractAs(arguments, SqlType.BIGINT);
            case "largeint" -> extractAs(arguments, SqlType.LARGEINT);
            case "double" -> extractAs(arguments, SqlType.DOUBLE);
            case "bool" -> extractAs(arguments, SqlType.BOOLEAN);
            case "isnull" -> Primitive.of(SqlType.BOOLEAN, "$1 = 'null'", find(arguments, true));
            case "type" -> Primitive.of(SqlType.STRING, "json_kind($1)", find(arguments, true));
            case "exists" -> exists(arguments);
            case "keys" -> keys(find(arguments, false));
            case "length" -> length(find(arguments, true));
            case "contains" -> contains(arguments);
            case "search" -> search(document(arguments.get(0)), arguments.get(1), arguments.get(2));
            case "set", "insert", "replace" -> put("json_" + operation, arguments);
            case "remove" -> remove(arguments);
            default -> throw new IllegalStateException(operation);
        };
    }

    private static Expression parseOr(Expression text, Expression otherwise) {
        return Primitive.of(
                SqlType.JSON,
                "CASE WHEN $1 IS NOT NULL THEN coalesce($2, $3) END",
                text,
                JsonText.parse(text),
                otherwise);
    }

    /** Text stays text, so that a document is not rewritten only to read a part of it. */
    private Expression document(Expression value) {
        boolean text = value.type().isText() || value.type().isBytes();
        return casts.implicit(value, text ? SqlType.STRING : SqlType.JSON);
    }

    private Expression extract(List<Expression> arguments) {
        return JsonPaths.extract(document(arguments.get(0)), arguments.subList(1, arguments.size()));
    }

    private Expression extractAs(List<Expression> arguments, SqlType type) {
        return NestedCasts.once(extract(arguments), value -> casts.explicit(value, type));
    }

    /** The value at the path, or the whole document if there is no path. */
    private Expression find(List<Expression> arguments, boolean wildcards) {
        Expression document = document(arguments.get(0));
        return arguments.size() == 1
                ? JsonPaths.ifValid(document, document)
                : JsonPaths.find(document, arguments.get(1), wildcards);
    }

    private Expression exists(List<Expression> arguments) {
        Expression document = document(arguments.get(0));
        return JsonPaths.ifValid(
                document,
                Primitive.of(
                        SqlType.BOOLEAN,
                        "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN $3 IS NOT NULL END",
                        document,
                        arguments.get(1),
                        find(arguments, true)));
    }

    private static Expression keys(Expression found) {
        return NestedCasts.once(
                found,
                value -> Primitive.of(
                        SqlType.array(SqlType.STRING),
                        "CASE WHEN json_type($1) = 'OBJECT' THEN json_keys($1) END",
                        value));
    }

    private static Expression length(Expression found) {
        return NestedCasts.once(
                found,
                value -> Primitive.of(
                                SqlType.INT,
                                "CASE json_type($1) WHEN 'OBJECT' THEN len(json_keys($1))"
                                        + " WHEN 'ARRAY' THEN json_array_length($1) ELSE sign(strlen($1)) END",
                                value)
                        .as(SqlType.INT));
    }

    private Expression contains(List<Expression> arguments) {
        Expression document = document(arguments.get(0));
        return Primitive.of(
                SqlType.BOOLEAN,
                "json_holds($1, $2)",
                arguments.size() == 2 ? document : JsonPaths.find(document, arguments.get(2), true),
                document(arguments.get(1)));
    }

    /** Doris lists the paths from the last to the first. */
    private static Expression search(Expression document, Expression mode, Expression pattern) {
        Expression paths = Primitive.of(
                SqlType.array(SqlType.STRING),
                "list_transform(list_filter(CAST(from_json(json_strings($1), '[[\"VARCHAR\"]]') AS VARCHAR[][]),"
                        + " lambda e: e[2] LIKE $2 ESCAPE '\\'), lambda e: e[1])",
                document,
                pattern);
        return Primitive.of(
                SqlType.JSON,
                "CAST(CASE WHEN lower($2) NOT IN ('one', 'all')"
                        + " THEN error('The second argument of json_search is unknown. Write one or all')"
                        + " WHEN lower($2) = 'all' AND len($1) > 1 THEN to_json($1[:-:-1])"
                        + " WHEN $2 IS NOT NULL THEN to_json($1[1]) END AS VARCHAR)",
                paths,
                mode);
    }

    private Expression put(String function, List<Expression> arguments) {
        if (arguments.size() % 2 == 0) {
            throw QueryFault.invalid(function + " has a path without a value", "Give paths and values in pairs.");
        }
        Expression document = arguments.get(0);
        for (int i = 1; i < arguments.size(); i += 2) {
            Expression path = casts.text(arguments.get(i));
            JsonPaths.checked(path);
            document = Primitive.of(
                    SqlType.JSON,
                    function + "($1, $2, $3)",
                    document,
                    path,
                    new JsonText(casts).member(arguments.get(i + 1)));
        }
        return document;
    }

    private static Expression remove(List<Expression> arguments) {
        Expression document = arguments.get(0);
        for (Expression path : arguments.subList(1, arguments.size())) {
            JsonPaths.checked(path);
            document = Primitive.of(SqlType.JSON, "json_remove($1, $2)", document, path);
        }
        return document;
    }
}
