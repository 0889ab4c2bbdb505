package io.unionread.sql.lake;

import static io.unionread.sandbox.fixture.TestDatabase.mark;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSql;
import java.util.List;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The snapshots, tags, branches, increments and system tables of {@code t$lake}. */
class LakeVersionsTest {
    @RegisterExtension
    static final TestDatabase DB = new TestDatabase();

    private static long afterFirst;
    private static long afterSecond;

    @RegisterExtension
    final TestSql sql = new TestSql(DB);

    @BeforeAll
    static void tierThreeTimes() throws Exception {
        SandboxTable t = DB.table("t", "id INT, v STRING").primaryKey("id").create();
        t.upsert(1, "a").upsert(2, "b").tier();
        afterFirst = mark();
        t.upsert(1, "c").upsert(3, "d").tier();
        afterSecond = mark();
        t.upsert(1, "e").delete(2).tier().upsert(4, "tail");
        FileStoreTable lake = new PaimonWriter(DB.sandbox().warehouse(), DB.name()).table("t");
        lake.createTag("first", 1);
        lake.createBranch("trial", "first");
        PaimonWriter.write(
                lake.switchToBranch("trial"), PaimonWriter.row(9, "branch", 0, 0L, Timestamp.fromEpochMillis(0)));
    }

    private List<String> rows(String version) {
        return sql.rows("SELECT * FROM t$lake" + version + " ORDER BY id, v");
    }

    @Test
    void aSnapshotIsChosenByNumberTagOrTime() {
        assertThat(rows("")).containsExactly("1|e", "3|d");
        assertThat(rows(" FOR VERSION AS OF 2")).containsExactly("1|c", "2|b", "3|d");
        assertThat(rows(" FOR TIME AS OF " + afterSecond)).containsExactly("1|c", "2|b", "3|d");
        for (String first :
                List.of(" FOR VERSION AS OF 1", " FOR VERSION AS OF 'first'", "@tag(first)", "@tag('name'='first')")) {
            assertThat(rows(first)).as(first).containsExactly("1|a", "2|b");
        }
    }

    @Test
    void aBranchHasItsOwnCommits() {
        assertThat(rows("@branch(trial)")).containsExactly("1|a", "2|b", "9|branch");
        assertThat(rows("@branch(main)")).containsExactly("1|e", "3|d");
    }

    @Test
    void anIncrementHoldsTheRowsWrittenAfterItsStartUpToItsEnd() {
        String ids = "@incr('startSnapshotId'='%d', 'endSnapshotId'='%d', 'incrementalBetweenScanMode'='%s')";
        assertThat(rows("@incr('startSnapshotId'='1', 'endSnapshotId'='2')")).containsExactly("1|c", "3|d");
        assertThat(rows(ids.formatted(0, 1, "auto"))).containsExactly("1|a", "2|b");
        assertThat(rows(ids.formatted(2, 2, "auto"))).isEmpty();
        assertThat(rows(ids.formatted(1, 3, "changelog"))).containsExactly("1|c", "1|e", "3|d");
        assertThat(rows(ids.formatted(1, 3, "delta"))).containsExactly("1|c", "1|e", "3|d");
        assertThat(rows(ids.formatted(1, 3, "diff"))).containsExactly("1|e", "3|d");
        assertThat(rows(ids.formatted(0, 2, "diff"))).containsExactly("1|c", "2|b", "3|d");
        assertThat(sql.row("SELECT COUNT(*) FROM t$lake" + ids.formatted(1, 3, "auto")))
                .isEqualTo("3");
        assertThat(rows("@incr('startTimestamp'='%d', 'endTimestamp'='%d')".formatted(afterFirst, afterSecond)))
                .containsExactly("1|c", "3|d");
        assertThat(rows("@incr('startTimestamp'='%d')".formatted(afterSecond))).containsExactly("1|e");
    }

    @Test
    void systemTablesDescribeTheLake() {
        assertThat(sql.rows("SELECT snapshot_id, commit_kind, delta_record_count FROM t$lake$snapshots ORDER BY 1"))
                .containsExactly("1|APPEND|2", "2|APPEND|2", "3|APPEND|2");
        assertThat(sql.row("SELECT COUNT(*), SUM(record_count), MIN(file_format) FROM `t$lake$FILES`"))
                .isEqualTo("3|6|parquet");
        assertThat(sql.row("SELECT record_count, file_count FROM t$lake$partitions"))
                .isEqualTo("6|3");
        assertThat(sql.row("SELECT schema_id, primary_keys FROM t$lake$schemas").replaceAll("\\s", ""))
                .isEqualTo("0|[\"id\"]");
        assertThat(sql.row("SELECT tag_name, snapshot_id FROM t$lake$tags")).isEqualTo("first|1");
        assertThat(sql.row("SELECT branch_name FROM t$lake$branches")).isEqualTo("trial");
        assertThat(sql.row("SELECT value FROM t$lake$options WHERE `key` = 'bucket'"))
                .isEqualTo("1");
        assertThat(sql.row("SELECT MAX(num_added_files) FROM t$lake$manifests")).isEqualTo("1");
        assertThat(sql.row("SELECT bucket, file_count FROM t$lake$buckets")).isEqualTo("0|3");
        assertThat(sql.rows("SELECT * FROM t$lake$consumers")).isEmpty();
        assertThat(sql.nativePath().column("DESC t$lake$branches", 0)).containsExactly("branch_name", "create_time");
    }

    @Test
    void aCommitTimeAsShownSelectsItsSnapshotInAnyZone() {
        sql.run("SET time_zone = 'America/Lima'");
        String shown = sql.row("SELECT commit_time FROM t$lake$snapshots WHERE snapshot_id = 2");

        assertThat(rows(" FOR TIME AS OF '" + shown + "'")).containsExactly("1|c", "2|b", "3|d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    t$lake FOR VERSION AS OF 9                                | has no snapshot 9. It retains snapshots 1 (
                    t$lake FOR TIME AS OF '2001-01-01'                        | or earlier. It retains snapshots 1 (
                    t$lake@tag(nope)                                          | has no tag 'nope'. It has first.
                    t$lake@branch('../x')                                     | has no branch '../x'. It has trial.
                    t$lake@tag(first) FOR VERSION AS OF 1                     | Use one of them
                    t$lake@tags(first)                                        | Use @tag, @branch or @incr
                    t$lake@incr('startSnapshotId'='1')                        | endSnapshotId is missing
                    t$lake@incr('startSnapshotId'='2', 'endSnapshotId'='1')   | is before the start
                    t$lake@incr('startSnapshotId'='1', 'endSnapshotId'='9')   | has no snapshot 9
                    t$lake@incr('startSnapshotId'='1', 'endTimestamp'='9')    | give either
                    t$lake@incr('start'='1')                                  | 'start' is not a parameter
                    t$lake$nope                                               | There are $snapshots, $files
                    t$lake$files FOR VERSION AS OF 1                          | has no versions
                    t FOR VERSION AS OF 1                                     | t$lake
                    """)
    void whatDoesNotExistIsNamedBesideWhatDoes(String table, String message) {
        assertThat(sql.failure("SELECT * FROM " + table)).hasMessageContaining(message);
    }
}
