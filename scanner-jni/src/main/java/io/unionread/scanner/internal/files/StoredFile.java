package io.unionread.scanner.internal.files;

import io.unionread.planner.LakeFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.data.columnar.ColumnarRowIterator;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;

/** An open file whose footer has been read. It is either read once, and closed with its reader, or closed unread. */
public interface StoredFile extends Closeable {
    /** A reader holds one row group, of 128 MB by default, and for a moment the next one too. */
    long MAX_BUFFERED_BYTES = 256 << 20;

    /** A value that the file does not determine, or that its column cannot hold. The message follows the file's name. */
    final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Unreadable(String problemAndRemedy) {
            super(problemAndRemedy);
        }
    }

    /** Vectors as a decoder returns them. */
    static ColumnarRowIterator batch(Path file, ColumnVector[] vectors, long firstRow, int rows) {
        VectorizedColumnBatch batch = new VectorizedColumnBatch(vectors);
        batch.setNumRows(rows);
        ColumnarRowIterator iterator = new ColumnarRowIterator(file, new ColumnarRow(batch), null);
        iterator.reset(firstRow);
        return iterator;
    }

    /** How many rows to decode at once: those of about 512 KB of the file. */
    static int batchRows(LakeFile file) {
        return (int) Math.max(16, Math.min(2048, (512L << 10) * file.rows() / Math.max(1, file.bytes())));
    }

    /** About the heap that a reader takes. Columns differ in size, so those that are read are taken to be twice the average. */
    static long readerHeap(LakeFile file, BitSet dead, int columns, int allColumns) {
        return (1 << 20)
                + (long) (Math.min(RowChoice.bytesRead(file, dead), MAX_BUFFERED_BYTES)
                        * Math.min(1, 2.0 * columns / allColumns));
    }

    List<String> columnNames();

    /** Some of the file's columns, under its own names, as values of these types. */
    FileRecordReader<InternalRow> read(RowType columns) throws IOException;
}
