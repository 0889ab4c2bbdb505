package io.unionread.sql.internal.load;

import static io.unionread.sql.internal.load.LoadOptions.invalid;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.duckdb.DuckSql;
import io.unionread.sql.internal.duckdb.SqlText;
import io.unionread.sql.internal.execution.FileRows;
import io.unionread.sql.internal.execution.Source;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A CSV or JSON file. A large one is first left to DuckDB, with the types that its first rows suggest, and that fails
 * at any value that is not plainly spelled. Otherwise it is read here, where lines are known, and written again.
 */
public final class TextFile implements LoadedFile {
    static final int SAMPLE_ROWS = 5000;

    private static final Set<ErrorKind> FINAL = Set.of(
            ErrorKind.CANCELLED,
            ErrorKind.TIMEOUT,
            ErrorKind.SYNTAX,
            ErrorKind.UNKNOWN_COLUMN,
            ErrorKind.UNKNOWN_FUNCTION);

    private final Upload file;
    private final LoadOptions options;
    private final LoadContext context;
    private Records records;

    private record Survey(List<LoadedColumn> columns, List<String> warnings, long rows) {}

    /** @param expected see {@link CsvRecords} */
    public TextFile(Upload file, LoadOptions options, List<String> expected, LoadContext context) throws IOException {
        this.file = file;
        this.options = options;
        this.context = context;
        this.records = options.format() == LoadOptions.Format.JSON
                ? new JsonRecords(file, SAMPLE_ROWS, context)
                : new CsvRecords(file, options, expected, context::warn);
    }

    @Override
    public <T> T load(Function<List<String>, List<Target>> match, BiFunction<List<SqlColumn>, Source, T> stage)
            throws IOException {
        try {
            List<Target> targets = match.apply(records.names());
            Survey sample = survey(targets, SAMPLE_ROWS);
            String reader =
                    sample.rows() < SAMPLE_ROWS || !sample.columns().stream().allMatch(ColumnSurvey::isUsual)
                            ? null
                            : records.reader(sample.columns());
            if (reader != null) {
                context.rewind();
                T staged = stage.apply(shown(targets, sample.columns()), plainRows(targets, sample.columns(), reader));
                sample.warnings().forEach(context::warn);
                return staged;
            }
        } catch (UnionReadException e) {
            if (FINAL.contains(e.kind())) {
                throw e;
            }
        }
        if (records instanceof JsonRecords) {
            records = new JsonRecords(file, Long.MAX_VALUE, context);
        }
        List<Target> targets = match.apply(records.names());
        Survey all = survey(targets, Long.MAX_VALUE);
        all.warnings().forEach(context::warn);
        List<LoadedColumn> columns = all.columns();
        Source rows = respell(columns, all.rows());
        try {
            context.rewind();
            return stage.apply(shown(targets, columns), rows);
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.EXECUTION) {
                findWhatCannotBeCast(columns, rows);
            }
            throw e;
        }
    }

    /** A column that has shown no value yet is text, unless the rest of the file has one. */
    private static List<SqlColumn> shown(List<Target> targets, List<LoadedColumn> columns) {
        return Streams.zip(
                        targets.stream(),
                        columns.stream(),
                        (target, column) -> new SqlColumn(
                                column.name(),
                                column.type().is(SqlType.Kind.NULL)
                                                && !target.name().isEmpty()
                                        ? SqlType.STRING
                                        : column.type()))
                .toList();
    }

    private Survey survey(List<Target> targets, long limit) throws IOException {
        List<ColumnSurvey> surveys = targets.stream()
                .map(target -> new ColumnSurvey(target.name(), target.type(), options))
                .toList();
        AtomicLong rows = new AtomicLong();
        context.rewind();
        records.forEach((line, cells) -> {
            context.advance(1);
            if (cells.size() == surveys.size()) {
                for (int i = 0; i < cells.size(); i++) {
                    surveys.get(i).add(cells.get(i));
                }
            }
            return rows.incrementAndGet() < limit;
        });
        Set<Notation> proven =
                surveys.stream().flatMap(survey -> survey.proven().stream()).collect(Collectors.toSet());
        List<String> warnings = new ArrayList<>();
        List<LoadedColumn> columns = Streams.zip(
                        targets.stream(),
                        surveys.stream(),
                        (target, survey) -> survey.isOpen() && rows.get() == limit
                                ? new LoadedColumn(target.name(), SqlType.NULL, true, null)
                                : survey.decide(
                                        target.nullable(), proven, records.suggestsDecimalCommas(), warnings::add))
                .toList();
        return new Survey(columns, warnings, rows.get());
    }

    private Source plainRows(List<Target> targets, List<LoadedColumn> columns, String reader) {
        List<String> texts = new ArrayList<>();
        List<String> casts = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            LoadedColumn column = columns.get(i);
            texts.add(records.cell("c" + i, column));
            // What is nothing is no number or date either, so for those the rare case can be tested last.
            String nothing = "WHEN c%d IN ('', 'NULL') THEN NULL".formatted(i);
            String plain = "WHEN c%d IS NULL OR (%s) THEN v%1$d"
                    .formatted(
                            i, column.isPlain("c" + i, "v" + i, targets.get(i).type() == null));
            casts.add("TRY_CAST(c%d AS %s) AS v%1$d".formatted(i, DuckSql.type(column.given())));
            values.add(
                    column.holdsText()
                            ? "c" + i
                            : "CASE " + (column.given().isText() ? nothing + " " + plain : plain + " " + nothing)
                                    + " ELSE error('not plain') END");
        }
        return new FileRows(
                Lists.transform(columns, LoadedColumn::given),
                "(SELECT %s FROM (SELECT *, %s FROM (SELECT %s FROM %s)))"
                        .formatted(
                                SqlText.selectList(values),
                                String.join(", ", casts),
                                SqlText.selectList(texts),
                                reader),
                file.path(),
                context::advance);
    }

    /** Its last column is the line. */
    private Source respell(List<LoadedColumn> columns, long rows) throws IOException {
        AtomicLong bad = new AtomicLong();
        AtomicLong longest = new AtomicLong(1 << 20);
        List<String> first = new ArrayList<>();
        context.rewind();
        try (Writer out = Files.newBufferedWriter(file.respelled())) {
            records.forEach((line, cells) -> {
                context.advance(1);
                try {
                    String row = row(columns, line, cells);
                    longest.accumulateAndGet(3L * row.length(), Math::max);
                    out.write(row);
                } catch (IllegalArgumentException e) {
                    if (bad.getAndIncrement() == 0) {
                        first.add(e.getMessage());
                    }
                    if (bad.get() > options.maxBadShare() * rows) {
                        throw invalid(
                                "%s. Nothing was loaded. Correct %s.",
                                first.get(0),
                                options.maxBadShare() == 0
                                        ? "the file, or the table"
                                        : "the file: more rows are bad than max_filter_ratio allows");
                    }
                }
                return true;
            });
        }
        first.forEach(fault -> context.warn(bad + " of " + rows + " rows are left out. " + fault + "."));
        List<SqlType> types = new ArrayList<>(Lists.transform(columns, LoadedColumn::given));
        types.add(SqlType.STRING);
        return new FileRows(
                types,
                CsvRecords.read(
                        file.respelled(),
                        types.size(),
                        "delim = ',', quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false, max_line_size = "
                                + longest + ", buffer_size = " + 4 * longest.get()),
                file.path(),
                context::advance);
    }

    private String row(List<LoadedColumn> columns, long line, List<@Nullable Cell> cells) {
        if (cells.size() != columns.size()) {
            throw new IllegalArgumentException(
                    "Line %d has %d values for %d columns; if that is not meant, check the separator and the quotes"
                            .formatted(line, cells.size(), columns.size()));
        }
        StringBuilder row = new StringBuilder();
        for (int i = 0; i < cells.size(); i++) {
            try {
                String value = columns.get(i).respell(cells.get(i), context.zone());
                row.append(value == null ? "," : '"' + value.replace("\"", "\"\"") + "\",");
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(place(line, i, columns) + e.getMessage(), e);
            }
        }
        return row.append(line).append('\n').toString();
    }

    private static String place(Object line, int position, List<LoadedColumn> columns) {
        String name = columns.get(position).name();
        return "Line " + line + ", column " + (position + 1) + (name.isEmpty() ? "" : " (" + name + ")") + ": ";
    }

    /** Of the types that only DuckDB reads. */
    private void findWhatCannotBeCast(List<LoadedColumn> columns, Source rows) {
        for (int i = 0; i < columns.size(); i++) {
            LoadedColumn column = columns.get(i);
            if (column.notation() == null
                    && !column.holdsText()
                    && !column.type().is(SqlType.Kind.NULL)) {
                String line = context.ask(
                        "SELECT CAST(min(CAST(c%d AS BIGINT)) AS STRING) FROM file WHERE c%d IS NOT NULL AND CAST(c%2$d AS %s) IS NULL"
                                .formatted(columns.size(), i, column.type().declaration()),
                        rows);
                if (line != null) {
                    throw invalid(
                            "%sthe value does not fit the type %s. Nothing was loaded. Correct the file, or the table.",
                            place(line, i, columns), column.type());
                }
            }
        }
    }
}
