package io.unionread.sql.internal.execution;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.storage.FileCache;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import io.unionread.planner.TableRef;
import java.util.List;

/**
 * One query's use of the file cache. A cached file takes the place of the remote one in the plan, so that both read
 * paths treat it as local. The remote files that the query went on to read are fetched once it has ended.
 */
final class LocalCopies implements AutoCloseable {
    private final FileCache.Lease lease;
    private final boolean enabled;

    LocalCopies(FileCache cache, boolean enabled) {
        this.lease = cache.lease();
        this.enabled = enabled;
    }

    ScanPlan substitute(ScanPlan plan) {
        List<Split> splits = plan.splits().stream()
                .map(split -> enabled
                                && split instanceof LakeSplit lake
                                && !lake.files().stream().allMatch(LakeFile::local)
                        ? lake.withFiles(lake.files().stream().map(this::copyOf).toList())
                        : split)
                .toList();
        return plan.withSplits(splits);
    }

    private LakeFile copyOf(LakeFile file) {
        return lease.find(file)
                .map(copy -> new LakeFile(
                        copy.toString(),
                        file.format(),
                        file.bytes(),
                        file.rows(),
                        file.hasDeletes(),
                        file.absentColumns()))
                .orElse(file);
    }

    void noteRead(Catalog catalog, Split split) {
        if (enabled
                && split instanceof LakeSplit lake
                && !lake.files().stream().allMatch(LakeFile::local)
                && Connections.of(catalog).lake(lake.table()).readsCopies()) {
            lake.files().stream().filter(file -> !file.local()).forEach(file -> missed(catalog, lake.table(), file));
        }
    }

    /** For a file that no split lists, and that is about to be read. */
    LakeFile copyOrNote(Catalog catalog, TableRef table, LakeFile file) {
        LakeFile read = enabled && !file.local() ? copyOf(file) : file;
        if (enabled && !read.local()) {
            missed(catalog, table, file);
        }
        return read;
    }

    private void missed(Catalog catalog, TableRef table, LakeFile file) {
        lease.missed(file, () -> Connections.of(catalog).lake(table).remoteFile(file));
    }

    /** A copy is as damaged as its file was, and must not outlive that file's repair. */
    void discard() {
        lease.discard();
    }

    int hits() {
        return lease.hits();
    }

    @Override
    public void close() {
        lease.close();
    }
}
