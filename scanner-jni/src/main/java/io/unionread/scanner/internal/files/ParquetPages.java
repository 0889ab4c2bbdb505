package io.unionread.scanner.internal.files;

import com.github.luben.zstd.Zstd;
import com.google.common.io.ByteStreams;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.paimon.shade.org.apache.parquet.format.DataPageHeaderV2;
import org.apache.paimon.shade.org.apache.parquet.format.PageHeader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** The pages of one column, one at a time, each checked and decompressed into the same buffer. */
final class ParquetPages {

    static final Set<CompressionCodecName> CODECS =
            Set.of(CompressionCodecName.ZSTD, CompressionCodecName.UNCOMPRESSED);

    private final ReusedBytes stored;
    private final ReusedBytes plain = new ReusedBytes();

    /** An array that grows to the largest size asked for. */
    static final class ReusedBytes {
        private byte[] bytes = {};

        byte[] atLeast(int size) {
            if (bytes.length < size) {
                bytes = new byte[size + Math.min(size / 8, 1 << 16)];
            }
            return bytes;
        }
    }

    /** @param stored for a page as the file has it. The columns of one reader can share it. */
    ParquetPages(ReusedBytes stored) {
        this.stored = stored;
    }

    /** The body that follows a header, valid until the next is read. */
    ByteBuffer read(PageHeader header, InputStream in, ColumnChunkMetaData chunk) throws IOException {
        int storedSize = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        // In a page of the second version the levels come first, and are never compressed.
        DataPageHeaderV2 second = header.getData_page_header_v2();
        boolean compressed =
                chunk.getCodec() == CompressionCodecName.ZSTD && (second == null || second.isIs_compressed());
        if (storedSize > chunk.getTotalSize()
                || size > chunk.getTotalUncompressedSize()
                || (!compressed && size != storedSize)) {
            throw new IOException("a page of column " + chunk.getPath() + " has an impossible size");
        }
        byte[] bytes = plain.atLeast(size);
        byte[] read = compressed ? stored.atLeast(storedSize) : bytes;
        ByteStreams.readFully(in, read, 0, storedSize);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(read, 0, storedSize);
            check(header, checksum, chunk);
        }
        if (compressed) {
            int levels = second == null
                    ? 0
                    : second.getRepetition_levels_byte_length() + second.getDefinition_levels_byte_length();
            System.arraycopy(read, 0, bytes, 0, levels);
            if (size > levels
                    && Zstd.decompressByteArray(bytes, levels, size - levels, read, levels, storedSize - levels)
                            != size - levels) {
                throw new EOFException("a page of column " + chunk.getPath() + " is shorter than it says");
            }
        }
        return ByteBuffer.wrap(bytes, 0, size).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void check(PageHeader header, CRC32 checksum, ColumnChunkMetaData chunk) throws IOException {
        if (header.getCrc() != (int) checksum.getValue()) {
            throw new IOException("CRC checksum verification failed in column " + chunk.getPath());
        }
    }
}
