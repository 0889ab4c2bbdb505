package io.unionread.sql.internal.duckdb;

import io.unionread.sql.internal.syntax.DatePattern;
import io.unionread.sql.internal.syntax.DateReader;
import io.unionread.sql.internal.syntax.DateText;
import io.unionread.sql.internal.syntax.DateUnit;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.TimeText;
import io.unionread.sql.internal.syntax.ZoneNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The date functions that DuckDB lacks. Dates and times come and go as microseconds, dates since 1970. */
final class DatesInJava {
    private static final long MICROS = DateUnit.SECOND.micros();
    private static final int MAX_REMEMBERED_ZONES = 2000;
    private static final Map<String, ZoneId> ZONES = new ConcurrentHashMap<>();

    /** The specifiers that have no meaning for a time. */
    private static final String CALENDAR_SPECIFIERS = "abDjMUuVvWwXx";

    private final Connection duckDb;

    private DatesInJava(Connection duckDb) {
        this.duckDb = duckDb;
    }

    static void register(Connection duckDb) throws SQLException {
        DatesInJava functions = new DatesInJava(duckDb);
        functions.addCasts();
        functions.addFormats();
        functions.addCalendar();
    }

    private void addCasts() throws SQLException {
        add("read_datetime", Long.class, List.of(String.class, String.class), of -> {
            DateText date = DateText.parse((String) of[0]);
            return date == null ? null : micros(date.in(zone(of[1])));
        });
        add("read_date", Long.class, List.of(String.class, Boolean.class), of -> {
            DateText date = (Boolean) of[1] ? DateText.parseNumber((String) of[0]) : DateText.parse((String) of[0]);
            return date == null ? null : micros(date.local().toLocalDate().atStartOfDay());
        });
        add("read_date_number", Long.class, List.of(String.class), of -> {
            DateText date = DateText.parseNumber((String) of[0]);
            return date == null ? null : micros(date.local());
        });
        add("read_iso_date", Long.class, List.of(String.class), of -> {
            LocalDate date = DateText.parseIso((String) of[0]);
            return date == null ? null : micros(date.atStartOfDay());
        });
        add("read_time", Long.class, List.of(String.class, Long.class), of -> {
            TimeText time = TimeText.parse((String) of[0], ((Long) of[1]).intValue());
            return time == null ? null : time.micros();
        });
        add(
                "time_text",
                String.class,
                List.of(Long.class, Long.class),
                of -> new TimeText((Long) of[0], ((Long) of[1]).intValue()).toString());
    }

    private void addFormats() throws SQLException {
        add(
                "write_date_as",
                String.class,
                List.of(Long.class, String.class),
                of -> DatePattern.write(moment((Long) of[0]), DatePattern.checked((String) of[1])));
        add("write_time_as", String.class, List.of(Long.class, String.class), of -> {
            String format = DatePattern.checked((String) of[1]);
            return DatePattern.uses(format, CALENDAR_SPECIFIERS) ? null : DatePattern.writeTime((Long) of[0], format);
        });
        add("read_date_as", Long.class, List.of(String.class, String.class), of -> {
            LocalDateTime moment = DateReader.read((String) of[0], DatePattern.checked((String) of[1]));
            return moment == null ? null : micros(moment);
        });
    }

    private void addCalendar() throws SQLException {
        add("zone_to_utc", Long.class, List.of(Long.class, String.class), of -> toUtc((Long) of[0], zone(of[1])));
        add("utc_to_zone", Long.class, List.of(Long.class, String.class), of -> {
            Instant instant = Instant.ofEpochSecond(Math.floorDiv((Long) of[0], MICROS));
            return (Long) of[0] + zone(of[1]).getRules().getOffset(instant).getTotalSeconds() * MICROS;
        });
        add(
                "interval_count",
                Long.class,
                List.of(String.class, String.class),
                of -> DateUnit.valueOf((String) of[1]).count((String) of[0]));
        add("out_of_calendar", Long.class, List.of(Long.class), of -> {
            throw DateText.outOfRange();
        });
        add("weekday_number", Long.class, List.of(String.class), of -> (long) DateReader.weekday((String) of[0]));
        add("period_months", Long.class, List.of(Long.class), of -> periodMonths((Long) of[0]));
    }

    private void add(String name, Class<?> result, List<Class<?>> parameters, Function<Object[], @Nullable Object> body)
            throws SQLException {
        JavaFunction.add(duckDb, name, result, parameters, of -> {
            try {
                return body.apply(of);
            } catch (QueryFault e) {
                throw new IllegalArgumentException(e.getMessage() + ". " + e.remedy(), e);
            }
        });
    }

    /** As in Doris, a repeated clock time is its first occurrence, and a skipped one is the second of the change. */
    private static long toUtc(long micros, ZoneId zone) {
        LocalDateTime local = moment(micros);
        ZoneRules rules = zone.getRules();
        ZoneOffsetTransition change = rules.getTransition(local);
        return change != null && change.isGap()
                ? change.toEpochSecond() * MICROS + Math.floorMod(micros, MICROS)
                : micros - rules.getOffset(local).getTotalSeconds() * MICROS;
    }

    /** The months since the year 0, for a period written as YYMM or YYYYMM. */
    private static long periodMonths(long period) {
        long year = period / 100;
        long month = period % 100;
        if (month < 1 || month > 12) {
            throw QueryFault.invalid(period + " is not a period", "Write a year and a month, such as 202603.");
        }
        return (year < 100 ? DateText.fullYear((int) year) : year) * 12 + month - 1;
    }

    private static ZoneId zone(Object name) {
        ZoneId zone = ZONES.get((String) name);
        if (zone == null) {
            zone = ZoneNames.get((String) name);
            if (ZONES.size() < MAX_REMEMBERED_ZONES) {
                ZONES.put((String) name, zone);
            }
        }
        return zone;
    }

    private static long micros(LocalDateTime moment) {
        return moment.toEpochSecond(ZoneOffset.UTC) * MICROS + (moment.getNano() + 500) / 1000;
    }

    private static LocalDateTime moment(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, MICROS), (int) Math.floorMod(micros, MICROS) * 1000, ZoneOffset.UTC);
    }
}
