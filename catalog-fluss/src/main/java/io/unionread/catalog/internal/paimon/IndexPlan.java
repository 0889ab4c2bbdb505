package io.unionread.catalog.internal.paimon;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.spi.LakeUpkeep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.paimon.Snapshot;
import org.apache.paimon.globalindex.sorted.SortedGlobalIndexBuilder;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.Range;
import org.jspecify.annotations.Nullable;

/**
 * What one btree or bitmap index lacks in a snapshot.
 *
 * @param replaced its files that are stale, or that share a data file with rows that it lacks
 * @param missing each is one unbroken range of row ids
 */
public record IndexPlan(LakeUpkeep.Index coverage, List<IndexManifestEntry> replaced, List<DataSplit> missing) {
    private static final long MAX_SHARD_ROWS = 10_000_000;

    static IndexPlan of(
            SnapshotFiles files,
            Snapshot snapshot,
            String kind,
            DataField field,
            List<IndexManifestEntry> built,
            @Nullable String remedy)
            throws IOException, ExecutionException {
        IndexHistory history = new IndexHistory(files.table());
        ListMultimap<Range, IndexManifestEntry> shards = Multimaps.index(
                built, entry -> entry.indexFile().globalIndexMeta().rowRange());
        List<ColumnFiles> ranges = files.table().newSnapshotReader().withSnapshot(snapshot).read().dataSplits().stream()
                .flatMap(split -> ColumnFiles.of(split).stream())
                .filter(range -> range.holders(field, files.schemas()).size() == 1)
                .sorted(Comparator.comparingLong(ColumnFiles::firstRowId))
                .toList();

        Set<Range> dropped = new HashSet<>();
        long covered = 0;
        for (ColumnFiles range : ranges) {
            List<Range> own = over(range, shards.keySet());
            long current = 0;
            for (Range shard : own) {
                boolean isCurrent = history.isCurrent(
                        Lists.transform(shards.get(shard), IndexManifestEntry::indexFile), range, field, files);
                current +=
                        isCurrent ? Math.min(shard.to, ids(range).to) - Math.max(shard.from, ids(range).from) + 1 : 0;
            }
            covered += current;
            if (current < range.rows()) {
                dropped.addAll(own);
            }
        }
        // Files are indexed whole, and shards may not overlap. So a shard that goes takes those with it that share a
        // file.
        for (boolean grew = true; grew; ) {
            grew = false;
            for (ColumnFiles range : ranges) {
                List<Range> own = over(range, shards.keySet());
                grew |= !Collections.disjoint(dropped, own) && dropped.addAll(own);
            }
        }
        return new IndexPlan(
                new LakeUpkeep.Index(
                        kind,
                        field.name(),
                        ranges.stream().mapToLong(ColumnFiles::rows).sum(),
                        covered,
                        remedy),
                dropped.stream().flatMap(shard -> shards.get(shard).stream()).toList(),
                joined(ranges.stream()
                        .filter(range -> dropped.containsAll(over(range, shards.keySet())))
                        .toList()));
    }

    public long missingRows() {
        return missing.stream()
                .mapToLong(split -> SortedGlobalIndexBuilder.calcRowRange(split).count())
                .sum();
    }

    private static Range ids(ColumnFiles range) {
        return new Range(range.firstRowId(), range.firstRowId() + range.rows() - 1);
    }

    private static List<Range> over(ColumnFiles range, Set<Range> shards) {
        return shards.stream().filter(ids(range)::hasIntersection).toList();
    }

    private static List<DataSplit> joined(List<ColumnFiles> ranges) {
        List<DataSplit> splits = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= ranges.size(); end++) {
            ColumnFiles first = ranges.get(start);
            long next = ids(ranges.get(end - 1)).to + 1;
            if (end == ranges.size()
                    || ranges.get(end).firstRowId() != next
                    || next - first.firstRowId() >= MAX_SHARD_ROWS
                    || !ranges.get(end)
                            .source()
                            .partition()
                            .equals(first.source().partition())) {
                List<DataFileMeta> files = ranges.subList(start, end).stream()
                        .flatMap(range -> range.files().stream())
                        .filter(ColumnFiles::isOrdinary)
                        .toList();
                splits.add(PaimonSplits.withFiles(first.source(), files, List.of(), false));
                start = end;
            }
        }
        return splits;
    }
}
