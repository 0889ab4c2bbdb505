package io.unionread.lance;

import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;

/** The system tables of a dataset. Their columns are named as those of a Paimon lake are. */
final class DatasetMetadata {
    private static final DataType NUMBER = DataType.of(Kind.BIGINT);
    private static final DataType TEXT = DataType.of(Kind.STRING);

    private DatasetMetadata() {}

    static LakeMetadata read(DatasetLocation location, String kind) {
        return location.ask(
                "read the " + kind + " of " + location.name(), location.latestVersion(), latest -> switch (kind) {
                    case "snapshots" -> snapshots(latest);
                    case "files" -> files(location, latest);
                    case "tags" -> tags(latest);
                    default ->
                        throw LakeFailures.noSystemTable(location.name(), kind, List.of("snapshots", "files", "tags"));
                });
    }

    private static LakeMetadata snapshots(Dataset latest) {
        return table(
                latest.listVersions().stream()
                        .map(version -> List.of(
                                version.getId(),
                                DatasetVersions.time(version),
                                version.getManifestSummary().getTotalRows())),
                Column.of("snapshot_id", NUMBER),
                Column.of("commit_time", DataType.of(Kind.TIMESTAMP_LTZ, 3)),
                Column.of("total_record_count", NUMBER));
    }

    private static LakeMetadata files(DatasetLocation location, Dataset latest) {
        return table(
                latest.getFragments().stream()
                        .map(fragment -> FragmentSplits.describe(location, fragment))
                        .map(file -> List.of(file.path(), file.rows(), file.bytes())),
                Column.of("file_path", TEXT),
                Column.of("record_count", NUMBER),
                Column.of("file_size_in_bytes", NUMBER));
    }

    private static LakeMetadata tags(Dataset latest) {
        return table(
                latest.tags().list().stream()
                        .filter(tag -> tag.getBranch().isEmpty())
                        .map(tag -> List.of(tag.getName(), tag.getVersion())),
                Column.of("tag_name", TEXT),
                Column.of("snapshot_id", NUMBER));
    }

    private static LakeMetadata table(Stream<List<@Nullable Object>> rows, Column... columns) {
        return new LakeMetadata(List.of(columns), rows.toList());
    }
}
