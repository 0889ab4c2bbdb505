package io.unionread.sql.internal.operator;

import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import com.google.common.math.LongMath;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.DateText;
import io.unionread.sql.internal.syntax.DateUnit;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.TimeText;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Reads text and numbers as {@link DateText} and {@link TimeText} do. */
public final class DateCasts {
    private static final SqlType FINEST = SqlType.datetime(MAX_TIME_DIGITS);
    private static final LocalDateTime END_OF_CALENDAR = LocalDateTime.of(10_000, 1, 1, 0, 0);
    private static final String USUAL = "\\d{4}-\\d\\d-\\d\\d([ T]([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,6})?)?";
    private static final String BEYOND_A_DAY = "A TIME is negative, or a day or more";
    private static final String USE_SECONDS = "Keep it as text, or use time_to_sec.";

    private DateCasts() {}

    static Expression parse(Expression text, ZoneId zone) {
        return read(text, Primitive.of(SqlType.BIGINT, "read_datetime($1, $2)", text, Constants.of(zone.getId())));
    }

    /**
     * The value as a date where it is not read like text for a DATETIME; otherwise unchanged. A DATE takes no notice of
     * a zone or of rounding, and a number may lack its first zeros. A time counts from the start of today.
     */
    static Expression prepare(Expression value, SqlType to, Casts casts) {
        boolean number = value.type().isNumber();
        if (value.type().is(Kind.TIME) || TimeText.isSpan(value.type())) {
            return Primitive.of(
                    FINEST,
                    "$1 + to_microseconds($2)",
                    Constants.of(casts.today().atStartOfDay()),
                    timeMicros(value, casts));
        } else if (!number && !(value.type().isText() && to.is(Kind.DATE))) {
            return value;
        } else if (value.constant() != null && !(value.constant() instanceof Double real && real != Math.rint(real))) {
            DateText spelled = Constants.spelledDate(value);
            return spelled == null || number ? value : Constants.dated(spelled.local(), to);
        }
        // The shortest text of a DOUBLE leaves out digits of the second.
        Expression text = value.type().isFloating()
                ? Primitive.of(SqlType.STRING, "printf('%.7f', $1)", value)
                : casts.text(value);
        return read(
                text,
                to.is(Kind.DATE)
                        ? Primitive.of(SqlType.BIGINT, "read_date($1, $2)", text, Constants.of(number))
                        : Primitive.of(SqlType.BIGINT, "read_date_number($1)", text));
    }

    /**
     * DuckDB reads only the usual forms, since it would also take words such as 'epoch', ignore trailing text and drop
     * an offset.
     */
    private static Expression read(Expression text, Expression otherwise) {
        return Primitive.of(
                FINEST,
                "CASE WHEN regexp_full_match($1, $2) THEN TRY_CAST($1 AS TIMESTAMP)"
                        + " WHEN regexp_full_match($1, '\\d{8}') THEN try_strptime($1, '%Y%m%d')"
                        + " ELSE make_timestamp($3) END",
                text,
                Constants.of(USUAL),
                otherwise);
    }

    /** A constant with the digits of this type. NULL if that takes it beyond the year 9999. */
    static Expression rounded(LocalDateTime moment, SqlType to) {
        Expression rounded = Constants.dated(moment, to);
        return rounded.constant() instanceof LocalDateTime result && result.isBefore(END_OF_CALENDAR)
                ? rounded
                : Constants.nullOf(to);
    }

    /** A DATETIME with fewer digits. NULL if that takes it beyond the year 9999. */
    static Expression rounded(Expression moment, SqlType to) {
        long step = LongMath.pow(10, MAX_TIME_DIGITS - to.precision());
        // Moved so that the end of the calendar is where a DECIMAL overflows. A CASE would read the moment twice.
        long shift = LongMath.pow(10, 18) - END_OF_CALENDAR.toEpochSecond(ZoneOffset.UTC) * DateUnit.SECOND.micros();
        return Primitive.of(
                to,
                "make_timestamp(CAST(TRY_CAST(epoch_us($1) + %d AS DECIMAL(18,0)) AS BIGINT) // %d * %d - %d)"
                        .formatted(shift + step / 2, step, step, shift),
                moment);
    }

    /** Whether it is a constant that stands for a time which only a span can hold. */
    static boolean leavesTheDay(Expression value, SqlType to, Casts casts) {
        if (value.constant() == null
                || !(value.type().isNumber() || value.type().isText())) {
            return false;
        }
        String text = value.constant() instanceof Double real && Double.isFinite(real)
                ? BigDecimal.valueOf(real).toPlainString()
                : String.valueOf(casts.text(value).constant());
        TimeText time = TimeText.parse(text, to.precision());
        return time != null && time.timeOfDay() == null;
    }

    /** Text as a TIME. What only Doris's TIME can hold fails the query. */
    static Expression time(Expression text, SqlType to) {
        if (text.constant() instanceof String constant) {
            TimeText spelled = TimeText.parse(constant, to.precision());
            if (spelled == null) {
                return Constants.nullOf(to);
            }
            LocalTime time = spelled.timeOfDay();
            if (time == null) {
                throw QueryFault.invalid(BEYOND_A_DAY, USE_SECONDS);
            }
            return new Constant(time, to);
        }
        return Primitive.of(
                to,
                "CASE WHEN $1 NOT BETWEEN 0 AND " + (DateUnit.DAY.micros() - 1)
                        + " THEN error($2) ELSE CAST(make_timestamp($1) AS TIME) END",
                timeMicros(text, to.precision()),
                Constants.of(BEYOND_A_DAY + ". " + USE_SECONDS));
    }

    /** CAST to TIME where a span may stand for it, so that the value can leave the day. */
    public static Expression timeOrSpan(Expression value, SqlType to, Casts casts) {
        if (!value.type().isText() && !value.type().isNumber()) {
            return casts.explicit(value, to);
        }
        return Call.define(
                Call.CAST,
                List.of(casts.text(value)),
                text -> span(timeMicros(text.get(0), to.precision()), to.precision()));
    }

    /** Microseconds as a span, held to the range of Doris's TIME. */
    public static Expression span(Expression micros, int digits) {
        return Primitive.of(
                TimeText.span(digits),
                "time_text(CAST(CASE WHEN abs($1) > $2 THEN sign($1) * $2 ELSE $1 END AS BIGINT), " + digits + ")",
                micros,
                Constants.of(TimeText.MAX_MICROS));
    }

    /** A span as its microseconds, by which it is sorted and added up. Other values stay as they are. */
    public static Expression measured(Expression value) {
        return TimeText.isSpan(value.type())
                ? Call.define(Call.CAST, List.of(value), span -> timeMicros(span.get(0), MAX_TIME_DIGITS))
                : value;
    }

    /** The microseconds of a TIME, of what can be cast to one, or of a date's time of day. */
    public static Expression timeMicros(Expression value, Casts casts) {
        if (value.type().isDated()) {
            return Primitive.of(SqlType.BIGINT, "epoch_us(CAST($1 AS TIME))", casts.datetime(value));
        }
        return value.type().is(Kind.TIME)
                ? Primitive.of(SqlType.BIGINT, "epoch_us($1)", value)
                : timeMicros(casts.text(value), MAX_TIME_DIGITS);
    }

    private static Expression timeMicros(Expression text, int digits) {
        return Primitive.of(SqlType.BIGINT, "read_time($1, " + digits + ")", text);
    }
}
