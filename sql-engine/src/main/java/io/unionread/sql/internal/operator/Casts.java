package io.unionread.sql.internal.operator;

import static io.unionread.sql.type.SqlType.MAX_TIME_DIGITS;

import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.DateText;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.TimeText;
import io.unionread.sql.internal.syntax.TypeNames;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Doris's conversions, as in its default, non-strict mode: a value that cannot be converted becomes NULL. */
public final class Casts {
    private final ZoneId zone;
    private final Supplier<Instant> now;
    private final TextCasts text = new TextCasts(this);

    /** @param now asked only by a conversion that depends on it */
    public Casts(ZoneId zone, Supplier<Instant> now) {
        this.zone = zone;
        this.now = now;
    }

    public ZoneId zone() {
        return zone;
    }

    LocalDate today() {
        return LocalDate.ofInstant(now.get(), zone);
    }

    /** CAST as the user writes it. */
    public Expression explicit(Expression value, SqlType to) {
        if (to.is(Kind.TIME) && DateCasts.leavesTheDay(value, to, this)) {
            return DateCasts.timeOrSpan(value, to, this);
        }
        return cast(value, to, (leaf, type) -> {
            boolean cuts = type.isText() && type.precision() > 0 && type.precision() < TypeNames.MAX_VARCHAR_LENGTH;
            if (leaf.type().is(Kind.RAW_STRING) && type.isText() && !cuts) {
                return value.type().isNested() ? scalar(leaf, type) : leaf;
            }
            NumberCasts.checkRoomForDate(leaf.type(), type);
            Expression result = scalar(leaf, type);
            return cuts ? Primitive.of(type, "left($1, " + type.precision() + ")", result) : result;
        });
    }

    /** A conversion that the analyser adds. A number that does not fit fails the query instead of vanishing. */
    public Expression implicit(Expression value, SqlType to) {
        return cast(value, to, (leaf, type) -> {
            Expression result = scalar(leaf, type);
            boolean exact = leaf.type().isInteger() || leaf.type().is(Kind.DECIMAL);
            boolean settled = leaf.type().equals(type) || (result.constant() != null && !result.isNull());
            return exact && type.is(Kind.DECIMAL) && !settled ? leaf.as(type) : result;
        });
    }

    public List<Expression> implicit(List<Expression> values, SqlType to) {
        return values.stream().map(value -> implicit(value, to)).toList();
    }

    /** The conversion for a value being stored in a column: what does not fit fails the statement. */
    public Expression stored(Expression value, SqlColumn column) {
        Expression stored = cast(value, column.type(), (leaf, type) -> checked(leaf, scalar(leaf, type), column));
        return column.type().isNested() && value.type().isText()
                ? Call.define("stored", List.of(value, stored), both -> checked(both.get(0), both.get(1), column))
                : stored;
    }

    private Expression checked(Expression leaf, Expression result, SqlColumn column) {
        SqlType type = result.type();
        if (leaf.type().equals(type) || leaf.type().is(Kind.NULL)) {
            return result;
        }
        String length = type.isText() ? "strlen($2)" : "octet_length($2)";
        boolean bounded = (type.isText() || type.isBytes()) && type.precision() > 0;
        return Primitive.of(
                type,
                "CASE WHEN $1 IS NOT NULL AND ($2 IS NULL"
                        + (bounded ? " OR " + length + " > " + type.precision() : "")
                        + overflows(leaf.type(), type)
                        + ") THEN error(concat('The value ''', left(CAST($4 AS VARCHAR), 80), $3)) ELSE $2 END",
                leaf,
                result,
                Constants.of("' does not fit column " + column.name() + " of type " + column.type()
                        + ". Correct the value or widen the column."),
                leaf.type().isFloating() ? text.of(leaf) : leaf);
    }

    /** A further condition, if a finite value can become infinite. */
    private static String overflows(SqlType from, SqlType to) {
        return to.isFloating() && from.isText()
                ? " OR (isinf($2) AND $1 NOT ILIKE '%inf%')"
                : to.is(Kind.FLOAT) && from.is(Kind.DOUBLE) ? " OR isinf($2) <> isinf($1)" : "";
    }

    private static Expression cast(Expression value, SqlType to, BiFunction<Expression, SqlType, Expression> leaf) {
        return Call.define(Call.CAST, List.of(value), operand -> NestedCasts.convert(operand.get(0), to, leaf));
    }

    public Expression truth(Expression value) {
        return implicit(value, SqlType.BOOLEAN);
    }

    public Expression text(Expression value) {
        return implicit(value, SqlType.STRING);
    }

    /** The value as a DATE or a DATETIME, whichever keeps all of it. */
    public Expression dated(Expression value) {
        SqlType type = value.type();
        DateText spelled = Constants.spelledDate(value);
        if (spelled != null) {
            return implicit(value, spelled.type());
        } else if (type.isDated()) {
            return type.is(Kind.DATE) ? value : implicit(value, SqlType.datetime(type.precision()));
        } else if (type.is(Kind.TIME) || TimeText.isSpan(type)) {
            return implicit(value, SqlType.datetime(type.is(Kind.TIME) ? type.precision() : TimeText.digitsOf(type)));
        }
        return implicit(value, SqlType.datetime(type.isInteger() || value.constant() != null ? 0 : MAX_TIME_DIGITS));
    }

    /** The value as a DATETIME with the digits that it has. */
    public Expression datetime(Expression value) {
        Expression dated = dated(value);
        return implicit(dated, SqlType.datetime(dated.type().precision()));
    }

    /** The value as a number, in the type that Doris calculates with. */
    public Expression number(Expression value) {
        SqlType type = value.type();
        if (type.isNumber()) {
            return value;
        }
        boolean tiny = type.is(Kind.NULL) || type.is(Kind.BOOLEAN);
        return implicit(value, tiny ? SqlType.TINYINT : type.isDated() ? SqlType.BIGINT : SqlType.DOUBLE);
    }

    public static QueryFault impossible(SqlType from, SqlType to) {
        String remedy = "Use a value of that type.";
        if (from.isSketch()) {
            remedy = "Read it with "
                    + switch (from.kind()) {
                        case HLL -> "hll_cardinality.";
                        case QUANTILE_STATE -> "quantile_percent.";
                        default -> "bitmap_count or bitmap_to_string.";
                    };
        } else if (to.isSketch()) {
            remedy = "Make one with "
                    + switch (to.kind()) {
                        case HLL -> "hll_hash.";
                        case QUANTILE_STATE -> "to_quantile_state.";
                        default -> "to_bitmap or bitmap_hash.";
                    };
        }
        return QueryFault.invalid("Cannot convert " + from + " to " + to, remedy);
    }

    private Expression scalar(Expression value, SqlType to) {
        SqlType from = value.type();
        if (from.equals(to)) {
            return value;
        } else if (value.isNull()) {
            return Constants.nullOf(to);
        } else if (from.is(Kind.NULL)) {
            return value.as(to);
        } else if (from.isSketch() || to.isSketch()) {
            throw impossible(from, to);
        } else if (to.isText()) {
            return text.of(value).retyped(to);
        } else if (to.isBytes()) {
            return from.isBytes() ? value.retyped(to) : Primitive.of(to, "encode($1)", text.of(value));
        } else if (from.isBytes()) {
            return scalar(text.of(value), to);
        } else if (to.is(Kind.VARIANT)) {
            return new VariantCasts(this).of(value);
        } else if (from.isDocument() && !to.isNested() && !to.is(Kind.JSON)) {
            return to.isNumber() || to.is(Kind.BOOLEAN)
                    ? new VariantCasts(this).number(value, to)
                    : scalar(text.of(value), to);
        } else if (to.is(Kind.JSON)) {
            return from.isText() ? JsonText.parse(value) : new JsonText(this).of(value);
        } else if (from.isNested() || to.isNested()) {
            throw impossible(from, to);
        } else if (to.isDated()) {
            return toDated(DateCasts.prepare(value, to, this), to);
        } else if (to.is(Kind.TIME)) {
            return from.isText() || from.isNumber() ? DateCasts.time(text.of(value), to) : toTime(value, to);
        }
        return NumberCasts.of(TimeText.isSpan(from) ? DateCasts.timeMicros(value, this) : value, to);
    }

    private Expression toDated(Expression value, SqlType to) {
        SqlType from = value.type();
        SqlType finest = SqlType.datetime(MAX_TIME_DIGITS);
        if (from.is(Kind.BOOLEAN)) {
            throw impossible(from, to);
        } else if (from.is(Kind.TIMESTAMPTZ)) {
            Expression micros = Primitive.of(SqlType.BIGINT, "epoch_us($1)", value);
            ZoneId clock = to.is(Kind.TIMESTAMPTZ) ? ZoneOffset.UTC : zone;
            return to.is(Kind.TIMESTAMPTZ) && to.precision() >= from.precision()
                    ? value.retyped(to)
                    : fromClock(Zones.fromEpochMicros(micros, clock, SqlType.datetime(from.precision())), clock, to);
        } else if (from.isDated()) {
            return fromClock(value, zone, to);
        } else if (value.constant() != null) {
            DateText spelled = Constants.spelledDate(value);
            if (spelled == null) {
                return Constants.nullOf(to);
            }
            ZoneId clock = to.is(Kind.TIMESTAMPTZ) && spelled.offset() != null ? spelled.offset() : zone;
            return fromClock(Constants.dated(spelled.in(clock), to.is(Kind.DATE) ? to : finest), clock, to);
        }
        return fromClock(DateCasts.parse(text.of(value), zone), zone, to);
    }

    /** From a DATE or DATETIME, which is a clock time in the given zone. */
    private static Expression fromClock(Expression value, ZoneId clock, SqlType to) {
        if (to.is(Kind.TIMESTAMPTZ)) {
            Expression local = fromClock(value, clock, SqlType.datetime(to.precision()));
            return Primitive.of(to, "make_timestamptz($1)", Zones.toEpochMicros(local, clock));
        } else if (value.constant() instanceof LocalDateTime moment) {
            return DateCasts.rounded(moment, to);
        } else if (value.type().kind() != to.kind()) {
            return value.as(to);
        } else if (to.precision() >= value.type().precision()) {
            return value.retyped(to);
        }
        return DateCasts.rounded(value, to);
    }

    private Expression toTime(Expression value, SqlType to) {
        SqlType from = value.type();
        if (from.is(Kind.TIME) && from.precision() <= to.precision()) {
            return value.retyped(to);
        } else if (from.isNumber() || from.is(Kind.BOOLEAN)) {
            throw impossible(from, to);
        }
        Expression time = from.isDated() ? datetime(value).as(to) : Primitive.of(to, "TRY_CAST($1 AS TIME)", value);
        if (to.precision() == MAX_TIME_DIGITS) {
            return time;
        }
        Expression today = Primitive.of(SqlType.datetime(MAX_TIME_DIGITS), "DATE '2000-01-01' + $1", time);
        return fromClock(today, zone, SqlType.datetime(to.precision())).as(to);
    }
}
