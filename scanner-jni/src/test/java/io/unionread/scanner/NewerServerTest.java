package io.unionread.scanner;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.PkFull;
import io.unionread.planner.Range;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/**
 * The short cuts that Fluss 1.0 offers. The rows must be the same on any server. On one that has the short cuts, which the
 * system property {@code unionread.newerServer} says, they must also have been taken.
 */
class NewerServerTest extends ScanTestBase {
    private static final boolean NEWER = Boolean.getBoolean("unionread.newerServer");
    private static final LocalDateTime NOON = LocalDateTime.of(2026, 3, 9, 12, 0);

    private static List<Object> event(int id) {
        // Text outside ASCII sorts differently by signed bytes, and by UTF-16.
        String name = List.of("a", "é", "\uFFFD", "😀").get(id / 25) + id;
        return row(
                id,
                (byte) id,
                name,
                NOON.toLocalDate().plusDays(id),
                NOON.plusMinutes(id),
                id % 7 == 0 ? null : (long) id);
    }

    private record Case(String column, Domain domain, boolean skips) {}

    private static List<Case> filters() {
        return List.of(
                new Case("id", Domain.of(Range.above(89L, false)), true),
                new Case("id", Domain.anyOf(List.of(9L, 10L, 55L, 1L << 40)), true),
                new Case("id", Domain.anyOf(List.of(-1L)), true),
                new Case("small", Domain.of(new Range(75L, true, 300L, true)), true),
                new Case("name", Domain.of(Range.above("\uFFFD", true)), true),
                new Case("name", Domain.of(Range.below("é30", true)), true),
                new Case("day", Domain.anyOf(List.of(NOON.toLocalDate().plusDays(40))), true),
                new Case("at", Domain.of(new Range(NOON.plusMinutes(19), true, NOON.plusMinutes(30), true)), true),
                new Case("gaps", Domain.of(Range.below(14L, true)), true),
                new Case("gaps", Domain.ONLY_NULL, false));
    }

    @Test
    void aFilterLeavesOutOnlyRowsThatFailIt() {
        TableBuilder design = db.table(
                        "t", "id INT, small TINYINT, name STRING, day DATE, at TIMESTAMP(0), gaps BIGINT")
                .withoutLake();
        SandboxTable table =
                NEWER ? design.property("table.statistics.columns", "*").create() : design.create();
        List<List<Object>> all =
                IntStream.range(0, 100).mapToObj(NewerServerTest::event).toList();
        Lists.partition(all, 10).forEach(table::appendAll);
        if (!NEWER) {
            table.forceProperty("table.statistics.columns", "*");
        }
        Scans.Planned plan = scans.plan(table);
        filters().forEach(test -> {
            Domain domain = test.domain();
            int column =
                    plan.columns().indexOf(plan.select(test.column()).columns().get(0));
            List<Object> passing = all.stream()
                    .filter(row -> domain.admits(
                            row.get(column) instanceof Number n ? (Object) n.longValue() : row.get(column)))
                    .map(row -> row.get(0))
                    .toList();
            ScanMetrics metrics = new ScanMetrics();
            List<Object> ids = ids(plan.select("id"), Filter.ALL.and(test.column(), domain), metrics);

            assertThat(ids)
                    .as("%s in %s", test.column(), domain)
                    .containsAll(passing)
                    .doesNotHaveDuplicates();
            assertThat(metrics.get("FlussLogSkippedRecords")).isEqualTo(all.size() - ids.size());
            assertThat(ids.size() < all.size())
                    .as("%s in %s skips", test.column(), domain)
                    .isEqualTo(NEWER && test.skips());
        });
    }

    private List<Object> ids(Scans.Planned plan, Filter filter, ScanMetrics metrics) {
        List<Object> ids = new ArrayList<>();
        try (Batches batches = scans.scanner.open(
                plan.splits().get(0),
                plan.columns(),
                filter,
                ScanOptions.defaults().withMetrics(metrics))) {
            for (VectorSchemaRoot next = batches.next(); next != null; next = batches.next()) {
                try (VectorSchemaRoot batch = next) {
                    IntStream.range(0, batch.getRowCount())
                            .forEach(i -> ids.add(batch.getVector(0).getObject(i)));
                }
            }
        }
        return ids;
    }

    @Test
    void aBucketOfFewRowsAndManyChangesIsReadAsItWasPinned() {
        SandboxTable table =
                db.table("t", "id INT, v STRING").primaryKey("id").withoutLake().create();
        String padding = "x".repeat(3000);
        for (int round = 0; round < 5; round++) {
            String value = round + padding;
            table.upsertAll(IntStream.range(0, 500).mapToObj(id -> row(id, value)));
        }
        Scans.Planned pinned = scans.plan(table.delete(499));
        List<List<Object>> expected =
                IntStream.range(0, 499).mapToObj(id -> row(id, 4 + padding)).toList();
        ScanOptions uncached = ScanOptions.defaults().withCaches(false);
        long scansIfOffered = NEWER ? 1 : 0;

        assertThat(scans.expect(pinned, uncached, expected).get("FlussKvLiveScanNum"))
                .isEqualTo(scansIfOffered);
        table.upsert(1, "changed")
                .upsert(1, "twice")
                .delete(2)
                .upsert(2, "back")
                .delete(3)
                .upsert(499, "again")
                .upsert(900, "new")
                .delete(900);
        assertThat(scans.expect(pinned, expected).get("FlussKvLiveScanNum")).isEqualTo(scansIfOffered);
        assertThat(scans.rows(pinned.select(), uncached)).hasSize(499);
        assertThat(scans.expect(pinned, expected).get("FlussKvLiveScanNum"))
                .as("read again, for the cache")
                .isZero();

        PkFull whole = pinned.splits(PkFull.class).get(0);
        Scans.Planned midUpdate = pinned.of(
                new PkFull(whole.table(), whole.bucket(), whole.kvSnapshotId(), whole.start(), whole.end() + 1));
        assertThat(scans.expect(midUpdate, uncached, expected).get("FlussKvLiveScanNum"))
                .isZero();
    }
}
