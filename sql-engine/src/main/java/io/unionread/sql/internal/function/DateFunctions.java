package io.unionread.sql.internal.function;

import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Zones;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.DateUnit;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The date functions that keep their argument's type, or need the session's zone or a format. */
final class DateFunctions {
    private static final LocalDate END_OF_CALENDAR = LocalDate.of(10_000, 1, 1);

    private final Casts casts;
    private final Locale language;
    private final DateArithmetic arithmetic;
    private final TimeFunctions times;

    DateFunctions(Casts casts, Locale language) {
        this.casts = casts;
        this.language = language;
        this.arithmetic = new DateArithmetic(casts);
        this.times = new TimeFunctions(casts);
    }

    /** @param name as called; in families such as {@code days_add} it has the unit */
    Expression call(String operation, String name, List<Expression> arguments) {
        Expression first = arguments.get(0);
        Expression last = arguments.get(arguments.size() - 1);
        return switch (operation) {
            case "same" -> first;
            case "day" -> casts.implicit(casts.dated(first), SqlType.DATE);
            case "time" -> times.time(first);
            case "add" -> arithmetic.add(first, unitOf(name, DateUnit.DAY), last, 1);
            case "sub" -> arithmetic.add(first, unitOf(name, DateUnit.DAY), last, -1);
            case "add_time" -> addTime(first, last, 1);
            case "sub_time" -> addTime(first, last, -1);
            case "diff" -> DateArithmetic.difference(unitOf(name, DateUnit.DAY), first, last);
            case "months_to_month_end" -> DateArithmetic.monthsToMonthEnd(first, last);
            case "months_between" ->
                DateArithmetic.monthsBetween(first, arguments.get(1), arguments.size() > 2 ? last : Constants.of(true));
            case "floor", "ceil" ->
                arithmetic.round(unitOf(name, DateUnit.SECOND), arguments, operation.equals("ceil"));
            case "trunc" -> isUnit(first) ? truncate(last, first) : truncate(first, last);
            case "timediff" -> times.difference(first, last);
            case "clock" -> times.field(unitOf(name, DateUnit.HOUR), first);
            case "to_seconds" -> times.toSeconds(first);
            case "from_seconds" -> times.fromSeconds(count(first));
            case "maketime" -> times.make(first, arguments.get(1), count(last));
            case "time_format" -> times.format(first, last);
            case "date_fields" -> DateFormats.format(first, DateFormats.of(unitOf(name, DateUnit.DAY)));
            case "time_fields" -> times.format(first, DateFormats.of(unitOf(name, DateUnit.HOUR)));
            case "week", "yearweek" ->
                Weeks.number(first, arguments.size() > 1 ? last : Constants.of(0), operation.equals("yearweek"));
            case "dayname" ->
                name(
                        "isodow",
                        first,
                        Stream.of(DayOfWeek.values()).map(day -> day.getDisplayName(TextStyle.FULL, language)));
            case "monthname" ->
                name(
                        "month",
                        first,
                        Stream.of(Month.values()).map(month -> month.getDisplayName(TextStyle.FULL, language)));
            case "format" -> DateFormats.format(first, last);
            case "parse" -> DateFormats.parse(first, last);
            case "iso" -> iso(first);
            case "convert_tz" -> Zones.convert(first, arguments.get(1), last);
            case "unix_timestamp" -> epochSeconds(arguments.size() == 1 ? first : parseOrFail(first, last));
            case "to_epoch" ->
                DateArithmetic.floorDivide(
                        epochMicros(first),
                        Constants.of(unitOf(name, DateUnit.SECOND).micros()));
            case "from_epoch" -> fromEpoch(first, unitOf(name, DateUnit.SECOND));
            case "from_unixtime" -> {
                Expression moment = fromEpoch(count(first), DateUnit.SECOND);
                yield arguments.size() == 1 ? casts.text(moment) : DateFormats.format(moment, last);
            }
            default -> throw new IllegalStateException(operation);
        };
    }

    /** The unit that a function's name has beside its verb. */
    private static DateUnit unitOf(String name, DateUnit otherwise) {
        String unit = name.replaceFirst("^(add|from)_|_(add|sub|diff|floor|ceil|timestamp)$", "");
        return Objects.requireNonNullElse(DateUnit.named(unit), otherwise);
    }

    /** @param field DuckDB's function that gives the place among the names, from 1 */
    private static Expression name(String field, Expression date, Stream<String> names) {
        return Primitive.of(
                SqlType.STRING,
                "[$2*][" + field + "($1)]",
                Stream.concat(Stream.of(date), names.map(Constants::of)).toList());
    }

    private static boolean isUnit(Expression value) {
        return value.constant() instanceof String text && DateUnit.named(text) != null;
    }

    /** A number as it is, and anything else as a whole one. */
    private Expression count(Expression value) {
        return value.type().isNumber() ? value : casts.implicit(value, SqlType.BIGINT);
    }

    private Expression addTime(Expression value, Expression time, int sign) {
        return TimeFunctions.isTime(value)
                ? times.add(value, time, sign)
                : arithmetic.shift(value, DateUnit.MICROSECOND, times.micros(time), sign, TimeFunctions.digits(time));
    }

    private Expression truncate(Expression operand, Expression unitName) {
        if (unitName.isNull()) {
            return Constants.nullOf(SqlType.DATETIME);
        }
        DateUnit unit = DateUnit.named(Constants.text(unitName, "The unit of date_trunc"));
        if (unit == null || unit.isCompound()) {
            throw QueryFault.invalid(
                    "date_trunc has an unknown unit", "Use year, quarter, month, week, day, hour, minute or second.");
        }
        return arithmetic.truncate(operand, unit);
    }

    private Expression iso(Expression value) {
        if (DateArithmetic.isZoned(value)) {
            Expression instant = casts.implicit(value, SqlType.of(Kind.TIMESTAMPTZ, MAX_TIME_DIGITS));
            return Primitive.of(SqlType.STRING, "replace($1, ' ', 'T')", casts.text(instant));
        }
        String format = value.type().is(Kind.DATE) ? "%Y-%m-%d" : "%Y-%m-%dT%T.%f";
        return DateFormats.format(casts.datetime(value), Constants.of(format));
    }

    private Expression parseOrFail(Expression text, Expression format) {
        return Primitive.of(
                SqlType.datetime(MAX_TIME_DIGITS),
                "coalesce(CAST($3 AS TIMESTAMP), CASE WHEN $1 || $2 IS NOT NULL THEN error('The text ''' || left($1, 80)"
                        + " || ''' does not match the format of unix_timestamp. For NULL, read it with str_to_date') END)",
                text,
                format,
                DateFormats.parse(text, format));
    }

    private Expression epochMicros(Expression moment) {
        return DateArithmetic.isZoned(moment)
                ? Primitive.of(
                        SqlType.BIGINT,
                        "epoch_us($1)",
                        casts.implicit(moment, SqlType.of(Kind.TIMESTAMPTZ, MAX_TIME_DIGITS)))
                : Zones.toEpochMicros(casts.datetime(moment), casts.zone());
    }

    /** Fractional if the moment is, or is text with a zone. It is 0 before 1970. */
    private Expression epochSeconds(Expression moment) {
        Expression local = moment.type().is(Kind.TIMESTAMPTZ) ? moment : casts.datetime(moment);
        int digits = moment.type().isText() && DateArithmetic.isZoned(moment)
                ? MAX_TIME_DIGITS
                : local.type().precision();
        Expression micros = Primitive.of(
                SqlType.BIGINT, "CASE WHEN $1 IS NOT NULL THEN greatest($2, 0) END", local, epochMicros(moment));
        SqlType type = digits == 0 ? SqlType.BIGINT : SqlType.decimal(12 + digits, digits);
        return Primitive.of(type, digits == 0 ? "$1 // 1000000" : "CAST($1 AS DECIMAL(19,0)) * 0.000001", micros)
                .as(type);
    }

    private Expression fromEpoch(Expression number, DateUnit unit) {
        boolean fractional = !number.type().isInteger();
        Expression count = casts.explicit(number, fractional ? SqlType.decimal(24, MAX_TIME_DIGITS) : SqlType.BIGINT);
        long end =
                END_OF_CALENDAR.atStartOfDay(casts.zone()).toEpochSecond() * (DateUnit.SECOND.micros() / unit.micros());
        Expression micros = Primitive.of(
                SqlType.BIGINT,
                "CASE WHEN $1 < 0 OR $1 >= " + end + " THEN error($2) ELSE CAST($1 * " + unit.micros()
                        + " AS BIGINT) END",
                count,
                Constants.of("A Unix timestamp is out of range. Keep it within the years 1970 to 9999, counted in "
                        + unit.word() + "s"));
        return Zones.fromEpochMicros(
                micros, casts.zone(), SqlType.datetime(fractional ? MAX_TIME_DIGITS : unit.digits()));
    }
}
