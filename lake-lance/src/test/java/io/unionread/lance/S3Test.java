package io.unionread.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against SeaweedFS on loopback, always with its endpoint. */
@Tag("long")
class S3Test extends LanceTestBase {
    private S3Server s3;
    private String warehouse;

    @BeforeAll
    void fillBucket(@TempDir Path folder) throws Exception {
        assumeTrue(
                S3Server.program().isPresent() || Boolean.parseBoolean(System.getenv("CI")),
                "SeaweedFS's 'weed' is not on the PATH");
        s3 = S3Server.start(folder);
        DB.table("events", "n INT").create().append(1).append(2).tier().append(3);
        for (String table : new String[] {"cut", "gone"}) {
            DB.table(table, "n INT").create().append(1).tier();
            Path file = Path.of(
                    query("SELECT file_path FROM " + table + "$lake$files").get(0));
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            if (table.equals("cut")) {
                Files.write(file, Arrays.copyOf(whole, whole.length - 20));
            }
        }
        s3.upload(Path.of(DB.sandbox().warehouse(), DB.name()), "lake/" + DB.name());
        warehouse = "s3://" + S3Server.BUCKET + "/lake";
    }

    @AfterAll
    void stopServer() {
        if (s3 != null) {
            s3.close();
        }
    }

    /** Returns what goes before a table's name. */
    private String addCatalog(String name, String location, Map<String, String> storage) {
        Map<String, String> properties = new HashMap<>(storage);
        properties.putAll(Map.of(
                "type", "fluss", "fluss.bootstrap.servers", DB.bootstrap(), "fluss.lake.lance.warehouse", location));
        engine.addTemporaryCatalog(name, properties);
        return name + "." + DB.name() + ".";
    }

    @Test
    void lakeOnS3IsReadAndItsMissingOrCutFilesAreErrors() {
        String remote = addCatalog("remote", warehouse, s3.properties());

        assertThat(query("SELECT n FROM " + remote + "events WHERE n > 1")).containsExactlyInAnyOrder("2", "3");
        assertThat(query("SELECT file_path FROM " + remote + "events$lake$files")
                        .get(0))
                .startsWith(warehouse);
        assertFails(ErrorKind.STALE_PLAN, "SELECT n FROM " + remote + "gone").hasMessageContaining("a file is missing");
        assertFails(ErrorKind.UNAVAILABLE, "SELECT n FROM " + remote + "cut")
                .hasMessageContaining("Cannot read the lake");
    }

    @Test
    void missingOrWrongKeysAndOtherStorageAreRefusedByName() {
        String keyless = addCatalog("keyless", warehouse, Map.of("s3.endpoint", s3.endpoint()));
        assertFails(ErrorKind.INVALID_ARGUMENT, "SELECT n FROM " + keyless + "events")
                .hasMessageContaining("needs keys");

        String wrong = addCatalog(
                "wrong",
                warehouse,
                Map.of(
                        "fluss.lake.lance.endpoint", s3.endpoint(),
                        "fluss.lake.lance.access_key_id", "nobody-1234",
                        "fluss.lake.lance.secret_access_key", "hunter2-5678"));
        assertFails(ErrorKind.ACCESS_DENIED, "SELECT n FROM " + wrong + "events")
                .hasMessageNotContainingAny("nobody-1234", "hunter2-5678");

        String hdfs = addCatalog("hdfs", "hdfs:///lake", Map.of());
        assertFails(ErrorKind.UNSUPPORTED, "SELECT n FROM " + hdfs + "events")
                .hasMessageContaining("only an absolute local path and s3://");
    }

    @Test
    void clusterThatTiersToS3HandsOutAllButItsKeys() {
        Map<String, String> keys = Map.of(
                "s3.access_key", s3.properties().get("s3.access_key"),
                "s3.secret_key", s3.properties().get("s3.secret_key"));
        try (Sandbox sandbox = TestDatabase.ownSandbox()
                .lake("lance")
                .warehouse("s3://" + S3Server.BUCKET + "/tiered")
                .set("datalake.lance.endpoint", s3.endpoint())
                .set("datalake.lance.region", "us-east-1")
                .set("datalake.lance.allow_http", "true")
                .set("datalake.lance.access_key_id", keys.get("s3.access_key"))
                .set("datalake.lance.secret_access_key", keys.get("s3.secret_key"))
                .start()) {
            SandboxTable events = sandbox.database("shop")
                    .table("events", "n INT")
                    .create()
                    .append(1)
                    .tier()
                    .append(2);
            Map<String, String> properties = new HashMap<>(keys);
            properties.putAll(Map.of("type", "fluss", "fluss.bootstrap.servers", sandbox.bootstrap()));
            assertThat(events.info().getProperties().toMap())
                    .containsEntry("table.datalake.lance.endpoint", s3.endpoint());
            engine.addTemporaryCatalog("tiered", properties);

            assertThat(query("SELECT n FROM tiered." + events + "$lake")).containsExactly("1");
            assertThat(query("SELECT n FROM tiered." + events)).containsExactlyInAnyOrder("1", "2");
        }
    }
}
