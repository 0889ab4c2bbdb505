package io.unionread.catalog.fluss;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads that have the same question share one request. Each gets the answer to a request that was sent after it
 * asked, so that answer is as fresh as one of its own. A thread that is alone waits for nothing.
 */
final class SharedRequests<K, V> {

    /** How long the next request waits for the one under way, which may hang. */
    private static final long PATIENCE_MILLIS = 20;

    /** The last request for each question that is being asked. */
    private final Map<K, Round<V>> latest = new HashMap<>();

    private static final class Round<V> {
        private final CompletableFuture<V> answer = new CompletableFuture<>();
        private final CountDownLatch ended = new CountDownLatch(1);
        private boolean sent;
    }

    V ask(K question, Supplier<V> request) {
        while (true) {
            Round<V> before;
            Round<V> round;
            synchronized (this) {
                before = latest.get(question);
                round = before == null || before.sent ? new Round<>() : before;
                latest.put(question, round);
            }
            if (round != before) {
                return lead(question, round, before, request);
            }
            try {
                return round.answer.get();
            } catch (InterruptedException e) {
                throw Cancellation.afterInterrupt();
            } catch (ExecutionException e) {
                // Another thread's cancellation is no answer.
                if (e.getCause() instanceof UnionReadException failure && failure.kind() != ErrorKind.CANCELLED) {
                    throw failure;
                }
            }
        }
    }

    private V lead(K question, Round<V> round, @Nullable Round<V> before, Supplier<V> request) {
        try {
            waitToSend(round, before);
            V answer = request.get();
            round.answer.complete(answer);
            return answer;
        } catch (RuntimeException | Error e) {
            round.answer.completeExceptionally(e);
            throw e;
        } finally {
            synchronized (this) {
                latest.remove(question, round);
            }
            round.ended.countDown();
        }
    }

    private void waitToSend(Round<V> round, @Nullable Round<V> before) {
        try {
            if (before != null) {
                before.ended.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        } finally {
            synchronized (this) {
                round.sent = true;
            }
        }
    }
}
