package io.unionread.scanner.internal.files;

import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.BitSet;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fileindex.bitmap.ApplyBitmapIndexRecordReader;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file that a reader is asked for. If few are live, those are picked, and Parquet's pages without any are
 * skipped. Otherwise it is quicker to decode all from the first live one to the last, and drop the dead ones.
 */
public final class RowChoice {

    /** Picking is row by row. It pays from one row in so many, and sooner where each row holds many values. */
    private static final int FLAT_RATIO = 100;

    private static final int NESTED_RATIO = 4;

    /** Less than this is not worth skipping at a file's ends, in rows and as a share of the file. */
    private static final int LEAST_SKIPPED = 1024;

    private static final int LEAST_SKIPPED_SHARE = 16;

    private final BitSet dead;
    private final int first;
    private final long count;
    private final boolean sparse;
    private final @Nullable RoaringBitmap32 picked;

    public RowChoice(LakeFile file, List<Column> columns, BitSet dead) {
        long live = file.rows() - dead.cardinality();
        boolean flat =
                columns.stream().allMatch(column -> column.type().children().isEmpty());
        boolean skips = live > 0 && file.format().equals("parquet");
        int from = dead.nextClearBit(0);
        int to = end(file, dead);
        this.sparse = skips && live * (flat ? FLAT_RATIO : NESTED_RATIO) <= file.rows();
        boolean ranged = skips
                && !sparse
                && file.rows() - (to - from) >= Math.max(LEAST_SKIPPED, file.rows() / LEAST_SKIPPED_SHARE);
        this.picked = sparse ? live(file, dead) : ranged ? RoaringBitmap32.bitmapOfRange(from, to) : null;
        this.first = ranged ? from : 0;
        this.count = sparse ? live : ranged ? to - from : file.rows();
        this.dead = ranged ? dead.get(from, to) : dead;
    }

    private static int end(LakeFile file, BitSet dead) {
        return dead.previousClearBit(Math.toIntExact(file.rows()) - 1) + 1;
    }

    /** About the bytes of the file that a reader of its live rows goes through. */
    static long bytesRead(LakeFile file, BitSet dead) {
        return file.local() && file.format().equals("parquet") && !dead.isEmpty()
                ? (long) ((double) file.bytes() * Math.max(0, end(file, dead) - dead.nextClearBit(0)) / file.rows())
                : file.bytes();
    }

    public static RowChoice all(LakeFile file) {
        return new RowChoice(file, List.of(), new BitSet());
    }

    private static RoaringBitmap32 live(LakeFile file, BitSet dead) {
        RoaringBitmap32 live = new RoaringBitmap32();
        for (int row = dead.nextClearBit(0); row < file.rows(); row = dead.nextClearBit(row + 1)) {
            live.add(row);
        }
        return live;
    }

    /** How many rows the reader must give. */
    public long count() {
        return count;
    }

    /** Whether those rows lie apart. If not, they follow the {@link #first}. */
    boolean isSparse() {
        return sparse;
    }

    int first() {
        return first;
    }

    @Nullable
    RoaringBitmap32 picked() {
        return picked;
    }

    /** Narrows a reader of the file, which may already skip pages, to the rows that are asked for. */
    public FileRecordReader<InternalRow> narrow(FileRecordReader<InternalRow> rows) {
        RoaringBitmap32 positions = picked;
        return positions == null
                ? rows
                : new ApplyBitmapIndexRecordReader(rows, new BitmapIndexResult(() -> positions));
    }

    /** Drops the dead ones among the rows that were asked for. */
    public PullStream<HeapRows> live(PullStream<HeapRows> rows) {
        return !sparse && !dead.isEmpty() ? rows.peek(HeapRows.dropping(dead)) : rows;
    }
}
