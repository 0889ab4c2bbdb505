package io.unionread.sql.internal.execution;

import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.spi.RowFold;
import io.unionread.sql.internal.duckdb.DuckSql;
import io.unionread.sql.internal.duckdb.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the query in which DuckDB merges the files of a split by hashing their keys. */
final class FoldedFiles {

    /** What DuckDB takes to set up one hash table, however few its rows. It bounds the number of splits. */
    private static final long TABLE_BYTES = 4 << 20;

    private static final long VALUE_BYTES = 32;
    private static final long COMPRESSION = 5;

    private FoldedFiles() {}

    /** About the most memory that it takes. Texts that a hash table holds cannot be spilled. */
    static long bytes(RowFold fold, List<Column> columns) {
        if (fold.key().isEmpty()) {
            return 0;
        }
        List<Column> held = fold.withKey(columns);
        boolean texts = held.stream().anyMatch(column -> switch (column.type().kind()) {
            case CHAR, STRING, BINARY, BYTES -> true;
            default -> false;
        });
        return TABLE_BYTES
                + fold.split().rows() * VALUE_BYTES * held.size()
                + (texts ? fold.split().bytes() * COMPRESSION : 0);
    }

    /** A table with the merged rows, in which these columns have their stored names. */
    static String table(RowFold fold, List<Column> columns) {
        String files = SqlText.readParquet(
                fold.split().files().stream().map(LakeFile::path).toList());
        if (fold.key().isEmpty()) {
            return files;
        }
        String list = fold.withKey(columns).stream()
                .map(column ->
                        folded(column, fold.rules().get(column.name())) + " AS " + DuckSql.identifier(column.name()))
                .collect(Collectors.joining(", "));
        String key = fold.key().stream().map(FoldedFiles::stored).collect(Collectors.joining(", "));
        return "(SELECT " + list + " FROM " + files + " r GROUP BY " + key + ")";
    }

    private static String folded(Column column, RowFold.@Nullable Rule rule) {
        String call = rule == null
                ? "%s"
                : switch (rule) {
                    case SUM -> "sum(%s)";
                    case MIN -> "min(%s)";
                    case MAX -> "max(%s)";
                    case FIRST -> "arg_min_null(%s, CAST(r.file_index AS INTEGER))";
                    case FIRST_NOT_NULL -> "arg_min(%s, CAST(r.file_index AS INTEGER))";
                    case LAST -> "arg_max_null(%s, CAST(r.file_index AS INTEGER))";
                    case LAST_NOT_NULL -> "arg_max(%s, CAST(r.file_index AS INTEGER))";
                };
        return call.formatted(stored(column));
    }

    private static String stored(Column column) {
        return "r." + DuckSql.identifier(column.name());
    }
}
