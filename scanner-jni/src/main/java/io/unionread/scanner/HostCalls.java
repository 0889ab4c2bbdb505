package io.unionread.scanner;

import com.google.common.base.Throwables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableRef;
import io.unionread.planner.UnionReadException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.memory.OutOfMemoryException;

/** The border between a host's thread and the scanner. */
final class HostCalls {
    private HostCalls() {}

    /**
     * Runs work with the scanner's class loader as the thread's, which Fluss and the lake formats find their plugins through and
     * a freshly attached native thread lacks. Every failure comes out as an {@link UnionReadException}.
     */
    static <T> T call(TableRef table, Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader hosts = thread.getContextClassLoader();
        thread.setContextClassLoader(HostCalls.class.getClassLoader());
        try {
            return work.get();
        } catch (RuntimeException | OutOfMemoryError e) {
            throw translate(table, e);
        } finally {
            thread.setContextClassLoader(hosts);
        }
    }

    /** The same, for work that a host's flag may cancel and whose result needs no closing. */
    static <T> T call(TableRef table, CancellationFlag flag, Supplier<T> work) {
        return call(table, () -> flag.during(work, result -> {}));
    }

    private static UnionReadException translate(TableRef table, Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
            return new UnionReadException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "Cannot read %s: the JVM is out of memory. Raise its -Xmx, select fewer columns, or run fewer queries at once."
                            .formatted(table.name()),
                    failure);
        }
        if (causes.stream().anyMatch(OutOfMemoryException.class::isInstance)) {
            return new UnionReadException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "Cannot read %s: the memory budget is used up. Raise it, select fewer columns, or run fewer queries at once."
                            .formatted(table.name()),
                    failure);
        }
        if (failure instanceof UnionReadException ours) {
            return ours;
        }
        return new UnionReadException(
                ErrorKind.INTERNAL,
                "Cannot read %s: %s. This is a bug in Union Read; please report it.".formatted(table.name(), failure),
                failure);
    }
}
