package io.unionread.scanner.internal.fluss;

import io.unionread.planner.Column;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.fluss.memory.MemorySegment;
import org.apache.fluss.row.encode.KvValueLayout;
import org.jspecify.annotations.Nullable;

/** Decodes the values of a KV store, each of which names the version of the schema that it was written with. */
public final class KvRows implements PullStream<HeapRows> {

    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_BYTES = 1 << 20;

    private final ScannedTable table;
    private final KvValueLayout layout;
    private final PullStream<byte[]> values;
    private final HeapRows rows;
    private final Cells[] cells;
    private final Map<Integer, RowDecoder> decoders = new HashMap<>();

    KvRows(ScannedTable table, KvValueLayout layout, List<Column> columns, PullStream<byte[]> values) {
        this.table = table;
        this.layout = layout;
        this.values = values;
        this.rows = new HeapRows(columns);
        this.cells = IntStream.range(0, columns.size()).mapToObj(rows::cells).toArray(Cells[]::new);
    }

    /** Asks Fluss for the rows at once. */
    public static KvRows lookUp(ScannedTable table, KeyLookup lookup, List<Column> columns) {
        Iterator<byte[]> found = table.cluster().keyStore().values(lookup).iterator();
        return new KvRows(
                table,
                KvValueLayout.PLAIN,
                columns,
                PullStream.of(() -> found.hasNext() ? found.next() : null, () -> {}));
    }

    @Override
    public @Nullable HeapRows next() {
        Cancellation.check();
        rows.clear();
        int count = 0;
        for (long bytes = 0; count < BATCH_ROWS && bytes < BATCH_BYTES; count++) {
            byte[] value = values.next();
            if (value == null) {
                break;
            }
            bytes += cells.length == 0 ? 0 : decode(value);
        }
        rows.endRows(count);
        return count == 0 ? null : rows;
    }

    private int decode(byte[] value) {
        MemorySegment segment = MemorySegment.wrap(value);
        decoders.computeIfAbsent(
                        (int) layout.readSchemaId(segment),
                        schemaId -> RowDecoder.forSnapshot(table, table.version(schemaId), rows.columns()))
                .decode(segment, layout.rowPayloadOffset(), layout.rowPayloadLength(value.length), cells);
        return value.length;
    }

    @Override
    public void close() {
        values.close();
    }
}
