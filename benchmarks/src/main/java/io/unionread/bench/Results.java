package io.unionread.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Takes measurements, checking every answer, and keeps them. */
final class Results {
    private static final Duration SETTLE_STEP = Duration.ofMillis(300);
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(1);

    /**
     * Times are medians, in milliseconds; sizes are peaks over all runs.
     *
     * @param ownWall the wall time less the sandbox's CPU time in it, spread over the cores
     */
    record Row(
            BenchCase setting,
            Question question,
            double wall,
            double ownWall,
            double cpu,
            long memoryBytes,
            long diskBytes) {}

    private final int runs;
    private final Path spill;
    private ProcessHandle sandbox;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Results(int runs, Path spill, ProcessHandle sandbox) {
        this.runs = runs;
        this.spill = spill;
        this.sandbox = sandbox;
    }

    /** Goes on beside another sandbox. */
    void watch(ProcessHandle other) {
        sandbox = other;
    }

    /** One warm-up, then the runs that count, for each question. */
    void measure(BenchCase setting, QuestionReader reader, Orders orders, Question... questions) throws Exception {
        // Iceberg's generic reader takes minutes, and has no cache that a warm-up would fill.
        int last = setting == BenchCase.ROUNDS_GENERIC ? 0 : runs;
        for (Question question : questions) {
            double[] wall = new double[last + 1];
            double[] ownWall = new double[last + 1];
            double[] cpu = new double[last + 1];
            System.gc();
            if (setting != BenchCase.LIVE) {
                settle();
            }
            try (PeakUsage peaks = new PeakUsage(reader.process(), spill)) {
                for (int run = 0; run <= last; run++) {
                    reader.reset();
                    long cpuBefore = cpuMillis(reader.process());
                    long sandboxBefore = cpuMillis(sandbox);
                    long start = System.nanoTime();
                    List<List<String>> answer = reader.answer(question, orders);
                    wall[run] = (System.nanoTime() - start) / 1e6;
                    cpu[run] = (double) (cpuMillis(reader.process()) - cpuBefore);
                    ownWall[run] = wall[run]
                            - (double) (cpuMillis(sandbox) - sandboxBefore)
                                    / Runtime.getRuntime().availableProcessors();
                    question.check(answer, orders);
                }
                Row row = new Row(
                        setting,
                        question,
                        median(wall),
                        median(ownWall),
                        median(cpu),
                        peaks.memoryBytes(),
                        peaks.diskBytes());
                rows.add(row);
                System.err.printf(
                        Locale.ROOT, "  %-52s %-15s %,10.1f ms%n", setting.title(), question.title(), row.wall());
            }
        }
    }

    /** Waits until the sandbox has done what follows a load, and this JVM has stopped compiling. A smoke run does not. */
    void settle() throws InterruptedException {
        long deadline = System.nanoTime() + SETTLE_LIMIT.toNanos();
        while (runs > 1 && System.nanoTime() < deadline) {
            long before = cpuMillis(sandbox) + cpuMillis(ProcessHandle.current());
            Thread.sleep(SETTLE_STEP.toMillis());
            if (cpuMillis(sandbox) + cpuMillis(ProcessHandle.current()) - before <= SETTLE_STEP.toMillis() / 10) {
                return;
            }
        }
    }

    private static long cpuMillis(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    }

    private static double median(double[] withWarmUp) {
        double[] counted = Arrays.stream(withWarmUp)
                .skip(Math.min(1, withWarmUp.length - 1))
                .sorted()
                .toArray();
        return counted[counted.length / 2];
    }

    /** A line of Markdown for the end of the report. */
    void note(String line) {
        notes.add(line);
        System.err.println("  " + line);
    }

    Optional<Row> find(BenchCase setting, Question question) {
        return rows.stream()
                .filter(row -> row.setting() == setting && row.question() == question)
                .findFirst();
    }

    List<Row> rows() {
        return rows;
    }

    List<String> notes() {
        return notes;
    }
}
