package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.LakeUpkeep;
import io.unionread.catalog.spi.LakeUpkeep.Gain;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;

/** The upkeep that a Paimon table needs. The advice shows it and the maintenance does it, so the two agree. It only reads. */
public final class TableSurvey {
    private final FileStoreTable stored;
    private final SnapshotFiles files;
    private final StorageOptions storage;
    private final boolean throughFluss;

    TableSurvey(FileStoreTable stored, SnapshotFiles files, StorageOptions storage, boolean throughFluss) {
        this.stored = stored;
        this.files = files;
        this.storage = storage;
        this.throughFluss = throughFluss;
    }

    public static TableSurvey of(LakeTable lake) {
        return ((PaimonLake) lake).survey();
    }

    /** With the options that its catalog gave, and none of the readers' own. */
    public FileStoreTable table() {
        return stored;
    }

    public StorageOptions storage() {
        return storage;
    }

    public CompactionPlan compaction(Snapshot snapshot) {
        return new CompactionPlan(files.table(), snapshot);
    }

    public Optional<String> obstacle() {
        return Obstacles.toAnyWrite(files.table());
    }

    public Optional<String> obstacle(CompactionPlan plan) {
        return Obstacles.toCompaction(files, plan, throughFluss);
    }

    LakeUpkeep upkeep(Snapshot snapshot) throws IOException, ExecutionException {
        CompactionPlan plan = compaction(snapshot);
        boolean due = plan.units().stream().anyMatch(CompactionPlan.Unit::isDue);
        Gain gain = plan.units().stream().map(CompactionPlan.Unit::gain).reduce(Gain.NONE, Gain::plus);
        return new LakeUpkeep(
                plan.files().size(),
                plan.files().stream().filter(plan::isSmall).count(),
                plan.deleteFiles(),
                due ? new LakeUpkeep.Compaction(gain, obstacle(plan).orElse(null)) : null,
                indexes(snapshot, Map.of()).stream().map(IndexPlan::coverage).toList());
    }

    /**
     * The btree and bitmap indexes that the table has or is to get, by column.
     *
     * @param wanted kinds by the names of columns, as they were typed
     */
    public List<IndexPlan> indexes(Snapshot snapshot, Map<String, String> wanted)
            throws IOException, ExecutionException {
        Map<String, String> kinds = checked(wanted);
        if (!files.table().coreOptions().dataEvolutionEnabled()) {
            return List.of();
        }
        List<IndexManifestEntry> all = files.table()
                .store()
                .newIndexFileHandler()
                .scan(snapshot, entry -> entry.indexFile().globalIndexMeta() != null);
        List<IndexPlan> plans = new ArrayList<>();
        for (DataField field : files.table().rowType().getFields()) {
            List<IndexManifestEntry> built = all.stream()
                    .filter(entry -> entry.indexFile().globalIndexMeta().indexFieldId() == field.id())
                    .toList();
            Set<String> present = built.stream()
                    .map(entry -> (entry.indexFile()
                                                    .globalIndexMeta()
                                                    .getIndexedFieldIds()
                                                    .size()
                                            > 1
                                    ? "composite "
                                    : "")
                            + entry.indexFile().indexType())
                    .collect(Collectors.toCollection(TreeSet::new));
            String kind = kinds.getOrDefault(field.name(), String.join(" and ", present));
            if (kinds.containsKey(field.name()) && !Set.of(kind).containsAll(present)) {
                throw new UnionReadException(
                        ErrorKind.ALREADY_EXISTS,
                        "Column '%s' has a %s index, and Paimon allows no second one. Drop it first, with Paimon's CALL sys.drop_global_index."
                                .formatted(field.name(), String.join(" and ", present)));
            }
            if (GlobalIndexes.KINDS.contains(kind)
                    && GlobalIndexes.field(files, field.name()).isPresent()) {
                String remedy = obstacle()
                        .map(any -> "Extend it in Flink or Spark, with Paimon's CALL sys.create_global_index.")
                        .orElse(null);
                plans.add(IndexPlan.of(files, snapshot, kind, field, built, remedy));
            }
        }
        return plans;
    }

    /** The same kinds by the columns' own names, if each can have an index. */
    public Map<String, String> checked(Map<String, String> wanted) {
        if (!wanted.isEmpty() && !files.table().coreOptions().dataEvolutionEnabled()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot index %s: Paimon keeps such indexes only for a table without a primary key or bucket key that was created with '%2$srow-tracking.enabled' = 'true' and '%2$sdata-evolution.enabled' = 'true'."
                            .formatted(stored.fullName(), throughFluss ? "paimon." : ""));
        }
        List<String> columns = files.table().rowType().getFieldNames();
        Map<String, String> kinds = new HashMap<>();
        wanted.forEach((typed, kind) -> {
            String column = columns.contains(typed)
                    ? typed
                    : columns.stream()
                            .filter(typed::equalsIgnoreCase)
                            .findFirst()
                            .orElseThrow(() -> new UnionReadException(
                                    ErrorKind.UNKNOWN_COLUMN,
                                    "Unknown column '%s' in %s. Its columns are %s."
                                            .formatted(typed, stored.fullName(), columns)));
            if (GlobalIndexes.field(files, column).isEmpty()) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Queries would not use an index on '%s', which is %s. Name a column of integers, decimals, strings or booleans, or outside ORC of dates or timestamps, that was never retyped."
                                .formatted(
                                        column,
                                        files.table().rowType().getField(column).type()));
            }
            kinds.put(column, kind);
        });
        return kinds;
    }
}
