package io.unionread.sql.internal.operator;

import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.InList;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons, IN and BETWEEN. A constant takes the type of what it is compared with whenever that is exact, so that a
 * column stays bare and its filter can prune.
 */
public final class Comparisons {
    private static final int MAX_REPEATED_NODES = 100;

    private final Casts casts;

    public Comparisons(Casts casts) {
        this.casts = casts;
    }

    public Expression compare(Operator operator, Expression left, Expression right) {
        if (left.constant() != null
                && (right.constant() == null || left.type().isText())
                && !right.type().isText()) {
            return compare(operator.mirrored(), right, left);
        }
        Expression fitted = fit(right, left.type());
        Optional<Operator> atFloor = operator.againstFloor();
        Expression below = atFloor.isEmpty() ? null : floor(fitted, left.type());
        if (below != null) {
            return new Comparison(atFloor.orElseThrow(), left, below);
        }
        List<Expression> aligned = align(List.of(left, fitted));
        SqlType type = aligned.get(0).type();
        return atFloor.isPresent() && (type.is(Kind.ARRAY) || type.is(Kind.STRUCT))
                ? Call.define(
                        operator.name().toLowerCase(Locale.ROOT),
                        aligned,
                        both -> new Comparison(operator, nullsFirst(both.get(0)), nullsFirst(both.get(1))))
                : new Comparison(operator, aligned.get(0), aligned.get(1));
    }

    /**
     * What DuckDB must sort by to give Doris's order of this value. Values that need no help stay as they are.
     *
     * @param nullIsLeast whether a NULL element or field is less than any other, or else greater
     */
    public static Expression sortKey(Expression value, boolean nullIsLeast) {
        SqlType type = Types.ordered(value).type();
        return nullIsLeast && type.isNested()
                ? Call.define("nulls_first", List.of(value), of -> nullsFirst(of.get(0)))
                : DateCasts.measured(value);
    }

    /** A value that DuckDB orders as Doris does this one. In DuckDB, a NULL element or field is the greatest. */
    private static Expression nullsFirst(Expression value) {
        if (value.type().is(Kind.MAP)) {
            return nullsFirst(NestedCasts.entries(value));
        } else if (value.type().is(Kind.ARRAY)) {
            return NestedCasts.transform(value, element -> flagged(List.of(element)));
        } else if (!value.type().is(Kind.STRUCT)) {
            return value;
        }
        return NestedCasts.once(value, struct -> {
            Expression fields =
                    flagged(IntStream.range(0, struct.type().children().size())
                            .mapToObj(i -> NestedCasts.field(struct, i))
                            .toList());
            return Primitive.of(fields.type(), "CASE WHEN $1 IS NOT NULL THEN $2 END", struct, fields);
        });
    }

    /** A struct that has, before each of the values, whether it is there. */
    private static Expression flagged(List<Expression> values) {
        List<Expression> fields = values.stream()
                .flatMap(
                        value -> Stream.of(Primitive.of(SqlType.BOOLEAN, "($1 IS NOT NULL)", value), nullsFirst(value)))
                .toList();
        List<SqlColumn> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> new SqlColumn("f" + i, fields.get(i).type()))
                .toList();
        return NestedCasts.struct(SqlType.struct(columns), fields);
    }

    public Expression between(Expression operand, Expression low, Expression high) {
        Function<List<Expression>, Expression> both = values -> Expression.and(List.of(
                compare(Operator.AT_LEAST, values.get(0), values.get(1)),
                compare(Operator.AT_MOST, values.get(0), values.get(2))));
        // Two comparisons can prune and be the condition of a join, but nested ones would double at each level.
        boolean simple = !operand.hasMoreNodesThan(MAX_REPEATED_NODES) && !operand.mustRunOnce();
        return simple
                ? both.apply(List.of(operand, low, high))
                : Call.define("between", List.of(operand, low, high), both);
    }

    /** Whether the first value is among the others. */
    public Expression in(List<Expression> values) {
        return new InList(align(values));
    }

    /** Brings a value and those that it is compared with to one type. */
    public List<Expression> align(List<Expression> values) {
        SqlType first = values.get(0).type();
        List<Expression> fitted = new ArrayList<>(values.subList(0, 1));
        SqlType type = first;
        for (Expression value : values.subList(1, values.size())) {
            Expression other = fit(value, first);
            fitted.add(other);
            type = Types.compared(type, other.type());
        }
        return casts.implicit(fitted, type);
    }

    /** A constant in the given type if that is exact, or else in the type that it spells. */
    private Expression fit(Expression value, SqlType type) {
        Expression spelled = value;
        if (value.isNull()) {
            return Constants.nullOf(type);
        } else if (type.isNumber() || type.is(Kind.BOOLEAN)) {
            spelled = type.isInteger() ? Constants.exactIfPossible(value) : Constants.numberIfSpelled(value);
        } else if (type.isDated()
                && value.constant() != null
                && (value.type().isText() || value.type().isNumber())) {
            if (Constants.spelledDate(value) == null) {
                throw QueryFault.invalid(
                        ExpressionText.of(value) + " is compared with a " + type + ", and is not a valid date",
                        "Write it as '2026-03-09' or '2026-03-09 08:00:00', or test for NULL with IS NULL.");
            }
            spelled = type.is(Kind.TIMESTAMPTZ) ? value : casts.dated(value);
        }
        Expression exact = null;
        if (spelled.constant() instanceof LocalDateTime moment && type.is(Kind.DATE)) {
            exact = moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? Constants.dated(moment, type) : null;
        } else if (spelled.constant() instanceof BigDecimal number && !type.isFloating()) {
            exact = exactly(number, type);
        } else if (spelled.constant() instanceof Number number
                && type.is(Kind.FLOAT)
                && (value.type().isText() || number.floatValue() == number.doubleValue())) {
            // So '1.2' finds the FLOAT 1.2, which the number 1.2 does not.
            exact = Constants.floating(number.doubleValue(), type);
        }
        return exact == null ? spelled : exact;
    }

    private static @Nullable Expression exactly(BigDecimal number, SqlType type) {
        if (type.is(Kind.BOOLEAN)) {
            return number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0
                    ? Constants.of(number.signum() > 0)
                    : null;
        }
        return type.isNumber() ? Constants.exact(number, type) : null;
    }

    /** For a constant that falls between two values of the type, the lower of them. */
    private static @Nullable Expression floor(Expression value, SqlType type) {
        if (value.type().equals(type)) {
            return null;
        } else if (value.constant() instanceof LocalDateTime moment && type.is(Kind.DATE)) {
            return Constants.dated(moment, type);
        } else if (value.constant() instanceof BigDecimal number && (type.isInteger() || type.is(Kind.DECIMAL))) {
            return Constants.exact(number.setScale(type.scale(), RoundingMode.FLOOR), type);
        }
        return null;
    }
}
