package io.unionread.scanner.spi;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * The scanner's half of a lake format that lives in a module of its own, found as a service. It serves log tables: a
 * split's merge is {@code NONE}, and each file's count of rows is that of its live rows. It is thread-safe, and fails
 * only with an {@code UnionReadException} or with Arrow's {@code OutOfMemoryException}.
 */
public interface ArrowLakeReader {
    /** The batches of one split, for one thread at a time. */
    interface Rows extends AutoCloseable {
        /**
         * The next batch, valid until the next call, or null after the last. It has a vector of each column's name, of
         * the Arrow type that Fluss's log has for the column. An ARRAY column may also be a list of fixed size.
         */
        @Nullable
        VectorSchemaRoot next();

        @Override
        void close();
    }

    /** As in {@link io.unionread.catalog.spi.LakeFormat#name}. */
    String name();

    /**
     * Reads all files of a split. It may leave out rows that fail the filter with which the split was planned.
     *
     * @param table as the catalog's half of the same format opened it
     * @param columns at least one
     * @param batchRows the most rows in one batch
     */
    Rows read(LakeSplit split, LakeTable table, List<Column> columns, int batchRows, BufferAllocator allocator);
}
