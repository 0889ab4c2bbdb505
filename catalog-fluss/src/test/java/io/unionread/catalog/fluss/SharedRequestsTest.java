package io.unionread.catalog.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedRequestsTest {
    private final SharedRequests<String, Long> requests = new SharedRequests<>();

    private static void inThreads(Callable<Boolean> work) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(16, work))) {
                assertThat(done.get()).isTrue();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void anAnswerIsNeverOlderThanItsQuestion() throws Exception {
        AtomicLong written = new AtomicLong();
        AtomicInteger sent = new AtomicInteger();

        inThreads(() -> IntStream.range(0, 100).allMatch(any -> {
            long own = written.incrementAndGet();
            return own
                    <= requests.ask("t", () -> {
                        long seen = written.get();
                        sent.incrementAndGet();
                        LockSupport.parkNanos(500_000);
                        return seen;
                    });
        }));

        assertThat(sent).hasValueLessThan(16 * 100);
    }

    @Test
    void aCancelledThreadFailsNoOther() throws Exception {
        AtomicInteger turn = new AtomicInteger();

        inThreads(() -> IntStream.range(0, 50).allMatch(any -> {
            boolean cancelled = turn.incrementAndGet() % 2 == 0;
            try {
                return 7
                        == requests.ask("t", () -> {
                            LockSupport.parkNanos(200_000);
                            if (cancelled) {
                                throw Cancellation.error();
                            }
                            return 7L;
                        });
            } catch (UnionReadException e) {
                return cancelled;
            }
        }));
    }
}
