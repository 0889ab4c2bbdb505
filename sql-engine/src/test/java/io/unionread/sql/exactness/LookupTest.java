package io.unionread.sql.exactness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries that name their keys. The scanner path never looks keys up, so each answer is also compared with a scan's. */
class LookupTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final BothPaths sql = new BothPaths(db);

    private enum Way {
        SCAN,
        LOOKUP,
        SHORT_CIRCUIT
    }

    private void check(String query, Way way, String... rows) {
        assertThat(sql.rows(query)).as(query).containsExactlyInAnyOrder(rows);
        assertThat(sql.explained(query, "LOOKUP ").isEmpty()).as(query).isEqualTo(way == Way.SCAN);
        assertThat(sql.explained(query, "SHORT-CIRCUIT").isEmpty()).as(query).isEqualTo(way != Way.SHORT_CIRCUIT);
    }

    /** Key 1 is only in the lake, 2 is updated, 3 is deleted, and 4 is only in the tail. */
    private SandboxTable orders() {
        return db.table("t", "id BIGINT, v STRING")
                .primaryKey("id")
                .buckets(3)
                .create()
                .upsertAll(List.of(List.of(1L, "a"), List.of(2L, "b"), List.of(3L, "c")))
                .tier()
                .upsert(2L, "B")
                .delete(3L)
                .upsert(4L, null);
    }

    @Test
    void keysAreLookedUpInEachSpelling() {
        orders();

        check("SELECT * FROM t WHERE id = 1", Way.SHORT_CIRCUIT, "1|a");
        check("SELECT v, id AS n, v FROM t WHERE 2 = id LIMIT 5", Way.SHORT_CIRCUIT, "B|2|B");
        check("SELECT * FROM t WHERE id = 3", Way.SHORT_CIRCUIT);
        check("SELECT * FROM t WHERE id IN (4, 2, 2, 3, 9)", Way.SHORT_CIRCUIT, "2|B", "4|NULL");
        check("SELECT id FROM t WHERE id = 1 OR id = 4", Way.SHORT_CIRCUIT, "1", "4");
        check("SELECT id FROM t WHERE id IN (1, 2) AND id IN (2, 4)", Way.LOOKUP, "2");
        check("SELECT id FROM t WHERE id IN (1, 2, 4) AND v <> 'a'", Way.LOOKUP, "2");
        check("SELECT upper(v) FROM t WHERE id = 1", Way.LOOKUP, "A");
        check("SELECT COUNT(*) FROM t WHERE id IN (1, 2, 3)", Way.LOOKUP, "2");
        check("SELECT id FROM t WHERE id IN (1, 2) ORDER BY id DESC LIMIT 1", Way.LOOKUP, "2");
        assertThat(sql.rows("SELECT v FROM t WHERE id = '2'")).containsExactly("B");
        assertThat(sql.rows("SELECT v FROM t WHERE id IN (1.5, 2.0, NULL)")).containsExactly("B");
        assertThat(sql.rows("SELECT v FROM t WHERE id = 18446744073709551617")).isEmpty();
    }

    @Test
    void aLookupSeesTheLastWriteAndAnAddedColumn() {
        SandboxTable t = orders();
        for (int round = 0; round < 5; round++) {
            t.upsert(1L, "v" + round);
            check("SELECT v FROM t WHERE id = 1", Way.SHORT_CIRCUIT, "v" + round);
        }

        t.addColumn("n INT").upsert(2L, "x", 7);

        check("SELECT * FROM t WHERE id IN (1, 2)", Way.SHORT_CIRCUIT, "1|v4|NULL", "2|x|7");
    }

    @Test
    void whatNeedsAPinOrTheLakeIsScanned() {
        SandboxTable t = orders();
        long before = TestDatabase.mark();
        t.upsert(1L, "later");

        check("SELECT v FROM t FOR TIME AS OF " + before + " WHERE id = 1", Way.SCAN, "a");
        check("SELECT v FROM t$lake WHERE id = 2", Way.SCAN, "b");
        check("SELECT v, (SELECT COUNT(*) FROM t) FROM t WHERE id = 2", Way.SCAN, "B|3");
        check("SELECT v FROM t WHERE id = 2 OR v = 'later'", Way.SCAN, "B", "later");
        check("SELECT /*+ SET_VAR(enable_short_circuit_query=false) */ v FROM t WHERE id = 2", Way.SCAN, "B");
        String many = LongStream.range(2, 2000).mapToObj(Long::toString).collect(joining(", "));
        check("SELECT id FROM t WHERE id IN (" + many + ")", Way.SCAN, "2", "4");
        sql.mode("required");
        check("SELECT v FROM t WHERE id = 2", Way.SCAN, "B");
    }

    @Test
    void aChangeToATableIsSeenByTheNextQuery() {
        SandboxTable t = orders();
        check("SELECT * FROM t WHERE id = 1", Way.SHORT_CIRCUIT, "1|a");
        t.addColumn("n INT");
        assertThat(sql.rows("SELECT * FROM t WHERE id = 1")).containsExactly("1|a|NULL");
        t.addColumn("m INT");
        assertThat(sql.rows("SELECT COUNT(m) FROM t")).containsExactly("0");

        t.drop();
        t = db.table("t", "id BIGINT, v STRING").primaryKey("id").create().upsert(1L, "new");
        assertThat(sql.rows("SELECT v FROM t WHERE id = 1")).containsExactly("new");
        t.drop();
        sql.assertFails("SELECT v FROM t WHERE id = 1", ErrorKind.UNKNOWN_TABLE, "t");
    }

    @Test
    void aSmallLimitTakesRowsOfFlussWhileItHasEnough() {
        SandboxTable t = db.table("t", "id INT, v STRING")
                .primaryKey("id")
                .create()
                .upsertAll(IntStream.range(0, 5).mapToObj(id -> List.of(id, "old")))
                .tier()
                .upsertAll(IntStream.range(0, 5).mapToObj(id -> List.of(id, "new")));

        check("SELECT v FROM t LIMIT 3", Way.SHORT_CIRCUIT, "new", "new", "new");
        check("SELECT upper(v) FROM t LIMIT 2 OFFSET 1", Way.LOOKUP, "NEW", "NEW");
        check("SELECT v FROM t LIMIT 9 OFFSET 4", Way.SCAN, "new");
        check("SELECT id FROM t ORDER BY id DESC LIMIT 1", Way.SCAN, "4");

        t.delete(0).delete(1).delete(2);

        assertThat(sql.rows("SELECT id FROM t LIMIT 3")).containsExactly("3", "4");
    }

    @Test
    void onlyAPlainCountSkipsDuckDb() {
        orders();

        assertThat(sql.explained("SELECT COUNT(*) AS n FROM t", "SHORT-CIRCUIT"))
                .hasSize(1);
        assertThat(sql.count("t")).isEqualTo(3);
        check("SELECT COUNT(v) FROM t", Way.SCAN, "2");
        check("SELECT COUNT(*) FROM t WHERE FALSE", Way.SCAN, "0");
        check("SELECT COUNT(*) FROM t HAVING COUNT(*) > 3", Way.SCAN);
        check("SELECT COUNT(*) FROM t LIMIT 0", Way.SCAN);
        check("SELECT COUNT(*) FROM t LIMIT 1 OFFSET 1", Way.SCAN);
        assertThat(sql.count("(SELECT * FROM t LIMIT 2) two")).isEqualTo(2);
    }

    @Test
    void aLookupJoinsAnotherTable() {
        orders();
        db.table("items", "id BIGINT, n INT")
                .create()
                .append(2L, 5)
                .append(2L, 6)
                .append(1L, 7);

        check("SELECT v, n FROM t JOIN items USING (id) WHERE t.id = 2", Way.LOOKUP, "B|5", "B|6");
    }

    @Test
    void aPrefixIsLookedUpWhileItHasFewRows() {
        for (int lines : new int[] {3, 1500}) {
            db.table("t" + lines, "shop STRING, line INT, n INT")
                    .primaryKey("shop", "line")
                    .bucketKey("shop")
                    .create()
                    .upsertAll(IntStream.range(0, lines).mapToObj(line -> List.of("a", line, 1)))
                    .upsert("ab", 0, 100)
                    .tier()
                    .delete("a", 0)
                    .upsert("a", 1, 10);
        }

        check("SELECT line, n FROM t3 WHERE shop = 'a' AND line IN (0, 1)", Way.SHORT_CIRCUIT, "1|10");
        check("SELECT line, n FROM t3 WHERE shop = 'a'", Way.SHORT_CIRCUIT, "1|10", "2|1");
        check("SELECT SUM(n) FROM t1500 WHERE shop = 'a'", Way.SCAN, "1508");
        check("SELECT n FROM t3 WHERE line = 0", Way.SCAN, "100");
    }

    @ParameterizedTest
    @CsvSource({"FULL, SHORT_CIRCUIT", "WAL, SCAN"})
    void aPrefixInALargerBucketNeedsItsRowCount(String image, Way way) {
        db.table("t", "shop INT, line INT")
                .primaryKey("shop", "line")
                .bucketKey("shop")
                .property("table.changelog.image", image)
                .create()
                .upsertAll(IntStream.range(0, 3000).mapToObj(n -> List.of(n / 2, n)));

        check("SELECT line FROM t WHERE shop = 1400", way, "2800", "2801");
    }

    @Test
    void aTableThatComesBackInAnotherShapeIsRead() {
        List<UnaryOperator<TableBuilder>> shapes = List.of(
                t -> t.primaryKey("a", "b", "id"),
                t -> t.primaryKey("a", "b", "id").partitionedBy("a"),
                t -> t.primaryKey("a", "b", "id").partitionedBy("a", "b"),
                t -> t.primaryKey("a", "b", "id"),
                t -> t);
        for (int id = 0; id < shapes.size(); id++) {
            SandboxTable t = shapes.get(id)
                    .apply(db.table("t", "a STRING, b STRING, id INT"))
                    .create();
            if (t.info().hasPrimaryKey()) {
                t.upsert("x", "y", id);
            } else {
                t.append("x", "y", id);
            }

            assertThat(sql.rows("SELECT * FROM t")).containsExactly("x|y|" + id);
            t.drop();
        }
    }

    @Test
    void aPartitionWithRowsThatFlussLacksIsScanned() {
        SandboxTable t = db.table("t", "day STRING, id INT, v STRING")
                .primaryKey("day", "id")
                .partitionedBy("day")
                .buckets(2)
                .create();
        List.of("kept", "dropped", "again").forEach(day -> t.upsert(day, 1, "old"));
        t.tier();
        check("SELECT day FROM t WHERE id = 1", Way.SHORT_CIRCUIT, "kept", "dropped", "again");

        t.dropPartition("dropped").dropPartition("again").upsert("again", 2, "new");

        check("SELECT v FROM t WHERE id = 1 AND day = 'kept'", Way.SHORT_CIRCUIT, "old");
        check("SELECT v FROM t WHERE id = 1 AND day = 'dropped'", Way.SCAN, "old");
        check("SELECT v FROM t WHERE id IN (1, 2) AND day = 'again'", Way.SCAN, "old", "new");
        check("SELECT day FROM t WHERE id = 1", Way.SCAN, "kept", "dropped", "again");
        t.tier();
        check("SELECT v FROM t WHERE id IN (1, 2) AND day = 'again'", Way.SCAN, "old", "new");
    }
}
