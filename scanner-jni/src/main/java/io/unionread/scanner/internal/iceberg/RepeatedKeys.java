package io.unionread.scanner.internal.iceberg;

import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.keys.HashSlice;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.util.BitSet;
import java.util.List;

/**
 * Leaves each key's newest row, in a bucket whose older rows tiering has not always deleted. Any row of a later round
 * supersedes the key's rows before it, even if that round went on to delete it. A compaction hides how old a row is.
 */
final class RepeatedKeys {
    private final IcebergFiles files;
    private final MemoryBudget budget;
    private final ScanContext scan;

    RepeatedKeys(IcebergFiles files, MemoryBudget budget, ScanContext scan) {
        this.files = files;
        this.budget = budget;
        this.scan = scan;
    }

    /** Adds to the rows that delete files have removed. */
    void apply(List<BitSet> dead) {
        List<Column> key = files.key(List.copyOf(files.schema().identifierFieldIds()));
        long allRows = files.split().rows();
        MemoryBudget.Reservation heap = budget.reserveKeys(allRows, scan);
        try (heap) {
            HashSlice.cover(key, scan, keys -> {
                Pass pass = new Pass(keys);
                // The split has its files oldest first.
                for (int file = dead.size() - 1; file >= 0; file--) {
                    if (!pass.enter(file, dead.get(file))) {
                        return pass.rowsRead / (double) allRows;
                    }
                }
                return HashSlice.Pass.DONE;
            });
        }
    }

    private final class Pass {
        private final KeyTable keys;

        /** By key id: the latest round that is known to have written it, or else -1. */
        private final LongCells round = new LongCells();

        private final BitSet hasLiveRow = new BitSet();
        private long rowsRead;

        Pass(KeyTable keys) {
            this.keys = keys;
        }

        /** Returns false if the keys have outgrown their memory. */
        boolean enter(int file, BitSet dead) {
            IcebergSplit.Data data = files.described().data().get(file);
            KeyEncoder encoder = new KeyEncoder(keys.columns(), keys.columns());
            try (PullStream<HeapRows> source = files.keys(files.split().files().get(file), keys.columns())) {
                int first = 0;
                for (HeapRows rows = source.next(); rows != null; rows = source.next()) {
                    Cells rowKeys = encoder.encode(rows);
                    for (int row = 0; row < rows.size(); row++) {
                        int id = keys.add(rowKeys, row);
                        if (id != KeyTable.ABSENT && isSuperseded(id, data, !dead.get(first + row))) {
                            dead.set(first + row);
                        }
                    }
                    first += rows.size();
                    rowsRead += rows.size();
                    scan.count(Counter.LAKE_KEYS_READ, rows.size());
                    if (keys.bytes() + round.bytes() > budget.keyLimit()) {
                        return false;
                    }
                }
            }
            return true;
        }

        private boolean isSuperseded(int id, IcebergSplit.Data file, boolean live) {
            if (id == round.size()) {
                round.add(-1);
            }
            boolean superseded = round.get(id) > file.sequence();
            if (live && !superseded) {
                if (hasLiveRow.get(id)) {
                    throw new UnionReadException(
                            ErrorKind.UNION_READ_IMPOSSIBLE,
                            ("Cannot union-read %s: partition %s holds a key twice in the lake, and compaction or snapshot expiry has hidden which row is newer."
                                            + " Delete the older row there, leave the partition out with WHERE, or use mode 'disabled'.")
                                    .formatted(
                                            files.split().table().name(),
                                            files.split().partition()));
                }
                hasLiveRow.set(id);
            }
            if (file.original()) {
                round.set(id, Math.max(round.get(id), file.sequence()));
            }
            return superseded;
        }
    }
}
