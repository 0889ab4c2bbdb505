package io.unionread.scanner.internal.iceberg;

import io.unionread.planner.DataType;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.CellScalars;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.ListCells;
import io.unionread.scanner.internal.rows.LongCells;
import io.unionread.scanner.internal.rows.StructCells;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Adds the values of Iceberg's generic records to cells. */
final class IcebergCells {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private IcebergCells() {}

    static void add(Cells cells, DataType type, @Nullable Object value) {
        if (value == null) {
            cells.addNulls(1);
        } else if (cells instanceof LongCells longs) {
            longs.add(asLong(type, value));
        } else if (cells instanceof ByteCells bytes) {
            if (value instanceof BigDecimal decimal) {
                CellScalars.addDecimal(
                        bytes, decimal.setScale(type.scale()).unscaledValue().toByteArray());
            } else if (value instanceof ByteBuffer buffer) {
                bytes.add(ByteBuffers.toByteArray(buffer));
            } else {
                bytes.add(
                        value instanceof byte[] fixed ? fixed : value.toString().getBytes(StandardCharsets.UTF_8));
            }
        } else if (cells instanceof StructCells struct) {
            for (int i = 0; i < type.children().size(); i++) {
                add(
                        struct.field(i),
                        type.child(i),
                        ((Record) value).getField(type.children().get(i).name()));
            }
            struct.endRows(1);
        } else {
            addList((ListCells) cells, type, value);
        }
    }

    private static void addList(ListCells cells, DataType type, Object value) {
        if (value instanceof Map<?, ?> map) {
            StructCells entries = (StructCells) cells.elements();
            map.forEach((key, each) -> {
                add(entries.field(0), type.child(0), key);
                add(entries.field(1), type.child(1), each);
            });
            entries.endRows(map.size());
        } else {
            ((List<?>) value).forEach(element -> add(cells.elements(), type.child(0), element));
        }
        cells.endRow();
    }

    private static long asLong(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case FLOAT -> Float.floatToRawIntBits((Float) value);
            case DOUBLE -> Double.doubleToRawLongBits(((Number) value).doubleValue());
            case DECIMAL ->
                ((BigDecimal) value).setScale(type.scale()).unscaledValue().longValueExact();
            case DATE -> ((LocalDate) value).toEpochDay();
            case TIME -> CellScalars.timeMillis((LocalTime) value);
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                Instant time = value instanceof LocalDateTime local
                        ? local.toInstant(ZoneOffset.UTC)
                        : ((OffsetDateTime) value).toInstant();
                yield CellScalars.timestamp(type, time.toEpochMilli(), time.getNano() % NANOS_PER_MILLI);
            }
            default -> ((Number) value).longValue();
        };
    }
}
