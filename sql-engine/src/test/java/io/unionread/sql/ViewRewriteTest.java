package io.unionread.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which queries a view answers, which it must not, and what it does where its totals cannot be trusted. */
class ViewRewriteTest {
    @RegisterExtension
    final TestHome home = new TestHome();

    private final TestSession sql = home.newProcess()
            .run(
                    "CREATE DATABASE dw",
                    "USE dw",
                    "CREATE TABLE t (id INT, k INT, c TEXT, x BIGINT, d DOUBLE) UNIQUE KEY(id)",
                    "INSERT INTO t VALUES (1, 1, 'a', 5, 1), (2, 1, 'b', 7, 2), (3, 2, 'b', NULL, 4), (4, NULL, 'B', 1, NULL), (5, 2, 'b', 7, 8)");

    /** The answer must be that of the plain query. Returns what became of the views. */
    private String verdict(String query) {
        List<String> expected =
                sql.run("SET enable_materialized_view_rewrite = false").rows(query);
        assertThat(sql.viewVerdicts()).isEmpty();
        assertThat(sql.run("SET enable_materialized_view_rewrite = true").rows(query))
                .as(query)
                .containsExactlyInAnyOrderElementsOf(expected);
        return sql.viewVerdicts();
    }

    @Test
    void aViewAnswersWhatFollowsFromItsGroupsAndSaysWhyNotOtherwise() {
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT k, lower(c) AS c, sum(x * 2) AS s, avg(d) AS a, max(x) AS m, count(*) AS n FROM t WHERE id > 0 AND id < 9 GROUP BY 1, 2",
                "INSERT INTO t VALUES (6, 3, 'z', 1, 1)");
        String from = " FROM t WHERE 9 > id AND 0 < id";
        for (String query : List.of(
                "SELECT count(1), lcase(c), sum(2 * x)" + from + " GROUP BY lcase(c), k",
                "SELECT sum(d), count(d), min(k), count(DISTINCT lower(c))" + from,
                "SELECT k + 1, max(x) - sum(x * 2) / count(*)" + from
                        + " AND k IS NOT NULL AND lower(c) LIKE 'b%' GROUP BY k HAVING avg(d) > 1",
                "SELECT count(*)" + from + " AND k = 99",
                "SELECT DISTINCT k" + from + " AND k IN (SELECT number FROM numbers('number' = '2'))",
                "SELECT y, count(*) FROM (SELECT k AS y, id FROM t WHERE id < 9) u WHERE id > 0 GROUP BY CUBE (y)",
                "WITH s AS (SELECT k, count(*) n" + from + " GROUP BY k) SELECT * FROM s a JOIN s b USING (n)",
                "SELECT id FROM t o WHERE x = (SELECT max(x)" + from + ")")) {
            assertThat(verdict(query)).as(query).contains("dw.v chose");
        }
        Map.of(
                        "SELECT count(*) FROM t WHERE id > 0",
                        "only rows with id < 9",
                        "SELECT count(*)" + from + " AND x > 1",
                        "does not keep x",
                        "SELECT c, count(*)" + from + " GROUP BY c",
                        "does not keep c",
                        "SELECT min(x)" + from,
                        "does not keep min(x)",
                        "SELECT sum(k)" + from,
                        "does not keep sum(k)",
                        "SELECT count(*)" + from + " AND rand() < 2",
                        "rand() cannot",
                        "SELECT count(*) FROM t a, t b WHERE a.id > 0 AND a.id < 9",
                        "the same tables")
                .forEach((query, reason) ->
                        assertThat(verdict(query)).contains(reason).doesNotContain("dw.v"));
    }

    @Test
    void joinsThatOnlyLookAlikeAreToldApart() {
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT a.id, b.x, b.y FROM t a LEFT JOIN (SELECT id, x, ifnull(x, 0) AS y FROM t) b ON a.k = b.id + 1 AND b.x > 5");

        assertThat(verdict(
                        "SELECT ifnull(b.x, 0) FROM t a LEFT JOIN (SELECT * FROM t WHERE x > 5) b ON b.id + 1 = a.k"))
                .contains("dw.v chose");
        for (String other : List.of(
                "LEFT JOIN t b ON a.k = b.id + 1 WHERE b.x > 5",
                "JOIN t b ON a.k = b.id + 1 AND b.x > 5",
                "RIGHT JOIN t b ON a.k = b.id + 1 AND b.x > 5",
                "LEFT JOIN t b ON b.k = a.id + 1 AND b.x > 5")) {
            assertThat(verdict("SELECT a.id, b.x FROM t a " + other)).doesNotContain("chose");
        }
    }

    @Test
    void anOrderInsideAQueryIsKept() {
        sql.run(
                "CREATE MATERIALIZED VIEW copy AS SELECT id, d FROM t",
                "CREATE MATERIALIZED VIEW top AS (SELECT id FROM t ORDER BY id DESC) LIMIT 2");

        assertThat(sql.rows("SELECT id FROM (SELECT id, d FROM t ORDER BY d DESC) s WHERE d > 0 LIMIT 2"))
                .containsExactly("5", "3");
        assertThat(sql.viewVerdicts()).contains("dw.copy chose");
        assertThat(sql.rows("(SELECT id FROM t ORDER BY id) LIMIT 2")).containsExactly("1", "2");
        assertThat(sql.rows("SELECT * FROM top")).containsExactly("5", "4");
    }

    @Test
    void twoKeysOfOneValueStayApartInGroupingSets() {
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT a, b, median(x) AS m FROM (SELECT k a, k b, x FROM t WHERE k = 1) s GROUP BY ROLLUP (a, b)");

        assertThat(sql.rows("SELECT * FROM v")).containsExactlyInAnyOrder("1|1|6", "1|NULL|6", "NULL|NULL|6");
    }

    @Test
    void aRemovedExtremeIsNoticedBeforeTheFirstRowOfAnyQuery() {
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT max(id * x) AS m FROM t",
                "INSERT INTO t VALUES (5, 2, 'b', 0, 0)");

        assertThat(sql.rows("SELECT -1 FROM numbers('number' = '500000') UNION ALL SELECT max(id * x) FROM t"))
                .hasSize(500_001)
                .contains("14");
    }

    @Test
    void aViewOfAViewReadsBothAndManyChangesRuleAViewOut() {
        sql.run(
                "CREATE MATERIALIZED VIEW fine AS SELECT k, c, sum(x) AS s FROM t GROUP BY k, c",
                "CREATE MATERIALIZED VIEW coarse BUILD DEFERRED AS SELECT k, max(s) AS m FROM fine GROUP BY k",
                "INSERT INTO t VALUES (6, 1, 'a', 4, 0)");

        assertThat(sql.rows("SELECT * FROM coarse ORDER BY k")).containsExactly("NULL|1", "1|9", "2|7");
        assertThat(sql.viewVerdicts()).contains("dw.fine chose");
        assertThat(sql.run("INSERT OVERWRITE TABLE t VALUES (1, 1, 'a', 1, 1)").rows("SELECT * FROM fine"))
                .containsExactly("1|a|1");
        assertThat(sql.viewVerdicts()).contains("outnumber the 1 rows");
        assertThat(sql.refresh("dw.fine", "AUTO")).isEqualTo("COMPLETE|the changes outnumbered the rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e300", "'NaN'", "'-Infinity'", "1e17"})
    void aFloatThatComesAndGoesLeavesNoTrace(String value) {
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT k, sum(d) AS s, min(x) AS lo FROM t GROUP BY k",
                "INSERT INTO t VALUES (6, 1, 'a', -1, " + value + ")");
        assertThat(sql.refresh("dw.v", "INCREMENTAL")).isEqualTo("INCREMENTAL|the changes were known");

        sql.run("INSERT INTO t VALUES (6, 1, 'a', 6, 0.5)");
        assertThat(sql.rows("SELECT * FROM v WHERE k = 1")).containsExactly("1|3.5|5");
        assertThat(sql.refresh("dw.v", "INCREMENTAL")).startsWith("INCREMENTAL").endsWith("may have mattered: 1");
        assertThat(sql.rows("SELECT * FROM v ORDER BY k")).containsExactly("NULL|NULL|1", "1|3.5|5", "2|12|7");
        assertThat(sql.viewVerdicts()).contains("dw.v chose");
    }

    @Test
    void manyGroupsAreUpdatedInLayersAndFailBeforeTheirFirstRow() {
        sql.run(
                "INSERT OVERWRITE TABLE t SELECT number, number DIV 2, 'a', number, 0 FROM numbers('number' = '200000')",
                "CREATE MATERIALIZED VIEW v AS SELECT k, max(x) AS m FROM t GROUP BY k",
                "INSERT INTO t VALUES (0, 1, 'a', 0, 0), (1, 1, 'a', 9, 0)");
        String totals = "SELECT count(*), sum(m) FROM v";
        long odd = 100_000L * 100_000;

        assertThat(sql.row(totals)).isEqualTo("99999|" + (odd - 1 - 3 + 9));
        assertThat(sql.viewVerdicts()).contains("dw.v chose");
        sql.run("REFRESH MATERIALIZED VIEW v INCREMENTAL", "INSERT INTO t VALUES (199999, 99999, 'a', 0, 0)");
        assertThat(sql.row("SELECT RowsWritten FROM tasks('type' = 'mv') WHERE RefreshMode = 'INCREMENTAL'"))
                .isEqualTo("2");
        assertThat(sql.rows("SELECT 0, number FROM numbers('number' = '300000') UNION ALL SELECT * FROM v"))
                .hasSize(399_999)
                .contains("99999|199998", "1|9");
        assertThat(sql.viewVerdicts()).contains("A value that was removed");
    }

    @Test
    void aLostFileOfAViewCostsOnlyItsSpeed() throws IOException {
        Path data = home.path.resolve("internal/data");
        List<String> before = List.of(data.toFile().list());
        sql.run("CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n FROM t");
        for (String file : data.toFile().list((folder, name) -> !before.contains(name))) {
            Files.delete(data.resolve(file));
        }

        assertThat(sql.row("SELECT * FROM v")).isEqualTo("5");
        assertThat(sql.viewVerdicts()).contains("lost its data file", "REFRESH");
        assertThat(sql.refresh("dw.v", "AUTO")).startsWith("COMPLETE");
        assertThat(verdict("SELECT count(*) FROM t")).contains("dw.v chose");
    }
}
