package io.unionread.scanner.internal.merge;

import com.google.common.collect.MapMaker;
import com.google.common.primitives.Ints;
import io.unionread.planner.BucketId;
import io.unionread.planner.Column;
import io.unionread.planner.LogRange;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.Split;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.LogHead;
import io.unionread.scanner.internal.fluss.LogRows;
import io.unionread.scanner.internal.fluss.LogRpc;
import io.unionread.scanner.internal.fluss.ScannedTable;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** Reduces the tails of one cluster's buckets, and caches them for as long as the log still holds the same records. */
final class Tails {
    /**
     * The owner tells clusters apart, whose table ids may be equal. Tails after a KV snapshot are kept apart from those
     * after a lake snapshot, since each is made useless only by a later one of its own kind.
     */
    private record TailKey(Object owner, long tableId, BucketId bucket, boolean afterKvSnapshot)
            implements ScanCache.Key<Tail> {
        @Override
        public Class<Tail> valueType() {
            return Tail.class;
        }
    }

    /** A tail that did not fit, and so need not be tried with these columns or more, or at any later end. */
    private record TooLarge(long start, long end, List<Column> columns) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return 0;
        }
    }

    private record TooLargeKey(TailKey tail) implements ScanCache.Key<TooLarge> {
        @Override
        public Class<TooLarge> valueType() {
            return TooLarge.class;
        }
    }

    private static final int MAX_HEAD_BYTES = 256 << 10;
    private static final int MAX_BYTES_OF_ALL_HEADS = 8 << 20;

    private final Object owner = new Object();
    /** What {@link #prepare} fetched, by the identity of the split, until it is used or the split is forgotten. */
    private final Map<Split, LogHead> heads = new MapMaker().weakKeys().makeMap();

    private final MemoryBudget budget;
    private final ScanCache cache;

    Tails(MemoryBudget budget) {
        this.budget = budget;
        this.cache = budget.cache();
    }

    /**
     * The changes in a range that is not empty, able to give survivors with these columns. The caller closes them.
     *
     * @param split the split that they are read for
     */
    ChangelogEffect changes(ScannedTable table, Split split, LogRange range, List<Column> columns, ScanContext scan) {
        Tail tail = held(table, split, range, columns, scan);
        return tail == null ? new LongTail(table, range, budget, scan) : tail;
    }

    /** As {@link #changes}, for suppressing older rows. The tail's own split may then find it cached. */
    ChangelogEffect touchedKeys(ScannedTable table, PkTail split, ScanContext scan) {
        LogRange range = range(split);
        Tail tail = scan.caches() && !scan.tailColumns().isEmpty()
                ? held(table, split, range, HeapRows.distinct(scan.tailColumns(), List.of()), scan)
                : null;
        return tail == null ? changes(table, split, range, List.of(), scan) : tail;
    }

    static LogRange range(PkTail tail) {
        return new LogRange(tail.table(), tail.bucket(), tail.start(), tail.end(), false);
    }

    /**
     * Asks the log about the cached tails of these splits of one table, all at once: whether those that are complete
     * still hold, and how the others go on.
     */
    void prepare(Supplier<ScannedTable> table, List<PkTail> splits, ScanContext scan) {
        int headBytes =
                Ints.constrainToRange(MAX_BYTES_OF_ALL_HEADS / splits.size(), LogHead.HEADER_BYTES, MAX_HEAD_BYTES);
        Map<BucketId, LogHead.Request> requests = new HashMap<>();
        for (PkTail split : splits) {
            LogRange range = range(split);
            cache.peek(key(split, range)).stream()
                    .filter(usable(range, scan.tailColumns()))
                    .min(cheapest(range))
                    .map(Tail::mark)
                    .ifPresent(mark -> requests.put(
                            split.bucket(),
                            new LogHead.Request(
                                    mark.lastBatch().baseOffset(),
                                    mark.end() == split.end() ? LogHead.HEADER_BYTES : headBytes)));
        }
        if (requests.isEmpty()) {
            return;
        }
        Map<BucketId, LogHead> replies = new LogRpc(table.get(), scan).heads(requests);
        for (PkTail split : splits) {
            LogHead head = replies.get(split.bucket());
            if (head != null) {
                heads.put(split, head);
            }
        }
    }

    private static Predicate<Tail> usable(LogRange range, List<Column> columns) {
        return tail -> tail.mark().leadsTo(range) && tail.columns().containsAll(columns);
    }

    private static Comparator<Tail> cheapest(LogRange range) {
        return Comparator.<Tail, Boolean>comparing(tail -> tail.mark().end() != range.end())
                .thenComparingInt(tail -> tail.columns().size())
                .thenComparingLong(tail -> -tail.mark().end());
    }

    private TailKey key(Split split, LogRange range) {
        return new TailKey(owner, range.table().id(), range.bucket(), split instanceof PkFull);
    }

    private @Nullable Tail held(
            ScannedTable table, Split split, LogRange range, List<Column> columns, ScanContext scan) {
        return scan.timed(
                        Counter.TAIL_TIME,
                        () -> cache.exclusively(key(split, range), scan, () -> {
                            try {
                                return Optional.ofNullable(
                                        scan.caches()
                                                ? throughCache(table, split, range, columns, scan)
                                                : read(table, range, columns, scan));
                            } catch (OutOfMemoryException e) {
                                // Other tails have taken the room. This one can still be streamed.
                                return Optional.<Tail>empty();
                            }
                        }))
                .orElse(null);
    }

    private @Nullable Tail throughCache(
            ScannedTable table, Split split, LogRange range, List<Column> columns, ScanContext scan) {
        TailKey key = key(split, range);
        Tail cached = cache.get(key, usable(range, columns), cheapest(range));
        Tail tail = null;
        if (cached != null) {
            try (cached) {
                tail = reuse(cached, table, split, range, scan);
            }
        }
        if (tail == null) {
            TooLargeKey tooLarge = new TooLargeKey(key);
            if (cache.peek(tooLarge).stream()
                    .anyMatch(known -> known.start() == range.start()
                            && known.end() <= range.end()
                            && columns.containsAll(known.columns()))) {
                return null;
            }
            tail = read(table, range, columns, scan);
            if (tail == null) {
                cache.put(
                        tooLarge,
                        new TooLarge(range.start(), range.end(), columns),
                        old -> old.start() < range.start());
                return null;
            }
        }
        tail.confirm(split);
        if (tail != cached) {
            // A wider tail would serve these columns too, but extending it costs every narrow query more.
            Tail newest = tail;
            cache.put(
                    key,
                    tail,
                    old -> old.mark().start() < range.start()
                            || (old.mark().leadsTo(range)
                                    && old.columns().equals(newest.columns())
                                    && !newest.passedLately(old.mark())));
        }
        return tail;
    }

    /** A cached tail, extended if need be. Null, and gone from the cache, if the log differs or it grows too large. */
    private @Nullable Tail reuse(Tail cached, ScannedTable table, Split split, LogRange range, ScanContext scan) {
        Tail.Mark mark = cached.mark();
        LogHead head = heads.remove(split);
        Tail tail = null;
        if (mark.end() == range.end()) {
            if (cached.isConfirmed(split) || logStillHolds(mark, head, table, range, scan)) {
                cached.retain();
                tail = cached;
            }
        } else {
            tail = extend(cached, head, table, from(mark.end(), range), scan);
        }
        if (tail == null) {
            cache.remove(key(split, range), other -> other == cached);
        } else {
            scan.count(tail == cached ? Counter.TAIL_CACHE_HITS : Counter.TAIL_CACHE_EXTENSIONS, 1);
        }
        return tail;
    }

    private static boolean logStillHolds(
            Tail.Mark mark, @Nullable LogHead head, ScannedTable table, LogRange range, ScanContext scan) {
        if (head != null && head.stamp().equals(mark.lastBatch())) {
            return true;
        }
        long offset = mark.lastBatch().baseOffset();
        LogRange oneBatch = new LogRange(range.table(), range.bucket(), offset, offset + 1, false);
        try (LogRows log = LogRows.after(mark.lastBatch(), null, table, oneBatch, List.of(), scan)) {
            return log != null;
        }
    }

    private @Nullable Tail extend(
            Tail base, @Nullable LogHead head, ScannedTable table, LogRange rest, ScanContext scan) {
        List<Column> read = HeapRows.distinct(base.columns(), table.keyColumns());
        MemoryBudget.Reservation heap = budget.reserveKeys(base.keys().size() + rest.end() - rest.start(), scan);
        try (heap;
                LogRows log = LogRows.after(base.mark().lastBatch(), head, table, rest, read, scan)) {
            if (log == null) {
                return null;
            }
            try (TailBuilder builder = new TailBuilder(table.keyColumns(), base.columns(), base, budget, scan)) {
                return builder.build(log, rest, read);
            }
        }
    }

    private @Nullable Tail read(ScannedTable table, LogRange range, List<Column> columns, ScanContext scan) {
        List<Column> read = HeapRows.distinct(columns, table.keyColumns());
        MemoryBudget.Reservation heap = budget.reserveKeys(range.end() - range.start(), scan);
        try (heap;
                LogRows log = new LogRows(table, range, read, scan);
                TailBuilder builder = new TailBuilder(table.keyColumns(), columns, null, budget, scan)) {
            return builder.build(log, range, read);
        }
    }

    private static LogRange from(long start, LogRange range) {
        return new LogRange(range.table(), range.bucket(), start, range.end(), false);
    }
}
