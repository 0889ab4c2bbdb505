package io.unionread.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.unionread.bench.MetadataRun.Measured;
import io.unionread.bench.MetadataRun.Scan;
import io.unionread.bench.MetadataRun.Task;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How the time and the memory of planning grow, up to more partitions than a sandbox can hold. It needs no cluster. */
final class MetadataCase {
    private static final int HEAP_MB = 512;
    private static final int HEAP_STEP_MB = 128;
    private static final int MAX_HEAP_MB = 2048;
    private static final int GROWTH = 8;
    /** The exit code of {@code ExitOnOutOfMemoryError}. */
    private static final int OUT_OF_MEMORY = 3;

    private record Outcome(Measured measured, int heapMb) {}

    private final Results results;
    private final int smallest;
    private final int largest;
    private final int runs;
    private final Map<Task, Outcome> outcomes = new HashMap<>();

    MetadataCase(Results results, boolean quick) {
        this.results = results;
        this.smallest = quick ? 2 : 1250;
        this.largest = GROWTH * smallest;
        this.runs = quick ? 1 : 3;
    }

    void measure() throws Exception {
        List<Task> tasks = new ArrayList<>();
        for (int partitions = smallest; partitions < largest; partitions *= 2) {
            tasks.add(new Task(Scan.WHOLE, partitions));
        }
        Arrays.stream(Scan.values()).forEach(scan -> tasks.add(new Task(scan, largest)));
        Path folder = Files.createTempDirectory("unionread-");
        try {
            Schedule.step("Writing the manifests of %,d partitions", largest);
            SimulatedLake.write(folder, smallest, largest);
            Schedule.step("Planning them");
            run(folder, tasks, HEAP_MB);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        report(tasks);
    }

    /** A task that runs out of memory is done again with more heap, and the report says so. */
    private void run(Path folder, List<Task> tasks, int heapMb) throws IOException, InterruptedException {
        int done = 0;
        Process child = start(folder, tasks, heapMb);
        try (BufferedReader lines = child.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                outcomes.put(tasks.get(done++), new Outcome(Measured.parse(line), heapMb));
            }
            child.waitFor();
        } finally {
            child.destroy();
        }
        if (done == tasks.size()) {
            return;
        }
        if (child.exitValue() != OUT_OF_MEMORY || heapMb == MAX_HEAP_MB) {
            throw new IOException("Planning " + tasks.get(done) + " ended with exit code " + child.exitValue() + ".");
        }
        run(folder, List.of(tasks.get(done)), heapMb + HEAP_STEP_MB);
        if (done + 1 < tasks.size()) {
            run(folder, tasks.subList(done + 1, tasks.size()), heapMb);
        }
    }

    private Process start(Path folder, List<Task> tasks, int heapMb) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMb + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                // A smoke run ends before the optimising compiler could pay off.
                "-XX:TieredStopAtLevel=" + (runs == 1 ? 1 : 4),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                MetadataRun.class.getName(),
                folder.toString(),
                "" + smallest,
                "" + runs));
        tasks.forEach(task -> command.add(task.argument()));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private void report(List<Task> tasks) {
        results.note("| Scan | Partitions | Splits | Planning, ms | Microseconds a split | Retained, MB | Heap, MB |"
                + " JSON, ms | JSON bytes a split |");
        results.note("|---|---:|---:|---:|---:|---:|---:|---:|---:|");
        for (Task task : tasks) {
            Measured measured = outcome(task).measured();
            results.note(String.format(
                    Locale.ROOT,
                    "| %s | %,d | %,d | %,.0f | %.1f | %,d | %,d | %,.0f | %,d |",
                    task.scan().title(),
                    task.partitions(),
                    measured.splits(),
                    measured.planNanos() / 1e6,
                    measured.microsPerSplit(),
                    measured.retainedBytes() >> 20,
                    outcome(task).heapMb(),
                    measured.jsonNanos() / 1e6,
                    measured.jsonBytes() / measured.splits()));
        }
        results.note("");
        Outcome large = outcome(new Task(Scan.WHOLE, largest));
        Outcome small = outcome(new Task(Scan.WHOLE, smallest));
        results.add(
                Figure.SPLIT_TIME,
                large.measured().microsPerSplit() / small.measured().microsPerSplit());
        results.add(Figure.PLAN_HEAP, (double) large.heapMb() / HEAP_MB);
    }

    private Outcome outcome(Task task) {
        return requireNonNull(outcomes.get(task));
    }
}
