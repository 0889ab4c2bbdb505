package io.unionread.trino.local;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.exactness.TrinoHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a coordinator and two workers of any Trino release must answer, with the packaged plugin. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterCases {
    private static final String SCHEMA = Tables.DATABASE.toLowerCase(Locale.ROOT);

    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final TestDatabase iceberg = TestDatabase.on("iceberg");

    private final String version;
    private final String retryPolicy;
    private TrinoProcess trino;

    ClusterCases(String version, String retryPolicy) {
        this.version = version;
        this.retryPolicy = retryPolicy;
    }

    @BeforeAll
    void start() throws IOException {
        trino = new TrinoProcess(version, db.bootstrap());
        Tables.writeOnce(db.sandbox().database(Tables.DATABASE));
    }

    @AfterAll
    void stop() {
        trino.close();
    }

    @ParameterizedTest
    @MethodSource("io.unionread.trino.local.Hazard#all")
    void hazardGivesTheKnownRows(Hazard hazard) throws Exception {
        assertThat(query(hazard.query())).containsExactlyInAnyOrderElementsOf(hazard.rows());
    }

    /** Each comparison is also a pushed filter. The modes read the lake, the log and a KV snapshot between them. */
    @ParameterizedTest
    @CsvSource({"auto", "disabled"})
    void everyTypeKeepsItsValueAndItsNull(String mode) throws Exception {
        List<String> equalities = List.of(
                "flag = true",
                "i8 = -128",
                "i16 = 300",
                "i64 = -9223372036854775808",
                "f32 = REAL '1.5'",
                "f64 = -0.25e0",
                "short = 1.5",
                "long = -12345678901234567890.5",
                "code = 'a '",
                "text = '车😀'",
                "raw = X'00ff'",
                "day = DATE '1969-12-31'",
                "clock = TIME '23:59:59.999'",
                "ts3 = TIMESTAMP '1969-12-31 23:59:59.999'",
                "ts9 = TIMESTAMP '2026-03-09 08:00:00.123456789'",
                "ltz0 = TIMESTAMP '1969-12-31 23:59:59 UTC'",
                "ltz6 = TIMESTAMP '2026-03-09 16:00:00.123456 Asia/Shanghai'",
                "ltz9 = TIMESTAMP '2026-03-09 08:00:00.123456789 UTC'");
        String setMode = "SET SESSION fluss.union_read_mode = '" + mode + "'";
        String nested = "[[\"a\",null],null,[]] {\"k\":null} {\"n\":7,\"days\":[\"2026-03-09\",null],\"s\":null}";
        String json =
                "json_format(CAST(list AS JSON)), json_format(CAST(dict AS JSON)), json_format(CAST(nest AS JSON))";

        assertThat(query(setMode, "SELECT id, " + json + " FROM types WHERE " + String.join(" AND ", equalities)))
                .containsExactlyInAnyOrder("1 " + nested, "3 " + nested);
        assertThat(query(setMode, "SELECT * FROM types"))
                .hasSize(4)
                .contains("2" + " NULL".repeat(21), "4" + " NULL".repeat(21));
    }

    @Test
    void schemasTablesTypesAndCommentsAreListed() throws Exception {
        assertThat(query("SHOW SCHEMAS")).contains(SCHEMA);
        assertThat(query("SHOW TABLES")).contains("orders", "empty").noneMatch(name -> name.contains("$"));
        assertThat(query("DESCRIBE orders")).containsExactly("id integer  The key", "status 状态 varchar  ");
        assertThat(query("SHOW CREATE TABLE orders").get(0)).contains("COMMENT 'Orders so far'");
        assertThat(query("SELECT data_type FROM information_schema.columns WHERE table_schema = 'hazards'"))
                .contains("decimal(38,10)", "time(3)", "timestamp(9) with time zone", "map(varchar, integer)");
        assertThat(query("SHOW STATS FOR events")).anyMatch(row -> row.startsWith("NULL NULL NULL NULL 4.0"));
    }

    @Test
    void explainShowsTheModeAndPruningLeavesOneBucket() throws Exception {
        String setMode = "SET SESSION fluss.union_read_mode = 'required'";
        assertThat(query(setMode, "EXPLAIN SELECT v FROM parts WHERE n > 9").get(0))
                .contains("Hazards.parts mode=required pruning=[n in {(9..*)}]");

        assertThat(scanned("SELECT max(v) FROM parts WHERE n = 2").rows).isEqualTo(1);
        assertThat(scanned("SELECT max(v) FROM many WHERE id = 7001").rows).isBetween(1L, Tables.MANY / 6L);
    }

    @Test
    void fallbackIsShownInThePlanAndLoggedWithItsQuery() throws Exception {
        for (String explain : List.of("EXPLAIN", "EXPLAIN ANALYZE")) {
            assertThat(query(explain + " SELECT max(v) FROM floats").get(0)).contains("degraded=key-type", "warning: ");
        }
        assertThat(query("SELECT sum(v) FROM floats")).containsExactly("6");
        String id = query("SELECT query_id FROM system.runtime.queries WHERE query = 'SELECT sum(v) FROM floats'")
                .get(0);

        assertThat(trino.log().lines().filter(line -> line.contains(id)))
                .singleElement()
                .asString()
                .contains("WARN", "floats", "key-type");
    }

    @ParameterizedTest
    @CsvSource({"parquet", "orc", "avro"})
    void anIcebergLakeIsMergedWithItsTail(String format) throws Exception {
        SandboxTable table = iceberg.table(format, "id INT, v STRING")
                .primaryKey("id")
                .buckets(2)
                .property("iceberg.write.format.default", format)
                .create();
        table.upsert(1, "a")
                .upsert(2, "a")
                .upsert(3, "a")
                .upsert(1, "b")
                .tier()
                .delete(2)
                .upsert(4, "b")
                .tier()
                .upsert(3, "tail");
        String catalog =
                "CREATE CATALOG IF NOT EXISTS ice USING union_read WITH (\"fluss.bootstrap.servers\" = '%s', \"fluss.union_read.mode\" = 'required')"
                        .formatted(iceberg.bootstrap());
        assertThat(query(catalog, "SELECT * FROM ice." + table)).containsExactlyInAnyOrder("1 b", "3 tail", "4 b");
        assertThat(query("SELECT id FROM ice.%s.\"%s$lake\" WHERE v = 'a'".formatted(table.database(), format)))
                .containsExactly("3");
    }

    @ParameterizedTest
    @CsvSource({"auto", "disabled"})
    void referencesToATableSeeOneStateWhileItIsWritten(String mode) throws Exception {
        SandboxTable table = db.table("live_" + mode, "id INT, v INT")
                .primaryKey("id")
                .buckets(2)
                .create()
                .upsert(0, 0)
                .tier();
        AtomicBoolean done = new AtomicBoolean();
        Thread writer = new Thread(
                () -> IntStream.iterate(1, v -> !done.get(), v -> v + 1).forEach(v -> table.upsert(0, v)));
        Set<String> states = new HashSet<>();
        writer.start();
        try {
            while (states.size() < 4) {
                // The two references have different handles, and one of them prunes a bucket.
                String[] row = query(
                                "SET SESSION fluss.union_read_mode = '" + mode + "'",
                                "SELECT (SELECT max(v) FROM %s), (SELECT v FROM %1$s WHERE id = 0)".formatted(table))
                        .get(0)
                        .split(" ");
                assertThat(row[0]).isEqualTo(row[1]);
                states.add(row[0]);
            }
        } finally {
            done.set(true);
            writer.join();
        }
    }

    @Test
    void splitsRunOnBothWorkers() throws Exception {
        Scanned scanned = scanned("SELECT max(v) FROM many");

        assertThat(scanned.rows).isEqualTo(Tables.MANY);
        assertThat(scanned.nodes).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM floats                   | in mode 'required' (key-type)
            SELECT * FROM "orders$log"             | it is a primary-key table
            SELECT * FROM "empty$lake"             | the table has no lake
            SELECT * FROM nowhere                  | does not exist
            SELECT * FROM orders FOR VERSION AS OF 1 | exist only in the lake
            INSERT INTO events VALUES (5, 'x')     | does not support
            """)
    void refusalNamesItsCause(String query, String message) {
        assertThatThrownBy(() -> query("SET SESSION fluss.union_read_mode = 'required'", query))
                .hasMessageContaining(message);
    }

    @Test
    void scanThatFailsPartWayIsRetriedWithoutLosingOrDoublingRows() throws Exception {
        SandboxTable table = db.table("retried", "id INT").create();
        table.appendAll(IntStream.range(0, 20_000).mapToObj(i -> row(i))).tier();
        Path first = newestLakeFile();
        table.appendAll(IntStream.range(20_000, 30_000).mapToObj(i -> row(i)))
                .tier()
                .append(30_000);
        Path second = newestLakeFile();
        assertThat(second).isNotEqualTo(first);
        Path hidden = Files.move(second, second.resolveSibling("hidden"));

        String sum = "SELECT count(*), count(DISTINCT id), sum(id) FROM " + table;
        FutureTask<List<String>> answer = new FutureTask<>(() -> query(
                "SET SESSION retry_policy = '" + retryPolicy + "'",
                "SET SESSION retry_initial_delay = '500ms'",
                "SET SESSION retry_max_delay = '1s'",
                "SET SESSION query_retry_attempts = 120",
                "SET SESSION task_retry_attempts_per_task = 120",
                sum));
        new Thread(answer).start();
        while (!answer.isDone()
                && query(tasksOf(sum, "count(*)") + " AND t.state = 'FAILED'").contains("0")) {
            Thread.sleep(200);
        }
        Files.move(hidden, second);

        assertThat(answer.get()).containsExactly("30001 30001 450015000");
        assertThat(query(tasksOf(sum, "max(t.processed_input_rows) > 0") + " AND t.state = 'FAILED'"))
                .as("a task had read rows when it failed")
                .containsExactly("true");
    }

    private Path newestLakeFile() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(db.sandbox().warehouse(), db.name() + ".db"))) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .orElseThrow();
        }
    }

    private record Scanned(long rows, long nodes) {}

    /** What the scan stage of a one-table aggregation read, by Trino's own count. */
    private Scanned scanned(String query) throws Exception {
        query(query);
        String scans = tasksOf(query, "sum(t.processed_input_rows), count(DISTINCT t.node_id)")
                + " AND t.stage_id LIKE '%.1' AND t.processed_input_rows > 0";
        while (!query(tasksOf(query, "count(*)") + " AND t.state LIKE '%ING'").contains("0")) {
            Thread.sleep(200);
        }
        String[] counts = query(scans).get(0).split(" ");
        return new Scanned(Long.parseLong(counts[0]), Long.parseLong(counts[1]));
    }

    private static String tasksOf(String query, String selected) {
        return "SELECT %s FROM system.runtime.tasks t JOIN system.runtime.queries q USING (query_id) WHERE q.query = '%s'"
                .formatted(selected, query);
    }

    private List<String> query(String... statements) {
        return client().rows(statements);
    }

    private Client client() {
        return new Client(trino, SCHEMA);
    }

    @Test
    void aShortRandomHistoryAgreesWithAPlainMap() throws Exception {
        new TrinoHistory(Long.parseLong(version), client()::rows).play(3);
    }

    @Tag("long")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    @Test
    void randomHistoriesAgreeWithAPlainMap() throws Exception {
        long first = Long.getLong("unionread.seed", 1);
        for (long seed = first; seed < first + Long.getLong("unionread.rounds", 5); seed++) {
            new TrinoHistory(seed, client()::rows).play(14);
        }
    }

    @Nested
    class Versions extends VersionCases {
        Versions() {
            super(client(), db, iceberg);
        }
    }

    @Nested
    class Shortcuts extends ShortcutCases {
        Shortcuts() {
            super(client(), db);
        }
    }

    @Nested
    class Workers extends WorkerCases {
        Workers() {
            super(client(), db);
        }
    }
}
