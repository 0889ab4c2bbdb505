package io.unionread.sql.internal.execution;

import io.unionread.scanner.LiveRows;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A stream with one row for each row of some files, in their order, whose one column is NULL unless the row is dead.
 * Joined to the files by position, it drops rows far more cheaply than {@link RowMasks}. But such a join runs on one
 * thread, and no filter reaches the files through it.
 *
 * <p>DuckDB copies both sides unless their chunks of 2,048 rows line up, so a batch never spans two files.
 */
final class DeadFlags extends ArrowReader {
    private static final int BATCH_ROWS = 512 * 2048;

    private final List<LiveRows> files;
    private final Progress progress;
    private int file;
    private int position;

    DeadFlags(List<LiveRows> files, BufferAllocator allocator, Progress progress) {
        super(allocator);
        this.files = files;
        this.progress = progress;
    }

    /** What follows, in its SELECT, a scan of these files in this order. It can run once. */
    static String keepLive(List<LiveRows> files, Inputs inputs) {
        return " POSITIONAL JOIN " + inputs.deadFlags(files) + " d WHERE d.dead IS NULL";
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (file == files.size()) {
            return false;
        }
        long fileRows = files.get(file).file().rows();
        int rows = (int) Math.min(BATCH_ROWS, fileRows - position);
        try {
            load(files.get(file).dead().get(position, position + rows), rows);
        } catch (RuntimeException e) {
            throw progress.fail(e);
        }
        position += rows;
        if (position == fileRows) {
            file++;
            position = 0;
        }
        return true;
    }

    private void load(BitSet dead, int rows) throws IOException {

        int wordCount = (rows + Long.SIZE - 1) / Long.SIZE;
        // New buffers, since DuckDB may still be reading the last ones. It never looks at the values.
        try (ArrowBuf validity = allocator.buffer((long) wordCount * Long.BYTES);
                ArrowBuf values = allocator.buffer(rows)) {
            validity.nioBuffer(0, wordCount * Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(Arrays.copyOf(dead.toLongArray(), wordCount));
            getVectorSchemaRoot()
                    .getVector(0)
                    .loadFieldBuffers(new ArrowFieldNode(rows, rows - dead.cardinality()), List.of(validity, values));
            getVectorSchemaRoot().setRowCount(rows);
        }
    }

    @Override
    protected Schema readSchema() {
        return new Schema(List.of(Field.nullable("dead", Types.MinorType.TINYINT.getType())));
    }

    @Override
    protected void closeReadSource() {
        file = files.size();
    }

    @Override
    public long bytesRead() {
        return 0;
    }
}
