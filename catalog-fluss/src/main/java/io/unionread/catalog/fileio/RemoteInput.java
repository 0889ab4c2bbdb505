package io.unionread.catalog.fileio;

import io.unionread.catalog.storage.ByteRange;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.catalog.storage.RemoteStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.paimon.fs.FileRange;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.VectoredReadable;
import org.jspecify.annotations.Nullable;

/**
 * A remote file as Paimon reads it. Parquet asks for a row group's needed columns at once, and while it decodes them
 * the same columns of the next row group are fetched.
 */
final class RemoteInput extends SeekableInputStream implements VectoredReadable {
    private final RemoteFile file;
    private final RemoteStream stream;
    private CompletableFuture<ParquetLayout> layout = CompletableFuture.completedFuture(ParquetLayout.UNKNOWN);
    private Consumer<Set<List<String>>> atLastRowGroup = columns -> {};

    RemoteInput(RemoteFile file, long size) {
        this.file = file;
        this.stream = new RemoteStream(file, size);
    }

    RemoteFile file() {
        return file;
    }

    /** The last bytes of the file, which are fetched unless an earlier reader hands them on. */
    CompletableFuture<byte[]> readFooter(byte @Nullable [] known) {
        if (known != null) {
            stream.useTail(known);
        }
        CompletableFuture<byte[]> tail = known == null ? stream.fetchTail() : CompletableFuture.completedFuture(known);
        layout = tail.thenApply(ParquetLayout::of).exceptionally(any -> ParquetLayout.UNKNOWN);
        return tail;
    }

    /** Has the first row group of the next file fetched while the last one of this file is decoded. */
    void followedBy(RemoteInput next) {
        atLastRowGroup = columns -> next.layout.thenAccept(known -> next.stream.fetchAhead(known.extents(0, columns)));
    }

    @Override
    public void readVectored(List<? extends FileRange> ranges) {
        List<ByteRange> wanted = ranges.stream()
                .map(range -> new ByteRange(range.getOffset(), range.getOffset() + range.getLength()))
                .toList();
        List<CompletableFuture<byte[]>> fetched = stream.fetchAll(wanted);
        for (int i = 0; i < ranges.size(); i++) {
            CompletableFuture<byte[]> data = ranges.get(i).getData();
            fetched.get(i)
                    .handle((bytes, failure) ->
                            failure == null ? data.complete(bytes) : data.completeExceptionally(failure));
        }
        ParquetLayout known = layout.join();
        int group = wanted.isEmpty() ? -1 : known.rowGroupOf(wanted.get(0));
        if (group >= 0 && group + 1 < known.rowGroups().size()) {
            stream.fetchAhead(known.extents(group + 1, known.columns(group, wanted)));
        } else if (group >= 0) {
            atLastRowGroup.accept(known.columns(group, wanted));
        }
    }

    @Override
    public int pread(long offset, byte[] buffer, int from, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        byte[] bytes = RemoteFile.await(file.request(offset, Math.min(length, RemoteFile.REQUEST_BYTES)))
                .bytes();
        System.arraycopy(bytes, 0, buffer, from, bytes.length);
        return bytes.length == 0 ? -1 : bytes.length;
    }

    @Override
    public int read() throws IOException {
        return stream.read();
    }

    @Override
    public int read(byte[] buffer, int from, int length) throws IOException {
        return stream.read(buffer, from, length);
    }

    @Override
    public void seek(long offset) {
        stream.seek(offset);
    }

    @Override
    public long getPos() {
        return stream.position();
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
