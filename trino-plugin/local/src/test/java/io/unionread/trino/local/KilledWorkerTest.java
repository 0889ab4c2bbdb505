package io.unionread.trino.local;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trino.jdbc.TrinoStatement;
import io.unionread.sandbox.LatencyProxy;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.fixture.HadoopProcess;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three worker processes, of which one is killed during a scan of a lake in S3, and a second during one on HDFS. A proxy
 * withholds one bucket's files until then, so the task that has that bucket reads its others and cannot end.
 */
@Tag("long")
class KilledWorkerTest {
    private static final String WITHHELD = "/bucket-0/data-";

    @RegisterExtension
    static final TestDatabase DB = new TestDatabase();

    private static ModelledTable inS3;
    private static ModelledTable onHdfs;
    private static S3Server s3;
    private static String s3Warehouse;
    private static HadoopProcess hadoop;

    @BeforeAll
    static void copyTheLakeToBothStores(@TempDir Path folder) throws IOException {
        assumeTrue(
                S3Server.program().isPresent() || Boolean.parseBoolean(System.getenv("CI")),
                "SeaweedFS's 'weed' is not on the PATH");
        inS3 = new ModelledTable(DB, "in_s3");
        onHdfs = new ModelledTable(DB, "on_hdfs");
        Path lake = Path.of(DB.sandbox().warehouse(), DB.name() + ".db");
        s3 = S3Server.start(folder.resolve("s3"));
        s3Warehouse = s3.upload(lake, "lake/" + lake.getFileName()).replace("/" + lake.getFileName(), "");
        hadoop = HadoopProcess.startWithCopy(folder.resolve("hadoop"), lake, "alice", "hdfs");
    }

    @AfterAll
    static void stop() {
        try (S3Server last = s3;
                HadoopProcess first = hadoop) {
            s3 = null;
        }
    }

    @ParameterizedTest
    @CsvSource({"483, TASK", "435, QUERY"})
    void rowsAreExactThoughWorkersAreKilledAndTheLastEndsWithTheCoordinator(String version, String policy)
            throws Exception {
        assumeTrue(version.equals("435") || System.getenv("JAVA25_HOME") != null, TrinoProcess.NEEDS_JDK_25);
        URI nameNode = URI.create(hadoop.address("hdfs"));
        try (TrinoProcess trino = TrinoProcess.withWorkerProcesses("kill", version, DB.bootstrap(), 3);
                LatencyProxy toS3 = new LatencyProxy(s3.port(), Duration.ZERO);
                LatencyProxy toNameNode = new LatencyProxy(nameNode.getPort(), Duration.ZERO)) {
            Map<String, String> keys = new HashMap<>(s3.properties());
            keys.put("s3.endpoint", toS3.endpoint());
            trino.createCatalog("s3", catalog(s3Warehouse, keys));
            trino.createCatalog(
                    "hdfs",
                    catalog(
                            "hdfs://127.0.0.1:" + toNameNode.port() + "/user/alice",
                            Map.of("hadoop.username", "alice")));
            List<Path> tempFolders = trino.workers().values().stream()
                    .map(KilledWorkerTest::tempFolder)
                    .toList();
            assertThat(tempFolders)
                    .hasSize(3)
                    .doesNotHaveDuplicates()
                    .allSatisfy(path -> assertThat(path).isDirectory());

            killAWorkerDuringAScan(trino, policy, "s3", inS3, toS3);
            killAWorkerDuringAScan(trino, policy, "hdfs", onHdfs, toNameNode);

            assertThat(trino.workers().values())
                    .filteredOn(ProcessHandle::isAlive)
                    .hasSize(1);
            trino.kill();
            for (ProcessHandle worker : trino.workers().values()) {
                worker.onExit().get(1, MINUTES);
            }
            assertThat(tempFolders.get(0).getParent()).doesNotExist();
        }
    }

    /** The timeout outlasts the test, so only the kill makes a task fail. */
    private static Map<String, String> catalog(String warehouse, Map<String, String> storage) {
        Map<String, String> properties = new HashMap<>(storage);
        properties.put("fluss.bootstrap.servers", DB.bootstrap());
        properties.put("fluss.union_read.mode", "required");
        properties.put("fluss.lake.paimon.warehouse", warehouse);
        properties.put("storage.timeout", "10min");
        return properties;
    }

    private static Path tempFolder(ProcessHandle worker) {
        String option = "-Djava.io.tmpdir=";
        return Stream.of(worker.info().commandLine().orElseThrow().split(" "))
                .filter(argument -> argument.startsWith(option))
                .map(argument -> Path.of(argument.substring(option.length())))
                .findFirst()
                .orElseThrow();
    }

    private static void killAWorkerDuringAScan(
            TrinoProcess trino, String policy, String catalog, ModelledTable table, LatencyProxy storage)
            throws Exception {
        try (Connection connection = trino.connect("");
                Statement statement = connection.createStatement()) {
            statement.execute("SET SESSION retry_policy = '" + policy + "'");
            statement.execute("SET SESSION retry_initial_delay = '1s'");
            statement.execute("SET SESSION query_retry_attempts = 10");
            CompletableFuture<String> id = new CompletableFuture<>();
            statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> id.complete(stats.getQueryId()));
            storage.dropRequestsWith(WITHHELD);
            List<String> expected = table.rows();
            FutureTask<List<String>> answer =
                    new FutureTask<>(() -> TrinoProcess.rows(statement.executeQuery(table.selectFrom(catalog))));
            new Thread(answer).start();

            ScanTask held = awaitHeldTask(trino, id, answer, storage);
            assertThat(held.attempt()).isZero();
            assertThat(held.rows()).isBetween(1L, expected.size() - 1L);
            table.upsertEvery(13, "during-" + policy);
            table.deleteEvery(17);
            assertThat(answer).isNotDone();
            storage.dropRequestsWith(null);
            ProcessHandle worker = trino.workers().get(held.worker());
            worker.destroyForcibly();
            worker.onExit().join();

            assertThat(answer.get().stream().sorted().toList())
                    .as("the rows from before the query")
                    .isEqualTo(expected);
            List<ScanTask> tasks = ScanTask.of(trino.address(), id.get());
            assertThat(tasks)
                    .filteredOn(task -> task.partition() == held.partition() && task.attempt() == 0)
                    .singleElement()
                    .matches(task -> task.state().equals("FAILED"), "failed");
            assertThat(tasks)
                    .filteredOn(task -> policy.equals("QUERY") || task.partition() == held.partition())
                    .anyMatch(task -> task.attempt() > 0
                            && task.hasReadAll()
                            && !task.worker().equals(held.worker()));
            assertThat(trino.log()).contains("(process " + worker.pid() + ") has ended with status 137");
            assertThat(TrinoProcess.rows(statement.executeQuery(table.selectFrom(catalog))).stream()
                            .sorted()
                            .toList())
                    .as("the rows of the next query")
                    .isEqualTo(table.rows());
        }
    }

    /** The one task that is still reading, once it has asked for a withheld file and has rows of other buckets. */
    private static ScanTask awaitHeldTask(
            TrinoProcess trino, Future<String> id, Future<List<String>> answer, LatencyProxy storage) throws Exception {
        while (!answer.isDone()) {
            if (id.isDone() && storage.dropped() > 0) {
                List<ScanTask> reading = ScanTask.of(trino.address(), id.get()).stream()
                        .filter(task -> !task.hasReadAll())
                        .toList();
                if (reading.size() == 1 && reading.get(0).rows() > 0) {
                    return reading.get(0);
                }
            }
            Thread.sleep(200);
        }
        throw new AssertionError("The query gave " + answer.get().size() + " rows without the withheld files");
    }
}
