package io.unionread.catalog.internal.paimon.writing;

import io.unionread.catalog.fileio.ForwardingFileIO;
import io.unionread.catalog.storage.Stores;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.utils.HintFileUtils;

/**
 * A file system in which Paimon can add files, and can change or delete only those. So whatever a table's options tell
 * it to expire or clean up, all that was there stays. The one exception is the hint at the latest snapshot.
 */
final class NewFiles extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;

    private final FileIO storage;
    private final Set<Path> own = ConcurrentHashMap.newKeySet();
    private volatile boolean sealed;

    NewFiles(FileIO storage) {
        super(storage);
        this.storage = storage;
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        if (sealed) {
            throw new IOException("the work was given up before " + path + " was written");
        }
        PositionOutputStream out = storage.newOutputStream(path, overwrite && own.contains(path));
        own.add(path);
        return out;
    }

    @Override
    public void overwriteHintFile(Path path, String content) throws IOException {
        if (!path.getName().equals(HintFileUtils.LATEST)) {
            throw notOurs(path);
        }
        storage.overwriteHintFile(path, content);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        return storage.mkdirs(path);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        if (!own.remove(path)) {
            throw notOurs(path);
        }
        return storage.delete(path, false);
    }

    /** Publishes a file, which then can no longer be deleted. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        if (!own.contains(from)) {
            throw notOurs(from);
        }
        if (!Stores.isLocal(to.toUri())) {
            return storage.rename(from, to);
        }
        // Paimon looks and then moves, and so would replace a snapshot that another process commits in between.
        try {
            Files.createLink(
                    java.nio.file.Path.of(to.toUri().getPath()),
                    java.nio.file.Path.of(from.toUri().getPath()));
        } catch (FileAlreadyExistsException e) {
            return false;
        }
        deleteQuietly(from);
        return true;
    }

    /** Gives a file another name that nobody has, under which it is still ours. */
    void move(Path from, Path to) throws IOException {
        if (!own.contains(from) || !storage.rename(from, to)) {
            throw new IOException(from + " could not be renamed");
        }
        own.add(to);
        own.remove(from);
    }

    /** From now on nothing can be written. */
    void seal() {
        sealed = true;
    }

    /** Deletes what was written. No snapshot may name any of it. */
    void discard() {
        seal();
        List.copyOf(own).forEach(this::deleteQuietly);
    }

    private static IOException notOurs(Path path) {
        return new IOException(path + " was there before, and stays as it is");
    }
}
