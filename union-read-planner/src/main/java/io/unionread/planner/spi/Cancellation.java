package io.unionread.planner.spi;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;

/**
 * Work is cancelled by interrupting its thread, which is also all that Fluss, the lake formats and the storage clients heed. A
 * wait ends at once, and a long computation calls {@link #check}.
 */
public final class Cancellation {
    private Cancellation() {}

    public static UnionReadException error() {
        return new UnionReadException(ErrorKind.CANCELLED, "The query was cancelled.");
    }

    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw error();
        }
    }

    /** For a thread that has caught its interrupt, which is set again. */
    public static UnionReadException afterInterrupt() {
        Thread.currentThread().interrupt();
        return error();
    }
}
