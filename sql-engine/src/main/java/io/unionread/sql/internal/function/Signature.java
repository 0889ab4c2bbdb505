package io.unionread.sql.internal.function;

import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.TypeNames;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * One line of the function tables, whose notation is described at the top of {@code scalar.txt}.
 *
 * @param result empty if the body is code, which gives the type itself
 */
public record Signature(Role role, boolean isVolatile, List<String> parameters, String result, String body) {
    public enum Role {
        SCALAR,
        AGGREGATE,
        WINDOW
    }

    /** The arguments in the parameters' types, and the type of the result. */
    record Binding(List<Expression> arguments, SqlType result) {}

    private static final String CONSTANT = "const ";
    private static final String SPELLED = "spelled ";
    private static final Set<String> VARIABLES = Set.of("T", "K", "V");
    private static final Map<String, SqlType> TYPES = new ConcurrentHashMap<>();

    boolean accepts(int count) {
        long required = parameters.stream()
                .filter(parameter -> !parameter.endsWith("?"))
                .count();
        boolean open =
                !parameters.isEmpty() && parameters.get(parameters.size() - 1).contains("...");
        return count >= required && (open || count <= parameters.size());
    }

    /** How many of the arguments are of their parameter's family already. */
    long score(List<Expression> arguments) {
        return IntStream.range(0, arguments.size())
                .filter(i -> fits(pattern(i), arguments.get(i).type()))
                .count();
    }

    Binding bind(String name, List<Expression> given, Casts casts) {
        List<Expression> arguments =
                !given.isEmpty() && parameter(0).startsWith(SPELLED) ? Literals.adapted(given, casts) : given;
        Map<String, SqlType> variables = variables(name, arguments);
        List<Expression> converted = new ArrayList<>();
        for (Expression argument : arguments) {
            int index = converted.size();
            if (parameter(index).startsWith(CONSTANT) && !isConstant(argument)) {
                throw QueryFault.invalid(
                        "Argument " + (index + 1) + " of " + name + " must be a constant", "Write a literal.");
            }
            converted.add(
                    switch (pattern(index)) {
                        case "any" -> argument;
                        case "number" -> casts.number(argument);
                        case "dated" -> casts.dated(argument);
                        case "datetime" -> casts.datetime(argument);
                        case "bytes" -> casts.implicit(argument, SqlType.RAW_STRING);
                        case "time" -> casts.implicit(argument, SqlType.of(Kind.TIME, SqlType.MAX_TIME_DIGITS));
                        default -> casts.implicit(argument, type(pattern(index), variables));
                    });
        }
        return new Binding(converted, result.isEmpty() ? SqlType.NULL : type(result, variables));
    }

    private boolean isConstant(Expression argument) {
        return role == Role.SCALAR
                ? argument.constant() != null
                : argument.freeSymbols().isEmpty() && !argument.mustRunOnce();
    }

    /** As messages show it. */
    String display(String name) {
        return name + "(" + String.join(", ", parameters).replace(SPELLED, "") + ")";
    }

    private Map<String, SqlType> variables(String name, List<Expression> arguments) {
        Map<String, SqlType> variables = new HashMap<>();
        boolean searching = !parameters.isEmpty() && parameters.get(0).contains("<");
        for (int i = 0; i < arguments.size(); i++) {
            String pattern = pattern(i);
            SqlType type = arguments.get(i).type();
            if (VARIABLES.contains(pattern)) {
                boolean spellsNested =
                        !searching && arguments.get(i).constant() instanceof String && isNested(pattern, arguments);
                variables.merge(
                        pattern,
                        spellsNested ? SqlType.NULL : type,
                        searching ? ArrayFunctions::withValue : Types::common);
            } else if (isGeneric(pattern) && !type.is(Kind.NULL)) {
                if (!fits(pattern, type)) {
                    throw QueryFault.invalid(
                            "Argument " + (i + 1) + " of " + name + " is " + type,
                            "The function is " + display(name) + ".");
                }
                List<String> names = inner(pattern);
                for (int child = 0; child < names.size(); child++) {
                    variables.merge(
                            names.get(child),
                            type.child(child),
                            names.size() == 1 ? ArrayFunctions::withElements : Types::common);
                }
            }
        }
        return variables;
    }

    private boolean isNested(String variable, List<Expression> arguments) {
        return IntStream.range(0, arguments.size())
                .anyMatch(i ->
                        pattern(i).equals(variable) && arguments.get(i).type().isNested());
    }

    private String parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    private String pattern(int index) {
        return parameter(index)
                .replace(CONSTANT, "")
                .replace(SPELLED, "")
                .replace("...", "")
                .replace("?", "");
    }

    private static boolean fits(String pattern, SqlType type) {
        return switch (pattern) {
            case "any", "T", "K", "V" -> true;
            case "text" -> type.isText();
            case "bytes" -> type.isBytes();
            case "int", "bigint" -> type.isInteger();
            case "number", "double" -> type.isNumber();
            case "dated", "datetime" -> type.isDated();
            default ->
                pattern.equalsIgnoreCase(type.kind().name())
                        || pattern.startsWith(type.kind().name().toLowerCase(Locale.ROOT) + "<");
        };
    }

    private static SqlType type(String pattern, Map<String, SqlType> variables) {
        if (VARIABLES.contains(pattern)) {
            return variables.getOrDefault(pattern, SqlType.NULL);
        } else if (!isGeneric(pattern)) {
            return pattern.equals("bytes") ? SqlType.RAW_STRING : TYPES.computeIfAbsent(pattern, TypeNames::parse);
        }
        List<SqlType> children =
                inner(pattern).stream().map(child -> type(child, variables)).toList();
        return children.size() == 1 ? SqlType.array(children.get(0)) : SqlType.map(children.get(0), children.get(1));
    }

    private static boolean isGeneric(String pattern) {
        return pattern.endsWith(">") && VARIABLES.containsAll(inner(pattern));
    }

    private static List<String> inner(String pattern) {
        return List.of(pattern.substring(pattern.indexOf('<') + 1, pattern.length() - 1)
                .split(","));
    }
}
