package io.unionread.catalog.fluss;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets threads that have the same question share one request. Each gets the answer to a request that was sent after it
 * asked, so that answer is as fresh as one of its own. A thread that is alone waits for nothing.
 */
final class SharedRequests<K, V> {
    /** How long the next request waits for the one under way, which may hang. */
    private static final long PATIENCE_MILLIS = 20;

    private final Executor executor;

    /** The answer to the last request for each question, until it has come. */
    private final Map<K, CompletableFuture<V>> latest = new HashMap<>();

    /** The questions whose last request has not been sent yet. */
    private final Set<K> waiting = new HashSet<>();

    SharedRequests(Executor executor) {
        this.executor = executor;
    }

    /** The answer is the caller's own, to cancel if it likes. */
    CompletableFuture<V> ask(K question, Supplier<CompletableFuture<V>> request) {
        CompletableFuture<V> answer = new CompletableFuture<>();
        CompletableFuture<V> before;
        synchronized (this) {
            before = latest.get(question);
            if (before != null && !waiting.add(question)) {
                return before.copy();
            }
            latest.put(question, answer);
        }
        if (before == null) {
            send(question, request, answer);
        } else {
            before.copy()
                    .orTimeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                    .whenCompleteAsync(
                            (any, failure) -> {
                                synchronized (this) {
                                    waiting.remove(question);
                                }
                                send(question, request, answer);
                            },
                            executor);
        }
        return answer.copy();
    }

    private void send(K question, Supplier<CompletableFuture<V>> request, CompletableFuture<V> answer) {
        CompletableFuture.completedFuture(request).thenCompose(Supplier::get).whenComplete((value, failure) -> {
            synchronized (this) {
                latest.remove(question, answer);
            }
            if (failure == null) {
                answer.complete(value);
            } else {
                answer.completeExceptionally(failure);
            }
        });
    }
}
