package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sql.TestSession;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Materialised views of lake tables, which change by snapshots. */
class LakeViewsTest {
    private static final String GROUPS = "SELECT v, count(*) AS c, sum(n) AS s FROM t GROUP BY v";

    private static void createViews(TestSession sql, String database) {
        sql.run(
                "CREATE DATABASE internal." + database,
                "CREATE MATERIALIZED VIEW internal." + database + ".copy AS SELECT * FROM t",
                "CREATE MATERIALIZED VIEW internal." + database + ".groups AS " + GROUPS);
    }

    /** Both views must have these rows, before and after a refresh by the changes. */
    private static void assertFollowed(TestSession sql, String database, String... rows) {
        List<String> groups =
                sql.run("SET enable_materialized_view_rewrite = false").rows(GROUPS);
        Map.of("copy", List.of(rows), "groups", groups).forEach((view, expected) -> {
            String read = "SELECT * FROM internal." + database + "." + view;
            assertThat(sql.rows(read)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(sql.viewVerdicts()).containsPattern("chose|outnumber");
            assertThat(sql.refresh(database + "." + view, "INCREMENTAL")).startsWith("INCREMENTAL");
            assertThat(sql.rows(read)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(sql.viewVerdicts()).contains("no changes");
        });
    }

    @Nested
    class OnPaimon extends PaimonTestBase {
        @AfterEach
        void dropViews() {
            sql.run("DROP DATABASE internal." + catalog);
        }

        @ParameterizedTest
        @ValueSource(booleans = {false, true})
        void updatesDeletesAndCompactionsAreFollowed(boolean deletionVectors) throws Exception {
            FileStoreTable table =
                    paimon.create("t", PaimonWriter.keyed().option("deletion-vectors.enabled", "" + deletionVectors));
            createViews(sql, catalog);

            write(table, PaimonWriter.row(1, "a", 1), PaimonWriter.row(2, "a", 2), PaimonWriter.row(3, "b", 3));
            assertFollowed(sql, catalog, "1|a|1", "2|a|2", "3|b|3");
            write(table, PaimonWriter.row(2, "c", 9), PaimonWriter.deletion(3));
            assertFollowed(sql, catalog, "1|a|1", "2|c|9");
            write(table, PaimonWriter.row(4, "a", 4));
            PaimonWriter.compact(table);
            assertFollowed(sql, catalog, "1|a|1", "2|c|9", "4|a|4");
        }

        @Test
        void anAggregationTableIsFollowed() throws Exception {
            FileStoreTable table = paimon.create(
                    "t",
                    PaimonWriter.keyed()
                            .option("merge-engine", "aggregation")
                            .option("fields.n.aggregate-function", "sum"));
            write(table, PaimonWriter.row(1, "a", 1), PaimonWriter.row(2, "a", 2));
            createViews(sql, catalog);

            write(table, PaimonWriter.row(1, "b", 10));
            assertFollowed(sql, catalog, "1|b|11", "2|a|2");
        }

        @Test
        void anAppendReadsOnlyItsOwnFileAndARollbackIsNoticed() throws Exception {
            FileStoreTable table = paimon.create("t", PaimonWriter.columns());
            write(table, PaimonWriter.row(1, "a", 1), PaimonWriter.row(1, "a", 1));
            createViews(sql, catalog);

            write(table, PaimonWriter.row(2, "a", 2));
            assertThat(sql.rows(GROUPS)).containsExactly("a|3|4");
            assertThat(TestEngine.counter(sql, "FlussJniRowsRead") + TestEngine.counter(sql, "NativeLakeLiveRows"))
                    .isOne();
            assertFollowed(sql, catalog, "1|a|1", "1|a|1", "2|a|2");
            table.rollbackTo(1);
            write(table, PaimonWriter.row(3, "b", 3));
            assertThat(sql.rows("SELECT * FROM internal." + catalog + ".groups"))
                    .containsExactlyInAnyOrder("a|2|2", "b|1|3");
            assertThat(sql.viewVerdicts()).contains("snapshot 2 has expired or was rolled back");
        }
    }

    @Nested
    class OnIceberg extends IcebergTestBase {
        @ParameterizedTest
        @ValueSource(strings = {"2", "3"})
        void everyKindOfDeleteIsFollowed(String version) {
            IcebergWriter table = create(IcebergWriter.COLUMNS, "format-version", version);
            DataFile first = table.append(
                    IcebergWriter.row(1, "a", 1L), IcebergWriter.row(2, "a", 2L), IcebergWriter.row(3, "b", 3L));
            createViews(sql, catalog);

            table.deleteAt(List.of(first), 0);
            assertFollowed(sql, catalog, "2|a|2", "3|b|3");
            table.deleteEqual(List.of("id"), IcebergWriter.row(3, "b", 3L));
            table.append(IcebergWriter.row(3, "c", 4L));
            assertFollowed(sql, catalog, "2|a|2", "3|c|4");
            table.table().newDelete().deleteFile(first).commit();
            assertFollowed(sql, catalog, "3|c|4");
            sql.run("DROP DATABASE internal." + catalog);
        }
    }
}
