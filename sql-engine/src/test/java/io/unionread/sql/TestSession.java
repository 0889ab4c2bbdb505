package io.unionread.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.type.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A session whose results come back as text. A row is its values between {@code |} signs, with NULL for null. */
public record TestSession(Session session) implements AutoCloseable {
    /** Reads the rest of a result. */
    public static List<List<String>> cells(Result result) {
        List<List<String>> rows = new ArrayList<>();
        while (result.rows().next()) {
            List<String> row = new ArrayList<>();
            for (int i = 0; i < result.columns().size(); i++) {
                byte[] text = result.rows().text(i);
                row.add(text == null ? "NULL" : new String(text, UTF_8));
            }
            rows.add(row);
        }
        return rows;
    }

    /** Reads the rest of a result. */
    public static List<String> rows(Result result) {
        return joined(cells(result));
    }

    static List<String> joined(List<List<String>> cells) {
        return cells.stream().map(row -> String.join("|", row)).toList();
    }

    public List<List<String>> cells(String sql) {
        try (Result result = session.execute(sql)) {
            return cells(result);
        }
    }

    public List<String> rows(String sql) {
        return joined(cells(sql));
    }

    /** The only row. */
    public String row(String sql) {
        List<String> rows = rows(sql);
        assertThat(rows).as(sql).hasSize(1);
        return rows.get(0);
    }

    /** All rows as lines, for EXPLAIN. */
    public String text(String sql) {
        return String.join("\n", rows(sql));
    }

    /** The values of one column. */
    public List<String> column(String sql, int index) {
        return cells(sql).stream().map(row -> row.get(index)).toList();
    }

    public List<String> header(String sql) {
        try (Result result = session.execute(sql)) {
            return result.columns().stream().map(SqlColumn::name).toList();
        }
    }

    public TestSession run(String... statements) {
        for (String sql : statements) {
            cells(sql);
        }
        return this;
    }

    public UnionReadException failure(String sql) {
        return assertThrows(UnionReadException.class, () -> cells(sql), sql);
    }

    /** Asserts that the statement fails in this way, with these words in its message. */
    public void assertFails(String sql, ErrorKind kind, String... words) {
        UnionReadException failure = failure(sql);
        assertThat(failure.kind()).as("%s: %s", sql, failure.getMessage()).isEqualTo(kind);
        assertThat(failure.getMessage()).as(sql).contains(words);
    }

    @Override
    public void close() {
        session.close();
    }

    /** What the last query's profile says of the materialised views that it used, or did not. */
    public String viewVerdicts() {
        return rows("SHOW QUERY PROFILE").stream()
                .filter(line -> line.toLowerCase(Locale.ROOT).startsWith("materialized view"))
                .collect(Collectors.joining("\n"));
    }

    /** Refreshes a view of the internal catalog, named with its database, and returns how that went, and why. */
    public String refresh(String view, String method) {
        run("REFRESH MATERIALIZED VIEW internal." + view + " " + method);
        return row("SELECT RefreshMode, Reason FROM tasks('type' = 'mv') WHERE concat(MvDatabaseName, '.', MvName) = '"
                + view + "' ORDER BY TaskId DESC LIMIT 1");
    }
}
