package io.unionread.sql.lake;

import static io.unionread.sql.lake.IcebergWriter.COLUMNS;
import static io.unionread.sql.lake.IcebergWriter.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.unionread.planner.ErrorKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that is missing, cut or from the future is an error, and never other rows. */
class IcebergDamageTest extends IcebergTestBase {
    private static final String ALL = "SELECT * FROM t";

    @ParameterizedTest
    @CsvSource({"parquet, 2", "orc, 2", "avro, 2", "parquet, 3"})
    void everyFileOfASnapshotIsNeededWhole(String format, String version) throws IOException {
        IcebergWriter t = create(COLUMNS, "write.format.default", format, "format-version", version);
        DataFile data = t.append(row(1, "a", 1L), row(2, "b", 1L), row(3, "c", 1L));
        List<String> files = new ArrayList<>(List.of(
                data.location(),
                t.deleteAt(List.of(data), 0).get(0).location(),
                t.deleteEqual(List.of("id"), row(2, "b", 1L)).location(),
                t.table().currentSnapshot().manifestListLocation()));
        t.table().currentSnapshot().allManifests(t.table().io()).forEach(manifest -> files.add(manifest.path()));

        for (String location : Lists.reverse(files)) {
            Path file = Path.of(location.replaceFirst("^file:", ""));
            byte[] whole = Files.readAllBytes(file);
            for (int length :
                    new int[] {whole.length - 1, location.endsWith(".avro") ? avroHeader(whole) : whole.length / 2, 0
                    }) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertFailsUncached(ErrorKind.DATA_LOSS, file);
            }
            Files.delete(file);
            assertFailsUncached(ErrorKind.STALE_PLAN, file);
            Files.write(file, whole);
        }
        assertRows(ALL, "3|c|1");
    }

    private void assertFailsUncached(ErrorKind kind, Path file) {
        openCatalog(Map.of());
        sql.run("SET enable_scan_cache = false");
        assertFails(ALL, kind, file.getFileName().toString());
    }

    /** Cut there, it is a valid file without records. */
    private static int avroHeader(byte[] file) {
        return Bytes.indexOf(file, Arrays.copyOfRange(file, file.length - 16, file.length)) + 16;
    }

    @Test
    void aManifestThatWasRewrittenWholeIsNoDamage() throws IOException {
        IcebergWriter t = create(COLUMNS);
        DataFile data = t.append(row(1, "a", 1L));
        Path manifest = file(".*-m0\\.avro");
        long recorded = Files.size(manifest);
        Files.delete(manifest);
        try (ManifestWriter<DataFile> writer = ManifestFiles.write(
                2, t.table().spec(), org.apache.iceberg.Files.localOutput(manifest.toFile()), t.snapshot())) {
            writer.add(DataFiles.builder(t.table().spec())
                    .withPath(data.location())
                    .withFileSizeInBytes(data.fileSizeInBytes())
                    .withRecordCount(1)
                    .build());
        }
        assertThat(Files.size(manifest)).isNotEqualTo(recorded);
        assertRows(ALL, "1|a|1");
    }

    @Test
    void aSummaryThatCountsARemovedTwinIsNoDamage() {
        IcebergWriter t = create(COLUMNS, "commit.manifest.min-count-to-merge", "2");
        DataFile twice = t.append(row(1, "a", 1L));
        t.table().newAppend().appendFile(twice).commit();
        t.table().newDelete().deleteFile(twice).commit();
        t.append(row(2, "b", 1L));
        assertThat(t.table().currentSnapshot().summary()).containsEntry("total-data-files", "2");
        assertRows(ALL, "2|b|1");
    }

    @Test
    void aFlippedBitInAVectorOrAPageIsFound() throws IOException {
        IcebergWriter t = create(COLUMNS, "format-version", "3", "write.parquet.compression-codec", "uncompressed");
        DeleteFile vector = t.deleteAt(List.of(t.append(row(1, "a", 1L), row(2, "needle", 1L))), 0)
                .get(0);
        Path puffin = file(".*\\.puffin");
        int position = (int) (vector.contentOffset() + vector.contentSizeInBytes() - 6);
        flip(puffin, position);
        assertFails(ALL, ErrorKind.DATA_LOSS, ".puffin");
        flip(puffin, position);
        Path data = file(".*\\.parquet");
        flip(data, Bytes.indexOf(Files.readAllBytes(data), "needle".getBytes(StandardCharsets.UTF_8)));
        assertFails(ALL, ErrorKind.DATA_LOSS, "checksum");
    }

    private static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 1;
        Files.write(file, bytes);
    }

    @Test
    void metadataThatIsCutOrNewerIsNotPassedOver() throws IOException {
        create(COLUMNS).append(row(1, "a", 1L));
        Path file = file("v2.metadata.json");
        String json = Files.readString(file);
        for (int length : new int[] {json.length() / 2, 0}) {
            Files.writeString(file, json.substring(0, length));
            assertFails(ALL, ErrorKind.DATA_LOSS, "v2.metadata.json");
        }
        Files.writeString(file, json.replaceFirst("(format-version\" ?: ?)2", "$19"));
        assertFails(ALL, ErrorKind.UNSUPPORTED, "format version 9");
        Files.writeString(file, json.replace("\"long\"", "\"quaternion\""));
        assertFails(ALL, ErrorKind.UNSUPPORTED, "quaternion");
        Files.writeString(file, json.replaceFirst("(\"properties\" ?: ?\\{)", "$1\"encryption.key-id\":\"k\","));
        assertFails(ALL, ErrorKind.UNSUPPORTED, "encryption");
    }
}
