package io.unionread.trino;

import io.airlift.units.Duration;
import io.trino.plugin.base.metrics.DurationTiming;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.type.Type;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanMetrics;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * The batches of one split as pages. It waits for each, never gives an empty one and frees the split at its end, because
 * Doris spins on a null page, takes an empty one for the end, and may never call {@link #close}.
 */
final class FlussPageSource extends Spi.PageSource {
    private final Batches batches;
    private final List<Type> types;
    private final ScanMetrics metrics;
    private final LongConsumer memory;

    private volatile boolean finished;
    private long bytes;
    private long nanos;
    private volatile long heldBytes;

    FlussPageSource(Batches batches, List<Type> types, ScanMetrics metrics, LongConsumer memory) {
        this.batches = batches;
        this.metrics = metrics;
        this.memory = memory;
        this.types = types;
    }

    @Override
    @Nullable
    Page nextPage() {
        if (finished) {
            return null;
        }
        long start = System.nanoTime();
        Page page = PluginCalls.call(this::read).orElse(null);
        nanos += System.nanoTime() - start;
        if (page == null) {
            close();
        } else {
            bytes += page.getSizeInBytes();
            // The scanner keeps the buffers in which it gathered the batch.
            hold(metrics.heldBytes() + page.getSizeInBytes());
        }
        return page;
    }

    private Optional<Page> read() {
        try (VectorSchemaRoot batch = batches.next()) {
            if (batch == null) {
                return Optional.empty();
            }
            Block[] blocks = new Block[types.size()];
            Arrays.setAll(blocks, i -> ArrowBlocks.copy(types.get(i), batch.getVector(i), batch.getRowCount()));
            return Optional.of(new Page(batch.getRowCount(), blocks));
        }
    }

    private void hold(long amount) {
        heldBytes = amount;
        memory.accept(amount);
    }

    @Override
    long heldBytes() {
        return heldBytes;
    }

    @Override
    public Metrics getMetrics() {
        Map<String, Metric<?>> values = new HashMap<>();
        for (ScanMetrics.Reading reading : metrics.readings()) {
            // Trino adds up the values of all splits.
            if (!reading.name().endsWith("FieldCount")) {
                values.put(
                        reading.name(),
                        reading.kind() == ScanMetrics.Kind.TIMER
                                ? new DurationTiming(new Duration(reading.value(), TimeUnit.NANOSECONDS))
                                : new LongCount(reading.value()));
            }
        }
        return new Metrics(values);
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long getCompletedBytes() {
        return bytes;
    }

    @Override
    public long getReadTimeNanos() {
        return nanos;
    }

    @Override
    public void close() {
        finished = true;
        PluginCalls.run(batches::close);
        hold(0);
    }
}
