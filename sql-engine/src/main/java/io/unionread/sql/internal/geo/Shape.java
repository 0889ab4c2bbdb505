package io.unionread.sql.internal.geo;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A valid shape on the Earth, which is taken for a sphere. Lengths are in metres. It is thread-safe. */
public final class Shape {
    public enum Kind {
        POINT,
        LINESTRING,
        POLYGON,
        MULTIPOLYGON,
        CIRCLE
    }

    static final double EARTH_RADIUS = 6_371_010;

    /** Checking and comparing shapes takes quadratic time, and a cancel does not reach it. */
    private static final int MAX_POSITIONS = 10_000;

    private final Kind kind;
    private final List<List<List<Position>>> parts;
    private final double radius;
    private final Supplier<Figure> onSphere;
    private final Supplier<Figure> onMap;

    private Shape(Kind kind, List<List<List<Position>>> parts, double radius) {
        this.kind = kind;
        this.parts = parts;
        this.radius = radius;
        List<List<Position>> paths = parts.stream().flatMap(List::stream).toList();
        boolean isArea = isArea(kind);
        this.onSphere = Suppliers.memoize(() -> new Figure(paths, isArea, Position::onSphere));
        this.onMap = Suppliers.memoize(() -> new Figure(paths, isArea, Position::onMap));
    }

    /** Null if there is no such circle. */
    public static @Nullable Shape circle(Position centre, double radius) {
        return centre.isValid() && radius >= 0 && Double.isFinite(radius)
                ? new Shape(Kind.CIRCLE, List.of(List.of(List.of(centre))), radius)
                : null;
    }

    /** Null if there is no such place. */
    public static @Nullable Shape point(Position position) {
        return position.isValid() ? new Shape(Kind.POINT, List.of(List.of(List.of(position))), 0) : null;
    }

    /**
     * Null unless the positions make a valid shape of a kind other than a circle.
     *
     * @param parts each polygon's rings, the outer one first; or the one path of a point or a line
     */
    static @Nullable Shape of(Kind kind, List<List<List<Position>>> parts) {
        if (parts.stream().flatMap(List::stream).mapToInt(List::size).sum() > MAX_POSITIONS) {
            throw new IllegalArgumentException(
                    "A shape has more than " + MAX_POSITIONS + " points. Simplify it, or split it.");
        } else if (kind == Kind.POINT) {
            List<Position> path = parts.get(0).get(0);
            return path.size() == 1 ? point(path.get(0)) : null;
        }
        List<Shape> shapes = new ArrayList<>();
        for (List<List<Position>> part : parts) {
            Shape shape = kind == Kind.LINESTRING ? line(part.get(0)) : polygon(part);
            if (shape == null || shapes.stream().anyMatch(shape::collidesWith)) {
                return null;
            }
            shapes.add(shape);
        }
        return new Shape(kind, shapes.stream().map(shape -> shape.parts.get(0)).toList(), 0);
    }

    private static @Nullable Shape line(List<Position> given) {
        List<Position> path = IntStream.range(0, given.size())
                .filter(i -> i == 0 || !given.get(i).equals(given.get(i - 1)))
                .mapToObj(given::get)
                .toList();
        Shape line = new Shape(Kind.LINESTRING, List.of(List.of(path)), 0);
        return path.size() > 1
                        && path.stream().allMatch(Position::isValid)
                        && line.onSphere().hasDefiniteArcs()
                ? line
                : null;
    }

    private static @Nullable Shape polygon(List<List<Position>> given) {
        List<List<Position>> rings = new ArrayList<>();
        for (List<Position> path : given) {
            List<Position> ring = ring(path);
            if (ring == null || (!rings.isEmpty() && !enclosed(rings.get(0)).contains(enclosed(ring)))) {
                return null;
            }
            rings.add(ring);
        }
        return rings.isEmpty() ? null : new Shape(Kind.POLYGON, List.of(rings), 0);
    }

    /** The closed path, counter-clockwise around the smaller of its sides. */
    private static @Nullable List<Position> ring(List<Position> given) {
        Shape line = line(given);
        if (line == null) {
            return null;
        }
        List<Position> path = line.parts.get(0).get(0);
        List<Position> corners = path.subList(0, path.size() - 1);
        if (corners.size() < 3
                || !path.get(0).equals(path.get(corners.size()))
                || Set.copyOf(corners).size() < corners.size()
                || line.onSphere().crossesItself()) {
            return null;
        }
        List<Position> ring = new ArrayList<>(line.onSphere().signedArea() < 0 ? Lists.reverse(corners) : corners);
        ring.add(ring.get(0));
        return ring;
    }

    private static Figure enclosed(List<Position> ring) {
        return new Figure(List.of(ring), true, Position::onSphere);
    }

    /** The polygons of a multipolygon may share only single points, on the sphere or else on the map. */
    private boolean collidesWith(Shape other) {
        return collide(onSphere(), other.onSphere()) && collide(onMap(), other.onMap());
    }

    private static boolean collide(Figure a, Figure b) {
        return a.overlaps(b) || a.sharesAnEdge(b);
    }

    private static boolean isArea(Kind kind) {
        return kind == Kind.POLYGON || kind == Kind.MULTIPOLYGON;
    }

    public boolean isArea() {
        return isArea(kind);
    }

    public Kind kind() {
        return kind;
    }

    /** A point's position, a circle's centre, or where another shape starts. */
    public Position start() {
        return parts.get(0).get(0).get(0);
    }

    /** The length of a line, or of all the boundaries of another shape. */
    public double length() {
        return kind == Kind.CIRCLE ? 2 * Math.PI * radius : onSphere().length() * EARTH_RADIUS;
    }

    public double area() {
        double area = 4 * Math.PI * Math.pow(Math.sin(Math.min(radius / EARTH_RADIUS, Math.PI) / 2), 2);
        if (isArea()) {
            for (List<List<Position>> rings : parts) {
                for (int i = 0; i < rings.size(); i++) {
                    area += (i == 0 ? 1 : -1) * enclosed(rings.get(i)).signedArea();
                }
            }
        }
        return area * EARTH_RADIUS * EARTH_RADIUS;
    }

    List<List<List<Position>>> parts() {
        return parts;
    }

    /** 0 unless it is a circle. */
    double radius() {
        return radius;
    }

    /** With great circles for edges. A circle is its centre. */
    Figure onSphere() {
        return onSphere.get();
    }

    /** With edges that are straight in longitude and latitude. */
    Figure onMap() {
        return onMap.get();
    }

    /** Whether an edge crosses the 180th meridian, where the map is cut. */
    boolean leavesTheMap() {
        return parts.stream()
                .flatMap(List::stream)
                .anyMatch(path -> IntStream.range(1, path.size())
                        .anyMatch(i -> Math.abs(path.get(i).longitude()
                                        - path.get(i - 1).longitude())
                                > 180));
    }
}
