package io.unionread.scanner;

import io.unionread.planner.TableRef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.rows.FrozenRows;
import java.util.Optional;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Hands a split's rows to a host as Arrow vectors, and releases the split as soon as it ends or fails. */
final class SplitBatches implements Batches {
    private final TableRef table;
    private final Schema schema;
    private final PullStream<FrozenRows> source;
    private final ScanContext scan;
    private final CancellationFlag flag;
    private final @Nullable SplitCounters counters;
    private boolean closed;
    private boolean exhausted;
    private @Nullable UnionReadException failure;

    /** @param counters null if the rows have been counted for their splits already */
    SplitBatches(
            TableRef table,
            @Nullable SplitCounters counters,
            Schema schema,
            PullStream<FrozenRows> source,
            ScanOptions options) {
        this.table = table;
        this.schema = schema;
        this.source = source;
        this.scan = options.context();
        this.flag = options.flag();
        this.counters = counters;
        if (counters != null) {
            scan.count(counters.ranges(), 1);
        }
        scan.counters().raise(Counter.REQUIRED_FIELDS, schema.getFields().size());
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public synchronized @Nullable VectorSchemaRoot next() {
        if (failure != null) {
            throw failure;
        }
        if (exhausted) {
            return null;
        }
        if (closed) {
            // Null would pass for the end of the rows.
            throw Cancellation.error();
        }
        long start = System.nanoTime();
        try {
            Optional<VectorSchemaRoot> batch = HostCalls.call(
                    table, () -> flag.during(this::read, late -> late.ifPresent(VectorSchemaRoot::close)));
            int rows = batch.map(VectorSchemaRoot::getRowCount).orElse(0);
            if (counters != null) {
                counters.add(scan, rows, System.nanoTime() - start);
            }
            scan.count(Counter.ROWS_READ, rows);
            exhausted = batch.isEmpty();
            return batch.orElse(null);
        } catch (UnionReadException e) {
            failure = e;
            throw e;
        } finally {
            if (exhausted || failure != null) {
                close();
            }
        }
    }

    private Optional<VectorSchemaRoot> read() {
        try (FrozenRows rows = source.next()) {
            return rows == null ? Optional.empty() : Optional.of(rows.toVectors(schema));
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            source.close();
        }
    }
}
