package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Symbol;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The answer to a query that is so simple that DuckDB would take longer to start than it takes to find. */
sealed interface ShortCircuit extends AutoCloseable permits PointQuery, CountQuery {
    /** As {@link Execution#fetchAhead}. */
    default void fetchAhead() {}

    /** As {@link Execution#next}. */
    @Nullable
    VectorSchemaRoot next();

    /** What the result is, for EXPLAIN. */
    String describe();

    @Override
    void close();

    /** What a plan does above its last step that computes: it picks some of that step's columns, and its first rows. */
    record Selection(Relation input, List<Expression> columns, long limit) {
        static Selection of(Relation root) {
            List<Expression> columns = List.copyOf(root.outputs());
            long limit = Long.MAX_VALUE;
            for (Relation node = root; ; node = node.inputs().get(0)) {
                if (node instanceof Project project
                        && node.expressions().stream().allMatch(Symbol.class::isInstance)) {
                    columns = columns.stream()
                            .map(column -> requireNonNull(project.columns().get(column)))
                            .toList();
                } else if (node instanceof Limit first && first.offset() == 0 && first.count() != null) {
                    limit = Math.min(limit, first.count());
                } else {
                    return new Selection(node, columns, limit);
                }
            }
        }
    }
}
