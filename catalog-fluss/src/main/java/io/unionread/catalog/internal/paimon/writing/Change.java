package io.unionread.catalog.internal.paimon.writing;

import io.unionread.catalog.internal.paimon.CommitHistory;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.operation.FileStoreCommit;
import org.apache.paimon.options.Options;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** Files that become one snapshot or none. Closing it deletes them, unless a snapshot may name them. */
final class Change implements AutoCloseable {
    /** Options through which a rewrite would skip or expire rows, or a commit would call or wait for other code. */
    private static final List<String> LEFT_OUT =
            List.of("scan.", "incremental-", "record-level.", "commit.", "visibility-callback.", "metastore.");

    private static final Map<String, String> SET = Map.of(
            CoreOptions.WRITE_ONLY.key(), "false",
            CoreOptions.WRITE_BUFFER_SIZE.key(), "64 mb",
            CoreOptions.DATA_EVOLUTION_COMPACTION_REWRITE_ROW_IDS.key(), "false",
            CoreOptions.COMMIT_MAX_RETRIES.key(), "30",
            CoreOptions.COMMIT_MAX_RETRY_WAIT.key(), "200 ms");

    private final String user = CommitHistory.MAINTAINING_USER + UUID.randomUUID();
    private final NewFiles files;
    private final FileStoreTable table;
    private final LongConsumer mayFollow;
    private @Nullable UnionReadException refusal;
    private boolean mayBeCommitted;
    private long snapshotId;

    /** @param mayFollow is given the latest snapshot's id just before each attempt to commit the next, and throws to give up */
    Change(FileStoreTable stored, FileIO storage, LongConsumer mayFollow) {
        this.files = new NewFiles(storage);
        this.mayFollow = mayFollow;
        Map<String, String> options = new HashMap<>(stored.options());
        options.keySet().removeIf(key -> LEFT_OUT.stream().anyMatch(key::startsWith));
        options.putAll(SET);
        this.table = FileStoreTableFactory.createWithoutFallbackBranch(
                files,
                stored.location(),
                stored.schema().copy(options),
                new Options(),
                new Gated(stored.catalogEnvironment()));
    }

    FileStoreTable table() {
        return table;
    }

    NewFiles files() {
        return files;
    }

    String user() {
        return user;
    }

    /** Returns the new snapshot's id. */
    long commit(List<CommitMessage> messages) throws IOException {
        ManifestCommittable committable = new ManifestCommittable(BatchWriteBuilder.COMMIT_IDENTIFIER);
        messages.forEach(committable::addFileCommittable);
        // The table's own committer would go on to expire snapshots, partitions, tags and consumers. The store's does
        // not.
        try (FileStoreCommit commit = table.store().newCommit(user, table)) {
            commit.ignoreEmptyCommit(true).commit(committable, true);
        } catch (RuntimeException e) {
            throw refusal == null ? e : refusal;
        }
        if (snapshotId == 0
                || !table.snapshotManager()
                        .tryGetSnapshot(snapshotId)
                        .commitUser()
                        .equals(user)) {
            throw new UnionReadException(
                    ErrorKind.STALE_PLAN,
                    "Nothing was committed to %s: another writer's commit took its place. Run it again."
                            .formatted(table.fullName()));
        }
        return snapshotId;
    }

    @Override
    public void close() {
        if (!mayBeCommitted) {
            // Storage clients do nothing for a thread that is interrupted.
            boolean interrupted = Thread.interrupted();
            files.discard();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Asks before each commit. A snapshot's id can be taken only once, so nothing comes between the answer and the commit. */
    private final class Gated extends CatalogEnvironment {
        private static final long serialVersionUID = 1L;

        private final CatalogEnvironment catalog;

        Gated(CatalogEnvironment catalog) {
            super(
                    catalog.identifier(),
                    catalog.uuid(),
                    catalog.catalogLoader(),
                    null,
                    null,
                    catalog.catalogContext(),
                    catalog.supportsVersionManagement(),
                    false);
            this.catalog = catalog;
        }

        @Override
        public SnapshotCommit snapshotCommit(SnapshotManager snapshots) {
            SnapshotCommit inner = catalog.snapshotCommit(snapshots);
            return new SnapshotCommit() {
                @Override
                public boolean commit(
                        @Nullable String base, Snapshot snapshot, String branch, List<PartitionStatistics> statistics)
                        throws Exception {
                    try {
                        mayFollow.accept(snapshot.id() - 1);
                    } catch (UnionReadException e) {
                        // Paimon repeats a commit whatever it throws, until it cannot write.
                        refusal = e;
                        files.seal();
                        return false;
                    }
                    boolean wasInDoubt = mayBeCommitted;
                    mayBeCommitted = true;
                    snapshotId = snapshot.id();
                    boolean done = inner.commit(base, snapshot, branch, statistics);
                    mayBeCommitted = done || wasInDoubt;
                    return done;
                }

                @Override
                public void close() throws Exception {
                    inner.close();
                }
            };
        }
    }
}
