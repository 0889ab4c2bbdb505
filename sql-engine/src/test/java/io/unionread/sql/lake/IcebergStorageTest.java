package io.unionread.sql.lake;

import static io.unionread.sql.lake.IcebergWriter.COLUMNS;
import static io.unionread.sql.lake.IcebergWriter.row;
import static io.unionread.sql.lake.TestEngine.awaitCached;
import static io.unionread.sql.lake.TestEngine.counter;
import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.S3Server;
import io.unionread.sql.TestSession;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg in SeaweedFS and behind a REST catalog. Iceberg writes {@code s3://} names to a folder, which is then uploaded. */
class IcebergStorageTest {
    private static final String WAREHOUSE = "s3://" + S3Server.BUCKET + "/lake";
    private static final String ALL = "SELECT * FROM db.parquet";
    private static final String[] ROWS = {"2|a b+c/é%|1", "4|plain|1"};

    @TempDir
    static Path shared;

    private static S3Server s3;
    private static IcebergRestServer rest;

    @TempDir
    Path home;

    private TestEngine engine;

    /** A bucket's keys as files of the shared folder. */
    public static final class BucketFolder extends RawLocalFileSystem {
        @Override
        public java.net.URI getUri() {
            return java.net.URI.create("s3://" + S3Server.BUCKET);
        }

        @Override
        public org.apache.hadoop.fs.Path getInitialWorkingDirectory() {
            return new org.apache.hadoop.fs.Path("/");
        }

        @Override
        public File pathToFile(org.apache.hadoop.fs.Path path) {
            return new File(shared.resolve("bucket") + path.toUri().getPath());
        }

        @Override
        public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}
    }

    @BeforeAll
    static void fillBucket() throws Exception {
        assumeTrue(
                S3Server.program().isPresent() || Boolean.parseBoolean(System.getenv("CI")),
                "SeaweedFS's 'weed' is not on the PATH");
        s3 = S3Server.start(shared.resolve("s3"));
        Configuration conf = new Configuration();
        conf.setClass("fs.s3.impl", BucketFolder.class, org.apache.hadoop.fs.FileSystem.class);
        conf.setBoolean("fs.s3.impl.disable.cache", true);
        InMemoryCatalog names = new InMemoryCatalog();
        names.initialize("names", Map.of());
        HadoopCatalog iceberg = new HadoopCatalog(conf, WAREHOUSE);
        for (String format : List.of("parquet", "orc", "avro")) {
            IcebergWriter t = IcebergWriter.create(
                    iceberg,
                    "db",
                    format,
                    COLUMNS,
                    "write.format.default",
                    format,
                    "format-version",
                    format.equals("parquet") ? "3" : "2");
            t.table().updateSpec().addField("v").commit();
            t.deleteAt(List.of(t.append(row(1, "a b+c/é%", 1L), row(2, "a b+c/é%", 1L))), 0);
            t.append(row(3, "plain", 1L), row(4, "plain", 1L));
            t.deleteEqual(List.of("id"), row(3, "plain", 1L));
        }
        s3.upload(shared.resolve("bucket/lake"), "lake");
        names.createNamespace(Namespace.of("db"));
        names.createNamespace(Namespace.of("db", "inner"));
        String location = WAREHOUSE + "/db/parquet/metadata/v6.metadata.json";
        ((InMemoryFileIO) names.createTable(TableIdentifier.of("db", "empty"), COLUMNS)
                        .io())
                .addFile(
                        location,
                        Files.readAllBytes(shared.resolve("bucket/lake/db/parquet/metadata/v6.metadata.json")));
        names.registerTable(TableIdentifier.of("db", "parquet"), location);
        names.registerTable(TableIdentifier.of("db", "inner", "deep"), location);
        Map<String, String> keys = s3.properties();
        rest = new IcebergRestServer(
                names,
                Map.of(
                        "s3.endpoint",
                        s3.endpoint(),
                        "s3.path-style-access",
                        "true",
                        "s3.access-key-id",
                        keys.get("s3.access_key"),
                        "s3.secret-access-key",
                        keys.get("s3.secret_key")));
    }

    @AfterAll
    static void stopServers() throws Exception {
        try (S3Server last = s3;
                IcebergRestServer first = rest) {
            s3 = null;
        }
    }

    @BeforeEach
    void openEngine() {
        engine = new TestEngine(home);
    }

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    private static Map<String, String> restCatalog(String token) {
        return Map.of(
                "type",
                "iceberg",
                "iceberg.catalog.type",
                "rest",
                "iceberg.rest.uri",
                rest.uri(),
                "iceberg.rest.security.type",
                "oauth2",
                "iceberg.rest.oauth2.token",
                token);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void aHadoopCatalogReadsTheSameColdAndFromTheCache(String format) throws InterruptedException {
        TestSession sql = engine.session(s3.properties(), "type", "iceberg", "warehouse", WAREHOUSE);
        String all = "SELECT * FROM db." + format;
        assertThat(sql.rows(all)).containsExactlyInAnyOrder(ROWS);
        assertThat(counter(sql, "RemoteRequestNum")).isPositive();
        awaitCached(sql, all);
        assertThat(onBothPaths(sql, all)).containsExactlyInAnyOrder(ROWS);
        assertThat(counter(sql, "RemoteRequestNum")).isZero();
        assertThat(counter(sql, "NativeLakeFileNum")).isEqualTo(format.equals("parquet") ? 2 : 0);
        sql.run("SET enable_scan_cache = false");
        do {
            assertThat(sql.rows(all)).containsExactlyInAnyOrder(ROWS);
        } while (counter(sql, "RemoteRequestNum") > 0);
        assertThat(counter(sql, "FlussLakeDeleteFileNum")).isEqualTo(2);
        assertThat(sql.rows("SHOW TABLES FROM db")).containsExactly("avro", "orc", "parquet");
    }

    @Test
    void aRestCatalogGivesTheKeysOfItsTables() {
        TestSession sql = engine.session(
                restCatalog(IcebergRestServer.TOKEN),
                "iceberg.rest.vended-credentials-enabled",
                "true",
                "iceberg.rest.nested-namespace-enabled",
                "true");
        assertThat(onBothPaths(sql, ALL)).containsExactlyInAnyOrder(ROWS);
        assertThat(sql.rows("SHOW DATABASES")).contains("db", "db.inner");
        assertThat(sql.rows("SHOW TABLES FROM db")).containsExactly("empty", "parquet");
        assertThat(sql.rows("SELECT * FROM c1.`db.inner`.deep")).containsExactlyInAnyOrder(ROWS);
        assertThat(sql.rows("SELECT * FROM db.empty")).isEmpty();
        sql.assertFails("SELECT * FROM db.files", ErrorKind.UNKNOWN_TABLE, "db.files");
    }

    @Test
    void aRestCatalogTakesTheUsersKeys() {
        Map<String, String> properties = new HashMap<>(restCatalog(IcebergRestServer.TOKEN));
        properties.putAll(s3.properties());
        assertThat(engine.session(properties).rows(ALL)).containsExactlyInAnyOrder(ROWS);
    }

    @Test
    void aWrongTokenIsNamedAndNotShown() {
        UnionReadException failure = engine.session(restCatalog("not-this-one")).failure(ALL);
        assertThat(failure.kind()).isEqualTo(ErrorKind.ACCESS_DENIED);
        assertThat(failure).hasMessageContaining("iceberg.rest.oauth2.token").hasMessageNotContaining("not-this-one");
    }
}
