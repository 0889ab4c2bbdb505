package io.unionread.scanner.internal.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.unionread.catalog.fileio.LocalFiles;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.LogRange;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.RowSpan;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableRef;
import io.unionread.planner.Unexpired;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.internal.Background;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.arrow.ArrowLakeAdapter;
import io.unionread.scanner.internal.files.LocalParquet;
import io.unionread.scanner.internal.fluss.KvRows;
import io.unionread.scanner.internal.fluss.LocalKvSnapshot;
import io.unionread.scanner.internal.fluss.LogRows;
import io.unionread.scanner.internal.fluss.ScannedTable;
import io.unionread.scanner.internal.lake.KeyFinder;
import io.unionread.scanner.internal.lake.LakeErrors;
import io.unionread.scanner.internal.lake.LakeFiles;
import io.unionread.scanner.internal.lake.LakeReader;
import io.unionread.scanner.internal.lake.SmallFiles;
import io.unionread.scanner.internal.rows.BatchPacker;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.spi.RowFold;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts together the readers and merges that each kind of split needs. It is thread-safe. */
public final class SplitRows {
    private final Connections connections;
    private final MemoryBudget budget;
    private final Tails tails;
    private final ShortRanges shortRanges = new ShortRanges();
    private final LiveScans liveScans;
    private final Map<String, LakeReader> readers;
    private final LocalParquet parquet = new LocalParquet();
    private final Cache<TableRef, ScannedTable> tables = CacheBuilder.newBuilder()
            .maximumSize(1024)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    public SplitRows(Connections connections, MemoryBudget budget) {
        this.connections = connections;
        this.budget = budget;
        this.tails = new Tails(budget);
        this.liveScans = new LiveScans(budget);
        this.readers = Maps.uniqueIndex(
                Iterables.concat(
                        ServiceLoader.load(LakeReader.class, LakeReader.class.getClassLoader()),
                        ArrowLakeAdapter.installed(connections)),
                LakeReader::format);
    }

    /**
     * A split's rows, in batches that have at least the given columns, which are distinct.
     *
     * @param span of a lake split; null for all rows
     */
    public PullStream<FrozenRows> read(
            Split split, @Nullable RowSpan span, List<Column> columns, Filter filter, ScanContext scan) {
        if (split instanceof Unexpired kept) {
            RowExpiry expiry = new RowExpiry(kept, table(split).column(kept.column()));
            return pack(expiry.apply(needed -> read(kept.split(), span, needed, filter, scan), columns), columns, scan);
        }
        if (split instanceof LogRange range) {
            return pack(
                    new LogRows(table(split), range, columns, filter, scan).startingWith(shortRanges.take(range)),
                    columns,
                    scan);
        }
        if (split instanceof PkTail tail) {
            return readChanges(split, Tails.range(tail), columns, scan);
        }
        if (split instanceof PkFull full) {
            PullStream<FrozenRows> live = liveScans.read(table(split), full, columns, scan);
            return live == null ? readFull(full, columns, scan) : live;
        }
        LakeSplit lake = (LakeSplit) split;
        LakeFiles files = files(lake, scan);
        boolean byFile = lake.merge().isByPosition() && (columns.isEmpty() || !files.readsOnlyWhole());
        if (span != null && !byFile) {
            throw notByFile(lake);
        }
        return pack(
                byFile ? readFiles(files, deadRows(files, span, scan), columns) : readMerged(files, columns, scan),
                columns,
                scan);
    }

    /** See {@link io.unionread.scanner.SplitScanner#openWithout}. */
    public PullStream<FrozenRows> readWithout(
            LakeSplit split, List<LakeSplit> others, List<Column> columns, ScanContext scan) {
        LakeFiles files = files(split, scan);
        if (files.readsOnlyWhole()) {
            throw notByFile(split);
        }
        List<String> paths = split.files().stream().map(LakeFile::path).toList();
        List<BitSet> dead = deadRows(split, scan);
        for (LakeSplit other : others) {
            Iterator<BitSet> deadThere = deadRows(other, scan).iterator();
            for (LakeFile file : other.files()) {
                BitSet live = deadThere.next();
                if (paths.contains(file.path())) {
                    live.flip(0, Math.toIntExact(file.rows()));
                    dead.get(paths.indexOf(file.path())).or(live);
                }
            }
        }
        return pack(readFiles(files, dead, columns), columns, scan);
    }

    private static UnionReadException notByFile(LakeSplit split) {
        return new UnionReadException(
                ErrorKind.UNSUPPORTED,
                "The lake files of %s cannot be read one by one. Open the split instead."
                        .formatted(split.table().name()));
    }

    /** See {@link io.unionread.scanner.SplitScanner#openFile}. */
    public PullStream<FrozenRows> readFile(
            LakeSplit split, LakeFile file, BitSet dead, List<Column> columns, ScanContext scan) {
        return pack(readFile(files(split, scan), file, dead, columns), columns, scan);
    }

    /** See {@link io.unionread.scanner.SplitScanner#origins}. */
    public List<String> origins(LakeSplit split, Column column, ScanContext scan) {
        LakeFiles files = files(split, scan);
        return !split.merge().isByPosition() || files.readsOnlyWhole()
                ? List.of()
                : split.files().stream()
                        .map(file -> split.table().id() + " " + files.origin(file, column) + " " + file.rows())
                        .toList();
    }

    /** As {@link #read}. */
    public PullStream<FrozenRows> lookUp(KeyLookup lookup, List<Column> columns, ScanContext scan) {
        return pack(KvRows.lookUp(table(lookup.table().ref()), lookup, columns), columns, scan);
    }

    /** See {@link io.unionread.scanner.SplitScanner#openSmallFiles}. */
    public PullStream<FrozenRows> readSmall(
            Map<LakeFile, BitSet> dead, List<LakeSplit> splits, List<Column> columns, ScanContext scan) {
        SmallFiles small = new SmallFiles(columns, budget, scan);
        List<Supplier<PullStream<HeapRows>>> parts = new ArrayList<>();
        for (LakeSplit split : splits) {
            LakeFiles files = files(split, scan);
            split.files().stream()
                    .filter(dead::containsKey)
                    .forEach(file -> parts.add(
                            () -> small.rows(files, file).peek(HeapRows.dropping(requireNonNull(dead.get(file))))));
        }
        scan.count(Counter.SMALL_FILES, parts.size());
        return pack(PullStream.concat(parts), columns, scan);
    }

    /** For each file of a split, the positions that {@link #read} leaves out. */
    public List<BitSet> deadRows(LakeSplit split, ScanContext scan) {
        if (!split.merge().isByPosition()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "The lake files of %s cannot be read one by one: only their format's reader can merge them. Open the split instead."
                            .formatted(split.table().name()));
        }
        return deadRows(files(split, scan), null, scan);
    }

    public Optional<LakeSplit> asPlainParquet(
            TableDef table, LakeSplit split, List<Column> columns, Set<String> reservedNames, ScanContext scan) {
        return split.merge().isByPosition()
                ? files(split, scan).asPlainParquet(table, columns, reservedNames)
                : Optional.empty();
    }

    public Optional<RowFold> asFold(
            TableDef table, LakeSplit split, List<Column> columns, Set<String> reservedNames, ScanContext scan) {
        return split.merge().isByPosition()
                ? Optional.empty()
                : files(split, scan).asFold(table, columns, reservedNames);
    }

    public void verify(LakeSplit split, List<Column> columns) {
        for (LakeFile file : split.files()) {
            try {
                parquet.verify(file, columns);
            } catch (IOException | RuntimeException e) {
                LakeErrors errors = new LakeErrors(split, lake(split));
                errors.checkSize(file, new LocalFiles());
                throw errors.explain(file.path(), e);
            }
        }
    }

    private LakeFiles files(LakeSplit split, ScanContext scan) {
        return requireNonNull(readers.get(connections.lakeFormat(split.table())))
                .open(split, lake(split), parquet, budget, scan);
    }

    private Supplier<LakeTable> lake(LakeSplit split) {
        return Suppliers.memoize(() -> Background.interruptibly(() -> connections.lake(split.table())));
    }

    public void prepare(List<? extends Split> splits, ScanContext scan) {
        Multimaps.index(splits, Split::table)
                .asMap()
                .forEach((ref, ofTable) -> shortRanges.prepare(() -> table(ref), List.copyOf(ofTable), scan));
        splits.stream()
                .<Split>map(split -> split instanceof LakeSplit lake ? lake.suppressedBy() : split)
                .filter(PkTail.class::isInstance)
                .map(PkTail.class::cast)
                .collect(Collectors.groupingBy(PkTail::table))
                .values()
                .forEach(ofTable -> tails.prepare(() -> table(ofTable.get(0)), ofTable, scan));
    }

    private PullStream<FrozenRows> readChanges(Split split, LogRange range, List<Column> columns, ScanContext scan) {
        if (range.start() == range.end()) {
            return PullStream.concat(List.of());
        }
        ChangelogEffect changes = tails.changes(table(split), split, range, columns, scan);
        long held = changes instanceof Tail tail ? tail.heapBytes() + tail.arrowBytes() : 0;
        scan.hold(held);
        return PullStream.lazy(() -> changes.survivors(columns, budget, scan)).onClose(() -> {
            scan.hold(-held);
            changes.close();
        });
    }

    private PullStream<FrozenRows> readFull(PkFull split, List<Column> columns, ScanContext scan) {
        LogRange range = new LogRange(split.table(), split.bucket(), split.start(), split.end(), false);
        if (split.kvSnapshotId() == PkFull.NO_SNAPSHOT) {
            return readChanges(split, range, columns, scan);
        }
        ScannedTable table = table(split);
        // The snapshot comes first: until it is leased, a newer one may replace it.
        LocalKvSnapshot snapshot = new LocalKvSnapshot(table, split, budget, scan);
        return PullStream.lazy(() -> {
                    if (range.start() == range.end()) {
                        return pack(snapshot.rows(columns), columns, scan);
                    }
                    ChangelogEffect changes = tails.changes(table, split, range, columns, scan);
                    return PullStream.<FrozenRows>concat(List.of(
                                    () -> pack(changes.suppress(snapshot::rows, columns, scan), columns, scan),
                                    () -> changes.survivors(columns, budget, scan)))
                            .onClose(changes::close);
                })
                .onClose(snapshot::close);
    }

    private PullStream<HeapRows> readFiles(LakeFiles files, List<BitSet> dead, List<Column> columns) {
        List<Supplier<PullStream<HeapRows>>> parts = new ArrayList<>();
        for (int i = 0; i < dead.size(); i++) {
            LakeFile file = files.split().files().get(i);
            BitSet positions = dead.get(i);
            parts.add(() -> readFile(files, file, positions, columns));
        }
        return PullStream.concat(parts);
    }

    private static PullStream<HeapRows> readFile(LakeFiles files, LakeFile file, BitSet dead, List<Column> columns) {
        long live = file.rows() - dead.cardinality();
        return live == 0 || columns.stream().allMatch(c -> file.absentColumns().contains(c.name()))
                ? HeapRows.nulls(live, columns)
                : files.rows(file, columns, dead);
    }

    private PullStream<HeapRows> readMerged(LakeFiles files, List<Column> columns, ScanContext scan) {
        PkTail tail = tailOf(files.split());
        if (tail == null) {
            return files.merged(columns);
        }
        ChangelogEffect changes = tails.touchedKeys(table(tail), tail, scan);
        return PullStream.lazy(() -> changes.suppress(files::merged, columns, scan))
                .onClose(changes::close);
    }

    private List<BitSet> deadRows(LakeFiles files, @Nullable RowSpan span, ScanContext scan) {
        Cancellation.check();
        KeyFinder finder = new KeyFinder(files, budget, scan);
        List<BitSet> dead = scan.timed(Counter.LAKE_MERGE_TIME, () -> files.deadRows(finder));
        if (span != null) {
            List<RowSpan> kept = span.byFile(files.split());
            for (int i = 0; i < dead.size(); i++) {
                dead.get(i).set(0, Math.toIntExact(kept.get(i).from()));
                dead.get(i)
                        .set(
                                Math.toIntExact(kept.get(i).to()),
                                Math.toIntExact(files.split().files().get(i).rows()));
            }
        }
        PkTail tail = tailOf(files.split());
        if (tail != null) {
            try (ChangelogEffect changes = tails.touchedKeys(table(tail), tail, scan)) {
                new TailSuppression(files.split(), tail, finder, budget.cache(), scan).apply(changes, dead);
            }
        }
        return dead;
    }

    private static @Nullable PkTail tailOf(LakeSplit split) {
        PkTail tail = split.suppressedBy();
        return tail == null || tail.start() == tail.end() ? null : tail;
    }

    private PullStream<FrozenRows> pack(PullStream<HeapRows> rows, List<Column> columns, ScanContext scan) {
        return BatchPacker.pack(rows, columns, budget.batchAllocator(), scan);
    }

    private ScannedTable table(Split split) {
        ScannedTable table = table(split.table());

        return split instanceof PkTail tail ? table.forBucket(tail.bucket()) : table;
    }

    private ScannedTable table(TableRef ref) {
        ScannedTable table = tables.getIfPresent(ref);
        if (table == null) {
            table = new ScannedTable(connections.fluss(), ref);
            tables.put(ref, table);
        }
        return table;
    }
}
