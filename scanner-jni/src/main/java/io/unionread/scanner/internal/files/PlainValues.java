package io.unionread.scanner.internal.files;

import io.unionread.planner.DataType;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.CellScalars;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.LongCells;
import java.nio.ByteBuffer;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType;

/** Adds values in Parquet's plain encoding to cells. The field {@linkplain ParquetColumns#declares declares} the type. */
record PlainValues(PrimitiveType stored, DataType type) {

    /** Not for booleans, which are bits. */
    void read(ByteBuffer in, Cells cells, int count) {
        if (cells instanceof LongCells longs) {
            int first = longs.extend(count);
            readLongs(in, longs.values(), first, first + count);
        } else if (type.kind() == DataType.Kind.DECIMAL) {
            byte[] unscaled = new byte[stored.getTypeLength()];
            for (int i = 0; i < count; i++) {
                in.get(unscaled);
                CellScalars.addDecimal((ByteCells) cells, unscaled);
            }
        } else {
            ((ByteCells) cells).addLengthPrefixed(in, count);
        }
    }

    void skip(ByteBuffer in, int count) {
        int width = switch (stored.getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case BINARY -> 0;
            default -> stored.getTypeLength();
        };
        int position = in.position() + count * width;
        for (int i = 0; width == 0 && i < count; i++) {
            position += Integer.BYTES + in.getInt(position);
        }
        in.position(position);
    }

    private void readLongs(ByteBuffer in, long[] out, int from, int to) {
        switch (stored.getPrimitiveTypeName()) {
            case INT32, FLOAT -> {
                for (int i = from; i < to; i++) {
                    out[i] = in.getInt();
                }
            }
            case INT64, DOUBLE -> {
                in.asLongBuffer().get(out, from, to - from);
                in.position(in.position() + (to - from) * Long.BYTES);
                boolean timestamp =
                        type.kind() == DataType.Kind.TIMESTAMP || type.kind() == DataType.Kind.TIMESTAMP_LTZ;
                for (int i = from; timestamp && type.precision() <= 3 && i < to; i++) {
                    out[i] = CellScalars.timestamp(type, out[i], 0);
                }
            }
            default -> {
                // A decimal's bytes, the most significant first.
                for (int i = from; i < to; i++) {
                    long value = in.get();
                    for (int left = stored.getTypeLength() - 1; left > 0; left--) {
                        value = value << Byte.SIZE | (in.get() & 0xFF);
                    }
                    out[i] = value;
                }
            }
        }
    }
}
