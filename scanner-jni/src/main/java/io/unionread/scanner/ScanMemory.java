package io.unionread.scanner;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.cache.CacheStats;
import io.unionread.catalog.storage.FileCache;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.spi.NativeLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The memory and temporary disk that scanners share: one for a process or an engine. Work that does not fit waits, is
 * done in several passes, or fails with LIMIT_EXCEEDED. It is thread-safe.
 */
public final class ScanMemory implements AutoCloseable {
    private static final long DEFAULT_FILE_CACHE_BYTES = 10L << 30;

    private final MemoryBudget budget;
    private final @Nullable FileCache files;

    /**
     * @param budgetBytes for Arrow buffers, caches and working heap together; at least 4 MB
     * @param spillFolder where temporary files go. It is created when first needed.
     * @throws io.unionread.planner.UnionReadException if the JVM's temp folder cannot hold a {@link NativeLibrary}
     */
    public ScanMemory(long budgetBytes, Path spillFolder) {
        this(budgetBytes, spillFolder, null, 0L);
    }

    /**
     * The same with a file cache, in which {@link SplitScanner#open} keeps copies of the remote lake files that it reads.
     *
     * @param cacheFolder in which it makes a folder that only this account can read; null for the spill folder
     * @param cacheBytes null for 10 GB, or a tenth of the folder's disk if that is less
     */
    public ScanMemory(long budgetBytes, Path spillFolder, @Nullable Path cacheFolder, @Nullable Long cacheBytes) {
        NativeLibrary.loadCodecs();
        Path folder = requireNonNullElse(cacheFolder, spillFolder)
                .resolve("unionread-file-cache-" + System.getProperty("user.name"));
        long bytes = requireNonNullElseGet(
                cacheBytes, () -> Math.min(DEFAULT_FILE_CACHE_BYTES, diskBytes(folder.toAbsolutePath()) / 10));
        this.files = bytes == 0 ? null : new FileCache(folder, bytes);
        this.budget = new MemoryBudget(budgetBytes, spillFolder);
    }

    private static long diskBytes(Path folder) {
        Path parent = folder.getParent();
        return parent == null || Files.exists(folder) ? folder.toFile().getTotalSpace() : diskBytes(parent);
    }

    /** The root of every batch's allocator. What a host allocates from it counts against the budget. */
    public BufferAllocator allocator() {
        return budget.batchAllocator();
    }

    public long cachedBytes() {
        return budget.cache().bytes();
    }

    /** Arrow buffers, caches and working heap together. */
    public long usedBytes() {
        return budget.usedBytes();
    }

    public CacheStats cacheStats() {
        return budget.cache().stats();
    }

    /** Empties the caches. Running scans keep what they are using. */
    public void clearCaches() {
        budget.cache().clear();
    }

    /** Stops copying remote files, after a moment for those that are pending. Running scans go on. */
    public void stopCopying() {
        if (files != null) {
            files.close();
        }
    }

    /** @throws IllegalStateException if a batch or a split is still open */
    @Override
    public void close() {
        stopCopying();
        budget.close();
    }

    MemoryBudget budget() {
        return budget;
    }

    @Nullable
    FileCache files() {
        return files;
    }
}
