package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Gives the keys of a batch as one column, in which equal keys have equal bytes. A key of one column is that column
 * itself. A longer one is its values end to end, those of varying length each after their length.
 */
public final class KeyEncoder {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final int[] positions;
    private final ByteCells encoded = new ByteCells();

    /** @param columns the columns of the batches, among which are the key's */
    public KeyEncoder(List<Column> key, List<Column> columns) {
        this.positions = key.stream().mapToInt(columns::indexOf).toArray();
    }

    /** Empty cells of the kind that this key is encoded in. */
    static Cells emptyKeys(List<Column> key) {
        for (Column column : key) {
            if (!column.type().children().isEmpty()) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot merge by the key column '%s': keys of type %s are not supported."
                                .formatted(column.name(), column.type()));
            }
        }
        return key.size() == 1 ? Cells.of(key.get(0).type()) : new ByteCells();
    }

    /** A key for each row, dropped or not, valid until the next call. */
    public Cells encode(HeapRows rows) {
        if (positions.length == 1) {
            return rows.cells(positions[0]);
        }
        encoded.clear();
        for (int row = 0; row < rows.size(); row++) {
            int length = 0;
            for (int position : positions) {
                length += rows.cells(position) instanceof ByteCells bytes
                        ? Integer.BYTES + bytes.offset(row + 1) - bytes.offset(row)
                        : Long.BYTES;
            }
            int at = encoded.addUnwritten(length);
            for (int position : positions) {
                at = write(rows.cells(position), row, encoded.data(), at);
            }
        }
        return encoded;
    }

    private static int write(Cells cells, int row, byte[] out, int at) {
        if (cells instanceof ByteCells bytes) {
            int length = bytes.offset(row + 1) - bytes.offset(row);
            INT.set(out, at, length);
            System.arraycopy(bytes.data(), bytes.offset(row), out, at + Integer.BYTES, length);
            return at + Integer.BYTES + length;
        }
        LONG.set(out, at, ((LongCells) cells).get(row));
        return at + Long.BYTES;
    }
}
