package io.unionread.scanner.internal.paimon;

import com.google.common.collect.Lists;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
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
import io.unionread.scanner.internal.rows.LongCells;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a split's files that are dead within the lake: delete markers, rows in deletion vectors, and rows
 * whose key has a higher sequence number in another file.
 *
 * <p>The files are cut, by sequence number, into older and newer ones. Only the newer files' keys are held, and they
 * suppress the older files just as a tail does. So one file at a time is open, however many overlap, and after a
 * tiering round the older files are those whose result is already cached.
 */
final class FileMerge {
    private record FilesKey(List<DataFile.Identity> files) implements ScanCache.Key<Merged> {
        static FilesKey of(List<Member> members) {
            return new FilesKey(
                    members.stream().map(member -> member.file().identity()).toList());
        }

        @Override
        public Class<Merged> valueType() {
            return Merged.class;
        }
    }

    private record Merged(List<BitSet> dead) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return dead.stream()
                    .mapToLong(positions -> 256 + positions.size() / 8)
                    .sum();
        }
    }

    /** A file and its position in the split. */
    private record Member(int index, DataFile file) {}

    private final PaimonFiles files;
    private final KeyFinder finder;
    private final MemoryBudget budget;
    private final ScanContext scan;

    FileMerge(PaimonFiles files, KeyFinder finder, MemoryBudget budget, ScanContext scan) {
        this.files = files;
        this.finder = finder;
        this.budget = budget;
        this.scan = scan;
    }

    /** For each file of the split, a set that belongs to the caller. */
    List<BitSet> deadRows() {
        LakeSplit split = files.split();
        List<BitSet> dead = split.files().stream().map(file -> new BitSet()).toList();
        boolean overlapping = split.merge() == LakeSplit.Merge.BY_SEQUENCE && dead.size() > 1;
        List<Member> members = IntStream.range(0, dead.size())
                .filter(i -> overlapping || split.files().get(i).hasDeletes())
                .mapToObj(i -> new Member(i, files.file(i)))
                .sorted(Comparator.comparingLong(member -> member.file().maxSequence()))
                .toList();
        for (List<Member> group : overlapping ? List.of(members) : Lists.partition(members, 1)) {
            List<BitSet> merged = budget.cache().exclusively(FilesKey.of(group), scan, () -> resolve(group));
            for (int i = 0; i < group.size(); i++) {
                dead.get(group.get(i).index()).or(merged.get(i));
            }
        }
        return dead;
    }

    /** The dead rows of files that are sorted by their highest sequence number. The sets must not be changed. */
    private List<BitSet> resolve(List<Member> members) {
        Merged cached = cached(members);
        if (cached != null) {
            scan.count(Counter.DEAD_ROW_CACHE_HITS, 1);
            return cached.dead();
        }
        List<BitSet> dead =
                oneRun(members) ? members.stream().map(this::ownDeletes).toList() : merge(members, cut(members));
        if (scan.caches()) {
            budget.cache().put(FilesKey.of(members), new Merged(dead), old -> true);
        }
        return dead;
    }

    private @Nullable Merged cached(List<Member> members) {
        return scan.caches() ? budget.cache().get(FilesKey.of(members)) : null;
    }

    private static boolean oneRun(List<Member> members) {
        return members.stream()
                .skip(1)
                .allMatch(member -> member.file().sameRun(members.get(0).file()));
    }

    /** How many files count as older: as many as need no merging of their own, or else as few as possible. */
    private int cut(List<Member> members) {
        int cut = 0;
        long newerStart = Long.MAX_VALUE;
        for (int older = members.size() - 1; older > 0; older--) {
            newerStart = Math.min(newerStart, members.get(older).file().minSequence());
            if (members.get(older - 1).file().maxSequence() < newerStart) {
                cut = older;
                if (oneRun(members.subList(0, older)) || cached(members.subList(0, older)) != null) {
                    break;
                }
            }
        }
        return cut;
    }

    private BitSet ownDeletes(Member member) {
        BitSet dead = files.deletionVector(member.file());
        if (files.mayHoldDeleteMarkers(member.file())) {
            try (PullStream<HeapRows> source = files.keys(member.file().file(), List.of(PaimonFiles.VALUE_KIND))) {
                int first = 0;
                for (HeapRows rows = source.next(); rows != null; rows = source.next()) {
                    markDeletes((LongCells) rows.cells(0), dead, first);
                    first += rows.size();
                }
            }
        }
        return dead;
    }

    private static void markDeletes(LongCells kinds, BitSet dead, int first) {
        for (int row = 0; row < kinds.size(); row++) {
            if (PaimonFiles.isDeleteMarker(kinds.get(row))) {
                dead.set(first + row);
            }
        }
    }

    private List<BitSet> merge(List<Member> members, int cut) {
        List<Member> older = members.subList(0, cut);
        List<Member> newer = members.subList(cut, members.size());
        List<BitSet> dead = members.stream().map(member -> new BitSet()).toList();
        List<BitSet> olderDead = older.isEmpty() ? List.of() : resolve(older);
        for (int i = 0; i < cut; i++) {
            dead.get(i).or(olderDead.get(i));
        }
        long newerRows =
                newer.stream().mapToLong(member -> member.file().file().rows()).sum();
        MemoryBudget.Reservation heap = budget.reserveKeys(newerRows, scan);
        try (heap) {
            HashSlice.cover(files.keyColumns(), scan, keys -> {
                Contest contest = new Contest(keys, dead.subList(cut, dead.size()));
                for (int i = 0; i < newer.size(); i++) {
                    if (!contest.enter(newer.get(i).file(), i)) {
                        return contest.rowsRead / (double) newerRows;
                    }
                }
                for (int i = 0; i < cut; i++) {
                    finder.mark(older.get(i).index(), keys, 0, dead.get(i));
                }
                return HashSlice.Pass.DONE;
            });
        }
        return dead;
    }

    /** The newest row so far of each key. Every row that loses is dead, whichever slice or attempt finds it so. */
    private final class Contest {
        private final KeyTable keys;
        private final List<BitSet> dead;
        private final LongCells sequenceOfKey = new LongCells();
        /** The file in the upper half, and the position in the lower. */
        private final LongCells placeOfKey = new LongCells();

        private long rowsRead;

        Contest(KeyTable keys, List<BitSet> dead) {
            this.keys = keys;
            this.dead = dead;
        }

        /** Returns false if the keys have outgrown their memory. */
        boolean enter(DataFile file, int number) {
            List<Column> columns =
                    HeapRows.distinct(List.of(PaimonFiles.SEQUENCE_NUMBER, PaimonFiles.VALUE_KIND), keys.columns());
            KeyEncoder encoder = new KeyEncoder(keys.columns(), columns);
            // As in Paimon's reader, a row in a deletion vector takes no part.
            BitSet deleted = files.deletionVector(file);
            dead.get(number).or(deleted);
            try (PullStream<HeapRows> source = files.keys(file.file(), columns)) {
                int first = 0;
                for (HeapRows rows = source.next(); rows != null; rows = source.next()) {
                    Cells rowKeys = encoder.encode(rows);
                    LongCells sequences = (LongCells) rows.cells(0);
                    markDeletes((LongCells) rows.cells(1), dead.get(number), first);
                    for (int row = 0; row < rows.size(); row++) {
                        int id = deleted.get(first + row) ? KeyTable.ABSENT : keys.add(rowKeys, row);
                        if (id != KeyTable.ABSENT) {
                            challenge(id, sequences.get(row), ((long) number << 32) | (first + row));
                        }
                    }
                    first += rows.size();
                    rowsRead += rows.size();
                    scan.count(Counter.LAKE_KEYS_READ, rows.size());
                    if (keys.bytes() + sequenceOfKey.bytes() + placeOfKey.bytes() > budget.keyLimit()) {
                        return false;
                    }
                }
            }
            return true;
        }

        private void challenge(int id, long sequence, long place) {
            if (id == sequenceOfKey.size()) {
                sequenceOfKey.add(sequence);
                placeOfKey.add(place);
                return;
            }
            long loser = place;
            if (sequence >= sequenceOfKey.get(id)) {
                loser = placeOfKey.get(id);
                sequenceOfKey.set(id, sequence);
                placeOfKey.set(id, place);
            }
            dead.get((int) (loser >>> 32)).set((int) loser);
        }
    }
}
