package io.unionread.catalog.fluss;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedRequestsTest {
    private final SharedRequests<String, Long> requests = new SharedRequests<>(Runnable::run);
    private final List<CompletableFuture<Long>> sent = new CopyOnWriteArrayList<>();

    private CompletableFuture<Long> ask() {
        return requests.ask("t", () -> {
            CompletableFuture<Long> answer = new CompletableFuture<>();
            sent.add(answer);
            return answer;
        });
    }

    @Test
    void anAnswerIsNeverOlderThanItsQuestion() throws Exception {
        AtomicLong written = new AtomicLong();
        AtomicInteger requestCount = new AtomicInteger();
        Callable<Boolean> reader = () -> IntStream.range(0, 100)
                .allMatch(any -> written.incrementAndGet()
                        <= requests.ask("t", () -> {
                                    long seen = written.get();
                                    requestCount.incrementAndGet();
                                    return new CompletableFuture<Long>()
                                            .completeOnTimeout(seen, 500, TimeUnit.MICROSECONDS);
                                })
                                .join());
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Boolean> fresh : threads.invokeAll(Collections.nCopies(16, reader))) {
                assertThat(fresh.get()).isTrue();
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(requestCount).hasValueLessThan(16 * 100);
    }

    @Test
    void neitherARequestThatHangsNorACancelHoldsUpOthers() throws Exception {
        CompletableFuture<Long> hanging = ask();
        ask().cancel(true);
        CompletableFuture<Long> later = ask();

        while (!later.isDone()) {
            sent.stream().skip(1).forEach(answer -> answer.complete(7L));
            Thread.sleep(5);
        }

        assertThat(later).isCompletedWithValue(7L);
        assertThat(hanging).isNotDone();
    }
}
