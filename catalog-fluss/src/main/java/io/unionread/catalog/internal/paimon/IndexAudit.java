package io.unionread.catalog.internal.paimon;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.MoreExecutors;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.globalindex.GlobalIndexIOMeta;
import org.apache.paimon.globalindex.GlobalIndexReader;
import org.apache.paimon.globalindex.GlobalIndexer;
import org.apache.paimon.globalindex.KeySerializer;
import org.apache.paimon.globalindex.btree.BTreeIndexReader;
import org.apache.paimon.globalindex.io.GlobalIndexFileReader;
import org.apache.paimon.io.cache.CacheManager;
import org.apache.paimon.memory.MemorySlice;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.jspecify.annotations.Nullable;

/**
 * Compares one shard of a global index with its column. For each range of rows, a hash of every live row's id and value is
 * added from the column and subtracted from the index, so neither is held in memory.
 */
final class IndexAudit {

    /** A bitmap index cannot be listed, and is asked for each of the column's values. */
    private static final int MAX_BITMAP_VALUES = 100_000;

    private static final long NULL_HASH = 0x6a09e667f3bcc908L;

    private final FileStoreTable table;
    private final DataField field;
    private final boolean isBtree;
    private final Range shard;
    private final KeySerializer keys;
    private final RoaringNavigableMap64 live = new RoaringNavigableMap64();
    private final Set<ByteBuffer> values = new HashSet<>();

    /** By the first row id of each range. */
    private final NavigableMap<Long, long[]> balances = new TreeMap<>();

    IndexAudit(FileStoreTable table, DataField field, String kind, Range shard) {
        this.table = table;
        this.field = field;
        this.isBtree = kind.equals("btree");
        this.shard = shard;
        this.keys = KeySerializer.create(field.type());
    }

    /** The first row ids of the ranges for which the index has the present values. Call it once. */
    Set<Long> agreeing(List<ColumnFiles> ranges, List<GlobalIndexIOMeta> index) throws IOException {
        for (ColumnFiles range : ranges) {
            add(range);
        }
        GlobalIndexFileReader opener = file -> table.fileIO().newInputStream(file.filePath());
        if (isBtree) {
            for (GlobalIndexIOMeta file : index) {
                subtractBtree(opener, file);
            }
        } else {
            subtractBitmaps(opener, index);
        }
        return balances.keySet().stream()
                .filter(first -> requireNonNull(balances.get(first))[0] == 0)
                .collect(ImmutableSet.toImmutableSet());
    }

    private void add(ColumnFiles range) throws IOException {
        long[] balance = new long[1];
        balances.put(range.firstRowId(), balance);
        InternalRow.FieldGetter getter = InternalRow.createFieldGetter(field.type(), 0);
        try (RecordReader<InternalRow> rows = table.newReadBuilder()
                .withReadType(new RowType(List.of(field, SpecialFields.ROW_ID)))
                .newRead()
                .createReader(range.ordinaryColumns())) {
            rows.forEachRemaining(row -> {
                long id = row.getLong(1);
                if (id >= shard.from && id <= shard.to) {
                    Object value = getter.getFieldOrNull(row);
                    byte[] key = value == null ? null : keys.serialize(value);
                    if (!isBtree && key != null && values.size() < MAX_BITMAP_VALUES) {
                        values.add(ByteBuffer.wrap(key.clone()));
                    }
                    live.add(id);
                    balance[0] += mixed(hash(key), id);
                }
            });
        }
    }

    private void subtractBtree(GlobalIndexFileReader opener, GlobalIndexIOMeta file) throws IOException {
        try (BTreeIndexReader tree =
                new BTreeIndexReader(keys, opener, file, new CacheManager(MemorySize.ofMebiBytes(4), 0))) {
            tree.scanNullRowIds(row -> subtract(NULL_HASH, row));
            for (BTreeIndexReader.EntryIterator entries = tree.entryIterator(); entries.hasNext(); ) {
                BTreeIndexReader.KeyRowIds entry = entries.next();
                long hash = hash(keys.serialize(entry.key()));
                for (long row : entry.rowIds()) {
                    subtract(hash, row);
                }
            }
        }
    }

    private void subtractBitmaps(GlobalIndexFileReader opener, List<GlobalIndexIOMeta> files) throws IOException {
        FieldRef column = new FieldRef(0, field.name(), field.type());
        try (GlobalIndexReader index = GlobalIndexer.create(
                        "bitmap", field, table.coreOptions().toConfiguration())
                .createReader(opener, files, MoreExecutors.newDirectExecutorService())) {
            index.visitIsNull(column).join().orElseThrow().results().forEach(row -> subtract(NULL_HASH, row));
            for (ByteBuffer value : values) {
                long hash = hash(value.array());
                index.visitEqual(column, keys.deserialize(MemorySlice.wrap(value.array())))
                        .join()
                        .orElseThrow()
                        .results()
                        .forEach(row -> subtract(hash, row));
            }
        }
    }

    /** @param row counted from the shard's first */
    private void subtract(long hash, long row) {
        long id = shard.from + row;
        if (live.contains(id)) {
            requireNonNull(balances.floorEntry(id)).getValue()[0] -= mixed(hash, id);
        }
    }

    private static long hash(byte @Nullable [] key) {
        return key == null
                ? NULL_HASH
                : Hashing.farmHashFingerprint64().hashBytes(key).asLong();
    }

    /** Not linear in either argument, or two rows could swap their values unnoticed. */
    private static long mixed(long hash, long id) {
        Cancellation.check();
        return Hashing.farmHashFingerprint64().hashLong(hash + id).asLong();
    }
}
