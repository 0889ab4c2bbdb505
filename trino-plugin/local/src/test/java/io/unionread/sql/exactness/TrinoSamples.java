package io.unionread.sql.exactness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Sample values in Trino's dialect. Trino is asked which of its column's samples each value equals, so a sample's text is its
 * place among them, and no client has to decode a value.
 */
final class TrinoSamples {
    private TrinoSamples() {}

    static SampleType of(SampleType type) {
        return new SampleType(
                type.declaration(),
                type.samples().stream().map(sample -> of(type, sample)).toList());
    }

    static Sample of(SampleType type, Sample sample) {
        String literal = literal(type.declaration(), sample.value());
        return sample.value() == null
                ? sample
                : Sample.bare(sample.value(), "" + literals(type).indexOf(literal), literal);
    }

    /** SQL for the text of a column's value. */
    static String text(SampleType type, int column) {
        List<String> literals = literals(type);
        return IntStream.range(0, literals.size())
                .mapToObj(i -> "WHEN c%d IS NOT DISTINCT FROM CAST(%s AS %s) THEN %d"
                        .formatted(column, literals.get(i), name(type), i))
                .collect(Collectors.joining(" ", "CASE WHEN c" + column + " IS NULL THEN NULL ", " ELSE -1 END"));
    }

    private static String name(SampleType type) {
        return type.declaration()
                .replaceAll("STRING|CHAR\\(\\d+\\)", "varchar")
                .replaceAll("BYTES|BINARY\\(\\d+\\)", "varbinary")
                .replaceAll("TIMESTAMP_LTZ(\\(\\d\\))", "timestamp$1 with time zone")
                .replace("FLOAT", "real")
                .replace('<', '(')
                .replace('>', ')');
    }

    private static List<String> literals(SampleType type) {
        return type.samples().stream()
                .map(sample -> literal(type.declaration(), sample.value()))
                .toList();
    }

    private static String literal(String type, Object value) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Map<?, ?> map) {
            return "MAP(%s, %s)"
                    .formatted(
                            array(children(type).get(0), map.keySet()),
                            array(children(type).get(1), map.values()));
        } else if (value instanceof List<?> list) {
            List<String> children = children(type);
            return type.startsWith("ARRAY")
                    ? array(children.get(0), list)
                    : "ROW(%s, %s)"
                            .formatted(
                                    literal(children.get(0).substring(2), list.get(0)),
                                    literal(children.get(1).substring(2), list.get(1)));
        } else if (value instanceof String text) {
            return "from_utf8(" + literal(type, text.getBytes(UTF_8)) + ")";
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        } else if (value instanceof BigDecimal number) {
            return (type.startsWith("DECIMAL") ? "DECIMAL" : "BIGINT") + " '" + number.toPlainString() + "'";
        } else if (value instanceof Number) {
            return "CAST('%s' AS %s)".formatted(value, value instanceof Float ? "REAL" : "DOUBLE");
        } else if (value instanceof Boolean) {
            return value.toString();
        }
        String text = value.toString().replace('T', ' ').replace("Z", " UTC");
        return (value instanceof LocalDate ? "DATE" : value instanceof LocalTime ? "TIME" : "TIMESTAMP") + " '" + text
                + "'";
    }

    private static String array(String type, Collection<?> values) {
        return values.stream().map(value -> literal(type, value)).collect(Collectors.joining(", ", "ARRAY[", "]"));
    }

    /** What stands between a type's angle brackets, cut at its own comma. */
    private static List<String> children(String type) {
        String inner = type.substring(type.indexOf('<') + 1, type.length() - 1);
        int depth = 0;
        for (int i = 0; i < inner.length(); i++) {
            depth += "<(".indexOf(inner.charAt(i)) >= 0 ? 1 : ">)".indexOf(inner.charAt(i)) >= 0 ? -1 : 0;
            if (depth == 0 && inner.charAt(i) == ',') {
                return List.of(inner.substring(0, i), inner.substring(i + 2));
            }
        }
        return List.of(inner);
    }
}
