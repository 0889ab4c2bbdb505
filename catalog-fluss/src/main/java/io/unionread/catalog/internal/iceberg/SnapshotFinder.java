package io.unionread.catalog.internal.iceberg;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** Finds the snapshot that a user names, or says which there are. Ids are random, and only the history has an order. */
record SnapshotFinder(TableName name, TableMetadata table) {
    /** Empty if the version is the latest one and nothing has been committed. */
    Optional<Snapshot> of(Version version) {
        if (version instanceof Version.Snapshot numbered) {
            return Optional.of(byId(numbered.id(), "snapshot " + numbered.id()));
        } else if (version instanceof Version.Tag tag) {
            // As in Doris, FOR VERSION AS OF takes the name of a branch too.
            return Optional.of(byName("tag", tag.name(), table.refs()));
        } else if (version instanceof Version.Branch branch) {
            return branch.name().equals(SnapshotRef.MAIN_BRANCH)
                    ? of(Version.CURRENT)
                    : Optional.of(
                            byName("branch", branch.name(), Maps.filterValues(table.refs(), SnapshotRef::isBranch)));
        } else if (version instanceof Version.AtTime at) {
            return Optional.of(atTime(at.time()));
        } else if (version instanceof Version.Incremental) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "@incr is not supported on the Iceberg table %s. Compare two versions with EXCEPT, or query a Fluss table's $changelog."
                            .formatted(name));
        }
        return Optional.ofNullable(table.currentSnapshot());
    }

    /** The log has what was current when. It leaves out other branches, and ends where a snapshot has expired. */
    private Snapshot atTime(Instant time) {
        String wanted = "snapshot from " + time + " or earlier";
        return Streams.findLast(table.snapshotLog().stream()
                        .filter(entry ->
                                !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(time)))
                .map(entry -> byId(entry.snapshotId(), wanted))
                .orElseThrow(() -> missing(wanted));
    }

    private Snapshot byName(String kind, String wanted, Map<String, SnapshotRef> refs) {
        SnapshotRef ref = refs.get(wanted);
        if (ref == null) {
            throw LakeFailures.noName(name, kind, wanted, refs.keySet());
        }
        return byId(ref.snapshotId(), kind + " '" + wanted + "'");
    }

    private Snapshot byId(long id, String wanted) {
        return Optional.ofNullable(table.snapshot(id)).orElseThrow(() -> missing(wanted));
    }

    private UnionReadException missing(String wanted) {
        Map<Long, Instant> retained = new LinkedHashMap<>();
        table.snapshotLog()
                .forEach(entry -> retained.put(entry.snapshotId(), Instant.ofEpochMilli(entry.timestampMillis())));
        return LakeFailures.noSnapshot(name, wanted, retained);
    }
}
