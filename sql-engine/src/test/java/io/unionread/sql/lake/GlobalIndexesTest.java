package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.evolving;
import static io.unionread.sql.lake.PaimonWriter.fill;
import static io.unionread.sql.lake.PaimonWriter.index;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;
import static io.unionread.sql.lake.TestEngine.counter;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paimon's own btree and bitmap indexes. */
class GlobalIndexesTest extends PaimonTestBase {

    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    /** The values lie in no order, so that no statistics help. */
    private static List<GenericRow> rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> row(i, i % 100 == 0 ? null : "v" + i % 100, i * 7 % 1000))
                .toList();
    }

    private FileStoreTable indexed(Schema.Builder schema) throws Exception {
        FileStoreTable t = paimon.create("t", evolving(schema));
        write(t, rows(0, 500));
        write(t, rows(500, 1000));
        index(t, "btree", "n");
        index(t, "bitmap", "v");
        return t;
    }

    private void assertIds(int indexedFiles, String condition, int... ids) {
        String query = "SELECT id FROM t WHERE " + condition;
        String[] expected = IntStream.of(ids).mapToObj(Integer::toString).toArray(String[]::new);
        assertRows(query, expected);
        assertThat(counter(sql, "IndexedFileNum")).as(query).isEqualTo(indexedFiles);
        assertThat(sql.rows(query.replace("SELECT", "SELECT /*+ SET_VAR(enable_indexes = false) */")))
                .containsExactlyInAnyOrder(expected);
    }

    @Test
    void indexesAreCombinedUnderAndAndOr() throws Exception {
        indexed(columns());

        assertIds(2, "n IN (7, 14, 5000)", 1, 2);
        assertIds(2, "n > 6 AND n < 8", 1);
        assertIds(2, "v = 'v1' AND n < 300", 1, 301, 601);
        assertIds(2, "(v = 'v1' AND id > 700) OR n = 14", 2, 701, 801, 901);
        assertIds(2, "v IS NULL AND id % 200 = 0", 0, 200, 400, 600, 800);
        assertIds(2, "v LIKE 'v99%' AND id < 600", 99, 199, 299, 399, 499, 599);
        assertIds(0, "n = 7 OR id % 1000 = 999", 1, 999);
        assertIds(0, "n > 1 AND id % 999 = 0", 999);
    }

    @Test
    void rowsThatNoIndexCoversAreScanned() throws Exception {
        write(indexed(columns()), rows(1000, 1250));

        assertIds(2, "n = 7", 1, 1001);
        assertThat(sql.text("EXPLAIN SELECT * FROM t WHERE n = 7"))
                .contains(
                        "index: btree (the lake's, on n) covers 80.0% of the rows, in 2 of 3 files; scanned: 250 rows in files");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIndexIsNotUsedForAColumnThatWasWrittenAfterIt(boolean expired) throws Exception {
        FileStoreTable t = indexed(columns());
        fill(t, "n", 0, 500, id -> id == 3 ? 7 : id * 2 + 1000);
        write(t, row(1000, "last", 5));
        if (expired) {
            t.newExpireSnapshots()
                    .config(ExpireConfig.builder()
                            .snapshotRetainMin(1)
                            .snapshotRetainMax(1)
                            .build())
                    .expire();
        } else {
            assertIds(2, "v = 'v3' AND id % 1000 = 3", 3);
        }

        assertIds(1, "n IN (7, 507)", 3, 501);
    }

    @ParameterizedTest
    @ValueSource(strings = {"btree", "bitmap"})
    void anIndexThatWasBuiltAfterItsColumnIsUsed(String kind) throws Exception {
        FileStoreTable t = paimon.create("t", evolving(columns()));
        write(t, rows(0, 500));
        write(t, rows(500, 1000));
        fill(t, "n", 0, 500, id -> id % 200 == 0 ? null : -id);
        fill(t, "v", 500, 1000, id -> "w" + id / 2);
        index(t, kind, "n");
        index(t, kind, "v");

        assertIds(2, "n = -7 OR n IS NULL OR n = 507", 0, 7, 200, 400, 501);
        assertIds(2, "v = 'w300' OR (v = 'v1' AND id < 200)", 1, 101, 600, 601);
    }

    /** One file keeps its values, in one two rows swap theirs, and in one a value becomes NULL. */
    @ParameterizedTest
    @ValueSource(strings = {"btree", "bitmap"})
    void anIndexIsNotUsedForAColumnThatWasWrittenWhileItWasBuilt(String kind) throws Exception {
        FileStoreTable t = paimon.create("t", evolving(columns()));
        write(t, rows(0, 300));
        write(t, rows(300, 600));
        write(t, rows(600, 900));
        index(t, kind, "n", () -> {
            fill(t, "n", 0, 300, id -> id * 7 % 1000);
            fill(t, "n", 300, 600, id -> id == 301 ? 114 : id == 302 ? 107 : id * 7 % 1000);
            fill(t, "n", 600, 900, id -> id == 700 ? null : id * 7 % 1000);
            return null;
        });

        assertIds(1, "n IN (7, 107)", 1, 302);
        assertIds(1, "n = 14 OR n IS NULL", 2, 700);
        assertThat(sql.text("EXPLAIN SELECT * FROM t WHERE n = 7"))
                .contains("covers 33.3% of the rows, in 1 of 3 files");
    }

    @Test
    void deletedRowsAreFoundNeitherByAScanNorByAnIndex() throws Exception {
        FileStoreTable t = paimon.create("t", evolving(columns()).option("deletion-vectors.enabled", "true"));
        write(t, rows(0, 500));
        write(t, rows(500, 1000));
        fill(t, "n", 500, 1000, id -> -id);
        PaimonWriter.delete(t, 500, 501, 999);
        index(t, "btree", "n");
        PaimonWriter.delete(t, 500, 502);
        PaimonWriter.delete(t, 0, 1);

        assertIds(2, "n IN (7, 14, -500, -501, -502, -503)", 2, 500, 503);
        assertRows("SELECT count(*), min(n), max(_ROW_ID), sum(id) FROM t", "996|-998|998|497497");
        assertRows("SELECT count(*) FROM t", "996");
        assertRows("SELECT count(*) FROM t FOR VERSION AS OF 4 WHERE n IN (7, -501, -502)", "2");
    }

    @Test
    void aColumnOfAnotherTypeOrADamagedIndexIsScanned() throws Exception {
        indexed(columns());
        paimon.alter("t", SchemaChange.renameColumn("v", "w"));
        assertIds(2, "w = 'v1' AND id % 500 = 1", 1, 501);

        Path bitmap = file("bitmap.*");
        Files.write(bitmap, new byte[(int) Files.size(bitmap)]);
        assertIds(0, "w = 'v1' AND id % 500 = 1", 1, 501);
    }

    @Test
    void anIndexServesAFlussLogTableFromTheMomentThatItIsBuilt() throws Exception {
        SandboxTable log = db.table("t", "id INT, n INT")
                .property("paimon.row-tracking.enabled", "true")
                .property("paimon.data-evolution.enabled", "true")
                .create();
        log.appendAll(IntStream.range(0, 1000).mapToObj(i -> List.of(i, i * 7 % 1000)))
                .tier()
                .append(1001, 7);
        index(new PaimonWriter(db.sandbox().warehouse(), db.name()).table("t"), "btree", "n");
        sql.run("USE " + new TestSql(db).catalog() + "." + db.name());
        assertIds(1, "n = 7", 1, 1001);

        log.append(1002, 8).tier().append(1003, 7);
        assertIds(1, "n = 7", 1, 1001, 1003);
        assertRows("SELECT _ROW_ID FROM t$lake WHERE n = 7", "1", "1000");
    }

    @Test
    void changesAreNotLookedUpInAnIndexThatIsOlderThanThey() throws Exception {
        fill(indexed(columns()), "n", 0, 500, id -> id * 2 + 1000);

        assertRows("SELECT n FROM t@incr('startSnapshotId' = 2 + 2, 'endSnapshotId' = '5') WHERE n = 1002", "1002");
    }
}
