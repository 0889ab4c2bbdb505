package io.unionread.lance;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.SandboxTable;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.lance.Dataset;

class VersionsTest extends LanceTestBase {
    /** A millisecond that lies after all that was done, and before all that follows. */
    private static long moment() throws InterruptedException {
        Thread.sleep(2);
        long now = System.currentTimeMillis();
        Thread.sleep(2);
        return now;
    }

    @Test
    void wholeTableAsOfAnyMomentHasTheRowsWrittenByThen() throws Exception {
        SandboxTable events =
                DB.table("events", "n INT").bucketKey("n").buckets(2).create();
        List<Long> moments = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            events.appendAll(IntStream.range(4 * round, 4 * round + 4).mapToObj(n -> row(n)));
            moments.add(moment());
            events.tier();
            moments.add(moment());
        }

        for (int i = 0; i < moments.size(); i++) {
            assertThat(query("SELECT n FROM events FOR TIME AS OF " + moments.get(i) + " ORDER BY n"))
                    .isEqualTo(IntStream.range(0, 4 * (i / 2 + 1))
                            .mapToObj(String::valueOf)
                            .toList());
        }
        assertThat(String.join("\n", query("EXPLAIN SELECT n FROM events FOR TIME AS OF " + moments.get(2))))
                .contains("lake snapshot: 2");
    }

    @Test
    void lakeIsReadAtAVersionTagOrTimeOrTheErrorSaysWhatThereIs() throws Exception {
        long before = moment();
        SandboxTable notes = DB.table("notes", "n INT").create().append(1).tier();
        long first = moment();
        long second = 0;
        for (int n = 2; n <= 3; n++) {
            notes.append(n).tier();
            second = n == 2 ? moment() : second;
        }
        try (Dataset dataset = dataset(notes)) {
            dataset.tags().create("v1", 2);
        }

        assertThat(query("SELECT n FROM notes$lake FOR VERSION AS OF 3")).containsExactly("1", "2");
        assertThat(query("SELECT n FROM notes$lake FOR TIME AS OF " + first)).containsExactly("1");
        assertThat(query("SELECT n FROM notes$lake@tag(v1)")).containsExactly("1");
        assertThat(query("SELECT * FROM notes$lake$tags")).containsExactly("v1|2");
        assertThat(query("SELECT snapshot_id, total_record_count FROM notes$lake$snapshots"))
                .containsExactly("1|0", "2|1", "3|2", "4|3");
        for (String version : List.of("VERSION AS OF 0", "VERSION AS OF 9", "TIME AS OF " + before)) {
            assertFails(ErrorKind.INVALID_ARGUMENT, "SELECT n FROM notes$lake FOR " + version)
                    .hasMessageContaining("It retains snapshots 1");
        }
        assertFails(ErrorKind.INVALID_ARGUMENT, "SELECT n FROM notes$lake@tag(v2)")
                .hasMessageContaining("It has v1");
        assertFails(ErrorKind.UNSUPPORTED, "SELECT n FROM notes$lake@branch(b)").hasMessageContaining("branches");
        assertFails(ErrorKind.UNKNOWN_TABLE, "SELECT * FROM notes$lake$buckets").hasMessageContaining("$snapshots");

        // As a cleanup that spares the tagged version leaves it.
        Files.delete(folder(notes).resolve("_versions/3.manifest"));
        assertFails(ErrorKind.INVALID_ARGUMENT, "SELECT n FROM notes$lake FOR TIME AS OF " + second)
                .hasMessageContaining("no snapshot that was the latest");
        assertThat(query("SELECT n FROM notes FOR TIME AS OF " + second)).containsExactly("1", "2");
    }

    @Test
    void aViewFollowsTieringAndNoticesAnotherWriter() {
        SandboxTable table = DB.table("viewed", "n INT").create().append(1);
        query("CREATE DATABASE internal.dw");
        query("CREATE MATERIALIZED VIEW internal.dw.v AS SELECT sum(n) AS s FROM viewed");
        table.append(2).tier().append(4);
        assertThat(query("SELECT * FROM internal.dw.v")).containsExactly("7");
        assertThat(query("SHOW QUERY PROFILE").get(0)).contains("chose", "2 log records");

        try (Dataset dataset = dataset(table)) {
            dataset.delete("n = 1");
        }
        table.tier();
        assertThat(query("SELECT * FROM internal.dw.v")).containsExactly("6");
    }
}
