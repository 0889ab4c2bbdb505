package io.unionread.sql.internal.function;

import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.DateText;
import io.unionread.sql.internal.syntax.DateUnit;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Adds units to dates, counts the units between them, and rounds them. The result keeps the argument's type. */
final class DateArithmetic {
    private static final Expression CALENDAR_START = Constants.of(LocalDateTime.of(1, 1, 1, 0, 0));
    private static final Expression MONTH_WIDTH = Constants.of(32 * DateUnit.DAY.micros());
    private static final int LAST_YEAR = 9999;

    private final Casts casts;

    DateArithmetic(Casts casts) {
        this.casts = casts;
    }

    /** Whether it is a TIMESTAMPTZ, or a literal with a zone, which Doris takes for one. */
    static boolean isZoned(Expression value) {
        DateText spelled = Constants.spelledDate(value);
        return value.type().is(Kind.TIMESTAMPTZ) || (spelled != null && spelled.offset() != null);
    }

    /** @param amount text for a compound unit */
    Expression add(Expression operand, DateUnit unit, Expression amount, int sign) {
        Expression count = amount;
        if (unit.isCompound()) {
            count = amount.constant() instanceof String text
                    ? Constants.of(unit.count(text))
                    : Primitive.of(SqlType.BIGINT, "interval_count($1, '" + unit.name() + "')", amount);
        }
        return shift(operand, unit, count, sign, unit.digits() > 0 ? MAX_TIME_DIGITS : 0);
    }

    /** @param digits the fewest that the result has */
    Expression shift(Expression operand, DateUnit unit, Expression count, int sign, int digits) {
        Expression date = casts.dated(operand);
        SqlType type = date.type().is(Kind.DATE) && unit.isWholeDays()
                ? SqlType.DATE
                : SqlType.datetime(Math.max(date.type().precision(), digits));
        String step = (sign > 0 ? " + " : " - ") + interval(unit, "$2");
        if (isZoned(operand)) {
            // Doris counts days and months in UTC.
            SqlType zoned = SqlType.of(Kind.TIMESTAMPTZ, type.precision());
            Expression utc = Primitive.of(
                    SqlType.datetime(type.precision()),
                    "make_timestamp(epoch_us($1))" + step,
                    casts.implicit(operand, zoned),
                    count);
            return Primitive.of(zoned, "make_timestamptz(epoch_us($1))", inCalendar(utc));
        } else if (date.constant() instanceof LocalDateTime moment && count.constant() instanceof BigDecimal number) {
            return Constants.dated(plus(moment, unit, number.longValue() * sign), type);
        }
        return inCalendar(Primitive.of(type, "$1" + step, date, count)).as(type);
    }

    /** Fails outside the years 0 to 9999. With error(), which is volatile, DuckDB would not join by the result. */
    private static Expression inCalendar(Expression moment) {
        return Primitive.of(
                moment.type(),
                "CASE WHEN $1 < TIMESTAMP '10000-01-01' AND $1 >= TIMESTAMP '0000-01-01' THEN $1"
                        + " WHEN $1 IS NOT NULL THEN make_timestamp(out_of_calendar(epoch_us($1))) END",
                moment);
    }

    private static LocalDateTime plus(LocalDateTime moment, DateUnit unit, long count) {
        double years =
                Math.abs((double) count) * (unit.months() / 12.0 + unit.micros() / (366.0 * DateUnit.DAY.micros()));
        LocalDateTime result = years > LAST_YEAR + 1
                ? LocalDateTime.MAX
                : moment.plusMonths(count * unit.months()).plus(count * unit.micros(), ChronoUnit.MICROS);
        if (result.getYear() < 0 || result.getYear() > LAST_YEAR) {
            throw DateText.outOfRange();
        }
        return result;
    }

    private static String interval(DateUnit unit, String count) {
        return unit.months() > 0
                ? "to_months(CAST(" + count + " * " + unit.months() + " AS INTEGER))"
                : "to_microseconds(CAST(" + count + " AS BIGINT) * " + unit.micros() + ")";
    }

    /** Whole units from the second moment to the first. A month is complete on the same day and time of day. */
    static Expression difference(DateUnit unit, Expression end, Expression start) {
        return unit.months() == 0
                ? Primitive.of(SqlType.BIGINT, "(epoch_us($1) - epoch_us($2)) // " + unit.micros(), end, start)
                : Primitive.of(
                        SqlType.BIGINT, "($1 - $2) // $3 // " + unit.months(), place(end), place(start), MONTH_WIDTH);
    }

    /** Whole months, of which one is also complete on the last day of a month that is too short for its first day. */
    static Expression monthsToMonthEnd(Expression end, Expression start) {
        return Primitive.of(
                SqlType.BIGINT,
                "$3 + CASE WHEN $1 > $2 AND $2 + to_months(CAST($3 + 1 AS INTEGER)) <= $1 THEN 1"
                        + " WHEN $1 < $2 AND $1 + to_months(CAST(1 - $3 AS INTEGER)) <= $2 THEN -1 ELSE 0 END",
                end,
                start,
                difference(DateUnit.MONTH, end, start));
    }

    /** With a fraction for the days, of which a month has 31, unless both dates end their months. */
    static Expression monthsBetween(Expression end, Expression start, Expression rounded) {
        Expression months = Primitive.of(
                SqlType.DOUBLE,
                "(year($1) - year($2)) * 12 + month($1) - month($2)"
                        + " + CASE WHEN $1 = last_day($1) AND $2 = last_day($2) THEN 0 ELSE (day($1) - day($2)) / 31 END",
                end,
                start);
        return Primitive.of(SqlType.DOUBLE, "CASE WHEN $2 THEN round($1, 8) WHEN NOT $2 THEN $1 END", months, rounded);
    }

    /** A number for a moment, on a scale where all months are equally wide. */
    private static Expression place(Expression moment) {
        return Primitive.of(
                SqlType.BIGINT,
                "(year($1) * 12 + month($1)) * $2 + epoch_us($1) - epoch_us(date_trunc('month', $1))",
                moment,
                MONTH_WIDTH);
    }

    Expression truncate(Expression operand, DateUnit unit) {
        Expression date = dateOrDatetime(operand);
        Expression start = Primitive.of(date.type(), "CAST(date_trunc('" + unit.word() + "', $1) AS $T)", date);
        return isZoned(operand) ? inSessionZone(start) : start;
    }

    /** The start or end of a period. The arguments after the date are its length, its origin, or both. */
    Expression round(DateUnit unit, List<Expression> arguments, boolean up) {
        Expression date = dateOrDatetime(arguments.get(0));
        Expression period = Constants.of(1);
        Expression origin = CALENDAR_START;
        boolean zoned = isZoned(arguments.get(0));
        boolean days = date.type().is(Kind.DATE) && unit.isWholeDays();
        for (int i = 1; i < arguments.size(); i++) {
            Expression argument = arguments.get(i);
            boolean isPeriod = arguments.size() == 2
                    ? Constants.numberIfSpelled(argument).type().isNumber() && !spellsOrigin(argument)
                    : i == 1;
            if (isPeriod) {
                period = positive(casts.implicit(argument, SqlType.INT));
            } else {
                origin = casts.datetime(argument);
                zoned &= isZoned(argument);
                days &= casts.dated(argument).type().is(Kind.DATE);
            }
        }
        SqlType type = days
                ? SqlType.DATE
                : SqlType.datetime(
                        Math.max(date.type().precision(), origin.type().precision()));
        Expression length =
                Primitive.of(SqlType.BIGINT, "CAST($1 AS BIGINT) * " + (unit.months() + unit.micros()), period);
        Expression result = boundary(casts.datetime(date), length, origin, unit.months() > 0, up);
        if (up) {
            result = inCalendar(result);
        }
        return zoned ? inSessionZone(result.as(type)) : result.as(type);
    }

    private static boolean spellsOrigin(Expression argument) {
        return argument.type().isText() && Constants.spelledDate(argument) != null;
    }

    /** @param length in months or in microseconds */
    private static Expression boundary(
            Expression moment, Expression length, Expression origin, boolean months, boolean up) {
        if (!months) {
            // The end of a period is the start of the one that holds the moment a period, less a microsecond, later.
            String later = up ? "$1 + to_microseconds($2 - 1)" : "$1";
            return Primitive.of(
                    moment.type(), "time_bucket(to_microseconds($2), " + later + ", $3)", moment, length, origin);
        }
        Expression distance = Primitive.of(SqlType.BIGINT, up ? "$2 - $1" : "$1 - $2", place(moment), place(origin));
        Expression periods = floorDivide(floorDivide(distance, MONTH_WIDTH), length);
        return Primitive.of(
                moment.type(),
                "$1 " + (up ? "-" : "+") + " to_months(CAST($2 * $3 AS INTEGER))",
                origin,
                periods,
                length);
    }

    static Expression floorDivide(Expression number, Expression positive) {
        return Primitive.of(SqlType.BIGINT, "CASE WHEN $1 < 0 THEN $1 - $2 + 1 ELSE $1 END // $2", number, positive);
    }

    private static Expression positive(Expression period) {
        String problem = "The period is out of range";
        String remedy = "Make it 1 or more.";
        if (period.constant() instanceof BigDecimal number) {
            if (number.signum() <= 0) {
                throw QueryFault.invalid(problem, remedy);
            }
            return period;
        }
        return Primitive.of(
                SqlType.INT,
                "CASE WHEN $1 < 1 THEN error($2) ELSE $1 END",
                period,
                Constants.of(problem + ". " + remedy));
    }

    /** Text is a DATETIME here even if it has no time. */
    private Expression dateOrDatetime(Expression value) {
        return value.type().is(Kind.DATE) ? value : casts.datetime(value);
    }

    private Expression inSessionZone(Expression local) {
        return casts.implicit(local, SqlType.of(Kind.TIMESTAMPTZ, local.type().precision()));
    }
}
