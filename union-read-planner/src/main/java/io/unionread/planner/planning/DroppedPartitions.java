package io.unionread.planner.planning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.unionread.planner.BucketId;
import io.unionread.planner.Filter;
import io.unionread.planner.Partition;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the lake shows of partitions that were tiered and then dropped. A live partition of the same name, its
 * <em>namesake</em>, has lake rows that Fluss lacks. Fluss keeps a lake offset for every partition id that it has ever
 * tiered, and no name. If the lake's partitions account for all the ids that are gone, there is no further namesake.
 */
final class DroppedPartitions {
    /** @param beyondFluss the values of the partitions in which the lake may have rows that Fluss lacks */
    record Summary(boolean allNamed, Set<List<?>> beyondFluss) {}

    private final LakeSource lake;
    private final PinnedTable pin;
    /** The values of the lake's partitions that Fluss does not have. */
    private final Set<List<?>> onlyInLake;

    /** Live partitions with lake rows and no lake offset. */
    private final Set<Partition> surelyReplaced;
    /** No partition with an id up to this one has an unnoticed namesake. Ids grow. */
    private final long lastCleared;

    DroppedPartitions(LakeSource lake, PinnedTable pin) {
        this.lake = lake;
        this.pin = pin;
        LakeOffsets latest = requireNonNull(pin.lake());
        Set<Long> tiered =
                latest.offsets().keySet().stream().map(BucketId::partitionId).collect(Collectors.toSet());
        Set<Long> gone = Sets.difference(tiered, pin.partitions().keySet());
        onlyInLake = partitionsIn(latest.snapshotId());
        Collection<Partition> live = pin.partitions().values();
        surelyReplaced = live.stream()
                .filter(partition -> onlyInLake.contains(partition.values()) && !tiered.contains(partition.id()))
                .collect(Collectors.toSet());
        live.forEach(partition -> onlyInLake.remove(partition.values()));
        int named = onlyInLake.size() + surelyReplaced.size();
        if (named > gone.size() || live.stream().anyMatch(p -> p.historical() && tiered.contains(p.id()))) {
            // Late writes, or another writer, make lake partitions that never had an id.
            lastCleared = Long.MIN_VALUE;
        } else {
            lastCleared = named == gone.size() ? Long.MAX_VALUE : Collections.min(gone);
        }
    }

    /** Whether any partition was tiered and then dropped. It asks the lake nothing. */
    static boolean exist(PinnedTable pin) {
        return requireNonNull(pin.lake()).offsets().keySet().stream()
                .anyMatch(bucket -> !pin.partitions().containsKey(bucket.partitionId()));
    }

    Summary summary() {
        Set<List<?>> beyondFluss = new HashSet<>(onlyInLake);
        if (!allNamed() || !surelyReplaced.isEmpty()) {
            withOlderRowsIn(requireNonNull(pin.lake()).snapshotId()).forEach(live -> beyondFluss.add(live.values()));
        }
        return new Summary(allNamed(), beyondFluss);
    }

    /** Whether each dropped partition still has rows in the lake that tell its name. */
    boolean allNamed() {
        return lastCleared == Long.MAX_VALUE;
    }

    boolean mayHaveNamesake(Partition partition) {
        return partition.id() > lastCleared || surelyReplaced.contains(partition);
    }

    /** The live partitions whose rows in a snapshot may be a namesake's. */
    Set<Partition> withOlderRowsIn(long snapshotId) {
        Set<List<?>> inLake = partitionsIn(snapshotId);
        return pin.partitions().values().stream()
                .filter(partition -> mayHaveNamesake(partition) && inLake.contains(partition.values()))
                .collect(Collectors.toSet());
    }

    private Set<List<?>> partitionsIn(long snapshotId) {
        Set<List<?>> values = new HashSet<>();
        if (!pin.table().partitionKey().isEmpty()) {
            lake.listPinned(pin.table(), snapshotId, Filter.ALL)
                    .splits()
                    .forEach(split -> values.add(split.partitionValues()));
        }
        return values;
    }
}
