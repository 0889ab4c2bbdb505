package io.unionread.sql.internal.views;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import java.util.Set;
import java.util.function.Supplier;

/** What views need of the statement that uses them. */
public interface ViewHost {
    /** A view's query, in the symbols of the statement's plan. */
    Relation analyse(StoredTable view);

    /** An upper bound on the rows that a query would read. */
    long rowsToRead(Relation query);

    /** The ids of a query's scans that Fluss would answer by look-ups. */
    Set<Integer> lookedUp(Relation query);

    /** Runs work that waits for a cluster, so that a cancel ends it. */
    <T> T interruptibly(Supplier<T> work);

    /** Runs a query into a new file. */
    DataFile write(Relation query);

    /** Runs a query that gives one BIGINT. */
    long number(Relation query);
}
