package io.unionread.sql.internal.execution;

import io.unionread.planner.Column;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.PartitionTest;
import io.unionread.planner.TableDef;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.InList;
import io.unionread.sql.internal.plan.Expression.IsNull;
import io.unionread.sql.internal.plan.Expression.Not;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Values;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.rewrite.Conditions;
import io.unionread.sql.internal.rewrite.Evaluator;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prunes by any condition on partition columns, by evaluating it for each partition's values. */
final class PartitionConditions implements PartitionTest {
    /** The types whose partition values are exactly what SQL sees. */
    private static final Set<Kind> TESTABLE =
            EnumSet.of(Kind.BOOLEAN, Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.STRING, Kind.DATE);

    private static final Symbol POSITION = new Symbol(Integer.MAX_VALUE, "position", SqlType.INT);

    private final Map<Symbol, Integer> placesInKey;
    private final Expression condition;
    private final Evaluator evaluator;

    private PartitionConditions(Map<Symbol, Integer> placesInKey, Expression condition, Evaluator evaluator) {
        this.placesInKey = placesInKey;
        this.condition = condition;
        this.evaluator = evaluator;
    }

    static PartitionTest of(Scan scan, TableDef table, Function<Symbol, Column> stored, Evaluator evaluator) {
        Map<Symbol, Integer> places = new LinkedHashMap<>();
        for (Symbol symbol : scan.outputs()) {
            Column column = stored.apply(symbol);
            if (table.partitionKey().contains(column.name()) && isTestable(column)) {
                places.put(symbol, table.partitionKey().indexOf(column.name()));
            }
        }
        List<Expression> conditions =
                places.isEmpty() ? List.of() : Conditions.about(places.keySet(), scan.conditions());
        return conditions.stream().allMatch(PartitionConditions::isADomain)
                ? PartitionTest.NONE
                : new PartitionConditions(places, Expression.and(conditions), evaluator);
    }

    static boolean isTestable(Column column) {
        return TESTABLE.contains(column.type().kind());
    }

    /** The common cases in which {@link ColumnDomains} prunes just as much. */
    private static boolean isADomain(Expression condition) {
        List<Expression> operands = condition.children();
        return (condition instanceof Comparison || condition instanceof InList || condition instanceof IsNull)
                && operands.get(0) instanceof Symbol
                && operands.stream().skip(1).allMatch(Constant.class::isInstance);
    }

    @Override
    public Set<List<@Nullable Object>> excluded(List<List<@Nullable Object>> partitions) {
        List<List<Expression>> rows = new ArrayList<>();
        for (List<@Nullable Object> values : partitions) {
            List<Expression> row = new ArrayList<>(List.of(constant((long) rows.size(), POSITION)));
            placesInKey.forEach((column, place) -> row.add(constant(values.get(place), column)));
            rows.add(row);
        }
        Relation failing = new Values(
                        Stream.concat(Stream.of(POSITION), placesInKey.keySet().stream())
                                .toList(),
                        rows)
                .where(new Not(new Comparison(Operator.SAME, condition, Constant.TRUE)))
                .select(List.of(POSITION));
        return evaluator.rows(failing).orElse(List.of()).stream()
                .map(row -> partitions.get(((BigDecimal) row.get(0).constant()).intValue()))
                .collect(Collectors.toSet());
    }

    private static Constant constant(@Nullable Object value, Symbol column) {
        Object held = value instanceof Long number
                ? BigDecimal.valueOf(number)
                : value instanceof LocalDate day ? day.atStartOfDay() : value;
        return new Constant(held == null ? Constant.Null.VALUE : held, column.type());
    }
}
