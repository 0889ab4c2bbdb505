package io.unionread.sql;

import static io.unionread.planner.ErrorKind.DATA_LOSS;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.TableName;
import io.unionread.sql.internal.tables.TableStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DurabilityTest {
    @RegisterExtension
    final TestHome home = new TestHome();

    private final TestSession sql = home.newProcess().run("CREATE DATABASE d", "USE d", "CREATE TABLE t (n BIGINT)");
    private final List<Process> children = new ArrayList<>();

    /** Runs its arguments as statements, says when each has ended, and then waits to be killed. */
    static final class Child {
        public static void main(String[] args) throws IOException {
            Path home = Path.of(args[0]);
            TestSession sql = new TestSession(Engine.open(EngineConfig.of(home)).newSession());
            for (String statement : List.of(args).subList(1, args.length)) {
                if (statement.equals("pin")) {
                    new TableStore(home).lease().pin(new TableName("d", "t"));
                } else {
                    sql.run(statement);
                }
                System.out.println("done");
            }
            System.in.read();
        }
    }

    private BufferedReader startChild(String... statements) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + home.path,
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                home.path.toString()));
        command.addAll(List.of(statements));
        Process child = new ProcessBuilder(command)
                .redirectError(Path.of("target", "durability-child.log").toFile())
                .start();
        children.add(child);
        return child.inputReader();
    }

    @AfterEach
    void killChildren() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    private List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.list(home.path.resolve("internal/data"))) {
            return files.toList();
        }
    }

    @Test
    void killNineInAWriteLosesNothingCommittedAndShowsNothingElse() throws Exception {
        BufferedReader child = startChild(
                "INSERT INTO d.t VALUES (1), (2)",
                "INSERT OVERWRITE TABLE d.t SELECT number FROM numbers('number'='1000000000000') WHERE number % 1000 = 0");
        assertThat(child.readLine()).isEqualTo("done");
        while (dataFiles().size() < 2) {
            assertThat(children.get(0).isAlive()).isTrue();
            Thread.sleep(20);
        }

        sql.run("INSERT INTO t VALUES (3)");
        assertThat(dataFiles())
                .as("the file that a live process is writing is left alone")
                .hasSize(3);
        killChildren();

        assertThat(home.newProcess().rows("SELECT * FROM d.t ORDER BY n")).containsExactly("1", "2", "3");
        sql.run("CREATE TABLE u (n INT)");
        assertThat(dataFiles())
                .as("the next commit deletes the half-written file")
                .hasSize(2);
    }

    @Test
    void refreshesThatRaceOrAreKilledNeitherLoseNorDoubleAChange() throws Exception {
        sql.run("CREATE MATERIALIZED VIEW v AS SELECT n % 2 AS odd, count(*) AS c, sum(n) AS s FROM t GROUP BY 1");
        BufferedReader child = startChild(Collections.nCopies(2000, "REFRESH MATERIALIZED VIEW d.v INCREMENTAL")
                .toArray(String[]::new));
        for (int n = 1; n <= 12; n++) {
            sql.run("INSERT INTO t VALUES (" + n + ")");
            if (n % 3 == 0) {
                sql.run("REFRESH MATERIALIZED VIEW v INCREMENTAL");
            }
            assertThat(child.readLine()).isEqualTo("done");
            assertThat(sql.row("SELECT sum(c), sum(s) FROM v")).isEqualTo(n + "|" + n * (n + 1) / 2);
        }
        Set<Path> before = Set.copyOf(dataFiles());
        sql.run("INSERT INTO t SELECT 2 FROM numbers('number' = '3000000')");
        // One more is the table's. The other is that of a refresh that has not committed.
        while (dataFiles().stream().filter(file -> !before.contains(file)).count() < 2) {
            assertThat(children.get(0).isAlive()).isTrue();
        }
        killChildren();

        for (String step : List.of("SET @a = 1", "REFRESH MATERIALIZED VIEW v INCREMENTAL")) {
            assertThat(sql.run(step).rows("SELECT * FROM v ORDER BY odd"))
                    .containsExactly("0|3000006|6000042", "1|6|36");
            assertThat(sql.viewVerdicts()).contains("d.v chose");
        }
    }

    @Test
    void filesOutliveTheirTableWhileAnotherProcessReadsThem() throws Exception {
        sql.run("INSERT INTO t VALUES (1)");
        assertThat(startChild("pin").readLine()).isEqualTo("done");

        sql.run("DROP TABLE t");
        assertThat(dataFiles()).hasSize(1);

        killChildren();
        sql.run("DROP DATABASE d");
        assertThat(dataFiles()).isEmpty();
    }

    @Test
    void aRunningQueryReadsOnThroughAnOverwrite() throws IOException {
        sql.run("INSERT INTO t SELECT number FROM numbers('number'='200000')");
        try (Result reading = sql.session().execute("SELECT n FROM t")) {
            home.newProcess().run("INSERT OVERWRITE TABLE d.t VALUES (-1)");
            assertThat(dataFiles()).hasSize(2);
            assertThat(TestSession.rows(reading)).hasSize(200_000).doesNotContain("-1");
        }
        assertThat(sql.rows("SELECT * FROM t")).containsExactly("-1");
    }

    @Test
    void writersAtOnceLoseNoRowAndSmallFilesAreMerged() throws IOException {
        sql.run("CREATE TABLE u (k INT, writer INT) UNIQUE KEY(k)");
        List<TestSession> writers = List.of(sql, home.newProcess().run("USE d"));

        IntStream.range(0, 2)
                .mapToObj(w -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 10)
                                .forEach(i -> writers.get(w)
                                        .run(
                                                "INSERT INTO t VALUES (%d)".formatted(10 * w + i),
                                                "INSERT INTO u VALUES (-1, %d), (%d, %1$d)".formatted(w, 10 * w + i))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(sql.row("SELECT count(*), count(DISTINCT n) FROM t")).isEqualTo("20|20");
        assertThat(sql.row("SELECT count(*), count(DISTINCT k) FROM u")).isEqualTo("21|21");
        sql.run("DROP TABLE u");
        assertThat(dataFiles()).hasSizeLessThan(16);
    }

    @Test
    void aFailedInsertLeavesNoFile() throws IOException {
        sql.run("CREATE TABLE u (n INT NOT NULL)").failure("INSERT INTO u VALUES (NULL)");
        assertThat(dataFiles()).isEmpty();
    }

    @Test
    void aLostDataFileIsAnErrorAndNotFewerRows() throws IOException {
        sql.run("INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2)");
        Files.delete(dataFiles().get(0));

        sql.assertFails("SELECT count(*) FROM t", DATA_LOSS, "internal.d.t", "TRUNCATE");
        assertThat(sql.run("TRUNCATE TABLE t").row("SELECT count(*) FROM t")).isEqualTo("0");
    }

    @Test
    void aLostManifestDoesNotCondemnTheDataFiles() throws IOException {
        sql.run("INSERT INTO t VALUES (1)");
        Files.delete(home.path.resolve("internal/manifest.json"));

        sql.assertFails("CREATE DATABASE e", DATA_LOSS, "manifest.json");
        assertThat(dataFiles()).hasSize(1);
    }
}
