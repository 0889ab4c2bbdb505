package io.unionread.scanner.internal.merge;

import io.unionread.planner.BucketId;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkTail;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.lake.KeyFinder;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Finds the rows of a split's files whose key is touched by the tail. A longer tail costs only its new keys. */
final class TailSuppression {
    /** A file's name is unique, so it also stands for the cluster and the table. */
    private record FileKey(String path, BucketId bucket) implements ScanCache.Key<Touched> {
        @Override
        public Class<Touched> valueType() {
            return Touched.class;
        }
    }

    private record Touched(Tail.Mark upTo, BitSet positions) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return positions.size() / 8;
        }
    }

    private final LakeSplit split;
    private final PkTail range;
    private final KeyFinder finder;
    private final ScanCache cache;
    private final ScanContext scan;

    TailSuppression(LakeSplit split, PkTail range, KeyFinder finder, ScanCache cache, ScanContext scan) {
        this.split = split;
        this.range = range;
        this.finder = finder;
        this.cache = cache;
        this.scan = scan;
    }

    /** Adds the touched rows to each file's dead ones. */
    void apply(ChangelogEffect changes, List<BitSet> dead) {
        long before = dead.stream().mapToLong(BitSet::cardinality).sum();
        changes.forEachKeys(keys -> {
            long start = System.nanoTime();
            for (int i = 0; i < dead.size(); i++) {
                if (dead.get(i).nextClearBit(0) >= split.files().get(i).rows()) {
                    continue;
                }
                if (changes instanceof Tail tail && scan.caches()) {
                    dead.get(i).or(touched(i, tail));
                } else {
                    finder.mark(i, keys, 0, dead.get(i));
                }
            }
            scan.count(Counter.SUPPRESS_TIME, System.nanoTime() - start);
        });
        scan.count(
                Counter.SUPPRESSED_ROWS,
                dead.stream().mapToLong(BitSet::cardinality).sum() - before);
    }

    private BitSet touched(int file, Tail tail) {
        FileKey key = new FileKey(split.files().get(file).path(), range.bucket());
        return cache.exclusively(key, scan, () -> {
            Touched known = cache.get(
                    key,
                    touched -> tail.marks().contains(touched.upTo()),
                    Comparator.comparingLong(touched -> -touched.upTo().end()));
            if (known != null && known.upTo().equals(tail.mark())) {
                scan.count(Counter.DEAD_ROW_CACHE_HITS, 1);
                return known.positions();
            }
            BitSet positions = new BitSet();
            if (known != null) {
                positions.or(known.positions());
            }
            finder.mark(file, tail.keys(), known == null ? 0 : known.upTo().keys(), positions);
            cache.put(
                    key,
                    new Touched(tail.mark(), positions),
                    old -> old.upTo().start() <= range.start()
                            && old.upTo().end() <= range.end()
                            && !tail.passedLately(old.upTo()));
            return positions;
        });
    }
}
