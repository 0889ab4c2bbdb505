package io.unionread.catalog.fileio;

import io.unionread.catalog.storage.ByteRange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.shade.org.apache.parquet.format.ColumnMetaData;
import org.apache.paimon.shade.org.apache.parquet.format.Util;

/** Where the column chunks of a Parquet file lie. It only guides read-ahead, so it may be empty. */
record ParquetLayout(List<List<Chunk>> rowGroups) {
    static final ParquetLayout UNKNOWN = new ParquetLayout(List.of());
    private static final int MAGIC = 0x31524150;
    private static final int TRAILER_BYTES = 8;

    record Chunk(List<String> column, ByteRange extent) {}

    /** Unknown if these last bytes of a file do not hold a whole Parquet footer. */
    static ParquetLayout of(byte[] tail) {
        ByteBuffer bytes = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
        int end = tail.length - TRAILER_BYTES;
        int length = end < 0 || bytes.getInt(end + Integer.BYTES) != MAGIC ? -1 : bytes.getInt(end);
        if (length < 0 || length > end) {
            return UNKNOWN;
        }
        try {
            return new ParquetLayout(
                    Util.readFileMetaData(new ByteArrayInputStream(tail, end - length, length)).getRow_groups().stream()
                            .map(group -> group.getColumns().stream()
                                    .map(c -> chunk(c.getMeta_data()))
                                    .toList())
                            .toList());
        } catch (IOException e) {
            return UNKNOWN;
        }
    }

    private static Chunk chunk(ColumnMetaData column) {
        long dictionary = column.getDictionary_page_offset();
        long start = dictionary > 0 ? Math.min(dictionary, column.getData_page_offset()) : column.getData_page_offset();
        return new Chunk(column.getPath_in_schema(), new ByteRange(start, start + column.getTotal_compressed_size()));
    }

    /** The row group that holds these bytes, or -1. */
    int rowGroupOf(ByteRange read) {
        for (int group = 0; group < rowGroups.size(); group++) {
            if (!columns(group, List.of(read)).isEmpty()) {
                return group;
            }
        }
        return -1;
    }

    Set<List<String>> columns(int rowGroup, List<ByteRange> read) {
        return rowGroups.get(rowGroup).stream()
                .filter(chunk -> read.stream().anyMatch(chunk.extent()::overlaps))
                .map(Chunk::column)
                .collect(Collectors.toSet());
    }

    List<ByteRange> extents(int rowGroup, Set<List<String>> columns) {
        return rowGroups.stream()
                .skip(rowGroup)
                .limit(1)
                .flatMap(List::stream)
                .filter(chunk -> columns.contains(chunk.column()))
                .map(Chunk::extent)
                .toList();
    }
}
