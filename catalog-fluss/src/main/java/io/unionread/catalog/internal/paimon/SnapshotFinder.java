package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import java.io.FileNotFoundException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.BranchManager;
import org.apache.paimon.utils.SnapshotManager;

/** Finds the snapshots, tags and branches of a table that a user names, or says which exist. */
final class SnapshotFinder {

    private final TableName name;
    private final FileStoreTable table;
    private final SnapshotManager snapshots;

    SnapshotFinder(TableName name, FileStoreTable table) {
        this.name = name;
        this.table = table;
        this.snapshots = table.snapshotManager();
    }

    /** Empty if the version is the latest one and nothing has been committed. */
    Optional<Snapshot> of(Version version) {
        if (version instanceof Version.Snapshot numbered) {
            return Optional.of(byId(numbered.id()));
        } else if (version instanceof Version.Tag tag) {
            return Optional.of(byTag(tag.name()));
        } else if (version instanceof Version.AtTime at) {
            return Optional.of(atOrBefore(at.time().toEpochMilli())
                    .orElseThrow(() -> missing("snapshot from " + at.time() + " or earlier")));
        }
        return latest();
    }

    Optional<Snapshot> latest() {
        return Optional.ofNullable(snapshots.latestSnapshot());
    }

    Optional<Snapshot> earliest() {
        return Optional.ofNullable(snapshots.earliestSnapshot());
    }

    Optional<Snapshot> atOrBefore(long epochMillis) {
        return Optional.ofNullable(snapshots.earlierOrEqualTimeMills(epochMillis))
                .filter(found -> found.timeMillis() <= epochMillis);
    }

    Snapshot byId(long id) {
        try {
            return snapshots.tryGetSnapshot(id);
        } catch (FileNotFoundException e) {
            throw missing("snapshot " + id);
        }
    }

    private Snapshot byTag(String tag) {
        // The name becomes part of a path, so it is looked up in the list and never tried as a file.
        checkListed("tag", tag, table.tagManager().allTagNames());
        return table.tagManager().getOrThrow(tag).trimToSnapshot();
    }

    /** A query has the main branch's columns, so another branch must have them too. */
    FileStoreTable branch(String branch) {
        if (!BranchManager.isMainBranch(branch)) {
            checkListed("branch", branch, table.branchManager().branches());
        }
        FileStoreTable other = table.switchToBranch(branch);
        for (DataField field : table.rowType().getFields()) {
            if (!other.rowType().containsField(field.name())
                    || !other.rowType().getField(field.name()).type().equalsIgnoreNullable(field.type())) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot read branch '%s' of %s: it has no column '%s' of type %s, as the main branch has. Add the column to the branch."
                                .formatted(branch, name, field.name(), field.type()));
            }
        }
        return other;
    }

    private void checkListed(String kind, String wanted, List<String> existing) {
        if (!existing.contains(wanted)) {
            throw LakeFailures.noName(name, kind, wanted, existing);
        }
    }

    UnionReadException missing(String what) {
        Map<Long, Instant> ends = new TreeMap<>();
        Stream.concat(earliest().stream(), latest().stream())
                .forEach(end -> ends.put(end.id(), Instant.ofEpochMilli(end.timeMillis())));
        return LakeFailures.noSnapshot(name, what, ends);
    }
}
