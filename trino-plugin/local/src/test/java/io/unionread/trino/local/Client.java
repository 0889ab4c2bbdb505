package io.unionread.trino.local;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Asks a Trino, each time in a new session. */
record Client(TrinoProcess trino, String schema) {
    /** Runs statements, and gives the rows of the last with their values joined by spaces. */
    List<String> rows(String... statements) {
        try (Connection connection = trino.connect(schema);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            ResultSet result = statement.getResultSet();
            List<String> rows = new ArrayList<>();
            while (result != null && result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(result.getString(column), "NULL"));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Runs the last statement under {@code EXPLAIN ANALYZE VERBOSE}. */
    Analysis analyse(String... statements) {
        String[] explained = statements.clone();
        explained[explained.length - 1] = "EXPLAIN ANALYZE VERBOSE " + statements[statements.length - 1];
        return new Analysis(rows(explained).get(0));
    }

    record Analysis(String text) {
        /** The sum of one of the scanner's counters over the query's scans. */
        long counter(String name) {
            return Pattern.compile("'" + name + "' = LongCount\\{total=(\\d+)}")
                    .matcher(text)
                    .results()
                    .mapToLong(match -> Long.parseLong(match.group(1)))
                    .sum();
        }
    }
}
