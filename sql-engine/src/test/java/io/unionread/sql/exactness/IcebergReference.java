package io.unionread.sql.exactness;

import com.google.common.collect.Streams;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.fluss.metadata.TablePath;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** What Iceberg's own generic reader finds in the snapshot that Fluss calls readable. */
final class IcebergReference {
    private IcebergReference() {}

    static Table lakeOf(TestDatabase db, SandboxTable table) {
        return new HadoopTables(new Configuration())
                .load(db.sandbox().warehouse() + "/" + table.database() + "/" + table.name());
    }

    static List<List<Sample>> rows(TestDatabase db, SandboxTable table, List<SampleType> types) {
        long snapshot = db.database()
                .connection()
                .getAdmin()
                .getReadableLakeSnapshot(TablePath.of(table.database(), table.name()))
                .join()
                .getSnapshotId();
        try (CloseableIterable<Record> records =
                IcebergGenerics.read(lakeOf(db, table)).useSnapshot(snapshot).build()) {
            return Streams.stream(records)
                    .map(record -> IntStream.range(0, types.size())
                            .mapToObj(i -> sample(types.get(i), record.get(i)))
                            .toList())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Sample sample(SampleType type, @Nullable Object value) {
        Object wanted = plain(
                value instanceof String text && type.declaration().startsWith("CHAR") ? text.replace("\0", "") : value);
        return value == null
                ? Sample.NULL
                : type.samples().stream()
                        .filter(sample -> Objects.equals(plain(sample.value()), wanted))
                        .findFirst()
                        .orElseThrow(
                                () -> new AssertionError("Iceberg read " + value + ", which is no sample of " + type));
    }

    /** A form in which a written value equals the one that Iceberg reads. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Record record) {
            return IntStream.range(0, record.size())
                    .mapToObj(i -> plain(record.get(i)))
                    .toList();
        } else if (value instanceof List<?> list) {
            return list.stream().map(IcebergReference::plain).toList();
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> Arrays.asList(plain(entry.getKey()), plain(entry.getValue())))
                    .collect(Collectors.toSet());
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof Integer || value instanceof Long) {
            return BigDecimal.valueOf(((Number) value).longValue());
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.MICROS);
        }
        return value instanceof LocalDateTime time ? time.truncatedTo(ChronoUnit.MICROS) : value;
    }
}
