package io.unionread.catalog.internal.paimon;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.unionread.catalog.spi.LakeIndexes;
import io.unionread.planner.Domain;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.globalindex.GlobalIndexIOMeta;
import org.apache.paimon.globalindex.GlobalIndexer;
import org.apache.paimon.index.GlobalIndexMeta;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The btree and bitmap indexes of one snapshot of a table with data evolution. */
final class GlobalIndexes implements LakeIndexes {

    private static final Logger LOG = LoggerFactory.getLogger(GlobalIndexes.class);
    static final Set<String> KINDS = Set.of("btree", "bitmap");

    /** The files of an index for some row ids of one partition. They are of use only together. */
    private record Shard(String kind, int field, BinaryRow partition, Range rows) {}

    private final SnapshotFiles files;
    private final IndexHistory history;
    private final FileIO storage;
    private final Map<Shard, List<IndexFileMeta>> shards = new HashMap<>();
    private final ListMultimap<List<Object>, Shard> byFieldAndPartition = ArrayListMultimap.create();
    private final Map<List<Object>, Optional<RoaringNavigableMap64>> answers = new ConcurrentHashMap<>();

    private GlobalIndexes(SnapshotFiles files, IndexHistory history, List<IndexManifestEntry> entries, FileIO storage) {
        this.files = files;
        this.history = history;
        this.storage = storage;
        for (IndexManifestEntry entry : entries) {
            GlobalIndexMeta meta = entry.indexFile().globalIndexMeta();
            if (KINDS.contains(entry.indexFile().indexType())
                    && meta.getIndexedFieldIds().size() == 1) {
                shards.computeIfAbsent(
                                new Shard(
                                        entry.indexFile().indexType(),
                                        meta.indexFieldId(),
                                        entry.partition(),
                                        meta.rowRange()),
                                any -> new ArrayList<>())
                        .add(entry.indexFile());
            }
        }
        shards.keySet().forEach(shard -> byFieldAndPartition.put(List.of(shard.field(), shard.partition()), shard));
    }

    /** @param tiered whether the snapshot is Fluss's, which stays behind the commit of an index until it next tiers */
    static Optional<LakeIndexes> of(
            SnapshotFiles files, IndexHistory history, long snapshotId, boolean tiered, FileIO storage) {
        return attempt(() -> Optional.of(history.entries(snapshotId, tiered))
                .filter(entries -> !entries.isEmpty())
                .map(entries -> new GlobalIndexes(files, history, entries, storage)));
    }

    static <T> Optional<T> attempt(Callable<Optional<T>> work) {
        try {
            return work.call();
        } catch (Exception e) {
            Cancellation.check();
            LOG.debug("The rows are scanned instead", e);
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> kind(String column) {
        return field(files, column)
                .flatMap(field -> shards.keySet().stream()
                        .filter(shard -> shard.field() == field.id())
                        .map(Shard::kind)
                        .min(Comparator.naturalOrder()));
    }

    /** A column whose index orders its values as we do. Padding, NaN, and ORC's zones and calendar stand in the way. */
    static Optional<DataField> field(SnapshotFiles files, String column) {
        RowType all = files.table().rowType();
        return attempt(() -> Optional.of(column)
                .filter(all::containsField)
                .map(all::getField)
                .filter(field -> field.type().isAnyOf(DataTypeFamily.EXACT_NUMERIC)
                        || field.type().isAnyOf(DataTypeRoot.VARCHAR, DataTypeRoot.BOOLEAN)
                        || (field.type().isAnyOf(DataTypeFamily.TIMESTAMP)
                                        || field.type().is(DataTypeRoot.DATE))
                                && !files.schemas().everWrote("orc"))
                .filter(field -> files.schemas()
                        .neverChanged(schema -> schema.idToFieldMap()
                                .getOrDefault(field.id(), field)
                                .type()
                                .nullable())));
    }

    /** Those that have some of the range's rows as they are now. */
    private List<Shard> current(ColumnFiles range, DataField field) {
        List<DataFileMeta> holders = range.holders(field, files.schemas());
        return holders.size() != 1 || !range.isWhole(holders.get(0))
                ? List.of()
                : byFieldAndPartition.get(List.of(field.id(), range.source().partition())).stream()
                        .filter(shard ->
                                shard.rows().hasIntersection(holders.get(0).nonNullRowIdRange()))
                        .filter(shard -> attempt(() -> Optional.of(
                                        history.isCurrent(requireNonNull(shards.get(shard)), range, field, files)))
                                .orElse(false))
                        .toList();
    }

    @Override
    public long coveredRows(LakeSplit split, String column) {
        ColumnFiles range = ColumnFiles.of(split);
        BitSet covered = new BitSet();
        field(files, column)
                .ifPresent(field -> current(range, field).forEach(shard -> covered.or(overlap(shard, range))));
        return covered.cardinality();
    }

    @Override
    public Optional<BitSet> positions(LakeSplit split, String column, Domain domain) {
        ColumnFiles range = ColumnFiles.of(split);
        DataField field = field(files, column).orElseThrow();
        BitSet positions = new BitSet();
        positions.set(0, Math.toIntExact(range.rows()));
        boolean asked = false;
        for (Shard shard : current(range, field)) {
            RoaringNavigableMap64 found = answers.computeIfAbsent(
                            List.of(shard, domain), any -> attempt(() -> lookUp(shard, field, domain)))
                    .orElse(null);
            if (found != null) {
                BitSet others = overlap(shard, range);
                long shift = shard.rows().from - range.firstRowId();
                RoaringNavigableMap64 here = new RoaringNavigableMap64();
                here.addRange(new Range(Math.max(0, -shift), range.rows() - 1 - shift));
                RoaringNavigableMap64.and(found, here).forEach(row -> others.clear(Math.toIntExact(row + shift)));
                positions.andNot(others);
                asked = true;
            }
        }
        return asked ? Optional.of(positions) : Optional.empty();
    }

    private Optional<RoaringNavigableMap64> lookUp(Shard shard, DataField field, Domain domain) throws IOException {
        List<GlobalIndexIOMeta> metas =
                requireNonNull(shards.get(shard)).stream().map(history::located).toList();
        return new IndexLookup(storage, shard.rows().count())
                .rows(
                        GlobalIndexer.create(
                                shard.kind(), field, files.table().coreOptions().toConfiguration()),
                        metas,
                        field,
                        domain);
    }

    private static BitSet overlap(Shard shard, ColumnFiles range) {
        BitSet positions = new BitSet();
        positions.set((int) Math.max(0, shard.rows().from - range.firstRowId()), (int)
                Math.min(range.rows(), shard.rows().to + 1 - range.firstRowId()));
        return positions;
    }
}
