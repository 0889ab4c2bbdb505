package io.unionread.trino.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code run-local} as a child process. */
final class TrinoProcess implements AutoCloseable {
    static final String NEEDS_JDK_25 =
            "Trino 483 needs a JDK 25: set JAVA25_HOME to what trino-plugin/find-jdk25 prints";

    private static final Pattern READY = Pattern.compile("Listening on (http://\\S+)");
    private static final Pattern WORKER = Pattern.compile("Worker \\d+ is process (\\d+) at (http://\\S+)");

    private final Path log;
    private final Process process;
    private final int workerProcesses;
    private final Map<String, ProcessHandle> workers = new HashMap<>();
    private URI address;

    /** With two workers in the coordinator's JVM. It returns at once, so that a test can write its tables meanwhile. */
    TrinoProcess(String version, String bootstrap) throws IOException {
        this(version, version, bootstrap, 0, "");
    }

    private TrinoProcess(String name, String version, String bootstrap, int workerProcesses, String javaOptions)
            throws IOException {
        this.workerProcesses = workerProcesses;
        Path plugin = Path.of(System.getProperty("unionread.checkout"), "trino-plugin");
        log = plugin.resolve("local/target/trino-" + name + ".log");
        ProcessBuilder command = new ProcessBuilder(
                        plugin.resolve("run-local").toString(),
                        "--trino=" + version,
                        "--bootstrap=" + bootstrap,
                        "--port=0")
                .redirectError(log.toFile());
        command.command()
                .addAll(
                        workerProcesses == 0
                                ? List.of("--workers=2")
                                : List.of("--processes", "--workers=" + workerProcesses));
        command.environment()
                .put(
                        "JAVA_OPTS",
                        "-Xmx1500m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=240m -Duser.timezone=Asia/Shanghai -Daws.disableEc2Metadata=true "
                                + javaOptions);
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    /** With {@code --processes}. The purpose names its log. */
    static TrinoProcess withWorkerProcesses(
            String purpose, String version, String bootstrap, int workers, String... javaOptions) throws IOException {
        return new TrinoProcess(version + "-" + purpose, version, bootstrap, workers, String.join(" ", javaOptions));
    }

    /** The coordinator's. It waits until the cluster is ready. */
    synchronized URI address() throws IOException {
        if (address == null) {
            address = URI.create(nextLine(READY).group(1));
            for (int i = 0; i < workerProcesses; i++) {
                Matcher worker = nextLine(WORKER);
                workers.put(
                        URI.create(worker.group(2)).getAuthority(),
                        ProcessHandle.of(Long.parseLong(worker.group(1))).orElseThrow());
            }
        }
        return address;
    }

    private Matcher nextLine(Pattern expected) throws IOException {
        String line = String.valueOf(process.inputReader().readLine());
        Matcher matcher = expected.matcher(line);
        if (!matcher.matches()) {
            throw new IOException("Trino did not start: " + line + "\n" + log());
        }
        return matcher;
    }

    /** The worker processes by their {@code HOST:PORT}. */
    Map<String, ProcessHandle> workers() throws IOException {
        address();
        return workers;
    }

    /** Waits until the cluster is ready. */
    Connection connect(String schema) throws IOException, SQLException {
        return DriverManager.getConnection(
                "jdbc:trino://" + address().getAuthority() + "/fluss/" + schema + "?user=test&timezone=UTC");
    }

    void createCatalog(String name, Map<String, String> properties) throws IOException, SQLException {
        StringJoiner list = new StringJoiner(", ");
        properties.forEach((key, value) -> list.add("\"%s\" = '%s'".formatted(key, value.replace("'", "''"))));
        try (Connection connection = connect("");
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE CATALOG %s USING union_read WITH (%s)".formatted(name, list));
        }
    }

    List<String> rows(String query) throws IOException, SQLException {
        try (Connection connection = connect("");
                Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(query));
        }
    }

    /** With their values joined by spaces. */
    static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner(" ");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    /** What the nodes have logged so far. */
    String log() throws IOException {
        return Files.readString(log);
    }

    /** Sends SIGKILL to the coordinator alone. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
