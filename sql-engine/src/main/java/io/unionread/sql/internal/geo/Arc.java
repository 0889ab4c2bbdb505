package io.unionread.sql.internal.geo;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shortest way between two places on the sphere.
 *
 * @param left the pole of its great circle
 */
record Arc(Vector start, Vector end, Vector left) {
    /** Places that are closer than this many radians, or 6 mm on the Earth, coincide. */
    static final double TOLERANCE = 1e-9;

    static List<Arc> along(List<Vector> path) {
        return IntStream.range(1, path.size())
                .mapToObj(i -> between(path.get(i - 1), path.get(i)))
                .toList();
    }

    private static Arc between(Vector start, Vector end) {
        return new Arc(start, end, start.cross(end.minus(start)).unit());
    }

    double length() {
        return start.angleTo(end);
    }

    /** In radians. */
    double distance(Vector place) {
        return isBeside(place)
                ? Math.asin(Math.min(1, Math.abs(side(place))))
                : Math.min(start.angleTo(place), end.angleTo(place));
    }

    boolean passes(Vector place) {
        return Math.abs(side(place)) <= TOLERANCE && distance(place) <= TOLERANCE;
    }

    /** Where each passes from one side of the other to the other side, or null. */
    @Nullable
    Vector crossing(Arc other) {
        if (!separates(other) || !other.separates(this)) {
            return null;
        }
        Vector place = start.times(Math.abs(other.side(end)))
                .plus(end.times(Math.abs(other.side(start))))
                .unit();
        return other.isBeside(place) ? place : null;
    }

    /** The area of the triangle that it makes with a place, which is negative if the place is on its right. */
    double areaWith(Vector apex) {
        // Both differences are exact where the corners are close to the apex, or to its opposite.
        Vector origin = apex.dot(start) > 0 ? apex : apex.times(-1);
        return 2
                * Math.atan2(
                        apex.dot(start.minus(origin).cross(end.minus(origin))),
                        apex.plus(start).dot(apex.plus(end)));
    }

    private double side(Vector place) {
        return left.dot(place);
    }

    private boolean separates(Arc other) {
        double first = side(other.start);
        double second = side(other.end);
        return Math.min(first, second) < -TOLERANCE && Math.max(first, second) > TOLERANCE;
    }

    /** Whether the nearest place of the great circle belongs to the arc. */
    private boolean isBeside(Vector place) {
        return left.cross(start).dot(place) >= 0 && end.cross(left).dot(place) >= 0;
    }
}
