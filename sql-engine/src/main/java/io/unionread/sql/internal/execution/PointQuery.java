package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.Column;
import io.unionread.planner.KeyLookup;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import io.unionread.sql.internal.duckdb.StoredValues;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.InList;
import io.unionread.sql.internal.plan.Expression.Logical;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * A query that asks for nothing but stored columns of the rows of a look-up. Those rows are its result, so it needs no
 * DuckDB, which would take longer than Fluss does.
 */
final class PointQuery implements AutoCloseable {

    private final SplitScanner scanner;
    private final KeyLookup lookup;
    private final List<Column> columns;
    private long rowsLeft;
    private @Nullable Batches batches;
    private @Nullable VectorSchemaRoot batch;

    private PointQuery(SplitScanner scanner, KeyLookup lookup, List<Column> columns, long limit) {
        this.scanner = scanner;
        this.lookup = lookup;
        this.columns = columns;
        this.rowsLeft = limit;
    }

    static Optional<PointQuery> of(PinnedQuery query) {
        TableScan scan = query.scans().size() == 1
                ? query.pinned().get(query.scans().get(0).id())
                : null;
        return scan == null
                ? Optional.empty()
                : scan.lookup().flatMap(lookup -> of(query.query().root(), scan, lookup));
    }

    private static Optional<PointQuery> of(Relation root, TableScan scan, KeyLookup lookup) {
        List<Expression> outputs = List.copyOf(root.outputs());
        long limit = Long.MAX_VALUE;
        Relation node = root;
        while (node instanceof Project || node instanceof Limit) {
            if (node instanceof Project project) {
                outputs = outputs.stream()
                        .map(output -> project.columns().getOrDefault(output, output))
                        .toList();
            } else if (node instanceof Limit first && first.offset() == 0 && first.count() != null) {
                limit = Math.min(limit, first.count());
            } else {
                return Optional.empty();
            }
            if (!node.expressions().stream().allMatch(Symbol.class::isInstance)) {
                return Optional.empty();
            }
            node = node.inputs().get(0);
        }
        if (!(node instanceof Filter filter && filter.input() instanceof Scan && isAllKeys(filter, scan, lookup))) {
            return Optional.empty();
        }
        List<Column> columns =
                outputs.stream().map(output -> stored(scan, output)).toList();
        return !columns.isEmpty() && columns.stream().map(Column::type).allMatch(StoredValues::passesUnchanged)
                ? Optional.of(new PointQuery(scan.table().connector().scanner(), lookup, columns, limit))
                : Optional.empty();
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

    /** As {@link Execution#next}. */
    @Nullable
    VectorSchemaRoot next(ScanOptions options) {
        closeBatch();
        if (batches == null) {
            batches = scanner.lookUp(lookup, columns, options);
        }
        batch = rowsLeft == 0 ? null : batches.next();
        if (batch != null) {
            if (batch.getRowCount() > rowsLeft) {
                batch.setRowCount((int) rowsLeft);
            }
            rowsLeft -= batch.getRowCount();
        }
        return batch;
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
        if (batches != null) {
            batches.close();
        }
    }
}
