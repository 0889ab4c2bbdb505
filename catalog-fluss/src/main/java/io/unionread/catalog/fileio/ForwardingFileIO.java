package io.unionread.catalog.fileio;

import java.io.IOException;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;

/** A read-only view of another file system, for subclasses to change in part. */
public abstract class ForwardingFileIO extends ReadOnlyFileIO {
    private static final long serialVersionUID = 1L;

    private final FileIO storage;

    protected ForwardingFileIO(FileIO storage) {
        this.storage = storage;
    }

    /** For a reader of Paimon's that would open a file a second time: it gets this stream instead. */
    public static FileIO serving(SeekableInputStream open, FileIO storage) {
        return new ForwardingFileIO(storage) {
            private static final long serialVersionUID = 1L;

            @Override
            public SeekableInputStream newInputStream(Path path) {
                return open;
            }
        };
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        return storage.newInputStream(path);
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return storage.exists(path);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return storage.getFileStatus(path);
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return storage.listStatus(path);
    }

    @Override
    public boolean isObjectStore() {
        return storage.isObjectStore();
    }

    @Override
    public void configure(CatalogContext context) {}
}
