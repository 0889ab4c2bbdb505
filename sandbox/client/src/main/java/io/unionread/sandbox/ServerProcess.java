package io.unionread.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The child JVM and the pipe to it. The child ends when the pipe closes, so it cannot outlive this process. */
final class ServerProcess {
    private static final String MAIN_CLASS = "io.unionread.sandbox.server.SandboxServer";
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final int LOG_LINES_IN_ERROR = 5;

    private final Process process;
    private final BufferedReader replies;
    private final Path log;

    ServerProcess(SandboxFolder folder, Path log, List<String> jvmOptions, String classPath) {
        this.log = log;
        // A terminal sends Ctrl-C to every process in the foreground, and the parent may mean to survive it.
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT HUP; exec \"$@\"", "sandbox"));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dfile.encoding=UTF-8",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + folder.scratch(),
                "-Dlog.file=" + folder.log(),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.log.org.apache.fluss.plugin=error",
                "-Dorg.slf4j.simpleLogger.log.org.apache.paimon.utils.HadoopUtils=error",
                "-Dorg.slf4j.simpleLogger.log.org.apache.fluss.lake.iceberg.conf.HadoopUtils=error",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS",
                "-Dorg.slf4j.simpleLogger.showDateTime=true"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classPath, MAIN_CLASS));
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            folder.deleteIfTemporary();
            throw new SandboxException("Cannot start the sandbox's JVM: " + e.getMessage(), e);
        }
        replies = process.inputReader(UTF_8);
    }

    /** Sends the settings, and returns the reply that the server gives once it is ready. */
    List<String> start(Properties settings) {
        StringWriter text = new StringWriter();
        try {
            settings.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String request = Base64.getEncoder().encodeToString(text.toString().getBytes(UTF_8));
        return ask("Cannot start the sandbox in " + settings.getProperty("folder"), List.of(request));
    }

    /** Sends a line of words and returns the words of the reply. */
    synchronized List<String> ask(String failure, List<String> request) {
        try {
            OutputStream requests = process.getOutputStream();
            requests.write((String.join("\t", request) + "\n").getBytes(UTF_8));
            requests.flush();
            // The JVM itself may print lines too.
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                String rest = line.substring(line.indexOf('\t') + 1);
                if (line.startsWith("ok\t")) {
                    return rest.isEmpty() ? List.of() : List.of(rest.split("\t", -1));
                } else if (line.startsWith("error\t")) {
                    throw new SandboxException(failure + ": " + rest);
                }
            }
            throw new IOException("end of output");
        } catch (IOException e) {
            throw new SandboxException(failure + ": its process has ended." + endOfLog(), e);
        }
    }

    private String endOfLog() {
        try {
            List<String> lines = Files.readAllLines(log);
            return " Its log ends:\n"
                    + String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES_IN_ERROR), lines.size()));
        } catch (IOException gone) {
            return "";
        }
    }

    long pid() {
        return process.pid();
    }

    CompletableFuture<Process> onExit() {
        return process.onExit();
    }

    /** Returns once the child has ended. */
    void stop() {
        try {
            process.getOutputStream().close();
        } catch (IOException alreadyEnded) {
            process.destroyForcibly();
        }
        process.onExit()
                .completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
    }
}
