package io.unionread.catalog.spi;

import io.unionread.planner.TableName;
import java.util.List;
import java.util.Optional;

/** The tables of one lake, only ever read. It is thread-safe, and fails only with {@code UnionReadException}. */
public interface Warehouse extends AutoCloseable {
    /** Sorted by name. */
    List<String> databases();

    /** Sorted by name. */
    List<String> tables(String database);

    /**
     * The table of exactly this name, at its latest schema.
     *
     * @param tiered whether Fluss writes the table, and so has placed its rows in buckets
     */
    Optional<LakeTable> find(TableName name, boolean tiered);

    LakeFailures failures();

    /** As {@link #find}, for a table that should be there. */
    default LakeTable open(TableName name, boolean tiered) {
        return find(name, tiered).orElseThrow(() -> failures().noTable(name));
    }

    @Override
    void close();
}
