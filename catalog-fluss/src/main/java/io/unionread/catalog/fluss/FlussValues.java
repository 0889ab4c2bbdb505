package io.unionread.catalog.fluss;

import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.TableDef;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.Decimal;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.utils.PartitionNameConverters;

/** Between the planner's typed values and those in Fluss's partition names and bucket keys. */
final class FlussValues {
    private static final Set<Kind> EXACT_KEYS = EnumSet.of(
            Kind.BOOLEAN,
            Kind.TINYINT,
            Kind.SMALLINT,
            Kind.INT,
            Kind.BIGINT,
            Kind.STRING,
            Kind.BYTES,
            Kind.DATE,
            Kind.DECIMAL);

    private FlussValues() {}

    /** The values that a partition's name spells, one for each partition column; none unless all are spelt. */
    static List<Object> fromPartitionName(List<String> texts, TableDef table) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            fromPartitionName(
                            texts.get(i),
                            table.column(table.partitionKey().get(i)).type())
                    .ifPresent(values::add);
        }
        return values.size() == table.partitionKey().size() ? values : List.of();
    }

    /**
     * The value that a partition's name spells, as its rows hold it. A name keeps digits beyond the column's
     * precision, which the log drops. Empty for a partition that someone created with a name of no such value.
     */
    private static Optional<Object> fromPartitionName(String text, DataType type) {
        ChronoUnit unit = ChronoUnit.NANOS;
        if (type.precision() <= 6) {
            unit = type.precision() == 0
                    ? ChronoUnit.SECONDS
                    : type.precision() <= 3 ? ChronoUnit.MILLIS : ChronoUnit.MICROS;
        }
        try {
            return Optional.of(
                    switch (type.kind()) {
                        case BOOLEAN -> Boolean.parseBoolean(text);
                        case TINYINT, SMALLINT, INT, BIGINT -> Long.parseLong(text);
                        case FLOAT -> PartitionNameConverters.parseFloat(text).doubleValue();
                        case DOUBLE -> PartitionNameConverters.parseDouble(text);
                        case DATE -> LocalDate.parse(text);
                        case TIME ->
                            LocalTime.ofNanoOfDay(PartitionNameConverters.parseMilliString(text) * 1_000_000L)
                                    .truncatedTo(unit);
                        case TIMESTAMP ->
                            PartitionNameConverters.parseTimestampNtz(text)
                                    .toLocalDateTime()
                                    .truncatedTo(unit);
                        case TIMESTAMP_LTZ ->
                            PartitionNameConverters.parseTimestampLtz(text)
                                    .toInstant()
                                    .truncatedTo(unit);
                        default -> text;
                    });
        } catch (NumberFormatException | DateTimeException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    /** The types of which equal values are always written as the same bytes. */
    static boolean isExactKey(DataType type) {
        return EXACT_KEYS.contains(type.kind());
    }

    /** A row of the table with just these columns set, as a writer would hash them. Empty unless each is an exact key. */
    static Optional<InternalRow> toKeyRow(TableDef table, TableInfo info, List<String> columns, List<Object> values) {
        GenericRow row = new GenericRow(info.getRowType().getFieldCount());
        for (int i = 0; i < values.size(); i++) {
            Optional<Object> value =
                    toKey(values.get(i), table.column(columns.get(i)).type());
            if (value.isEmpty()) {
                return Optional.empty();
            }
            row.setField(info.getRowType().getFieldIndex(columns.get(i)), value.get());
        }
        return Optional.of(row);
    }

    private static Optional<Object> toKey(Object value, DataType type) {

        return Optional.ofNullable(
                switch (type.kind()) {
                    case BOOLEAN, BIGINT -> value;
                    case TINYINT -> ((Long) value).byteValue();
                    case SMALLINT -> ((Long) value).shortValue();
                    case INT -> ((Long) value).intValue();
                    case STRING -> BinaryString.fromString((String) value);
                    case BYTES -> HexFormat.of().parseHex((String) value);
                    case DATE -> (int) ((LocalDate) value).toEpochDay();
                    case DECIMAL -> Decimal.fromBigDecimal((BigDecimal) value, type.precision(), type.scale());
                    default -> null;
                });
    }
}
