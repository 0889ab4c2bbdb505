package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.columns;
import static io.unionread.sql.lake.PaimonWriter.compact;
import static io.unionread.sql.lake.PaimonWriter.deletion;
import static io.unionread.sql.lake.PaimonWriter.evolving;
import static io.unionread.sql.lake.PaimonWriter.fill;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.time;
import static io.unionread.sql.lake.PaimonWriter.write;
import static io.unionread.sql.lake.TestEngine.counter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.unionread.planner.UnionReadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The advice on a Paimon warehouse, and its maintenance. */
class MaintenanceTest extends PaimonTestBase {
    private static final String ALL = "SELECT * FROM t";
    private static final Map<String, String> WRITE_ONLY = Map.of("write-only", "true");

    private Maintainer maintainer;

    @BeforeEach
    void createMaintainer() {
        maintainer = new Maintainer(Map.of("type", "paimon", "warehouse", warehouse.toString()), "shop");
    }

    /** Its writer neither compacts nor expires, whatever the table says. */
    private FileStoreTable create(Schema.Builder schema) throws Exception {
        return paimon.create("t", schema).copy(WRITE_ONLY);
    }

    private FileStoreTable updatedTwice(Schema.Builder schema) throws Exception {
        FileStoreTable t = create(schema);
        write(t, row(1, "a", 1), row(2, "b", 2), row(3, "c", 3));
        write(t, row(1, "A", 10), deletion(2));
        return t;
    }

    private static List<GenericRow> rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> row(i, "v" + i % 100, i * 7 % 1000))
                .toList();
    }

    /** Each file's time and size. */
    private Map<Path, String> files() throws IOException {
        try (Stream<Path> all = Files.walk(warehouse)) {
            return all.filter(file -> Files.isRegularFile(file) && !file.endsWith("LATEST"))
                    .collect(Collectors.toMap(
                            file -> file,
                            file -> file.toFile().lastModified() + " "
                                    + file.toFile().length()));
        }
    }

    private List<String> advice(String columns) {
        return maintainer.advice(sql, columns);
    }

    @Test
    void aKeyTableIsAdvisedShownAndCompacted() throws Exception {
        updatedTwice(keyed());
        assertThat(
                        advice(
                                "Files, SmallFiles, DeadRows, DeadRowPercent, DeleteFiles, IndexCoveragePercent, TailRows, Action"))
                .containsExactly("2|2|3|60|0|NULL|NULL|compact");
        assertThat(advice("Command").get(0)).matches("unionread maintain \\w+\\.shop\\.t");
        Map<Path, String> before = files();

        assertThat(maintainer.dryRun(Map.of()))
                .startsWith("Would compact 2 files of shop.t")
                .contains("bucket 0: 2 files");
        assertThat(files()).isEqualTo(before);
        assertThat(maintainer.run()).endsWith("Committed snapshot 3.");

        assertRows(ALL, "1|A|10", "3|c|3");
        assertRows(ALL + " FOR VERSION AS OF 1", "1|a|1", "2|b|2", "3|c|3");
        assertThat(advice("Files, DeadRows, Action, SavedMs, Command")).containsExactly("1|0|none|0|NULL");
        assertThat(maintainer.run()).isEmpty();
    }

    @Test
    void nothingExpiresWhateverTheTableAsksFor() throws Exception {
        FileStoreTable t = create(columns()
                .primaryKey("id", "v")
                .partitionKeys("v")
                .options(Map.of(
                        "bucket", "1",
                        "snapshot.num-retained.min", "1",
                        "snapshot.num-retained.max", "1",
                        "partition.expiration-time", "1 d",
                        "partition.expiration-check-interval", "0 s",
                        "end-input.check-partition-expire", "true",
                        "consumer.expiration-time", "1 ms",
                        "record-level.expire-time", "1 s",
                        "record-level.time-field", "n")));
        write(t, row(1, "2001-01-01", 1), row(2, "2001-01-01", 2));
        write(t, row(1, "2001-01-01", 3));
        t.createTag("brief", 1, Duration.ofMillis(1));
        t.consumerManager().resetConsumer("idle", new org.apache.paimon.consumer.Consumer(1));
        Map<Path, String> before = files();

        assertThat(maintainer.run()).contains("Committed snapshot 3.");

        assertThat(files()).containsAllEntriesOf(before);
        assertThat(t.snapshotManager().latestSnapshotId()).isEqualTo(3);
        assertRows(ALL, "1|2001-01-01|3", "2|2001-01-01|2");
    }

    @Test
    void aLostFileIsNotCompactedAway() throws Exception {
        FileStoreTable t =
                create(columns().option("scan.ignore-lost-files", "true").option("scan.ignore-corrupt-files", "true"));
        write(t, row(1, "a", 1));
        Path lost = files().keySet().stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .findFirst()
                .orElseThrow();
        write(t, row(2, "b", 2));
        Files.delete(lost);
        Map<Path, String> before = files();

        assertThatThrownBy(maintainer::run)
                .hasMessageContainingAll(
                        "Cannot maintain shop.t", lost.getFileName().toString());
        assertThat(files()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bucket=-1",
                "bucket=1,bucket-key=id",
                "row-tracking.enabled=true",
                "row-tracking.enabled=true,data-evolution.enabled=true",
                "deletion-vectors.enabled=true",
                "file.format=avro",
                "file.format=orc"
            })
    void smallFilesOfAnAppendTableAreJoined(String options) throws Exception {
        FileStoreTable t = create(
                columns().options(Splitter.on(',').withKeyValueSeparator('=').split(options)));
        write(t, row(1, "a", 1));
        write(t, row(2, null, 2), row(2, null, 2));

        maintainer.run();

        assertThat(advice("Files, Action")).containsExactly("1|none");
        assertRows(ALL, "1|a|1", "2|NULL|2", "2|NULL|2");
        if (options.contains("row-tracking")) {
            write(t, row(3, "c", 3));
            maintainer.run();
            assertRows("SELECT _ROW_ID, id FROM t", "0|1", "1|2", "2|2", "3|3");
        }
    }

    @Test
    void mergeEnginesGiveTheSameRowsAfterwards() throws Exception {
        FileStoreTable t =
                create(keyed().option("merge-engine", "aggregation").option("fields.n.aggregate-function", "sum"));
        write(t, row(1, "a", 1), row(2, "b", 2));
        write(t, row(1, null, 10));
        assertThat(advice("DeadRows")).containsExactly("1");

        assertThat(maintainer.runAround(Map.of(), () -> write(t, row(1, null, 100))))
                .contains("Committed snapshot 4.");

        assertRows(ALL, "1|a|111", "2|b|2");
    }

    @Test
    void workThatAnotherCompactionOvertakesLeavesNothingBehind() throws Exception {
        updatedTwice(keyed());
        Map<Path, String> before = new HashMap<>();

        assertThatThrownBy(() -> maintainer.runAround(Map.of(), () -> {
                    compact(paimon.table("t"));
                    before.putAll(files());
                }))
                .isInstanceOf(UnionReadException.class);

        assertThat(files()).isEqualTo(before);
        assertRows(ALL, "1|A|10", "3|c|3");
    }

    @Test
    void aBucketThatIsNotWorthRewritingGetsOnlyItsDeletionVectors() throws Exception {
        FileStoreTable t =
                create(keyed().option("deletion-vectors.enabled", "true").option("write-only", "true"));
        write(t, rows(0, 50_000));
        maintainer.runIfDue();
        write(t, row(7, "new", 7));
        assertThat(advice("Reason").get(0)).startsWith("hidden rows: 1,");

        maintainer.runIfDue();

        assertRows("SELECT count(*), count(if(v = 'new', 1, NULL)) FROM t", "50000|1");
        assertThat(advice("Files, DeadRows, DeleteFiles, Action")).containsExactly("2|1|1|none");
        assertThat(maintainer.runIfDue()).isEmpty();
        maintainer.run();
        assertThat(advice("Files, DeadRows, DeleteFiles")).containsExactly("1|0|0");
    }

    @Test
    void indexesAreBuiltExtendedAndRenewed() throws Exception {
        FileStoreTable t = create(evolving(columns()).option("target-file-size", "1 kb"));
        write(t, rows(0, 1000));
        assertThat(maintainer.dryRun(Map.of("N", "btree")))
                .contains("Would index 1,000 rows of shop.t in the btree on 'n'.", "scalar-index.search-mode");
        maintainer.index(Map.of("N", "btree", "v", "bitmap"));
        write(t, rows(1000, 2000));
        assertThat(advice("IndexCoveragePercent, Action, Reason"))
                .containsExactlyInAnyOrder(
                        "50|index|rows outside the bitmap on 'v': 1000",
                        "50|index|rows outside the btree on 'n': 1000");

        assertThat(maintainer.run()).contains("Indexing 1,000 rows of shop.t in the btree");
        assertRows("SELECT id FROM t WHERE n = 7", "1", "1001");
        assertThat(counter(sql, "IndexedFileNum")).isEqualTo(2);

        fill(t, "n", 0, 1000, id -> id + 5000);
        assertThat(maintainer.run()).contains("Compacting 2 files", "Indexing 1,000 rows of shop.t in the btree");
        assertThat(advice("Files, DeadRows, IndexCoveragePercent, Action")).containsExactly("2|0|100|none");
        assertRows("SELECT id FROM t WHERE n IN (7, 5002)", "2", "1001");
        assertThat(counter(sql, "IndexedFileNum")).isEqualTo(2);
        assertThat(maintainer.run()).isEmpty();
    }

    @Test
    void anIndexThatAnotherToolBuiltDuringARewriteIsRenewed() throws Exception {
        FileStoreTable t = create(evolving(columns()));
        write(t, rows(0, 1000));
        PaimonWriter.index(t, "btree", "n", () -> {
            fill(t, "n", 0, 1000, id -> id + 5000);
            return null;
        });
        assertThat(advice("IndexCoveragePercent")).containsOnly("0");

        assertThat(maintainer.run()).contains("Indexing 1,000 rows of shop.t in the btree");
        assertRows("SELECT id FROM t WHERE n IN (7, 5002)", "2");
        assertThat(counter(sql, "IndexedFileNum")).isEqualTo(1);
    }

    @Test
    void anIndexIsNotCommittedOverValuesThatChangedMeanwhile() throws Exception {
        FileStoreTable t = create(evolving(columns()));
        write(t, rows(0, 1000));
        Map<Path, String> before = new HashMap<>();

        assertThatThrownBy(() -> maintainer.runAround(Map.of("n", "btree"), () -> {
                    fill(t, "n", 0, 1000, id -> id + 5000);
                    before.putAll(files());
                }))
                .hasMessageContaining("another writer has rewritten some of it, in snapshot 2");

        assertThat(files()).isEqualTo(before);
        assertRows("SELECT id FROM t WHERE n = 5002", "2");
    }

    @Test
    void anIndexThatCannotServeIsRefusedBeforeAnyWork() throws Exception {
        FileStoreTable t = create(evolving(columns().column("d", DataTypes.DOUBLE())));
        write(t, row(1, "a", 1, 1.0));
        maintainer.index(Map.of("n", "btree"));
        write(t, row(2, "b", 2, 2.0));
        Map<Path, String> before = files();

        assertThatThrownBy(() -> maintainer.index(Map.of("x", "btree"))).hasMessageContaining("Unknown column 'x'");
        assertThatThrownBy(() -> maintainer.index(Map.of("d", "btree"))).hasMessageContaining("'d', which is DOUBLE");
        assertThatThrownBy(() -> maintainer.index(Map.of("n", "bitmap"))).hasMessageContaining("has a btree index");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void timestampsInOrcAreNotRewritten() throws Exception {
        FileStoreTable t = create(columns().column("at", DataTypes.TIMESTAMP(3)).option("file.format", "orc"));
        write(t, row(1, "a", 1, time("2026-03-29 12:30:00")));
        write(t, row(2, "b", 2, null));

        assertRefused("ORC");
    }

    @Test
    void deletedRowsAreNotBroughtBackOnceVectorsAreOff() throws Exception {
        FileStoreTable t = paimon.create(
                "t", keyed().option("deletion-vectors.enabled", "true").option("deletion-vectors.modifiable", "true"));
        write(t, rows(0, 5000));
        write(t, deletion(7));
        assertThatThrownBy(maintainer::run).hasMessageContaining("Its writers compact it");
        write(
                paimon.alter("t", SchemaChange.setOption("deletion-vectors.enabled", "false"))
                        .copy(WRITE_ONLY),
                row(8, "new", 8));

        assertRefused("vectors were turned off");
    }

    private void assertRefused(String words) throws IOException {
        Map<Path, String> before = files();
        assertThatThrownBy(maintainer::run).hasMessageContainingAll("Cannot compact shop.t", words);
        assertThat(files()).isEqualTo(before);
        assertThat(advice("Command").get(0)).contains(words);
    }

    @Test
    void theAdviceRanksTablesAndCoversOurOwnIndexes() throws Exception {
        updatedTwice(keyed());
        FileStoreTable many = paimon.create("it's many", columns());
        for (int i = 0; i < 5; i++) {
            write(many, row(i, "some words", i));
        }
        paimon.create("empty", columns());
        assertThat(advice("Table, Files, Action, SavedMs"))
                .containsExactly("it's many|5|compact|4", "t|2|compact|2", "empty|0|none|0");
        assertThat(advice("Command").get(0)).endsWith(".shop.it'\\''s many'");
        assertThat(sql.column("SHOW LAKE ADVICE LIKE 'e%'", 2)).containsExactly("empty");

        sql.run("CREATE INDEX words ON t (v) USING INVERTED", "BUILD INDEX words ON t");
        assertThat(advice("Table, IndexCoveragePercent")).contains("t|100");
        maintainer.run();
        String build = sql.cells("SHOW LAKE ADVICE FROM shop WHERE Action = 'index' AND IndexCoveragePercent = 0")
                .get(0)
                .get(14);
        sql.run(build);
        assertThat(advice("Table, IndexCoveragePercent, Action")).contains("t|100|none");
    }

    @Test
    void blobsAndPartitionsKeepTheirRowIds() throws Exception {
        FileStoreTable t =
                create(evolving(columns().column("b", DataTypes.BLOB()).partitionKeys("v")));
        for (int i = 0; i < 6; i++) {
            write(t, row(i, i == 3 ? "other" : "one", i * 10, Blob.fromData(new byte[] {(byte) i})));
        }

        maintainer.index(Map.of("n", "btree"));

        assertRows(
                "SELECT _ROW_ID, n, hex(b) FROM t WHERE n > 5", "1|10|01", "2|20|02", "3|30|03", "4|40|04", "5|50|05");
        assertThat(advice("Files, DeadRows, IndexCoveragePercent, Action")).containsExactly("9|0|100|none");
    }
}
