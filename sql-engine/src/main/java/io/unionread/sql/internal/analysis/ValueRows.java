package io.unionread.sql.internal.analysis;

import com.google.common.collect.Lists;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a VALUES, whose values can have another type in each row. */
final class ValueRows {
    private static final int MANY_ROWS = 16;

    private final Analysis analysis;
    private final List<List<Expression>> rows = new ArrayList<>();
    private final List<SqlColumn> columns = new ArrayList<>();

    ValueRows(QueryAnalyser queries, QueryNode.Values values, @Nullable Scope outer) {
        this.analysis = queries.analysis();
        ExpressionAnalyser expressions = new ExpressionAnalyser(
                queries, new Scope(List.of(), outer, Map.of(), analysis.symbols()), Clause.plain("VALUES"));
        values.rows().forEach(row -> {
            rows.add(expressions.values(row));
            QueryAnalyser.checkWidth(rows.get(0).size(), row.size());
        });
    }

    static void checkFits(int values, List<SqlColumn> targets) {
        if (values != targets.size()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "The statement gives " + values + " values a row for " + targets.size()
                            + " columns. Give one value for each column, or list the columns to fill.");
        }
    }

    /** As a query. */
    Relation inCommonTypes() {
        for (int i = 0; i < rows.get(0).size(); i++) {
            addColumn(nextTypes().stream().reduce(SqlType.NULL, Types::common));
        }
        return new Relation.Values(analysis.symbols().newSymbols(columns), rows);
    }

    /** As the source of an INSERT. What is stored for a value does not depend on the other rows. */
    Relation into(List<SqlColumn> targets) {
        checkFits(rows.get(0).size(), targets);
        for (SqlColumn target : targets) {
            SqlType carrier = carrier(nextTypes(), target.type());
            if (carrier == null) {
                addColumn(target.type(), value -> analysis.casts().stored(value, target));
            } else {
                addColumn(carrier);
            }
        }
        // DuckDB takes far longer to plan a value than to read it.
        return rows.size() >= MANY_ROWS && rows.stream().allMatch(ValueRows::arePlain)
                ? analysis.symbols()
                        .scan(
                                analysis.environment()
                                        .rows(
                                                columns,
                                                rows.stream()
                                                        .map(row -> row.stream()
                                                                .<@Nullable Object>map(ValueRows::plain)
                                                                .toList())
                                                        .toList()),
                                analysis.symbols().newSymbols(columns))
                : new Relation.Values(analysis.symbols().newSymbols(columns), rows);
    }

    private Set<SqlType> nextTypes() {
        Set<SqlType> types = new LinkedHashSet<>();
        rows.forEach(row -> types.add(row.get(columns.size()).type()));
        return types;
    }

    private void addColumn(SqlType type) {
        addColumn(
                type,
                value -> value.type().equals(type) ? value : analysis.casts().implicit(value, type));
    }

    private void addColumn(SqlType type, UnaryOperator<Expression> conversion) {
        int position = columns.size();
        rows.forEach(row -> row.set(position, conversion.apply(row.get(position))));
        columns.add(new SqlColumn("col" + (position + 1), type));
    }

    /** A type through which values of all these reach the target as they would by themselves, or null if none is known. */
    private static @Nullable SqlType carrier(Set<SqlType> given, SqlType target) {
        List<SqlType> types =
                given.stream().filter(type -> !type.is(SqlType.Kind.NULL)).toList();
        Predicate<Predicate<SqlType>> all = test -> types.stream().allMatch(test);
        if (types.size() <= 1
                || all.test(SqlType::isText)
                || all.test(type -> type.isInteger() || (type.is(SqlType.Kind.BOOLEAN) && !target.isNested()))
                || (target.isDated() && all.test(type -> type.is(SqlType.Kind.DATETIME)))) {
            return types.stream().reduce(SqlType.NULL, Types::common);
        } else if (target.isFloating() && all.test(SqlType::isNumber)) {
            return SqlType.DOUBLE;
        } else if (target.isNumber() && all.test(ValueRows::isExact)) {
            SqlType common = types.stream().reduce(SqlType.NULL, Types::common);
            return all.test(type -> Types.holdsAll(common, type)) ? common : null;
        } else if ((target.isText() || target.isNumber()) && all.test(type -> type.isText() || isExact(type))) {
            return SqlType.STRING;
        } else if (target.is(SqlType.Kind.ARRAY) && all.test(type -> type.is(SqlType.Kind.ARRAY))) {
            SqlType element =
                    carrier(new LinkedHashSet<>(Lists.transform(types, type -> type.child(0))), target.child(0));
            return element == null ? null : SqlType.array(element);
        }
        return null;
    }

    private static boolean isExact(SqlType type) {
        return type.isNumber() && !type.isFloating();
    }

    private static boolean arePlain(List<Expression> values) {
        for (Expression value : values) {
            Expression array = arrayOf(value);
            if (array == null
                    ? !(value instanceof Constant) || value.constant() instanceof byte[]
                    : !arePlain(array.children())) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Object plain(Expression value) {
        Expression array = arrayOf(value);
        return array != null
                ? array.children().stream().map(ValueRows::plain).toList()
                : value.isNull()
                        ? null
                        : value.constant() instanceof BigDecimal number ? number.toPlainString() : value.constant();
    }

    /** An array that is written out, also if it is widened to the numbers of the other rows. */
    private static @Nullable Expression arrayOf(Expression value) {
        if (!(value instanceof Call call) || !call.type().is(SqlType.Kind.ARRAY)) {
            return null;
        }
        return call.name().equals("array")
                ? call
                : call.name().equals(Call.CAST)
                                && call.arguments().get(0) instanceof Call inner
                                && inner.name().equals("array")
                                && inner.type().child(0).isNumber()
                                && (call.type().child(0).isFloating()
                                        || call.type().child(0).isNumber()
                                                && call.type().child(0).scale()
                                                        >= inner.type().child(0).scale()
                                                && !inner.type().child(0).isFloating())
                        ? inner
                        : null;
    }
}
