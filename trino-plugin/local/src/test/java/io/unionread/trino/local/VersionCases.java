package io.unionread.trino.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table's past, its lake's own tables, and catalogs without Fluss. */
abstract class VersionCases {
    private final Client trino;
    private final TestDatabase db;
    private final TestDatabase iceberg;

    VersionCases(Client trino, TestDatabase db, TestDatabase iceberg) {
        this.trino = trino;
        this.db = db;
        this.iceberg = iceberg;
    }

    private static String timestamp(LocalDateTime time, String zone) {
        return "TIMESTAMP '" + time.toString().replace('T', ' ') + zone + "'";
    }

    @Test
    void paimonIsReadByTimeSnapshotTagBranchAndIncrementWithAndWithoutFluss() throws Exception {
        SandboxTable table = db.table("t", "id INT, v STRING").primaryKey("id").create();
        table.upsert(1, "a").upsert(2, "a").tier().upsert(1, "b");
        LocalDateTime between = LocalDateTime.ofInstant(Instant.ofEpochMilli(TestDatabase.mark()), ZoneOffset.UTC);
        table.delete(2).upsert(3, "c").tier().upsert(4, "tail");
        Path folder = Path.of(db.sandbox().warehouse(), db.name() + ".db", "t");
        copy(folder, "snapshot/snapshot-1", "tag/tag-v1");
        copy(folder, "snapshot/snapshot-1", "branch/branch-trial/snapshot/snapshot-1");
        copy(folder, "schema/schema-0", "branch/branch-trial/schema/schema-0");
        String lake = db.name() + ".\"t$lake\"";
        String plain = "plain." + table;
        trino.rows("CREATE CATALOG plain USING union_read WITH (type = 'paimon', warehouse = '%s')"
                .formatted(db.sandbox().warehouse()));

        assertThat(trino.rows("SELECT * FROM %s FOR TIMESTAMP AS OF %s".formatted(table, timestamp(between, " UTC"))))
                .containsExactlyInAnyOrder("1 b", "2 a");
        assertThat(trino.rows(
                        "SET TIME ZONE '+05:00'",
                        "SELECT id, a.v, b.v FROM %s FOR TIMESTAMP AS OF %s a JOIN %1$s b USING (id)"
                                .formatted(table, timestamp(between.plusHours(5), ""))))
                .containsExactly("1 b b");
        String firstSnapshot = Stream.of(
                        lake + " FOR VERSION AS OF 1",
                        lake + " FOR VERSION AS OF 'v1'",
                        plain + " FOR VERSION AS OF 'branch:trial'",
                        plain + " FOR TIMESTAMP AS OF " + timestamp(between, " UTC"))
                .map(from -> "SELECT id, v FROM " + from)
                .collect(Collectors.joining(" UNION ALL "));
        assertThat(trino.rows("SELECT id, v, count(*) FROM (" + firstSnapshot + ") GROUP BY 1, 2"))
                .containsExactlyInAnyOrder("1 a 4", "2 a 4");
        assertThat(trino.rows("SELECT id, v FROM " + plain)).containsExactlyInAnyOrder("1 b", "3 c");
        assertThat(trino.rows("SHOW TABLES FROM plain." + db.name())).contains("t");
        assertThat(trino.rows("SELECT * FROM TABLE(fluss.system.incremental('%s', 't', 1, 2))".formatted(db.name())))
                .containsExactlyInAnyOrder("1 b", "3 c");
        assertThat(trino.analyse("SELECT * FROM TABLE(fluss.system.incremental('%s', 't', 1, 2))".formatted(db.name()))
                        .text())
                .contains("lake snapshot: 2");
        assertThat(trino.rows(
                        "SELECT v FROM TABLE(plain.system.incremental(schema_name => '%s', table_name => 't', start_time => %s)) WHERE id > 1"
                                .formatted(db.name(), timestamp(between, " UTC"))))
                .containsExactly("c");
        assertThat(trino.rows("SELECT snapshot_id, commit_time > %s FROM %s.\"t$lake$snapshots\""
                        .formatted(timestamp(between, " UTC"), db.name())))
                .containsExactlyInAnyOrder("1 false", "2 true");
        assertThat(trino.rows("SELECT tag_name, snapshot_id FROM plain.%s.\"t$tags\"".formatted(db.name())))
                .containsExactly("v1 1");
        assertThat(trino.rows("SELECT * FROM plain.%s.\"t$files\"".formatted(db.name())))
                .hasSize(2);
        assertThat(trino.rows("SELECT _bucket, _change_type FROM %s.\"t$changelog\" WHERE id = 4".formatted(db.name())))
                .containsExactly("0 insert");

        Map.of(
                        lake + " FOR VERSION AS OF 'v2'",
                        "v1",
                        lake + " FOR VERSION AS OF 1.5",
                        "Give a snapshot's id",
                        db.name() + ".\"t$lake$nothing\"",
                        "snapshots",
                        "TABLE(fluss.system.incremental('%s', 't', 1))".formatted(db.name()),
                        "end_snapshot_id")
                .forEach((from, words) -> assertThatThrownBy(() -> trino.rows("SELECT * FROM " + from))
                        .hasMessageContaining(words));
    }

    private static void copy(Path folder, String from, String to) throws IOException {
        Files.createDirectories(folder.resolve(to).getParent());
        Files.copy(folder.resolve(from), folder.resolve(to));
    }

    @Test
    void anIcebergCatalogHasVersionsAndNestedSystemTables() {
        String time = "2026-03-09 08:00:00.123456999";
        iceberg.table("t", "id INT, day STRING, seen TIMESTAMP(9)")
                .partitionedBy("day")
                .create()
                .append(1, "mon", time)
                .tier()
                .append(2, "tue", null)
                .append(3, "tue", null)
                .tier();
        trino.rows(
                "CREATE CATALOG berg USING union_read WITH (type = 'iceberg', \"iceberg.catalog.type\" = 'hadoop', warehouse = '%s')"
                        .formatted(iceberg.sandbox().warehouse()));
        String schema = "berg." + iceberg.name();
        String first = trino.rows(
                        "SELECT snapshot_id FROM %s.\"t$snapshots\" WHERE parent_id IS NULL AND summary['added-records'] = '1'"
                                .formatted(schema))
                .get(0);

        assertThat(trino.rows("SELECT id FROM %s.t WHERE day = 'tue'".formatted(schema)))
                .containsExactlyInAnyOrder("2", "3");
        assertThat(trino.rows(
                        "SELECT id, CAST(seen AS varchar) FROM %s.t FOR VERSION AS OF %s".formatted(schema, first)))
                .containsExactly("1 2026-03-09 08:00:00.123456");
        assertThat(trino.rows("SELECT f.partition.day, record_count FROM %s.\"t$files\" f".formatted(schema)))
                .containsExactlyInAnyOrder("mon 1", "tue 2");
    }
}
