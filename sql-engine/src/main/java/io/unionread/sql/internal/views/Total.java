package io.unionread.sql.internal.views;

import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.type.SqlType;
import java.util.List;
import java.util.Locale;

/**
 * One running total of each group.
 *
 * @param value what it is a total of
 * @param column where it is stored
 */
record Total(Kind kind, Symbol value, Symbol column) {
    enum Kind {
        /** Of the values that are not NULL. */
        COUNT,
        SUM,
        /** The sum of the magnitudes of the floats that are there. */
        MASS,
        /** The same, of all floats that have ever come or gone. It bounds the trace that those have left in a sum. */
        CHURN,
        MIN,
        MAX;

        SqlType type(SqlType ofValue) {
            return switch (this) {
                case COUNT -> SqlType.BIGINT;
                case MIN, MAX -> ofValue;
                default ->
                    ofValue.isFloating()
                            ? SqlType.DOUBLE
                            : ofValue.is(SqlType.Kind.LARGEINT)
                                    ? ofValue
                                    : SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, ofValue.scale());
            };
        }
    }

    /** Those that a sum or an average of this type is kept as. */
    static List<Kind> ofSum(SqlType type) {
        return type.isFloating() ? List.of(Kind.COUNT, Kind.SUM, Kind.MASS, Kind.CHURN) : List.of(Kind.COUNT, Kind.SUM);
    }

    boolean isExtreme() {
        return kind == Kind.MIN || kind == Kind.MAX;
    }

    /** Whether a value that is taken away can leave it wrong. */
    boolean isFragile() {
        return isExtreme() || kind == Kind.CHURN;
    }

    /** From rows that each count once. */
    AggregateCall ofRows() {
        return switch (kind) {
            case COUNT -> PlanBuilder.aggregate("count", column.type(), value);
            case MASS, CHURN -> combining(magnitude());
            default -> combining(value);
        };
    }

    /** What one row with a weight adds to it. */
    Expression share(Symbol weight) {
        return switch (kind) {
            case COUNT ->
                PlanBuilder.call("count", column.type(), "CASE WHEN $1 IS NULL THEN 0 ELSE $2 END", value, weight);
            case SUM -> PlanBuilder.call("*", column.type(), "CAST($1 AS $T) * $2", value, weight);
            case MASS -> PlanBuilder.call("*", column.type(), "$1 * $2", magnitude(), weight);
            case CHURN -> PlanBuilder.call("*", column.type(), "$1 * abs($2)", magnitude(), weight);
            case MIN, MAX -> PlanBuilder.call("if_added", column.type(), "CASE WHEN $2 > 0 THEN $1 END", value, weight);
        };
    }

    /** The value of a row that is taken away, and NULL for any other. */
    Expression removed(Symbol weight) {
        return PlanBuilder.call("if_removed", value.type(), "CASE WHEN $2 < 0 THEN $1 END", value, weight);
    }

    private Expression magnitude() {
        return PlanBuilder.call("abs", SqlType.DOUBLE, "abs(CAST($1 AS DOUBLE))", value);
    }

    /** Of several such totals, or shares of one. */
    AggregateCall combining(Expression totals) {
        return PlanBuilder.aggregate(isExtreme() ? kind.name().toLowerCase(Locale.ROOT) : "sum", column.type(), totals);
    }
}
