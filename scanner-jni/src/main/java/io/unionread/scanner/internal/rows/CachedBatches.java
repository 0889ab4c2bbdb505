package io.unionread.scanner.internal.rows;

import io.unionread.scanner.internal.ScanCache;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Batches that the cache and its readers share. They are freed with the last reference, and their maker has the first. */
public class CachedBatches implements ScanCache.Value {
    private final List<FrozenRows> batches;
    private final AtomicInteger references = new AtomicInteger(1);

    public CachedBatches(List<FrozenRows> batches) {
        this.batches = batches;
    }

    public final List<FrozenRows> batches() {
        return batches;
    }

    @Override
    public long heapBytes() {
        return 0;
    }

    @Override
    public final long arrowBytes() {
        return batches.stream().mapToLong(FrozenRows::bytes).sum();
    }

    @Override
    public final void retain() {
        references.incrementAndGet();
    }

    @Override
    public final void release() {
        if (references.decrementAndGet() == 0) {
            batches.forEach(FrozenRows::close);
        }
    }
}
