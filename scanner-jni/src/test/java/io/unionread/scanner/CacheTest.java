package io.unionread.scanner;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.SandboxTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest extends ScanTestBase {
    private static final String HITS = "FlussUnionTailCacheHitCount";
    private static final String RECORDS = "FlussJniTailRecordsRead";
    private static final String LAKE_KEYS = "FlussLakeKeysRead";

    private final Map<Object, List<Object>> state = new HashMap<>();

    private SandboxTable put(SandboxTable table, List<?> keys, String value) {
        List<List<Object>> rows = keys.stream().map(key -> row(key, value)).toList();
        rows.forEach(row -> state.put(row.get(0), row));
        return table.upsertAll(rows);
    }

    private static List<Integer> ids(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    private ScanMetrics query(SandboxTable table) {
        Scans.Planned plan = scans.plan(table);
        ScanOptions options = ScanOptions.defaults().withTailColumns(plan.columns());
        scans.scanner.prepare(plan.splits(), options);
        return scans.expect(plan, options, state.values());
    }

    @Test
    void tailsThatHaveGrownNeedNoRequestAfterPreparing() {
        SandboxTable table =
                db.table("t", "id INT, v STRING").primaryKey("id").buckets(3).create();
        query(put(put(table, ids(0, 100), "lake").tier(), ids(20, 80), "tail"));

        ScanMetrics grown = query(put(put(table, ids(70, 90), "later"), ids(85, 120), "last"));

        assertThat(grown.get("FlussUnionTailCacheExtendCount")).isEqualTo(3);
        assertThat(grown.get("FlussLogFetchCount")).isZero();
    }

    @Test
    void aTailThatHasGrownByMoreThanPreparingFetchesIsReadToItsEnd() {
        SandboxTable table = db.table("t", "id INT, v STRING")
                .primaryKey("id")
                .property("table.log.arrow.compression.type", "none")
                .create();
        query(put(put(table, ids(0, 100), "lake").tier(), ids(20, 80), "tail"));
        for (int from = 0; from < 400; from += 100) {
            put(table, ids(from, from + 100), "x".repeat(1000));
        }

        ScanMetrics grown = query(table);

        assertThat(grown.get("FlussUnionTailCacheExtendCount")).isEqualTo(1);
        assertThat(grown.get("FlussLogFetchCount")).isEqualTo(1);
    }

    @Test
    void anUnchangedTailIsReadOnceAndThenNotAtAll() {
        SandboxTable table =
                db.table("t", "id INT, v STRING").primaryKey("id").buckets(3).create();
        put(put(table, ids(0, 100), "lake").tier(), ids(20, 80), "tail");

        ScanMetrics cold = query(table);
        assertThat(cold.get(RECORDS)).isEqualTo(120);
        assertThat(cold.get("FlussUnionSuppressedRows")).isEqualTo(60);
        ScanMetrics warm = query(table);
        assertThat(warm.get(HITS)).isEqualTo(6);
        assertThat(warm.get(LAKE_KEYS) + warm.get("FlussLogFetchedBytes")).isZero();

        Scans.Planned narrower = scans.plan(table).select("id");
        assertThat(scans.expect(
                                narrower,
                                ids(0, 100).stream().map(id -> row(id)).toList())
                        .get(RECORDS))
                .isZero();

        scans.memory.clearCaches();
        assertThat(scans.memory.allocator().getAllocatedMemory()).isZero();
        scans.expect(scans.plan(table), ScanOptions.defaults().withCaches(false), state.values());
        assertThat(scans.memory.cachedBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "STRING"})
    void aGrowingTailCostsOnlyItsNewRecords(String keyType) {
        Function<List<Integer>, List<?>> keys = ids -> keyType.equals("INT")
                ? ids
                : ids.stream().map(id -> "key " + id).toList();
        SandboxTable table =
                db.table("t", "id " + keyType + ", v STRING").primaryKey("id").create();
        put(table, keys.apply(ids(0, 100)), "lake").tier();
        query(put(table, keys.apply(ids(0, 10)), "first"));
        Scans.Planned early = scans.plan(table);
        List<List<Object>> earlyRows = List.copyOf(state.values());
        query(put(table, keys.apply(ids(5, 15)), "second"));

        ScanMetrics third = query(put(table, keys.apply(List.of(7, 50, 200)), "third"));
        assertThat(third.get(RECORDS)).isEqualTo(5);
        assertThat(third.get(LAKE_KEYS)).isZero();
        assertThat(third.get("FlussUnionKeyIndexHitCount")).isEqualTo(1);
        // An older plan must not see what has been cached since.
        scans.expect(early, earlyRows);

        // After tiering, only the new file's keys are read.
        assertThat(query(table.tier()).get(LAKE_KEYS)).isEqualTo(17);
        assertThat(query(put(table, keys.apply(List.of(99)), "fourth").tier()).get(LAKE_KEYS))
                .isBetween(1L, 18L);
    }

    @Test
    void concurrentScansShareOneRead() throws Exception {
        SandboxTable table = db.table("t", "id INT, v STRING").primaryKey("id").create();
        put(put(table, ids(0, 10), "lake").tier(), ids(5, 500), "tail");
        Scans.Planned plan = scans.plan(table);
        Callable<Long> scan = () -> {
            Thread.currentThread().setContextClassLoader(null);
            return scans.expect(plan, ScanOptions.defaults().withTailColumns(plan.columns()), state.values())
                    .get(RECORDS);
        };

        ExecutorService threads = Executors.newFixedThreadPool(4);
        long records = 0;
        try {
            for (Future<Long> result : threads.invokeAll(Collections.nCopies(4, scan))) {
                records += result.get();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(records).isEqualTo(500);
    }
}
