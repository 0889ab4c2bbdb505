package io.unionread.sql.internal.plan;

import java.util.List;
import java.util.Map;

/**
 * The rows of a table.
 *
 * @param columns for each output, its position in the table
 * @param conditions a row that fails one of these does not affect the result, so the scan may leave it out
 * @param limit any so many rows will do
 */
public record Scan(int id, Table table, Map<Symbol, Integer> columns, List<Expression> conditions, Use use, long limit)
        implements Relation {

    public static final long ALL_ROWS = Long.MAX_VALUE;
    /** What happens to the rows, where that decides how they are best read. */
    public enum Use {
        OTHER,
        /** They may be read more than once, so a stream will not do. */
        REPEATED,
        /** They go straight into an aggregate that takes the branches of a union at the same time. */
        AGGREGATED
    }

    public Scan withConditions(List<Expression> pruning) {
        return new Scan(id, table, columns, pruning, use, limit);
    }

    /** The same scan of another table, or of other columns. */
    public Scan of(Table other, Map<Symbol, Integer> positions) {
        return new Scan(id, other, positions, conditions, use, limit);
    }

    /** Whether no row can affect the result. */
    public boolean isNeedless() {
        return conditions.stream().anyMatch(condition -> condition.isNull() || condition.equals(Constant.FALSE));
    }

    @Override
    public List<Symbol> outputs() {
        return List.copyOf(columns.keySet());
    }
}
