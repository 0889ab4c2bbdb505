package io.unionread.sql.internal.execution;

import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.spi.RowFold;
import io.unionread.sql.internal.duckdb.DuckSql;
import io.unionread.sql.internal.duckdb.SqlText;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes the query in which DuckDB merges the runs of a split: full joins by key, of older runs to newer ones. Grouping by
 * key takes twice as long, and would hash a large, compacted run that a join only streams.
 */
final class FoldedFiles {
    /** What DuckDB takes to set up one hash table, however few its rows. It bounds the number of joins. */
    private static final long TABLE_BYTES = 4 << 20;

    private static final int MAX_RUNS = 32;
    private static final long VALUE_BYTES = 16;

    private final RowFold fold;
    private final List<Column> columns;

    private FoldedFiles(RowFold fold, List<Column> columns) {
        this.fold = fold;
        this.columns = fold.withKey(columns);
    }

    /** About the memory that it takes. */
    static long bytes(RowFold fold, List<Column> columns) {
        int joins = fold.runs().size() - 1;
        return joins >= MAX_RUNS
                ? Long.MAX_VALUE
                : joins * TABLE_BYTES
                        + Math.min(joins, 1)
                                * fold.split().rows()
                                * VALUE_BYTES
                                * fold.withKey(columns).size();
    }

    /** A table with the merged rows, in which these columns have their stored names. */
    static String table(RowFold fold, List<Column> columns) {
        return new FoldedFiles(fold, columns).merged(fold.runs());
    }

    private String merged(List<List<LakeFile>> runs) {
        if (runs.size() == 1) {
            return SqlText.readParquet(runs.get(0).stream().map(LakeFile::path).toList());
        }
        // Each half has about half of the rows.
        int cut = 1;
        while (cut < runs.size() - 1 && rows(runs.subList(0, cut)) < rows(runs.subList(cut + 1, runs.size()))) {
            cut++;
        }
        return "(SELECT %s FROM %s o FULL JOIN %s n ON %s)"
                .formatted(
                        columns.stream()
                                .map(column -> folded(column) + " AS " + name(column))
                                .collect(Collectors.joining(", ")),
                        merged(runs.subList(0, cut)),
                        merged(runs.subList(cut, runs.size())),
                        fold.key().stream()
                                .map(column -> "o.%1$s = n.%1$s".formatted(name(column)))
                                .collect(Collectors.joining(" AND ")));
    }

    private static long rows(List<List<LakeFile>> runs) {
        return runs.stream().flatMap(List::stream).mapToLong(LakeFile::rows).sum();
    }

    private String folded(Column column) {
        String value = switch (fold.rules().getOrDefault(column.name(), RowFold.Rule.FIRST_NOT_NULL)) {
            // Only the whole sum must fit its column.
            case SUM ->
                "coalesce("
                        + switch (column.type().kind()) {
                            case DECIMAL -> "o.%1$s";
                            case BIGINT -> "CAST(o.%1$s AS HUGEINT)";
                            default -> "CAST(o.%1$s AS BIGINT)";
                        }
                        + " + n.%1$s, o.%1$s, n.%1$s)";
            case MIN -> "least(o.%1$s, n.%1$s)";
            case MAX -> "greatest(o.%1$s, n.%1$s)";
            case FIRST -> "CASE WHEN o.%2$s IS NULL THEN n.%1$s ELSE o.%1$s END";
            case FIRST_NOT_NULL -> "coalesce(o.%1$s, n.%1$s)";
            case LAST -> "CASE WHEN n.%2$s IS NULL THEN o.%1$s ELSE n.%1$s END";
            case LAST_NOT_NULL -> "coalesce(n.%1$s, o.%1$s)";
        };
        return value.formatted(name(column), name(fold.key().get(0)));
    }

    private static String name(Column column) {
        return DuckSql.identifier(column.name());
    }
}
