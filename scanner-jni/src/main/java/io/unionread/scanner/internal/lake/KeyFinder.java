package io.unionread.scanner.internal.lake;

import com.google.common.collect.Range;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyIndex;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where given keys lie in the files of one lake split. The first scan that needs a file reads its key columns
 * and keeps nothing. The second shows that the table is being written to, and builds an index if the cache has room.
 */
public final class KeyFinder {
    private static final int PROBES_TO_OPEN_A_FILE = 100_000;

    private record IndexKey(String path, List<Column> key) implements ScanCache.Key<KeyIndex> {
        @Override
        public Class<KeyIndex> valueType() {
            return KeyIndex.class;
        }
    }

    /** A file's keys have been read before; {@code indexable} until an attempt to index them has failed. */
    private record Visit(boolean indexable) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return 0;
        }
    }

    private record VisitKey(String path) implements ScanCache.Key<Visit> {
        @Override
        public Class<Visit> valueType() {
            return Visit.class;
        }
    }

    private final LakeFiles files;
    private final MemoryBudget budget;
    private final ScanCache cache;
    private final ScanContext scan;
    private final Set<String> firstVisits = new HashSet<>();

    public KeyFinder(LakeFiles files, MemoryBudget budget, ScanContext scan) {
        this.files = files;
        this.budget = budget;
        this.cache = budget.cache();
        this.scan = scan;
    }

    /** Sets the positions in a file of the table's keys. Those with an id below {@code fromId} may be left out. */
    public void mark(int fileIndex, KeyTable keys, int fromId, BitSet positions) {
        if (fromId == keys.size()) {
            return;
        }
        LakeFile file = files.split().files().get(fileIndex);
        IndexKey indexKey = new IndexKey(file.path(), keys.columns());
        // An index is asked for each key, and a small file is sooner read.
        boolean indexed = scan.caches() && keys.size() - fromId < file.rows() + PROBES_TO_OPEN_A_FILE;
        KeyIndex index = indexed ? cache.get(indexKey) : null;
        if (index != null) {
            scan.count(Counter.KEY_INDEX_HITS, 1);
        } else if (!mayHold(fileIndex, keys, fromId)) {
            return;
        } else {
            scan.count(Counter.LAKE_KEYS_READ, file.rows());
            index = indexed ? indexOnSecondVisit(file, indexKey) : null;
        }
        if (index == null) {
            scan(files.keys(file, keys.columns()), keys, positions);
            return;
        }
        for (int id = fromId; id < keys.size(); id++) {
            index.mark(keys.keys(), id, positions);
        }
    }

    /** Reads a source of key columns to its end, and sets the positions of the rows whose key is in the table. */
    public static void scan(PullStream<HeapRows> source, KeyTable keys, BitSet positions) {
        KeyEncoder encoder = new KeyEncoder(keys.columns(), keys.columns());
        try (source) {
            int first = 0;
            for (HeapRows rows = source.next(); rows != null; rows = source.next()) {
                int next = Math.addExact(first, rows.size());
                keys.markPresent(encoder.encode(rows), positions, first);
                first = next;
            }
        }
    }

    private boolean mayHold(int file, KeyTable keys, int fromId) {
        Range<Long> range = files.keyRange(file, keys.columns()).orElse(null);
        if (range == null || !(keys.keys() instanceof LongCells longs)) {
            return true;
        }
        long min = range.lowerEndpoint();
        long max = range.upperEndpoint();
        return Arrays.stream(longs.values(), fromId, keys.size()).anyMatch(key -> min <= key && key <= max);
    }

    private @Nullable KeyIndex indexOnSecondVisit(LakeFile file, IndexKey indexKey) {
        VisitKey visitKey = new VisitKey(file.path());
        Visit visit = cache.get(visitKey);
        if (visit == null) {
            firstVisits.add(file.path());
            cache.put(visitKey, new Visit(true), old -> true);
        }
        long estimate = KeyIndex.estimate(indexKey.key(), file.rows());
        if (visit == null
                || !visit.indexable()
                || firstVisits.contains(file.path())
                || estimate > budget.keyLimit()
                || !cache.makeSpareRoom(estimate)) {
            return null;
        }
        KeyIndex index = KeyIndex.of(files.keys(file, indexKey.key()), indexKey.key(), budget.keyLimit());
        if (index != null && cache.makeSpareRoom(index.heapBytes())) {
            cache.put(indexKey, index, old -> true);
        } else {
            cache.put(visitKey, new Visit(false), old -> true);
        }
        return index;
    }
}
