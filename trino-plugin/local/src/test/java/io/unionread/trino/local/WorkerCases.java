package io.unionread.trino.local;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the work of a scan is spread over two workers, and what they keep of it. */
abstract class WorkerCases {
    private static final String SMALL_SPLITS = "SET SESSION fluss.split_bytes = 16000";

    private final Client trino;
    private final TestDatabase db;

    WorkerCases(Client trino, TestDatabase db) {
        this.trino = trino;
        this.db = db;
    }

    @Test
    void bucketsAreCutAndEachTailIsReadOnceOnOneWorker() {
        SandboxTable table =
                db.table("cut", "id INT, v BIGINT").primaryKey("id").buckets(4).create();
        table.upsertAll(IntStream.range(0, 20_000).mapToObj(id -> row(id, 1))).tier();
        table.upsertAll(IntStream.range(0, 100).mapToObj(id -> row(id * 200, 3)))
                .deleteAll(List.of(row(1), row(19_999)));
        String sums = "SELECT count(DISTINCT id), count(*), sum(v) FROM " + table;

        Client.Analysis cold = trino.analyse(SMALL_SPLITS, sums);
        assertThat(cold.counter("FlussLakeSuppressRangeNum")).isBetween(38L, 42L);
        assertThat(cold.counter("FlussUnionTailKeysRetained")).isEqualTo(102);
        Client.Analysis warm = trino.analyse(SMALL_SPLITS, sums);
        assertThat(warm.counter("FlussUnionTailKeysRetained")).isZero();
        assertThat(warm.counter("FlussLogFetchCount")).isEqualTo(4);
        assertThat(trino.rows(SMALL_SPLITS, sums)).containsExactly("19998 19998 20198");
    }

    @Test
    void oneSplitFarAboveTheUsualSizeIsScheduled() {
        SandboxTable table = db.table("heavy", "id INT")
                .primaryKey("id")
                .create()
                .upsertAll(IntStream.range(0, 10_000).mapToObj(id -> row(id)));

        assertThat(trino.rows(SMALL_SPLITS, "SET SESSION query_max_run_time = '1m'", "SELECT count(*) FROM " + table))
                .containsExactly("10000");
    }

    @Test
    void theScannersMemoryCountsAgainstTheQuery() {
        SandboxTable table = db.table("held", "id INT")
                .create()
                .appendAll(IntStream.range(0, 30_000).mapToObj(id -> row(id)))
                .tier();
        String limited = "SET SESSION query_max_memory_per_node = '500kB'";

        assertThat(trino.rows(limited, "SELECT max(x) FROM UNNEST(sequence(1, 100)) t (x)"))
                .containsExactly("100");
        assertThatThrownBy(() -> trino.rows(limited, "SELECT max(id) FROM " + table))
                .hasMessageContaining("exceeded per-node memory limit");
    }

    @Test
    void remoteFilesAreReadFromTheCacheOfTheirWorker(@TempDir Path folder) throws Exception {
        assumeTrue(
                S3Server.program().isPresent() || Boolean.parseBoolean(System.getenv("CI")),
                "SeaweedFS's 'weed' is not on the PATH");
        db.table("copied", "id INT")
                .primaryKey("id")
                .buckets(2)
                .create()
                .upsertAll(IntStream.range(0, 100).mapToObj(id -> row(id)))
                .tier();
        try (S3Server s3 = S3Server.start(folder.resolve("s3"))) {
            s3.upload(Path.of(db.sandbox().warehouse(), db.name() + ".db", "copied"), "lake/db.db/t");
            Map<String, String> properties = new HashMap<>(s3.properties());
            properties.putAll(Map.of(
                    "type",
                    "paimon",
                    "warehouse",
                    "s3://" + S3Server.BUCKET + "/lake",
                    "fluss.union_read.file_cache_dir",
                    folder.resolve("cache").toString()));
            trino.trino().createCatalog("remote", properties);
            String sum = "SELECT sum(id) FROM remote.db.t";

            Client.Analysis run = trino.analyse(sum);
            assertThat(run.counter("RemoteRequestNum")).isPositive();
            for (int again = 0; again < 50 && run.counter("FileCacheHitNum") < 2; again++) {
                Thread.sleep(100);
                run = trino.analyse(sum);
            }
            assertThat(run.counter("FileCacheHitNum")).isEqualTo(2);
            assertThat(run.counter("RemoteRequestNum")).isZero();
            assertThat(trino.rows(sum)).containsExactly("4950");
        }
    }
}
