package io.unionread.scanner.internal.iceberg;

import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.planner.LakeSplit;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.lake.KeyFinder;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts together all that makes the rows of a split's files dead, and keeps it for as long as the split is the same. */
record DeadRows(IcebergFiles files, KeyFinder finder, MemoryBudget budget, ScanContext scan) {
    private record SplitKey(String encoded, LakeSplit.Merge merge) implements ScanCache.Key<Found> {
        @Override
        public Class<Found> valueType() {
            return Found.class;
        }
    }

    private record Found(List<BitSet> dead, int keyBytes) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return keyBytes
                    + dead.stream()
                            .mapToLong(positions -> 64 + positions.size() / 8)
                            .sum();
        }
    }

    List<BitSet> find() {
        LakeSplit split = files.split();
        if (files.described().deletes().isEmpty() && split.merge() == LakeSplit.Merge.NONE) {
            return empty();
        }
        SplitKey key = new SplitKey(split.encoded(), split.merge());
        List<BitSet> dead = budget.cache().exclusively(key, scan, () -> {
            Found known = scan.caches() ? budget.cache().get(key) : null;
            if (known != null) {
                scan.count(Counter.DEAD_ROW_CACHE_HITS, 1);
                return known.dead();
            }
            List<BitSet> found = resolve();
            if (scan.caches()) {
                budget.cache().put(key, new Found(found, split.encoded().length()), old -> true);
            }
            return found;
        });
        return dead.stream().map(positions -> (BitSet) positions.clone()).toList();
    }

    private List<BitSet> empty() {
        return files.split().files().stream().map(file -> new BitSet()).toList();
    }

    private List<BitSet> resolve() {
        List<BitSet> dead = empty();
        Map<List<Integer>, List<IcebergSplit.Delete>> byKey =
                files.described().deletes().stream().collect(Collectors.groupingBy(IcebergSplit.Delete::equalityIds));
        byKey.forEach((ids, deletes) -> {
            if (ids.isEmpty()) {
                new PositionDeletes(files, budget.cache(), scan).apply(deletes, dead);
            } else {
                new EqualityDeletes(files, files.key(ids), deletes, budget, scan).apply(finder, dead);
            }
        });
        if (files.split().merge() == LakeSplit.Merge.BY_SEQUENCE) {
            new RepeatedKeys(files, budget, scan).apply(dead);
        }
        // Clones are trimmed to their last bit, and must not have to change the original for that.
        return dead.stream().map(positions -> (BitSet) positions.clone()).toList();
    }
}
