package io.unionread.scanner.internal.paimon;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.PaimonStorage.Holder;
import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.Cells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import io.unionread.scanner.internal.rows.ZippedRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.apache.paimon.data.BlobDescriptor;
import org.apache.paimon.format.blob.BlobFileMeta;
import org.apache.paimon.io.DataFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * Puts the live rows of one file together with what it does not hold: row ids, and under data evolution the columns of
 * other files. A file is opened only if it decides a wanted column.
 */
final class RowAssembly {

    private static final int BATCH_ROWS = 2048;

    /** What a record of a file of BLOBs has before its value, and in all besides it. */
    private static final int BLOB_HEAD = 4;

    private static final int BLOB_FRAME = 16;

    private final PaimonFiles files;
    private final LakeFile file;
    private final BitSet dead;
    private final int rows;
    private final List<Supplier<PullStream<HeapRows>>> sources = new ArrayList<>();
    private boolean inOneFile;
    private long heap;

    RowAssembly(PaimonFiles files, LakeFile file, BitSet dead) {
        this.files = files;
        this.file = file;
        this.dead = dead;
        this.rows = Math.toIntExact(file.rows());
    }

    /** Finds the sources of these columns, of which a BLOB is its serialised descriptor. */
    void add(List<Column> columns) {
        List<Column> stored = new ArrayList<>(columns);
        Column rowId = columns.stream().filter(files::isRowId).findFirst().orElse(null);
        Long first = rowId == null ? null : firstRowId();
        if (rowId != null && first != null) {
            stored.remove(rowId);
            sources.add(() -> computed(rowId, (cells, row) -> ((LongCells) cells).add(first + row)));
        }
        if (files.hasColumnFiles()) {
            Multimaps.index(stored, files::holders)
                    .asMap()
                    .forEach((holders, theirs) -> add(holders, List.copyOf(theirs)));
        } else if (!stored.isEmpty()) {
            inOneFile = sources.isEmpty();
            heap += files.heapFor(file, dead, stored);
            sources.add(() -> files.own(file, stored, dead));
        }
    }

    /** Null if the rows have been moved here, and so have their ids with them. */
    private @Nullable Long firstRowId() {
        return files.hasColumnFiles()
                ? (Long) PaimonSplits.dataSplit(files.split()).dataFiles().stream()
                        .mapToLong(DataFileMeta::nonNullFirstRowId)
                        .min()
                        .orElseThrow()
                : files.file(files.split().files().indexOf(file)).meta().firstRowId();
    }

    long heap() {
        return heap;
    }

    PullStream<HeapRows> open(List<Column> columns) {
        if (sources.isEmpty()) {
            return HeapRows.nulls(rows - dead.cardinality(), columns);
        }
        return inOneFile
                ? sources.get(0).get()
                : new ZippedRows(columns, sources.stream().map(PullStream::lazy).toList());
    }

    private void add(List<Holder> holders, List<Column> columns) {
        if (holders.isEmpty()) {
            return;
        } else if (holders.get(0).file().files().get(0).format().equals("blob")) {
            sources.add(() -> descriptors(holders, columns.get(0)));
            return;
        }
        RangeMap<Integer, Optional<Holder>> deciding = TreeRangeMap.create();
        deciding.put(Range.closedOpen(0, rows), Optional.empty());
        Lists.reverse(holders)
                .forEach(holder ->
                        deciding.put(Range.closedOpen(holder.firstRow(), holder.endRow()), Optional.of(holder)));
        heap += holders.stream()
                .mapToLong(holder -> files.heapFor(holder.file().files().get(0), new BitSet(), columns))
                .max()
                .orElseThrow();
        sources.add(() -> PullStream.concat(deciding.asMapOfRanges().entrySet().stream()
                .<Supplier<PullStream<HeapRows>>>map(piece -> () -> piece(
                        piece.getKey().lowerEndpoint(),
                        piece.getKey().upperEndpoint(),
                        piece.getValue().orElse(null),
                        columns))
                .toList()));
    }

    /** The live rows among [from, to). */
    private PullStream<HeapRows> piece(int from, int to, @Nullable Holder holder, List<Column> columns) {
        int live = to - from - dead.get(from, to).cardinality();
        if (holder == null || live == 0) {
            return HeapRows.nulls(live, columns);
        }
        BitSet skipped = dead.get(holder.firstRow(), holder.endRow());
        skipped.set(0, from - holder.firstRow());
        skipped.set(to - holder.firstRow(), holder.endRow() - holder.firstRow());
        PaimonFiles other = files.copiesOf(holder.file());
        return other.own(other.split().files().get(0), columns, skipped);
    }

    private PullStream<HeapRows> descriptors(List<Holder> holders, Column column) {
        Map<Holder, BlobFileMeta> indexes = new IdentityHashMap<>();
        int[] ends = holders.stream().mapToInt(Holder::endRow).toArray();
        return computed(column, (cells, row) -> {
            for (int i = 0; i < ends.length; i++) {
                Holder holder = holders.get(i);
                int record = row - holder.firstRow();
                if (record < 0 || row >= ends[i]) {
                    continue;
                }
                LakeFile blobs = holder.file().files().get(0);
                BlobFileMeta index = indexes.computeIfAbsent(holder, any -> files.blobIndex(blobs));
                if (index.isNull(record)) {
                    break;
                } else if (!index.isPlaceHolder(record)) {
                    ((ByteCells) cells)
                            .add(new BlobDescriptor(
                                            blobs.path(),
                                            index.blobOffset(record) + BLOB_HEAD,
                                            index.blobLength(record) - BLOB_FRAME)
                                    .serialize());
                    return;
                }
            }
            cells.addNulls(1);
        });
    }

    /** A column to which an action adds the value of each live position. */
    private PullStream<HeapRows> computed(Column column, ObjIntConsumer<Cells> add) {
        HeapRows batch = new HeapRows(List.of(column));
        int[] next = {dead.nextClearBit(0)};
        return PullStream.of(
                () -> {
                    batch.clear();
                    int count = 0;
                    for (; count < BATCH_ROWS && next[0] < rows; count++) {
                        add.accept(batch.cells(0), next[0]);
                        next[0] = dead.nextClearBit(next[0] + 1);
                    }
                    batch.endRows(count);
                    return count == 0 ? null : batch;
                },
                () -> {});
    }
}
