package io.unionread.scanner.internal.files;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.rows.HeapRows;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.paimon.fs.FileRange;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.VectoredReadable;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The usual Parquet columns, decoded without a library's vectors in between. Of a local file it holds one page of each
 * column, where the libraries hold a row group.
 */
final class FlatRows implements PullStream<HeapRows> {

    /** Enough for a page's header. Its body is read past the buffer. */
    private static final int BUFFER_BYTES = 1024;

    private final SeekableInputStream in;
    private final boolean local;
    private final Iterator<BlockMetaData> groups;
    private final int batchRows;
    private final HeapRows rows;
    private final Function<Exception, UnionReadException> failure;
    /** By position in the batch. */
    private final Map<Integer, FlatColumn> decoders = new LinkedHashMap<>();

    /** Null if the rows follow each other. */
    private final @Nullable Iterator<Integer> picked;

    private final long first;
    private long wanted;
    /** Of the decoders' next row, in the file. */
    private long position;

    private long groupEnd;

    /** @param stored the names of the columns to read. The others are NULL. */
    FlatRows(
            ParquetMetadata footer,
            SeekableInputStream in,
            LakeFile file,
            RowChoice choice,
            List<Column> columns,
            List<String> stored,
            int batchRows,
            Function<Exception, UnionReadException> failure) {
        this.in = in;
        this.local = file.local();
        this.picked = choice.isSparse() ? requireNonNull(choice.picked()).iterator() : null;
        this.first = choice.first();
        // A reader of the whole file goes on to its real end, so that a wrong count of rows is noticed.
        this.wanted = choice.count() == file.rows() ? Long.MAX_VALUE : choice.count();
        this.groups = footer.getBlocks().stream()
                .filter(group -> group.getRowCount() > 0)
                .iterator();
        this.batchRows = batchRows;
        this.rows = new HeapRows(columns);
        this.failure = failure;
        ParquetPages.ReusedBytes shared = new ParquetPages.ReusedBytes();
        MessageType schema = footer.getFileMetaData().getSchema();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (stored.contains(column.name())) {
                decoders.put(
                        i,
                        new FlatColumn(
                                schema.getType(column.name()).asPrimitiveType(),
                                column.type(),
                                new ParquetPages(shared),
                                batchRows));
            }
        }
    }

    static boolean canRead(ParquetMetadata footer, List<Column> columns) {
        MessageType schema = footer.getFileMetaData().getSchema();
        Set<String> unusual = ParquetColumns.encodedOtherwise(footer, ParquetColumns.SIMPLE_ENCODINGS);
        return footer.getBlocks().stream()
                        .flatMap(group -> group.getColumns().stream())
                        .allMatch(chunk -> ParquetPages.CODECS.contains(chunk.getCodec()))
                && columns.stream()
                        .allMatch(column -> schema.containsField(column.name())
                                && !unusual.contains(column.name())
                                && isFlat(schema.getType(column.name()))
                                && ParquetColumns.declares(schema.getType(column.name()), column.type()));
    }

    private static boolean isFlat(Type field) {
        return field.isPrimitive() && field.asPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.INT96;
    }

    @Override
    public @Nullable HeapRows next() {
        Cancellation.check();
        try {
            rows.clear();
            int count = picked == null ? readFollowing() : readPicked(picked);
            rows.endRows(count);
            return count == 0 ? null : rows;
        } catch (IOException | RuntimeException e) {
            throw failure.apply(e);
        }
    }

    private int readFollowing() throws IOException {
        if (wanted == 0 || !advanceTo(Math.max(position, first))) {
            return 0;
        }
        int count = (int) Math.min(batchRows, Math.min(groupEnd - position, wanted));
        read(count);
        wanted -= count;
        return count;
    }

    private int readPicked(Iterator<Integer> positions) throws IOException {
        int count = 0;
        for (; count < batchRows && positions.hasNext() && advanceTo(positions.next()); count++) {
            read(1);
        }
        if (!positions.hasNext()) {
            endGroup();
        }
        return count;
    }

    private void read(int count) throws IOException {
        for (Map.Entry<Integer, FlatColumn> decoder : decoders.entrySet()) {
            decoder.getValue().read(rows.cells(decoder.getKey()), count);
        }
        position += count;
    }

    /** Returns whether the file has that row. */
    private boolean advanceTo(long row) throws IOException {
        while (row >= groupEnd) {
            endGroup();
            if (!groups.hasNext()) {
                return false;
            }
            BlockMetaData group = groups.next();
            groupEnd += group.getRowCount();
            if (row < groupEnd) {
                start(group);
            } else {
                position = groupEnd;
            }
        }
        for (FlatColumn decoder : decoders.values()) {
            decoder.skip(row - position);
        }
        position = row;
        return true;
    }

    private void endGroup() throws IOException {
        if (position < groupEnd) {
            for (FlatColumn decoder : decoders.values()) {
                decoder.skipToEnd(groupEnd - position);
            }
            position = groupEnd;
        }
    }

    private void start(BlockMetaData group) throws IOException {
        Map<String, ColumnChunkMetaData> byName = new HashMap<>();
        group.getColumns().forEach(chunk -> byName.put(chunk.getPath().toArray()[0], chunk));
        List<ColumnChunkMetaData> chunks = decoders.keySet().stream()
                .map(position ->
                        requireNonNull(byName.get(rows.columns().get(position).name())))
                .toList();
        Iterator<InputStream> bytes = open(chunks).iterator();
        Iterator<ColumnChunkMetaData> each = chunks.iterator();
        decoders.values().forEach(decoder -> decoder.start(each.next(), bytes.next()));
    }

    private List<InputStream> open(List<ColumnChunkMetaData> chunks) throws IOException {
        List<InputStream> streams = new ArrayList<>();
        if (!local && in instanceof VectoredReadable remote) {
            List<FileRange> ranges = chunks.stream()
                    .map(chunk ->
                            FileRange.createFileRange(chunk.getStartingPos(), Math.toIntExact(chunk.getTotalSize())))
                    .toList();
            remote.readVectored(ranges);
            for (FileRange range : ranges) {
                streams.add(new ByteArrayInputStream(RemoteFile.await(range.getData())));
            }
        } else {
            chunks.forEach(chunk -> streams.add(new BufferedInputStream(
                    ByteStreams.limit(new Section(chunk.getStartingPos()), chunk.getTotalSize()), BUFFER_BYTES)));
        }
        return streams;
    }

    /** The file from a position on, while other sections of it are read too. */
    private final class Section extends InputStream {
        private long offset;

        Section(long offset) {
            this.offset = offset;
        }

        @Override
        public int read() throws IOException {
            in.seek(offset++);
            return in.read();
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            in.seek(offset);
            int count = in.read(buffer, from, length);
            offset += Math.max(0, count);
            return count;
        }

        @Override
        public long skip(long count) {
            offset += count;
            return count;
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(in);
    }
}
