package io.unionread.sql.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A JVM with a heap of 512 MB streams a table that is larger than that. The lake is uncompacted, and a tail follows it.
 * {@code -Dunionread.keys} sets the size. The peaks of memory go to standard output.
 */
@Tag("long")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SmallHeapTest {
    private static final long KEYS = Long.getLong("unionread.keys", 3_000_000);
    private static final String COLUMNS = "id BIGINT, version INT, customer BIGINT, quantity INT, price DECIMAL(12,2),"
            + " placed DATE, region SMALLINT, status STRING, sku STRING, name STRING, email STRING, address STRING,"
            + " note STRING";

    private final Sandbox sandbox = Sandbox.builder()
            .log(TestDatabase.LOG)
            .set("kv.snapshot.interval", "10000d")
            .heap("3g")
            .start();
    private final SandboxTable orders = sandbox.database("shop")
            .table("orders", COLUMNS)
            .primaryKey("id")
            .buckets(4)
            .create();
    private final RowChecksum expected = new RowChecksum();

    @BeforeAll
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void load() {
        orders.upsertAll(every(1, 0).mapToObj(id -> row(id, 0))).tier();
        orders.upsertAll(every(10, 0).mapToObj(id -> row(id, 1)))
                .deleteAll(every(1000, 1).mapToObj(List::of))
                .tier();
        writeTail();
        every(1, 0).filter(id -> id % 1000 != 1 && id % 1000 != 2).forEach(id -> {
            row(id, id % 25 == 0 ? 2 : id % 10 == 0 ? 1 : 0)
                    .forEach(value -> expected.add(value.toString().getBytes(UTF_8)));
            expected.endRow();
        });
    }

    @AfterAll
    void stop() {
        sandbox.close();
    }

    private void writeTail() {
        orders.upsertAll(every(25, 0).mapToObj(id -> row(id, 2)))
                .deleteAll(every(1000, 2).mapToObj(List::of));
    }

    private static LongStream every(int step, int first) {
        return LongStream.iterate(first, id -> id < KEYS, id -> id + step);
    }

    /** About 210 bytes, of which 170 are random text. */
    private static List<Object> row(long id, int version) {
        SplittableRandom random = new SplittableRandom(id * 3 + version);
        return List.of(
                id,
                version,
                random.nextLong(1L << 40),
                random.nextInt(100),
                BigDecimal.valueOf(random.nextInt(10_000_000), 2),
                LocalDate.ofEpochDay(19_000 + random.nextInt(1000)),
                (short) random.nextInt(50),
                text(random, 8),
                text(random, 12),
                text(random, 20),
                text(random, 26),
                text(random, 44),
                text(random, 62));
    }

    private static String text(SplittableRandom random, int length) {
        byte[] bytes = new byte[length / 2];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    @Order(1)
    @ParameterizedTest
    @CsvSource({
        "required,false,1",
        "required,true,1",
        "disabled,false,1",
        "required,false,4",
        "required,true,4",
        "disabled,false,4"
    })
    void streamsTheUnionOrTheWholeLog(String mode, boolean scanner, int queries, @TempDir Path home) throws Exception {
        assertStreams(home, mode, scanner, queries);
    }

    @Order(2)
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void streamsAKvSnapshot(int queries, @TempDir Path home) throws Exception {
        orders.kvSnapshot();
        writeTail();
        assertStreams(home, "disabled", false, queries);
    }

    private void assertStreams(Path home, String mode, boolean scanner, int queries)
            throws IOException, InterruptedException {
        Path output = home.resolve("output");
        Process reader = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        StreamingReader.class.getName(),
                        home.toString(),
                        sandbox.bootstrap(),
                        mode,
                        String.valueOf(scanner),
                        String.valueOf(queries))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = reader.waitFor();
            List<String> lines = Files.readAllLines(output);
            assertThat(status).as(String.join("\n", lines)).isZero();
            assertThat(lines.stream().filter(line -> line.contains("checksum")))
                    .containsExactlyElementsOf(
                            Stream.generate(expected::toString).limit(queries).toList());
            assertThat(WatchedEngine.filesUnder(home.resolve("spill"))).isEmpty();
            System.out.printf(
                    "%d keys, mode %s, scanner %s, %d at once: %s%n",
                    KEYS, mode, scanner, queries, lines.get(lines.size() - 1));
        } finally {
            reader.destroyForcibly();
        }
    }
}
