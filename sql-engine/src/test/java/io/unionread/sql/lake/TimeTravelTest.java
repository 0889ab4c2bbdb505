package io.unionread.sql.lake;

import static io.unionread.sandbox.SandboxTable.row;
import static io.unionread.sandbox.fixture.TestDatabase.mark;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSql;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code FOR TIME AS OF} on the whole table. */
class TimeTravelTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @RegisterExtension
    final TestSql sql = new TestSql(db);

    private List<String> at(long time) {
        return sql.rows("SELECT * FROM t FOR TIME AS OF " + time + " ORDER BY 1, 2");
    }

    private String planAt(long time) {
        return sql.explain("SELECT * FROM t FOR TIME AS OF " + time);
    }

    /** Asserts that the time fails, and that the error names the very first millisecond that does not. */
    private long earliestAfter(long time, String reason) {
        UnionReadException failure = sql.failure("SELECT * FROM t FOR TIME AS OF " + time);
        assertThat(failure.kind()).isEqualTo(ErrorKind.DATA_LOSS);
        assertThat(failure).hasMessageContaining(reason).hasMessageContaining("The earliest time that works is");
        long earliest = Long.parseLong(failure.getMessage().replaceAll(".*AS OF (\\d+).*", "$1"));
        assertThat(sql.failure("SELECT * FROM t FOR TIME AS OF " + (earliest - 1)))
                .hasMessageContaining("AS OF " + earliest);
        return earliest;
    }

    private TableBuilder table() {
        return db.table("t", "id INT, v STRING");
    }

    private TableBuilder shortLived() {
        return table().property("table.log.ttl", "1 ms").property("table.log.tiered.local-segments", "1");
    }

    @Test
    void aKeyTableShowsItsStateBetweenSnapshots() {
        SandboxTable t = table().primaryKey("id").create();
        long empty = mark();
        t.upsert(1, "a").upsert(2, "b");
        long untiered = mark();
        t.tier().upsert(1, "c");
        long betweenSnapshots = mark();
        t.upsert(1, "d").delete(2).tier().upsert(3, "e");
        long inTail = mark();
        t.delete(3);

        assertThat(at(empty)).isEmpty();
        assertThat(at(untiered)).containsExactly("1|a", "2|b");
        assertThat(at(betweenSnapshots)).containsExactly("1|c", "2|b");
        assertThat(planAt(betweenSnapshots)).contains("lake snapshot: 1", "minus keys in offsets [2, 4)");
        assertThat(at(inTail)).containsExactly("1|d", "3|e");
        assertThat(planAt(inTail)).contains("lake snapshot: 2");
        assertThat(sql.rows("SELECT * FROM t FOR TIME AS OF '2999-01-01'")).containsExactly("1|d");
        assertThat(sql.rows("SELECT a.v, b.v FROM t FOR TIME AS OF " + untiered + " a JOIN t b ON a.id = b.id"))
                .containsExactly("a|d");
    }

    @ParameterizedTest
    @CsvSource({
        "true, metadata.stats-mode, truncate(16)",
        "true, metadata.stats-mode, none",
        "true, deletion-vectors.enabled, true",
        "false, metadata.stats-mode, truncate(16)",
        "false, metadata.stats-mode, none"
    })
    void everyInstantOfARandomHistoryReadsAsItDidThen(boolean keyed, String option, String value) {
        TableBuilder builder = db.table("t", "id INT, p STRING, v INT")
                .partitionedBy("p")
                .buckets(2)
                .property("paimon." + option, value);
        SandboxTable t = (keyed ? builder.primaryKey("id", "p") : builder).create();
        Random random = new Random(11);
        Map<String, String> model = new TreeMap<>();
        Map<Long, List<String>> states = new LinkedHashMap<>();
        for (int step = 0; step < 10; step++) {
            int id = keyed ? random.nextInt(3) : step;
            String p = random.nextBoolean() ? "x" : "y";
            if (keyed && random.nextInt(3) == 0 && model.remove(id + "|" + p) != null) {
                t.delete(id, p);
            } else {
                model.put(id + "|" + p, id + "|" + p + "|" + step);
                t = keyed ? t.upsert(id, p, step) : t.append(id, p, step);
            }
            states.put(mark(), List.copyOf(model.values()));
            t = step == 1 || step == 7 ? t.tierAndCompact() : step == 4 ? t.tier() : t;
        }
        states.forEach((time, rows) -> assertThat(at(time)).as(planAt(time)).isEqualTo(rows));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onceTheLogHasExpiredHistoryStartsAtTheSnapshotThatCoversIt(boolean keyed) {
        SandboxTable t = (keyed ? shortLived().primaryKey("id") : shortLived()).create();
        write(t, keyed, 1);
        long lost = mark();
        write(t, keyed, 2).tier();
        db.expireLog(keyed ? t.kvSnapshot() : t);
        write(t, keyed, 3);
        long kept = mark();
        write(write(t, keyed, 4).tier(), keyed, 5);

        assertThat(at(kept)).containsExactly("1|v", "2|v", "3|v");
        assertThat(at(earliestAfter(lost, "has expired below offset 2"))).containsExactly("1|v", "2|v");
    }

    private static SandboxTable write(SandboxTable t, boolean keyed, int id) {
        return keyed ? t.upsert(id, "v") : t.append(id, "v");
    }

    @Test
    void aWholeLogNeedsNoSnapshot() {
        SandboxTable t = table().primaryKey("id").create().upsert(1, "a").tier();
        long time = mark();
        t.upsert(1, "b").kvSnapshot().tier().expireLakeSnapshots();

        assertThat(at(time)).containsExactly("1|a");
        assertThat(planAt(time)).contains("lake snapshot: none", "no KV snapshot, offsets [0, 1)");
    }

    @Test
    void withoutALakeHistoryStartsAtTheKvSnapshot() {
        SandboxTable t = shortLived().primaryKey("id").withoutLake().create().upsert(1, "a");
        long lost = mark();
        db.expireLog(t.upsert(1, "b").kvSnapshot());
        assertThat(sql.failure("SELECT * FROM t FOR TIME AS OF " + lost)).hasMessageContaining("No past time works");
        t.upsert(2, "c");
        long kept = mark();
        t.delete(1);

        assertThat(at(kept)).containsExactly("1|b", "2|c");
        assertThat(at(earliestAfter(lost, "has expired"))).containsExactly("1|b", "2|c");
    }

    @Test
    void aLogTableWhoseRowsHaveExpiredIsReadOnlyInModeDisabled() {
        SandboxTable t = shortLived().withoutLake().create().append(1, "gone");
        db.expireLog(t);
        t.append(2, "kept");
        long time = mark();
        t.append(3, "later");

        assertRefused("t FOR TIME AS OF " + time, "expired below offset 1", "mode 'disabled'");
        assertThat(sql.rows("SELECT id FROM t FOR TIME AS OF '2999-01-01' ORDER BY 1"))
                .containsExactly("2", "3");
        sql.run("SET fluss_union_read_mode = 'disabled'");
        assertThat(at(time)).containsExactly("2|kept");
        assertThat(sql.nativePath().text("SHOW WARNINGS")).contains("are missing", "expired below offset 1");
    }

    private void assertRefused(String from, String... words) {
        UnionReadException failure = sql.failure("SELECT * FROM " + from);
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(ErrorKind.DATA_LOSS);
        assertThat(failure).hasMessageContainingAll(words);
    }

    @Test
    void withoutALakeOnlyPartitionsThatAreKnownToHaveExistedAreRead() {
        SandboxTable t = table().withoutLake().partitionedBy("v").create();
        t.append(1, "kept").append(2, "dropped").append(3, "replaced");
        long time = mark();
        t.dropPartition("dropped")
                .dropPartition("replaced")
                .append(4, "replaced")
                .append(5, "kept");
        String past = "t FOR TIME AS OF " + time;

        for (String where : List.of("", " WHERE v = 'dropped'", " WHERE v IN ('kept', 'replaced')", " WHERE v > 'j'")) {
            assertRefused(past + where, "no trace of a partition", "mode 'disabled'");
        }
        assertThat(sql.rows("SELECT * FROM " + past + " WHERE v = 'kept'")).containsExactly("1|kept");
        sql.run("SET fluss_union_read_mode = 'disabled'");
        assertThat(at(time)).containsExactly("1|kept");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void instantsInsideRemoteSegmentsAreExact(boolean keyed) {
        TableBuilder builder = table().property("table.log.tiered.local-segments", "1");
        SandboxTable t = (keyed ? builder.primaryKey("id") : builder).create();
        List<Long> times = new ArrayList<>(List.of(mark()));
        for (int id = 1; id <= 60; id++) {
            // Batches both smaller and larger than the distance between index entries.
            String text = new BigInteger(id % 20 == 7 ? 400_000 : 2_000, new Random(id)).toString(32);
            t = keyed ? t.upsert(id, text) : t.append(id, text);
            times.add(mark());
            if (id % 25 == 0) {
                (keyed ? t.kvSnapshot() : t).offloadLog();
            }
        }
        sql.run("SET time_zone = 'UTC'");

        for (int written = 0; written <= 60; written += written < 8 ? 1 : 3) {
            long time = times.get(written);
            assertThat(sql.row(("SELECT (SELECT COUNT(*) FROM t FOR TIME AS OF %d),"
                                    + " (SELECT COUNT(*) FROM t$changelog WHERE _commit_timestamp <= '%s'),"
                                    + " (SELECT COUNT(*) FROM t$changelog WHERE _commit_timestamp > '%2$s')")
                            .formatted(time, utc(time))))
                    .isEqualTo(written + "|" + written + "|" + (60 - written));
        }
    }

    /** Fluss 1.0 writes no offsets into lake files. Without statistics, those of 0.9 are as good as absent. */
    @ParameterizedTest
    @CsvSource({"true, id", "false, id", "false, ''"})
    void olderSnapshotsAreReachedByCountingTheirRecords(boolean keyed, String bucketKey) {
        TableBuilder builder = shortLived().buckets(3).property("paimon.metadata.stats-mode", "none");
        builder = bucketKey.isEmpty() ? builder : builder.bucketKey(bucketKey);
        SandboxTable t = (keyed ? builder.primaryKey("id") : builder).create();
        long lost = mark();
        List<String> rows = new ArrayList<>();
        Map<Long, List<String>> states = new LinkedHashMap<>();
        for (int id = 10; id < 34; id++) {
            write(t, keyed, id);
            rows.add(id + "|v");
            if (keyed && id % 2 == 0) {
                // Offsets without a record, and several records of one key.
                t.delete(-id).delete(-id).upsert(id, "v").delete(id - 5);
                rows.remove(id - 5 + "|v");
            }
            if (id == 17) {
                db.expireLog(keyed ? t.tierFromKvSnapshot() : t.tier());
            } else if (id > 17 && id % 6 == 5) {
                t.tier();
            }
            if (id >= 17) {
                states.put(mark(), List.copyOf(rows));
            }
        }

        states.forEach((time, expected) -> assertThat(at(time)).as(planAt(time)).isEqualTo(expected));
        assertThat(at(earliestAfter(lost, "has expired")))
                .isEqualTo(states.values().iterator().next());
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "truncate(16)"})
    void aReplacedPartitionIsNoticedAfterCompactionHasHiddenIt(String statistics) {
        SandboxTable t = db.table("t", "id INT, p STRING, v STRING")
                .primaryKey("id", "p")
                .partitionedBy("p")
                .property("paimon.metadata.stats-mode", statistics)
                .create();
        t.upsert(1, "a", "old").upsert(1, "b", "old").tier();
        long time = mark();
        t.dropPartition("b")
                .upsert(1, "b", "new")
                .tier()
                .compact()
                .upsert(2, "b", "new")
                .tier()
                .expireLakeSnapshots(2);

        assertThat(at(earliestAfter(time, "dropped"))).containsExactly("1|a|old", "1|b|new");
        assertThat(sql.rows("SELECT * FROM t FOR TIME AS OF " + time + " WHERE p = 'a'"))
                .containsExactly("1|a|old");
    }

    @Test
    void searchingByTimeLeavesNoErrorInTheServersLog() throws IOException {
        SandboxTable t = shortLived().primaryKey("id").withoutLake().buckets(2).create();
        t.upsert(1, "a");
        long lost = mark();
        db.expireLog(t.upsert(1, "b").kvSnapshot());
        t.upsert(1, "c");
        Path log = TestDatabase.LOG;
        int before = Files.readString(log).length();

        earliestAfter(lost, "has expired");
        assertThat(sql.rows("SELECT v FROM t FOR TIME AS OF '2999-01-01'")).containsExactly("c");
        assertThat(Files.readString(log).substring(before)).doesNotContain("list offsets");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDroppedPartitionIsReadOnlyFromItsLastSnapshotOn(boolean createdAgain) {
        SandboxTable t = table().partitionedBy("v")
                .create()
                .appendAll(List.of(row(1, "old"), row(2, "live")))
                .tier();
        t.append(3, "old");
        long lost = mark();
        t.append(4, "old").tier().append(5, "live");
        long kept = mark();
        t.dropPartition("old").append(6, createdAgain ? "old" : "live").tier();

        assertThat(at(kept)).containsExactly("1|old", "2|live", "3|old", "4|old", "5|live");
        assertThat(at(earliestAfter(lost, "[v] = [old] has been dropped"))).hasSize(4);
        assertThat(sql.rows("SELECT id FROM t FOR TIME AS OF " + lost + " WHERE v = 'live'"))
                .containsExactly("2");
    }

    @Test
    void timesAreInTheSessionsZone() {
        SandboxTable t = table().withoutLake().create().append(1, "a");
        Instant time = Instant.ofEpochMilli(mark());
        t.append(2, "b");
        String shanghai =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").format(time.atZone(ZoneId.of("Asia/Shanghai")));
        String query = "SELECT COUNT(*) FROM t FOR TIME AS OF '%s'";

        assertThat(sql.run("SET time_zone = 'Asia/Shanghai'").row(query.formatted(shanghai)))
                .isEqualTo("1");
        assertThat(sql.row(query.formatted(time))).isEqualTo("1");
        assertThat(sql.run("SET time_zone = 'UTC'").row(query.formatted(shanghai)))
                .isEqualTo("2");
        for (String bad : List.of("yesterday", "2026-02-30", "1766666666", "20260309080000")) {
            assertThat(sql.failure(query.formatted(bad))).hasMessageContaining("is not a time");
        }
    }

    @Test
    void theChangelogIsNarrowedByOffsetAndTime() {
        SandboxTable t = table().primaryKey("id").create().upsert(1, "a");
        long from = mark();
        t.upsert(1, "b");
        long to = mark();
        t.delete(1).tier();
        String changes = "SELECT _change_type, _log_offset, v FROM t$changelog ";
        String between = "WHERE _commit_timestamp BETWEEN '%s' AND '%s'".formatted(utc(from), utc(to));
        sql.run("SET time_zone = 'UTC'");

        assertThat(sql.rows(changes + "ORDER BY 2"))
                .containsExactly("insert|0|a", "update_before|1|a", "update_after|2|b", "delete|3|b");
        assertThat(sql.rows(changes + between)).containsExactlyInAnyOrder("update_before|1|a", "update_after|2|b");
        assertThat(sql.explain(changes + between)).contains("offsets [1, 3)");
        assertThat(sql.rows(changes + "WHERE _log_offset > 1 AND _log_offset <= 2"))
                .containsExactly("update_after|2|b");
        assertThat(sql.explain(changes + "WHERE _log_offset > 1 AND _log_offset <= 2"))
                .contains("offsets [2, 3)");
        assertThat(sql.rows(changes + "WHERE _commit_timestamp > '2999-01-01'")).isEmpty();
        assertThat(sql.failure(changes + "FOR TIME AS OF " + to)).hasMessageContaining("filter", "_commit_timestamp");
    }

    private static String utc(long time) {
        return Instant.ofEpochMilli(time).toString().replace('T', ' ').replace("Z", "");
    }

    @Test
    void theTimeIsAnyConstantExpression() {
        SandboxTable t = table().create().append(1, "a");
        long time = mark();
        t.append(2, "b");
        sql.run("SET @t = from_millisecond(" + time + ")");

        for (String instant : List.of("@t", "@t + INTERVAL 1 DAY - INTERVAL 24 HOUR", (time - 5) + " + 5")) {
            assertThat(sql.rows("SELECT id FROM t FOR TIME AS OF " + instant + " x"))
                    .as(instant)
                    .containsExactly("1");
        }
        assertThat(sql.rows("SELECT id FROM t FOR TIME AS OF now(3)")).hasSize(2);
        assertThat(sql.failure("SELECT id FROM t FOR TIME AS OF @never")).hasMessageContaining("not NULL");
    }
}
