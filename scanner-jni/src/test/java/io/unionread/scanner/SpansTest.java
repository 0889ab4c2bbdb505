package io.unionread.scanner;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The spans of a lake split together give its rows, wherever they are cut. */
class SpansTest extends ScanTestBase {
    private static final int KEYS = 50_000;

    @RegisterExtension
    final TestDatabase iceberg = TestDatabase.on("iceberg");

    /** The file has several row groups of several pages, with a dictionary, NULLs, and a nested column. */
    @ParameterizedTest
    @CsvSource({"paimon, paimon.file.block-size, 200 kb", "iceberg, iceberg.write.parquet.row-group-size-bytes, 200000"
    })
    void spansCoverASplitOnceAndReadItsTailOnce(String lake, String option, String size) {
        TestDatabase source = lake.equals("paimon") ? db : iceberg;
        SandboxTable table = source.table("t", "id INT, kind STRING, n BIGINT, list ARRAY<INT>")
                .primaryKey("id")
                .property(option, size)
                .create();
        Random random = new Random(1);
        Map<Integer, List<Object>> model = new HashMap<>();
        for (int step : List.of(1, 17, 101)) {
            List<List<Object>> written = IntStream.iterate(0, id -> id < KEYS, id -> id + step)
                    .mapToObj(id ->
                            row(id, id % 5 == 0 ? null : "kind " + random.nextInt(9), random.nextLong(), row(id, step)))
                    .toList();
            written.forEach(row -> model.put((Integer) row.get(0), row));
            table.upsertAll(written).delete(step + 20_000);
            model.remove(step + 20_000);
            if (step < 100) {
                table.tier();
            }
        }
        try (Scans own = new Scans(source.bootstrap(), spill)) {
            Scans.Planned whole = own.plan(table);
            for (int columns : List.of(4, 3, 0)) {
                for (int parts : columns == 3 ? List.of(2, 7, 120) : List.of(3)) {
                    own.memory.clearCaches();
                    ScanMetrics metrics = new ScanMetrics();
                    Scans.Planned plan =
                            new Scans.Planned(whole.splits(), whole.columns().subList(0, columns));
                    List<List<Object>> rows = own.rows(
                            plan,
                            parts,
                            ScanOptions.defaults().withMetrics(metrics).withTailColumns(plan.columns()));

                    assertThat(HashMultiset.create(rows)
                                    .equals(HashMultiset.create(model.values().stream()
                                            .map(row -> row.subList(0, columns))
                                            .toList())))
                            .as("%d columns in %d parts", columns, parts)
                            .isTrue();
                    assertThat(metrics.get("FlussLakeSuppressRangeNum")).isGreaterThanOrEqualTo(parts);
                    assertThat(metrics.get("FlussUnionTailKeysRetained")).isEqualTo(KEYS / 101 + 2);
                    assertThat(metrics.heldBytes()).isZero();
                }
            }
        }
    }
}
