package io.unionread.sql.internal.function;

import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The string functions whose translation depends on their arguments. */
final class TextFunctions {
    private static final List<String> PARTITION_UNITS = List.of("year", "month", "day", "hour", "minute", "second");

    private static final String AFTER_SCHEME = "^[^:/?#]+://";
    private static final String NOT_IN_HOST = " \\t<>%{}|\\\\^~\\[\\];=&:/?#";
    /** Its group is the host of a URL with or without a scheme. The user's name may stand before it. */
    private static final String HOST = "^(?://|.[A-Za-z0-9.+-]{0,12}://)?(?:[^" + NOT_IN_HOST + "]*@)?([^@"
            + NOT_IN_HOST + "]*\\.[^.@" + NOT_IN_HOST + "]+)(?:[:/?#]|$)";
    /** For each part of a URL, a pattern whose one group is that part. */
    private static final Map<String, String> URL_PARTS = Map.of(
            "PROTOCOL", "^([^:/?#]+)://",
            "AUTHORITY", AFTER_SCHEME + "([^/?#]*)",
            "USERINFO", AFTER_SCHEME + "([^/?#]*)@",
            "HOST", AFTER_SCHEME + "(?:[^/?#]*@)?(\\[[^]/?#]*]|[^:/?#]*)",
            "PORT", AFTER_SCHEME + "[^/?#]*:(\\d+)(?:[/?#]|$)",
            "PATH", AFTER_SCHEME + "[^/?#]*([^?#]*)",
            "FILE", AFTER_SCHEME + "[^/?#]*([^#]*)",
            "QUERY", AFTER_SCHEME + "[^?#]*\\?([^#]*)",
            "REF", AFTER_SCHEME + "[^#]*#(.*)");

    private final Casts casts;

    TextFunctions(Casts casts) {
        this.casts = casts;
    }

    Expression call(String operation, List<Expression> arguments) {
        return switch (operation) {
            case "concat" -> concat(arguments);
            case "like" -> like(arguments);
            case "field" ->
                Primitive.of(
                        SqlType.INT,
                        "CASE WHEN $1 IS NULL THEN 0 ELSE coalesce(list_position([$2*], $1), 0) END",
                        new Comparisons(casts).align(arguments));
            case "url" -> urlPart(arguments);
            case "domain" -> host(arguments.get(0));
            case "bare_domain" -> bareHost(arguments.get(0));
            case "top_domain" -> text("regexp_extract($1, '\\.([^.0-9][^.]*)$', 1)", host(arguments.get(0)));
            case "owned_domain" -> text("owned_domain($1)", bareHost(arguments.get(0)));
            case "owner" -> text("split_part(owned_domain($1), '.', 1)", bareHost(arguments.get(0)));
            case "limited_split" -> limitedSplit(arguments);
            case "braces" -> format("format_braces", arguments.get(0), alike(arguments.subList(1, arguments.size())));
            case "percents" -> format("format_percents", arguments.get(0), arguments.subList(1, arguments.size()));
            case "partition" -> partitionName(arguments);
            case "gbk" -> gbk(arguments.get(0), Constants.text(arguments.get(1), "The character set"));
            default -> throw new IllegalStateException(operation);
        };
    }

    private Expression concat(List<Expression> arguments) {
        SqlType type = arguments.stream()
                .map(Expression::type)
                .filter(SqlType::isBytes)
                .reduce(SqlType.STRING, Types::common);
        List<Expression> parts = casts.implicit(arguments, type);
        if (parts.stream().allMatch(part -> part.constant() instanceof String)) {
            return Constants.of(
                    parts.stream().map(part -> (String) part.constant()).collect(Collectors.joining()));
        }
        return Primitive.reduce("||", parts).as(type);
    }

    private static Expression like(List<Expression> arguments) {
        String escape = arguments.size() > 2 ? Constants.text(arguments.get(2), "ESCAPE") : "\\";
        if (escape.length() > 1 || !StandardCharsets.US_ASCII.newEncoder().canEncode(escape)) {
            throw QueryFault.invalid("ESCAPE has '" + escape + "'", "Give one ASCII character.");
        }
        Expression text = arguments.get(0);
        Expression pattern = arguments.get(1);
        if (escape.isEmpty() || (pattern.constant() instanceof String fixed && !fixed.contains(escape))) {
            // Only without ESCAPE does DuckDB turn a prefix into a range, which prunes.
            return Primitive.of(SqlType.BOOLEAN, "$1 LIKE $2", text, pattern);
        }
        // Before anything but a wildcard or itself, the escape character is an ordinary one, so it is doubled.
        String quoted = "\\x{" + Integer.toHexString(escape.charAt(0)) + "}";
        return Primitive.of(
                SqlType.BOOLEAN,
                "$1 LIKE regexp_replace($2, $3, $4, 'g') ESCAPE $5",
                text,
                pattern,
                Constants.of("(" + quoted + "[%_" + quoted + "])|(" + quoted + ")"),
                Constants.of("\\1\\2\\2"),
                Constants.of(escape));
    }

    private static Expression urlPart(List<Expression> arguments) {
        Expression url = text("trim($1, ' ')", arguments.get(0));
        Expression part = arguments.get(1);
        String remedy = "Use one of " + new TreeSet<>(URL_PARTS.keySet()) + ".";
        Expression pattern;
        if (part.constant() instanceof String name) {
            String fixed = URL_PARTS.get(name.toUpperCase(Locale.ROOT));
            if (fixed == null) {
                throw QueryFault.invalid("parse_url has an unknown part", remedy);
            }
            pattern = Constants.of(fixed);
        } else {
            String branches = new TreeMap<>(URL_PARTS)
                    .entrySet().stream()
                            .map(entry -> " WHEN upper($1) = '" + entry.getKey() + "' THEN '" + entry.getValue() + "'")
                            .collect(Collectors.joining());
            pattern = text(
                    "CASE" + branches + " WHEN $1 IS NOT NULL THEN error($2) END",
                    part,
                    Constants.of("parse_url has an unknown part. " + remedy));
        }
        if (arguments.size() > 2) {
            pattern = text(
                    "CASE WHEN $1 IS NOT NULL AND upper($2) = 'QUERY' THEN '[?&]' || regexp_escape($3) || '=([^&#]*)' END",
                    pattern,
                    part,
                    arguments.get(2));
        }
        return text("CASE WHEN regexp_matches($1, $2) THEN regexp_extract($1, $2, 1) END", url, pattern);
    }

    private static Expression host(Expression url) {
        return text("regexp_extract($1, $2, 1)", url, Constants.of(HOST));
    }

    private static Expression bareHost(Expression url) {
        return text("regexp_replace($1, '^www\\.', '')", host(url));
    }

    /** The last part is all that remains at the limit. */
    private static Expression limitedSplit(List<Expression> arguments) {
        SqlType array = SqlType.array(SqlType.STRING);
        return Primitive.of(
                array,
                "CASE WHEN $1 || $2 || $3 IS NULL THEN NULL WHEN $1 = '' THEN [] WHEN $3 < 1 OR $3 >= len($4) THEN $4"
                        + " ELSE list_append($4[:$3 - 1], substr(list_aggregate("
                        + "list_transform($4[$3:], lambda e: $2 || e), 'string_agg', ''), length($2) + 1)) END",
                arguments.get(0),
                arguments.get(1),
                arguments.get(2),
                Primitive.of(array, "string_split($1, $2)", arguments.subList(0, 2)));
    }

    private static Expression gbk(Expression text, String characterSet) {
        if (!characterSet.equalsIgnoreCase("gbk")) {
            throw QueryFault.unsupported("Conversion to the character set " + characterSet, "Only gbk can be named.");
        }
        return Primitive.of(SqlType.RAW_STRING, "from_base64(gbk_bytes($1))", text);
    }

    /** The values of {@code format} take one type in Doris. */
    private List<Expression> alike(List<Expression> values) {
        boolean numbers = values.stream().allMatch(value -> isNumeric(value.type()));
        return casts.implicit(values, numbers ? Types.common(values) : SqlType.STRING);
    }

    private static boolean isNumeric(SqlType type) {
        return type.isNumber() || type.is(Kind.BOOLEAN);
    }

    private Expression format(String function, Expression format, List<Expression> values) {
        StringBuilder kinds = new StringBuilder();
        List<Expression> arguments = new ArrayList<>(List.of(format));
        for (Expression value : values) {
            SqlType type = value.type();
            boolean fractional = type.isFloating() || type.is(Kind.DECIMAL);
            kinds.append(!isNumeric(type) ? 's' : fractional ? 'f' : type.kind().compareTo(Kind.INT) <= 0 ? 'i' : 'l');
            arguments.add(
                    casts.implicit(fractional ? casts.implicit(value, SqlType.DOUBLE) : value, SqlType.RAW_STRING));
        }
        return Primitive.of(
                SqlType.STRING,
                function + "($1, '" + kinds + "', " + (values.isEmpty() ? "''" : "packed([$2*])") + ")",
                arguments);
    }

    private Expression partitionName(List<Expression> arguments) {
        String kind = Constants.text(arguments.get(0), "The kind of partition");
        if (kind.equalsIgnoreCase("list")) {
            Expression name = Primitive.of(
                    SqlType.STRING,
                    "'p' || list_aggregate(list_transform([$2*], lambda e: coalesce(partition_word(e), 'X')), 'string_agg', '')",
                    arguments);
            return text(
                    "CASE WHEN length($1) > 50 THEN error('The name of a partition has over 50 characters. Shorten the values.') ELSE $1 END",
                    name);
        }
        String unit = arguments.get(1).constant() instanceof String word ? word.toLowerCase(Locale.ROOT) : "";
        if (!kind.equalsIgnoreCase("range") || arguments.size() != 3 || !PARTITION_UNITS.contains(unit)) {
            throw QueryFault.invalid(
                    "auto_partition_name cannot name this partition",
                    "Give 'list' and values, or 'range', one of " + PARTITION_UNITS + " and a date.");
        }
        return text("strftime(date_trunc('" + unit + "', $1), 'p%Y%m%d%H%M%S')", casts.datetime(arguments.get(2)));
    }

    private static Expression text(String template, Expression... arguments) {
        return Primitive.of(SqlType.STRING, template, arguments);
    }
}
