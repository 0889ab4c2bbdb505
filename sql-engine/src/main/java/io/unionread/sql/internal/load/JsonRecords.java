package io.unionread.sql.internal.load;

import static io.unionread.sql.internal.load.LoadOptions.invalid;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.collect.Lists;
import io.unionread.sql.internal.duckdb.SqlText;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file of JSON objects: one on each line, or all in an array. Its columns are the keys of them all. */
final class JsonRecords implements Records {
    private static final int MAX_KEYS = 2000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(MAX_LENGTH).build())
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    /** Takes the parser at the start of an object, and leaves it at the end. It says whether to go on. */
    private interface ObjectVisitor {
        boolean object(JsonParser in, long line) throws IOException;
    }

    private final Upload file;
    private final LoadContext context;
    private final long rows;
    private final List<String> names = new ArrayList<>();

    /** Of each spelling of a key. */
    private final Map<String, Integer> positions = new HashMap<>();

    /** @param rows how many are looked at for keys, and may be visited */
    JsonRecords(Upload file, long rows, LoadContext context) throws IOException {
        this.context = context;
        this.rows = rows;
        this.file = file;
        Map<String, Integer> byKey = new HashMap<>();
        read((in, line) -> {
            context.advance(1);
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (!positions.containsKey(name)) {
                    positions.put(
                            name, byKey.computeIfAbsent(name.strip().toLowerCase(Locale.ROOT), any -> byKey.size()));
                    if (byKey.size() > names.size()) {
                        names.add(name);
                    }
                    if (positions.size() > MAX_KEYS) {
                        throw invalid(
                                "The objects up to line %d have more than %d different keys. Put those that vary into one value.",
                                line, MAX_KEYS);
                    }
                }
                in.nextToken();
                in.skipChildren();
            }
            return true;
        });
    }

    private void read(ObjectVisitor visitor) throws IOException {
        try (JsonParser in = JSON.createParser(file.path().toFile())) {
            long left = rows;
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                long line = in.currentTokenLocation().getLineNr();
                if (token.isScalarValue()
                        || (token == JsonToken.START_ARRAY
                                && !in.getParsingContext().getParent().inRoot())) {
                    throw invalid("Line %d holds no JSON object. Write each row as {\"column\": value, ...}.", line);
                } else if (token == JsonToken.START_OBJECT && (!visitor.object(in, line) || --left == 0)) {
                    return;
                }
            }
        } catch (JsonProcessingException e) {
            throw invalid(
                    "The JSON is not valid%s: %s. Correct it there.",
                    e.getLocation() == null
                            ? ""
                            : " at line " + e.getLocation().getLineNr() + ", column "
                                    + e.getLocation().getColumnNr(),
                    e.getOriginalMessage().replaceFirst("(?s)(: was expecting| \\(start marker| \\(for ).*", ""));
        }
    }

    @Override
    public List<String> names() {
        return Lists.transform(names, String::strip);
    }

    @Override
    public void forEach(Visitor visitor) throws IOException {
        read((in, line) -> {
            @Nullable Cell[] cells = new Cell[names.size()];
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                int position = requireNonNull(positions.get(name));
                if (cells[position] != null) {
                    throw invalid("The object at line %d has the key '%s' twice. Remove one.", line, name);
                }
                JsonToken token = in.nextToken();
                cells[position] = token == JsonToken.VALUE_NULL
                        ? null
                        : token.isScalarValue()
                                ? new Cell(
                                        in.getText(),
                                        token == JsonToken.VALUE_STRING ? Cell.Kind.STRING : Cell.Kind.LITERAL,
                                        line)
                                : new Cell(nested(in), Cell.Kind.NESTED, line);
            }
            return visitor.row(line, Arrays.asList(cells));
        });
    }

    private static String nested(JsonParser in) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            int depth = 0;
            do {
                JsonToken token = depth == 0 ? in.currentToken() : in.nextToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                out.copyCurrentEventExact(in);
            } while (depth > 0);
        }
        return text.toString();
    }

    @Override
    public @Nullable String reader(List<LoadedColumn> columns) {
        // DuckDB reads a fraction as a DOUBLE.
        if (positions.size() > names.size()
                || names.contains("")
                || columns.stream()
                        .anyMatch(column -> column.type().is(SqlType.Kind.DECIMAL)
                                && column.type().precision() > 15)) {
            return null;
        }
        // Only for columns that it has found itself does DuckDB fail at a key that is none of them.
        String call =
                "read_json(%s, format = 'newline_delimited', records = true, hive_partitioning = false, sample_size = %d, maximum_depth = 1, map_inference_threshold = -1, field_appearance_threshold = 0)"
                        .formatted(SqlText.file(file.path().toString()), rows);
        return Lists.transform(context.describe(call, file.path()), SqlColumn::name)
                        .equals(names)
                ? call + " f("
                        + IntStream.range(0, names.size())
                                .mapToObj(i -> "c" + i)
                                .collect(Collectors.joining(", ")) + ")"
                : null;
    }

    @Override
    public String cell(String column, LoadedColumn target) {
        String json = "CAST(" + column + " AS VARCHAR)";
        if (!target.given().isText()) {
            // With an escape, or a character of several bytes, it is no plain number or date anyway.
            return "CASE WHEN starts_with(%s, '\"') THEN substring(%1$s, 2, strlen(%1$s) - 2) ELSE %1$s END"
                    .formatted(json);
        }
        return target.type().isDocument()
                ? json
                : "CASE WHEN NOT starts_with(%s, '\"') THEN %3$s WHEN contains(%1$s, '\\') THEN %s ->> '$' ELSE substring(%1$s, 2, length(%1$s) - 2) END"
                        .formatted(
                                json,
                                column,
                                target.holdsText()
                                        ? "if(regexp_matches(" + json + ", '[0-9][.e]'), error('not plain'), " + json
                                                + ")"
                                        : json);
    }

    @Override
    public boolean suggestsDecimalCommas() {
        return false;
    }
}
