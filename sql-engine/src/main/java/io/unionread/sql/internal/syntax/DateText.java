package io.unionread.sql.internal.syntax;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.unionread.sql.type.SqlType;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date or datetime as Doris reads it: {@code 2026-03-09 08:30:00.5+08:00}, with less or with other separators, or as
 * digits alone.
 *
 * @param digits how many fractional digits were written, without zeros at the end and at most 6
 */
public record DateText(
        LocalDateTime local,
        boolean hasTime,
        int digits,
        @Nullable ZoneOffset offset) {
    private static final String YEAR = "(\\d{4}|\\d\\d)";
    private static final String FRACTION = "(?:\\.(\\d*))?";
    private static final String ZONE = "\\s*([+-]\\d\\d?(?::?\\d\\d)?|[A-Za-z]\\S*)?";
    private static final String DASHED_DATE = YEAR + "[-/](\\d\\d?)[-/](\\d\\d?)";
    private static final String PACKED_DATE = YEAR + "(\\d\\d)(\\d\\d)";
    private static final String COLON_TIME =
            "(?:[ T](\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)" + FRACTION + ")?)?" + ZONE + ")?";
    private static final String PACKED_TIME = "[ T](\\d\\d)(?:(\\d\\d)(?:(\\d\\d)" + FRACTION + ")?)?" + ZONE;
    private static final String LOOSE_FIELD = "[\\p{Punct}\\s](\\d\\d?)";

    /** The groups of each are year, month, day, hour, minute, second, fraction and zone. */
    private static final List<Pattern> FORMS = Stream.of(
                    DASHED_DATE + COLON_TIME,
                    "(\\d{4})" + "(\\d\\d)".repeat(5) + FRACTION + ZONE,
                    PACKED_DATE + COLON_TIME,
                    PACKED_DATE + PACKED_TIME,
                    DASHED_DATE + PACKED_TIME,
                    YEAR + LOOSE_FIELD.repeat(2) + "(?:[ T:](\\d\\d?)" + LOOSE_FIELD.repeat(2) + FRACTION + ZONE + ")?")
            .map(Pattern::compile)
            .toList();

    private static final Pattern NUMBER = Pattern.compile("(\\d{3,6}|\\d{8}|\\d{14})(\\.\\d*)?");
    private static final Pattern ISO =
            Pattern.compile("(\\d{4})(?:(-?)(?:(\\d\\d)\\2(\\d\\d)|(\\d{3})|W(\\d\\d)(?:\\2([1-7]))?)|-(\\d\\d))?");

    private static final Set<Integer> OFFSET_MINUTES = Set.of(0, 30, 45);
    private static final int MAX_OFFSET_MINUTES = 14 * 60;
    private static final int CENTURY_PIVOT = 70;

    /** Null if the text is no valid date. */
    public static @Nullable DateText parse(String text) {
        Matcher match = FORMS.get(0).matcher(text.strip());
        for (Pattern form : FORMS) {
            if (match.usePattern(form).matches()) {
                return of(match);
            }
        }
        return null;
    }

    /** The date that a number such as 20260309 stands for. Its last digits are the day, unless it has fourteen. */
    public static @Nullable DateText parseNumber(String number) {
        Matcher match = NUMBER.matcher(number);
        if (!match.matches()) {
            return null;
        }
        String whole = Strings.padStart(match.group(1), 6, '0');
        return parse(match.group(2) == null ? whole : whole + (whole.length() > 8 ? "" : "T000000") + match.group(2));
    }

    /** A date in one of the forms of ISO 8601: by month, by day of the year, or by week. Null if it is none. */
    public static @Nullable LocalDate parseIso(String text) {
        Matcher match = ISO.matcher(text);
        if (!match.matches()) {
            return null;
        }
        int year = number(match, 1);
        try {
            if (match.group(3) != null) {
                return LocalDate.of(year, number(match, 3), number(match, 4));
            } else if (match.group(5) != null) {
                return LocalDate.ofYearDay(year, number(match, 5));
            } else if (match.group(6) == null) {
                return LocalDate.of(year, match.group(8) == null ? 1 : number(match, 8), 1);
            }
        } catch (DateTimeException e) {
            return null;
        }
        int week = number(match, 6);
        return week < 1 || week > 53
                ? null
                : LocalDate.of(year, 1, 4)
                        .with(DayOfWeek.of(Math.max(1, number(match, 7))))
                        .plusWeeks(week - 1);
    }

    /** Null if the text is no time of day. */
    public static @Nullable LocalTime parseTime(String text) {
        TimeText time = TimeText.parse(text, SqlType.MAX_TIME_DIGITS);
        return time == null ? null : time.timeOfDay();
    }

    /** The year that two digits stand for. */
    public static int fullYear(int twoDigits) {
        return twoDigits + (twoDigits < CENTURY_PIVOT ? 2000 : 1900);
    }

    /** What a date outside the years 0 to 9999 fails with. */
    public static QueryFault outOfRange() {
        return QueryFault.invalid("This date is out of range", "Keep it within the years 0 to 9999.");
    }

    /** The clock time in this zone. Text without an offset is taken to be in it already. */
    public LocalDateTime in(ZoneId zone) {
        return offset == null ? local : LocalDateTime.ofInstant(local.toInstant(offset), zone);
    }

    /** The type that the text spells. */
    public SqlType type() {
        return hasTime ? SqlType.datetime(digits) : SqlType.DATE;
    }

    private static @Nullable DateText of(Matcher match) {
        String name = match.group(8);
        ZoneId zone = name == null ? null : ZoneNames.find(name);
        if (name != null && (zone == null || (zone instanceof ZoneOffset offset && !isInUse(offset)))) {
            return null;
        }
        int year = match.group(1).length() == 2 ? fullYear(number(match, 1)) : number(match, 1);
        String fraction = Strings.nullToEmpty(match.group(7));
        try {
            LocalDateTime local = LocalDate.of(year, number(match, 2), number(match, 3))
                    .atTime(number(match, 4), number(match, 5), number(match, 6), nanos(fraction));
            return new DateText(
                    local,
                    match.group(4) != null,
                    digits(fraction),
                    zone == null ? null : zone.getRules().getOffset(local));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static boolean isInUse(ZoneOffset offset) {
        int minutes = Math.abs(offset.getTotalSeconds()) / 60;
        return minutes <= MAX_OFFSET_MINUTES && OFFSET_MINUTES.contains(minutes % 60);
    }

    static int number(Matcher match, int group) {
        return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
    }

    static int nanos(String fraction) {
        return Integer.parseInt(Strings.padEnd(fraction, 9, '0'), 0, 9, 10);
    }

    static int digits(String fraction) {
        return Math.min(CharMatcher.is('0').trimTrailingFrom(fraction).length(), SqlType.MAX_TIME_DIGITS);
    }
}
