package io.unionread.sql.internal.geo;

import com.google.common.base.Enums;
import io.unionread.sql.internal.geo.Shape.Kind;
import io.unionread.sql.type.FloatText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes well-known text (WKT), with Doris's {@code CIRCLE ((x y), radius)}. */
public final class ShapeText {
    private static final Pattern WORD = Pattern.compile("[A-Za-z]++");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final MathContext SHOWN_DIGITS = new MathContext(15);

    private final String text;
    private int at;
    private boolean malformed;

    private ShapeText(String text) {
        this.text = text;
    }

    /** Null if the text is no valid shape. */
    public static @Nullable Shape parse(String text) {
        return new ShapeText(text.strip()).shape();
    }

    /** With every digit. This is the value of a shape in SQL. */
    public static String exact(Shape shape) {
        return write(shape, FloatText::of);
    }

    /** With the 15 digits that Doris shows. */
    public static String shown(Shape shape) {
        return write(
                shape,
                number ->
                        FloatText.of(new BigDecimal(number).round(SHOWN_DIGITS).doubleValue()));
    }

    private static String write(Shape shape, DoubleFunction<String> number) {
        Function<List<Position>, String> path =
                positions -> joined(positions, at -> number.apply(at.longitude()) + " " + number.apply(at.latitude()));
        List<List<Position>> first = shape.parts().get(0);
        return shape.kind() + " "
                + switch (shape.kind()) {
                    case POINT, LINESTRING -> path.apply(first.get(0));
                    case POLYGON -> joined(first, path);
                    case MULTIPOLYGON -> joined(shape.parts(), rings -> joined(rings, path));
                    case CIRCLE -> "(" + path.apply(first.get(0)) + ", " + number.apply(shape.radius()) + ")";
                };
    }

    private static <T> String joined(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", ", "(", ")"));
    }

    private @Nullable Shape shape() {
        Kind kind = Enums.getIfPresent(Kind.class, token(WORD).toUpperCase(Locale.ROOT))
                .orNull();
        if (kind == null) {
            return null;
        } else if (kind == Kind.CIRCLE) {
            expect('(');
            List<Position> centre = path();
            expect(',');
            double radius = number();
            expect(')');
            return isComplete() && centre.size() == 1 ? Shape.circle(centre.get(0), radius) : null;
        }
        List<List<List<Position>>> parts = switch (kind) {
            case MULTIPOLYGON -> list(() -> list(this::path));
            case POLYGON -> List.of(list(this::path));
            default -> List.of(List.of(path()));
        };
        return isComplete() ? Shape.of(kind, parts) : null;
    }

    private boolean isComplete() {
        return !malformed && at == text.length();
    }

    private List<Position> path() {
        return list(() -> new Position(number(), number()));
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        expect('(');
        do {
            items.add(item.get());
        } while (!malformed && accept(','));
        expect(')');
        return items;
    }

    private double number() {
        String digits = token(NUMBER);
        // Adding zero makes -0 equal to 0.
        return digits.isEmpty() ? 0 : Double.parseDouble(digits) + 0.0;
    }

    private String token(Pattern form) {
        skipSpace();
        Matcher match = form.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            malformed = true;
            return "";
        }
        at = match.end();
        return match.group();
    }

    private void expect(char mark) {
        malformed |= !accept(mark);
    }

    private boolean accept(char mark) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == mark;
        at += found ? 1 : 0;
        return found;
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }
}
