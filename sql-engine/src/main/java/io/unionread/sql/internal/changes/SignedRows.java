package io.unionread.sql.internal.changes;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * The difference between two states of a relation. It may add a row and take it away again.
 *
 * @param rows those of the relation, with two more columns
 * @param weight how often each is added; below 0 if it is taken away
 * @param subtracts false if every weight is 1
 * @param sequence for the changelog of a key table, what orders the records of one key; otherwise null
 */
public record SignedRows(
        Relation rows,
        Symbol weight,
        boolean subtracts,
        @Nullable Symbol sequence) {
    public SignedRows(Relation rows, Symbol weight, boolean subtracts) {
        this(rows, weight, subtracts, null);
    }
}
