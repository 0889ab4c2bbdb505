package io.unionread.sql.internal.geo;

import org.jspecify.annotations.Nullable;

/** A place on the Earth, in degrees. */
public record Position(double longitude, double latitude) {
    /** What a degree measures on the {@linkplain #onMap map}, in radians at its centre. */
    private static final double MAP_DEGREE = 1e-3;

    boolean isValid() {
        return Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90;
    }

    Vector onSphere() {
        double east = Math.toRadians(longitude);
        double north = Math.toRadians(latitude);
        return new Vector(Math.cos(east) * Math.cos(north), Math.sin(east) * Math.cos(north), Math.sin(north));
    }

    /** On a flat map that is projected from the sphere's centre, so that its straight lines become great circles. */
    Vector onMap() {
        return new Vector(1, longitude * MAP_DEGREE, latitude * MAP_DEGREE).unit();
    }

    /** Clockwise from the way to one place to the way to another, in radians. Null if either way is not unique. */
    public @Nullable Double turn(Position from, Position to) {
        Double start = azimuth(from);
        Double end = azimuth(to);
        return start == null || end == null ? null : (Double) positive(end - start);
    }

    /** Clockwise from north, in radians. Null for this place and for its opposite. */
    public @Nullable Double azimuth(Position to) {
        if (onSphere().cross(to.onSphere()).length() < 1e-15) {
            return null;
        }
        double east = Math.toRadians(to.longitude - longitude);
        double here = Math.toRadians(latitude);
        double there = Math.toRadians(to.latitude);
        return positive(Math.atan2(
                Math.sin(east) * Math.cos(there),
                Math.sin(there - here) + 2 * Math.sin(here) * Math.cos(there) * Math.pow(Math.sin(east / 2), 2)));
    }

    private static double positive(double angle) {
        return angle < 0 ? angle + 2 * Math.PI : angle;
    }
}
