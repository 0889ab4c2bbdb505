package io.unionread.scanner.internal;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.AllocationOutcome;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Divides one memory budget. Three quarters are for Arrow buffers and a quarter for working heap; the cache may hold
 * half of the budget, of either kind. Heap shares are also capped by the JVM's own limit.
 */
public final class MemoryBudget implements AutoCloseable {
    private static final long MIN_BYTES = 4 << 20;
    private static final Duration POLITE_WAIT = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    /** A share of the working heap, until it is closed. */
    public interface Reservation extends AutoCloseable {
        @Override
        void close();
    }

    private final long bytes;
    private final Path spillFolder;
    private final long workingHeap;
    private final long overdraftLimit;
    private final ScanCache cache;
    private final BufferAllocator batchAllocator;
    private final BufferAllocator tailAllocator;
    private long reserved;
    private long lastRelease = System.nanoTime();

    public MemoryBudget(long bytes, Path spillFolder) {
        if (bytes < MIN_BYTES) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "A memory budget of %d bytes is too small to scan with. Give at least 4 MB.".formatted(bytes));
        }
        long maxHeap = Runtime.getRuntime().maxMemory();
        this.bytes = bytes;
        this.spillFolder = spillFolder;
        this.workingHeap = Math.min(bytes, maxHeap) / 4;
        this.overdraftLimit = maxHeap / 5 * 2;
        ScanCache shared = new ScanCache(bytes / 2, maxHeap / 5);
        this.cache = shared;
        AllocationListener emptyCacheAndRetry = new AllocationListener() {
            @Override
            public boolean onFailedAllocation(long size, AllocationOutcome outcome) {
                shared.clear();
                return true;
            }
        };
        // Arrow would round each buffer up to a power of two.
        this.batchAllocator = new RootAllocator(emptyCacheAndRetry, bytes / 4 * 3, size -> (size + 63) & -64);
        this.tailAllocator = batchAllocator.newChildAllocator("tails", AllocationListener.NOOP, 0, bytes / 8 * 5);
    }

    public ScanCache cache() {
        return cache;
    }

    public BufferAllocator batchAllocator() {
        return batchAllocator;
    }

    /** For tails, cached or in use. Its limit leaves room for the batches of scans that stream. */
    public BufferAllocator tailAllocator() {
        return tailAllocator;
    }

    /** The most that one tail's rows may take. A longer one is streamed. */
    public long tailLimit() {
        return bytes / 8;
    }

    /** The most that one table of keys may take. More keys are handled in several passes. */
    public long keyLimit() {
        return workingHeap / 4;
    }

    /** Reserves heap for a table of at most this many keys. */
    public Reservation reserveKeys(long keys, ScanContext scan) {
        return reserve(Math.min(keyLimit(), Math.min(keys, Integer.MAX_VALUE) * 128), scan);
    }

    /**
     * Waits for a share of the working heap. A request that is alone always gets it. A holder may be a scan that its
     * host will not resume before this one has gone on, so after a short wait the share may be overdrawn, up to two
     * fifths of the JVM's heap. The wait fails only when no share at all has come back for a long time.
     */
    public Reservation reserve(long amount, ScanContext scan) {
        long start = System.nanoTime();
        Cancellation.check();
        try {
            awaitShare(amount, start);
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        }
        scan.count(Counter.HEAP_DECLARED, amount);
        scan.count(Counter.HEAP_WAIT_TIME, System.nanoTime() - start);
        scan.hold(amount);
        return () -> {
            scan.hold(-amount);
            release(amount);
        };
    }

    private synchronized void awaitShare(long amount, long start) throws InterruptedException {
        while (true) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (reserved == 0
                    || reserved + amount <= (waited.compareTo(POLITE_WAIT) < 0 ? workingHeap : overdraftLimit)) {
                reserved += amount;
                return;
            }
            if (waited.compareTo(LONGEST_WAIT) > 0 && System.nanoTime() - lastRelease > LONGEST_WAIT.toNanos()) {
                throw new UnionReadException(
                        ErrorKind.LIMIT_EXCEEDED,
                        "A scan waited %d s for %d MB of heap that other scans hold. Raise the JVM's -Xmx, or run fewer queries at once."
                                .formatted(LONGEST_WAIT.toSeconds(), amount >> 20));
            }
            wait(Math.max(1, (waited.compareTo(POLITE_WAIT) < 0 ? POLITE_WAIT.minus(waited) : POLITE_WAIT).toMillis()));
        }
    }

    private synchronized void release(long amount) {
        reserved -= amount;
        lastRelease = System.nanoTime();
        notifyAll();
    }

    public long usedBytes() {
        long held = batchAllocator.getAllocatedMemory() + cache.heapBytes();
        synchronized (this) {
            return held + reserved;
        }
    }

    public TempFolder newTempFolder() {
        return new TempFolder(spillFolder);
    }

    @Override
    public void close() {
        cache.clear();
        tailAllocator.close();
        batchAllocator.close();
    }
}
