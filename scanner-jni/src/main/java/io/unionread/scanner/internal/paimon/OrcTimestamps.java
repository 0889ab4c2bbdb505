package io.unionread.scanner.internal.paimon;

import com.google.common.base.Suppliers;
import io.unionread.catalog.paimon.PaimonStorage;
import io.unionread.scanner.internal.files.StoredFile.Unreadable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.paimon.shade.org.apache.orc.TypeDescription;
import org.apache.paimon.shade.org.apache.orc.TypeDescription.Category;

/**
 * Undoes what Paimon's ORC writer does to timestamps by passing them through {@code java.sql.Timestamp}. It counts days
 * before 1582 in the Julian calendar, and takes a TIMESTAMP_LTZ for a time on its JVM's wall clock. Where it stores two
 * values alike, neither is returned.
 */
final class OrcTimestamps {
    private static final long MILLIS_PER_SECOND = 1000;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final int DAYS_SKIPPED_IN_1582 = 10;

    /**
     * How a file was written.
     *
     * @param shiftsInstants whether TIMESTAMP_LTZ values went the way of the others, as they do by default
     * @param compacted whether its values had been read back from other files
     * @param zones those that the writer may have been in, for a file that names none
     * @param guess whether a value that is not certain is wanted all the same
     */
    record Writer(boolean shiftsInstants, boolean compacted, Supplier<List<TimeZone>> zones, boolean guess) {}

    private final Writer writer;
    private final Supplier<List<TimeZone>> zones;

    /** @param zone empty unless the file has a TIMESTAMP column */
    OrcTimestamps(Writer writer, String zone) {
        this.writer = writer;
        this.zones = Suppliers.memoize(() -> {
            List<TimeZone> possible = zone.isEmpty() ? writer.zones().get() : List.of(TimeZone.getTimeZone(zone));
            return possible.isEmpty() ? List.of(TimeZone.getDefault()) : possible;
        });
    }

    static boolean occurIn(TypeDescription type) {
        return type.getChildren() == null
                ? type.getCategory() == Category.TIMESTAMP || type.getCategory() == Category.TIMESTAMP_INSTANT
                : type.getChildren().stream().anyMatch(OrcTimestamps::occurIn);
    }

    void restore(VectorizedRowBatch batch, TypeDescription schema) {
        for (OrcValues values : OrcValues.of(batch, schema)) {
            if (values.vector() instanceof TimestampColumnVector times) {
                boolean instant = values.type().getCategory() == Category.TIMESTAMP_INSTANT;
                values.present().forEach(row -> times.time[row] = written(times.time[row], instant, values.column()));
            }
        }
    }

    /** ORC returns an instant as it is stored, and any other timestamp as the writer's wall clock showed it. */
    private long written(long read, boolean instant, String column) {
        if (instant && !writer.shiftsInstants()) {
            checkSecond(read, read, column);
            return read;
        }
        List<TimeZone> possible = zones.get();
        long wallClock = instant ? read + possible.get(0).getOffset(read) : read;
        for (TimeZone zone : possible) {
            if (instant && read + zone.getOffset(read) != wallClock) {
                doubt(column, wallClock, "was shifted by the zone of its writer, which the file does not name");
            }
            checkSkipped(wallClock, zone, column);
        }
        checkSecond(instant ? read : read - possible.get(0).getOffset(read), wallClock, column);
        long day = Math.floorDiv(wallClock, MILLIS_PER_DAY);
        if (day >= FIRST_GREGORIAN_DAY + DAYS_SKIPPED_IN_1582) {
            return wallClock;
        }
        if (day >= FIRST_GREGORIAN_DAY) {
            doubt(column, wallClock, "may have been ten days earlier, on a day that the writer's calendar lacks");
        } else if (writer.compacted()) {
            doubt(column, wallClock, "has been moved by some days in each compaction, as all times before 1582 are");
        }
        return wallClock + (gregorianDayOfSameName(day) - day) * MILLIS_PER_DAY;
    }

    private void checkSecond(long stored, long value, String column) {
        if (stored > 0 && stored < MILLIS_PER_SECOND) {
            doubt(
                    column,
                    value,
                    "may have been one second earlier, since ORC stores the last second of 1969 as the next");
        }
    }

    /** A time that the writer's clocks skip is stored as the one that follows by the length of the skip. */
    private void checkSkipped(long wallClock, TimeZone zone, String column) {
        int before = zone.getOffset(wallClock - 2 * MILLIS_PER_DAY);
        int after = zone.getOffset(wallClock + 2 * MILLIS_PER_DAY);
        long stored = wallClock - after;
        if (after > before && zone.getOffset(stored) == after && zone.getOffset(stored - (after - before)) == before) {
            doubt(
                    column,
                    wallClock,
                    "may have been a time just before, which the clocks of %s skip".formatted(zone.getID()));
        }
    }

    private void doubt(String column, long value, String reason) {
        if (!writer.guess()) {
            throw new Unreadable(
                    ("the timestamp %s in column '%s' %s. Leave the column out, or accept such values with the"
                                    + " catalog property '%s' = 'true' (in a Fluss catalog, 'fluss.lake.paimon.%4$s')")
                            .formatted(
                                    LocalDateTime.ofInstant(Instant.ofEpochMilli(value), ZoneOffset.UTC),
                                    column,
                                    reason,
                                    PaimonStorage.GUESS_ORC_TIMES));
        }
    }

    private static long gregorianDayOfSameName(long epochDay) {
        Calendar julian = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        julian.setTimeInMillis(epochDay * MILLIS_PER_DAY);
        int year = julian.get(Calendar.YEAR);
        return LocalDate.of(
                        julian.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        julian.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(julian.get(Calendar.DAY_OF_MONTH) - 1L)
                .toEpochDay();
    }
}
