package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.Column;
import io.unionread.planner.KeyLookup;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanOptions;
import io.unionread.sql.internal.duckdb.StoredValues;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.InList;
import io.unionread.sql.internal.plan.Expression.Logical;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A query that asks for nothing but stored columns of the rows of a look-up. */
final class PointQuery implements ShortCircuit {
    private final Batches batches;
    private long rowsLeft;
    private boolean fetchedAhead;
    private @Nullable VectorSchemaRoot batch;

    /** For a query that it {@link #answers}. */
    PointQuery(Selection query, TableScan scan, ScanOptions options) {
        this.batches = scan.table()
                .connector()
                .scanner()
                .lookUp(
                        scan.lookup().orElseThrow(),
                        query.columns().stream()
                                .map(column -> stored(scan, column))
                                .toList(),
                        options);
        this.rowsLeft = query.limit();
    }

    static boolean answers(Selection query, TableScan scan) {
        KeyLookup lookup = scan.lookup().orElse(null);
        return lookup != null
                && (query.input() instanceof Scan
                        || (query.input() instanceof Filter filter
                                && filter.input() instanceof Scan
                                && isAllKeys(filter, scan, lookup)))
                && !query.columns().isEmpty()
                && query.columns().stream()
                        .allMatch(column -> StoredValues.passesUnchanged(
                                stored(scan, column).type()));
    }

    /** Whether every row that is found passes the filter: it lists values for columns that find the rows, each once. */
    private static boolean isAllKeys(Filter filter, TableScan scan, KeyLookup lookup) {
        // A scan has been given each other condition, in a simpler form if there is one.
        if (filter.condition().mustRunOnce()) {
            return false;
        }
        Set<String> unnamed = new HashSet<>(lookup.columns());
        lookup.table().partitionKey().stream()
                .filter(name -> PartitionConditions.isTestable(lookup.table().column(name)))
                .forEach(unnamed::add);
        return scan.node().conditions().stream()
                .map(PointQuery::listedColumn)
                .allMatch(column -> column.isPresent()
                        && unnamed.remove(stored(scan, column.get()).name()));
    }

    /** The column of which the condition does no more than list values. */
    private static Optional<Expression> listedColumn(Expression condition) {
        List<Expression> operands = condition.children();
        if (condition instanceof Logical logical && !logical.isAnd()) {
            List<Optional<Expression>> columns =
                    operands.stream().map(PointQuery::listedColumn).distinct().toList();
            return columns.size() == 1 ? columns.get(0) : Optional.empty();
        }
        boolean lists = condition instanceof InList
                || (condition instanceof Comparison test && test.operator() == Operator.EQUAL);
        return lists
                        && operands.get(0) instanceof Symbol column
                        && operands.stream()
                                .skip(1)
                                .allMatch(value -> value instanceof Constant
                                        && (value.type().equals(column.type())
                                                || (value.type().isText()
                                                        && column.type().isText())))
                ? Optional.of(column)
                : Optional.empty();
    }

    private static Column stored(TableScan scan, Expression column) {
        return scan.table().stored().get(requireNonNull(scan.node().columns().get(column)));
    }

    /** The first batch asks Fluss for all rows. */
    @Override
    public void fetchAhead() {
        next();
        fetchedAhead = true;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        if (fetchedAhead) {
            fetchedAhead = false;
            return batch;
        }
        closeBatch();
        batch = rowsLeft == 0 ? null : batches.next();
        if (batch != null) {
            if (batch.getRowCount() > rowsLeft) {
                batch.setRowCount((int) rowsLeft);
            }
            rowsLeft -= batch.getRowCount();
        }
        return batch;
    }

    @Override
    public String describe() {
        return "the rows of the look-up";
    }

    private void closeBatch() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }

    @Override
    public void close() {
        closeBatch();
        batches.close();
    }
}
