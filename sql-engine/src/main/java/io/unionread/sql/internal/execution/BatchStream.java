package io.unionread.sql.internal.execution;

import com.google.common.util.concurrent.Uninterruptibles;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.Batches;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Many splits as one Arrow stream. DuckDB pulls a stream from one thread at a time, so threads of our own read the
 * splits a few batches ahead. They start with the first pull at the latest.
 */
final class BatchStream extends ArrowReader {
    private static final int READ_AHEAD = 8;
    /** DuckDB needs a column to count rows by. */
    private static final Schema ROWS_ONLY = new Schema(List.of(Field.nullable("filler", ArrowType.Bool.INSTANCE)));

    private final Schema schema;
    private final Executor executor;
    private final Progress progress;
    private final Workers workers;
    /** An empty item says that a thread has ended. */
    private final BlockingQueue<Optional<VectorSchemaRoot>> queue = new LinkedBlockingQueue<>();

    private final Semaphore room = new Semaphore(READ_AHEAD);
    private volatile boolean stopped;
    private boolean started;
    private int running;

    BatchStream(
            Schema schema,
            List<Supplier<Batches>> splits,
            BufferAllocator allocator,
            Executor executor,
            Progress progress) {
        super(allocator);
        this.schema = schema;
        this.executor = executor;
        this.progress = progress;
        this.workers = new Workers(splits.size(), i -> read(splits.get(i)), progress::fail);
    }

    private void read(Supplier<Batches> split) {
        try (Batches batches = split.get()) {
            for (VectorSchemaRoot batch = batches.next(); batch != null; batch = batches.next()) {
                queue.add(Optional.of(batch));
                room.acquire();
            }
        } catch (InterruptedException e) {
            throw Cancellation.error();
        }
    }

    /** For a stream that is sure to be read to its end. */
    synchronized void start() {
        if (!started && !stopped) {
            started = true;
            running = workers.start(executor, () -> queue.add(Optional.empty()));
        }
    }

    @Override
    public synchronized boolean loadNextBatch() throws IOException {
        start();
        while (running > 0 && progress.failure() == null) {
            Optional<VectorSchemaRoot> item = Uninterruptibles.takeUninterruptibly(queue);
            if (item.isPresent()) {
                room.release();
                load(item.get());
                return true;
            }
            running--;
        }
        // Threads that were stopped have ended too, and that must not look like the end of the rows.
        if (stopped || progress.failure() != null) {
            throw new IOException("The scan was stopped");
        }
        return false;
    }

    private void load(VectorSchemaRoot batch) throws IOException {
        try (batch) {
            VectorSchemaRoot root = getVectorSchemaRoot();
            if (schema.getFields().isEmpty()) {
                ((BitVector) root.getVector(0)).allocateNew(batch.getRowCount());
                root.setRowCount(batch.getRowCount());
            } else {
                loadRecordBatch(new VectorUnloader(batch).getRecordBatch());
            }
            progress.addRows(batch.getRowCount());
        } catch (RuntimeException e) {
            progress.fail(e);
            throw e;
        }
    }

    /** May be called from any thread, also during a pull. */
    void stop() {
        stopped = true;
        workers.stop();
    }

    @Override
    public void close() throws IOException {
        stop();
        synchronized (this) {
            super.close();
        }
    }

    @Override
    protected void closeReadSource() {
        if (started) {
            workers.await();
        }
        running = 0;
        queue.forEach(item -> item.ifPresent(VectorSchemaRoot::close));
        queue.clear();
    }

    @Override
    protected Schema readSchema() {
        return schema.getFields().isEmpty() ? ROWS_ONLY : schema;
    }

    @Override
    public long bytesRead() {
        return 0;
    }
}
