package io.unionread.sql.exactness;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a filter prunes, as EXPLAIN reports it. */
class PruningTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final BothPaths sql = new BothPaths(db);

    private void assertPrunes(String condition, String kept, long rows) {
        sql.set("enable_short_circuit_query", "false");
        assertThat(sql.kept("SELECT * FROM t WHERE " + condition)).as(condition).matches(kept);
        assertThat(sql.count("t WHERE " + condition)).as(condition).isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bucketsArePrunedOnlyWhenEveryColumnOfTheirKeyIsKnown(boolean keyed) {
        // The bucket key is declared in another order than the columns and the primary key.
        TableBuilder builder =
                db.table("t", "n INT, s STRING, item INT").bucketKey("s", "n").buckets(8);
        SandboxTable t = (keyed ? builder.primaryKey("item", "n", "s") : builder).create();
        Consumer<Stream<List<@Nullable Object>>> write = keyed ? t::upsertAll : t::appendAll;
        for (int item = 0; item < 2; item++) {
            int number = item;
            t.tier();
            write.accept(IntStream.range(-40, 40)
                    .mapToObj(i -> row(i / 2, i % 2 == 0 ? "even" : "odd 奇数", number))
                    .distinct());
        }

        for (int n = -8; n < 0; n++) {
            assertPrunes("s = 'odd 奇数' AND n = " + n, "bucket=1/8, file=1/8", 2);
        }
        assertPrunes("s = 'even' AND n IN (-7, 7, 500)", "bucket=[123]/8, file=[123]/8", 4);
        assertPrunes("s IN ('even', 'odd 奇数') AND n IN (-1, 1)", "bucket=[1-4]/8, file=[1-4]/8", 8);
        assertPrunes("s = 'even' AND (n = -1 OR n = 2)", "bucket=[12]/8, file=[12]/8", 4);
        assertPrunes("n = -1", "bucket=8/8, .*", 4);
        assertPrunes("s = 'even' AND n BETWEEN -2 AND 2", "bucket=8/8, .*", 10);
        assertPrunes("s = 'even' OR n = 1", "bucket=8/8, .*", 82);
    }

    @Test
    void tableWithoutALakePrunesByTheSameHashAsItsWriter() {
        db.table("t", "id BIGINT")
                .primaryKey("id")
                .buckets(4)
                .withoutLake()
                .create()
                .upsertAll(IntStream.range(-4, 4).mapToObj(id -> row(id)));

        IntStream.range(-4, 4).forEach(id -> assertPrunes("id = " + id, "bucket=1/4", 1));
    }

    @Test
    void anyConditionOnPartitionColumnsPrunesAlsoThoseThatOnlyTheLakeHas() {
        SandboxTable t = db.table("t", "dt STRING, hour INT, tags ARRAY<INT>")
                .partitionedBy("dt", "hour")
                .create();
        for (String day : List.of("2026-03-07", "2026-03-08", "2026-03-09", "unknown")) {
            t.append(day, 1, List.of(1, 2)).append(day, 2, List.of(3));
        }
        t.tier().dropPartition("2026-03-07", 1).dropPartition("2026-03-07", 2).append("2026-03-08", 1, List.of(4));

        assertPrunes("dt = DATE '2026-03-09' - INTERVAL 1 DAY", "partition=2/6, .*file=2/8", 3);
        assertPrunes("dt > curdate() + INTERVAL 100 YEAR", "partition=0/6, .*file=0/8", 0);
        assertPrunes("day(dt) - hour = 6", "partition=1/6, .*file=2/8", 2);
        assertPrunes("dt NOT IN ('unknown', '2026-03-07') AND hour % 2 = 0", "partition=2/6, .*file=2/8", 2);
        assertPrunes("(right(dt, 1) = '7' AND size(tags) = 1) OR dt = 'unknown'", "partition=2/6, .*file=4/8", 3);
        assertPrunes("hour + rand() < 1", "partition=6/6, .*", 0);
        String exploded =
                "SELECT e FROM t LATERAL VIEW explode(tags) x AS e WHERE dt = '2026-03-08' AND hour = 1 AND e > 1";
        assertThat(sql.kept(exploded)).matches("partition=1/6, .*file=1/8");
        assertThat(sql.rows(exploded)).containsExactly("2", "4");
    }

    @Test
    void theLastChangeOfEachKeyIsFoundWithinARangeOfOffsets() {
        db.table("t", "id INT, status STRING")
                .primaryKey("id")
                .create()
                .upsert(1, "new")
                .upsert(2, "new")
                .upsert(1, "done");

        assertThat(sql.rows("SELECT status FROM t$changelog WHERE _log_offset BETWEEN 1 AND 100"
                        + " QUALIFY row_number() OVER (PARTITION BY id ORDER BY _log_offset DESC) = 1"))
                .containsExactly("done", "new");
    }

    @Test
    void nullBucketKeysOfALogTableAreFound() {
        SandboxTable t = db.table("t", "id INT").bucketKey("id").buckets(4).create();
        List<List<@Nullable Object>> rows = List.of(row((Object) null), row(1), row(2));
        t.appendAll(rows).tier().appendAll(rows);

        assertThat(sql.count("t WHERE id IS NULL")).isEqualTo(2);
        assertThat(sql.count("t WHERE id IS NULL OR id = 1")).isEqualTo(4);
    }

    @Test
    void filesOfALogTableArePrunedByTheirStatistics() {
        SandboxTable t = db.table("t", "n INT, s STRING").create();
        t.append(-5, "a").tier().append(5, null).tier().append(50, "c").tier().append(5, "tail");

        assertPrunes("n = 5", "bucket=1/1, file=1/3", 2);
        assertPrunes("n >= 5", "bucket=1/1, file=2/3", 3);
        assertPrunes("s IS NULL", "bucket=1/1, file=1/3", 1);
        assertPrunes("s > 'd'", "bucket=1/1, file=0/3", 1);
    }

    @Test
    void filesOfAKeyTableArePrunedByKeyWhileTheTailStillApplies() {
        SandboxTable t = db.table("t", "id INT, v STRING").primaryKey("id").create();
        t.upsert(1, "a")
                .upsert(2, "a")
                .tier()
                .upsert(8, "a")
                .upsert(9, "a")
                .tier()
                .delete(9)
                .upsert(5, "b");

        assertPrunes("id > 7", "bucket=1/1, file=1/2", 1);
        assertPrunes("id = 5", "bucket=1/1, file=0/2", 1);
        assertPrunes("v = 'b'", "bucket=1/1, file=0/2", 1);
    }
}
