package io.unionread.lance;

import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.LakeFile;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.TieringStatus;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The dataset of one Fluss log table. A snapshot is one of its versions, and a file one of its fragments. */
record LanceTable(DatasetLocation location, TextCheck textCheck) implements LakeTable {
    @Override
    public Listing list(TableDef table, Version version, Filter filter) {
        return listPinned(table, new DatasetVersions(location).find(version), filter);
    }

    @Override
    public Listing listPinned(TableDef table, long snapshotId, Filter filter) {
        return location.ask(
                "list the lake files of " + table.name(),
                snapshotId,
                dataset -> FragmentSplits.list(location, dataset, table, LanceFilter.of(table, filter)));
    }

    @Override
    public Instant commitTime(long snapshotId) {
        return new DatasetVersions(location).timeOf(snapshotId);
    }

    @Override
    public void checkHistory(TableDef table) {
        if (!table.partitionKey().isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("Cannot read %s as of a past time: Lance does not record which partitions a version took in. Query"
                                    + " %1$s$lake as of that time, or use mode 'disabled' for the rows that Fluss still holds.")
                            .formatted(table.name()));
        }
    }

    @Override
    public Iterator<LakeCommit> commits(long snapshotId) {
        return new DatasetVersions(location).commits(snapshotId);
    }

    @Override
    public LakeSource.Writers writers(@Nullable Long after, long upTo) {
        return new DatasetVersions(location).writers(after, upTo);
    }

    @Override
    public LakeMetadata metadata(String kind) {
        return DatasetMetadata.read(location, kind);
    }

    /** Only options of key tables can make a lake differ from its log. */
    @Override
    public Optional<String> divergingOption(TableDef table) {
        return Optional.empty();
    }

    /** No host reads Lance's files itself. */
    @Override
    public List<Path> folders() {
        return List.of();
    }

    @Override
    public boolean readsCopies() {
        return false;
    }

    @Override
    public RemoteFile remoteFile(LakeFile file) throws IOException {
        throw new IOException("Lance reads its files only where they are");
    }

    @Override
    public UnionReadException failure(String action, Throwable failure) {
        return location.failure(action, failure);
    }

    @Override
    public TableDef definition() {
        throw LanceWarehouse.onlyUnderFluss();
    }

    @Override
    public List<Partition> partitions() {
        throw LanceWarehouse.onlyUnderFluss();
    }

    @Override
    public TieringStatus status() {
        throw LanceWarehouse.onlyUnderFluss();
    }
}
