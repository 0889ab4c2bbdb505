package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.iceberg.IcebergTypes;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads Iceberg's system tables whole. Binary values and times of day are given as text. */
final class SystemTables {
    static final List<String> KINDS =
            List.of("snapshots", "files", "partitions", "history", "refs", "manifests", "data_files", "delete_files");

    private SystemTables() {}

    static LakeMetadata read(TableState state, String kind) throws IOException {
        Snapshot current = state.metadata().currentSnapshot();
        if (current != null && kind.matches(".*files|partitions|manifests")) {
            state.io().countChecked(current);
        }
        Table system = MetadataTableUtils.createMetadataTableInstance(state.at(current), MetadataTableType.from(kind));
        Types.StructType type = system.schema().asStruct();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = system.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                try (CloseableIterable<StructLike> some = task.asDataTask().rows()) {
                    some.forEach(row -> rows.add(IcebergValues.row(row, type)));
                }
            }
        }
        return new LakeMetadata(asText(IcebergTypes.columns(type)), rows);
    }

    private static List<Column> asText(List<Column> columns) {
        return columns.stream()
                .map(column -> {
                    DataType type = column.type();
                    return Column.of(
                            column.name(),
                            type.kind() == Kind.BYTES || type.kind() == Kind.TIME
                                    ? DataType.of(Kind.STRING)
                                    : new DataType(
                                            type.kind(), type.precision(), type.scale(), asText(type.children())));
                })
                .toList();
    }
}
