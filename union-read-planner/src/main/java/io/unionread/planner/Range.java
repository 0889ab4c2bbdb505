package io.unionread.planner;

import org.jspecify.annotations.Nullable;

/** An interval of the values that {@link Domain} describes. A null bound is open. */
public record Range(
        @Nullable Object low,
        boolean lowInclusive,
        @Nullable Object high,
        boolean highInclusive) {
    public static final Range ALL = new Range(null, false, null, false);

    public static Range equalTo(Object value) {
        return new Range(value, true, value, true);
    }

    public static Range above(Object value, boolean inclusive) {
        return new Range(value, inclusive, null, false);
    }

    public static Range below(Object value, boolean inclusive) {
        return new Range(null, false, value, inclusive);
    }

    public boolean isPoint() {
        return low != null && high != null && lowInclusive && highInclusive && compare(low, high) == 0;
    }

    boolean isEmpty() {
        return low != null && high != null && !precedes(low, high, lowInclusive && highInclusive);
    }

    boolean contains(Object value) {
        return (low == null || precedes(low, value, lowInclusive))
                && (high == null || precedes(value, high, highInclusive));
    }

    Range and(Range other) {
        Range start = low == null || (other.low != null && precedes(low, other.low, lowInclusive)) ? other : this;
        Range end = high == null || (other.high != null && precedes(other.high, high, highInclusive)) ? other : this;
        return new Range(start.low, start.lowInclusive, end.high, end.highInclusive);
    }

    /** Whether all its values are below all of the other's. */
    boolean liesBelow(Range other) {
        return high != null && other.low != null && precedes(high, other.low, !(highInclusive && other.lowInclusive));
    }

    /** The order of their least values. */
    int compareStarts(Range other) {
        if (low == null || other.low == null) {
            return Boolean.compare(low != null, other.low != null);
        }
        int order = compare(low, other.low);
        return order != 0 ? order : Boolean.compare(other.lowInclusive, lowInclusive);
    }

    /** From its own start to the later of the two ends. */
    Range extendedTo(Range other) {
        boolean endsLater = high != null && (other.high == null || precedes(high, other.high, other.highInclusive));
        return endsLater ? new Range(low, lowInclusive, other.high, other.highInclusive) : this;
    }

    private static boolean precedes(Object a, Object b, boolean orEqual) {
        int order = compare(a, b);
        return order < 0 || (orEqual && order == 0);
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object a, Object b) {
        if (a.getClass() != b.getClass()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "A filter compares a %s with a %s. Give each value in the Java class that Domain lists for its column."
                            .formatted(
                                    a.getClass().getSimpleName(), b.getClass().getSimpleName()));
        }
        if (a instanceof String text) {
            return compareText(text, (String) b);
        }
        if (a instanceof Double number) {
            // Adding zero turns -0.0 into 0.0, which SQL holds equal.
            return Double.compare(number + 0.0, (Double) b + 0.0);
        }
        return ((Comparable<Object>) a).compareTo(b);
    }

    /** UTF-8 order. {@link String#compareTo} puts characters outside the BMP before U+E000. */
    private static int compareText(String a, String b) {
        int at = 0;
        while (at < a.length() && at < b.length()) {
            int point = a.codePointAt(at);
            if (point != b.codePointAt(at)) {
                return Integer.compare(point, b.codePointAt(at));
            }
            at += Character.charCount(point);
        }
        return Integer.compare(a.length(), b.length());
    }

    @Override
    public String toString() {
        if (isPoint()) {
            return String.valueOf(low);
        }
        return (low == null ? "(*" : (lowInclusive ? "[" : "(") + low) + ".."
                + (high == null ? "*)" : high + (highInclusive ? "]" : ")"));
    }
}
