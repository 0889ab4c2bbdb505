package io.unionread.planner.spi;

import io.unionread.planner.Filter;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableDef;
import io.unionread.planner.Version;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the planner asks a table's lake. */
public interface LakeSource {
    /**
     * A split and where it lies.
     *
     * @param partitionValues typed as in {@link io.unionread.planner.Partition}
     * @param bucketCount the buckets of its partition when it was written; negative if rows are not placed by hash
     */
    record PlacedSplit(LakeSplit split, List<@Nullable Object> partitionValues, int bucketCount) {}

    /**
     * The splits of one snapshot that a filter leaves.
     *
     * @param snapshotId null if the lake has no snapshot yet
     * @param allFiles the number of files without the filter
     */
    record Listing(@Nullable Long snapshotId, List<PlacedSplit> splits, long allFiles) {
        public static final Listing NONE = new Listing(null, List.of(), 0);
    }

    /** Who has changed a lake's rows between two snapshots. Compaction changes none. */
    enum Writers {
        ONLY_TIERING,
        /** Another program, or the lake's own expiry of partitions. */
        OTHERS,
        /** The snapshots that could tell have expired. */
        UNKNOWN
    }

    /** @param after null to start from the empty table */
    Writers writers(TableDef table, @Nullable Long after, long upTo);

    /** An option, as {@code key=value}, through which the lake's rows can differ from what Fluss wrote to it. */
    Optional<String> divergingOption(TableDef table);

    /** The version that a user named. If there is none such, the error says what there is. */
    Listing list(TableDef table, Version version, Filter filter);

    /** A snapshot that planning has just found. If it has expired since, the plan is stale. */
    Listing listPinned(TableDef table, long snapshotId, Filter filter);

    /**
     * Whether the lake removes a key's row only for a delete or a before-image. It then holds the key twice if Fluss
     * logged neither, as when a partition was dropped and created again.
     */
    boolean canRepeatKeys(TableDef table);

    /** As {@link #listPinned}, for such a lake, in splits that give only the newest row of each key. */
    Listing listNewestRows(TableDef table, long snapshotId, Filter filter);

    /** This snapshot and the retained ones before it, newest first, each read when it is asked for. */
    Iterator<LakeCommit> commits(TableDef table, long snapshotId);
}
