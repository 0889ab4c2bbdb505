package io.unionread.sql.internal.geo;

import io.unionread.sql.internal.geo.Shape.Kind;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the well-known binary (WKB) of a point, a line or a polygon, as Doris does: in hexadecimal digits. */
public final class ShapeBinary {
    /** In the order of their codes, from 1. */
    private static final List<Kind> KINDS = List.of(Kind.POINT, Kind.LINESTRING, Kind.POLYGON);

    /** PostGIS's flag for the number of a coordinate system after the code. */
    private static final int HAS_SYSTEM = 0x2000_0000;

    private static final Pattern DIGITS = Pattern.compile("(?:\\\\?x)?(\\p{XDigit}++)");

    private ShapeBinary() {}

    /** Null for another kind of shape. */
    public static @Nullable String write(Shape shape) {
        Kind kind = shape.kind();
        if (!KINDS.contains(kind)) {
            return null;
        }
        List<List<Position>> paths = shape.parts().get(0);
        int room = paths.stream()
                .mapToInt(path -> Integer.BYTES + path.size() * 2 * Double.BYTES)
                .sum();
        ByteBuffer out = ByteBuffer.allocate(1 + 2 * Integer.BYTES + room).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) 1).putInt(KINDS.indexOf(kind) + 1);
        if (kind == Kind.POLYGON) {
            out.putInt(paths.size());
        }
        for (List<Position> path : paths) {
            if (kind != Kind.POINT) {
                out.putInt(path.size());
            }
            path.forEach(at -> out.putDouble(at.longitude()).putDouble(at.latitude()));
        }
        return "\\x" + HexFormat.of().formatHex(out.array(), 0, out.position());
    }

    /** Null if the text is no valid shape. */
    public static @Nullable Shape parse(String text) {
        Matcher digits = DIGITS.matcher(text);
        if (!digits.matches() || digits.group(1).length() % 2 != 0) {
            return null;
        }
        try {
            return read(ByteBuffer.wrap(HexFormat.of().parseHex(digits.group(1))));
        } catch (BufferUnderflowException e) {
            return null;
        }
    }

    private static @Nullable Shape read(ByteBuffer in) {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int code = in.getInt();
        if ((code & HAS_SYSTEM) != 0) {
            in.getInt();
            code ^= HAS_SYSTEM;
        }
        if (code < 1 || code > KINDS.size()) {
            return null;
        }
        Kind kind = KINDS.get(code - 1);
        Supplier<Position> position = () -> new Position(in.getDouble(), in.getDouble());
        List<List<Position>> paths = switch (kind) {
            case POINT -> List.of(List.of(position.get()));
            case LINESTRING -> List.of(counted(in, position));
            default -> counted(in, () -> counted(in, position));
        };
        return Shape.of(kind, List.of(paths));
    }

    private static <T> List<T> counted(ByteBuffer in, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }
}
