package io.unionread.trino.local;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Queries that need only a part of their table. */
abstract class ShortcutCases {
    private final Client trino;
    private final TestDatabase db;

    ShortcutCases(Client trino, TestDatabase db) {
        this.trino = trino;
        this.db = db;
    }

    @Test
    void keysAndFirstRowsAreLookedUpOnlyForASoleReference() {
        Client.Analysis byKey = trino.analyse("SELECT v FROM many WHERE id IN (7, 7001)");
        assertThat(byKey.text()).contains("2 look-ups by primary key");
        assertThat(byKey.counter("FlussLookupNum")).isOne();
        assertThat(byKey.counter("FlussJniRowsRead")).isEqualTo(2);
        assertThat(trino.analyse("SELECT * FROM many LIMIT 10").counter("FlussJniRowsRead"))
                .isEqualTo(10);
        assertThat(trino.rows("SELECT id FROM many WHERE id % 1000 = 999 LIMIT 10"))
                .hasSize(10);

        // Trino analyses this reference once, and scans it twice.
        Client.Analysis twice = trino.analyse(
                "WITH one AS (SELECT * FROM many WHERE id = 7) SELECT * FROM one UNION ALL SELECT * FROM one");
        assertThat(twice.text()).doesNotContain("look-up");
        assertThat(twice.counter("FlussLakeSuppressRangeNum")).isEqualTo(2);
    }

    @Test
    void aLimitReadsOnlySplitsThatAreSureToFillIt() {
        SandboxTable table =
                db.table("limited", "id INT").primaryKey("id").buckets(4).create();
        table.upsertAll(IntStream.range(0, 4000).mapToObj(id -> row(id))).tier();
        assertThat(trino.analyse("SELECT * FROM %s LIMIT 500".formatted(table)).text())
                .contains("lakeSplits=1,");

        table.deleteAll(IntStream.range(0, 3200).mapToObj(id -> row(id)));
        assertThat(trino.rows("SELECT * FROM %s LIMIT 500".formatted(table)))
                .hasSize(500)
                .allMatch(id -> Integer.parseInt(id) >= 3200);
    }

    @Test
    void aJoinLooksUpWholeKeysButNoPrefixes() {
        SandboxTable items = db.table("items", "shop INT, id INT")
                .primaryKey("shop", "id")
                .bucketKey("shop")
                .create();
        items.upsertAll(IntStream.range(0, 1000).mapToObj(id -> row(id % 10, id)))
                .tier();
        SandboxTable wanted =
                db.table("wanted", "shop INT, id INT").withoutLake().create().append(3, 13);
        String join = "SELECT count(*) FROM %s JOIN %s USING (%%s)".formatted(items, wanted);

        assertThat(trino.analyse(join.formatted("shop, id")).counter("FlussLookupNum"))
                .isOne();
        assertThat(trino.analyse(join.formatted("shop")).counter("FlussLookupNum"))
                .isZero();
        assertThat(trino.rows(join.formatted("shop, id"))).containsExactly("1");
    }

    @Test
    void aJoinPrunesPartitionsBucketsAndFiles() {
        SandboxTable facts = db.table("facts", "day INT, id INT, n INT")
                .partitionedBy("day")
                .bucketKey("id")
                .buckets(2)
                .create();
        for (int n = 0; n < 2; n++) {
            int round = n;
            facts.appendAll(IntStream.range(0, 400).mapToObj(id -> row(id % 4, id, round)))
                    .tier();
        }
        facts.append(2, 6, 1);
        SandboxTable chosen = db.table("chosen", "name STRING, day INT, id INT, n INT")
                .withoutLake()
                .create();
        chosen.append("this", 2, 6, 1).append("other", 3, 7, 0);
        String join = "SELECT count(*) FROM %s JOIN (SELECT * FROM %s WHERE upper(name) = '%%s') USING (%%s)"
                .formatted(facts, chosen);

        assertThat(trino.rows(join.formatted("THIS", "day"))).containsExactly("201");
        assertThat(trino.analyse(join.formatted("THIS", "day")).text())
                .contains("partition=1/4, bucket=2/8, file=4/16");
        assertThat(trino.rows(join.formatted("THIS", "day, id, n"))).containsExactly("2");
        assertThat(trino.analyse(join.formatted("THIS", "day, id, n")).text())
                .contains("partition=1/4, bucket=1/8, file=1/16");
        assertThat(trino.rows(join.formatted("NONE", "day"))).containsExactly("0");
    }
}
