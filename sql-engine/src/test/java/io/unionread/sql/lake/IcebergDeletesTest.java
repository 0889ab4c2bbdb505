package io.unionread.sql.lake;

import static io.unionread.sql.lake.IcebergWriter.COLUMNS;
import static io.unionread.sql.lake.IcebergWriter.record;
import static io.unionread.sql.lake.IcebergWriter.row;
import static io.unionread.sql.lake.TestEngine.counter;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.catalog.Catalog;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.scanner.ScanMemory;
import io.unionread.scanner.ScanMetrics;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three kinds of delete file, as other writers use them. */
class IcebergDeletesTest extends IcebergTestBase {
    private static final List<String> ID = List.of("id");
    private static final String DELETES_READ = "FlussLakeDeleteFileNum";

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void anEqualityDeleteRemovesOnlyOlderRows(String format) {
        IcebergWriter t = create(COLUMNS, "write.format.default", format);
        t.append(row(1, "a", 1L), row(1, "twice", 1L), row(2, "b", 1L), row(3, "c", 1L));
        t.table()
                .newRowDelta()
                .addDeletes(t.equalityFile(ID, row(1, "new", 2L)))
                .addRows(t.write(row(1, "new", 2L)))
                .commit();
        t.deleteAt(List.of(t.append(row(4, "d", 3L), row(5, "e", 3L))), 0);
        assertRows("SELECT * FROM t", "1|new|2", "2|b|1", "3|c|1", "5|e|3");
        assertRows("SELECT COUNT(*) FROM t", "4");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60_000})
    void aFilterOnValuesDoesNotPruneTheDeleteOfARowThatPassesIt(int otherColumns) throws IOException {
        IcebergWriter t = create(COLUMNS);
        t.append(row(1, "a", 1L), row(2, "a", 1L));
        t.append(row(3, "b", 1L));
        t.deleteEqual(ID, row(1, "z", 9L));
        // So wide a table is planned anew for each filter.
        Path metadata = file("v4.metadata.json");
        Files.writeString(
                metadata,
                Files.readString(metadata)
                        .replaceFirst("\"last-column-id\" ?: ?3", "\"last-column-id\":" + (3 + otherColumns)));
        assertRows("SELECT id FROM t WHERE v = 'a' AND n = 1", "2");
        assertThat(sql.text("EXPLAIN SELECT id FROM t WHERE v = 'a'")).contains("file=1/2");
    }

    @Test
    void nullEqualsNullAndNothingElse() {
        IcebergWriter t = create(COLUMNS);
        t.append(
                row(null, "a", 1L),
                row(0, "b", 2L),
                row(1, "", null),
                row(2, null, 0L),
                row(3, null, null),
                row(4, "", 0L));
        t.deleteEqual(ID, row(null, "x", 9L));
        t.deleteEqual(List.of("v", "n"), row(9, null, 0L));
        assertRows("SELECT id FROM t", "0", "1", "3", "4");
    }

    @Test
    void aKeyMayBeNestedWidenedOrDropped() {
        Types.StructType point = Types.StructType.of(
                optional(10, "x", Types.IntegerType.get()), optional(11, "y", Types.IntegerType.get()));
        IcebergWriter t = create(new Schema(
                required(1, "id", Types.IntegerType.get()),
                optional(2, "v", Types.StringType.get()),
                optional(3, "p", point)));
        t.append(
                row(1, "a", record(point, row(1, 5))),
                row(2, "b", record(point, row(2, 6))),
                row(3, "c", record(point, row(6, 7))),
                row(-4, "d", null));
        t.deleteEqual(List.of("p.y"), row(9, "x", record(point, row(9, 6))));
        t.deleteEqual(List.of("v"), row(9, "a", null));
        t.table()
                .updateSchema()
                .deleteColumn("v")
                .updateColumn("id", Types.LongType.get())
                .commit();
        t.deleteEqual(ID, row(-4L, null));
        assertRows("SELECT id FROM t", "3");
    }

    @Test
    void aDeleteKeepsToItsPartitionUnlessItHasNone() {
        IcebergWriter t = create(COLUMNS);
        t.table().updateSpec().addField("v").commit();
        t.append(row(1, "a", 1L), row(2, "a", 1L), row(3, "a", 1L));
        t.append(row(1, "b", 1L), row(2, "b", 1L));
        t.append(row(1, "c", 1L));
        t.deleteEqual(ID, row(1, "a", 1L));
        t.deleteEqual(List.of("v"), row(9, "c", 9L));
        t.table().updateSpec().removeField("v").commit();
        t.deleteEqual(List.of("id", "v"), row(2, "b", 1L));
        assertRows("SELECT id, v FROM t", "2|a", "3|a", "1|b");
        assertRows("SELECT id FROM t WHERE v = 'b'", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void positionsBelongToTheFileThatTheyName(String version) {
        IcebergWriter t = create(COLUMNS, "format-version", version);
        List<DataFile> files = IntStream.range(0, 3)
                .mapToObj(i -> t.append(row(i, "a", 1L), row(i, "b", 1L), row(i, "c", 1L)))
                .toList();
        long before = t.snapshot();
        t.deleteAt(files.subList(0, 2), 0, 2);
        assertRows("SELECT id, v FROM t", "0|b", "1|b", "2|a", "2|b", "2|c");
        assertRows("SELECT id, COUNT(*) FROM t GROUP BY id", "0|1", "1|1", "2|3");
        assertRows("SELECT COUNT(*) FROM t FOR VERSION AS OF " + before, "9");
        assertPath("SELECT * FROM t", "native");
    }

    @Test
    void eachDeleteFileIsReadOnceAndALaterSnapshotCostsOnlyItsOwn() {
        IcebergWriter t = create(COLUMNS);
        for (int round = 0; round < 8; round++) {
            upsert(t, round, round + 1);
        }
        assertThat(sql.row("SELECT COUNT(*) FROM t")).isEqualTo("9");
        assertThat(counter(sql, DELETES_READ)).isEqualTo(7);
        assertThat(sql.row("SELECT COUNT(*) FROM t")).isEqualTo("9");
        assertThat(counter(sql, DELETES_READ)).isZero();
        upsert(t, 9, 20);
        assertThat(sql.row("SELECT COUNT(*) FROM t")).isEqualTo("11");
        assertThat(counter(sql, DELETES_READ)).isZero();
        upsert(t, 7, 8);
        assertThat(sql.row("SELECT COUNT(*) FROM t")).isEqualTo("11");
        assertThat(counter(sql, DELETES_READ)).isEqualTo(1);
    }

    private static void upsert(IcebergWriter t, int first, int second) {
        List<?>[] rows = {row(first, "v", 1L), row(second, "v", 1L)};
        t.table()
                .newRowDelta()
                .addDeletes(t.equalityFile(ID, rows))
                .addRows(t.write(rows))
                .commit();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomCommitsAndRollbacksAgreeWithIcebergsReader(long seed) throws IOException {
        Random random = new Random(seed);
        IcebergWriter t = create(COLUMNS);
        List<Long> snapshots = new ArrayList<>();
        List<DataFile> files = new ArrayList<>();
        for (int step = 0; step < 14; step++) {
            List<?>[] rows = Stream.generate(() ->
                            row(random.nextInt(12), random.nextInt(5) == 0 ? null : "v" + random.nextInt(4), (long)
                                    random.nextInt(3)))
                    .limit(1 + random.nextInt(6))
                    .toArray(List<?>[]::new);
            switch (step == 0 ? 0 : random.nextInt(8)) {
                case 0, 1, 2 -> files.add(t.append(rows));
                case 3, 4 -> t.deleteEqual(ID, rows);
                case 5 -> t.deleteEqual(List.of("v", "n"), rows[0]);
                case 6 -> t.deleteAt(List.of(files.get(random.nextInt(files.size()))), random.nextInt(3));
                default ->
                    t.table()
                            .manageSnapshots()
                            .setCurrentSnapshot(snapshots.get(random.nextInt(snapshots.size())))
                            .commit();
            }
            snapshots.add(t.snapshot());
            List<String> expected = t.reference();
            String id = Integer.toString(random.nextInt(12));
            assertRows(
                    "SELECT * FROM t WHERE id = " + id,
                    expected.stream().filter(line -> line.startsWith(id + "|")).toArray(String[]::new));
            assertRows("SELECT * FROM t", expected.toArray(String[]::new));
        }
    }

    @Test
    void moreDeletedKeysThanFitAreTakenInPasses(@TempDir Path spill) {
        IcebergWriter t = create(COLUMNS);
        t.append(IntStream.range(0, 60_000).mapToObj(id -> row(id, "a", 1L)).toArray(List<?>[]::new));
        t.deleteEqual(
                ID,
                IntStream.range(0, 60_000)
                        .filter(id -> id % 3 != 0)
                        .mapToObj(id -> row(id, "a", 1L))
                        .toArray(List<?>[]::new));
        try (Catalog lake = Catalog.open(Map.of("type", "iceberg", "warehouse", warehouse.toString()));
                ScanMemory memory = new ScanMemory(8 << 20, spill)) {
            LakeSplit split = lake.plan(ScanRequest.of(lake.table(new TableName("shop", "t"))))
                    .splits(LakeSplit.class)
                    .get(0);
            ScanMetrics metrics = new ScanMetrics();
            BitSet dead = new SplitScanner(lake, memory)
                    .liveRows(split, ScanOptions.defaults().withMetrics(metrics))
                    .get(0)
                    .dead();
            assertThat(dead.stream().toArray())
                    .isEqualTo(
                            IntStream.range(0, 60_000).filter(id -> id % 3 != 0).toArray());
            assertThat(metrics.get("FlussUnionKeyPassCount")).isGreaterThan(2);
        }
    }
}
