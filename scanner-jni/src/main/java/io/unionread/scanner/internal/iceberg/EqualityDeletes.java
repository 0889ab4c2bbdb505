package io.unionread.scanner.internal.iceberg;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.catalog.iceberg.IcebergSplit.Delete;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.keys.HashSlice;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.lake.KeyFinder;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Applies a split's equality deletes of one key. A delete file removes its keys from the data files before it. So the
 * delete files go into one table of keys, newest first, and each data file is probed when the table holds just those
 * after it. Every file is read once, and only its key columns. A data file's result is cached with the delete files
 * that it covers, so that a later snapshot costs only its new ones.
 */
final class EqualityDeletes {
    private record FileKey(String location, long bytes, List<Integer> ids) implements ScanCache.Key<Applied> {
        @Override
        public Class<Applied> valueType() {
            return Applied.class;
        }
    }

    /** What the oldest {@code count} of the delete files after a data file remove. The sum of hashes tells which they are. */
    private record Applied(int count, long hashes, BitSet positions) implements ScanCache.Value {
        static final Applied NONE = new Applied(0, 0, new BitSet());

        @Override
        public long heapBytes() {
            return positions.size() / 8;
        }
    }

    /** @param first the first delete file after the data file */
    private record Probe(int file, FileKey key, int first, Applied known, BitSet positions) {
        int firstUnapplied() {
            return first + known.count();
        }
    }

    private final IcebergFiles files;
    private final List<Column> key;
    private final List<Delete> deletes;
    private final MemoryBudget budget;
    private final ScanContext scan;

    /** At each position, the sum of the hashes of the delete files before it. */
    private final long[] hashSums;

    /** @param deletes oldest first */
    EqualityDeletes(IcebergFiles files, List<Column> key, List<Delete> deletes, MemoryBudget budget, ScanContext scan) {
        this.files = files;
        this.key = key;
        this.deletes = deletes;
        this.budget = budget;
        this.scan = scan;
        this.hashSums = new long[deletes.size() + 1];
        for (int i = 0; i < deletes.size(); i++) {
            LakeFile file = deletes.get(i).file();
            hashSums[i + 1] = hashSums[i]
                    + Hashing.farmHashFingerprint64()
                            .hashUnencodedChars(file.bytes() + " " + file.path())
                            .asLong();
        }
    }

    void apply(KeyFinder finder, List<BitSet> dead) {
        List<Probe> probes =
                IntStream.range(0, dead.size()).mapToObj(this::probe).toList();
        List<Probe> pending = probes.stream()
                .filter(probe -> probe.firstUnapplied() < deletes.size())
                .sorted(Comparator.comparingInt(Probe::firstUnapplied).reversed())
                .toList();
        if (!pending.isEmpty()) {
            run(pending, finder);
        }
        if (scan.caches()) {
            pending.forEach(probe -> budget.cache()
                    .put(
                            probe.key(),
                            new Applied(
                                    deletes.size() - probe.first(),
                                    hashSums[deletes.size()] - hashSums[probe.first()],
                                    probe.positions()),
                            probe.known()::equals));
        }
        probes.forEach(probe -> dead.get(probe.file()).or(probe.positions()));
    }

    private Probe probe(int file) {
        IcebergSplit.Data data = files.described().data().get(file);
        FileKey fileKey = new FileKey(
                data.location(),
                files.split().files().get(file).bytes(),
                deletes.get(0).equalityIds());
        int first = (int) deletes.stream()
                .takeWhile(delete -> delete.sequence() <= data.sequence())
                .count();
        Applied cached = scan.caches()
                ? budget.cache()
                        .get(
                                fileKey,
                                applied -> first + applied.count() <= deletes.size()
                                        && hashSums[first + applied.count()] - hashSums[first] == applied.hashes(),
                                Comparator.comparingInt(applied -> -applied.count()))
                : null;
        Applied known = cached == null ? Applied.NONE : cached;
        BitSet positions = new BitSet();
        positions.or(known.positions());
        return new Probe(file, fileKey, first, known, positions);
    }

    private void run(List<Probe> pending, KeyFinder finder) {
        int oldest = pending.get(pending.size() - 1).firstUnapplied();
        List<LakeFile> newestFirst = Lists.reverse(deletes.subList(oldest, deletes.size())).stream()
                .map(Delete::file)
                .map(scan.localCopy())
                .toList();
        long allKeys = newestFirst.stream().mapToLong(LakeFile::rows).sum();
        FieldReader reader = files.reader(newestFirst);
        MemoryBudget.Reservation heap = budget.reserveKeys(allKeys, scan);
        try (heap) {
            HashSlice.cover(key, scan, keys -> {
                int loaded = 0;
                long read = 0;
                for (Probe probe : pending) {
                    for (; loaded < deletes.size() - probe.firstUnapplied(); loaded++) {
                        read += add(reader, newestFirst.get(loaded), keys);
                        if (keys.bytes() > budget.keyLimit()) {
                            return read / (double) allKeys;
                        }
                    }
                    finder.mark(probe.file(), keys, 0, probe.positions());
                }
                return HashSlice.Pass.DONE;
            });
        }
    }

    /** Stops when the keys have outgrown their memory. Returns the number of rows read. */
    private long add(FieldReader reader, LakeFile file, KeyTable keys) {
        scan.count(Counter.DELETE_FILES_READ, 1);
        KeyEncoder encoder = new KeyEncoder(key, key);
        long read = 0;
        try (PullStream<HeapRows> source = reader.read(file, files.select(key), Map.of())) {
            for (HeapRows rows = source.next();
                    rows != null && keys.bytes() <= budget.keyLimit();
                    rows = source.next()) {
                Cells rowKeys = encoder.encode(rows);
                for (int row = 0; row < rows.size(); row++) {
                    keys.add(rowKeys, row);
                }
                read += rows.size();
            }
        }
        return read;
    }
}
