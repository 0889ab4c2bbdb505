package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import io.unionread.scanner.internal.rows.StructCells;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives the keys of a batch as one column, in which equal keys have equal bytes. A key of one column is that column
 * itself. A longer one is its values end to end, those of varying length each after their length, and then
 * the number of each value that is NULL. A ROW counts as its fields.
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
            checkComparable(column);
        }
        return key.size() == 1 && key.get(0).type().children().isEmpty()
                ? Cells.of(key.get(0).type())
                : new ByteCells();
    }

    private static void checkComparable(Column column) {
        if (column.type().kind() == DataType.Kind.ARRAY || column.type().kind() == DataType.Kind.MAP) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot merge by the key column '%s': keys of type %s are not supported."
                            .formatted(column.name(), column.type()));
        }
        column.type().children().forEach(KeyEncoder::checkComparable);
    }

    /** A key for each row, dropped or not, valid until the next call. */
    public Cells encode(HeapRows rows) {
        if (positions.length == 1 && !(rows.cells(positions[0]) instanceof StructCells)) {
            return rows.cells(positions[0]);
        }
        Cells[] values = Arrays.stream(positions)
                .boxed()
                .flatMap(position -> scalars(
                        rows.cells(position), rows.columns().get(position).type()))
                .toArray(Cells[]::new);
        encoded.clear();
        for (int row = 0; row < rows.size(); row++) {
            int length = 0;
            int nulls = 0;
            for (Cells cells : values) {
                length += cells instanceof ByteCells bytes ? Integer.BYTES + length(bytes, row) : Long.BYTES;
                nulls += cells.isNull(row) ? 1 : 0;
            }
            int at = encoded.addUnwritten(length + nulls * Integer.BYTES);
            for (Cells cells : values) {
                at = write(cells, row, encoded.data(), at);
            }
            for (int i = 0; nulls > 0 && i < values.length; i++) {
                if (values[i].isNull(row)) {
                    INT.set(encoded.data(), at, i);
                    at += Integer.BYTES;
                }
            }
        }
        return encoded;
    }

    private static Stream<Cells> scalars(Cells cells, DataType type) {
        return cells instanceof StructCells struct
                ? IntStream.range(0, type.children().size())
                        .boxed()
                        .flatMap(i -> scalars(struct.field(i), type.child(i)))
                : Stream.of(cells);
    }

    private static int length(ByteCells bytes, int row) {
        return bytes.isNull(row) ? 0 : bytes.offset(row + 1) - bytes.offset(row);
    }

    private static int write(Cells cells, int row, byte[] out, int at) {
        if (cells instanceof ByteCells bytes) {
            int length = length(bytes, row);
            INT.set(out, at, length);
            System.arraycopy(bytes.data(), bytes.offset(row), out, at + Integer.BYTES, length);
            return at + Integer.BYTES + length;
        }
        LONG.set(out, at, ((LongCells) cells).get(row));
        return at + Long.BYTES;
    }
}
