package io.unionread.sql.internal.geo;

import io.unionread.sql.internal.geo.Shape.Kind;

/** How two shapes lie to each other. As in Doris, some pairs are compared on the sphere, and others on a flat map. */
public final class Relations {
    private static final double TOLERANCE_METRES = Arc.TOLERANCE * Shape.EARTH_RADIUS;

    private Relations() {}

    /** Only a polygon contains anything but a circle, and a circle contains only points. */
    public static boolean contains(Shape outer, Shape inner) {
        return outer.kind() == Kind.CIRCLE
                ? inner.kind() == Kind.POINT && gap(outer, inner) <= 0
                : outer.isArea()
                        && inner.kind() != Kind.CIRCLE
                        && outer.onSphere().contains(inner.onSphere());
    }

    public static boolean intersects(Shape a, Shape b) {
        if (hasCircle(a, b)) {
            return gap(a, b) <= TOLERANCE_METRES;
        } else if (a.leavesTheMap() || b.leavesTheMap()) {
            return a.onSphere().meets(b.onSphere());
        } else if (areComparedOnMap(a, b)) {
            return a.onMap().meets(b.onMap());
        }
        return a.onSphere().meets(b.onSphere())
                || (a.onMap().meets(b.onMap()) && !a.onMap().overlaps(b.onMap()));
    }

    /** Whether they meet, but their insides do not. */
    public static boolean touches(Shape a, Shape b) {
        if (hasCircle(a, b)) {
            return Math.abs(gap(a, b)) <= TOLERANCE_METRES;
        }
        boolean flat = areComparedOnMap(a, b) && !a.leavesTheMap() && !b.leavesTheMap();
        return intersects(a, b)
                && !(flat ? a.onMap().overlaps(b.onMap()) : a.onSphere().overlaps(b.onSphere()));
    }

    /** In metres. */
    public static double distance(Shape a, Shape b) {
        return Math.max(0, gap(a, b));
    }

    /** Negative where a circle reaches into the other shape. */
    private static double gap(Shape a, Shape b) {
        return a.onSphere().distance(b.onSphere()) * Shape.EARTH_RADIUS - a.radius() - b.radius();
    }

    private static boolean hasCircle(Shape a, Shape b) {
        return a.kind() == Kind.CIRCLE || b.kind() == Kind.CIRCLE;
    }

    private static boolean areComparedOnMap(Shape a, Shape b) {
        return a.kind() == Kind.POINT || b.kind() == Kind.POINT || !(a.isArea() || b.isArea());
    }
}
