package io.unionread.sql.internal.duckdb;

import com.google.common.math.LongMath;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.sql.type.SqlType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** SQL that turns a stored value into its Doris type, in the same way from a Parquet file and from a stream. */
public final class StoredValues {
    private final ZoneId zone;

    public StoredValues(ZoneId zone) {
        this.zone = zone.normalized();
    }

    /** How a field is declared in a stream. DuckDB would not round nanoseconds down, so it gets them as integers. */
    public static Field streamField(String name, Field field) {
        boolean nanos = field.getType() instanceof ArrowType.Timestamp time && time.getUnit() == TimeUnit.NANOSECOND;
        FieldType type =
                nanos ? new FieldType(field.isNullable(), new ArrowType.Int(64, true), null) : field.getFieldType();
        return new Field(
                name,
                type,
                field.getChildren().stream()
                        .map(child -> streamField(child.getName(), child))
                        .toList());
    }

    public String convert(String value, DataType from, SqlType to) {
        return DuckSql.cast(adjust(value, from, to, 0), to);
    }

    private String adjust(String value, DataType from, SqlType to, int depth) {
        if (!needsMoreThanACast(from)) {
            return value;
        }
        String item = "item" + depth;
        return switch (from.kind()) {
            case ARRAY ->
                "list_transform(%s, lambda %s: %s)"
                        .formatted(value, item, adjust(item, from.child(0), to.child(0), depth + 1));
            case MAP ->
                "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
                        .formatted(value, item, fields(item, from, to, depth + 1));
            case ROW -> "CASE WHEN %s IS NOT NULL THEN %s END".formatted(value, fields(value, from, to, depth));
            case TIME ->
                "make_timestamp(" + floored("epoch_us(CAST(" + value + " AS TIME))", visibleNanos(from) / 1000) + ")";
            default -> timestamp(value, from, to);
        };
    }

    private String fields(String struct, DataType from, SqlType to, int depth) {
        StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
        for (int i = 0; i < from.children().size(); i++) {
            String name = from.children().get(i).name();
            String field = "struct_extract(" + struct + ", " + DuckSql.string(name) + ")";
            fields.add(DuckSql.identifier(name) + " := " + adjust(field, from.child(i), to.child(i), depth));
        }
        return fields.toString();
    }

    /** Whether the scanner's vector of this type is already the one that DuckDB would return. */
    public static boolean passesUnchanged(DataType type) {
        return type.children().isEmpty() && type.kind() != Kind.TIME && !needsMoreThanACast(type);
    }

    private static boolean needsMoreThanACast(DataType type) {
        return type.kind() == Kind.TIMESTAMP_LTZ
                || hidesDigits(type)
                || type.children().stream().map(Column::type).anyMatch(StoredValues::needsMoreThanACast);
    }

    /** The smallest step of a time or timestamp that SQL sees. */
    public static long visibleNanos(DataType type) {
        return LongMath.pow(10, 9 - Math.min(type.precision(), SqlType.MAX_TIME_DIGITS));
    }

    /**
     * Whether a value can be stored with digits that SQL does not print, and so must not compare either. Fluss keeps
     * milliseconds or microseconds, in some places whatever the column's precision.
     */
    public static boolean hidesDigits(DataType type) {
        return switch (type.kind()) {
            case TIME -> type.precision() < 3;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() != 3 && type.precision() != 6;
            default -> false;
        };
    }

    /** Whether the type is, or holds, a timestamp with digits below the microsecond. */
    public static boolean holdsNanos(DataType type) {
        return (hidesDigits(type) && type.precision() > SqlType.MAX_TIME_DIGITS)
                || type.children().stream().map(Column::type).anyMatch(StoredValues::holdsNanos);
    }

    private static String floored(String number, long step) {
        return "(%1$s - (%1$s %% %2$d + %2$d) %% %2$d)".formatted(number, step);
    }

    private String timestamp(String value, DataType from, SqlType to) {
        String micros = "epoch_us(" + value + ")";
        if (holdsNanos(from)) {
            micros = "(" + floored(value, 1000) + " // 1000)";
        } else if (hidesDigits(from)) {
            micros = floored(micros, visibleNanos(from) / 1000);
        }
        if (to.is(SqlType.Kind.TIMESTAMPTZ)) {
            return "make_timestamptz(" + micros + ")";
        }
        if (from.kind() == Kind.TIMESTAMP) {
            return shifted(micros, ZoneOffset.UTC);
        }
        if (zone instanceof ZoneOffset offset) {
            return shifted(micros, offset);
        }
        String byCalendar = "timezone(%s, make_timestamptz(%s))".formatted(DuckSql.string(zone.getId()), micros);
        ZoneRules rules = zone.getRules();
        List<ZoneOffsetTransition> changes = rules.getTransitions();
        if (!rules.getTransitionRules().isEmpty() || changes.isEmpty()) {
            return byCalendar;
        }
        // The calendar is slow, and a zone that has stopped changing needs it only for old values.
        ZoneOffsetTransition last = changes.get(changes.size() - 1);
        return "CASE WHEN %s >= %s THEN %s ELSE %s END"
                .formatted(
                        micros, last.toEpochSecond() * 1_000_000, shifted(micros, last.getOffsetAfter()), byCalendar);
    }

    private static String shifted(String micros, ZoneOffset offset) {
        return "make_timestamp(" + micros + " + " + offset.getTotalSeconds() * 1_000_000L + ")";
    }
}
