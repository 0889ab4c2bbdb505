package io.unionread.catalog.internal.iceberg;

import com.google.common.collect.Sets;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PartitionMap;

/**
 * Has Iceberg's library find the files of a snapshot that a filter leaves. Reading the manifests takes far longer than
 * testing the files, so a snapshot of modest size is read whole, once, for all filters. It is thread-safe.
 */
final class FilePlanner {
    /** Files times columns. The statistics of each take a few hundred bytes. */
    private static final long MAX_KEPT_STATISTICS = 100_000;

    /** The data files of one partition, and the delete files that apply to any of them. */
    record Group(PartitionSpec spec, List<DataFile> data, Set<DeleteFile> deletes) {}

    private record Whole(long snapshotId, int schemaId, List<Group> groups) {}

    private volatile SoftReference<Whole> last = new SoftReference<>(null);

    List<Group> plan(TableState table, Snapshot snapshot, Expression filter, long allFiles) throws IOException {
        TableMetadata metadata = table.metadata();
        if (allFiles == 0 || allFiles * metadata.lastColumnId() > MAX_KEPT_STATISTICS) {
            return read(table.at(snapshot)
                    .newScan()
                    .filter(filter)
                    .includeColumnStats(metadata.schema().identifierFieldNames()));
        }
        Whole whole = last.get();
        if (whole == null
                || whole.snapshotId != snapshot.snapshotId()
                || whole.schemaId != metadata.currentSchemaId()) {
            whole = new Whole(
                    snapshot.snapshotId(),
                    metadata.currentSchemaId(),
                    read(table.at(snapshot).newScan().includeColumnStats()));
            last = new SoftReference<>(whole);
        }
        InclusiveMetricsEvaluator statistics = new InclusiveMetricsEvaluator(metadata.schema(), filter);
        Map<Integer, Evaluator> bySpec = new HashMap<>();
        return whole.groups.stream()
                .filter(group -> bySpec.computeIfAbsent(
                                group.spec.specId(),
                                any -> new Evaluator(
                                        group.spec.partitionType(),
                                        Projections.inclusive(group.spec).project(filter)))
                        .eval(group.data.get(0).partition()))
                .map(group -> new Group(
                        group.spec, group.data.stream().filter(statistics::eval).toList(), group.deletes))
                .filter(group -> !group.data.isEmpty())
                .toList();
    }

    /**
     * With residuals, Iceberg would also prune delete files by the filter. But an equality delete can hold any values
     * beside its key, and still removes a row that passes.
     */
    private static List<Group> read(TableScan scan) throws IOException {
        PartitionMap<Group> groups = PartitionMap.create(scan.table().specs());
        try (CloseableIterable<FileScanTask> tasks = scan.ignoreResiduals().planFiles()) {
            for (FileScanTask task : tasks) {
                Cancellation.check();
                Group group = groups.computeIfAbsent(
                        task.file().specId(),
                        task.partition(),
                        () -> new Group(task.spec(), new ArrayList<>(), Sets.newIdentityHashSet()));
                group.data.add(task.file());
                group.deletes.addAll(task.deletes());
            }
        }
        return List.copyOf(groups.values());
    }
}
