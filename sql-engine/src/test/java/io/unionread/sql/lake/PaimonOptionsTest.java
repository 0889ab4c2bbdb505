package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.time;
import static io.unionread.sql.lake.PaimonWriter.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Options and schema changes under which Paimon's own planning or reading returns other rows than were written. */
class PaimonOptionsTest extends PaimonTestBase {
    private static final int ROWS = 5000;

    @ParameterizedTest
    @ValueSource(strings = {"deduplicate", "partial-update"})
    void deltaEncodedValuesOfEachTypeSurviveManyBatches(String engine) throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                keyed().column("big", DataTypes.BIGINT())
                        .column("wide", DataTypes.DECIMAL(30, 2))
                        .column("tags", DataTypes.ARRAY(DataTypes.STRING()))
                        .option("merge-engine", engine)
                        .option("parquet.writer.version", "v2")
                        .option("parquet.enable.dictionary", "false"));
        IntFunction<Long> big = id -> id % 2 == 0 ? Long.MAX_VALUE - id : Long.MIN_VALUE + id;
        IntFunction<BigDecimal> wide = id -> new BigDecimal("-1234567890123456789" + id + ".25");
        IntFunction<String> text = id -> id % 5 == 0 ? null : "shared-prefix-" + id;
        write(
                t,
                IntStream.range(0, ROWS)
                        .mapToObj(id -> row(
                                id,
                                text.apply(id),
                                id,
                                big.apply(id),
                                Decimal.fromBigDecimal(wide.apply(id), 30, 2),
                                new GenericArray(new Object[] {BinaryString.fromString("tag-" + id), null})))
                        .toList());

        assertThat(all())
                .isEqualTo(IntStream.range(0, ROWS)
                        .mapToObj(id -> "%1$d|%2$s|%1$d|%3$d|%4$s|[\"tag-%1$d\", null]"
                                .formatted(id, id % 5 == 0 ? "NULL" : text.apply(id), big.apply(id), wide.apply(id)))
                        .toList());
        assertPath("SELECT * FROM t", "native");
    }

    @Test
    void aRowThatItsSequenceGroupRemovedIsGoneWhicheverColumnsAreRead() throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                keyed().option("merge-engine", "partial-update")
                        .option("fields.n.sequence-group", "v")
                        .option("partial-update.remove-record-on-sequence-group", "n"));
        write(t, row(1, "a", 1), row(2, "b", 1));
        write(t, GenericRow.ofKind(RowKind.DELETE, 2, null, 2));

        assertRows("SELECT COUNT(*) FROM t", "1");
        assertRows("SELECT id FROM t", "1");
        assertRows("SELECT * FROM t", "1|a|1");
    }

    @Test
    void bucketsArePrunedOnlyWhileTheirKeyHasTheTypeThatWasHashed() throws Exception {
        FileStoreTable t = paimon.create(
                "t", columns().option("bucket", "8").option("bucket-key", "n").option("metadata.stats-mode", "none"));
        write(t, IntStream.rangeClosed(1, 40).mapToObj(id -> row(id, "a", -id)).toList());
        assertThat(sql.text("EXPLAIN SELECT * FROM t WHERE n = -1")).contains("file=1/8");

        paimon.alter("t", SchemaChange.updateColumnType("n", DataTypes.BIGINT()));
        for (int id = 1; id <= 4; id++) {
            assertRows("SELECT id FROM t WHERE n = -" + id, "" + id);
        }
    }

    @Test
    void fileIndexesPruneNothing() throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                columns()
                        .option("file-index.range-bitmap.columns", "n")
                        .option("file-index.bitmap.columns", "v")
                        .option("file-index.in-manifest-threshold", "1 mb"));
        write(t, row(1, "y", null), row(2, "x", null), row(3, "y", null));

        assertRows("SELECT id FROM t WHERE n IS NULL AND v = 'x'", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void statisticsPruneByEachFilesOwnColumns(boolean withKey) throws Exception {
        Schema.Builder schema = withKey ? keyed().option("source.split.target-size", "1 b") : columns();
        write(paimon.create("t", schema), row(1, "10", 1), row(2, "9", 2));
        write(
                paimon.alter(
                        "t",
                        SchemaChange.renameColumn("n", "m"),
                        SchemaChange.updateColumnType("m", DataTypes.BIGINT()),
                        SchemaChange.updateColumnType("v", DataTypes.INT()),
                        SchemaChange.addColumn("n", DataTypes.INT())),
                row(3, 11, 1L << 40, 1));

        Map.of("m = 2", "2", "m > 4294967297", "3", "n = 1", "3", "v = 9", "2")
                .forEach((condition, id) -> assertRows("SELECT id FROM t WHERE " + condition, id));
        for (String condition : List.of("m = 2", "n = 1", "n IS NULL", "id = 3")) {
            assertThat(sql.text("EXPLAIN SELECT * FROM t WHERE " + condition))
                    .as(condition)
                    .contains("file=1/2");
        }
    }

    @Test
    void aTimeBefore1970StaysThereWhenItsTypeBecomesCoarser() throws Exception {
        DataType micros = DataTypes.TIMESTAMP(6);
        Timestamp last = time("1969-12-31 23:59:59.987654");
        write(
                paimon.create(
                        "t",
                        Schema.newBuilder()
                                .column("d", micros)
                                .column("s", micros)
                                .column("z", DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6))
                                .column("n", micros)
                                .column("a", DataTypes.ARRAY(micros))
                                .column("m", DataTypes.MAP(DataTypes.INT(), micros))
                                .column("r", DataTypes.ROW(DataTypes.FIELD(0, "f", micros)))),
                row(
                        last,
                        last,
                        last,
                        last,
                        new GenericArray(new Object[] {last, null}),
                        new GenericMap(Map.of(1, last)),
                        row(last)));
        paimon.alter(
                "t",
                SchemaChange.updateColumnType("d", DataTypes.DATE()),
                SchemaChange.updateColumnType("s", DataTypes.TIMESTAMP(0)),
                SchemaChange.updateColumnType("z", DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(1)),
                SchemaChange.updateColumnType("n", DataTypes.BIGINT()),
                SchemaChange.updateColumnType(new String[] {"a", "element"}, DataTypes.DATE(), true),
                SchemaChange.updateColumnType(new String[] {"m", "value"}, DataTypes.DATE(), true),
                SchemaChange.updateColumnType(new String[] {"r", "f"}, DataTypes.DATE(), true));

        assertRows(
                "SELECT * FROM t WHERE d < '1970-01-01'",
                "1969-12-31|1969-12-31 23:59:59|1969-12-31 23:59:59.9|-1|[\"1969-12-31\", null]|{1:\"1969-12-31\"}|{\"f\":\"1969-12-31\"}");
    }

    @Test
    void aValueThatItsNewTypeCannotHoldIsNotCalledDamage() throws Exception {
        write(paimon.create("t", columns()), row(1, "a", 1));
        paimon.alter("t", SchemaChange.updateColumnType("v", DataTypes.INT()));

        assertFails("SELECT v FROM t", ErrorKind.UNSUPPORTED, "field 'v'", "earlier type");
    }

    /** Writes one column of the rows from 0 on, as a MERGE INTO does. */
    private static void rewrite(FileStoreTable table, String column, GenericRow... rows) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite write =
                        builder.newWrite().withWriteType(table.rowType().project(column));
                BatchTableCommit commit = builder.newCommit()) {
            for (GenericRow row : rows) {
                write.write(row);
            }
            List<CommitMessage> messages = write.prepareCommit();
            ((CommitMessageImpl) messages.get(0))
                    .newFilesIncrement()
                    .newFiles()
                    .replaceAll(file -> file.assignFirstRowId(0));
            commit.commit(messages);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void columnsInFilesOfTheirOwn(String format) throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                columns()
                        .option("row-tracking.enabled", "true")
                        .option("data-evolution.enabled", "true")
                        .option("file.format", format));
        write(t, row(1, "a", 1), row(2, "b", 2));
        write(paimon.alter("t", SchemaChange.addColumn("extra", DataTypes.INT())), row(3, "c", 3, 30));
        assertRows("SELECT extra FROM t", "NULL", "NULL", "30");

        rewrite(paimon.table("t"), "n", row(10), row(20));
        assertRows("SELECT extra FROM t", "NULL", "NULL", "30");
        assertRows("SELECT COUNT(*) FROM t", "3");
        assertRows("SELECT * FROM t WHERE n = 20 AND v = 'b'", "2|b|20|NULL");
        assertRows("SELECT id FROM t WHERE n < 5", "3");
    }

    @Test
    void theLaterSnapshotWinsWhereTheTableSaysSo() throws Exception {
        FileStoreTable t = paimon.create(
                "t", keyed().option("sequence.snapshot-ordering", "true").option("write-only", "true"));
        write(t, row(9, "first", 1));
        BatchWriteBuilder slow = t.newBatchWriteBuilder();
        try (BatchTableWrite write = slow.newWrite();
                BatchTableCommit commit = slow.newCommit()) {
            // This row has a lower sequence number than the next of its key, and is committed after it.
            write.write(row(9, "later", 1));
            List<CommitMessage> prepared = write.prepareCommit();
            write(t, row(1, "a", 1), row(2, "b", 1), row(9, "earlier", 1));
            commit.commit(prepared);
        }

        assertThat(all()).containsExactly("1|a|1", "2|b|1", "9|later|1");
    }

    @ParameterizedTest
    @CsvSource({"parquet, v1", "parquet, v2", "orc, v1"})
    void mapsThatAreSpreadOverSharedColumns(String format, String version) throws Exception {
        FileStoreTable t = paimon.create(
                "t",
                Schema.newBuilder()
                        .column("id", DataTypes.INT())
                        .column("m", DataTypes.MAP(DataTypes.STRING().notNull(), DataTypes.STRING()))
                        .option("file.format", format)
                        .option("parquet.writer.version", version)
                        .option("fields.m.map.storage-layout", "shared-shredding")
                        .option("fields.m.map.shared-shredding.max-columns", "2"));
        List<GenericRow> rows = new ArrayList<>(List.of(row(-1, null)));
        for (int id = 0; id < ROWS; id++) {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int key = 0; key < id % 4; key++) {
                map.put(BinaryString.fromString("k" + key), BinaryString.fromString("value-" + (id + key)));
            }
            rows.add(row(id, new GenericMap(map)));
        }
        write(t, rows);

        assertRows("SELECT id, m FROM t WHERE id IN (-1, 0, 4997)", "-1|NULL", "0|{}", "4997|{\"k0\":\"value-4997\"}");
        assertRows("SELECT COUNT(*) FROM t WHERE m['k2'] = concat('value-', id + 2)", "1250");
    }

    @Test
    void optionsThatLeaveTheRowsAloneKeepTheNativePath() throws Exception {
        write(
                paimon.create(
                        "t",
                        keyed().option("owner", "me")
                                .option("ignore-delete", "false")
                                .option("target-file-size", "1 mb")),
                row(1, "a", 1));

        assertPath("SELECT * FROM t", "native");
        assertThat(sql.text("SELECT * FROM t$options")).contains("owner").doesNotContain("unionread");
    }

    @Test
    void postponedRowsThatTheTableWantsMergedAreNotLeftOutSilently() throws Exception {
        write(
                paimon.create(
                        "t",
                        keyed().option("bucket", "-2")
                                .option("postpone.merge-on-read", "true")
                                .option("postpone.batch-write-fixed-bucket", "false")),
                row(1, "a", 1));

        assertFails("SELECT * FROM t", ErrorKind.UNSUPPORTED, "postpone.merge-on-read");
    }
}
