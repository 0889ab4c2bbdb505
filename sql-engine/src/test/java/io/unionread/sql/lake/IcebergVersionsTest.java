package io.unionread.sql.lake;

import static io.unionread.sql.lake.IcebergWriter.COLUMNS;
import static io.unionread.sql.lake.IcebergWriter.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.catalog.Catalog;
import io.unionread.planner.ErrorKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Snapshots, tags, branches and system tables, and how a catalog finds the latest metadata. */
class IcebergVersionsTest extends IcebergTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void eachVersionHasItsOwnRows(String formatVersion) throws InterruptedException {
        IcebergWriter t = create(COLUMNS, "format-version", formatVersion);
        assertRows("SELECT * FROM t");
        t.append(row(1, "a", 1L));
        long first = t.snapshot();
        long firstTime = t.table().currentSnapshot().timestampMillis();
        t.table()
                .manageSnapshots()
                .createTag("v1", first)
                .createBranch("trial", first)
                .commit();
        Thread.sleep(3);
        t.table()
                .newAppend()
                .appendFile(t.write(row(9, "branch", 1L)))
                .toBranch("trial")
                .commit();
        long branchTime = t.table().snapshot("trial").timestampMillis();
        Thread.sleep(3);
        t.append(row(2, "b", 1L));

        assertRows("SELECT id FROM t", "1", "2");
        for (String old : List.of(
                " FOR VERSION AS OF " + first,
                " FOR VERSION AS OF 'v1'",
                "@tag(v1)",
                " FOR TIME AS OF " + firstTime,
                " FOR TIME AS OF " + branchTime)) {
            assertRows("SELECT id FROM t" + old, "1");
        }
        assertRows("SELECT id FROM t@branch(trial)", "1", "9");
        assertRows("SELECT id FROM t FOR VERSION AS OF 'trial'", "1", "9");
        assertRows("SELECT id FROM t@branch(main)", "1", "2");
        assertFails(
                "SELECT id FROM t FOR TIME AS OF " + (firstTime - 1),
                ErrorKind.INVALID_ARGUMENT,
                "It retains snapshots " + first);
        assertFails("SELECT id FROM t FOR VERSION AS OF 7", ErrorKind.INVALID_ARGUMENT, "no snapshot 7");
        assertFails("SELECT id FROM t@branch(v1)", ErrorKind.INVALID_ARGUMENT, "no branch 'v1'", "main, trial");
        assertFails(
                "SELECT id FROM t@incr('startSnapshotId'='1', 'endSnapshotId'='2')", ErrorKind.UNSUPPORTED, "@incr");
    }

    @Test
    void aTimeWhoseSnapshotHasExpiredIsRefusedThoughAnOlderOneRemains() throws InterruptedException {
        IcebergWriter t = create(COLUMNS);
        t.append(row(1, "a", 1L));
        t.table().manageSnapshots().createTag("kept", t.snapshot()).commit();
        Thread.sleep(3);
        t.append(row(2, "b", 1L));
        org.apache.iceberg.Snapshot second = t.table().currentSnapshot();
        Thread.sleep(3);
        t.append(row(3, "c", 1L));
        t.table().expireSnapshots().expireSnapshotId(second.snapshotId()).commit();
        assertFails(
                "SELECT id FROM t FOR TIME AS OF " + second.timestampMillis(),
                ErrorKind.INVALID_ARGUMENT,
                "retains only snapshot " + t.snapshot());
        assertRows("SELECT id FROM t@tag(kept)", "1");
    }

    @Test
    void systemTablesHaveIcebergsColumns() {
        IcebergWriter t = create(COLUMNS);
        assertThat(sql.rows("SELECT * FROM t$files")).isEmpty();
        t.table().updateSpec().addField("v").commit();
        String odd = "it's \\ {a=b}, \"NULL\"";
        t.append(row(1, odd, 1L), row(2, odd, 1L));
        t.append(row(3, null, 1L));
        t.deleteEqual(List.of("id"), row(1, odd, 1L));
        assertThat(sql.rows("SELECT operation, summary['total-records'] FROM t$snapshots ORDER BY committed_at"))
                .containsExactly("append|2", "append|3", "delete|3");
        assertThat(sql.row("SELECT snapshot_id FROM t$refs")).isEqualTo("" + t.snapshot());
        assertThat(sql.rows("SELECT content, record_count, equality_ids FROM t$files"))
                .containsExactlyInAnyOrder("0|2|NULL", "0|1|NULL", "2|1|[1]");
        assertThat(
                        sql.rows(
                                "SELECT struct_element(`partition`, 'v'), record_count, equality_delete_file_count FROM t$partitions"))
                .containsExactlyInAnyOrder(odd + "|2|1", "NULL|1|0");
        for (String kind : List.of("snapshots", "files", "history", "manifests")) {
            assertThat(sql.rows("SELECT * FROM t$" + kind)).hasSize(3);
        }
        String time = sql.row("SELECT MIN(committed_at) FROM t$snapshots");
        assertRows("SELECT id FROM t FOR TIME AS OF '" + time + "'", "1", "2");
        sql.assertFails("SELECT * FROM t$options", ErrorKind.UNKNOWN_TABLE, "$snapshots, $files, $partitions");
    }

    @Test
    void theLatestMetadataIsFoundWhateverTheHintSays() throws IOException {
        IcebergWriter t = create(COLUMNS, "write.metadata.compression-codec", "gzip");
        t.append(row(1, "a", 1L));
        t.append(row(2, "b", 1L));
        Path hint = file("version-hint.text");
        for (String text : List.of("1", "", "99")) {
            Files.writeString(hint, text);
            assertRows("SELECT id FROM t", "1", "2");
        }
        Files.delete(hint);
        Files.createDirectories(warehouse.resolve("shop/other/data"));
        assertRows("SELECT id FROM SHOP.T", "1", "2");
        assertThat(sql.rows("SHOW TABLES")).containsExactly("t");
        sql.assertFails("SELECT * FROM `other/../t`", ErrorKind.UNKNOWN_TABLE, "other/../t");
    }

    @Test
    void aReplacedTablesOldSnapshotIsRefusedWhereItsTypesDiffer() {
        Schema cents = new Schema(optional(1, "price", Types.DecimalType.of(10, 2)));
        IcebergWriter t = create(cents);
        t.append(row(new BigDecimal("12.50")), row((Object) null));
        String old = "SELECT price FROM t FOR VERSION AS OF " + t.snapshot();
        iceberg.buildTable(
                        TableIdentifier.of("shop", "t"), new Schema(required(1, "price", Types.DecimalType.of(10, 2))))
                .replaceTransaction()
                .commitTransaction();
        assertRows(old + " WHERE price IS NULL", "NULL");
        iceberg.buildTable(
                        TableIdentifier.of("shop", "t"), new Schema(optional(1, "price", Types.DecimalType.of(12, 4))))
                .replaceTransaction()
                .commitTransaction();
        assertFails(old + " WHERE price > 1", ErrorKind.UNSUPPORTED, "'price'", "decimal(10, 2)");
    }

    @Test
    void partitionsFollowAChangedSpec() {
        IcebergWriter t = new IcebergWriter(iceberg.createTable(
                TableIdentifier.of("shop", "t"),
                COLUMNS,
                PartitionSpec.builderFor(COLUMNS).identity("v").identity("n").build()));
        t.append(row(1, "a", 1L));
        assertThat(sql.column("SHOW PARTITIONS FROM t", 0)).containsExactly("v=a/n=1");
        t.table()
                .updateSpec()
                .removeField("n")
                .addField(Expressions.truncate("id", 10))
                .commit();
        t.append(row(2, "b", 1L));
        assertThat(sql.column("SHOW PARTITIONS FROM t", 0)).containsExactly("v=a", "v=b");
        assertRows("SELECT id FROM t WHERE id >= -2147483648", "1", "2");
    }

    @Test
    void aTableCreatedAgainHasNothingOfTheOld() {
        create(COLUMNS).append(row(1, "old", 1L));
        assertRows("SELECT v FROM t", "old");
        iceberg.dropTable(TableIdentifier.of("shop", "t"));
        create(COLUMNS).append(row(1, "new", 1L));
        assertRows("SELECT v FROM t", "new");
    }

    @Test
    void aMovedWarehouseIsReadWhereItIs(@TempDir Path elsewhere) throws IOException {
        IcebergWriter t = create(COLUMNS);
        t.deleteAt(List.of(t.append(row(1, "a", 1L), row(2, "b", 1L))), 0);
        Files.move(
                warehouse.resolve("shop"),
                Files.createDirectory(elsewhere.resolve("my lake")).resolve("shop"));
        openCatalog(Map.of("warehouse", elsewhere.resolve("my lake").toString()));
        assertRows("SELECT id FROM t", "2");
        assertPath("SELECT id FROM t", "native");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '~',
            value = {
                "comment, x, 'warehouse' is missing",
                "iceberg.catalog.type, REST, 'uri' is missing",
                "uri, http://127.0.0.1:1, 'iceberg.catalog.type' is missing",
                "iceberg.catalog.type, glue, catalog 'glue' is not supported"
            })
    void badPropertiesAreRefusedByName(String key, String value, String message) {
        assertThatThrownBy(() -> Catalog.open(Map.of("type", "iceberg", key, value)))
                .hasMessageContaining(message);
    }
}
