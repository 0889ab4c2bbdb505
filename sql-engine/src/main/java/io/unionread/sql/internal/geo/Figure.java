package io.unionread.sql.internal.geo;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A point, a line or an area on the sphere of radius 1, and how it lies to others. */
final class Figure {
    private enum Location {
        INSIDE,
        BOUNDARY,
        OUTSIDE
    }

    /** How far from an edge its two sides are probed. */
    private static final double STEP = 4 * Arc.TOLERANCE;

    private final boolean isArea;
    private final List<Vector> corners = new ArrayList<>();
    private final List<List<Arc>> paths = new ArrayList<>();
    private final List<Arc> arcs = new ArrayList<>();
    /** The angle from the first corner to the farthest. */
    private final double reach;

    /** @param isArea whether the paths are rings. A place is then inside if an odd number of them enclose it. */
    Figure(List<List<Position>> paths, boolean isArea, Function<Position, Vector> projection) {
        this.isArea = isArea;
        for (List<Position> path : paths) {
            List<Vector> places = path.stream().map(projection).toList();
            List<Arc> along = Arc.along(places);
            corners.addAll(places);
            arcs.addAll(along);
            this.paths.add(along);
        }
        reach = corners.stream().mapToDouble(corners.get(0)::angleTo).max().orElseThrow();
    }

    double length() {
        return arcs.stream().mapToDouble(Arc::length).sum();
    }

    /** Of the smaller side of a single ring. It is negative if the ring runs clockwise. */
    double signedArea() {
        return Math.IEEEremainder(sweep(arcs, corners.get(0)), 4 * Math.PI);
    }

    /** An arc between equal or opposite places has no direction. */
    boolean hasDefiniteArcs() {
        return arcs.stream().allMatch(arc -> arc.start().cross(arc.end()).length() > 1e-15);
    }

    boolean crossesItself() {
        return IntStream.range(0, arcs.size())
                .anyMatch(i -> arcs.subList(0, i).stream().anyMatch(arc -> arc.crossing(arcs.get(i)) != null));
    }

    boolean meets(Figure other) {
        return share(other, location -> location != Location.OUTSIDE);
    }

    boolean overlaps(Figure other) {
        return share(other, location -> location == Location.INSIDE);
    }

    boolean sharesAnEdge(Figure other) {
        return isNear(other) && pieces(other).anyMatch(piece -> other.locate(middle(piece)) == Location.BOUNDARY);
    }

    boolean contains(Figure other) {
        return overlaps(other)
                && probes(other)
                        .noneMatch(at -> other.locate(at) != Location.OUTSIDE && locate(at) == Location.OUTSIDE);
    }

    /** In radians. */
    double distance(Figure other) {
        return meets(other) ? 0 : Math.min(fromCorners(other), other.fromCorners(this));
    }

    private double fromCorners(Figure other) {
        return other.corners.stream()
                .mapToDouble(corner -> arcs.stream()
                        .mapToDouble(arc -> arc.distance(corner))
                        .min()
                        .orElseGet(() -> corners.get(0).angleTo(corner)))
                .min()
                .orElseThrow();
    }

    private boolean share(Figure other, Predicate<Location> counts) {
        // The smaller figure rules most probes out cheaply.
        return other.arcs.size() > arcs.size()
                ? other.share(this, counts)
                : isNear(other)
                        && probes(other).anyMatch(at -> counts.test(other.locate(at)) && counts.test(locate(at)));
    }

    /** A figure lies within its reach, if that is less than a hemisphere. */
    private boolean isNear(Figure other) {
        return Math.max(reach, other.reach) >= Math.PI / 2
                || corners.get(0).angleTo(other.corners.get(0)) <= reach + other.reach + STEP;
    }

    /** A place in each of the points, edges and faces into which the two figures cut the other one. */
    private Stream<Vector> probes(Figure other) {
        return other.arcs.isEmpty() ? other.corners.stream() : Stream.concat(other.ownProbes(this), ownProbes(other));
    }

    private Stream<Vector> ownProbes(Figure other) {
        return Stream.concat(corners.stream(), pieces(other).flatMap(piece -> {
            Vector middle = middle(piece);
            Vector step = piece.left().times(STEP);
            return isArea
                    ? Stream.of(piece.start(), middle, middle.plus(step), middle.minus(step))
                    : Stream.of(piece.start(), middle);
        }));
    }

    /** The arcs, cut wherever they meet the other figure's. */
    private Stream<Arc> pieces(Figure other) {
        return arcs.stream().flatMap(arc -> {
            List<Vector> cuts = new ArrayList<>(List.of(arc.start(), arc.end()));
            other.corners.stream().filter(arc::passes).forEach(cuts::add);
            for (Arc across : other.arcs) {
                Vector crossing = arc.crossing(across);
                if (crossing != null) {
                    cuts.add(crossing);
                }
            }
            cuts.sort(Comparator.comparingDouble(arc.start()::angleTo));
            return IntStream.range(1, cuts.size())
                    .mapToObj(i -> new Arc(cuts.get(i - 1), cuts.get(i), arc.left()))
                    .filter(piece -> piece.length() > STEP);
        });
    }

    private static Vector middle(Arc arc) {
        return arc.start().plus(arc.end()).unit();
    }

    private Location locate(Vector place) {
        if (arcs.isEmpty()) {
            return isAt(corners.get(0), place) ? Location.INSIDE : Location.OUTSIDE;
        } else if (arcs.stream().anyMatch(arc -> arc.passes(place))) {
            // A line's boundary is its two ends, unless it is closed.
            return isArea || isAt(corners.get(0), place) != isAt(corners.get(corners.size() - 1), place)
                    ? Location.BOUNDARY
                    : Location.INSIDE;
        } else if (!isArea) {
            return Location.OUTSIDE;
        }
        // Swept from the opposite of a place that it encloses, a ring gives the area of its larger side.
        long enclosing = paths.stream()
                .filter(ring -> Math.abs(sweep(ring, place.times(-1))) > 2 * Math.PI)
                .count();
        return enclosing % 2 == 1 ? Location.INSIDE : Location.OUTSIDE;
    }

    private static boolean isAt(Vector corner, Vector place) {
        return corner.minus(place).length() <= Arc.TOLERANCE;
    }

    private static double sweep(List<Arc> ring, Vector apex) {
        double area = 0;
        for (Arc arc : ring) {
            area += arc.areaWith(apex);
        }
        return area;
    }
}
