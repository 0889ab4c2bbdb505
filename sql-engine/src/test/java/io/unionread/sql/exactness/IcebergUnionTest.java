package io.unionread.sql.exactness;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a lake of Iceberg's differs from Paimon's under Fluss. {@link RandomHistoryTest} covers what they share. */
class IcebergUnionTest {
    @RegisterExtension
    final TestDatabase db = TestDatabase.on("iceberg");

    @RegisterExtension
    final BothPaths sql = new BothPaths(db);

    private TableBuilder keyed() {
        return db.table("t", "id INT, v STRING").primaryKey("id");
    }

    @Test
    void deletesOfBothKindsAndTheTailLeaveEachKeyOnce() {
        SandboxTable t = keyed().buckets(4).create();
        t.upsertAll(IntStream.range(0, 20).mapToObj(id -> row(id, "a")))
                .upsert(1, "b")
                .delete(2)
                .tier();
        t.upsert(3, "c").delete(4).tier().upsert(1, "tail").delete(3).upsert(2, "again");
        String some = " WHERE id < 6";
        assertThat(sql.mode("required").rows("SELECT * FROM t" + some))
                .containsExactly("0|a", "1|tail", "2|again", "5|a");
        assertThat(sql.rows("SELECT * FROM t$lake" + some)).containsExactly("0|a", "1|b", "3|c", "5|a");
        assertThat(sql.count("t")).isEqualTo(18);
        assertThat(sql.rows("SELECT id FROM t WHERE v IN ('b', 'c')")).isEmpty();
        assertThat(sql.rows("SELECT v FROM t WHERE id = 19")).containsExactly("a");
        assertThat(sql.kept("SELECT v FROM t WHERE id = 19")).startsWith("bucket=1/4, file=1/");
        assertThat(sql.explained("SELECT * FROM t", "path=")).contains("path=native");
        assertThat(sql.mode("disabled").count("t")).isEqualTo(18);
        assertThat(sql.rows("SELECT operation FROM t$lake$snapshots")).containsExactly("overwrite", "overwrite");
        assertThat(sql.rows("SELECT DISTINCT content FROM t$lake$files")).containsExactly("0", "1", "2");
        Table lake = IcebergReference.lakeOf(db, t);
        lake.manageSnapshots()
                .createTag("first", lake.currentSnapshot().parentId())
                .commit();
        assertThat(sql.rows("SELECT * FROM t$lake@tag(first) WHERE id IN (3, 4)"))
                .containsExactly("3|a", "4|a");
    }

    @ParameterizedTest
    @CsvSource({"parquet, ARROW", "parquet, INDEXED", "orc, ARROW", "avro, INDEXED"})
    void everyScalarIsTheSameFromTheLakeAndTheLog(String format, String logFormat) {
        List<SampleType> types = SampleType.SCALARS;
        List<List<Sample>> rows = IntStream.range(0, 21)
                .mapToObj(i -> types.stream().map(type -> type.sampleOrNull(i)).toList())
                .toList();
        SandboxTable t = db.table("t", SampleType.columns(types))
                .property("iceberg.write.format.default", format)
                .property("table.log.format", logFormat)
                .create();
        t.appendAll(rows.stream().map(Sample::values))
                .tier()
                .appendAll(rows.stream().map(Sample::values));
        for (String view : List.of("t$lake", "t$log")) {
            assertThat(sql.rows("SELECT * FROM " + view))
                    .containsExactlyInAnyOrderElementsOf(
                            rows.stream().map(Sample::line).toList());
        }
        // One column at a time, so that those which DuckDB can read take the native path.
        for (int i = 0; i < types.size() && format.equals("parquet"); i++) {
            Sample wanted = types.get(i).sampleOrNull(1);
            int column = i;
            assertThat(sql.rows("SELECT c%d FROM t$lake WHERE c%1$d = %s".formatted(i, wanted.literal())))
                    .containsExactlyElementsOf(rows.stream()
                            .map(cells -> cells.get(column))
                            .filter(cell -> cell.literal().equals(wanted.literal()))
                            .map(Sample::text)
                            .toList());
        }
    }

    @Test
    void withoutBeforeImagesTheLakeKeepsOldRowsSoFlussIsRead() {
        keyed().property("table.changelog.image", "WAL")
                .create()
                .upsert(1, "old")
                .tier()
                .upsert(1, "new")
                .tier();
        assertThat(sql.rows("SELECT * FROM t")).containsExactly("1|new");
        assertThat(sql.flussScan("SELECT * FROM t")).contains("degraded=lake-options");
        sql.mode("required")
                .assertFails("SELECT * FROM t", ErrorKind.UNION_READ_IMPOSSIBLE, "table.changelog.image=WAL");
    }

    @Test
    void aPartitionCreatedAgainReplacesTheRowsOfItsKeys() {
        SandboxTable t = db.table("t", "day STRING, id INT, v STRING")
                .primaryKey("day", "id")
                .partitionedBy("day")
                .create();
        t.upsert("d1", 1, "old")
                .upsert("d1", 2, "old")
                .upsert("d1", 3, "old")
                .tier()
                .dropPartition("d1");
        t.upsert("d1", 1, "new").upsert("d1", 2, "new").delete("d1", 2);
        assertThat(sql.mode("required").rows("SELECT id, v FROM t")).containsExactly("1|new", "3|old");
        t.tier();
        assertThat(sql.rows("SELECT id, v FROM t$lake")).containsExactly("1|new", "1|old", "2|old", "3|old");
        assertThat(sql.rows("SELECT id, v FROM t")).containsExactly("1|new", "3|old");
        assertThat(sql.rows("SELECT id FROM t WHERE v = 'old'")).containsExactly("3");
        t.tierAndCompact();
        sql.assertFails("SELECT id, v FROM t", ErrorKind.UNION_READ_IMPOSSIBLE, "day=d1", "holds a key twice");
    }

    @Test
    void flussesOwnCompactionChangesNoRowAndNoPast() {
        SandboxTable t =
                keyed().property("table.datalake.auto-compaction", "true").create();
        t.upsert(1, "a").tier().upsert(1, "b").tier();
        long then = TestDatabase.mark();
        t.upsert(2, "c")
                .tier()
                .upsert(3, "d")
                .tier()
                .upsert(4, "e")
                .tier()
                .delete(2)
                .tier()
                .upsert(3, "tail");
        assertThat(sql.mode("required").rows("SELECT operation FROM t$lake$snapshots"))
                .contains("replace");
        assertThat(sql.rows("SELECT * FROM t")).containsExactly("1|b", "3|tail", "4|e");
        assertThat(sql.rows("SELECT * FROM t FOR TIME AS OF " + then)).containsExactly("1|b");
        assertThat(sql.flussScan("SELECT * FROM t FOR TIME AS OF " + then)).contains("unionRead=yes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "none"})
    void aLogTableGoesBackToAnOlderSnapshotByOffsetsOrByCounts(String statistics) {
        SandboxTable t = db.table("t", "id INT")
                .buckets(2)
                .property("iceberg.write.metadata.metrics.default", statistics)
                .create();
        t.append(1).append(2).tier().append(3);
        long then = TestDatabase.mark();
        t.append(4).tier().append(5).tier();
        assertThat(sql.rows("SELECT * FROM t FOR TIME AS OF " + then)).containsExactly("1", "2", "3");
        assertThat(sql.flussScan("SELECT * FROM t FOR TIME AS OF " + then)).contains("unionRead=yes");
    }

    @Test
    void aBucketCountThatWasChangedInTheLakePrunesNothingAndMergesNoKeys() {
        SandboxTable log = db.table("log", "id INT").bucketKey("id").buckets(2).create();
        SandboxTable keys = keyed().buckets(2).create().upsert(1, "a").tier();
        for (SandboxTable table : List.of(log, keys)) {
            Table lake = IcebergReference.lakeOf(db, table);
            lake.updateSpec()
                    .removeField(lake.spec().fields().get(0).name())
                    .addField(Expressions.bucket("id", 64))
                    .commit();
        }
        log.appendAll(IntStream.range(0, 4).mapToObj(id -> row(id))).tier();
        keys.upsert(1, "b").tier();
        assertThat(sql.rows("SELECT id FROM log WHERE id IN (1, 2, 3)")).containsExactly("1", "2", "3");
        sql.assertFails("SELECT * FROM t", ErrorKind.UNSUPPORTED, "partition spec was changed");
    }

    @Test
    void theSystemColumnsAreNotNeeded() {
        SandboxTable t = keyed().buckets(2)
                .create()
                .upsert(1, "a")
                .upsert(2, "a")
                .tier()
                .upsert(1, "b")
                .tier();
        long then = TestDatabase.mark();
        t.upsert(3, "c").tier().delete(2);
        Table lake = IcebergReference.lakeOf(db, t);
        lake.replaceSortOrder().commit();
        lake.updateSchema()
                .deleteColumn("__offset")
                .deleteColumn("__bucket")
                .deleteColumn("__timestamp")
                .renameColumn("v", "renamed")
                .commit();
        assertThat(sql.mode("required").rows("SELECT * FROM t")).containsExactly("1|b", "3|c");
        assertThat(sql.rows("SELECT * FROM t FOR TIME AS OF " + then)).containsExactly("1|b", "2|a");
    }
}
