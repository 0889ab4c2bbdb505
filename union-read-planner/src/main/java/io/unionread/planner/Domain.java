package io.unionread.planner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column that a query can use: those in any of the ranges, and perhaps NULL.
 *
 * <p>A value is a {@code Boolean}; a {@code Long} for every integer type; a {@code Double} for FLOAT and DOUBLE; a
 * {@code BigDecimal}; a {@code String}, ordered by code point; lower-case hex text for binary types; a
 * {@code LocalDate}, {@code LocalTime} or {@code LocalDateTime}; or an {@code Instant} for TIMESTAMP_LTZ.
 */
public record Domain(List<Range> ranges, boolean nullAllowed) {
    public static final Domain ALL = new Domain(List.of(Range.ALL), true);
    public static final Domain NOT_NULL = new Domain(List.of(Range.ALL), false);
    public static final Domain ONLY_NULL = new Domain(List.of(), true);

    public Domain {
        ranges = ranges.stream().filter(range -> !range.isEmpty()).toList();
    }

    public static Domain of(Range range) {
        return new Domain(List.of(range), false);
    }

    public static Domain anyOf(Collection<?> values) {
        return new Domain(values.stream().map(Range::equalTo).toList(), false);
    }

    public Domain and(Domain other) {
        List<Range> theirs = other.disjointRanges();
        List<Range> both = new ArrayList<>();
        for (Range mine : ranges) {
            for (int i = firstNotBelow(theirs, mine); i < theirs.size() && !mine.liesBelow(theirs.get(i)); i++) {
                both.add(mine.and(theirs.get(i)));
            }
        }
        return new Domain(both, nullAllowed && other.nullAllowed);
    }

    public Domain or(Domain other) {
        return new Domain(
                Stream.concat(ranges.stream(), other.ranges.stream()).toList(), nullAllowed || other.nullAllowed);
    }

    public boolean admits(@Nullable Object value) {
        return value == null ? nullAllowed : ranges.stream().anyMatch(range -> range.contains(value));
    }

    /** {@link #admits} for many values. It sorts the ranges once, and then searches them. */
    public Predicate<@Nullable Object> tester() {
        List<Range> sorted = disjointRanges();
        return value -> {
            if (value == null) {
                return nullAllowed;
            }
            int at = firstNotBelow(sorted, Range.equalTo(value));
            return at < sorted.size() && sorted.get(at).contains(value);
        };
    }

    /** The same values in ascending ranges that do not overlap. */
    private List<Range> disjointRanges() {
        List<Range> disjoint = new ArrayList<>();
        for (Range range : ranges.stream().sorted(Range::compareStarts).toList()) {
            int last = disjoint.size() - 1;
            if (last < 0 || disjoint.get(last).liesBelow(range)) {
                disjoint.add(range);
            } else {
                disjoint.set(last, disjoint.get(last).extendedTo(range));
            }
        }
        return disjoint;
    }

    private static int firstNotBelow(List<Range> disjoint, Range wanted) {
        int from = 0;
        int to = disjoint.size();
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (disjoint.get(middle).liesBelow(wanted)) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return from;
    }

    /** The values one by one, if the domain is just a list of them. */
    public Optional<List<Object>> points() {
        if (nullAllowed || !ranges.stream().allMatch(Range::isPoint)) {
            return Optional.empty();
        }
        return Optional.of(ranges.stream().map(Range::low).toList());
    }

    @Override
    public String toString() {
        int shown = 5;
        String values = Stream.concat(
                        ranges.stream().limit(shown).map(Range::toString),
                        Stream.ofNullable(nullAllowed ? "NULL" : null))
                .collect(Collectors.joining(", "));
        return "{" + values + (ranges.size() > shown ? " and " + (ranges.size() - shown) + " more}" : "}");
    }
}
