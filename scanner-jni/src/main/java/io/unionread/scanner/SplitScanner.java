package io.unionread.scanner;

import static com.google.common.base.Preconditions.checkArgument;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.spi.BlobRange;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.spi.LakeIndexes;
import io.unionread.catalog.storage.FileCache;
import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.RowSpan;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableRef;
import io.unionread.planner.Unexpired;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.merge.SplitRows;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.spi.RowFold;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits that a catalog planned, here or in another process. It is thread-safe and is meant to live as long
 * as its catalog, since what it caches is of use to no other scanner. It fails only with {@link UnionReadException}.
 */
public final class SplitScanner {
    private final Catalog catalog;
    private final Connections connections;
    private final @Nullable FileCache files;
    private final SplitRows rows;

    /** The scanner borrows both arguments, and has nothing of its own to close. */
    public SplitScanner(Catalog catalog, ScanMemory memory) {
        this.catalog = catalog;
        this.files = memory.files();
        this.connections = Connections.of(catalog);
        this.rows = new SplitRows(connections, memory.budget());
    }

    /**
     * The rows of a split, in no promised order except that a log range's come by offset. Reading starts with the first
     * {@link Batches#next()}.
     *
     * @param columns columns of the split's table, in any order; none to only count rows
     */
    public Batches open(Split split, List<Column> columns, ScanOptions options) {
        return open(split, columns, Filter.ALL, options);
    }

    /** The same, but it may leave out rows that fail the filter. A server that keeps statistics then sends less of a log. */
    public Batches open(Split split, List<Column> columns, Filter filter, ScanOptions options) {
        return open(split, null, columns, filter, options);
    }

    /**
     * The rows of a lake split, {@linkplain Unexpired expiring} or not, that lie in one of the spans into which it was
     * {@linkplain RowSpan#cut cut}. The spans of one scanner share the split's tail and dead rows through the caches.
     */
    public Batches openSpan(Split split, RowSpan span, List<Column> columns, ScanOptions options) {
        checkArgument(
                Unexpired.unwrap(split) instanceof LakeSplit lake && span.to() <= lake.rows(),
                "%s is no span of this split",
                span);
        return open(split, span.length() == ScanPlan.estimatedRows(split) ? null : span, columns, Filter.ALL, options);
    }

    private Batches open(
            Split split, @Nullable RowSpan span, List<Column> columns, Filter filter, ScanOptions options) {
        List<Column> distinct = HeapRows.distinct(columns, List.of());
        BiFunction<Split, ScanContext, PullStream<FrozenRows>> read =
                (source, scan) -> rows.read(source, span, distinct, filter, span == null ? scan : scan.forSpan());
        return new SplitBatches(
                split.table(),
                SplitCounters.of(split),
                ArrowTypes.schema(columns),
                files != null && options.context().caches() && Unexpired.unwrap(split) instanceof LakeSplit
                        ? new LocalCopies(files, true)
                                .read(catalog, split, columns.isEmpty() ? new RowSpan(0, 0) : span, options, read)
                        : PullStream.lazy(() -> read.apply(split, options.context())),
                options);
    }

    /**
     * The rows of a split that were not there in another snapshot of its table. Rows are told apart by their file and their
     * position in it, so one that a compaction has moved counts as new.
     *
     * @param others the splits of that snapshot that have one of its files. All merge {@linkplain
     *     LakeSplit.Merge#isByPosition by position}.
     */
    public Batches openWithout(LakeSplit split, List<LakeSplit> others, List<Column> columns, ScanOptions options) {
        List<Column> distinct = HeapRows.distinct(columns, List.of());
        return new SplitBatches(
                split.table(),
                SplitCounters.of(split),
                ArrowTypes.schema(columns),
                PullStream.lazy(() -> rows.readWithout(split, others, distinct, options.context())),
                options);
    }

    /** The rows that Fluss has for some keys when the first batch is asked for. */
    public Batches lookUp(KeyLookup lookup, List<Column> columns, ScanOptions options) {
        List<Column> distinct = HeapRows.distinct(columns, List.of());
        return new SplitBatches(
                lookup.table().ref(),
                SplitCounters.LOOKUP,
                ArrowTypes.schema(columns),
                PullStream.lazy(() -> rows.lookUp(lookup, distinct, options.context())),
                options);
    }

    /**
     * A request's rows as they are when the first batch is asked for: by a {@linkplain Catalog#lookup look-up}, or from a new
     * plan if that is no longer possible. It is for a host that has found a look-up in another process.
     */
    public Batches lookUpOrScan(ScanRequest request, long limit, ScanOptions options) {
        List<Column> columns = HeapRows.distinct(request.columns(), List.of());
        ScanContext scan = options.context();
        return new SplitBatches(
                request.table().ref(),
                SplitCounters.LOOKUP,
                ArrowTypes.schema(request.columns()),
                PullStream.lazy(() -> tryLookUp(request, limit, columns, scan)
                        .orElseGet(() -> PullStream.concat(catalog.plan(request).splits().stream()
                                .<Supplier<PullStream<FrozenRows>>>map(
                                        split -> () -> rows.read(split, null, columns, request.filter(), scan))
                                .toList()))),
                options);
    }

    private Optional<PullStream<FrozenRows>> tryLookUp(
            ScanRequest request, long limit, List<Column> columns, ScanContext scan) {
        try {
            return catalog.lookup(request, limit).map(lookup -> rows.lookUp(lookup, columns, scan));
        } catch (UnionReadException e) {
            if (e.kind() != ErrorKind.STALE_PLAN) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /**
     * Which rows of each file {@link #open} would return, in the order of the split's files.
     *
     * @param split one whose merge {@linkplain LakeSplit.Merge#isByPosition is by position}
     */
    public List<LiveRows> liveRows(LakeSplit split, ScanOptions options) {
        ScanContext scan = options.context();
        SplitCounters counters = SplitCounters.of(split);
        scan.count(counters.ranges(), 1);
        long start = System.nanoTime();
        List<BitSet> dead = HostCalls.call(split.table(), options.flag(), () -> rows.deadRows(split, scan));
        List<LiveRows> live = new ArrayList<>();
        for (LakeFile file : split.files()) {
            BitSet positions = dead.get(live.size());
            live.add(new LiveRows(file, file.rows() - positions.cardinality(), positions));
        }
        counters.add(scan, live.stream().mapToLong(LiveRows::liveCount).sum(), System.nanoTime() - start);
        return live;
    }

    /**
     * The live rows of small, local files, in few batches. The decoded files are cached, so a host that reads files itself
     * need not open these for every query.
     *
     * @param files some of the {@link #liveRows} of these splits, which are of one table. No two are of the same file.
     */
    public Batches openSmallFiles(
            List<LiveRows> files, List<LakeSplit> splits, List<Column> columns, ScanOptions options) {
        Map<LakeFile, BitSet> dead = files.stream().collect(Collectors.toMap(LiveRows::file, LiveRows::dead));
        return new SplitBatches(
                splits.get(0).table(),
                null,
                ArrowTypes.schema(columns),
                PullStream.lazy(
                        () -> rows.readSmall(dead, splits, HeapRows.distinct(columns, List.of()), options.context())),
                options);
    }

    /**
     * The split with its {@linkplain LakeFile#absentColumns absent columns} known, if a host's own Parquet reader gets these
     * columns exactly, by their names, from its {@link #liveRows}. Its files must be local, and each one's footer must
     * declare the columns as the table has them.
     *
     * @param reservedNames names, in lower case, that the host's reader gives a meaning of its own
     */
    public Optional<LakeSplit> asPlainParquet(
            TableDef table, LakeSplit split, List<Column> columns, Set<String> reservedNames) {
        return HostCalls.call(
                split.table(),
                () -> rows.asPlainParquet(
                        table,
                        split,
                        columns,
                        reservedNames,
                        ScanOptions.defaults().context()));
    }

    /** As {@link #asPlainParquet}, for a split whose rows are not merged by position, and that a host can merge itself. */
    public Optional<RowFold> asFold(TableDef table, LakeSplit split, List<Column> columns, Set<String> reservedNames) {
        return HostCalls.call(
                split.table(),
                () -> rows.asFold(
                        table,
                        split,
                        columns,
                        reservedNames,
                        ScanOptions.defaults().context()));
    }

    /** Checks the page checksums of these columns in a split that the host will read, once for each file. */
    public void verify(LakeSplit split, List<Column> columns, ScanOptions options) {
        HostCalls.call(split.table(), options.flag(), () -> {
            rows.verify(split, columns);
            return split;
        });
    }

    /**
     * An optional step before reading many splits. A cached tail is checked against the log, and extended, before it is
     * used; this asks about all of them with one request to each server, instead of one for each bucket. Short ranges of a changelog are fetched in the same way.
     */
    public void prepare(List<? extends Split> splits, ScanOptions options) {
        if (!splits.isEmpty() && options.context().caches()) {
            HostCalls.call(splits.get(0).table(), options.flag(), () -> {
                rows.prepare(splits, options.context());
                return splits;
            });
        }
    }

    /**
     * The live rows of one file of a split, in order. Where few are live, only the pages that hold those are decoded.
     *
     * @param file one of the split's {@link #liveRows}, in which the caller may have marked more rows as dead
     */
    public Batches openFile(LakeSplit split, LiveRows file, List<Column> columns, ScanOptions options) {
        List<Column> distinct = HeapRows.distinct(columns, List.of());
        return new SplitBatches(
                split.table(),
                null,
                ArrowTypes.schema(columns),
                PullStream.lazy(() -> rows.readFile(split, file.file(), file.dead(), distinct, options.context())),
                options);
    }

    /**
     * For each file of a split, a text that stays the same for as long as a column has the same value at each position.
     * There are none if the split cannot be read {@linkplain #openFile by file}.
     */
    public List<String> origins(LakeSplit split, Column column) {
        return HostCalls.call(
                split.table(),
                () -> rows.origins(split, column, ScanOptions.defaults().context()));
    }

    /** The bytes that a table's {@linkplain TableDef#descriptorOf descriptors} name, in order. */
    public List<byte[]> blobs(TableRef table, List<BlobRange> ranges, ScanOptions options) {
        return HostCalls.call(table, options.flag(), () -> options.context().blobs(connections.lake(table), ranges));
    }

    /** The indexes that the lake itself keeps for the snapshot of a split, if it has any. */
    public Optional<LakeIndexes> indexes(LakeSplit split, ScanOptions options) {
        return HostCalls.call(
                split.table(),
                options.flag(),
                () -> connections.lake(split.table()).indexes(split, options.context()::countRemote));
    }
}
