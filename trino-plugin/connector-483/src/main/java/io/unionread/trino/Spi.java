package io.unionread.trino;

import io.trino.spi.Page;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SourcePage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that is particular to SPI 483. */
final class Spi {
    static final String VERSION = "483";

    private Spi() {}

    interface Split extends ConnectorSplit {}

    abstract static class PageSource implements ConnectorPageSource {
        abstract @Nullable Page nextPage();

        /** This release is told through its {@link MemoryContext}. */
        abstract long heldBytes();

        @Override
        public @Nullable SourcePage getNextSourcePage() {
            Page page = nextPage();
            return page == null ? null : SourcePage.create(page);
        }
    }

    /** A block's NULLs: a bit for each row, set if it has a value. */
    static Optional<long[]> nulls(BitSet valid, int rows) {
        return valid.nextClearBit(0) >= rows
                ? Optional.empty()
                : Optional.of(Arrays.copyOf(valid.toLongArray(), (rows + Long.SIZE - 1) / Long.SIZE));
    }

    static ConnectorSplitManager splitManager(ScanPlanning planning) {
        return (transaction, session, table, dynamicFilterColumns, constraint) ->
                new SplitSource(planning.splits(session, ((FlussTableHandle) table).read()));
    }

    /** Trino itself waits for the dynamic filter. */
    private record SplitSource(PendingSplits splits) implements ConnectorSplitSource {
        @Override
        public long getRequestedDynamicFilterWaitTimeoutMillis() {
            return splits.waitMillis();
        }

        @Override
        public CompletableFuture<List<ConnectorSplit>> getNextBatch(int most, DynamicFilterSnapshot filter) {
            return CompletableFuture.completedFuture(splits.next(most, filter.currentPredicate()));
        }

        @Override
        public boolean isFinished() {
            return splits.isFinished();
        }

        @Override
        public void close() {}
    }

    static void askForMasks(ConnectorAccessControl access, SchemaTableName table, List<ColumnMetadata> columns) {
        access.getColumnMasks(
                null,
                table,
                columns.stream().map(ColumnMetadata::getColumnSchema).toList());
    }

    static ConnectorPageSourceProvider pageSourceProvider(SplitReading reading) {
        return new ConnectorPageSourceProvider() {
            @Override
            public ConnectorPageSource createPageSource(
                    ConnectorTransactionHandle transaction,
                    ConnectorSession session,
                    ConnectorSplit split,
                    ConnectorTableHandle table,
                    Optional<ConnectorTableCredentials> credentials,
                    List<ColumnHandle> columns,
                    DynamicFilter dynamicFilter,
                    MemoryContext memory) {
                return reading.open((FlussSplit) split, (FlussTableHandle) table, columns, memory::setBytes);
            }
        };
    }
}
