package io.unionread.catalog.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.AbstractCache;
import com.google.common.cache.CacheStats;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.unionread.catalog.client.Retry;
import io.unionread.planner.LakeFile;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whole copies of remote lake files in a folder that several processes may share. A copy gets its name only once it is
 * complete and on disk, is used only while it has the checksum that it arrived with, and the least recently used copies that nobody has locked make room for it. Trouble with the
 * folder never fails a query: the file is then read remotely.
 */
public final class FileCache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);
    /** Another layout gets another folder, and leaves this one alone. */
    private static final String LAYOUT = "v1";

    private static final String UNFINISHED = ".part";
    private static final Pattern NAME = Pattern.compile("[0-9a-f]{32}(\\.part)?");
    private static final long ROOM_LOCK = 0;
    private static final Duration ROOM_PATIENCE = Duration.ofSeconds(2);
    private static final Duration ROOM_PAUSE = Duration.ofMillis(10);
    private static final int CLOSE_SECONDS = 2;

    private record Copy(File file, long size, long used) {}

    private final Path folder;
    private final CopyChecksums checksums;
    private final Set<String> queued = ConcurrentHashMap.newKeySet();
    private final ExecutorService filler = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("unionread-file-cache")
            .setDaemon(true)
            .build());
    private final AtomicLong queuedBytes = new AtomicLong();
    private final long maxBytes;
    private final AbstractCache.SimpleStatsCounter lookups = new AbstractCache.SimpleStatsCounter();
    /** Never closed, since a query may end after the cache. */
    private @Nullable FileLeases leases;

    /** Touches nothing until a remote file is read. With no room, nothing is served or kept. */
    public FileCache(Path folder, long maxBytes) {
        this.folder = folder.toAbsolutePath().resolve(LAYOUT);
        this.checksums = new CopyChecksums(this.folder.resolveSibling(LAYOUT + "-checksums"));
        this.maxBytes = maxBytes;
    }

    /** Each query that has ended counts each of its files once. */
    public CacheStats stats() {
        return lookups.snapshot();
    }

    /** Starts one query's use of the cache. */
    public Lease lease() {
        return new Lease();
    }

    /** The copies that one query reads. Until it is closed none of them is evicted; then its misses are fetched. */
    public final class Lease implements AutoCloseable {
        private final Map<String, Path> pinned = new ConcurrentHashMap<>();
        private final Map<LakeFile, Callable<RemoteFile>> missed = new ConcurrentHashMap<>();
        private boolean closed;

        private Lease() {}

        public synchronized Optional<Path> find(LakeFile file) {
            return closed || maxBytes == 0
                    ? Optional.empty()
                    : Optional.ofNullable(pinned.computeIfAbsent(name(file), name -> pin(name, file.bytes())));
        }

        /** Notes that the file had to be read remotely. */
        public void missed(LakeFile file, Callable<RemoteFile> remote) {
            if (file.bytes() <= maxBytes) {
                missed.putIfAbsent(file, remote);
            }
        }

        /** Has the copies that were found fetched again when they are next missed. */
        public void discard() {
            pinned.values().forEach(checksums::forget);
        }

        /** The number of files found. */
        public int hits() {
            return pinned.size();
        }

        @Override
        public synchronized void close() {
            if (!closed) {
                closed = true;
                lookups.recordHits(pinned.size());
                lookups.recordMisses(missed.size());
                pinned.keySet().forEach(name -> unlock(lockOf(name)));
                missed.forEach(FileCache.this::fillLater);
            }
        }
    }

    private @Nullable Path pin(String name, long size) {
        File copy = folder.resolve(name).toFile();
        try {
            if (copy.length() != size || !leases().acquire(lockOf(name), true)) {
                return null;
            }
        } catch (IOException e) {
            LOG.warn("Cannot use the file cache in {}", folder, e);
            return null;
        }
        // It may have been evicted just before the lock was taken.
        if (copy.length() == size && checksums.use(copy.toPath())) {
            return copy.toPath();
        }
        unlock(lockOf(name));
        return null;
    }

    private void fillLater(LakeFile file, Callable<RemoteFile> remote) {
        String name = name(file);
        try {
            // Of a scan that is larger than the cache, later copies would only evict the earlier ones.
            if (queuedBytes.get() + file.bytes() <= maxBytes && queued.add(name)) {
                queuedBytes.addAndGet(file.bytes());
                filler.execute(() -> {
                    try (RemoteFile source = remote.call()) {
                        fill(name, file.bytes(), source);
                    } catch (Exception e) {
                        LOG.warn("Cannot cache {} in {}", file.path(), folder, e);
                    } finally {
                        queuedBytes.addAndGet(-file.bytes());
                        queued.remove(name);
                    }
                });
            }
        } catch (RejectedExecutionException e) {
            LOG.debug("The file cache closed before the query did", e);
        }
    }

    private void fill(String name, long size, RemoteFile source) throws IOException {
        if (!leases().acquire(lockOf(name), false)) {
            return;
        }
        Path copy = folder.resolve(name);
        Path part = folder.resolve(name + UNFINISHED);
        try {
            if (copy.toFile().length() == size && checksums.use(copy)) {
                return;
            }
            Files.deleteIfExists(copy);
            Files.deleteIfExists(part);
            if (reserve(part, size)) {
                try (RandomAccessFile target = new RandomAccessFile(part.toFile(), "rw")) {
                    CheckedOutputStream out =
                            new CheckedOutputStream(new FileOutputStream(target.getFD()), new CRC32C());
                    if (source.copyTo(out) != size) {
                        throw new IOException("its size is not the recorded " + size + " bytes");
                    }
                    target.getFD().sync();
                    checksums.record(copy, out.getChecksum());
                }
                Files.move(part, copy, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            try {
                Files.deleteIfExists(part);
            } finally {
                unlock(lockOf(name));
            }
        }
    }

    /** Creates the unfinished file at its full size, so that other processes count it. */
    private boolean reserve(Path part, long size) throws IOException {
        FileLeases leases = leases();
        try {
            Retry.within(ROOM_PATIENCE, retry -> {
                if (leases.acquire(ROOM_LOCK, false)) {
                    return Optional.of(ROOM_LOCK);
                }
                retry.failed(null, ROOM_PAUSE);
                return Optional.empty();
            });
        } catch (TimeoutException e) {
            return false;
        }
        try {
            if (!makeRoom(size)) {
                return false;
            }
            Files.createFile(part, OwnerOnly.FILE);
            try (RandomAccessFile file = new RandomAccessFile(part.toFile(), "rw")) {
                file.setLength(size);
            }
            return true;
        } finally {
            unlock(ROOM_LOCK);
        }
    }

    private boolean makeRoom(long size) throws IOException {
        File[] files =
                folder.toFile().listFiles((any, name) -> NAME.matcher(name).matches());
        List<Copy> copies = Arrays.stream(files == null ? new File[0] : files)
                // An unfinished file that can be locked was left by a process that ended. It goes first, as a
                // damaged copy does.
                .map(f -> new Copy(f, f.length(), f.getName().endsWith(UNFINISHED) ? 0 : checksums.lastUse(f.toPath())))
                .sorted(Comparator.comparingLong(Copy::used))
                .toList();
        long total = size + copies.stream().mapToLong(Copy::size).sum();
        for (Copy copy : copies) {
            long lock = lockOf(copy.file().getName());
            if ((total > maxBytes || copy.used() == 0) && leases().acquire(lock, false)) {
                checksums.forget(copy.file().toPath());
                total -= copy.file().delete() ? copy.size() : 0;
                unlock(lock);
            }
        }
        return total <= maxBytes;
    }

    /** Lake files are named by UUID and never change, so a path and a size identify the content. */
    private static String name(LakeFile file) {
        return Hashing.sha256()
                .hashString(file.bytes() + " " + file.path(), StandardCharsets.UTF_8)
                .toString()
                .substring(0, 32);
    }

    private static long lockOf(String name) {
        return ROOM_LOCK + 1 + Long.parseLong(name.substring(0, 14), 16);
    }

    private synchronized FileLeases leases() throws IOException {
        if (leases == null) {
            OwnerOnly.createOwnFolder(requireNonNull(folder.getParent()));
            OwnerOnly.createFolder(folder);
            leases = FileLeases.open(folder, "locks");
        }
        return leases;
    }

    private void unlock(long number) {
        try {
            leases().release(number);
        } catch (IOException e) {
            LOG.warn("Cannot release a lock in {}", folder, e);
        }
    }

    /** Returns when the misses of all closed leases have been fetched or given up. */
    public void awaitFills() {
        CompletableFuture.runAsync(() -> {}, filler).join();
    }

    /** Gives pending copies a moment, or a command that runs one query would never leave any. */
    @Override
    public void close() {
        filler.shutdown();
        try {
            filler.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            filler.shutdownNow();
        }
    }
}
