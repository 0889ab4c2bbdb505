package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.deletion;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;
import static io.unionread.sql.lake.TestEngine.awaitCached;
import static io.unionread.sql.lake.TestEngine.counter;
import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.LatencyProxy;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.EngineConfig;
import io.unionread.sql.TestSession;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.Blob;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against SeaweedFS on loopback. Files are written to a local folder and then copied into the bucket. */
class S3StorageTest {
    private static final int WIDE_ROWS = 30_000;
    private static final String SUMS = "SELECT COUNT(*), SUM(n) FROM db.small";

    @TempDir
    static Path shared;

    private static S3Server s3;
    private static String warehouse;

    @TempDir
    Path home;

    private TestEngine engine;

    @BeforeAll
    static void fillBucket() throws Exception {
        assumeTrue(
                S3Server.program().isPresent() || Boolean.parseBoolean(System.getenv("CI")),
                "SeaweedFS's 'weed' is not on the PATH");
        s3 = S3Server.start(shared.resolve("s3"));
        PaimonWriter paimon = new PaimonWriter(shared.resolve("lake"), "db");
        for (String format : List.of("parquet", "orc", "avro")) {
            FileStoreTable t = paimon.create(
                    format,
                    columns()
                            .option("bucket", "1")
                            .primaryKey("id", "v")
                            .partitionKeys("v")
                            .option("file.format", format));
            write(t, row(1, "a b+c/é%", 1), row(2, "plain", 2));
            write(t, row(1, "a b+c/é%", 3));
        }
        FileStoreTable small = paimon.create("small", keyed().option("deletion-vectors.enabled", "true"));
        write(
                small,
                IntStream.range(0, 2000).mapToObj(id -> row(id, text(id), 1)).toList());
        write(small, row(1, "new", 100), deletion(2));
        FileStoreTable wide = paimon.create("wide", columns().option("file.block-size", "1 mb"));
        for (int file = 0; file < 3; file++) {
            write(
                    wide,
                    IntStream.range(0, WIDE_ROWS)
                            .mapToObj(id -> row(id, text(id), 2))
                            .toList());
        }
        FileStoreTable pictures = new PaimonWriter(shared.resolve("lake"), "media")
                .create(
                        "pictures",
                        PaimonWriter.evolving(Schema.newBuilder()
                                .column("id", DataTypes.INT())
                                .column("pic", DataTypes.BLOB())));
        write(
                pictures,
                IntStream.range(0, 100)
                        .mapToObj(
                                id -> row(id, Blob.fromData(text(id).repeat(100).getBytes(StandardCharsets.UTF_8))))
                        .toList());
        warehouse = s3.upload(shared.resolve("lake"), "lake");
    }

    private static String text(int seed) {
        byte[] bytes = new byte[100];
        new Random(seed).nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    @AfterAll
    static void stopServer() {
        if (s3 != null) {
            s3.close();
        }
    }

    private static void fillLakeRemoteAndLocalLog(Sandbox sandbox, Path remote) {
        SandboxTable orders = sandbox.database("db")
                .table("orders", "id INT, v STRING")
                .primaryKey("id")
                .property("table.log.tiered.local-segments", "1")
                .create();
        orders.upsert(1, "lake")
                .upsert(2, "lake")
                .tier()
                .upsert(1, "remote")
                .kvSnapshot()
                .offloadLog()
                .upsert(3, "local");
        s3.upload(remote, remote.toString().substring(1));
    }

    @BeforeEach
    void openEngine() {
        engine = new TestEngine(home);
    }

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    private TestSession paimon(String... more) {
        String[] all = Stream.concat(Stream.of("type", "paimon", "warehouse", warehouse), Stream.of(more))
                .toArray(String[]::new);
        return engine.session(s3.properties(), all);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void everyFormatReadsTheSameColdAndFromTheCache(String format) throws InterruptedException {
        TestSession sql = paimon();
        String all = "SELECT * FROM db." + format;
        String diff = all + "@incr('startSnapshotId'='1', 'endSnapshotId'='2', 'incrementalBetweenScanMode'='diff')";

        for (int run = 0; run < 2; run++) {
            assertThat(onBothPaths(sql, all)).containsExactlyInAnyOrder("1|a b+c/é%|3", "2|plain|2");
            assertThat(sql.rows(diff)).containsExactly("1|a b+c/é%|3");
            awaitCached(sql, all);
        }
        assertThat(sql.rows("SHOW TABLES FROM db")).containsExactly("avro", "orc", "parquet", "small", "wide");
        assertThat(sql.rows("SELECT snapshot_id FROM db." + format + "$snapshots ORDER BY 1"))
                .containsExactly("1", "2");
    }

    @Test
    void aColdReadFetchesOnlyItsColumnsAndEachByteOnce() {
        TestSession sql = paimon().run("SET enable_file_cache = false");
        long stored = Long.parseLong(sql.row("SELECT SUM(file_size_in_bytes) FROM db.wide$files"));

        assertThat(sql.row("SELECT SUM(n) FROM db.wide")).isEqualTo("180000");
        assertThat(counter(sql, "RemoteReadBytes")).isBetween(1L, stored / 10);
        assertThat(sql.row("SELECT COUNT(DISTINCT v), MAX(id) FROM db.wide")).isEqualTo("30000|29999");
        assertThat(counter(sql, "RemoteReadBytes")).isBetween(stored * 9 / 10, stored * 11 / 10);
        assertThat(counter(sql, "RemoteRequestNum")).isBetween(6L, 20L);
        engine.close();
        assertThat(home.resolve("file-cache")).doesNotExist();
    }

    @Test
    void onlyTheBlobsThatAreReturnedAreFetched() {
        TestSession sql = paimon().run("SET enable_file_cache = false");

        assertThat(sql.rows("SELECT pic FROM media.pictures WHERE id IN (7, 93) ORDER BY id"))
                .containsExactly(text(7).repeat(100), text(93).repeat(100));
        assertThat(counter(sql, "RemoteReadBytes")).isBetween(40_000L, 200_000L);
    }

    @Test
    void cachedFilesFeedTheNativePathAlsoAfterARestart() throws InterruptedException {
        TestSession cold = paimon();
        assertThat(cold.text("EXPLAIN " + SUMS)).contains("path=scanner").doesNotContain("path=native");
        assertThat(cold.row(SUMS)).isEqualTo("1999|2098");
        assertThat(counter(cold, "FileCacheHitNum")).isZero();
        awaitCached(cold, SUMS);
        engine.close();

        engine = new TestEngine(home);
        TestSession warm = paimon();
        assertThat(warm.text("EXPLAIN " + SUMS)).contains("path=native").doesNotContain("path=scanner");
        assertThat(onBothPaths(warm, SUMS)).containsExactly("1999|2098");
        assertThat(counter(warm, "FileCacheHitNum")).isEqualTo(2);
        assertThat(counter(warm, "RemoteReadBytes")).isLessThan(1000);
        engine.close();

        engine = new TestEngine(EngineConfig.of(home).withFileCache(0));
        assertThat(paimon().text("EXPLAIN " + SUMS)).doesNotContain("path=native");
    }

    @Test
    void aDamagedCopyIsNotReadAndIsFetchedAgain() throws Exception {
        TestSession sql = paimon();
        sql.row(SUMS);
        awaitCached(sql, SUMS);
        assertThat(onBothPaths(sql, SUMS)).containsExactly("1999|2098");
        try (Stream<Path> files = Files.list(home.resolve("file-cache/v1"))) {
            for (Path copy : files.filter(file -> !file.endsWith("locks")).toList()) {
                Files.write(copy, new byte[(int) Files.size(copy)]);
            }
        }

        assertThat(sql.row(SUMS)).isEqualTo("1999|2098");
        assertThat(counter(sql, "FileCacheHitNum")).isZero();
        awaitCached(sql, SUMS);
        assertThat(onBothPaths(sql, SUMS)).containsExactly("1999|2098");
        assertThat(counter(sql, "FileCacheHitNum")).isEqualTo(2);
    }

    @Test
    void wrongKeysAreDeniedWithoutHarmToAnotherCatalog() {
        TestSession right = paimon();
        for (String key : List.of("s3.secret_key", "s3.access_key")) {
            UnionReadException failure = paimon(key, "not-the-right-one").failure(SUMS);
            assertThat(failure.kind()).isEqualTo(ErrorKind.ACCESS_DENIED);
            assertThat(failure)
                    .hasMessageContaining("Check s3.access_key")
                    .hasMessageNotContaining("not-the-right-one");
            assertThat(right.row(SUMS)).isEqualTo("1999|2098");
        }
        paimon("s3.secret_key", "").assertFails(SUMS, ErrorKind.INVALID_ARGUMENT, "Set both");
    }

    @ParameterizedTest
    @CsvSource({
        "oss://sandbox/lake, oss.endpoint, oss.access_key, oss.secret_key",
        "oss://sandbox.oss-cn-hangzhou.aliyuncs.com/lake, fs.oss.endpoint, fs.oss.accessKeyId, fs.oss.accessKeySecret"
    })
    void ossIsReadThroughTheS3Client(String location, String endpoint, String access, String secret)
            throws InterruptedException {
        Map<String, String> catalog = Map.of(
                "type",
                "paimon",
                "warehouse",
                location,
                "use_path_style",
                "true",
                endpoint,
                s3.endpoint(),
                access,
                s3.properties().get("s3.access_key"),
                secret,
                s3.properties().get("s3.secret_key"));
        TestSession sql = engine.session(catalog);

        assertThat(sql.row(SUMS)).isEqualTo("1999|2098");
        awaitCached(sql, SUMS);
        assertThat(onBothPaths(sql, SUMS)).containsExactly("1999|2098");
        engine.session(catalog, secret, "wrong").assertFails(SUMS, ErrorKind.ACCESS_DENIED, "Check oss.access_key");
    }

    @Test
    @Tag("long")
    void aClusterInOssGrantsItsEndpointAndKeys(@TempDir Path folder) throws Exception {
        Path remote = folder.resolve("remote");
        try (Sandbox sandbox = S3NamedFolder.install(
                        TestDatabase.ownSandbox(), "oss", folder.resolve("plugin"), remote, s3)
                .start()) {
            fillLakeRemoteAndLocalLog(sandbox, remote);
            Map<String, String> catalog = Map.of(
                    "type", "fluss",
                    "fluss.bootstrap.servers", sandbox.bootstrap(),
                    "use_path_style", "true",
                    "fluss.lake.paimon.warehouse",
                            s3.upload(Path.of(sandbox.warehouse()), "in-oss").replace("s3:", "oss:"),
                    "fluss.lake.paimon.fs.oss.endpoint", s3.endpoint(),
                    "fluss.lake.paimon.fs.oss.accessKeyId", s3.properties().get("s3.access_key"),
                    "fluss.lake.paimon.fs.oss.accessKeySecret", s3.properties().get("s3.secret_key"));
            TestSession sql = engine.session(catalog);
            String all = "SELECT * FROM db.orders ORDER BY id";

            assertThat(sql.rows(all)).containsExactly("1|remote", "2|lake", "3|local");
            assertThat(counter(sql, "FlussLogRemoteSegmentNum")).isPositive();
            engine.session(
                            catalog,
                            "fluss.client.fs.oss.accessKeyId",
                            "stranger",
                            "fluss.client.fs.oss.accessKeySecret",
                            "none")
                    .assertFails(all, ErrorKind.ACCESS_DENIED, "oss://", "/remote/log/");
        }
    }

    @Test
    void aMissingBucketOrFolderIsNamed() {
        paimon("warehouse", "s3://absent/lake")
                .assertFails(SUMS, ErrorKind.UNAVAILABLE, "the bucket 'absent' does not exist");
        paimon("warehouse", warehouse + "2").assertFails(SUMS, ErrorKind.UNAVAILABLE, "lake2: no such folder");
    }

    @Test
    void withoutKeysTheDefaultChainIsAsked() {
        System.setProperty("aws.accessKeyId", s3.properties().get("s3.access_key"));
        System.setProperty("aws.secretAccessKey", s3.properties().get("s3.secret_key"));
        try {
            TestSession sql = paimon("s3.access_key", "", "s3.secret_key", "").run("SET enable_file_cache = false");
            assertThat(sql.row(SUMS)).isEqualTo("1999|2098");
        } finally {
            System.clearProperty("aws.accessKeyId");
            System.clearProperty("aws.secretAccessKey");
        }
    }

    @Test
    void aSilentServerIsGivenUpOn() throws Exception {
        try (LatencyProxy silent = new LatencyProxy(s3.port(), Duration.ofHours(1))) {
            paimon("s3.endpoint", silent.endpoint(), "storage.timeout", "200ms", "storage.retries", "1")
                    .assertFails(SUMS, ErrorKind.UNAVAILABLE, "timed out", "raise storage.timeout");
        }
    }

    @Test
    void aRestCatalogNamesTheTablesAndHandsOutTheKeys() throws Exception {
        try (RestCatalogServer rest = new RestCatalogServer(
                        new PaimonWriter(shared.resolve("lake"), "db"), warehouse, s3.properties());
                LatencyProxy far = new LatencyProxy(s3.port(), Duration.ofMillis(1))) {
            Map<String, String> catalog = Map.of(
                    "type", "paimon", "paimon.catalog.type", "rest", "uri", rest.uri(), "s3.endpoint", far.endpoint());
            TestSession sql = engine.session(catalog, "paimon.rest.token", RestCatalogServer.TOKEN);

            assertThat(sql.rows("SHOW TABLES FROM db")).contains("small");
            assertThat(sql.row(SUMS)).isEqualTo("1999|2098");
            assertThat(far.bytes()).isGreaterThan(counter(sql, "RemoteReadBytes"));
            assertThat(sql.row(SUMS + " FOR TIME AS OF '2999-01-01'")).isEqualTo("1999|2098");
            awaitCached(sql, SUMS);
            assertThat(onBothPaths(sql, SUMS)).containsExactly("1999|2098");
            sql.assertFails("SELECT * FROM db.nope", ErrorKind.UNKNOWN_TABLE, "small");
            engine.session(catalog, "paimon.rest.token", "wrong").assertFails(SUMS, ErrorKind.ACCESS_DENIED, "token");
        }
    }

    @Test
    void aClusterKeepsItsLakeItsOldLogAndItsKvSnapshotsInS3(@TempDir Path folder) throws Exception {
        Path remote = folder.resolve("remote");
        try (Sandbox sandbox = S3NamedFolder.install(
                                TestDatabase.ownSandbox(), "s3", folder.resolve("plugin"), remote, s3)
                        .start();
                LatencyProxy far = new LatencyProxy(s3.port(), Duration.ofMillis(1))) {
            fillLakeRemoteAndLocalLog(sandbox, remote);
            Map<String, String> keys = s3.properties();
            Map<String, String> catalog = Map.of(
                    "type", "fluss",
                    "fluss.bootstrap.servers", sandbox.bootstrap(),
                    "s3.endpoint", far.endpoint(),
                    "use_path_style", "true",
                    "fluss.lake.paimon.warehouse", s3.upload(Path.of(sandbox.warehouse()), "tiered"),
                    "fluss.lake.paimon.s3.access-key", keys.get("s3.access_key"),
                    "fluss.lake.paimon.s3.secret-key", keys.get("s3.secret_key"));
            TestSession granted = engine.session(catalog);
            TestSession wrong = engine.session(
                    catalog,
                    "fluss.client.fs.s3.access-key",
                    "a-stranger",
                    "fluss.client.fs.s3.secret-key",
                    "no-secret");
            String all = "SELECT * FROM db.orders ORDER BY id";

            assertThat(granted.rows(all)).containsExactly("1|remote", "2|lake", "3|local");
            assertThat(counter(granted, "FlussLogRemoteSegmentNum")).isPositive();
            wrong.assertFails(all, ErrorKind.ACCESS_DENIED, "/remote/log/");
            awaitCached(granted, all);
            assertThat(onBothPaths(granted, all)).containsExactly("1|remote", "2|lake", "3|local");
            long requests = far.requests();
            assertThat(granted.rows("SELECT * FROM db.orders$lake ORDER BY id")).containsExactly("1|lake", "2|lake");
            assertThat(far.requests()).isEqualTo(requests);
            assertThat(granted.run("SET fluss_union_read_mode = 'disabled'").rows(all))
                    .containsExactly("1|remote", "2|lake", "3|local");
            assertThat(counter(granted, "RemoteReadBytes"))
                    .isEqualTo(counter(granted, "FlussKvSnapshotBytes"))
                    .isPositive();
        }
    }
}
