package io.unionread.sql;

import static io.unionread.planner.ErrorKind.ALREADY_EXISTS;
import static io.unionread.planner.ErrorKind.INVALID_ARGUMENT;
import static io.unionread.planner.ErrorKind.READ_ONLY;
import static io.unionread.planner.ErrorKind.UNKNOWN_COLUMN;
import static io.unionread.planner.ErrorKind.UNKNOWN_DATABASE;
import static io.unionread.planner.ErrorKind.UNKNOWN_TABLE;
import static io.unionread.planner.ErrorKind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InternalTablesTest {
    private static final String MODELS = """
            CREATE TABLE IF NOT EXISTS `models` (
              `id` INT NOT NULL COMMENT "model's id",
              name VARCHAR(8) NULL DEFAULT "none",
              price DECIMAL(6, 2) DEFAULT '1.5',
              INDEX by_name (name) USING INVERTED PROPERTIES("parser" = "english") COMMENT 'words'
            ) ENGINE=OLAP
            DUPLICATE KEY(ID)
            COMMENT '车型'
            DISTRIBUTED BY HASH(id) BUCKETS 10
            PROPERTIES ("replication_num" = "1");""";

    private final TestSession sql =
            new TestSession(TestSql.engine().newSession()).run("CREATE DATABASE shop", "USE shop");

    @AfterEach
    void dropDatabase() {
        sql.run("DROP DATABASE IF EXISTS shop FORCE").close();
    }

    @Test
    void aTableIsCreatedAsDorisUsersWriteIt() {
        sql.run(MODELS, MODELS);

        assertThat(sql.rows("SELECT * FROM models")).isEmpty();
        assertThat(sql.rows("DESC Models"))
                .containsExactly(
                        "id|int|No|true|NULL|", "name|varchar(8)|Yes|false|none|", "price|decimal(6,2)|Yes|false|1.5|");
        String shown = sql.column("SHOW CREATE TABLE models", 1).get(0);
        assertThat(shown).isEqualTo("""
                CREATE TABLE `models` (
                  `id` int NOT NULL COMMENT "model's id",
                  `name` varchar(8) NULL DEFAULT "none",
                  `price` decimal(6,2) NULL DEFAULT '1.5',
                  INDEX `by_name` (`name`) USING INVERTED PROPERTIES("parser" = "english") COMMENT "words"
                ) ENGINE=OLAP
                DUPLICATE KEY(`id`)
                COMMENT "车型";""");
        sql.run("CREATE TABLE copy LIKE models", "DROP TABLE models", "ALTER TABLE copy RENAME models");
        assertThat(sql.column("SHOW CREATE TABLE models", 1)).containsExactly(shown);
    }

    @Test
    void columnsLeftOutTakeTheirDefaults() {
        sql.run(
                MODELS,
                "INSERT INTO models VALUES (1, 'a', 2), (1, DEFAULT, NULL)",
                "INSERT INTO models (PRICE, id) VALUES (3.25, 2), (DEFAULT, '3')",
                "insert into models (id) select 4");

        assertThat(sql.rows("SELECT * FROM models"))
                .containsExactlyInAnyOrder("1|a|2.00", "1|none|NULL", "2|none|3.25", "3|none|1.50", "4|none|1.50");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VALUES (2, 'b', 1), ('x', 'c', 1)",
                "VALUES (3000000000, 'b', 1)",
                "VALUES (2, 'far too long', 1)",
                "VALUES (2, 'b', 10000)",
                "VALUES (2, 'b', 1), (NULL, 'c', 1)",
                "VALUES (DEFAULT, 'b', 1)",
                "VALUES (2, 'b')",
                "(name) VALUES ('b')",
                "(id, id) VALUES (2, 2)",
                "(colour) VALUES (2)",
                "SELECT name, name, price FROM models"
            })
    void aValueThatDoesNotFitFailsTheWholeInsert(String rows) {
        sql.run(MODELS, "INSERT INTO models VALUES (1, 'a', 1)");

        assertThat(sql.failure("INSERT INTO models " + rows).kind())
                .isIn(INVALID_ARGUMENT, UNKNOWN_COLUMN, ErrorKind.EXECUTION);
        sql.failure("INSERT OVERWRITE TABLE models " + rows);

        assertThat(sql.rows("SELECT * FROM models")).containsExactly("1|a|1.00");
    }

    @Test
    void aUniqueKeyKeepsTheLastRowOfEachKey() {
        sql.run(
                "CREATE TABLE t (a INT, b VARCHAR(4), v STRING) UNIQUE KEY(a, b) DISTRIBUTED BY HASH(a) BUCKETS AUTO",
                "INSERT INTO t VALUES (1, 'x', 'old'), (2, 'x', 'kept'), (1, 'x', 'newer'), (3, NULL, 'old')",
                "INSERT INTO t VALUES (1, 'X', 'other')");
        assertThat(sql.rows("SELECT * FROM t"))
                .containsExactlyInAnyOrder("1|x|newer", "2|x|kept", "3|NULL|old", "1|X|other");

        sql.run("INSERT INTO t VALUES (1, 'x', 'newest'), (3, NULL, 'new')", "INSERT INTO t (a, b) VALUES (1, 'X')");
        assertThat(sql.rows("SELECT * FROM t"))
                .containsExactlyInAnyOrder("1|x|newest", "2|x|kept", "3|NULL|new", "1|X|NULL");
    }

    @Test
    void theLastRowWinsAlsoInALargeInsert() {
        sql.run(
                "CREATE TABLE t UNIQUE KEY(k) AS SELECT number % 1000 AS k, number AS v FROM numbers('number'='300000') ORDER BY v");
        assertThat(sql.row("SELECT count(*), min(v) FROM t")).isEqualTo("1000|299000");

        sql.run("INSERT INTO t (v, k) SELECT -number, number % 1000 FROM numbers('number'='500000') ORDER BY number");
        assertThat(sql.row("SELECT count(*), max(v) FROM t")).isEqualTo("1000|-499000");

        sql.run(IntStream.range(0, 5000)
                .mapToObj(v -> "(%d, %d)".formatted(v % 1000, v))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
        assertThat(sql.row("SELECT count(*), min(v) FROM t")).isEqualTo("1000|4000");
    }

    @Test
    void overwriteReplacesAllRowsAndMayReadThem() {
        sql.run("CREATE TABLE t AS SELECT 1 AS n UNION ALL SELECT 2");
        try (Result result = sql.session().execute("INSERT INTO t SELECT n + 2 FROM t")) {
            assertThat(result.affectedRows()).isEqualTo(2);
        }
        assertThat(sql.run("INSERT OVERWRITE TABLE t SELECT sum(n) FROM t").rows("SELECT * FROM t"))
                .containsExactly("10");
        assertThat(sql.run("TRUNCATE TABLE t").rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void everyTypeReadsBackAsItWasWritten() {
        sql.run("SET time_zone = '+08:00'", """
                CREATE TABLE t (k INT, a BOOLEAN, b TINYINT, c LARGEINT, d FLOAT, e DOUBLE, f DECIMAL(38,10), g CHAR(3), h DATE,
                  i DATETIME(6), j TIMESTAMPTZ(3), l JSON, m ARRAY<LARGEINT>, n MAP<STRING, INT>, o STRUCT<`a b`:INT, s:STRING>)
                UNIQUE KEY(k)""", """
                INSERT INTO t VALUES (1, true, -128, 170141183460469231731687303715884105727, 1.5, 1e100, 0.0000000001, '中',
                  '0001-01-01', '1969-12-31 23:59:59.999999', '2026-03-09 08:00:00.120', '{"a":1}',
                  [170141183460469231731687303715884105727, NULL], map('k', 1), named_struct('a b', 1, 's', 'x'))""");
        String expected = "1|1|-128|170141183460469231731687303715884105727|1.5|1e+100|0.0000000001|中|0001-01-01"
                + "|1969-12-31 23:59:59.999999|2026-03-09 08:00:00.120+08:00|{\"a\":1}"
                + "|[170141183460469231731687303715884105727, null]|{\"k\":1}|{\"a b\":1, \"s\":\"x\"}";
        assertThat(sql.row("SELECT * FROM t")).isEqualTo(expected);

        sql.run(
                "INSERT INTO t (k) VALUES (2), (2)",
                "INSERT INTO t (k) VALUES (2)",
                "CREATE TABLE u AS SELECT * FROM t");
        assertThat(sql.rows("SELECT * FROM u ORDER BY k")).containsExactly(expected, "2" + "|NULL".repeat(14));
    }

    @Test
    void oddNamesStayNames() {
        sql.run(
                "CREATE TABLE `表 \"'; --` (`select` INT, `a``b` STRING, c0 INT) UNIQUE KEY(`a``b`)",
                "INSERT INTO `表 \"'; --` (c0, `a``b`) VALUES (1, 'x'), (2, 'x')");
        assertThat(sql.rows("SELECT `select`, `a``b`, c0 FROM `表 \"'; --`")).containsExactly("NULL|x|2");
    }

    @Test
    void aFailedCreateTableAsLeavesNoTable() {
        sql.assertFails("CREATE TABLE t AS SELECT 1 AS a, 2 AS A", INVALID_ARGUMENT, "Duplicate column");
        sql.assertFails("CREATE TABLE t AS SELECT * FROM missing", UNKNOWN_TABLE, "missing");
        sql.failure("CREATE TABLE t (a INT DEFAULT 'soon')");
        assertThat(sql.rows("SHOW TABLES")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            value = {
                "CREATE TABLE t (k INT, v INT) AGGREGATE KEY(k) # AGGREGATE KEY",
                "CREATE TABLE t (k INT, v INT SUM) AGGREGATE KEY(k) # AGGREGATE KEY",
                "CREATE TABLE t (k BIGINT NOT NULL AUTO_INCREMENT) # AUTO_INCREMENT",
                "CREATE TABLE t (k INT, v AGG_STATE) # AGG_STATE",
                "CREATE TABLE t (k INT) ENGINE=mysql # ENGINE",
                "CREATE TABLE t (k INT) PARTITION BY RANGE(k) () # PARTITION BY",
                "CREATE TABLE t (k INT, v INT) UNIQUE KEY(k) PROPERTIES('function_column.sequence_col'='v') # sequence_col",
                "CREATE TEMPORARY TABLE t (k INT) # TEMPORARY TABLE",
                "CREATE TEMPORARY TABLE v (n INT) # TEMPORARY TABLE",
                "DELETE FROM t USING u WHERE t.k = u.k # DELETE with other tables",
                "UPDATE t SET k = 1 LIMIT 1 # LIMIT",
                "COPY t TO 'out.csv' # COPY",
                "ATTACH 'other.db' # ATTACH",
                "INSTALL httpfs # INSTALL",
                "LOAD DATA INFILE 'in.csv' INTO TABLE t # LOAD",
                "PRAGMA version # PRAGMA",
                "SELECT 1 INTO OUTFILE 'out.csv' # OUTFILE"
            })
    void whatIsNotHonouredIsRefusedByName(String statement, String name) {
        sql.assertFails(statement, UNSUPPORTED, name);
    }

    @Test
    void aViewFollowsItsTablesFromWhereverItIsRead() {
        sql.run(
                "CREATE TABLE t AS SELECT 1 AS n",
                "CREATE VIEW doubled (twice COMMENT 'x') AS SELECT n * 2 FROM t -- why\n;",
                "INSERT INTO t VALUES (5)",
                "USE information_schema");

        assertThat(sql.rows("SELECT twice FROM shop.doubled ORDER BY 1")).containsExactly("2", "10");
        assertThat(sql.rows("SHOW FULL TABLES FROM shop")).containsExactly("doubled|VIEW", "t|BASE TABLE");
        assertThat(sql.column("SHOW CREATE VIEW shop.doubled", 1))
                .containsExactly("CREATE VIEW `doubled` (`twice`) AS SELECT n * 2 FROM t");
    }

    @Test
    void viewsAndTablesAreNotMistakenForEachOther() {
        sql.run("CREATE TABLE t (n INT)", "CREATE VIEW v AS SELECT 1 AS n", "CREATE VIEW w AS SELECT n FROM v");

        sql.assertFails("DROP TABLE v", INVALID_ARGUMENT, "DROP VIEW");
        sql.assertFails("INSERT INTO v VALUES (1)", INVALID_ARGUMENT, "is a view");
        sql.assertFails("CREATE OR REPLACE VIEW t AS SELECT 1", INVALID_ARGUMENT, "is a table");
        sql.assertFails("CREATE TABLE V (n INT)", ALREADY_EXISTS, "already exists");
        sql.assertFails("CREATE OR REPLACE VIEW v AS SELECT n FROM w", INVALID_ARGUMENT, "itself");
        assertThat(sql.run("CREATE OR REPLACE VIEW v AS SELECT 2 AS n").row("SELECT * FROM w"))
                .isEqualTo("2");
        sql.run("DROP VIEW v").assertFails("SELECT * FROM w", UNKNOWN_TABLE, "'v'");
    }

    @Test
    void droppingADatabaseDropsItsTables() {
        sql.run("CREATE TABLE t (n INT)", "DROP DATABASE shop");
        sql.assertFails("SHOW TABLES", UNKNOWN_DATABASE, "No database selected");
        sql.assertFails("CREATE TABLE shop.t (n INT)", UNKNOWN_DATABASE, "CREATE DATABASE");
        assertThat(sql.run("CREATE DATABASE shop").rows("SHOW TABLES FROM internal.shop"))
                .isEmpty();
    }

    @Test
    void rollbackDoesNotClaimToUndoAnInsert() {
        sql.run("CREATE TABLE t (n INT)", "BEGIN", "INSERT INTO t VALUES (1)", "COMMIT", "ROLLBACK");
        sql.run("BEGIN", "INSERT INTO t VALUES (2)").assertFails("ROLLBACK", UNSUPPORTED, "already committed");
        assertThat(sql.rows("SELECT * FROM t ORDER BY n")).containsExactly("1", "2");

        sql.run("SET SESSION TRANSACTION READ ONLY").assertFails("TRUNCATE TABLE t", READ_ONLY, "READ WRITE");
        sql.run("SET SESSION TRANSACTION READ WRITE");
    }

    @Test
    void aHintAppliesToAnInsert() {
        sql.run(
                "CREATE TABLE t (a DATETIME, b INT DEFAULT 5)",
                "INSERT /*+ SET_VAR(time_zone = '+09:00') */ INTO t VALUES (from_unixtime(0), DEFAULT)");
        assertThat(sql.row("SELECT * FROM t")).isEqualTo("1970-01-01 09:00:00|5");
    }

    @Test
    void aPreparedInsertTakesItsParameters() {
        sql.run(MODELS);
        assertThat(sql.session()
                        .describe("INSERT INTO models VALUES (?, ?, DEFAULT)")
                        .parameterCount())
                .isEqualTo(2);
        sql.session().execute("INSERT INTO models VALUES (?, ?, DEFAULT)", List.of(7L, "it's"));
        assertThat(sql.row("SELECT * FROM models")).isEqualTo("7|it's|1.50");
    }

    @Test
    void informationSchemaDescribesTablesKeysAndViews() {
        sql.run(
                MODELS,
                "INSERT INTO models (id) VALUES (1), (2)",
                "CREATE TABLE u (a INT, b DATETIME(3)) UNIQUE KEY(b, a)",
                "CREATE VIEW v AS SELECT 1 AS one",
                "USE INFORMATION_SCHEMA");
        String inShop = " WHERE table_schema = 'shop' ORDER BY 1, 2";

        assertThat(sql.rows("SELECT table_name, table_type, table_rows, table_comment FROM TABLES" + inShop))
                .containsExactly("models|BASE TABLE|2|车型", "u|BASE TABLE|0|", "v|VIEW|NULL|");
        assertThat(sql.rows("SELECT table_name, ordinal_position, column_type, data_type, is_nullable, column_key,"
                        + " character_maximum_length, numeric_scale, datetime_precision FROM columns" + inShop))
                .startsWith(
                        "models|1|int|int|NO||NULL|0|NULL",
                        "models|2|varchar(8)|varchar|YES||8|NULL|NULL",
                        "models|3|decimal(6,2)|decimal|YES||NULL|2|NULL",
                        "u|1|int|int|YES|PRI|NULL|0|NULL",
                        "u|2|datetime(3)|datetime|YES|PRI|NULL|NULL|3");
        assertThat(sql.rows("SELECT ordinal_position, column_name FROM key_column_usage" + inShop))
                .containsExactly("1|b", "2|a");
        assertThat(sql.rows("SELECT table_name, view_definition FROM views" + inShop))
                .containsExactly("v|SELECT 1 AS one");
        assertThat(sql.column("SHOW KEYS FROM u FROM shop", 4)).containsExactly("b", "a");
        assertThat(sql.row("SHOW TABLE STATUS FROM shop LIKE 'mod%'")).startsWith("models|OLAP|NULL|NULL|2|");
        for (String table : sql.rows("SHOW TABLES")) {
            assertThat(sql.header("SELECT * FROM " + table)).isEqualTo(sql.column("DESC " + table, 0));
        }
        sql.assertFails("DROP TABLE tables", READ_ONLY, "information_schema");
    }
}
