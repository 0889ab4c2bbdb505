package io.unionread.planner;

import java.util.List;
import java.util.Optional;

/**
 * What a table looks like. All lists of names use the letter case of {@link #columns()}.
 *
 * @param primaryKey empty for a log table; includes the partition columns
 * @param bucketKey empty if rows are not placed by hash
 * @param lakeFormat the lake that the table tiers to, in lower case; empty if it has none
 */
public record TableDef(
        TableRef ref,
        List<Column> columns,
        List<String> primaryKey,
        List<String> partitionKey,
        List<String> bucketKey,
        int bucketCount,
        String lakeFormat,
        String comment) {
    public TableDef {
        columns = List.copyOf(columns);
        primaryKey = List.copyOf(primaryKey);
        partitionKey = List.copyOf(partitionKey);
        bucketKey = List.copyOf(bucketKey);
    }

    public TableName name() {
        return ref.name();
    }

    public boolean hasPrimaryKey() {
        return !primaryKey.isEmpty();
    }

    /** The primary key without the partition columns, which tells the rows of one partition apart. */
    public List<String> physicalKey() {
        return primaryKey.stream().filter(name -> !partitionKey.contains(name)).toList();
    }

    public boolean hasLake() {
        return !lakeFormat.isEmpty();
    }

    public Optional<Column> findColumn(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The column of exactly this name. */
    public Column column(String name) {
        return findColumn(name)
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.UNKNOWN_COLUMN,
                        "Unknown column '%s' in %s. Its columns are %s."
                                .formatted(
                                        name,
                                        name(),
                                        columns.stream().map(Column::name).toList())));
    }
}
