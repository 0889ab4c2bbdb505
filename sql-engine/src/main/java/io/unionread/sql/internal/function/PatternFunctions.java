package io.unionread.sql.internal.function;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** The functions of regular expressions whose translation depends on their arguments. */
final class PatternFunctions {
    /** DuckDB's regexp_extract takes a constant group up to this one. */
    private static final int MAX_QUICK_GROUP = 9;

    private static final String LENIENT = "ignore_invalid_escape";

    /** Its group is look-around, an atomic group or a back-reference. The other branches skip what only looks so. */
    private static final Pattern BEYOND_RE2 = Pattern.compile(
            "(\\(\\?(?:<?[=!]|>)|\\\\[1-9](?![0-7]))|\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+",
            Pattern.DOTALL);

    /** The start of such a part, in RE2's own syntax. */
    private static final String MAYBE_BEYOND_RE2 = "\\(\\?(<?[=!]|>)|\\\\[1-9]";

    private PatternFunctions() {}

    /** @param extended whether a pattern that is no constant runs in Java in the rows where RE2 may lack a part of it */
    static Expression call(String operation, List<Expression> arguments, boolean extended) {
        Expression pattern = arguments.get(1);
        Expression usual = translate(operation, arguments, isExtended(pattern));
        if (!extended || pattern.constant() != null) {
            return usual;
        }
        Expression inJava = translate(operation, arguments, true);
        return inJava.equals(usual)
                ? usual
                : Primitive.of(
                        usual.type(),
                        "CASE WHEN regexp_matches($1, $2) THEN $3 ELSE $4 END",
                        pattern,
                        Constants.of(MAYBE_BEYOND_RE2),
                        inJava,
                        usual);
    }

    private static Expression translate(String operation, List<Expression> arguments, boolean inJava) {
        Expression text = arguments.get(0);
        Expression pattern = arguments.get(1);
        return switch (operation) {
            case "matches" ->
                Primitive.of(
                        SqlType.BOOLEAN,
                        inJava
                                ? "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN extended_group($1, $2, 0) IS NOT NULL END"
                                : "regexp_matches($1, $2, 's')",
                        arguments);
            case "group" -> group(arguments, "left($1 || $2 || $3, 0)", inJava);
            case "group_or_null" -> group(arguments, "NULL", inJava);
            case "groups" -> groups(text, pattern, inJava);
            case "quoted_groups" ->
                Primitive.of(
                        SqlType.STRING,
                        "coalesce('[''' || list_aggregate($3, 'string_agg', ''',''') || ''']', left($1 || $2, 0))",
                        text,
                        pattern,
                        groups(text, pattern, inJava));
            case "occurrence" ->
                Primitive.of(
                        SqlType.STRING,
                        "CASE WHEN $3 < 1 OR $4 < 1 THEN error('regexp_substr counts positions and matches from 1. Give 1 or more.')"
                                + " ELSE regexp_extract_all(substr($1, $3), $2, 0, 's')[$4] END",
                        text,
                        pattern,
                        arguments.get(2),
                        arguments.size() > 3 ? arguments.get(3) : Constants.of(1));
            case "replace" -> replace(arguments, "gs");
            case "replace_one" -> replace(arguments, "s");
            case "split" -> split(text, pattern, arguments.size() > 2 ? arguments.get(2) : Constants.of(0));
            default -> throw new IllegalStateException(operation);
        };
    }

    private static boolean isExtended(Expression pattern) {
        return pattern.constant() instanceof String text
                && BEYOND_RE2.matcher(text).results().anyMatch(part -> part.group(1) != null);
    }

    /** The first group of each match. */
    private static Expression groups(Expression text, Expression pattern, boolean inJava) {
        return Primitive.of(
                SqlType.array(SqlType.STRING),
                inJava
                        ? "list_transform(string_split(extended_groups($1, $2), ',')[2:], lambda e: decode(from_base64(e)))"
                        : "CASE WHEN NOT regexp_matches($1, $2, 's') OR (pattern_groups($2) = 0 AND $1 IS NOT NULL)"
                                + " THEN [] ELSE list_filter(regexp_extract_all($1, $2, 1, 's'), lambda e: e <> '') END",
                text,
                pattern);
    }

    private static Expression replace(List<Expression> arguments, String flags) {
        String options = arguments.size() > 3 ? Constants.text(arguments.get(3), "The option") : "";
        List<String> words = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(options);
        if (!words.stream().allMatch(LENIENT::equalsIgnoreCase)) {
            throw QueryFault.invalid("The option '" + options + "' is unknown", "Give '" + LENIENT + "', or none.");
        }
        // RE2 ends the replacement at a backslash that is followed by neither a digit nor a backslash.
        String replacement = words.isEmpty() ? "$3" : "regexp_replace($3, '(\\\\[0-9\\\\])|\\\\', '\\1', 'g')";
        return Primitive.of(
                SqlType.STRING,
                "regexp_replace($1, $2, " + replacement + ", '" + flags + "')",
                arguments.subList(0, 3));
    }

    /** @param absent the template of the result where there is no match or no such group */
    private static Expression group(List<Expression> arguments, String absent, boolean inJava) {
        if (inJava) {
            return Primitive.of(SqlType.STRING, "coalesce(extended_group($1, $2, $3), " + absent + ")", arguments);
        }
        boolean quick = arguments.get(2).constant() instanceof BigDecimal group
                && group.signum() >= 0
                && group.longValue() <= MAX_QUICK_GROUP;
        String found = quick
                ? "regexp_extract($1, $2, CAST($3 AS INTEGER), 's')"
                : "coalesce(regexp_extract_all($1, $2, CAST($3 AS INTEGER), 's')[1], '')";
        if (!quick || absent.equals("NULL")) {
            found = "CASE WHEN $3 BETWEEN 0 AND pattern_groups($2) THEN " + found + " ELSE " + absent + " END";
        } else if (arguments.get(1).constant() != null) {
            return Primitive.of(SqlType.STRING, found, arguments);
        }
        // regexp_matches fails on a bad pattern in a column, where regexp_extract finds nothing.
        return Primitive.of(
                SqlType.STRING,
                "CASE WHEN regexp_matches($1, $2, 's') THEN " + found + " ELSE " + absent + " END",
                arguments);
    }

    /** The last part is all that remains at the limit, or at the first match that is empty. */
    private static Expression split(Expression text, Expression pattern, Expression limit) {
        SqlType array = SqlType.array(SqlType.STRING);
        Expression parts = Primitive.of(array, "regexp_split_to_array($1, $2, 's')", text, pattern);
        Expression separators = Primitive.of(array, "regexp_extract_all($1, $2, 0, 's')", text, pattern);
        return Call.define("split_by_regexp", List.of(text, pattern, limit, parts, separators), of -> {
            Expression count = Primitive.of(
                    SqlType.BIGINT,
                    "least(CASE WHEN $2 <> '' THEN list_position($5, '') END, CASE WHEN $3 > 0 THEN $3 END, len($4),"
                            // In splitting, DuckDB lets ^ match again after each separator.
                            + " len($5) + 1)",
                    of);
            return Primitive.of(
                    array,
                    "CASE WHEN $1 || $2 || $3 IS NULL THEN NULL WHEN $1 || $2 = '' THEN [] WHEN $6 = len($4) THEN $4"
                            + " ELSE list_append($4[:$6 - 1],"
                            + " substr($1, 1 + length(list_aggregate($4[:$6 - 1] || $5[:$6 - 1] || [''], 'string_agg', '')))) END",
                    ImmutableList.<Expression>builder().addAll(of).add(count).build());
        });
    }
}
