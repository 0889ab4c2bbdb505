package io.unionread.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * What some threads got done, each asking one question after another.
 *
 * @param millis the time of each answer, sorted
 */
record Throughput(double perSecond, List<Double> millis) {
    /** Opens what one thread needs, and passes its way of asking to the loop. */
    interface Client {
        void run(Loop loop) throws Exception;
    }

    interface Loop {
        void repeat(Step step) throws Exception;
    }

    interface Step {
        void run() throws Exception;
    }

    static Throughput of(int threadCount, Duration time, Client client) throws Exception {
        long begin = System.nanoTime();
        Callable<List<Double>> thread = () -> {
            List<Double> millis = new ArrayList<>();
            client.run(step -> {
                do {
                    long start = System.nanoTime();
                    step.run();
                    millis.add((System.nanoTime() - start) / 1e6);
                } while (System.nanoTime() - begin < time.toNanos());
            });
            return millis;
        };
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        try {
            List<Double> millis = new ArrayList<>();
            for (Future<List<Double>> done : threads.invokeAll(Collections.nCopies(threadCount, thread))) {
                millis.addAll(done.get());
            }
            double perSecond = millis.size() * 1e9 / (System.nanoTime() - begin);
            Collections.sort(millis);
            return new Throughput(perSecond, millis);
        } finally {
            threads.shutdownNow();
        }
    }

    double percentile(int percent) {
        return millis.get(millis.size() * percent / 100);
    }
}
