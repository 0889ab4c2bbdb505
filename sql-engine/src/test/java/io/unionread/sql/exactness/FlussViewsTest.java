package io.unionread.sql.exactness;

import static io.unionread.planner.ErrorKind.UNION_READ_IMPOSSIBLE;
import static io.unionread.planner.ErrorKind.UNSUPPORTED;
import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import io.unionread.sql.TestSql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Materialised views where a Fluss table does more than take writes. */
class FlussViewsTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final TestSql engine = new TestSql(db);

    private TestSession sql;
    private String view;

    @BeforeEach
    void createDatabase() {
        sql = engine.nativePath().run("SET time_zone = 'UTC'", "CREATE DATABASE internal." + db.name());
        view = db.name() + ".v";
    }

    @AfterEach
    void dropDatabase() {
        sql.run("DROP DATABASE internal." + db.name());
    }

    private void create(String query) {
        sql.run("CREATE MATERIALIZED VIEW internal." + view + " AS " + query);
    }

    private void assertView(String verdict, String... rows) {
        assertThat(sql.rows("SELECT * FROM internal." + view)).containsExactlyInAnyOrder(rows);
        assertThat(sql.viewVerdicts()).contains(verdict);
    }

    private TableBuilder keyed() {
        return db.table("t", "id INT, p STRING, x BIGINT").primaryKey("id", "p");
    }

    @Test
    void tieringAndCompactionAreNoChange() {
        SandboxTable table = keyed().buckets(2).create().upsert(1, "a", 10).upsert(2, "a", 20);
        create("SELECT sum(x) AS s FROM t");
        table.tier().upsert(3, "a", 1).tierAndCompact();

        assertView("1 log records", "31");
        assertThat(sql.rows("SHOW QUERY PROFILE")).contains("FlussJniRowsRead: 1");
        assertThat(sql.refresh(view, "INCREMENTAL")).startsWith("INCREMENTAL");
        assertThat(sql.row("SELECT s, (SELECT sum(x) FROM t$lake) FROM internal." + view))
                .isEqualTo("31|31");
    }

    @Test
    void aDroppedPartitionChangesAViewAsItChangesTheTable() {
        SandboxTable table = keyed().partitionedBy("p")
                .create()
                .upsert(1, "a", 10)
                .upsert(1, "b", 20)
                .upsert(1, "c", 30)
                .tier();
        create("SELECT p, sum(x) AS s FROM t GROUP BY p");

        table.dropPartition("a");
        assertView("no changes", "a|10", "b|20", "c|30");
        table.upsert(2, "b", 1);
        sql.refresh(view, "INCREMENTAL");
        table.dropPartition("b");
        assertView("a partition was dropped", "a|10", "b|20", "c|30");
        sql.refresh(view, "AUTO");
        table.upsert(1, "d", 5).tier().dropPartition("d");
        assertView("a partition was dropped", "a|10", "b|20", "c|30", "d|5");
        sql.refresh(view, "AUTO");

        // Fluss logs an insert for the row that replaces the lake's.
        table.upsert(1, "a", 7);
        assertView("rows that were replaced", "a|7", "b|20", "c|30", "d|5");
        assertThat(sql.refresh(view, "AUTO")).startsWith("COMPLETE");
        table.upsert(1, "b", 8);
        assertView("chose", "a|7", "b|8", "c|30", "d|5");
    }

    @Test
    void expiredChangesLeadToARecomputation() {
        SandboxTable table = keyed().property("table.log.tiered.local-segments", "1")
                .property("table.log.ttl", "1 ms")
                .create()
                .upsert(1, "a", 10);
        create("SELECT sum(x) AS s FROM t");
        db.expireLog(table.upsert(1, "a", 11).upsert(2, "a", 1).kvSnapshot().tier());
        table.upsert(3, "a", 100);

        assertView("expired", "112");
        sql.assertFails(
                "REFRESH MATERIALIZED VIEW internal." + view + " INCREMENTAL", UNSUPPORTED, "expired", "COMPLETE");
        assertThat(sql.refresh(view, "INCREMENTAL FALLBACK"))
                .startsWith("COMPLETE")
                .contains("expired");
    }

    @Test
    void rowsOfALogWithoutALakeLeaveTheViewWhenTheyExpire() {
        SandboxTable table = db.table("t", "x INT")
                .withoutLake()
                .property("table.log.tiered.local-segments", "1")
                .property("table.log.ttl", "1 ms")
                .create()
                .append(1);
        create("SELECT x FROM t WHERE x > 0");
        table.append(2).append(-1);
        assertView("2 log records", "1", "2");

        db.expireLog(table);
        table.append(3);
        assertView("have expired", "3");
    }

    @Test
    void aTableOfTheSameNameOrWithAnotherColumnIsComputedAfresh() {
        SandboxTable table = keyed().create().upsert(1, "a", 10);
        create("SELECT * FROM t");
        table.addColumn("y INT").upsert(2, "a", 20, 5);
        assertView("the schema of", "1|a|10|NULL", "2|a|20|5");

        sql.refresh(view, "AUTO");
        table.drop();
        db.table("t", "id INT").create().append(7).append(8).append(9);
        assertView("created again", "7", "8", "9");
    }

    @Test
    void anotherTimeZoneOrReadModeDoesNotSlipThrough() {
        SandboxTable table = db.table("t", "p STRING, at TIMESTAMP_LTZ(3)")
                .partitionedBy("p")
                .create()
                .append("a", Instant.parse("2026-03-09T20:00:00Z"))
                .append("b", Instant.parse("2026-03-09T08:00:00Z"));
        String query = "SELECT to_date(at) AS day, count(*) AS n FROM t GROUP BY 1";
        create(query);
        sql.run("SET fluss_union_read_mode = 'required'")
                .assertFails(query, UNION_READ_IMPOSSIBLE, "no readable lake snapshot");
        table.tier().dropPartition("b");
        assertView("chose", "2026-03-09|2");

        sql.run("SET fluss_union_read_mode = 'disabled'");
        assertView("read mode", "2026-03-09|1");
        sql.run("SET fluss_union_read_mode = 'auto'", "SET time_zone = 'Asia/Shanghai'");
        assertThat(sql.rows(query)).containsExactlyInAnyOrder("2026-03-09|1", "2026-03-10|1");
        assertThat(sql.refresh(view, "COMPLETE")).startsWith("COMPLETE");
        assertView("time zone", "2026-03-09|1", "2026-03-10|1");
        sql.run("SET time_zone = '+00:00'");
        assertView("chose", "2026-03-09|2");
    }

    @Test
    void aRowThatIsGoneCannotFailAView() {
        SandboxTable table = keyed().create().upsertAll(IntStream.range(0, 9).mapToObj(id -> row(id, "a", 2)));
        create("SELECT sum(x * x) AS s FROM t");
        table.upsert(1, "a", Long.MAX_VALUE).upsert(1, "a", 3);

        assertView("does not fit", "41");
        assertThat(sql.refresh(view, "INCREMENTAL")).isEqualTo("COMPLETE|an expression failed on a changed row");
    }

    @Test
    void aWriteToTheLakeBesideTieringIsNoticed() throws Exception {
        SandboxTable table = db.table("t", "p STRING, x INT")
                .partitionedBy("p")
                .create()
                .append("a", 1)
                .append("b", 2)
                .tier();
        create("SELECT sum(x) AS s FROM t");
        try (var paimon = CatalogFactory.createCatalog(
                CatalogContext.create(new org.apache.paimon.fs.Path(db.sandbox().warehouse())))) {
            paimon.dropPartitions(Identifier.create(db.name(), "t"), List.of(Map.of("p", "a")));
        }
        table.append("b", 4).tier();

        assertView("more than tiering", "6");
        table.append("b", 8).tierAndCompact().expireLakeSnapshots();
        assertView("snapshots that tell who has written", "14");
    }

    @Test
    void aLookUpIsPreferredToACopy() {
        keyed().create().upsert(1, "a", 10);
        create("SELECT * FROM t");

        assertThat(sql.text("EXPLAIN SELECT x FROM t WHERE id = 1 AND p = 'a'")).contains("a look-up is quicker");
        assertThat(sql.text("EXPLAIN SELECT id FROM t WHERE x = 10")).contains(view);
    }

    @Test
    void theChangelogTellsItsBucketOnlyWhenAsked() {
        SandboxTable table =
                keyed().buckets(3).create().upsertAll(IntStream.range(0, 30).mapToObj(id -> row(id, "a", 0)));
        List<String> ends = table.logEnds().entrySet().stream()
                .map(end -> end.getKey().id() + "|" + end.getValue())
                .toList();

        assertThat(engine.rows("SELECT c._bucket, max(_log_offset) + 1 FROM t$changelog c GROUP BY 1"))
                .containsExactlyInAnyOrderElementsOf(ends);
        assertThat(sql.header("SELECT * FROM t$changelog WHERE _bucket = 1"))
                .containsExactly("_change_type", "_log_offset", "_commit_timestamp", "id", "p", "x");
        db.table("own", "_bucket INT").create().append(77);
        assertThat(engine.row("SELECT _bucket FROM own$changelog")).isEqualTo("77");
    }
}
