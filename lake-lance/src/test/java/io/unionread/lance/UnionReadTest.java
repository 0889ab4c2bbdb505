package io.unionread.lance;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.sandbox.SandboxTable;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import io.unionread.scanner.jni.FlussArrowStream;
import io.unionread.scanner.jni.ScanParameters;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;
import org.lance.schema.ColumnAlteration;
import org.lance.schema.SqlExpressions;

class UnionReadTest extends LanceTestBase {
    private ScanRequest request(SandboxTable table) {
        return ScanRequest.of(catalog.table(new TableName(table.database(), table.name())));
    }

    @Test
    void eachRowComesOnceInEveryModeAlsoIfTheLakeEndsInsideABatch() {
        SandboxTable events = DB.table("events", "n INT, note STRING").create();
        events.appendAll(List.of(row(1, "a"), row(2, null), row(3, "c")));
        assertThat(query("SELECT * FROM events$lake")).isEmpty();
        assertFails(ErrorKind.UNION_READ_IMPOSSIBLE, "SELECT * FROM events$log");

        events.tierUpTo(2);
        for (String mode : List.of("required", "disabled", "auto")) {
            assertThat(query("SELECT /*+ SET_VAR(fluss.union_read.mode = '" + mode + "') */ * FROM events"))
                    .containsExactlyInAnyOrder("1|a", "2|NULL", "3|c");
        }
        assertThat(query("SELECT note, n FROM events$lake")).containsExactly("a|1", "NULL|2");
        assertThat(query("SELECT * FROM events$log")).containsExactly("3|c");
        assertThat(query("SELECT COUNT(*) FROM events")).containsExactly("3");
        assertThat(String.join("\n", query("EXPLAIN SELECT n FROM events")))
                .contains("unionRead=yes, lakeSplits=1", "lake snapshot: 2", "1 file, 2 rows, path=scanner");
        assertThat(query("SHOW TIERING STATUS")).anyMatch(line -> line.contains("events"));
    }

    @Test
    void droppedPartitionStaysInTheLakeAndItsSuccessorAddsToIt() {
        SandboxTable visits = DB.table("visits", "who STRING, day DATE")
                .partitionedBy("day")
                .bucketKey("who")
                .buckets(2)
                .create();
        visits.append("ann", "2024-01-01")
                .append("bob", "2024-01-02")
                .append("cy", "2024-01-02")
                .tier();
        visits.dropPartition("2024-01-01").append("dee", "2024-01-01").append("bob", "2024-01-03");

        assertThat(query("SELECT who FROM visits")).containsExactlyInAnyOrder("ann", "bob", "cy", "dee", "bob");
        assertThat(query("SELECT who FROM visits WHERE day = '2024-01-01'")).containsExactlyInAnyOrder("ann", "dee");
        assertThat(query("SELECT day FROM visits WHERE who = 'bob'"))
                .containsExactlyInAnyOrder("2024-01-02", "2024-01-03");
        assertFails(ErrorKind.UNSUPPORTED, "SELECT * FROM visits FOR TIME AS OF " + System.currentTimeMillis())
                .hasMessageContaining("Lance does not record which partitions");
    }

    @Test
    void everyTypeThatFlussTiersKeepsItsValue() {
        String[][] columns = {
            {"BOOLEAN", "1"},
            {"TINYINT", "-128"},
            {"SMALLINT", "-32768"},
            {"INT", "-2147483648"},
            {"BIGINT", "-9223372036854775808"},
            {"FLOAT", "1.5"},
            {"DOUBLE", "-0.25"},
            {"DECIMAL(5, 2)", "-123.45"},
            {"DECIMAL(38, 1)", "1234567890123456789012345678901234567.8"},
            {"CHAR(3)", "ab"},
            {"STRING", "長😀"},
            {"BINARY(2)", "xy"},
            {"BYTES", "xyz"},
            {"DATE", "1969-12-31"},
            {"TIME(0)", "01:02:03"},
            {"TIME(3)", "01:02:03.004"},
            {"TIMESTAMP(0)", "1960-01-02 03:04:05"},
            {"TIMESTAMP(3)", "1960-01-02 03:04:05.006"},
            {"TIMESTAMP(6)", "2024-01-02 03:04:05.000007"},
            {"TIMESTAMP(9)", "2024-01-02 03:04:05.123456"},
            {"TIMESTAMP_LTZ(0)", "2024-01-02 03:04:05"},
            {"TIMESTAMP_LTZ(6)", "2024-01-02 03:04:05.000007"},
            {"ARRAY<FLOAT>", "[0.5, null]"},
            {"ARRAY<ARRAY<STRING>>", "[[\"a\", null], null, []]"}
        };
        List<Object> values = row(
                true,
                Byte.MIN_VALUE,
                Short.MIN_VALUE,
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                1.5f,
                -0.25,
                "-123.45",
                columns[8][1],
                "ab",
                "長😀",
                new byte[] {'x', 'y'},
                new byte[] {'x', 'y', 'z'},
                "1969-12-31",
                "01:02:03",
                "01:02:03.004",
                "1960-01-02T03:04:05",
                "1960-01-02T03:04:05.006",
                "2024-01-02T03:04:05.000007",
                "2024-01-02T03:04:05.123456",
                "2024-01-02T03:04:05Z",
                "2024-01-02T03:04:05.000007Z",
                row(0.5f, null),
                row(row("a", null), null, row()));
        List<String> declared = IntStream.range(0, columns.length)
                .mapToObj(i -> "c" + i + " " + columns[i][0])
                .toList();
        DB.table("all_types", String.join(", ", declared))
                .create()
                .appendAll(List.of(values, row(new Object[columns.length])))
                .tier();

        List<String> rows = query("SELECT * FROM all_types$lake");
        assertThat(rows).isEqualTo(query("SELECT /*+ SET_VAR(fluss.union_read.mode = 'disabled') */ * FROM all_types"));
        assertThat(rows.get(0).split("\\|"))
                .containsExactly(Arrays.stream(columns).map(column -> column[1]).toArray(String[]::new));
        assertThat(rows.get(1).split("\\|")).hasSameSizeAs(columns).containsOnly("NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INDEXED", "COMPACTED"})
    void shortCharIsTheSameFromALogOfAnyFormat(String format) {
        String name = "chars_" + format.length();
        DB.table(name, "c CHAR(3), n INT")
                .property("table.log.format", format)
                .create()
                .append("a", 1)
                .append(null, 3)
                .tier()
                .append("a", 2);

        assertThat(query("SELECT c, n FROM " + name)).containsExactlyInAnyOrder("a|1", "a|2", "NULL|3");
        assertThat(query("SELECT n FROM " + name + " WHERE c = 'a'")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void oddColumnNamesStayNames() {
        DB.table("odd", "`select` INT, `a b` INT, `Mixed` INT, `名` INT, `it's` INT, `x-1` INT, `😀` INT")
                .create()
                .appendAll(List.of(row(1, 2, 3, 4, 5, 6, 7), row(0, 0, 0, 0, 0, 0, 0)))
                .tier();

        assertThat(query("SELECT * FROM odd WHERE `select` = 1 AND `a b` = 2 AND mixed = 3 AND `名` = 4"
                        + " AND `it's` = 5 AND `x-1` = 6 AND `😀` = 7"))
                .containsExactly("1|2|3|4|5|6|7");
        assertThat(query("SELECT `select`, `a b`, mixed, `名`, `it's`, `x-1` FROM odd"))
                .containsExactly("1|2|3|4|5|6", "0|0|0|0|0|0");

        DB.table("ticked", "n INT, `a``b` INT").create().append(1, 2).tier();
        assertThat(query("SELECT n FROM ticked")).containsExactly("1");
        assertFails(ErrorKind.UNSUPPORTED, "SELECT * FROM ticked").hasMessageContaining("backquote");
    }

    @Test
    void datasetThatAnotherProgramCompactedAndDeletedFromIsReadInBoundedMemory() {
        int count = 20_011;
        SandboxTable wide = DB.table("wide", "n INT, even BOOLEAN, text STRING, pair ARRAY<INT>")
                .create();
        wide.appendAll(IntStream.range(0, count)
                        .mapToObj(n -> row(n, n % 5 == 0 ? null : n % 2 == 0, n % 7 == 0 ? null : "t" + n, row(n, -n))))
                .tier();
        try (Dataset dataset = dataset(wide)) {
            dataset.compact();
            dataset.delete("n % 11 = 3");
        }
        wide.append(count, false, "t" + count, row(count, -count)).tier();

        for (int from : List.of(0, 4099)) {
            assertThat(query("SELECT * FROM wide WHERE n >= ? ORDER BY n", (long) from))
                    .isEqualTo(IntStream.rangeClosed(from, count)
                            .filter(n -> n % 11 != 3)
                            .mapToObj(n -> "%d|%s|%s|[%1$d, %d]"
                                    .formatted(n, n % 5 == 0 ? "NULL" : 1 - n % 2, n % 7 == 0 ? "NULL" : "t" + n, -n))
                            .toList());
        }
        assertThat(query("SELECT COUNT(*) FROM wide")).containsExactly("18193");

        ScanRequest request = request(wide);
        try (Batches abandoned = new SplitScanner(catalog, memory)
                .open(
                        catalog.plan(request).splits().get(0),
                        request.columns(),
                        ScanOptions.defaults().withBatchSize(99))) {
            abandoned.next().close();
            assertThat(memory.allocator().getAllocatedMemory()).isBetween(1L, 1L << 20);
        }
        assertThat(memory.allocator().getAllocatedMemory()).isZero();
    }

    @Test
    void textThatFlussGarbledIsAnErrorUnlessTheCatalogTrustsIt() {
        String columns = "n INT, fits STRING, over STRING, nested ARRAY<STRING>";
        List<List<Object>> rows = IntStream.range(0, 600)
                .mapToObj(n -> row(n, "x".repeat(64), "y".repeat(65), row("z".repeat(33), "z".repeat(32))))
                .toList();
        DB.table("garbled", columns).create().appendAll(rows).tier();
        DB.table("intact", columns)
                .property("batch_size", "256")
                .create()
                .appendAll(rows)
                .tier();

        assertThat(query("SELECT DISTINCT fits FROM garbled")).containsExactly("x".repeat(64));
        assertThat(query("SELECT DISTINCT `over` FROM intact")).containsExactly("y".repeat(65));
        for (String column : List.of("over", "nested")) {
            assertFails(ErrorKind.DATA_LOSS, "SELECT `" + column + "` FROM garbled WHERE n = 511")
                    .hasMessageContainingAll("column '" + column + "'", "batch_size");
        }
        engine.addTemporaryCatalog(
                "trusting",
                Map.of(
                        "type",
                        "fluss",
                        "fluss.bootstrap.servers",
                        DB.bootstrap(),
                        "fluss.lake.lance.trust_long_text",
                        "true"));
        assertThat(query("SELECT `over` FROM trusting." + DB.name() + ".garbled WHERE n = 599"))
                .containsExactly("y".repeat(65));
    }

    @Test
    void listOfFixedSizeIsReadAsAnArray() {
        SandboxTable table =
                DB.table("vectors", "n INT, embedding ARRAY<FLOAT>").create();
        table.appendAll(List.of(row(1, row(1, 2)), row(2, null), row(3, row(5, 6))))
                .tier();
        // As newer versions of Fluss can write it.
        try (Dataset dataset = dataset(table)) {
            dataset.alterColumns(List.of(
                    new ColumnAlteration.Builder("embedding").rename("plain").build()));
            dataset.addColumns(
                    new SqlExpressions.Builder()
                            .withExpression("embedding", "arrow_cast(plain, 'FixedSizeList(2, Float32)')")
                            .build(),
                    Optional.empty());
            assertThat(dataset.getSchema().findField("embedding").getType()).isEqualTo(new ArrowType.FixedSizeList(2));
        }

        assertThat(query("SELECT embedding FROM vectors$lake FOR TIME AS OF '2200-01-01'"))
                .containsExactly("[1, 2]", "NULL", "[5, 6]");
    }

    @Test
    void nativeHostReadsTheSplitsFromTheirParameters() throws Exception {
        SandboxTable table =
                DB.table("for_jni", "n INT").create().append(1).tier().append(2);
        List<Object> values = new ArrayList<>();
        for (Map<String, String> split :
                ScanParameters.of(catalog.plan(request(table)), catalog.properties(), ZoneOffset.UTC)) {
            try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(memory.allocator())) {
                FlussArrowStream.export(10, split, stream.memoryAddress());
                try (ArrowReader batches = Data.importArrayStream(memory.allocator(), stream)) {
                    while (batches.loadNextBatch()) {
                        values.add(batches.getVectorSchemaRoot().getVector(0).getObject(0));
                    }
                }
            }
        }
        assertThat(values).containsExactly(1, 2);
    }

    @Test
    void missingOrCutFileIsAnError() throws Exception {
        SandboxTable table =
                DB.table("hurt", "n INT").create().append(1).tier().append(2).tier();
        Path data = Path.of(query("SELECT file_path FROM hurt$lake$files").get(1));
        Path manifest = folder(table).resolve("_versions/3.manifest");
        for (Path file : List.of(data, manifest)) {
            byte[] whole = Files.readAllBytes(file);
            for (int length : List.of(0, 10, whole.length / 2, whole.length - 1)) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertFails(ErrorKind.DATA_LOSS, "SELECT n FROM hurt").hasMessageContaining("Restore it");
            }
            Files.delete(file);
            assertFails(ErrorKind.STALE_PLAN, "SELECT n FROM hurt").hasMessageContaining("a file is missing");
            Files.write(file, whole);
        }
        // Fluss does not know this version, and Lance must not stumble on it.
        Files.write(folder(table).resolve("_versions/4.manifest"), Arrays.copyOf(Files.readAllBytes(manifest), 200));
        assertThat(query("SELECT n FROM hurt")).containsExactly("1", "2");
        assertFails(ErrorKind.DATA_LOSS, "SELECT * FROM hurt$lake$snapshots").hasMessageContaining("4.manifest");
    }

    @Test
    void planOfATableThatWasCreatedAgainIsStale() {
        SandboxTable table = DB.table("again", "n INT").create().append(1).tier();
        ScanRequest request = request(table);
        ScanPlan plan = catalog.plan(request);
        assertThat(scan(request, plan.splits())).containsExactly(1);

        table.drop();
        DB.table("again", "n INT").create().append(2).tier();
        assertThatThrownBy(() -> scan(request, plan.splits()))
                .hasFieldOrPropertyWithValue("kind", ErrorKind.STALE_PLAN);
        assertThat(query("SELECT n FROM again")).containsExactly("2");
    }

    @Test
    void columnThatAnotherProgramChangedIsRefusedByName() {
        SandboxTable table = DB.table("changed", "n INT, retyped INT, dropped INT")
                .create()
                .append(1, 2, 3)
                .tier();
        try (Dataset dataset = dataset(table)) {
            dataset.dropColumns(List.of("retyped", "dropped"));
            dataset.addColumns(List.of(Field.nullable("retyped", new ArrowType.Int(64, true))));
        }
        String latest = " FROM changed$lake FOR TIME AS OF '2200-01-01'";

        assertThat(query("SELECT n" + latest)).containsExactly("1");
        assertFails(ErrorKind.UNSUPPORTED, "SELECT retyped" + latest).hasMessageContaining("which is INT in Fluss");
        assertFails(ErrorKind.UNSUPPORTED, "SELECT dropped" + latest).hasMessageContaining("no column 'dropped'");
    }
}
