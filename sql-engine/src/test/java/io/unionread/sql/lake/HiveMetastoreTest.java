package io.unionread.sql.lake;

import static io.unionread.sql.lake.MetastoreWriter.PAIMON;
import static io.unionread.sql.lake.MetastoreWriter.TEXT;
import static io.unionread.sql.lake.PaimonWriter.deletion;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;
import static io.unionread.sql.lake.TestEngine.counter;
import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.catalog.Catalog;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.LatencyProxy;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against Hive's own metastore in a child JVM. */
class HiveMetastoreTest {
    private static final String ALL = "SELECT * FROM shop.orders ORDER BY id";

    @TempDir
    static Path folder;

    private static HadoopServices hadoop;
    private static TestEngine engine;
    private static String orders;
    private static String items;

    @BeforeAll
    static void enterTables() throws Exception {
        hadoop = HadoopServices.shared();
        FileStoreTable first = new PaimonWriter(folder.resolve("here"), "some").create("name", keyed());
        write(first, row(1, "a", 1), row(2, "b", 2), row(3, "c", 3));
        write(first, row(1, "new", 4), deletion(2));
        FileStoreTable second = new PaimonWriter(folder.resolve("there"), "other").create("name", keyed());
        write(second, row(7, "item", 7));
        orders = first.location().toString();
        items = second.location().toString();
        try (MetastoreWriter shop = new MetastoreWriter(hadoop.metastore(), "shop")) {
            fill(shop);
        }
        engine = new TestEngine(folder.resolve("home"));
    }

    private static void fill(MetastoreWriter shop) throws Exception {
        shop.paimon("orders", orders)
                .enter("items", PAIMON, null, Map.of("paimon_location", items))
                .enter("lost", PAIMON, null, Map.of())
                .enter("text", TEXT, null, Map.of());
    }

    @AfterAll
    static void closeEngine() {
        engine.close();
    }

    private static Map<String, String> catalog(String uris) {
        return Map.of("type", "paimon", "paimon.catalog.type", "hms", "hive.metastore.uris", uris);
    }

    private static TestSession paimon(String uris, String... more) {
        return engine.session(catalog(uris), more);
    }

    private static ServerSocket silentServer() throws Exception {
        return new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    }

    private static String uri(int port) {
        return "thrift://127.0.0.1:" + port;
    }

    private static void assertReadsTheShop(TestSession sql) {
        assertThat(sql.rows("SHOW DATABASES")).contains("shop");
        assertThat(sql.rows("SHOW TABLES FROM shop")).containsExactly("items", "lost", "orders");
        assertThat(onBothPaths(sql, ALL)).containsExactly("1|new|4", "3|c|3");
        assertThat(counter(sql, "NativeLakeFileNum")).isPositive();
        assertThat(onBothPaths(sql, "SELECT * FROM Shop.ITEMS")).containsExactly("7|item|7");
        assertThat(sql.row("SELECT SUM(n) FROM shop.orders FOR VERSION AS OF 1"))
                .isEqualTo("6");
        assertThat(sql.row("SELECT COUNT(*) FROM shop.orders$snapshots")).isEqualTo("2");

        sql.assertFails("SELECT * FROM shop.order", ErrorKind.UNKNOWN_TABLE, "orders");
        sql.assertFails("SELECT * FROM shops.orders", ErrorKind.UNKNOWN_DATABASE, "shop");
        sql.assertFails("SELECT * FROM shop.text", ErrorKind.UNSUPPORTED, "not as a table of Paimon");
        sql.assertFails("SELECT * FROM shop.lost", ErrorKind.UNAVAILABLE, "shop.db/lost, where this machine finds no");
    }

    @Test
    void tablesAreReadWhereTheMetastoreSaysTheyAre() {
        assertReadsTheShop(paimon(hadoop.metastore()));
        paimon(hadoop.metastore(), "metastore.catalog.default", "spark")
                .assertFails(ALL, ErrorKind.UNSUPPORTED, "older than Hive 3");
    }

    @Test
    @Tag("long")
    void hive3IsReadTheSameAndHasFurtherCatalogs() throws Exception {
        try (HadoopServices hive3 = HadoopServices.hive3();
                MetastoreWriter shop = new MetastoreWriter(hive3.metastore(), "shop");
                MetastoreWriter other =
                        new MetastoreWriter(hive3.metastore(), "spark", folder.resolve("spark"), "store")) {
            fill(shop);
            shop.enter("acid", TEXT, null, Map.of("transactional", "true", "transactional_properties", "insert_only"));
            other.paimon("orders", items);

            assertReadsTheShop(paimon(hive3.metastore()));
            TestSession spark = paimon(hive3.metastore(), "metastore.catalog.default", "spark");
            assertThat(spark.rows("SHOW DATABASES")).contains("store").doesNotContain("shop");
            assertThat(spark.rows("SHOW TABLES FROM store")).containsExactly("orders");
            assertThat(spark.rows("SELECT * FROM store.orders")).containsExactly("7|item|7");
        }
    }

    @Test
    @Tag("long")
    void aDatabaseOfManyTablesIsListedWhole() throws Exception {
        List<String> names = IntStream.range(100, 350).mapToObj(n -> "t" + n).toList();
        try (MetastoreWriter many = new MetastoreWriter(hadoop.metastore(), "many")) {
            for (String name : names) {
                many.paimon(name, orders);
            }
        }

        assertThat(paimon(hadoop.metastore()).rows("SHOW TABLES FROM many")).isEqualTo(names);
    }

    @Test
    void aServerThatIsSilentOrGoneIsLeftForTheNext() throws Exception {
        int gone;
        try (ServerSocket closed = silentServer()) {
            gone = closed.getLocalPort();
        }
        try (ServerSocket silent = silentServer()) {
            String broken = uri(gone) + ", " + uri(silent.getLocalPort());

            assertThat(paimon(broken + "," + hadoop.metastore(), "storage.timeout", "1s")
                            .rows(ALL))
                    .hasSize(2);
            paimon(broken, "storage.timeout", "100ms", "storage.retries", "1")
                    .assertFails(ALL, ErrorKind.UNAVAILABLE, uri(gone), "timed out", "'hive.metastore.uris'");
        }
    }

    @Test
    void aServerThatStopsBetweenQueriesIsLeftWithoutARetry() throws Exception {
        int port = URI.create(hadoop.metastore()).getPort();
        try (LatencyProxy first = new LatencyProxy(port, Duration.ZERO);
                LatencyProxy second = new LatencyProxy(port, Duration.ZERO)) {
            String uris = (first.endpoint() + "," + second.endpoint()).replace("http", "thrift");
            TestSession sql = paimon(uris, "storage.retries", "0");
            assertThat(sql.rows(ALL)).hasSize(2);
            assertThat(second.requests()).isZero();
            first.close();
            assertThat(sql.rows(ALL)).hasSize(2);
            assertThat(second.requests()).isPositive();
        }
    }

    @Test
    void anInterruptEndsTheWaitForAnAnswer() throws Exception {
        try (ServerSocket silent = silentServer();
                Catalog catalog = Catalog.open(Map.of(
                        "type",
                        "paimon",
                        "metastore",
                        "hive",
                        "uri",
                        uri(silent.getLocalPort()),
                        "storage.timeout",
                        "60min"))) {
            CompletableFuture<Object> outcome = new CompletableFuture<>();
            Thread asker = new Thread(() -> {
                try {
                    outcome.complete(catalog.databases());
                } catch (UnionReadException e) {
                    outcome.complete(e.kind());
                }
            });
            asker.start();
            try (Socket waiting = silent.accept()) {
                assertThat(waiting.getInputStream().read()).isNotNegative();
                asker.interrupt();
                assertThat(outcome.get()).isEqualTo(ErrorKind.CANCELLED);
            }
        }
    }

    @Test
    void callsThatOverlapEachGetTheirOwnAnswer() {
        try (Catalog catalog = Catalog.open(catalog(hadoop.metastore()))) {
            List<CompletableFuture<List<String>>> answers = IntStream.range(0, 8)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> catalog.tables("shop"), work -> new Thread(work).start()))
                    .toList();

            assertThat(answers).extracting(CompletableFuture::join).containsOnly(List.of("items", "lost", "orders"));
        }
    }

    @Test
    void anIcebergTableIsReadAtTheMetadataFileThatItsEntryNames() throws Exception {
        Table events = new HadoopTables(new Configuration())
                .create(
                        new Schema(Types.NestedField.required(1, "id", Types.IntegerType.get())),
                        folder.resolve("events").toString());
        append(events, 1);
        append(events, 2);
        String metadata = events.location() + "/metadata/v%d.metadata.json";
        TestSession sql = iceberg();
        try (MetastoreWriter ice = new MetastoreWriter(hadoop.metastore(), "ice")) {
            ice.enter("events", TEXT, null, Map.of("table_type", "ICEBERG", "metadata_location", metadata.formatted(2)))
                    .enter(
                            "lost",
                            TEXT,
                            null,
                            Map.of("table_type", "iceberg", "metadata_location", metadata.formatted(9)))
                    .enter("foreign", TEXT, null, Map.of("table_type", "ICEBERG"))
                    .enter("view", TEXT, null, Map.of("table_type", "ICEBERG-VIEW"))
                    .paimon("orders", orders);
            assertThat(onBothPaths(sql, "SELECT * FROM Ice.EVENTS")).containsExactly("1");

            ice.setParameter("events", "metadata_location", metadata.formatted(3));
        }

        assertThat(onBothPaths(sql, "SELECT * FROM ice.events")).containsExactlyInAnyOrder("1", "2");
        assertThat(sql.rows("SHOW TABLES FROM ice")).containsExactly("events", "foreign", "lost");
        sql.assertFails("SELECT * FROM ice.event", ErrorKind.UNKNOWN_TABLE, "events");
        sql.assertFails("SELECT * FROM ice.orders", ErrorKind.UNSUPPORTED, "not as a table of Iceberg");
        sql.assertFails("SELECT * FROM ice.foreign", ErrorKind.UNSUPPORTED, "has no metadata_location");
        sql.assertFails("SELECT * FROM ice.lost", ErrorKind.UNAVAILABLE, metadata.formatted(9), "cannot find");
    }

    private static TestSession iceberg() {
        return engine.session(
                Map.of("type", "iceberg", "iceberg.catalog.type", "hms", "hive.metastore.uris", hadoop.metastore()));
    }

    private static void append(Table table, int id) throws Exception {
        DataWriter<Record> file = Parquet.writeData(table.io().newOutputFile(table.location() + "/" + id + ".parquet"))
                .forTable(table)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (file) {
            file.write(GenericRecord.create(table.schema()).copy("id", id));
        }
        table.newAppend().appendFile(file.toDataFile()).commit();
    }

    @Test
    @Tag("long")
    void aClusterTiersToIcebergThroughTheMetastore() throws Exception {
        try (Sandbox sandbox = HadoopServices.withHiveClient(TestDatabase.ownSandbox())
                .lake("iceberg")
                .set("datalake.iceberg.type", "hive")
                .set("datalake.iceberg.uri", hadoop.metastore())
                // Hive's locks need tables that this metastore lacks.
                .set("datalake.iceberg.iceberg.hadoop.iceberg.engine.hive.lock-enabled", "false")
                // Fluss's plugin renames Jackson, which Iceberg's Hive catalog calls only to copy summaries.
                .set("datalake.iceberg.iceberg.hadoop.iceberg.hive.table-property-max-size", "0")
                .start()) {
            SandboxTable table = sandbox.database("frozen")
                    .table("Orders", "id INT, v STRING")
                    .primaryKey("id")
                    .create();
            table.upsert(1, "a").upsert(2, "b").tier().upsert(3, "c");
            TestSession fluss = engine.session(Map.of(
                    "type",
                    "fluss",
                    "fluss.bootstrap.servers",
                    sandbox.bootstrap(),
                    "fluss.union_read.mode",
                    "required"));
            String all = "SELECT id, v FROM frozen.orders ORDER BY id";
            assertThat(onBothPaths(fluss, all)).containsExactly("1|a", "2|b", "3|c");

            table.delete(2).tier().upsert(1, "tail");

            assertThat(onBothPaths(fluss, all)).containsExactly("1|tail", "3|c");
            assertThat(onBothPaths(iceberg(), all)).containsExactly("1|a", "3|c");
        }
    }

    @Test
    void aClusterTiersToPaimonThroughTheMetastore() throws Exception {
        try (Sandbox sandbox = HadoopServices.withHiveClient(TestDatabase.ownSandbox())
                .set("datalake.paimon.metastore", "hive")
                .set("datalake.paimon.uri", hadoop.metastore())
                .start()) {
            SandboxTable table = sandbox.database("tiered")
                    .table("orders", "id INT, v STRING")
                    .primaryKey("id")
                    .create();
            table.upsert(1, "a").upsert(3, "c").tier().upsert(1, "tail");
            Map<String, String> fluss = Map.of(
                    "type",
                    "fluss",
                    "fluss.bootstrap.servers",
                    sandbox.bootstrap(),
                    "fluss.union_read.mode",
                    "required",
                    "fluss.lake.paimon.warehouse",
                    folder.resolve("not-needed").toString());
            String all = "SELECT id, v FROM tiered.orders ORDER BY id";

            assertThat(onBothPaths(engine.session(fluss), all)).containsExactly("1|tail", "3|c");
            assertThat(paimon(hadoop.metastore()).rows(all)).containsExactly("1|a", "3|c");
            try (ServerSocket silent = silentServer()) {
                for (String key : List.of("fluss.lake.paimon.uri", "hive.metastore.uris")) {
                    engine.session(
                                    fluss,
                                    key,
                                    uri(silent.getLocalPort()),
                                    "storage.timeout",
                                    "50ms",
                                    "storage.retries",
                                    "0")
                            .assertFails(
                                    all, ErrorKind.UNAVAILABLE, uri(silent.getLocalPort()), "'fluss.lake.paimon.uri'");
                }
            }
        }
    }
}
