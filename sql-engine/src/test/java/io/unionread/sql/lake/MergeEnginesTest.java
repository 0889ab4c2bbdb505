package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB merges the files of these tables itself. The scanner path has Paimon's reader do it, and both must agree. */
class MergeEnginesTest extends PaimonTestBase {
    private static Schema.Builder table(String engine) {
        return keyed().option("merge-engine", engine).option("write-only", "true");
    }

    @ParameterizedTest
    @CsvSource({
        "sum, 5",
        "min, -2",
        "max, 4",
        "first_value, NULL",
        "first_non_null_value, 3",
        "last_value, NULL",
        "last_non_null_value, -2"
    })
    void eachFunctionFoldsTheFilesInTheirOrder(String function, String folded) throws Exception {
        FileStoreTable t = paimon.create("t", table("aggregation").option("fields.n.aggregate-function", function));
        write(t, row(1, "a", null), row(2, "x", null));
        write(t, row(1, null, 3), row(2, null, null), row(3, "only", 9));
        write(t, row(1, "b", 4));
        write(t, row(1, null, -2));
        write(t, row(1, null, null));

        assertRows("SELECT * FROM t", "1|b|" + folded, "2|x|NULL", "3|only|9");
        assertRows("SELECT COUNT(*) FROM t", "3");
        assertRows("SELECT id FROM t WHERE v = 'a'");
        assertPath("SELECT * FROM t", "native");
    }

    @ParameterizedTest
    @ValueSource(strings = {"partial-update", "aggregation"})
    void randomWritesGiveTheRowsOfAPlainMap(String engine) throws Exception {
        boolean sums = engine.equals("aggregation");
        Schema.Builder schema = columns()
                .column("day", DataTypes.STRING())
                .primaryKey("day", "id")
                .partitionKeys("day")
                .option("bucket", "2")
                .option("merge-engine", engine)
                .option("write-only", "true");
        FileStoreTable t = paimon.create("t", sums ? schema.option("fields.n.aggregate-function", "sum") : schema);
        Random random = new Random(1);
        Map<Integer, String> texts = new HashMap<>();
        Map<Integer, Integer> numbers = new HashMap<>();
        Set<Integer> ids = new TreeSet<>();
        for (int round = 0; round < 6; round++) {
            List<GenericRow> rows = new ArrayList<>();
            for (int i = 0; i < 3000; i++) {
                int id = random.nextInt(5000);
                String text = random.nextBoolean() ? null : "v" + random.nextInt();
                Integer number = random.nextBoolean() ? null : random.nextInt(1000);
                rows.add(row(id, text, number, "d" + id % 2));
                ids.add(id);
                if (text != null) {
                    texts.put(id, text);
                }
                if (number != null) {
                    numbers.merge(id, number, (old, next) -> sums ? old + next : next);
                }
            }
            write(t, rows);
        }

        assertThat(all())
                .isEqualTo(ids.stream()
                        .map(id -> (id + "|" + texts.get(id) + "|" + numbers.get(id) + "|d" + id % 2)
                                .replace("null", "NULL"))
                        .toList());
        assertRows(
                "SELECT COUNT(*) FROM t WHERE n > 500",
                "" + numbers.values().stream().filter(n -> n > 500).count());
        assertPath("SELECT * FROM t", "native");
    }

    @Test
    void aRetractionIsLeftToPaimon() throws Exception {
        FileStoreTable t = paimon.create("t", table("aggregation").option("fields.n.aggregate-function", "sum"));
        write(t, row(1, "a", 10));
        write(t, GenericRow.ofKind(RowKind.UPDATE_BEFORE, 1, null, 4));

        assertRows("SELECT n FROM t", "6");
        assertPath("SELECT n FROM t", "scanner");
    }

    @Test
    void aSequenceFieldIsLeftToPaimon() throws Exception {
        FileStoreTable t = paimon.create("t", table("partial-update").option("sequence.field", "n"));
        write(t, row(1, "newer", 2));
        write(t, row(1, "older", 1));

        assertRows("SELECT v FROM t", "newer");
        assertPath("SELECT v FROM t", "scanner");
    }

    @Test
    void onlyAColumnWhoseFunctionDuckDbLacksNeedsPaimon() throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                table("aggregation")
                        .option("fields.v.aggregate-function", "listagg")
                        .option("fields.n.aggregate-function", "max"));
        write(t, row(1, "a", 2));
        write(t, row(1, "b", 1));

        assertRows("SELECT * FROM t", "1|a,b|2");
        assertPath("SELECT * FROM t", "scanner");
        assertRows("SELECT n FROM t", "2");
        assertPath("SELECT n FROM t", "native");
    }

    @Test
    void aSumThatItsColumnCannotHoldIsAnError() throws Exception {
        FileStoreTable t = paimon.create("t", table("aggregation").option("fields.n.aggregate-function", "sum"));
        write(t, row(1, "a", Integer.MAX_VALUE));
        write(t, row(1, "b", 1));

        assertFails("SELECT n FROM t", ErrorKind.EXECUTION, "does not fit its type");
    }
}
