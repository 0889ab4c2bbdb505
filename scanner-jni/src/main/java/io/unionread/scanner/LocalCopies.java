package io.unionread.scanner;

import com.google.common.collect.Sets;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.spi.Connections;
import io.unionread.catalog.storage.FileCache;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.RowSpan;
import io.unionread.planner.Split;
import io.unionread.planner.TableRef;
import io.unionread.planner.Unexpired;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.rows.FrozenRows;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One use of the file cache: by a split, or by the query of a host that reads files itself. A cached file takes the place of
 * the remote one, and is then read as any local file is. The remote files that were read are fetched once the use has ended.
 */
public final class LocalCopies implements AutoCloseable {
    private final FileCache.Lease lease;
    private final boolean enabled;

    public LocalCopies(FileCache cache, boolean enabled) {
        this.lease = cache.lease();
        this.enabled = enabled;
    }

    public Split substitute(Split split) {
        return Unexpired.within(
                split,
                rows -> enabled
                                && rows instanceof LakeSplit lake
                                && !lake.files().stream().allMatch(LakeFile::local)
                        ? lake.withFiles(lake.files().stream().map(this::copyOf).toList())
                        : rows);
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

    /** For files of a split that has been {@linkplain #substitute substituted}. */
    public void noteRead(Catalog catalog, TableRef table, List<LakeFile> files) {
        if (enabled
                && !files.stream().allMatch(LakeFile::local)
                && Connections.of(catalog).lake(table).readsCopies()) {
            files.stream().filter(file -> !file.local()).forEach(file -> missed(catalog, table, file));
        }
    }

    /** For a file that no split lists, and that is about to be read. */
    public LakeFile copyOrNote(Catalog catalog, TableRef table, LakeFile file) {
        LakeFile read = enabled && !file.local() ? copyOf(file) : file;
        if (enabled && !read.local()) {
            missed(catalog, table, file);
        }
        return read;
    }

    /**
     * Reads one lake split through this use, which ends with it.
     *
     * @param decoded the rows whose files are worth copying; null for all
     */
    PullStream<FrozenRows> read(
            Catalog catalog,
            Split split,
            @Nullable RowSpan decoded,
            ScanOptions options,
            BiFunction<Split, ScanContext, PullStream<FrozenRows>> reader) {
        ScanContext scan = options.withLocalCopies(file -> copyOrNote(catalog, split.table(), file))
                .context();
        LakeSplit planned = (LakeSplit) Unexpired.unwrap(split);
        PullStream<FrozenRows> source = PullStream.lazy(() -> {
            if (planned.files().stream().allMatch(LakeFile::local) || hasColumnFiles(catalog, planned)) {
                return reader.apply(split, scan);
            }
            Split local = substitute(split);
            LakeSplit lake = (LakeSplit) Unexpired.unwrap(local);
            List<LakeFile> wanted = decoded == null ? lake.files() : decoded.files(lake);
            scan.count(
                    Counter.FILE_CACHE_HITS,
                    Sets.difference(Set.copyOf(wanted), Set.copyOf(planned.files()))
                            .size());
            // A scan that its host stops early, as for a LIMIT, is no reason to copy its files.
            return PullStream.concat(List.of(() -> reader.apply(local, scan), () -> {
                noteRead(catalog, split.table(), wanted);
                return PullStream.concat(List.of());
            }));
        });
        return PullStream.of(() -> next(source), source::close).onClose(this::close);
    }

    /** Of such a split only some files are read, and the reader asks for the copy of each. */
    private static boolean hasColumnFiles(Catalog catalog, LakeSplit split) {
        return !split.merge().isByPosition()
                && !Connections.of(catalog)
                        .lake(split.table())
                        .byPosition(split, List.of())
                        .equals(List.of(split));
    }

    private @Nullable FrozenRows next(PullStream<FrozenRows> source) {
        try {
            return source.next();
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.DATA_LOSS) {
                discard();
            }
            throw e;
        }
    }

    private void missed(Catalog catalog, TableRef table, LakeFile file) {
        lease.missed(file, () -> Connections.of(catalog).lake(table).remoteFile(file));
    }

    /** A copy is as damaged as its file was, and must not outlive that file's repair. */
    public void discard() {
        lease.discard();
    }

    public int hits() {
        return lease.hits();
    }

    @Override
    public void close() {
        lease.close();
    }
}
