package io.unionread.trino;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The splits of a scan, which is planned when the first are asked for, with the dynamic filter as it is by then. */
final class PendingSplits {
    private final long waitMillis;
    private final Function<TupleDomain<ColumnHandle>, Iterator<? extends ConnectorSplit>> planning;
    private @Nullable Iterator<? extends ConnectorSplit> remaining;
    private volatile boolean finished;

    PendingSplits(long waitMillis, Function<TupleDomain<ColumnHandle>, Iterator<? extends ConnectorSplit>> planning) {
        this.waitMillis = waitMillis;
        this.planning = planning;
    }

    /** How long the dynamic filter is worth waiting for. */
    long waitMillis() {
        return waitMillis;
    }

    synchronized List<ConnectorSplit> next(int most, TupleDomain<ColumnHandle> dynamicFilter) {
        return PluginCalls.call(() -> {
            if (remaining == null) {
                remaining = planning.apply(dynamicFilter);
            }
            List<ConnectorSplit> batch = ImmutableList.copyOf(Iterators.limit(remaining, most));
            finished = !remaining.hasNext();
            return batch;
        });
    }

    boolean isFinished() {
        return finished;
    }
}
