package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.base.Stopwatch;
import io.trino.spi.Page;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.SchemaTableName;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** All that is particular to SPI 435, which Doris embeds. */
final class Spi {
    static final String VERSION = "435";

    private Spi() {}

    interface Split extends ConnectorSplit {
        @JsonIgnore
        @Override
        default Object getInfo() {
            return Map.of();
        }
    }

    abstract static class PageSource implements ConnectorPageSource {
        abstract @Nullable Page nextPage();

        @Override
        public @Nullable Page getNextPage() {
            return nextPage();
        }

        abstract long heldBytes();

        @Override
        public long getMemoryUsage() {
            return heldBytes();
        }
    }

    /** A block's NULLs: a flag for each row. */
    static Optional<boolean[]> nulls(BitSet valid, int rows) {
        if (valid.nextClearBit(0) >= rows) {
            return Optional.empty();
        }
        boolean[] isNull = new boolean[rows];
        for (int row = valid.nextClearBit(0); row < rows; row = valid.nextClearBit(row + 1)) {
            isNull[row] = true;
        }
        return Optional.of(isNull);
    }

    static ConnectorSplitManager splitManager(ScanPlanning planning) {
        return new ConnectorSplitManager() {
            @Override
            public ConnectorSplitSource getSplits(
                    ConnectorTransactionHandle transaction,
                    ConnectorSession session,
                    ConnectorTableHandle table,
                    DynamicFilter dynamicFilter,
                    Constraint constraint) {
                return new SplitSource(planning.splits(session, ((FlussTableHandle) table).read()), dynamicFilter);
            }
        };
    }

    /** Gives empty batches while the dynamic filter may still narrow. */
    private static final class SplitSource implements ConnectorSplitSource {
        private final PendingSplits splits;
        private final DynamicFilter filter;
        private final Stopwatch waited = Stopwatch.createStarted();

        SplitSource(PendingSplits splits, DynamicFilter filter) {
            this.splits = splits;
            this.filter = filter;
        }

        @Override
        public CompletableFuture<ConnectorSplitBatch> getNextBatch(int most) {
            long left = splits.waitMillis() - waited.elapsed().toMillis();
            if (filter.isAwaitable() && left > 0) {
                ConnectorSplitBatch none = new ConnectorSplitBatch(List.of(), false);
                return filter.isBlocked().thenApply(any -> none).completeOnTimeout(none, left, TimeUnit.MILLISECONDS);
            }
            List<ConnectorSplit> batch = splits.next(most, filter.getCurrentPredicate());
            return CompletableFuture.completedFuture(new ConnectorSplitBatch(batch, splits.isFinished()));
        }

        @Override
        public boolean isFinished() {
            return splits.isFinished();
        }

        @Override
        public void close() {}
    }

    static void askForMasks(ConnectorAccessControl access, SchemaTableName table, List<ColumnMetadata> columns) {
        columns.forEach(column -> access.getColumnMask(null, table, column.getName(), column.getType()));
    }

    static ConnectorPageSourceProvider pageSourceProvider(SplitReading reading) {
        return (transaction, session, split, table, columns, dynamicFilter) ->
                reading.open((FlussSplit) split, (FlussTableHandle) table, columns, bytes -> {});
    }
}
