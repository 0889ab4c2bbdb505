package io.unionread.trino.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The coordinator's handle on a {@link WorkerMain}, which gets the same Java and the same options. */
final class WorkerProcess {
    private final int number;
    private final Process process;
    private volatile boolean stopped;

    /** Returns at once. */
    WorkerProcess(int number, ClusterFolder folder, URI discovery) throws IOException {
        this.number = number;
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + folder.createTempFolder("worker-" + number),
                "-cp",
                System.getProperty("java.class.path"),
                WorkerMain.class.getName(),
                folder.path().toString(),
                discovery.toString()));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Waits until the worker is ready, and returns a line that tells a user of it. */
    String awaitReady() throws IOException {
        BufferedReader output = process.inputReader(UTF_8);
        // The JVM itself may print lines too.
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(WorkerMain.READY)) {
                Thread watcher = new Thread(() -> reportEnd(output), "worker-" + number);
                watcher.setDaemon(true);
                watcher.start();
                return "Worker %d is process %d at %s"
                        .formatted(number, process.pid(), line.substring(WorkerMain.READY.length()));
            }
        }
        throw new IOException("Worker %d ended with status %d before it was ready. See its messages above, if any."
                .formatted(number, process.onExit().join().exitValue()));
    }

    /** Reads on, since a full pipe would block the worker. */
    private void reportEnd(BufferedReader output) {
        try {
            output.transferTo(Writer.nullWriter());
        } catch (IOException closedByStop) {
            return;
        }
        int status = process.onExit().join().exitValue();
        if (!stopped) {
            Console.ERR.println(
                    "Worker %d (process %d) has ended with status %d.".formatted(number, process.pid(), status));
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Returns once the process has ended. */
    void stop() {
        stopped = true;
        process.destroyForcibly().onExit().join();
    }
}
