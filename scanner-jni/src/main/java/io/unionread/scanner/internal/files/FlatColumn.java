package io.unionread.scanner.internal.files;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.DataType;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.LongCells;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.paimon.shade.org.apache.parquet.format.DataPageHeader;
import org.apache.paimon.shade.org.apache.parquet.format.DataPageHeaderV2;
import org.apache.paimon.shade.org.apache.parquet.format.Encoding;
import org.apache.paimon.shade.org.apache.parquet.format.PageHeader;
import org.apache.paimon.shade.org.apache.parquet.format.Util;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType;
import org.apache.paimon.shade.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.paimon.shade.org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Decodes the chunks of one Parquet column of single values, plain or from a dictionary, straight into cells. */
final class FlatColumn {

    private final PlainValues plain;
    private final ParquetPages pages;
    private final boolean nullable;
    private final Cells dictionary;
    private final int[] levels;
    private final int[] ids;

    private @Nullable ColumnChunkMetaData chunk;
    private InputStream in = InputStream.nullInputStream();
    private int leftInPage;
    private ByteBuffer values = ByteBuffer.allocate(0);
    private @Nullable PackedInts packedLevels;
    /** Dictionary ids or booleans; null for plain values. */
    private @Nullable PackedInts packedValues;

    FlatColumn(PrimitiveType stored, DataType type, ParquetPages pages, int batchRows) {
        this.plain = new PlainValues(stored, type);
        this.pages = pages;
        this.nullable = stored.isRepetition(Type.Repetition.OPTIONAL);
        this.dictionary = Cells.of(type);
        this.levels = new int[batchRows];
        this.ids = new int[batchRows];
    }

    void start(ColumnChunkMetaData next, InputStream bytes) {
        chunk = next;
        in = bytes;
        leftInPage = 0;
        dictionary.clear();
    }

    /** Passes over rows. Only the page in which they end is decompressed. */
    void skip(long rows) throws IOException {
        long left = rows;
        while (left > 0 && left >= leftInPage) {
            left -= leftInPage;
            leftInPage = 0;
            if (left > 0) {
                PageHeader header = Util.readPageHeader(in);
                int count = header.isSetData_page_header()
                        ? header.getData_page_header().getNum_values()
                        : header.isSetData_page_header_v2()
                                ? header.getData_page_header_v2().getNum_values()
                                : 0;
                if (count > 0 && count <= left) {
                    in.skipNBytes(header.getCompressed_page_size());
                    leftInPage = count;
                } else {
                    nextPage(header);
                }
            }
        }
        leftInPage -= (int) left;
        for (; left > 0; left -= levels.length) {
            int count = (int) Math.min(left, levels.length);
            if (packedLevels != null && !packedLevels.skipRunOf(1, count)) {
                packedLevels.read(levels, count);
                count = Arrays.stream(levels, 0, count).sum();
            }
            if (packedValues == null) {
                plain.skip(values, count);
            } else {
                packedValues.read(ids, count);
            }
        }
    }

    /** Passes over the chunk's last rows. No checksum covers the counts by which pages are skipped, but they must add up. */
    void skipToEnd(long rows) throws IOException {
        skip(rows);
        if (leftInPage > 0) {
            throw new IOException("the pages of column " + requireNonNull(chunk).getPath() + " have too many rows");
        }
    }

    /** Adds the chunk's next rows, at most a batch of them. */
    void read(Cells cells, int rows) throws IOException {
        for (int left = rows; left > 0; ) {
            while (leftInPage == 0) {
                nextPage(Util.readPageHeader(in));
            }
            int count = Math.min(left, leftInPage);
            if (packedLevels == null || packedLevels.skipRunOf(1, count)) {
                readValues(cells, count);
            } else {
                packedLevels.read(levels, count);
                readRuns(cells, count);
            }
            leftInPage -= count;
            left -= count;
        }
    }

    private void readRuns(Cells cells, int count) {
        for (int from = 0; from < count; ) {
            int to = from + 1;
            while (to < count && levels[to] == levels[from]) {
                to++;
            }
            if (levels[from] == 0) {
                cells.addNulls(to - from);
            } else {
                readValues(cells, to - from);
            }
            from = to;
        }
    }

    private void readValues(Cells cells, int count) {
        if (packedValues == null) {
            plain.read(values, cells, count);
            return;
        }
        packedValues.read(ids, count);
        if (cells instanceof LongCells longs) {
            int first = longs.extend(count);
            long[] out = longs.values();
            long[] known = ((LongCells) dictionary).values();
            for (int i = 0; i < count; i++) {
                out[first + i] = known[Objects.checkIndex(ids[i], dictionary.size())];
            }
        } else {
            ByteCells known = (ByteCells) dictionary;
            for (int i = 0; i < count; i++) {
                int start = known.offset(Objects.checkIndex(ids[i], known.size()));
                ((ByteCells) cells).add(known.data(), start, known.offset(ids[i] + 1) - start);
            }
        }
    }

    private void nextPage(PageHeader header) throws IOException {
        values = pages.read(header, in, requireNonNull(chunk));
        switch (header.getType()) {
            case DICTIONARY_PAGE -> {
                int count = header.getDictionary_page_header().getNum_values();
                plain.read(values, dictionary, Objects.checkIndex(count, values.remaining() + 1));
            }
            case DATA_PAGE -> {
                DataPageHeader first = header.getData_page_header();
                if (nullable && first.getDefinition_level_encoding() != Encoding.RLE) {
                    throw new IOException("its levels are " + first.getDefinition_level_encoding());
                }
                startData(first.getNum_values(), nullable ? values.getInt() : 0, first.getEncoding());
            }
            case DATA_PAGE_V2 -> {
                DataPageHeaderV2 second = header.getData_page_header_v2();
                values.position(second.getRepetition_levels_byte_length());
                startData(second.getNum_values(), second.getDefinition_levels_byte_length(), second.getEncoding());
            }
            default -> leftInPage = 0;
        }
    }

    private void startData(int rows, int levelBytes, Encoding encoding) throws IOException {
        leftInPage = Objects.checkIndex(rows, Integer.MAX_VALUE);
        packedLevels = nullable ? new PackedInts(values.slice(values.position(), levelBytes), 1) : null;
        values.position(values.position() + levelBytes);
        if (plain.stored().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
            startBooleans(encoding);
        } else if (encoding == Encoding.PLAIN) {
            packedValues = null;
        } else if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
            // A page of NULLs may end before the width.
            packedValues = new PackedInts(values, values.hasRemaining() ? values.get() : 0);
        } else {
            throw new IOException("a page is " + encoding + ", which its footer does not list");
        }
    }

    /** Either way they are bits, and so ids in a dictionary of false and true. */
    private void startBooleans(Encoding encoding) {
        dictionary.clear();
        ((LongCells) dictionary).add(0);
        ((LongCells) dictionary).add(1);
        packedValues = encoding == Encoding.PLAIN
                ? PackedInts.bits(values)
                : new PackedInts(values.position(Math.min(values.limit(), values.position() + Integer.BYTES)), 1);
    }
}
