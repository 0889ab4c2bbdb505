package io.unionread.sql.internal.syntax;

import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Parses function calls: those with words between their arguments, lambdas, and the OVER clause. */
final class CallParser {

    private static final Set<String> EXTRACT_FIELDS = Set.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "second",
            "microsecond",
            "dayofweek",
            "dow",
            "dayofyear",
            "doy");

    /** These may have a unit as the first of three arguments. */
    private static final Set<String> UNIT_FIRST = Set.of("datediff", "date_add", "adddate", "date_sub", "subdate");

    private final Tokens in;
    private final ExpressionParser expressions;

    CallParser(Tokens in, ExpressionParser expressions) {
        this.in = in;
        this.expressions = expressions;
    }

    Expr call() {
        int at = in.peek().start();
        String name = in.name().toLowerCase(Locale.ROOT);
        in.expect("(");
        Expr special = switch (name) {
            case "cast", "try_cast" -> cast(at, expressions.expression(), "AS");
            case "convert" -> convert(at);
            case "extract" -> extract(at);
            case "trim" -> trim(at);
            case "substring", "substr", "mid" -> new Expr.Call(at, name, separatedBy("FROM", "FOR"));
            case "position" -> new Expr.Call(at, "locate", separatedBy("IN", ","));
            case "timestampadd", "dateadd", "timestampdiff" -> unitFirst(at, name);
            case "get_format" -> getFormat(at);
            case "utc_time" ->
                new Expr.Call(
                        at,
                        "time",
                        List.of(new Expr.Call(
                                at, "utc_timestamp", in.at(")") ? List.of() : List.of(expressions.expression()))));
            default -> null;
        };
        if (special == null) {
            return ordinary(at, name);
        }
        in.expect(")");
        return special;
    }

    DateUnit unit() {
        DateUnit unit =
                in.peek().kind() == Token.Kind.WORD ? DateUnit.named(in.peek().text()) : null;
        if (unit == null) {
            throw in.expected("a unit: YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND or MICROSECOND");
        }
        in.next();
        return unit;
    }

    String nameOrString() {
        return in.peek().kind() == Token.Kind.STRING ? in.string() : in.name();
    }

    /** A window in parentheses, or the name of one. */
    Expr.Window window() {
        if (!in.accept("(")) {
            return new Expr.Window(Keywords.name(in).toLowerCase(Locale.ROOT), List.of(), List.of(), null);
        }
        boolean named = Keywords.isName(in.peek()) && !in.at("PARTITION") && !in.at("ROWS") && !in.at("RANGE");
        String base = named ? in.name().toLowerCase(Locale.ROOT) : null;
        List<Expr> partition = in.accept("PARTITION", "BY") ? in.list(expressions::expression) : List.of();
        List<Expr.SortKey> order = expressions.orderBy();
        Expr.Frame frame = in.acceptAny("ROWS", "RANGE") ? frame(Keywords.upper(in.previous())) : null;
        in.expect(")");
        return new Expr.Window(base, partition, order, frame);
    }

    private Expr.Frame frame(String unit) {
        if (!in.accept("BETWEEN")) {
            return new Expr.Frame(unit, bound("PRECEDING"), new Expr.Bound(null, "CURRENT ROW"));
        }
        Expr.Bound start = bound("PRECEDING");
        in.expect("AND");
        return new Expr.Frame(unit, start, bound("FOLLOWING"));
    }

    private Expr.Bound bound(String unboundedSide) {
        if (in.accept("CURRENT", "ROW")) {
            return new Expr.Bound(null, "CURRENT ROW");
        } else if (in.accept("UNBOUNDED")) {
            in.expect(unboundedSide);
            return new Expr.Bound(null, "UNBOUNDED " + unboundedSide);
        }
        Expr offset = expressions.value();
        if (!in.acceptAny("PRECEDING", "FOLLOWING")) {
            throw in.expected("PRECEDING or FOLLOWING");
        }
        return new Expr.Bound(offset, Keywords.upper(in.previous()));
    }

    private Expr ordinary(int at, String name) {
        boolean distinct = !in.accept("ALL") && in.accept("DISTINCT");
        boolean empty = !distinct && (in.at(")") || (name.equals("count") && in.accept("*")));
        List<Expr> arguments = empty ? new ArrayList<>() : in.list(this::argument);
        boolean ignoreNulls = nullTreatment();
        List<Expr.SortKey> order = expressions.orderBy();
        if (name.equals("group_concat") && (in.accept("SEPARATOR") || in.accept(","))) {
            arguments.add(expressions.expression());
        } else if (name.equals("char") && in.accept("USING")) {
            characterSet();
        }
        in.expect(")");
        ignoreNulls |= nullTreatment();
        if (in.at("FILTER", "(") || in.at("WITHIN", "GROUP")) {
            throw in.unsupported(Keywords.upper(in.peek()), "Use CASE or ORDER BY inside the function.");
        }
        if (UNIT_FIRST.contains(name) && arguments.size() == 3 && arguments.get(0) instanceof Expr.Name word) {
            DateUnit unit = DateUnit.named(String.join(".", word.parts()));
            if (unit != null) {
                return withUnit(at, name, unit, arguments.get(1), arguments.get(2));
            }
        }
        Expr.Window window = in.accept("OVER") ? window() : null;
        return new Expr.Call(at, name, arguments, new Expr.Modifiers(distinct, order, ignoreNulls, window));
    }

    private boolean nullTreatment() {
        return !in.accept("RESPECT", "NULLS") && in.accept("IGNORE", "NULLS");
    }

    private Expr argument() {
        int at = in.peek().start();
        if (!atLambda()) {
            return expressions.expression();
        }
        List<String> parameters = in.at("(") ? in.parenthesized(in::name) : List.of(in.name());
        in.expect("->");
        return new Expr.Lambda(at, parameters, expressions.expression());
    }

    private boolean atLambda() {
        if (!in.at("(")) {
            return in.peek().isName() && in.peek(1).is("->") && !OperandParser.isJsonPath(in.peek(2));
        }
        int ahead = 1;
        while (in.peek(ahead).isName() && in.peek(ahead + 1).is(",")) {
            ahead += 2;
        }
        return in.peek(ahead + 1).is(")") && in.peek(ahead + 2).is("->");
    }

    private Expr cast(int at, Expr operand, String separator) {
        in.expect(separator);
        SqlType type = TypeNames.parse(in);
        if (in.accept("CHARACTER", "SET") || in.accept("CHARSET")) {
            characterSet();
        }
        if (type.is(SqlType.Kind.TIME) && operand instanceof Expr.Literal literal) {
            // A literal that a TIME cannot hold becomes a span.
            TimeText time = TimeText.parse(String.valueOf(literal.value()), type.precision());
            if (time != null && time.timeOfDay() == null) {
                String text = new TimeText(time.micros(), type.precision()).toString();
                return new Expr.Cast(at, new Expr.Literal(at, text), TimeText.span(type.precision()));
            }
        }
        return new Expr.Cast(at, operand, type);
    }

    private Expr convert(int at) {
        Expr operand = expressions.expression();
        if (!in.accept("USING")) {
            return cast(at, operand, ",");
        } else if (in.peek().text().equalsIgnoreCase("gbk")) {
            return new Expr.Call(at, "convert_to", List.of(operand, new Expr.Literal(at, nameOrString())));
        }
        characterSet();
        return new Expr.Cast(at, operand, SqlType.STRING);
    }

    private void characterSet() {
        String name = nameOrString();
        if (!name.toLowerCase(Locale.ROOT).startsWith("utf8") && !name.equalsIgnoreCase("binary")) {
            throw in.unsupported("Character set " + name, "All text is utf8mb4.");
        }
    }

    private Expr extract(int at) {
        String field = in.peek().text().toLowerCase(Locale.ROOT);

        DateUnit unit = DateUnit.named(field);
        if (!EXTRACT_FIELDS.contains(field)
                && !(unit != null && unit.isCompound() && unit.word().equals(field))) {
            throw in.expected("a field such as YEAR, MONTH, DAY or HOUR");
        }
        in.next();
        in.expect("FROM");
        return new Expr.Call(at, field, List.of(expressions.expression()));
    }

    private Expr trim(int at) {
        String name = in.accept("LEADING") ? "ltrim" : in.accept("TRAILING") ? "rtrim" : "trim";
        in.accept("BOTH");
        in.accept("FROM");
        Expr first = expressions.expression();
        if (in.accept("FROM")) {
            return new Expr.Call(at, name, List.of(expressions.expression(), first));
        }
        return new Expr.Call(at, name, in.accept(",") ? List.of(first, expressions.expression()) : List.of(first));
    }

    private List<Expr> separatedBy(String second, String third) {
        List<Expr> arguments = new ArrayList<>(List.of(expressions.value()));
        while (in.acceptAny(",", arguments.size() == 1 ? second : third)) {
            arguments.add(expressions.value());
        }
        return arguments;
    }

    private Expr getFormat(int at) {
        if (!in.acceptAny("DATE", "DATETIME", "TIME")) {
            throw in.expected("DATE, DATETIME or TIME");
        }
        Expr type = new Expr.Literal(at, Keywords.upper(in.previous()));
        in.expect(",");
        return new Expr.Call(at, "get_format", List.of(type, expressions.expression()));
    }

    private Expr unitFirst(int at, String name) {
        DateUnit unit = unit();
        in.expect(",");
        Expr first = expressions.expression();
        in.expect(",");
        return withUnit(at, name, unit, first, expressions.expression());
    }

    /** Such calls are spellings of {@code days_add}, {@code hours_diff} and their kin, with arguments swapped. */
    private Expr withUnit(int at, String name, DateUnit unit, Expr first, Expr second) {
        String function = unit.shift(name.contains("add"));
        if (name.endsWith("diff")) {
            if (unit.isCompound()) {
                throw in.error(name + " counts one unit, such as DAY or SECOND");
            }
            function = unit == DateUnit.MONTH ? "timestampdiff" : unit.word() + "s_diff";
        }
        return new Expr.Call(at, function, List.of(second, first));
    }
}
