package io.unionread.scanner.jni;

import static io.unionread.sandbox.SandboxTable.row;
import static io.unionread.scanner.jni.Plans.edit;
import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.CatalogProperties;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlussJniScannerTest {
    @RegisterExtension
    static final TestDatabase DB = new TestDatabase();

    @RegisterExtension
    static final TestDatabase ICEBERG = TestDatabase.on("iceberg");

    private static Catalog catalog;
    private static Map<String, String> events;

    @BeforeAll
    static void writeEvents() {
        catalog = Plans.catalog(DB.bootstrap());
        SandboxTable table = DB.table("events", "id INT, Name STRING, price DECIMAL(10,2), at TIMESTAMP(3)")
                .withoutLake()
                .create()
                .appendAll(IntStream.range(0, 20).mapToObj(i -> row(i, i == 1 ? null : "n" + i, i, null)));
        events = Plans.of(catalog, table).get(0);
    }

    @AfterEach
    void allMemoryIsFree() {
        SharedCatalogs.ofProcess().memory().clearCaches();
        assertThat(HostScan.allocator().getAllocatedMemory()).isZero();
    }

    @AfterAll
    static void closeCatalog() {
        catalog.close();
    }

    @Test
    void expiredRowsAreLeftOutByRangesThatDorisHandsToTheScanner() {
        long now = System.currentTimeMillis();
        SandboxTable table =
                DB.table("expiring", "id INT, seen BIGINT").primaryKey("id").create();
        table.upsertAll(List.of(row(1, 0L), row(2, now))).tier().upsertAll(List.of(row(3, 0L), row(4, now)));
        table.forceProperty("table.kv.ttl", "1d").forceProperty("table.kv.ttl.time-column", "seen");

        List<Map<String, String>> ranges = Plans.of(catalog, table);

        assertThat(ranges).extracting(range -> range.get("fluss.range_type")).containsOnly("PK_FULL");
        assertThat(ranges.stream().flatMap(range -> ids(range).stream())).containsExactlyInAnyOrder(2, 4);
    }

    @Test
    @Tag("long")
    void aRemoteLakeFileIsReadFromTheFileCacheLater(@TempDir Path folder) throws InterruptedException {
        assumeTrue(S3Server.program().isPresent(), "SeaweedFS's 'weed' is not on the PATH");
        SandboxTable table =
                DB.table("remote", "id INT").create().append(1).append(2).tier();
        try (S3Server s3 = S3Server.start(folder)) {
            s3.upload(Path.of(DB.sandbox().warehouse(), DB.name() + ".db"), "lake/" + DB.name() + ".db");
            Map<String, String> properties = new HashMap<>(s3.properties());
            properties.putAll(Map.of(
                    "type",
                    "fluss",
                    "fluss.bootstrap.servers",
                    DB.bootstrap(),
                    "fluss.lake.paimon.warehouse",
                    "s3://" + S3Server.BUCKET + "/lake"));
            Map<String, String> range = new HashMap<>(s3.properties());
            try (Catalog remote = Catalog.open(properties)) {
                range.putAll(Plans.of(remote, table).get(0));
            }
            assertThat(ids(range)).containsExactly(1, 2);

            Map<String, String> counters = Map.of();
            for (int run = 0; run < 100 && !counters.containsKey("counter:FileCacheHitNum"); run++) {
                Thread.sleep(50);
                counters = statisticsOf(range);
            }
            assertThat(counters)
                    .containsEntry("counter:FileCacheHitNum", "1")
                    .containsEntry("counter:FlussJniRowsRead", "2")
                    .doesNotContainKey("counter:RemoteRequestNum");
        }
    }

    private static Map<String, String> statisticsOf(Map<String, String> range) {
        FlussJniScanner scanner = new FlussJniScanner(10, range);
        scanner.open();
        while (scanner.getNextBatchMeta() != 0) {
            scanner.releaseTable();
        }
        scanner.close();
        return scanner.getStatistics();
    }

    @Test
    void hostThatKnowsOnlyDorisKeysReadsEachKindOfRange() {
        DB.table("keys", "id INT, v INT")
                .primaryKey("id")
                .create()
                .upsertAll(List.of(row(1, 1), row(2, 2), row(3, 3)))
                .delete(2);
        Map<String, String> doris = Map.of(
                "fluss.db_name", DB.name(),
                "fluss.table_name", "keys",
                "fluss.client.bootstrap.servers", DB.bootstrap(),
                "fluss.bucket_id", "0",
                "fluss.log_start_offset", "-2",
                "fluss.log_stop_offset", "4",
                "required_fields", "id",
                "columns_types", "INT");

        assertThat(ids(edit(doris, "fluss.range_type=LOG", "fluss.table_name=events")))
                .containsExactly(0, 1, 2, 3);
        assertThat(ids(edit(doris, "fluss.range_type=PK_FULL", "fluss.kv_snapshot_id=-1")))
                .containsExactlyInAnyOrder(1, 3);
        Map<String, String> tail = edit(doris, "fluss.range_type=PK_TAIL", "fluss.log_start_offset=1");
        assertThat(ids(edit(tail, "fluss.union.max_tail_rows=3"))).containsExactly(3);
        assertFails(() -> ids(edit(tail, "fluss.union.max_tail_rows=2")), "has 3 log records, above");
    }

    /** Doris's own Paimon reader suppresses the lake's rows, by the keys of every record in a LOG range. */
    @ParameterizedTest
    @CsvSource({"FULL, '2,2,3,5'", "WAL, '2,3,5'"})
    void logRangeOfAKeyTableGivesEveryKeyThatTheTailTouches(String image, String keys) {
        SandboxTable table = DB.table("touched_" + image, "v INT, id INT")
                .primaryKey("id")
                .property("table.changelog.image", image)
                .create();
        table.upsertAll(List.of(row(0, 1), row(0, 2), row(0, 3))).tier();
        table.upsert(1, 2).delete(3).upsert(0, 5);
        Map<String, String> tail = Plans.of(catalog, table).get(1);
        table.upsert(0, 6);

        assertThat(ids(edit(tail, "fluss.range_type=LOG", "required_fields=id", "columns_types=int")))
                .map(String::valueOf)
                .containsExactly(keys.split(","));
    }

    @Test
    void icebergSplitsCarryTheirDeletesAndTheirTail() {
        SandboxTable table =
                ICEBERG.table("t", "id INT").primaryKey("id").buckets(2).create();
        table.upsertAll(IntStream.range(0, 6).mapToObj(id -> row(id)))
                .delete(0)
                .tier()
                .delete(1)
                .upsert(2)
                .tier()
                .delete(3)
                .upsert(4)
                .upsert(9);
        try (Catalog iceberg = Plans.catalog(ICEBERG.bootstrap())) {
            List<Map<String, String>> ranges = Plans.of(iceberg, table);
            assertThat(ranges)
                    .extracting(range -> range.get("fluss.range_type"))
                    .contains("LAKE_SUPPRESS", "PK_TAIL");
            assertThat(ranges.stream().flatMap(range -> ids(range).stream())).containsExactlyInAnyOrder(2, 4, 5, 9);
        }
    }

    @Test
    void everySplitCanTravelUnderATypeThatDorisHandsToAScanner() {
        SandboxTable table = DB.table("sent", "id INT").primaryKey("id").create();
        table.upsert(1).upsert(2).tier().delete(1);
        Map<String, String> lake = Plans.of(catalog, table).get(0);
        ScanRequest changes = ScanRequest.of(catalog.table(new TableName(DB.name(), "sent")), TableView.CHANGELOG);
        Map<String, String> log = ScanParameters.of(catalog.plan(changes), catalog.properties(), ZoneOffset.UTC)
                .get(0);

        assertThat(lake).containsEntry("fluss.range_type", "LAKE_SUPPRESS");
        assertThat(ids(edit(lake, "fluss.range_type=LOG"))).containsExactly(2);
        assertThat(log).containsEntry("fluss.range_type", "LOG");
        Map<String, String> offsets = edit(log, "required_fields=_log_offset", "columns_types=bigint");
        for (String type : List.of("LOG", "CHANGELOG")) {
            for (String name : List.of("sent", "events")) {
                Map<String, String> range =
                        edit(offsets, "fluss.range_type=" + type, "fluss.table_name=" + name, "fluss.table_id");
                try (FlussJniScanner scanner = opened(10, edit(range, "fluss.log_start_offset=2"))) {
                    assertThat(getLong(getLong(scanner.getNextBatchMeta() + 16)))
                            .isEqualTo(2);
                }
            }
        }
    }

    @Test
    void batchSizeCanChangeBetweenBatches() {
        try (FlussJniScanner scanner = opened(3, edit(events, "required_fields=name", "columns_types=varchar(9)"))) {
            long meta = scanner.getNextBatchMeta();
            assertThat(getLong(meta)).isEqualTo(3);
            assertThat(IntStream.range(0, 3).map(i -> getByte(getLong(meta + 8) + i)))
                    .containsExactly(0, 1, 0);
            assertThat(IntStream.range(0, 3).map(i -> getInt(getLong(meta + 16) + 4L * i)))
                    .containsExactly(2, 2, 4);
            scanner.releaseTable();

            scanner.setBatchSize(100);
            long rest = scanner.getNextBatchMeta();
            assertThat(getLong(rest)).isEqualTo(17);
            assertThat((char) getByte(getLong(rest + 24) + 1)).isEqualTo('3');
            scanner.releaseTable();
            assertThat(scanner.getNextBatchMeta()).isZero();
            assertThat(scanner.getNextBatchMeta()).isZero();
        }
    }

    @Test
    void noColumnsCountsRowsAndStatisticsOutliveClose() {
        ids(events);
        FlussJniScanner scanner = opened(100, edit(events, "required_fields=", "columns_types="));
        assertThat(getLong(scanner.getNextBatchMeta())).isEqualTo(20);
        scanner.close();

        assertThat(scanner.getStatistics())
                .containsEntry("counter:FlussJniRowsRead", "20")
                .containsEntry("gauge:FlussJniRequiredFieldCount", "0")
                .containsEntry("counter:FlussJniConnectionsOpened", "0")
                .containsKey("timer:FlussLogRangeReadTime");
    }

    @Test
    void closingEarlyOrTwiceFreesEverything() {
        FlussJniScanner scanner = opened(5, events);
        scanner.getNextBatchMeta();
        scanner.releaseColumn(1);
        scanner.releaseColumn(1);
        assertThat(HostScan.allocator().getAllocatedMemory()).isPositive();
        scanner.close();
        scanner.releaseTable();
        scanner.close();
        new FlussJniScanner(5, events).close();
    }

    @Test
    void callsOutOfOrderFail() {
        FlussJniScanner scanner = new FlussJniScanner(5, events);
        assertFails(scanner::getNextBatchMeta, "getNextBatchMeta was called before open");
        scanner.open();
        assertFails(scanner::open, "open was called twice");
        assertFails(() -> scanner.releaseColumn(0), "holds no batch");
        scanner.getNextBatchMeta();
        assertFails(scanner::getNextBatchMeta, "Call releaseTable first");
        assertFails(() -> scanner.releaseColumn(4), "the scan has 4 columns");
        assertFails(() -> scanner.setBatchSize(0), "The batch size is 0");
        scanner.close();
        assertFails(scanner::getNextBatchMeta, "after close");
        assertFails(scanner::open, "after close");
        assertFails(() -> new FlussJniScanner(5, null), "got no parameters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fluss.db_name                            | 'fluss.db_name' is missing
            fluss.client.bootstrap.servers           | 'fluss.client.bootstrap.servers' is missing
            required_fields                          | 'required_fields' is missing
            fluss.range_type=SNAPSHOT                | Give one of [LOG, PK_FULL, PK_TAIL
            fluss.range_type=PK_TAIL                 | which has no primary key
            fluss.range_type=LAKE                    | 'fluss.lake_split' is missing
            fluss.bucket_id=one                      | 'fluss.bucket_id' is 'one'
            fluss.bucket_id=7                        | has no bucket 7
            fluss.log_start_offset=-1                | -2 for the earliest
            fluss.log_start_offset=21                | 'fluss.log_stop_offset' is '20'
            fluss.partition_id=3                     | has no partitions
            fluss.format_version=2                   | format version 2
            fluss.table_id=999999                    | dropped and created again
            fluss.table_name=nowhere                 | Unknown table
            time_zone=Mars/Olympus                   | 'time_zone' is 'Mars/Olympus'
            required_fields=id                       | has 1 names
            required_fields=id,name,cost,at          | Unknown column 'cost'
            required_fields_base64=aWQ=              | Write each name and type as '$' and then base64
            columns_types=int#string#money#datetime  | there is no type 'money'
            columns_types=int#array<int#int#int      | '>' must come at character 10
            columns_types=int#int#decimal32(10,2)#int | decimal32 cannot have 10 digits
            columns_types=bigint#string#decimal(10,2)#datetime  | Column 'id' is INT
            columns_types=int#string#decimal(10,3)#datetime     | Ask for 'decimal(10,2)'
            columns_types=int#string#decimal(10,2)#datetime(0)  | Ask for 'datetimev2(3)'
            """)
    void badParameterIsNamed(String change, String message) {
        assertFails(() -> ids(edit(events, change)), message);
    }

    @Test
    void planHoldsNoSecretAndTheHostCanAddIt() {
        Map<String, String> fluss = Map.of(
                "type", "fluss",
                "fluss.bootstrap.servers", DB.bootstrap(),
                "fluss.client.security.sasl.username", "ann",
                "fluss.client.security.sasl.password", "hunter2",
                "fluss.lake.paimon.s3.secret-key", "hunter2",
                "fluss.lake.paimon.s3.region", "north");
        CatalogProperties properties = CatalogProperties.of(edit(
                fluss,
                "s3.endpoint=http://127.0.0.1:9000",
                "s3.secret_key=hunter2",
                "AWS_REGION=south",
                "use_path_style=true",
                "storage.retries=1",
                "hadoop.username=bob",
                "hadoop-conf-dir=/etc/hadoop",
                "dfs.nameservices=one",
                "fluss.client.fs.s3.region=east"));
        ScanRequest request = ScanRequest.of(catalog.table(new TableName(DB.name(), "events")));
        Map<String, String> planned = ScanParameters.of(catalog.plan(request), properties, ZoneOffset.UTC)
                .get(0);

        assertThat(planned.toString()).doesNotContain("hunter2", "XXX");
        Map<String, String> completed = edit(
                planned,
                "fluss.client.client.security.sasl.password=hunter2",
                "s3.secret_key=hunter2",
                "replace_string=not_replace",
                "fluss.lake.paimon.s3.secret-key=hunter2");
        assertThat(new HostParameters(completed).catalogProperties()).isEqualTo(properties.withPrefix(""));
    }

    @Test
    void arrowStreamGivesTheSameRows() throws Exception {
        List<String> names = new ArrayList<>();
        try (BufferAllocator hosts = new RootAllocator();
                ArrowArrayStream stream = ArrowArrayStream.allocateNew(hosts)) {
            FlussArrowStream.export(7, edit(events, "required_fields=name", "columns_types"), stream.memoryAddress());
            try (ArrowReader reader = Data.importArrayStream(hosts, stream)) {
                while (reader.loadNextBatch()) {
                    assertThat(reader.getVectorSchemaRoot().getRowCount()).isBetween(1, 7);
                    names.addAll(reader.getVectorSchemaRoot()
                            .contentToTSVString()
                            .lines()
                            .skip(1)
                            .toList());
                }
            }
        }
        assertThat(names).hasSize(20).startsWith("n0", "null", "n2").endsWith("n19");
    }

    @Test
    void arrowStreamOfNoColumnsCountsRows() throws Exception {
        try (BufferAllocator hosts = new RootAllocator();
                ArrowArrayStream stream = ArrowArrayStream.allocateNew(hosts)) {
            FlussArrowStream.export(100, edit(events, "required_fields="), stream.memoryAddress());
            try (ArrowReader reader = Data.importArrayStream(hosts, stream)) {
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(reader.getVectorSchemaRoot().getRowCount()).isEqualTo(20);
            }
        }
    }

    private static FlussJniScanner opened(int batchSize, Map<String, String> parameters) {
        FlussJniScanner scanner = new FlussJniScanner(batchSize, parameters);
        scanner.open();
        return scanner;
    }

    /** The first column, which must be an INT. */
    private static List<Integer> ids(Map<String, String> parameters) {
        List<Integer> ids = new ArrayList<>();
        try (FlussJniScanner scanner = opened(3, parameters)) {
            for (long meta = scanner.getNextBatchMeta(); meta != 0; meta = scanner.getNextBatchMeta()) {
                for (long row = 0; row < getLong(meta); row++) {
                    ids.add(getInt(getLong(meta + 16) + 4 * row));
                }
                scanner.releaseTable();
            }
        }
        return ids;
    }

    private static void assertFails(ThrowingCallable call, String message) {
        assertThatThrownBy(call).isInstanceOf(UnionReadException.class).hasMessageContaining(message);
    }
}
