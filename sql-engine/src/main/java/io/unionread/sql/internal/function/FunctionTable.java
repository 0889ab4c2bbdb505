package io.unionread.sql.internal.function;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.unionread.planner.ErrorKind;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Every function that a query may call, read once from the tables beside this class. */
public final class FunctionTable {
    private static final String VOLATILE = "volatile ";
    private static final List<String> CHAPTERS =
            List.of("scalar", "math", "strings", "dates", "nested", "json", "sketches", "aggregate", "window");
    private static final Map<String, List<Signature>> SIGNATURES = load();

    private FunctionTable() {}

    public static Set<String> names() {
        return Collections.unmodifiableSet(SIGNATURES.keySet());
    }

    /** Its forms, as messages show them. */
    public static List<String> forms(String name) {
        return overloads(name).stream()
                .map(signature -> signature.display(name))
                .distinct()
                .toList();
    }

    public static Signature.Role role(String name) {
        return overloads(name).get(0).role();
    }

    /** False for an unknown name. */
    public static boolean isAggregate(String name) {
        return SIGNATURES.containsKey(name) && role(name) == Signature.Role.AGGREGATE;
    }

    /** The first of the overloads that suit the most arguments. */
    static Signature choose(String name, List<Expression> arguments) {
        Signature best = null;
        for (Signature candidate : overloads(name)) {
            if (candidate.accepts(arguments.size())
                    && (best == null || candidate.score(arguments) > best.score(arguments))) {
                best = candidate;
            }
        }
        if (best == null) {
            throw QueryFault.invalid(
                    "Function " + name + " does not take " + arguments.size()
                            + (arguments.size() == 1 ? " argument" : " arguments"),
                    overloads(name).stream()
                            .map(s -> s.display(name))
                            .collect(Collectors.joining(" or ", "Use ", ".")));
        }
        return best;
    }

    private static List<Signature> overloads(String name) {
        List<Signature> overloads = SIGNATURES.get(name);
        if (overloads == null) {
            throw new QueryFault(
                    ErrorKind.UNKNOWN_FUNCTION,
                    "Function " + name + " is unknown or not supported",
                    (Spelling.suggest(name, names(), "") + " SHOW FUNCTIONS lists those that are.").strip());
        }
        return overloads;
    }

    private static Map<String, List<Signature>> load() {
        Map<String, List<Signature>> table = new HashMap<>();
        for (String chapter : CHAPTERS) {
            Signature.Role role = Enums.getIfPresent(Signature.Role.class, chapter.toUpperCase(Locale.ROOT))
                    .or(Signature.Role.SCALAR);
            for (String line : read(chapter + ".txt").replace("\n    ", " ").split("\n")) {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    int open = line.indexOf('(');
                    int close = line.indexOf(')');
                    int equals = line.indexOf(" = ");
                    boolean isVolatile = line.startsWith(VOLATILE);
                    Signature signature = new Signature(
                            role,
                            isVolatile,
                            items(line.substring(open + 1, close)),
                            line.substring(close + 1, equals).strip(),
                            line.substring(equals + " = ".length()));
                    for (String name : items(line.substring(isVolatile ? VOLATILE.length() : 0, open))) {
                        table.computeIfAbsent(name, key -> new ArrayList<>()).add(signature);
                    }
                }
            }
        }
        return table;
    }

    private static List<String> items(String list) {
        return Splitter.on(", ").omitEmptyStrings().splitToList(list);
    }

    private static String read(String file) {
        try {
            return String.join(
                    "\n",
                    Resources.readLines(Resources.getResource(FunctionTable.class, file), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
