package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.deletion;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;
import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSql;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Paimon wrote itself, in a {@code 'type'='paimon'} catalog. */
class PaimonCatalogTest extends PaimonTestBase {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final TestSql fluss = new TestSql(db);

    @Test
    void listsAndDescribesItsTablesAndJoinsThemWithFluss() throws Exception {
        write(paimon.create("Items", columns().partitionKeys("v")), row(1, "a", 10), row(2, "b", 20), row(3, null, 30));
        db.table("orders", "id INT, item INT")
                .primaryKey("id")
                .create()
                .upsert(7, 1)
                .tier()
                .upsert(7, 2);

        assertThat(sql.rows("SHOW DATABASES")).contains("shop");
        assertThat(sql.rows("SHOW TABLES")).containsExactly("Items");
        assertThat(sql.column("DESC items", 1)).containsExactly("int", "text", "int");
        assertThat(sql.column("SHOW PARTITIONS FROM items", 0)).containsExactly("v=NULL", "v=a", "v=b");
        assertThat(onBothPaths(sql, "SELECT id FROM items WHERE v IS NULL")).containsExactly("3");
        assertThat(sql.text("EXPLAIN SELECT * FROM items WHERE v = 'a'"))
                .contains("file=1/3", "path=native")
                .doesNotContain("flussScan");
        assertThat(sql.row("SELECT snapshot_id, total_record_count FROM items$snapshots"))
                .isEqualTo("1|3");
        assertThat(fluss.rows("SELECT o.id, i.v FROM orders o JOIN " + catalog + ".shop.items i ON o.item = i.id"))
                .containsExactly("7|b");
        sql.assertFails("SELECT * FROM nope", ErrorKind.UNKNOWN_TABLE, "Items");
        sql.assertFails("SELECT * FROM items$log", ErrorKind.UNKNOWN_TABLE, "$snapshots");
    }

    @Test
    void aLongListOfPartitionsPrunesToo() throws Exception {
        write(paimon.create("t", columns().partitionKeys("v")), row(1, "p7", 1), row(2, "q", 2), row(3, null, 3));
        String query = IntStream.range(0, 400)
                .mapToObj(n -> "'p" + n + "'")
                .collect(Collectors.joining(", ", "SELECT id FROM t WHERE v IN (", ")"));

        assertThat(onBothPaths(sql, query)).containsExactly("1");
        assertThat(sql.text("EXPLAIN " + query)).contains("file=1/3");
        assertThat(onBothPaths(sql, query + " OR v IS NULL")).containsExactlyInAnyOrder("1", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void overlappingFilesAreMergedByKey(String format) throws Exception {
        FileStoreTable t = paimon.create("t", keyed().option("bucket", "3").option("file.format", format));
        assertThat(all()).isEmpty();
        write(t, row(1, "a", 1), row(2, "b", 2), row(3, "c", 3));
        write(t, row(1, "d", 4), deletion(2));

        assertThat(all()).containsExactly("1|d|4", "3|c|3");
        assertThat(onBothPaths(sql, "SELECT v FROM t WHERE id = 1")).containsExactly("d");
        assertThat(onBothPaths(sql, "SELECT id FROM t WHERE v = 'a'")).isEmpty();
        assertThat(onBothPaths(sql, "SELECT COUNT(*) FROM t FOR VERSION AS OF 1"))
                .containsExactly("3");
    }

    @Test
    void deletionVectorsAreAppliedOnTheNativePath() throws Exception {
        FileStoreTable t = paimon.create("t", keyed().option("deletion-vectors.enabled", "true"));
        write(
                t,
                IntStream.range(0, 2000)
                        .mapToObj(id -> row(id, UUID.randomUUID().toString(), 1))
                        .toList());
        write(t, row(1, "new", 100), deletion(2));

        assertThat(t.newSnapshotReader().read().dataSplits())
                .anyMatch(split -> split.deletionFiles().orElseThrow().stream().anyMatch(vector -> vector != null));
        assertThat(onBothPaths(sql, "SELECT COUNT(*), SUM(n) FROM t")).containsExactly("1999|2098");
        assertThat(sql.text("EXPLAIN SELECT * FROM t")).contains("path=native").doesNotContain("path=scanner");
    }

    @ParameterizedTest
    @CsvSource({
        "merge-engine, aggregation, fields.n.aggregate-function, sum, 1|a|12",
        "merge-engine, partial-update, file.format, parquet, 1|a|5",
        "merge-engine, first-row, changelog-producer, lookup, 1|a|7",
        "sequence.field, n, file.format, parquet, 1|a|7"
    })
    void otherMergeRulesArePaimonsOwn(String key, String value, String key2, String value2, String merged)
            throws Exception {
        FileStoreTable t = paimon.create("t", keyed().option(key, value).option(key2, value2));
        write(t, row(1, "a", 7));
        write(t, row(1, null, 5), row(2, "b", 1));

        assertThat(all()).containsExactly(merged, "2|b|1");
        assertThat(onBothPaths(sql, "SELECT COUNT(*) FROM t")).containsExactly("2");
        assertThat(onBothPaths(sql, "SELECT id FROM t WHERE n = " + merged.substring(4)))
                .containsExactly("1");
    }

    @Test
    void oldFilesAreReadThroughSchemaChanges() throws Exception {
        write(paimon.create("t", columns()), row(1, "a", 7));
        assertThat(all()).containsExactly("1|a|7");
        paimon.catalog.alterTable(
                paimon.name("t"),
                List.of(
                        SchemaChange.renameColumn("v", "name"),
                        SchemaChange.addColumn("v", DataTypes.STRING()),
                        SchemaChange.updateColumnType("n", DataTypes.BIGINT())),
                false);
        write(paimon.table("t"), row(2, "b", 1L << 40, "new"));

        assertThat(all()).containsExactly("1|a|7|NULL", "2|b|1099511627776|new");
        assertThat(onBothPaths(sql, "SELECT id FROM t WHERE v IS NULL")).containsExactly("1");
    }

    @Test
    void nothingStaleIsReadAfterARollbackOrANewTableOfTheSameName() throws Exception {
        FileStoreTable t = paimon.create("t", keyed());
        write(t, row(1, "a", 1));
        write(t, row(1, "b", 1));
        assertThat(all()).containsExactly("1|b|1");
        t.rollbackTo(1);
        write(t, row(1, "c", 1));
        assertThat(onBothPaths(sql, "SELECT * FROM t UNION SELECT * FROM t")).containsExactly("1|c|1");

        paimon.catalog.dropTable(paimon.name("t"), false);
        write(paimon.create("t", columns()), row(5, "d", 1), row(5, "e", 1));
        assertThat(all()).containsExactly("5|d|1", "5|e|1");
    }

    @Test
    void aTagOutlivesItsSnapshotButAnIncrementDoesNot() throws Exception {
        FileStoreTable t = paimon.create("t", columns());
        write(t, row(1, "a", 1));
        t.createTag("kept", 1);
        write(t, row(2, "b", 1));
        t.newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();

        assertThat(onBothPaths(sql, "SELECT id FROM t@tag(kept)")).containsExactly("1");
        assertThat(onBothPaths(sql, "SELECT id FROM t@incr('startSnapshotId'='1', 'endSnapshotId'='2')"))
                .containsExactly("2");
        for (String gone : List.of(
                " FOR VERSION AS OF 1",
                "@incr('startSnapshotId'='0', 'endSnapshotId'='2')",
                "@incr('startTimestamp'='0')")) {
            sql.assertFails("SELECT * FROM t" + gone, ErrorKind.INVALID_ARGUMENT, "It retains only snapshot 2");
        }
    }

    @Test
    void aBranchWithoutAColumnOfTheMainOneIsRefused() throws Exception {
        paimon.create("t", columns()).createBranch("old");
        assertThat(onBothPaths(sql, "SELECT * FROM t@branch(old)")).isEmpty();
        paimon.catalog.alterTable(paimon.name("t"), SchemaChange.addColumn("extra", DataTypes.INT()), false);

        sql.assertFails("SELECT * FROM t@branch(old)", ErrorKind.UNSUPPORTED, "has no column 'extra'");
    }
}
