package io.unionread.sql.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.shade.org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.paimon.shade.org.apache.parquet.example.data.Group;
import org.apache.paimon.shade.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.paimon.shade.org.apache.parquet.io.LocalOutputFile;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageTypeParser;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The usual columns in each layout of pages, over many pages and row groups, as another writer's library stores them. */
class ParquetPagesTest extends PaimonTestBase {
    private static final int ROWS = 6000;
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message m {
              required int32 id;
              optional boolean flag;
              optional int64 big;
              optional double d;
              optional float f;
              optional binary s (STRING);
              optional int64 price (DECIMAL(12,2));
              optional int32 never;
            }""");

    @ParameterizedTest
    @CsvSource({
        "PARQUET_1_0, true, ZSTD", "PARQUET_1_0, false, ZSTD", "PARQUET_1_0, true, UNCOMPRESSED",
        "PARQUET_2_0, true, ZSTD", "PARQUET_2_0, true, UNCOMPRESSED", "PARQUET_2_0, false, ZSTD"
    })
    void everyValueComesBack(
            WriterVersion version, boolean dictionary, CompressionCodecName codec, @TempDir Path outside)
            throws Exception {
        Path file = outside.resolve("000000_0");
        List<String> expected = new ArrayList<>();
        Random random = new Random(1);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new Configuration(false))
                .withType(SCHEMA)
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withDictionaryPageSize(4096)
                .withCompressionCodec(codec)
                .withPageRowCountLimit(333)
                .withRowGroupSize(32L << 10)
                .build()) {
            for (int id = 0; id < ROWS; id++) {
                Group row = new SimpleGroup(SCHEMA).append("id", id);
                // Long runs of NULLs and of values, and a stretch of both. Late values outgrow the dictionary.
                if (id < 700 || (id > 3000 && id < 4000 && random.nextBoolean())) {
                    expected.add(id + "|NULL".repeat(7));
                } else {
                    int n = random.nextInt(id < 5000 ? 9 : 100_000) - 4;
                    String text = n == 0 ? "" : "é" + n;
                    row.append("flag", n % 2 == 0)
                            .append("big", (long) n << 40)
                            .append("d", n + 0.5)
                            .append("f", n + 0.25f)
                            .append("s", text)
                            .append("price", n * 7L);
                    expected.add("%d|%d|%d|%s|%s|%s|%s|NULL"
                            .formatted(
                                    id,
                                    n % 2 == 0 ? 1 : 0,
                                    (long) n << 40,
                                    n + 0.5,
                                    n + 0.25,
                                    text,
                                    BigDecimal.valueOf(n * 7L, 2)));
                }
                writer.write(row);
            }
        }
        PaimonWriter.takeOver(
                paimon.create(
                        "t",
                        Schema.newBuilder()
                                .column("id", DataTypes.INT())
                                .column("flag", DataTypes.BOOLEAN())
                                .column("big", DataTypes.BIGINT())
                                .column("d", DataTypes.DOUBLE())
                                .column("f", DataTypes.FLOAT())
                                .column("s", DataTypes.STRING())
                                .column("price", DataTypes.DECIMAL(12, 2))
                                .column("never", DataTypes.INT())),
                file);

        assertThat(all()).isEqualTo(expected);
        // One column in another encoding gives the whole file to another decoder.
        List<String> names =
                SCHEMA.getFields().stream().map(field -> field.getName()).toList();
        for (String name : names) {
            assertThat(sql.run("SET force_jni_scanner = true").rows("SELECT " + name + " FROM t").stream()
                            .sorted())
                    .as(name)
                    .isEqualTo(expected.stream()
                            .map(line -> line.split("\\|", -1)[names.indexOf(name)])
                            .sorted()
                            .toList());
        }
    }
}
