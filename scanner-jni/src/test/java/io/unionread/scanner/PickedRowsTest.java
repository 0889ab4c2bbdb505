package io.unionread.scanner;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.sandbox.SandboxTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/** A few rows of a file, for which its other pages and row groups are passed over. */
class PickedRowsTest extends ScanTestBase {
    private static final int ROWS = 20_000;

    /** Each way of storing values, with and without NULLs. */
    private static List<Object> model(int id) {
        return row(
                id,
                id % 5 == 0 ? null : "kind " + id % 9,
                id / 700 % 3 == 1 ? null : "é".repeat(id % 7) + id,
                id % 11 == 0 ? null : id * 1_000_003L,
                id % 13 == 0 ? null : id % 3 == 0,
                BigDecimal.valueOf(id * 7919L, 2),
                id / 4.0);
    }

    @Test
    void anyChoiceOfRowsGivesJustThose() {
        SandboxTable table = db.table(
                        "t",
                        "id INT NOT NULL, kind STRING, name STRING, n BIGINT, b BOOLEAN, d DECIMAL(30, 2), x DOUBLE")
                .buckets(1)
                .property("paimon.file.block-size", "150 kb")
                .property("paimon.parquet.page.size", "4096")
                .create();
        table.appendAll(IntStream.range(0, ROWS).mapToObj(PickedRowsTest::model))
                .tier();
        Scans.Planned plan = scans.plan(table);
        LakeSplit split = plan.splits(LakeSplit.class).get(0);
        LakeFile file = split.files().get(0);
        assertThat(file.rows()).isEqualTo(ROWS);

        Random random = new Random(1);
        List<IntStream> choices = new ArrayList<>(List.of(IntStream.of(0), IntStream.of(ROWS - 1)));
        for (int count : List.of(2, 5, 20, 60, 199)) {
            int start = random.nextInt(ROWS - count);
            choices.add(random.ints(count, 0, ROWS));
            choices.add(IntStream.range(start, start + count));
        }
        choices.add(IntStream.range(0, ROWS / 100).map(i -> i * 100));
        choices.add(IntStream.range(0, ROWS / 100).map(i -> i * 100 + 99));
        for (IntStream choice : choices) {
            List<Integer> picked = choice.distinct().sorted().boxed().toList();
            BitSet dead = new BitSet();
            dead.set(0, ROWS);
            picked.forEach(dead::clear);
            List<List<Object>> rows = new ArrayList<>();
            try (Batches batches = scans.scanner.openFile(
                    split, new LiveRows(file, picked.size(), dead), plan.columns(), ScanOptions.defaults())) {
                for (VectorSchemaRoot next = batches.next(); next != null; next = batches.next()) {
                    try (VectorSchemaRoot batch = next) {
                        IntStream.range(0, batch.getRowCount())
                                .forEach(i -> rows.add(Scans.values(batch.getFieldVectors(), i)));
                    }
                }
            }

            assertThat(rows)
                    .isEqualTo(picked.stream().map(PickedRowsTest::model).toList());
        }
    }
}
