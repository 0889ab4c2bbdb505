package io.unionread.sql.internal.duckdb;

import io.unionread.sql.internal.syntax.SequencePattern;
import io.unionread.sql.internal.syntax.SequencePattern.Event;
import io.unionread.sql.internal.syntax.SequencePattern.Gap;
import io.unionread.sql.internal.syntax.SequencePattern.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Follows funnels and patterns through the events of a group, which come as {@code micros:conditions,...}. */
final class EventsInJava {
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** @param met a bit for each condition, the lowest for the first */
    private record Row(long micros, long met) {
        boolean meets(int condition) {
            return ((met >>> condition) & 1) != 0;
        }
    }

    private EventsInJava() {}

    static void register(Connection duckDb) throws SQLException {
        JavaFunction.add(duckDb, "funnel_level", Long.class, List.of(String.class, String.class, Long.class), of ->
                (long) level(rows((String) of[0]), (String) of[1], TimeUnit.SECONDS.toMicros((Long) of[2])));
        JavaFunction.add(
                duckDb,
                "count_chains",
                Long.class,
                List.of(String.class, String.class),
                of -> chains(rows((String) of[0]), SequencePattern.parse((String) of[1])));
    }

    /** Those of one moment come in the order of their conditions, so that the answer does not depend on the scan. */
    private static List<Row> rows(String text) {
        List<Row> rows = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            int colon = text.indexOf(':', at);
            int comma = text.indexOf(',', colon);
            rows.add(new Row(Long.parseLong(text, at, colon, 10), Long.parseLong(text, colon + 1, comma, 10)));
            at = comma + 1;
        }
        rows.sort(Comparator.comparingLong(Row::micros).thenComparingLong(Row::met));
        return rows;
    }

    private static int level(List<Row> rows, String mode, long window) {
        if (mode.equals("default") || mode.equals("increase")) {
            return longestChain(rows, window, mode.equals("increase"));
        }
        return IntStream.range(0, rows.size())
                .filter(start -> rows.get(start).meets(0))
                .map(start -> unbrokenChain(rows.subList(start, rows.size()), window, mode.equals("fixed")))
                .max()
                .orElse(0);
    }

    /** Of the chains that have reached a step, the one that began last has the most time left. */
    private static int longestChain(List<Row> rows, long window, boolean increasing) {
        long[] starts = new long[Long.SIZE];
        int level = 0;
        long[] before = {};
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (!increasing || i == 0 || row.micros() > rows.get(i - 1).micros()) {
                before = Arrays.copyOf(starts, level);
            }
            for (int step = 0; step <= before.length; step++) {
                long start = step == 0 ? row.micros() : before[step - 1];
                if (row.meets(step) && row.micros() - start <= window) {
                    starts[step] = start;
                    level = Math.max(level, step + 1);
                }
            }
        }
        return level;
    }

    /**
     * From the first row on, until one repeats a step, or in a fixed chain is any but the next step. The other rows of
     * that moment may have come before it, so they still count.
     */
    private static int unbrokenChain(List<Row> rows, long window, boolean fixed) {
        int level = 1;
        long start = rows.get(0).micros();
        long allowed = window;
        for (Row row : rows.subList(1, rows.size())) {
            if (row.micros() - start > allowed) {
                break;
            } else if (row.meets(level)) {
                level++;
            } else if (fixed || Long.numberOfTrailingZeros(row.met()) < level) {
                allowed = row.micros() - start;
            }
        }
        return level;
    }

    /** How often the pattern matches, each time as early as it can after the last match. */
    private static long chains(List<Row> rows, List<Step> pattern) {
        if (pattern.stream().noneMatch(step -> step instanceof Event event && event.condition() > 0)) {
            return 0;
        }
        long[] seconds = rows.stream()
                .mapToLong(row -> Math.floorDiv(row.micros(), MICROS_PER_SECOND))
                .toArray();
        // For each place in the rows, where a match of the rest of the pattern from there ends; or -1.
        int[] ends = IntStream.rangeClosed(0, rows.size()).toArray();
        for (int i = pattern.size() - 1; i >= 0; i--) {
            ends = pattern.get(i) instanceof Gap gap
                    ? afterGap(seconds, gap, i > 0 && pattern.get(i - 1) instanceof Event, ends)
                    : afterEvent(rows, ((Event) pattern.get(i)).condition(), ends);
        }
        ends = afterGap(seconds, Gap.ANY, false, ends);
        long count = 0;
        for (int at = ends[0]; at >= 0; at = ends[at]) {
            count++;
        }
        return count;
    }

    private static int[] afterEvent(List<Row> rows, int condition, int[] rest) {
        return IntStream.range(0, rest.length)
                .map(at ->
                        at < rows.size() && (condition == 0 || rows.get(at).meets(condition - 1)) ? rest[at + 1] : -1)
                .toArray();
    }

    /** @param followsEvent whether its time counts from the row before. As in Doris, it is otherwise from its own. */
    private static int[] afterGap(long[] seconds, Gap gap, boolean followsEvent, int[] rest) {
        int count = seconds.length;
        int[] ends = new int[count + 1];
        ends[count] = gap.least() == 0 ? rest[count] : -1;
        int lateEnough = count;
        int matching = count;
        for (int at = count - 1; at >= 0; at--) {
            long since = seconds[followsEvent && at > 0 ? at - 1 : at];
            while (lateEnough > at && seconds[lateEnough - 1] - since >= gap.least()) {
                lateEnough--;
                matching = rest[lateEnough] >= 0 ? lateEnough : matching;
            }
            ends[at] = matching < count && seconds[matching] - since <= gap.most() ? rest[matching] : -1;
        }
        return ends;
    }
}
