package io.unionread.lance;

import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.Range;
import io.unionread.planner.TableDef;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Writes a filter in Lance's SQL. The text lets through every row that the filter does: a bound that Lance could take
 * for another value is widened or left out.
 */
final class LanceFilter {
    /** Lance follows a chain of AND or OR by recursion, on the native stack. */
    private static final int MAX_TERMS = 16;

    private static final int MAX_LISTED = 1000;

    /**
     * A literal of a column's own type.
     *
     * @param exact if not, a comparison with it must include it
     */
    private record Bound(String sql, boolean exact) {}

    private LanceFilter() {}

    /** Empty if nothing can be pushed down. */
    static String of(TableDef table, Filter filter) {
        return table.columns().stream()
                .filter(column -> canName(column) && column.type().kind() != Kind.ARRAY)
                .flatMap(column -> condition(column, filter.domain(column.name())).stream())
                .limit(MAX_TERMS)
                .collect(Collectors.joining(" AND "));
    }

    /** Whether a filter or a list of columns can name it. */
    static boolean canName(Column column) {
        return reachesLance(column.name()) && !column.name().contains("`");
    }

    /** Lance takes JNI's variant of UTF-8 for the real one, and so fails on NUL and on surrogates. */
    private static boolean reachesLance(String text) {
        return text.chars().noneMatch(c -> c == 0 || Character.isSurrogate((char) c));
    }

    private static Optional<String> condition(Column column, Domain domain) {
        String name = "`" + column.name() + "`";
        Optional<List<String>> values = alternatives(name, column.type(), domain.ranges());
        if (values.isEmpty()) {
            return domain.nullAllowed() ? Optional.empty() : Optional.of(name + " IS NOT NULL");
        }
        List<String> any = new ArrayList<>(values.get());
        if (isFloating(column.type()) && !any.isEmpty()) {
            // Lance puts a NaN whose sign is set below all numbers, and SQL puts every NaN above them.
            any.add("isnan(" + name + ")");
        }
        if (domain.nullAllowed() || any.isEmpty()) {
            any.add(name + " IS NULL");
        }
        return Optional.of("(" + String.join(" OR ", any) + ")");
    }

    /** Empty if any value might pass. */
    private static Optional<List<String>> alternatives(String name, DataType type, List<Range> ranges) {
        List<String> points = new ArrayList<>();
        List<String> any = new ArrayList<>();
        for (Range range : ranges) {
            Optional<Bound> low = Optional.ofNullable(range.low()).flatMap(value -> bound(type, value, false));
            Optional<Bound> high = Optional.ofNullable(range.high()).flatMap(value -> bound(type, value, true));
            List<String> both = new ArrayList<>();
            low.ifPresent(at -> both.add(name + (range.lowInclusive() || !at.exact() ? " >= " : " > ") + at.sql()));
            high.ifPresent(at -> both.add(name + (range.highInclusive() || !at.exact() ? " <= " : " < ") + at.sql()));
            if (both.isEmpty()) {
                return Optional.empty();
            } else if (low.equals(high)) {
                points.add(low.get().sql());
            } else {
                any.add("(" + String.join(" AND ", both) + ")");
            }
        }
        if (!points.isEmpty()) {
            any.add(name + " IN (" + String.join(", ", points) + ")");
        }
        return any.size() > MAX_TERMS || points.size() > MAX_LISTED ? Optional.empty() : Optional.of(any);
    }

    private static boolean isFloating(DataType type) {
        return type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
    }

    private static Optional<Bound> bound(DataType type, Object value, boolean upper) {
        if (value instanceof Boolean flag) {
            return exact(true, flag.toString());
        } else if (value instanceof Long number) {
            long most = switch (type.kind()) {
                case TINYINT -> Byte.MAX_VALUE;
                case SMALLINT -> Short.MAX_VALUE;
                case INT -> Integer.MAX_VALUE;
                default -> Long.MAX_VALUE;
            };
            return exact(-most <= number && number <= most, number.toString());
        } else if (value instanceof Double number) {
            return floating(type, number, upper);
        } else if (value instanceof BigDecimal number) {
            BigDecimal floor = number.setScale(type.scale(), RoundingMode.FLOOR);
            String sql = "decimal(%s, %s) '%s'".formatted(type.precision(), type.scale(), floor.toPlainString());
            return Optional.of(new Bound(sql, floor.compareTo(number) == 0))
                    .filter(any -> floor.precision() <= type.precision());
        } else if (value instanceof String text && type.kind() == Kind.STRING) {
            // A doubled quote is the only escape that Lance knows. A CHAR may be stored with padding.
            return exact(reachesLance(text), "'" + text.replace("'", "''") + "'");
        } else if (value instanceof LocalDate day) {
            return exact(day.getYear() >= 1 && day.getYear() <= 9999, "date '" + day + "'");
        } else if (value instanceof LocalDateTime time) {
            return timestamp(type, time.toInstant(ZoneOffset.UTC));
        }
        return value instanceof Instant time ? timestamp(type, time) : Optional.empty();
    }

    private static Optional<Bound> exact(boolean expressible, String sql) {
        return expressible ? Optional.of(new Bound(sql, true)) : Optional.empty();
    }

    /** One step wider, which takes in both zeros and any rounding to FLOAT. */
    private static Optional<Bound> floating(DataType type, double value, boolean upper) {
        double wider = type.kind() == Kind.FLOAT
                ? (upper ? Math.nextUp((float) value) : Math.nextDown((float) value))
                : (upper ? Math.nextUp(value) : Math.nextDown(value));
        return Double.isFinite(wider) && wider != 0
                ? Optional.of(new Bound(Double.toString(wider), false))
                : Optional.empty();
    }

    /** Fluss stores both kinds of timestamp without a zone, in the unit that their precision needs. */
    private static Optional<Bound> timestamp(DataType type, Instant time) {
        // Lance's parser counts nanoseconds in 64 bits.
        if (Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1_000_000_000) {
            return Optional.empty();
        }
        int unit = (type.precision() + 2) / 3;
        Instant floor =
                time.truncatedTo(List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS)
                        .get(unit));
        String text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(floor.atOffset(ZoneOffset.UTC));
        return Optional.of(new Bound("timestamp(" + 3 * unit + ") '" + text + "'", floor.equals(time)));
    }
}
