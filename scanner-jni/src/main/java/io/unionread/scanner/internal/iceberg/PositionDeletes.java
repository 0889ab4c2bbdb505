package io.unionread.scanner.internal.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Longs;
import io.unionread.catalog.iceberg.IcebergSplit;
import io.unionread.catalog.iceberg.IcebergSplit.Delete;
import io.unionread.catalog.storage.ByteRange;
import io.unionread.planner.LakeFile;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanCache;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.rows.ByteCells;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.internal.rows.LongCells;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Applies position delete files and deletion vectors. What each one holds is cached, for all splits that it concerns. */
record PositionDeletes(IcebergFiles files, ScanCache cache, ScanContext scan) {
    private static final List<Selected> COLUMNS = Stream.of(
                    MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS)
            .map(field -> Selected.of(field, field.name()))
            .toList();

    private record DeleteKey(LakeFile file, @Nullable ByteRange vector) implements ScanCache.Key<Positions> {
        @Override
        public Class<Positions> valueType() {
            return Positions.class;
        }
    }

    /** By the location of a data file. */
    private record Positions(Map<String, PositionDeleteIndex> byFile) implements ScanCache.Value {
        @Override
        public long heapBytes() {
            return byFile.entrySet().stream()
                    .mapToLong(each ->
                            256 + each.getKey().length() + 2 * each.getValue().cardinality())
                    .sum();
        }
    }

    void apply(List<Delete> deletes, List<BitSet> dead) {
        List<IcebergSplit.Data> data = files.described().data();
        Multimap<String, Integer> places = Multimaps.index(
                IntStream.range(0, data.size()).iterator(), i -> data.get(i).location());
        Supplier<FieldReader> reader = Suppliers.memoize(() -> files.reader(deletes.stream()
                .filter(delete -> delete.vector() == null
                        && (!scan.caches()
                                || cache.peek(new DeleteKey(delete.file(), null))
                                        .isEmpty()))
                .map(Delete::file)
                .map(scan.localCopy())
                .toList()));
        for (Delete delete : deletes) {
            load(delete, reader)
                    .byFile()
                    .forEach((location, positions) -> places.get(location).stream()
                            .filter(i -> data.get(i).sequence() <= delete.sequence())
                            .forEach(i -> {
                                long rows = files.split().files().get(i).rows();
                                positions.forEach(position -> {
                                    if (position < rows) {
                                        dead.get(i).set(Math.toIntExact(position));
                                    }
                                });
                            }));
        }
    }

    private Positions load(Delete delete, Supplier<FieldReader> reader) {
        DeleteKey key = new DeleteKey(delete.file(), delete.vector());
        Positions positions = scan.caches() ? cache.get(key) : null;
        if (positions == null) {
            scan.count(Counter.DELETE_FILES_READ, 1);
            ByteRange vector = delete.vector();
            LakeFile file = scan.localCopy().apply(delete.file());
            positions = new Positions(
                    vector == null
                            ? readFile(file, reader.get())
                            : Map.of(requireNonNull(delete.target()), readVector(delete, file, vector, reader.get())));
            if (scan.caches()) {
                cache.put(key, positions, old -> true);
            }
        }
        return positions;
    }

    private static Map<String, PositionDeleteIndex> readFile(LakeFile file, FieldReader reader) {
        Map<String, LongCells> byFile = new HashMap<>();
        try (PullStream<HeapRows> source = reader.read(file, COLUMNS, Map.of())) {
            for (HeapRows rows = source.next(); rows != null; rows = source.next()) {
                ByteCells paths = (ByteCells) rows.cells(0);
                LongCells positions = (LongCells) rows.cells(1);
                for (int row = 0; row < rows.size(); row++) {
                    if (paths.isNull(row) || positions.isNull(row) || positions.get(row) < 0) {
                        throw reader.errors().damaged(file.path(), "a delete names no file or no position", null);
                    }
                    String path = new String(
                            paths.data(),
                            paths.offset(row),
                            paths.offset(row + 1) - paths.offset(row),
                            StandardCharsets.UTF_8);
                    byFile.computeIfAbsent(path, any -> new LongCells()).add(positions.get(row));
                }
            }
        }
        return Map.copyOf(Maps.transformValues(
                byFile,
                positions -> Deletes.toPositionIndex(CloseableIterable.withNoopClose(
                        Longs.asList(positions.values()).subList(0, positions.size())))));
    }

    /** Iceberg checks the vector's length, checksum and number of positions. */
    private static PositionDeleteIndex readVector(Delete delete, LakeFile file, ByteRange vector, FieldReader reader) {
        int length = Math.toIntExact(vector.end() - vector.start());
        reader.errors().checkSize(file, reader.storage());
        try (SeekableInputStream in = reader.storage().newInputStream(new Path(file.path()))) {
            in.seek(vector.start());
            return PositionDeleteIndex.deserialize(
                    in.readNBytes(length),
                    FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                            .ofPositionDeletes()
                            .withFormat(FileFormat.PUFFIN)
                            .withPath(file.path())
                            .withFileSizeInBytes(file.bytes())
                            .withRecordCount(file.rows())
                            .withReferencedDataFile(delete.target())
                            .withContentOffset(vector.start())
                            .withContentSizeInBytes(length)
                            .build());
        } catch (IOException | RuntimeException e) {
            throw reader.errors().explain(file.path(), e);
        }
    }
}
