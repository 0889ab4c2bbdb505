package io.unionread.cli;

import static io.unionread.sandbox.SandboxTable.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.type.FloatText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class PlanCommandTest {
    private static final String ALL_TYPES = """
            id INT, flag BOOLEAN, i8 TINYINT, i16 SMALLINT, i64 BIGINT, f32 FLOAT, f64 DOUBLE,
            d32 DECIMAL(9,2), d64 DECIMAL(18,18), d128 DECIMAL(38,10), code CHAR(3), Text STRING, fixed BINARY(2),
            raw BYTES, day DATE, t0 TIME(0), t3 TIME(3), ts0 TIMESTAMP(0), ts2 TIMESTAMP(2), ts9 TIMESTAMP(9),
            ltz3 TIMESTAMP_LTZ(3), ltz9 TIMESTAMP_LTZ(9), list ARRAY<ARRAY<STRING>>, dict MAP<STRING, DECIMAL(5,1)>,
            nest ROW<Ok BOOLEAN, seen TIMESTAMP_LTZ(6), clock TIME(3), days ARRAY<DATE>, b BYTES>""";
    private static final String ZONE = "America/St_Johns";

    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @TempDir
    private Path folder;

    @Test
    void cHostPrintsThePlannedRowsExactlyAsTheShellDoes() throws Exception {
        SandboxTable log =
                db.table("log", ALL_TYPES).create().appendAll(rows(0)).tier().appendAll(rows(10));
        SandboxTable keys =
                db.table("keys", ALL_TYPES).primaryKey("id").buckets(2).create();
        keys.upsertAll(rows(0))
                .upsertAll(rows(3))
                .tier()
                .kvSnapshot()
                .upsertAll(rows(2))
                .delete(5);

        String plans = plan(log + "")
                + plan(log + "$lake")
                + plan(log + "$log")
                + plan(keys + "")
                + plan(keys + "", "--mode", "disabled")
                + plan(
                        keys + "",
                        "--property=enable.mapping.varbinary=true",
                        "--property=enable.mapping.timestamp_tz=true");
        String script = """
                SET time_zone = '%1$s';
                SELECT * FROM %2$s; SELECT * FROM %2$s$lake; SELECT * FROM %2$s$log; SELECT * FROM %3$s;
                SELECT /*+ SET_VAR(fluss_union_read_mode='disabled') */ * FROM %3$s;
                CREATE CATALOG mapped PROPERTIES ('type'='fluss', 'fluss.bootstrap.servers'='%4$s',
                    'enable.mapping.varbinary'='true', 'enable.mapping.timestamp_tz'='true');
                SELECT * FROM mapped.%3$s;
                """.formatted(ZONE, log, keys, db.bootstrap());

        List<String> fromHost = run(host("--batch-size", "2"), plans);
        List<String> fromShell = run(
                Programs.unionread(List.of("sql", "-N", "--bootstrap=" + db.bootstrap(), "--home=" + folder)), script);

        assertThat(plans).contains("\"LOG\"", "\"LAKE\"", "\"LAKE_SUPPRESS\"", "\"PK_TAIL\"", "\"PK_FULL\"");
        assertThat(fromHost).hasSize(6 + 3 + 3 + 3 * 5).containsExactlyInAnyOrderElementsOf(fromShell);
        assertThat(fromHost).contains("1" + "\tNULL".repeat(24));
        assertThat(String.join("\n", fromHost))
                .contains(
                        "\t1.5e-07\t", "\t-0.000000000000000001\t", "\t23:59:59.999\t", "\t2026-03-09 05:30:00.120\t");
    }

    /** The host finds its digits by trial, and shares no code with FloatText. */
    @Test
    void cHostPrintsTheShortestTextOfEveryPowerOfTwoAndOfRandomNumbers() throws Exception {
        Random random = new Random(7);
        List<List<Object>> rows = new ArrayList<>(List.of(row(16777216f, 81.57), row(-0f, 1e15)));
        List<String> expected = new ArrayList<>(List.of("16777216\t81.57", "-0\t1000000000000000"));
        for (int i = 0; i < 4000; i++) {
            float narrow = i < 277 ? Math.scalb(1f, 127 - i) : Float.intBitsToFloat(random.nextInt());
            double wide = i < 2098 ? Math.scalb(1.0, 1023 - i) : Double.longBitsToDouble(random.nextLong());
            rows.add(row(narrow, wide));
            expected.add(FloatText.of(narrow) + "\t" + FloatText.of(wide));
        }
        SandboxTable table =
                db.table("numbers", "f FLOAT, d DOUBLE").withoutLake().create().appendAll(rows);

        assertThat(run(host(), plan(table + ""))).isEqualTo(expected);
    }

    @Test
    @Tag("long")
    void cHostReadsALakeInS3WithThePlansSettingsAndItsOwnKeys() throws Exception {
        Programs.require(S3Server.program().isPresent(), "SeaweedFS's 'weed' is not on the PATH");
        SandboxTable table =
                db.table("keys", "id INT, v STRING").primaryKey("id").create();
        table.upsert(1, "a").upsert(2, "b").upsert(3, "c").tier().upsert(2, "B").delete(3);

        try (S3Server s3 = S3Server.start(folder.resolve("s3"))) {
            Path local = Path.of(db.sandbox().warehouse(), db.name() + ".db");
            s3.upload(local, "lake/" + local.getFileName());
            List<String> arguments = new ArrayList<>(
                    List.of(table + "", "--property=fluss.lake.paimon.warehouse=s3://" + S3Server.BUCKET + "/lake"));
            s3.properties().forEach((key, value) -> arguments.add("--property=" + key + "=" + value));
            Map<String, String> keys = Maps.filterKeys(s3.properties(), key -> key.endsWith("_key"));
            Path keyFile = Files.writeString(folder.resolve("keys.json"), new ObjectMapper().writeValueAsString(keys));

            String plan = plan(arguments.toArray(String[]::new));

            assertThat(plan)
                    .contains(s3.endpoint(), "s3://" + S3Server.BUCKET)
                    .doesNotContain(local.toString())
                    .doesNotContain(keys.values());
            assertThat(run(host("--parameters", keyFile.toString()), plan)).containsExactlyInAnyOrder("1\ta", "2\tB");
        }
    }

    @Test
    void planCarriesTheSettingsOfKerberosOssAndTheMetastoreButNoKey() throws Exception {
        SandboxTable table = db.table("plain", "id INT").withoutLake().create().append(1);
        Map<String, String> settings = Map.of(
                "hdfs.authentication.type", "kerberos",
                "hdfs.authentication.kerberos.principal", "reader@EXAMPLE.COM",
                "hadoop.kerberos.keytab", "/etc/reader.keytab",
                "hive.metastore.uris", "thrift://127.0.0.1:9",
                "hive.metastore.client.keytab", "/etc/hive.keytab",
                "oss.endpoint", "127.0.0.1:9");
        List<String> arguments = new ArrayList<>(List.of(table + "", "--property=fs.oss.accessKeySecret=hidden"));
        settings.forEach((key, value) -> arguments.add("--property=" + key + "=" + value));

        String plan = plan(arguments.toArray(String[]::new));

        settings.forEach((key, value) -> assertThat(plan).contains("\"%s\":\"%s\"".formatted(key, value)));
        assertThat(plan).doesNotContain("hidden");
    }

    @Test
    void badNameOrZoneIsRefusedBeforeConnecting() {
        assertThatThrownBy(() -> plan("vehicles")).hasMessageContaining("Write DB.TABLE");
        assertThatThrownBy(() -> plan("fleet.vehicles$files")).hasMessageContaining("Unknown system table");
        assertThatThrownBy(() -> plan("fleet.vehicles", "--mode=always")).hasMessageContaining("'always'");
        assertThatThrownBy(() -> plan("fleet.vehicles", "--time-zone=Mars")).hasMessageContaining("Unknown time zone");
    }

    /** Ordinary values, all NULLs, and extremes. */
    private static List<List<Object>> rows(int firstId) {
        List<Object> nulls = new ArrayList<>(Collections.nCopies(25, null));
        nulls.set(0, firstId + 1);
        return List.of(
                row(
                        firstId,
                        true,
                        7,
                        300,
                        1L << 40,
                        1.5e-7f,
                        0.1 + 0.2,
                        "1234567.89",
                        "0.5",
                        "12345678901234567890.5",
                        "abc",
                        "tab\tline\nslash\\ \"车\" 😀",
                        new byte[] {1, 2},
                        "raw".getBytes(UTF_8),
                        "2026-03-09",
                        "08:00:00",
                        "08:00:00.120",
                        "2026-03-09 08:00:00",
                        "2026-03-09 08:00:00.12",
                        "2026-03-09 08:00:00.123456789",
                        "2026-03-09T08:00:00.120Z",
                        "2026-01-09T08:00:00.999999999Z",
                        row(row("a", null), null, row()),
                        Map.of("k", "1.5"),
                        row(false, "2026-07-01T00:00:00.000001Z", "00:00:01", row("2026-03-09", null), new byte[] {'x'
                        })),
                nulls,
                row(
                        firstId + 2,
                        false,
                        -128,
                        -32768,
                        Long.MIN_VALUE,
                        Float.NaN,
                        Double.NEGATIVE_INFINITY,
                        "-0.01",
                        "-0.000000000000000001",
                        "-" + "9".repeat(28) + "." + "9".repeat(10),
                        "",
                        "",
                        new byte[] {0, -1},
                        new byte[0],
                        "0001-01-01",
                        "00:00:00",
                        "23:59:59.999",
                        "9999-12-31 23:59:59",
                        "1969-12-31 23:59:59.99",
                        "1900-01-01 00:00:00",
                        "1969-12-31T23:59:59.999Z",
                        "1970-01-01T00:00:00Z",
                        row(),
                        Collections.singletonMap("", null),
                        row(null, null, null, null, null)));
    }

    private String plan(String... arguments) throws IOException {
        PlanCommand command = new PlanCommand();
        List<String> words = new ArrayList<>(List.of("--bootstrap", db.bootstrap(), "--time-zone", ZONE));
        words.addAll(List.of(arguments));
        new CommandLine(command).setOverwrittenOptionsAllowed(true).parseArgs(words.toArray(String[]::new));
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        command.print(new PrintStream(lines));
        return lines.toString(UTF_8);
    }

    private static ProcessBuilder host(String... options) {
        Programs.require("cc");
        ProcessBuilder host = new ProcessBuilder(
                System.getProperty("unionread.checkout") + "/scanner-jni/host/run",
                "-J-Xcheck:jni",
                "-J-XX:TieredStopAtLevel=1",
                "-J-Daws.disableEc2Metadata=true");
        host.command().addAll(List.of(options));
        host.environment().put("UNIONREAD_CLASSPATH", System.getProperty("java.class.path"));
        host.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return host;
    }

    /** The lines that a program prints. It must succeed, and -Xcheck:jni must have nothing to say. */
    private static List<String> run(ProcessBuilder program, String input) throws Exception {
        Programs.Outcome outcome = Programs.run(program, input);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.err()).doesNotContainIgnoringCase("warning");
        return List.of(outcome.out().split("\n"));
    }
}
