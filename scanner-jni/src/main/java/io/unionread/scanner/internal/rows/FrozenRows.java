package io.unionread.scanner.internal.rows;

import io.unionread.planner.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A batch of rows in Arrow buffers that never change, so that a cache and any number of readers can share them. */
public final class FrozenRows implements AutoCloseable {
    /** One column's nodes and buffers, depth first, as Arrow's IPC format lists them. */
    record FrozenColumn(Column column, List<ArrowFieldNode> nodes, List<ArrowBuf> buffers) {}

    private final Map<String, FrozenColumn> columns = new HashMap<>();
    private final int size;
    private final BufferAllocator allocator;

    private FrozenRows(int size, BufferAllocator allocator) {
        this.size = size;
        this.allocator = allocator;
    }

    static FrozenRows of(HeapRows rows, BufferAllocator allocator) {
        FrozenRows frozen = new FrozenRows(rows.size(), allocator);
        try {
            for (int i = 0; i < rows.columns().size(); i++) {
                FrozenColumn column = new FrozenColumn(rows.columns().get(i), new ArrayList<>(), new ArrayList<>());
                frozen.columns.put(column.column().name(), column);
                new ArrowWriter(column, allocator).write(column.column().type(), rows.cells(i));
            }
            return frozen;
        } catch (RuntimeException | OutOfMemoryError e) {
            frozen.close();
            throw e;
        }
    }

    public int size() {
        return size;
    }

    public long bytes() {
        return buffers().mapToLong(ArrowBuf::capacity).sum();
    }

    /** Another owner's view of the same buffers. */
    public FrozenRows share() {
        FrozenRows shared = new FrozenRows(size, allocator);
        shared.columns.putAll(columns);
        buffers().forEach(buffer -> buffer.getReferenceManager().retain());
        return shared;
    }

    /** Fills a heap batch, which may have only some of the columns. */
    public HeapRows thawInto(HeapRows rows) {
        rows.clear();
        for (int i = 0; i < rows.columns().size(); i++) {
            FrozenColumn frozen = column(rows.columns().get(i).name());
            ArrowReader.Input input = ArrowReader.Input.of(frozen.nodes(), frozen.buffers());
            new ArrowReader(input, ArrowReader.Layout.OURS).read(frozen.column().type(), rows.cells(i));
        }
        rows.endRows(size);
        return rows;
    }

    /** Vectors over the same buffers, for the columns that the schema names. */
    public VectorSchemaRoot toVectors(Schema schema) {
        List<FieldVector> vectors = new ArrayList<>();
        try {
            for (Field field : schema.getFields()) {
                FrozenColumn frozen = column(field.getName());
                FieldVector vector = field.createVector(allocator);
                vectors.add(vector);
                load(vector, frozen.nodes().iterator(), frozen.buffers().iterator());
            }
            return new VectorSchemaRoot(schema, vectors, size);
        } catch (RuntimeException | OutOfMemoryError e) {
            vectors.forEach(FieldVector::close);
            throw e;
        }
    }

    private static void load(FieldVector vector, Iterator<ArrowFieldNode> nodes, Iterator<ArrowBuf> buffers) {
        int count = TypeLayout.getTypeBufferCount(vector.getField().getType());
        vector.loadFieldBuffers(
                nodes.next(), Stream.generate(buffers::next).limit(count).toList());
        for (FieldVector child : vector.getChildrenFromFields()) {
            load(child, nodes, buffers);
        }
    }

    private FrozenColumn column(String name) {
        return Objects.requireNonNull(columns.get(name), name);
    }

    private Stream<ArrowBuf> buffers() {
        return columns.values().stream().flatMap(column -> column.buffers().stream());
    }

    @Override
    public void close() {
        buffers().forEach(ArrowBuf::close);
        columns.clear();
    }
}
