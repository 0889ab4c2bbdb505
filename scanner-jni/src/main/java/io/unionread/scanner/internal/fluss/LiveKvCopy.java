package io.unionread.scanner.internal.fluss;

import com.google.common.io.Closeables;
import io.unionread.catalog.fluss.KeyScan;
import io.unionread.planner.BucketId;
import io.unionread.planner.Column;
import io.unionread.planner.spi.Cancellation;
import io.unionread.planner.spi.LogSource.Span;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.TempFolder;
import io.unionread.scanner.internal.rows.HeapRows;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.fluss.metadata.ChangelogImage;
import org.apache.fluss.row.encode.KvValueLayout;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A local copy of one bucket's live KV store. It is whole before it gives a row, since a server may drop a scan. */
public final class LiveKvCopy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveKvCopy.class);
    private static final String FILE = "values";

    private final ScannedTable table;
    private final TempFolder folder;
    private final long offset;
    private long count;

    private LiveKvCopy(ScannedTable table, TempFolder folder, long offset) {
        this.table = table;
        this.folder = folder;
        this.offset = offset;
    }

    /**
     * Null if the server or the table offers no such scan, or if it fails.
     *
     * @param maxRows null is also the answer for a bucket with more rows
     * @param offsets and for a store that stands at none of these offsets, both included
     */
    public static @Nullable LiveKvCopy take(
            ScannedTable table, BucketId bucket, long maxRows, Span offsets, MemoryBudget budget) {
        // Without before-images, later changes could not be undone.
        if (table.info().getTableConfig().getChangelogImage() != ChangelogImage.FULL
                || !table.cluster().keyStore().hasKnownLayout(table.ref())) {
            return null;
        }
        try (KeyScan scan =
                KeyScan.ofAtMost(maxRows, table.cluster(), table.ref(), bucket).orElse(null)) {
            return scan == null || scan.offset() < offsets.start() || scan.offset() > offsets.end()
                    ? null
                    : of(scan, table, budget.newTempFolder());
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("Cannot scan the KV store of {}", table.describe(bucket), e);
            return null;
        }
    }

    private static LiveKvCopy of(KeyScan scan, ScannedTable table, TempFolder folder)
            throws ExecutionException, TimeoutException {
        LiveKvCopy copy = new LiveKvCopy(table, folder, scan.offset());
        boolean whole = false;
        try {
            try (DataOutputStream out = new DataOutputStream(
                    new BufferedOutputStream(Files.newOutputStream(folder.path().resolve(FILE))))) {
                for (List<byte[]> values = scan.next(); values != null; values = scan.next()) {
                    for (byte[] value : values) {
                        out.writeInt(value.length);
                        out.write(value);
                    }
                    copy.count += values.size();
                }
            }
            whole = true;
            return copy;
        } catch (IOException e) {
            throw folder.writeFailure(e);
        } finally {
            if (!whole) {
                copy.close();
            }
        }
    }

    /** Its rows are those that the log leaves before this offset. */
    public long offset() {
        return offset;
    }

    public PullStream<HeapRows> rows(List<Column> columns) {
        DataInputStream in = read(() -> new DataInputStream(
                new BufferedInputStream(Files.newInputStream(folder.path().resolve(FILE)))));
        long[] left = {count};
        return new KvRows(
                table,
                KvValueLayout.PLAIN,
                columns,
                PullStream.of(
                        () -> left[0]-- <= 0 ? null : read(() -> in.readNBytes(in.readInt())),
                        () -> Closeables.closeQuietly(in)));
    }

    private interface Read<T> {
        T get() throws IOException;
    }

    private <T> T read(Read<T> step) {
        try {
            return step.get();
        } catch (IOException e) {
            Cancellation.check();
            throw folder.writeFailure(e);
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
