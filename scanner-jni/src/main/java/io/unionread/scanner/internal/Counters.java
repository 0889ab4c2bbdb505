package io.unionread.scanner.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** A thread-safe value for each {@link Counter}. */
public final class Counters {
    private final AtomicLongArray values = new AtomicLongArray(Counter.values().length);

    private final AtomicLong held = new AtomicLong();

    public void add(Counter counter, long amount) {
        values.addAndGet(counter.ordinal(), amount);
    }

    public void raise(Counter counter, long atLeast) {
        values.accumulateAndGet(counter.ordinal(), atLeast, Math::max);
    }

    public long get(Counter counter) {
        return values.get(counter.ordinal());
    }

    /** The bytes that the scans hold at this moment. */
    public AtomicLong held() {
        return held;
    }
}
