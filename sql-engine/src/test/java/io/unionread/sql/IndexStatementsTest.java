package io.unionread.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.unionread.planner.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexStatementsTest {

    @TempDir
    Path home;

    private Engine engine;
    private TestSession sql;

    @BeforeEach
    void createTable() {
        open(EngineConfig.of(home));
        sql.run(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (id INT, caption VARCHAR(99), v ARRAY<FLOAT>)",
                "INSERT INTO t VALUES (1, '行人横穿马路', [1, 0]), (2, '人行道', [2, 0]), (3, 'release 4.2', [3, 0])");
    }

    private void open(EngineConfig config) {
        engine = Engine.open(config);
        sql = new TestSession(engine.newSession());
    }

    @AfterEach
    void close() {
        sql.close();
        engine.close();
    }

    private String[] parts() {
        return home.resolve("index-cache/v1").toFile().list((any, name) -> !name.endsWith(".part"));
    }

    @Test
    void aDefinitionIsKeptAndItsPartsNeedNotBe() throws IOException {
        sql.run(
                "CREATE INDEX words ON d.t (Caption) USING INVERTED PROPERTIES ('parser' = 'chinese') COMMENT 'mine'",
                "BUILD INDEX words ON t",
                "ALTER TABLE t RENAME u");
        close();
        MoreFiles.deleteRecursively(home.resolve("index-cache"), RecursiveDeleteOption.ALLOW_INSECURE);
        open(EngineConfig.of(home));

        assertThat(sql.rows("SHOW INDEX FROM d.u"))
                .containsExactly("u|1|words|1|caption|NULL|NULL|NULL|NULL||INVERTED|mine|(\"parser\" = \"chinese\")");
        assertThat(sql.rows("SELECT id FROM d.u WHERE caption MATCH_ANY '行人'")).containsExactly("1");
        while (!sql.column("SHOW BUILD INDEX FROM d", 7).equals(List.of("FINISHED"))) {
            Thread.onSpinWait();
        }
        assertThat(sql.text("EXPLAIN SELECT id FROM d.u WHERE caption MATCH_ANY '行人'"))
                .contains("index: words (INVERTED on caption) covers 100.0% of the rows");
        assertThat(Files.readString(home.resolve("indexes.json"))).contains("\"version\" : 1");
    }

    @Test
    void anIndexNamesTheParserOfItsColumnWhereverThatIsRead() {
        sql.run(
                "CREATE VIEW plain AS SELECT id, caption AS c FROM t",
                "CREATE MATERIALIZED VIEW kept AS SELECT id FROM t WHERE caption MATCH_ANY '2'");
        List<String> queries = List.of(
                "SELECT id FROM t WHERE caption MATCH_ANY '2'",
                "SELECT id FROM plain WHERE c MATCH_ANY '2'",
                "SELECT id FROM kept",
                "WITH RECURSIVE r AS (SELECT id, caption FROM t WHERE id = 1 UNION ALL SELECT t.id, t.caption FROM t JOIN r ON t.id = r.id + 1) SELECT id FROM r WHERE caption MATCH_ANY '2'",
                "WITH w AS (SELECT * FROM t UNION SELECT * FROM t) SELECT id FROM w WHERE caption MATCH_ANY '2' AND id IN (SELECT id FROM w)");
        queries.forEach(query -> assertThat(sql.rows(query)).as(query).isEmpty());

        sql.run("ALTER TABLE t ADD INDEX words (caption) USING INVERTED PROPERTIES ('parser' = 'english')");
        queries.forEach(query -> assertThat(sql.rows(query)).as(query).containsExactly("3"));
        sql.run("ALTER TABLE t DROP INDEX words");
        queries.forEach(query -> assertThat(sql.rows(query)).as(query).isEmpty());
    }

    @Test
    void scoresAddUpOverConditionsAndCanBeFilteredAndAggregated() {
        // Of 3 texts with 11 terms, one has this term, among its 2.
        String score = String.valueOf(
                Math.round(1000 * Math.log(1 + 2.5 / 1.5) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * 2 * 3 / 11))));

        assertThat(
                        sql.rows(
                                "SELECT id, round(score() * 1000) FROM t WHERE caption MATCH_ANY 'release' OR id = 1 ORDER BY score() DESC"))
                .containsExactly("3|" + score, "1|0");
        assertThat(
                        sql.row(
                                "SELECT round(max(score()) * 500) FROM t WHERE caption MATCH_ANY 'release' AND caption MATCH_PHRASE_PREFIX 'rel' AND score() > 1"))
                .isEqualTo(score);
        sql.assertFails(
                "CREATE MATERIALIZED VIEW s AS SELECT score() FROM t WHERE caption MATCH_ANY 'a'",
                ErrorKind.UNSUPPORTED,
                "score()");
    }

    @Test
    void anIndexGoesWithItsPartsAndWithItsTable() {
        sql.run(
                "CREATE INDEX words ON t (caption)",
                "CREATE INDEX IF NOT EXISTS words ON t (caption)",
                "CREATE INDEX near ON t (v) USING ANN PROPERTIES ('index_type' = 'hnsw', 'metric_type' = 'l2_distance', 'dim' = '2')",
                "BUILD INDEX ON t");
        assertThat(parts()).hasSize(2);

        sql.run("DROP INDEX words ON t", "DROP INDEX IF EXISTS words ON t");
        assertThat(parts()).hasSize(1);
        sql.run("DROP TABLE t", "CREATE TABLE t (v ARRAY<FLOAT>)");
        assertThat(parts()).isEmpty();
        assertThat(sql.rows("SHOW INDEX FROM t")).isEmpty();
    }

    @Test
    void aTableIsCreatedWithThoseOfItsIndexesThatExistHere() {
        sql.run(
                "CREATE TABLE u (id INT, s STRING, INDEX a (s) USING INVERTED, INDEX b (s) USING NGRAM_BF, INDEX c (id) USING INVERTED)");

        assertThat(sql.text("SHOW WARNINGS")).contains("Index 'b' is left out", "Index 'c' is kept but not built");
        assertThat(sql.column("SHOW INDEX FROM u", 2)).containsExactly("a", "c");
    }

    @Test
    void aTableThatIsMadeFromItsShownDefinitionCutsTextAlike() {
        sql.run(
                "CREATE TABLE u (id INT, s STRING, INDEX `by s` (s) USING INVERTED PROPERTIES ('parser' = 'none') COMMENT 'it''s \"s\"')",
                "CREATE INDEX unbuilt ON u (id)");
        String shown = sql.cells("SHOW CREATE TABLE u").get(0).get(1);
        sql.run("DROP TABLE u", shown, "INSERT INTO u VALUES (1, 'rain'), (2, 'light rain')");

        assertThat(sql.rows("SELECT id FROM u WHERE s MATCH_ANY 'rain'")).containsExactly("1");
        assertThat(sql.rows("SHOW INDEX FROM u")).singleElement().asString().contains("|by s|", "|it's \"s\"|");
    }

    @Test
    void withoutRoomInTheCacheASearchScans() {
        close();
        open(EngineConfig.of(home).withIndexCache(100));
        sql.run("USE d", "CREATE INDEX words ON t (caption)");

        sql.assertFails("BUILD INDEX words ON t", ErrorKind.LIMIT_EXCEEDED, "--index-cache");
        assertThat(sql.rows("SELECT id FROM t WHERE caption MATCH_ANY 'release'"))
                .containsExactly("3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE INDEX i ON t (nothing)                                       | UNKNOWN_COLUMN   | 'nothing'
            CREATE INDEX i ON nowhere (id)                                      | UNKNOWN_TABLE    | nowhere
            CREATE INDEX i ON information_schema.tables (table_name)            | INVALID_ARGUMENT | only a table
            CREATE INDEX i ON t (id, caption)                                   | INVALID_ARGUMENT | one column
            CREATE INDEX i ON t (id) USING BTREE                                | UNSUPPORTED      | USING BTREE
            CREATE INDEX i ON t (id) USING ANN PROPERTIES ('dim' = '2')         | INVALID_ARGUMENT | ARRAY<FLOAT>
            CREATE INDEX i ON t (v) USING ANN                                   | INVALID_ARGUMENT | 'dim' of an ANN index is missing
            CREATE INDEX i ON t (v) USING ANN PROPERTIES ('dim' = '2', 'm' = 1) | INVALID_ARGUMENT | no property 'm'
            CREATE INDEX i ON t (caption) PROPERTIES ('parser' = 'klingon')     | INVALID_ARGUMENT | one of unicode, english
            CREATE INDEX WORDS ON t (id)                                        | ALREADY_EXISTS   | 'WORDS'
            CREATE INDEX i ON t (caption)                                       | ALREADY_EXISTS   | index 'words' already
            BUILD INDEX i ON t                                                  | INVALID_ARGUMENT | no index 'i'
            DROP INDEX i ON t                                                   | INVALID_ARGUMENT | no index 'i'
            """)
    void aMistakeIsNamed(String statement, ErrorKind kind, String words) {
        sql.run("CREATE INDEX words ON t (caption)");

        sql.assertFails(statement, kind, words);
        assertThat(sql.rows("SHOW INDEX FROM t")).hasSize(1);
    }

    @Test
    void anIndexNeedsTheRightToAlterItsTable() {
        sql.run("CREATE USER ann IDENTIFIED BY 'secret-1234'", "CREATE INDEX words ON t (caption)");
        try (TestSession ann =
                new TestSession(engine.newSession(engine.nextSessionId(), "ann", "localhost", () -> {}))) {
            for (String statement :
                    List.of("CREATE INDEX i ON d.t (id)", "BUILD INDEX words ON d.t", "DROP INDEX words ON d.t")) {
                ann.assertFails(statement, ErrorKind.ACCESS_DENIED, "ALTER_PRIV");
            }
        }
    }

    @Test
    void aConditionMayStandTwice() {
        assertThat(sql.rows("SELECT id FROM t WHERE caption MATCH 'release' OR caption MATCH 'release'"))
                .containsExactly("3");
        assertThat(
                        sql.rows(
                                "WITH c AS (SELECT * FROM t) SELECT id FROM c WHERE id = 2 AND caption > '' UNION ALL SELECT -id FROM c WHERE id = 2 AND caption > ''"))
                .containsExactlyInAnyOrder("2", "-2");
    }

    @Test
    void aNullTextNeitherMatchesNorFailsTo() {
        sql.run("INSERT INTO t (id) VALUES (4)");
        for (String terms : List.of("cafe", "café", "a b c d e f g h i")) {
            assertThat(sql.rows("SELECT id FROM t WHERE caption NOT MATCH_ANY '" + terms + "'"))
                    .containsExactlyInAnyOrder("1", "2", "3");
        }
    }

    @Test
    void anIndexIsBuiltWhateverTheSessionSaysOfRewrites() {
        sql.run("SET enable_plan_rewrites = false", "CREATE INDEX words ON t (caption)", "BUILD INDEX ON t");

        assertThat(parts()).hasSize(1);
    }

    @Test
    void vectorsThatLieCloseTogetherAreToldApart() {
        sql.run(
                "CREATE TABLE p (id INT, v ARRAY<FLOAT>, INDEX near (v) USING ANN PROPERTIES ('dim' = '2', 'metric_type' = 'l2_distance'))",
                "INSERT INTO p SELECT number, array(number * 1e-8, 0) FROM numbers('number' = '5000')",
                "BUILD INDEX ON p");

        assertThat(sql.rows("SELECT id FROM p ORDER BY l2_distance_approximate(v, [4.0002e-5, 0]) LIMIT 2"))
                .containsExactly("4000", "4001");
    }
}
