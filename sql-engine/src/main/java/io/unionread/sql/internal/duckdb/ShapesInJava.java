package io.unionread.sql.internal.duckdb;

import static io.unionread.sql.internal.duckdb.TextInJava.add;
import static io.unionread.sql.internal.duckdb.TextInJava.text;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.sql.internal.geo.Position;
import io.unionread.sql.internal.geo.Relations;
import io.unionread.sql.internal.geo.Shape;
import io.unionread.sql.internal.geo.ShapeBinary;
import io.unionread.sql.internal.geo.ShapeText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions of shapes, which come and go as text. They give NULL for a text that is no valid shape. */
final class ShapesInJava {
    /** Reading a polygon checks it, and the same few are usually compared with every row. */
    private static final Cache<String, Shape> POLYGONS = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(1 << 20)
            .<String, Shape>weigher((text, shape) -> text.length() + 100)
            .build();

    private ShapesInJava() {}

    static void register(Connection duckDb) throws SQLException {
        // The haversine formula, in radians.
        DuckDb.run(
                duckDb,
                "CREATE MACRO sphere_angle(x1, y1, x2, y2) AS CASE WHEN abs(x1) <= 180 AND abs(x2) <= 180"
                        + " AND abs(y1) <= 90 AND abs(y2) <= 90 THEN 2 * asin(sqrt(least(1,"
                        + " pow(sin((radians(y2) - radians(y1)) / 2), 2)"
                        + " + pow(sin((radians(x2) - radians(x1)) / 2), 2) * cos(radians(y1)) * cos(radians(y2))))) END");
        add(duckDb, "shape_point", "tdd", a -> value(Shape.point(position(a))));
        add(duckDb, "shape_circle", "tddd", a -> value(Shape.circle(position(a), (double) a[2])));
        add(duckDb, "shape_from_binary", "tt", a -> value(ShapeBinary.parse(text(a[0]))));
        ofShapes(duckDb, "shape_from_text", "tt", of -> value(of.get(0)));
        ofShapes(duckDb, "shape_text", "tt", of -> ShapeText.shown(of.get(0)));
        ofShapes(duckDb, "shape_binary", "tt", of -> ShapeBinary.write(of.get(0)));
        ofShapes(duckDb, "shape_kind", "tt", of -> of.get(0).kind().name());
        ofShapes(duckDb, "shape_length", "dt", of -> of.get(0).length());
        ofShapes(duckDb, "shape_area", "dt", of -> of.get(0).area());
        ofShapes(duckDb, "shape_distance", "dtt", of -> Relations.distance(of.get(0), of.get(1)));
        relation(duckDb, "shape_contains", Relations::contains);
        relation(duckDb, "shape_intersects", Relations::intersects);
        relation(duckDb, "shape_touches", Relations::touches);
        ofPoints(duckDb, "point_longitude", "dt", of -> of.get(0).longitude());
        ofPoints(duckDb, "point_latitude", "dt", of -> of.get(0).latitude());
        ofPoints(duckDb, "point_azimuth", "dtt", of -> of.get(0).azimuth(of.get(1)));
        ofPoints(duckDb, "point_turn", "dttt", of -> of.get(1).turn(of.get(0), of.get(2)));
    }

    private static void relation(Connection duckDb, String name, BiPredicate<Shape, Shape> holds) throws SQLException {
        ofShapes(duckDb, name, "ltt", of -> holds.test(of.get(0), of.get(1)) ? 1L : 0L);
    }

    private static void ofPoints(
            Connection duckDb, String name, String types, Function<List<Position>, @Nullable Object> body)
            throws SQLException {
        ofShapes(
                duckDb,
                name,
                types,
                shapes -> shapes.stream().allMatch(shape -> shape.kind() == Shape.Kind.POINT)
                        ? body.apply(shapes.stream().map(Shape::start).toList())
                        : null);
    }

    private static void ofShapes(
            Connection duckDb, String name, String types, Function<List<Shape>, @Nullable Object> body)
            throws SQLException {
        add(duckDb, name, types, arguments -> {
            List<Shape> shapes = new ArrayList<>();
            for (Object argument : arguments) {
                Shape shape = shape(text(argument));
                if (shape == null) {
                    return null;
                }
                shapes.add(shape);
            }
            return body.apply(shapes);
        });
    }

    private static @Nullable Shape shape(String text) {
        Shape shape = POLYGONS.getIfPresent(text);
        if (shape == null) {
            shape = ShapeText.parse(text);
            if (shape != null && shape.isArea()) {
                POLYGONS.put(text, shape);
            }
        }
        return shape;
    }

    private static Position position(Object[] arguments) {
        return new Position((double) arguments[0], (double) arguments[1]);
    }

    private static @Nullable String value(@Nullable Shape shape) {
        return shape == null ? null : ShapeText.exact(shape);
    }
}
