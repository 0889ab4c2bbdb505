package io.unionread.scanner.internal.merge;

import io.unionread.planner.Column;
import io.unionread.planner.LogRange;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.ChangeKind;
import io.unionread.scanner.internal.fluss.LogRows;
import io.unionread.scanner.internal.fluss.ScannedTable;
import io.unionread.scanner.internal.keys.HashSlice;
import io.unionread.scanner.internal.keys.KeyEncoder;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a bucket's rows back over a short range of its changelog, which must have before-images. */
final class Rewind {
    private final ScannedTable table;
    private final LogRange range;
    private final ScanContext scan;
    private final KeyTable touched;

    /** Counted from the range's start: the first record of each key, if that shows a row which was there before. */
    private final BitSet earlierRows = new BitSet();

    private Rewind(ScannedTable table, LogRange range, ScanContext scan) {
        this.table = table;
        this.range = range;
        this.scan = scan;
        this.touched = new KeyTable(table.keyColumns(), HashSlice.ALL);
    }

    /** Reads the range's keys. Null if it starts in the middle of an update, whose earlier row it then lacks. */
    static @Nullable Rewind over(ScannedTable table, LogRange range, ScanContext scan) {
        Rewind rewind = new Rewind(table, range, scan);
        return rewind.readKeys() ? rewind : null;
    }

    private boolean readKeys() {
        KeyEncoder encoder = new KeyEncoder(touched.columns(), touched.columns());
        try (LogRows log = new LogRows(table, range, touched.columns(), scan)) {
            for (HeapRows rows = log.next(); rows != null; rows = log.next()) {
                Cells keys = encoder.encode(rows);
                for (int row = 0; row < rows.size(); row++) {
                    if (!rows.dropped().get(row) && touched.size() == touched.add(keys, row)) {
                        if (log.change(row) == ChangeKind.UPDATE_AFTER) {
                            return false;
                        }
                        earlierRows.set(position(log, row), log.change(row) != ChangeKind.INSERT);
                    }
                }
            }
        }
        return true;
    }

    private int position(LogRows log, int row) {
        return (int) (log.stamp().baseOffset() + row - range.start());
    }

    /** The rows at the range's end, without those of the keys that it touches. Their first columns are the given ones. */
    PullStream<HeapRows> untouched(Function<List<Column>, PullStream<HeapRows>> later, List<Column> columns) {
        List<Column> read = HeapRows.distinct(columns, touched.columns());
        KeyEncoder encoder = new KeyEncoder(touched.columns(), read);
        return later.apply(read).peek(rows -> touched.markPresent(encoder.encode(rows), rows.dropped(), 0));
    }

    /** The rows that the touched keys had at the range's start. */
    PullStream<HeapRows> restored(List<Column> columns) {
        LogRows log = new LogRows(table, range, columns, scan);
        return log.peek(rows -> {
            for (int row = 0; row < rows.size(); row++) {
                if (!rows.dropped().get(row) && !earlierRows.get(position(log, row))) {
                    rows.dropped().set(row);
                }
            }
        });
    }
}
