package io.unionread.catalog.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Leases on numbered files, which hold between threads and between processes, and end with their process however it
 * dies. A lease on file N is a lock on byte N of one lock file. The files are not locked themselves, because POSIX drops
 * a process's locks on a file as soon as any of its readers closes it; for the same reason a process has one channel to
 * each lock file.
 */
public final class FileLeases implements Closeable {
    private static final Map<Path, FileLeases> BY_LOCK_FILE = new HashMap<>();

    private final FileChannel channel;
    private final Map<Long, FileLock> held = new HashMap<>();
    private final Multiset<Long> holders = HashMultiset.create();
    private int users;

    private FileLeases(FileChannel channel) {
        this.channel = channel;
    }

    /** Each call is matched by at most one of {@link #close}. */
    public static FileLeases open(Path folder, String lockFileName) throws IOException {
        Path lockFile = folder.toRealPath().resolve(lockFileName);
        synchronized (BY_LOCK_FILE) {
            FileLeases leases = BY_LOCK_FILE.get(lockFile);
            if (leases == null) {
                leases = new FileLeases(FileChannel.open(lockFile, Set.of(CREATE, READ, WRITE), OwnerOnly.FILE));
                BY_LOCK_FILE.put(lockFile, leases);
            }
            leases.users++;
            return leases;
        }
    }

    /** Never waits, since an interrupt during a wait would close the channel and end every lease. */
    public synchronized boolean acquire(long number, boolean shared) throws IOException {
        FileLock lock = held.get(number);
        if (lock == null) {
            try {
                lock = channel.tryLock(number, 1, shared);
            } catch (OverlappingFileLockException e) {
                // A copy of this class in another class loader holds it.
                return false;
            }
            if (lock == null) {
                return false;
            }
            held.put(number, lock);
        } else if (!shared || !lock.isShared()) {
            return false;
        }
        holders.add(number);
        return true;
    }

    public synchronized void release(long number) throws IOException {
        if (holders.remove(number, 1) == 1) {
            requireNonNull(held.remove(number)).release();
        }
    }

    public synchronized void deleteUnlessLeased(long number, Path file) throws IOException {
        if (acquire(number, false)) {
            try {
                Files.deleteIfExists(file);
            } finally {
                release(number);
            }
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (BY_LOCK_FILE) {
            if (--users == 0) {
                BY_LOCK_FILE.values().remove(this);
                channel.close();
            }
        }
    }
}
