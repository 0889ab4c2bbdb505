package io.unionread.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.unionread.planner.ErrorKind;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UPDATE, DELETE and ALTER TABLE. */
class TableChangesTest {
    @RegisterExtension
    final TestHome home = new TestHome();

    private final TestSession sql = home.newProcess().run("CREATE DATABASE d", "USE d");

    private void create(String model) {
        sql.run(
                "CREATE TABLE t (k INT NOT NULL, s VARCHAR(4) DEFAULT 'new', n INT) " + model,
                "INSERT INTO t VALUES (1, 'a', 10), (2, 'b', NULL)",
                "INSERT INTO t VALUES (3, NULL, 30)");
    }

    private long affected(String statement) {
        try (Result result = sql.session().execute(statement)) {
            return result.affectedRows();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "UNIQUE KEY(k)"})
    void rowsAreChosenOnlyWhereTheConditionIsTrue(String model) {
        create(model);

        assertThat(affected("UPDATE t SET n = n + k, s = n WHERE n < 20 OR s IS NULL -- two"))
                .isEqualTo(2);
        assertThat(sql.rows("SELECT * FROM t ORDER BY k")).containsExactly("1|10|11", "2|b|NULL", "3|30|33");
        assertThat(affected("DELETE FROM t x WHERE x.n > (SELECT min(n) FROM t)"))
                .isEqualTo(1);
        assertThat(affected("UPDATE d.t SET t.s = DEFAULT")).isEqualTo(2);
        assertThat(affected("DELETE FROM t WHERE k = 9")).isZero();
        assertThat(home.newProcess().rows("SELECT * FROM d.t ORDER BY k")).containsExactly("1|new|11", "2|new|NULL");
        assertThat(affected("DELETE FROM t")).isEqualTo(2);
        assertThat(sql.rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aChangeThatDoesNotFitChangesNothing() {
        create("");

        sql.assertFails("UPDATE t SET s = repeat('x', n)", ErrorKind.EXECUTION, "column s");
        sql.assertFails("UPDATE t SET k = n", ErrorKind.INVALID_ARGUMENT, "NOT NULL");
        sql.assertFails("UPDATE t SET nothing = 1", ErrorKind.UNKNOWN_COLUMN, "nothing");
        sql.assertFails("ALTER TABLE t DROP COLUMN n, MODIFY COLUMN s INT", ErrorKind.EXECUTION, "column s");
        sql.assertFails("ALTER TABLE t ADD COLUMN m INT NOT NULL", ErrorKind.INVALID_ARGUMENT, "no default");
        sql.assertFails("ALTER TABLE t ADD COLUMN N INT", ErrorKind.INVALID_ARGUMENT, "'N'");
        assertThat(sql.rows("SELECT * FROM t ORDER BY k")).containsExactly("1|a|10", "2|b|NULL", "3|NULL|30");
    }

    @Test
    void aUniqueKeyStaysAsItIs() {
        create("UNIQUE KEY(k)");

        sql.assertFails("UPDATE t SET k = 1", ErrorKind.UNSUPPORTED, "UNIQUE KEY");
        sql.assertFails("ALTER TABLE t DROP COLUMN k", ErrorKind.UNSUPPORTED, "UNIQUE KEY");
        sql.run("ALTER TABLE t RENAME COLUMN k id", "INSERT INTO t VALUES (1, 'z', 0)");
        assertThat(sql.rows("SELECT id, s FROM t ORDER BY id")).containsExactly("1|z", "2|b", "3|NULL");
    }

    @Test
    void columnsComeAndGoWithTheirCommentsAndIndexes() {
        create("");
        sql.run(
                "CREATE INDEX words ON t (s)",
                "CREATE INDEX numbers ON t (n)",
                "ALTER TABLE t ADD COLUMN d DATE NOT NULL DEFAULT '2026-01-02' COMMENT 'day' AFTER k, DROP COLUMN n",
                "ALTER TABLE t ADD COLUMN (n INT, z STRING)",
                "ALTER TABLE t RENAME COLUMN s TO name",
                "ALTER TABLE t MODIFY COLUMN k BIGINT",
                "ALTER TABLE t MODIFY COLUMN name COMMENT 'who'",
                "ALTER TABLE t MODIFY COMMENT 'people'");

        assertThat(home.newProcess().rows("SELECT * FROM d.t ORDER BY k"))
                .containsExactly("1|2026-01-02|a|NULL|NULL", "2|2026-01-02|b|NULL|NULL", "3|2026-01-02|NULL|NULL|NULL");
        assertThat(sql.text("SHOW CREATE TABLE t"))
                .contains("`k` bigint", "COMMENT \"day\"", "COMMENT \"who\"", "COMMENT \"people\"");
        assertThat(sql.column("SHOW INDEX FROM t", 4)).containsExactly("name");
    }

    @Test
    void twoTablesSwapOrOneReplacesTheOther() {
        create("");
        sql.run("CREATE TABLE u AS SELECT 7 seven", "ALTER TABLE t REPLACE WITH TABLE u");
        assertThat(sql.row("SELECT seven, (SELECT count(*) FROM u) FROM t")).isEqualTo("7|3");

        sql.run("ALTER TABLE t REPLACE WITH TABLE u PROPERTIES ('swap' = 'false')");
        assertThat(sql.rows("SHOW TABLES")).containsExactly("t");
        assertThat(sql.row("SELECT sum(k) FROM t")).isEqualTo("6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "UNIQUE KEY(k)"})
    void aMaterialisedViewFollowsEveryChange(String model) {
        create(model);
        sql.run(
                "CREATE MATERIALIZED VIEW v AS SELECT count(*) c, sum(n) total FROM t",
                "CREATE TABLE u LIKE t",
                "INSERT INTO u VALUES (9, '', 9)");
        Map<String, String> after = ImmutableMap.of(
                "UPDATE t SET n = 1 WHERE k < 3",
                "3|32",
                "DELETE FROM t WHERE k = 1",
                "2|31",
                "ALTER TABLE t ADD COLUMN x INT DEFAULT 5 FIRST",
                "2|31",
                "ALTER TABLE t DROP COLUMN n, RENAME COLUMN x n",
                "2|10",
                "ALTER TABLE t REPLACE WITH TABLE u",
                "1|9");

        after.forEach((statement, row) -> {
            assertThat(sql.run(statement).row("SELECT * FROM v")).as(statement).isEqualTo(row);
            assertThat(sql.run("REFRESH MATERIALIZED VIEW v AUTO").row("SELECT * FROM v"))
                    .as(statement)
                    .isEqualTo(row);
        });
    }

    @Test
    void noChangeIsLostBetweenProcesses() {
        create("");
        List<TestSession> writers =
                IntStream.range(0, 3).mapToObj(i -> home.newProcess()).toList();

        writers.stream()
                .map(writer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 4)
                                .forEach(i -> writer.run(
                                        "UPDATE d.t SET n = n + 1 WHERE k = 1", "INSERT INTO d.t VALUES (4, '', 0)")),
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(sql.row("SELECT max(if(k = 1, n, 0)), count(*) FROM t")).isEqualTo("22|15");
    }

    @Test
    void manyValuesAreStoredAsFewAre() {
        List<String> rows = List.of(
                "(1, 'it''s \\\\ \"x\"', 1.005, 1e-7, '2026-01-02 03:04:05.6', true, [1.5, NULL], ['NULL', ' a,', ''], DATE '0001-01-01')",
                "(-2, NULL, 3, 2.5, '20260102', 0, [], NULL, NULL)",
                "(NULL, 7, -0.1, NULL, NULL, NULL, [1], [NULL], '2026-3-4')");
        sql.run(
                "CREATE TABLE few (i BIGINT, s STRING, d DECIMAL(9, 2), f DOUBLE, t DATETIME, b BOOLEAN, a ARRAY<FLOAT>, w ARRAY<STRING>, y DATE)",
                "CREATE TABLE many LIKE few");
        String values = String.join(", ", rows);

        sql.run(
                "INSERT INTO few VALUES " + values,
                "INSERT INTO many VALUES " + String.join(", ", Collections.nCopies(20, values)));

        assertThat(sql.rows("SELECT * FROM many")).hasSize(60).hasSameElementsAs(sql.rows("SELECT * FROM few"));
        sql.assertFails("INSERT INTO many (i) VALUES " + "(1), ".repeat(50) + "('x')", ErrorKind.EXECUTION, "column i");
    }

    @Test
    void aFiniteNumberIsNeverStoredAsInfinity() {
        sql.run("CREATE TABLE wide (f FLOAT, x DOUBLE)", "INSERT INTO wide VALUES ('-Infinity', 'inf')");

        for (String row : List.of("(1e300, 0)", "('1e300', 0)", "(0, '1e999')")) {
            sql.assertFails("INSERT INTO wide VALUES " + row, ErrorKind.EXECUTION, "does not fit column");
        }
        assertThat(sql.rows("SELECT * FROM wide")).containsExactly("-Infinity|Infinity");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void aValueIsStoredWhateverTheTypesInOtherRows(int copies) {
        String values = """
                (1, sqrt(4), 0.1234567890123, DATE '2026-01-01', [1], 0.1),
                (2.50, 9007199254740993, 99999999999999999999999999999999999999, TIMESTAMP '2026-01-01 10:00:00.5', [2.5],
                 99999999999999999999999999999999999999),
                (3, '4', NULL, [1], NULL, 1e-30)""";
        sql.run(
                "CREATE TABLE mixed (s STRING, b BIGINT, d DECIMAL(38, 0), t STRING, a ARRAY<STRING>, x DOUBLE)",
                "INSERT INTO mixed VALUES " + String.join(", ", Collections.nCopies(copies, values)));

        assertThat(sql.rows("SELECT DISTINCT s, b, d, t, a[1], x IN (0.1, 1e38, 1e-30) FROM mixed"))
                .containsExactlyInAnyOrder(
                        "1|2|0|2026-01-01|1|1",
                        "2.50|9007199254740993|99999999999999999999999999999999999999|2026-01-01 10:00:00.5|2.5|1",
                        "3|4|NULL|[1]|NULL|1");
    }
}
