package io.unionread.catalog.fileio;

import io.unionread.catalog.storage.RemoteFile;
import io.unionread.catalog.storage.RemoteStream;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.catalog.storage.Store;
import io.unionread.catalog.storage.Stores;
import io.unionread.catalog.storage.TrafficListener;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileIOLoader;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** The local disk and remote storage as one file system. */
public final class StoreFileIO extends ReadOnlyFileIO {
    private static final long serialVersionUID = 1L;

    /** How Paimon gets a file system when a REST catalog names the location, and perhaps the keys. */
    public record Loader(Stores clients) implements FileIOLoader {
        @Override
        public String getScheme() {
            return "any";
        }

        @Override
        public FileIO load(Path path) {
            return Stores.isLocal(path.toUri()) ? new LocalFiles() : new StoreFileIO(clients);
        }
    }

    record Status(Path path, Store.Entry entry) implements FileStatus {
        @Override
        public long getLen() {
            return entry.size();
        }

        @Override
        public boolean isDir() {
            return entry.folder();
        }

        @Override
        public Path getPath() {
            return path;
        }

        @Override
        public long getModificationTime() {
            return entry.modifiedMillis();
        }
    }

    private final FileIO local = new LocalFiles();
    private final Stores clients;
    private @Nullable StorageOptions options;

    private StoreFileIO(Stores clients) {
        this.clients = clients;
    }

    public StoreFileIO(Stores clients, StorageOptions options) {
        this(clients);
        this.options = options;
    }

    @Override
    public void configure(CatalogContext context) {
        options = StorageOptions.of(context.options().toMap());
    }

    /** One of a table's remote files, apart from any stream. */
    public static RemoteFile remoteFile(FileIO storage, String path) throws IOException {
        try (SeekableInputStream in = storage.newInputStream(new Path(path))) {
            if (in instanceof RemoteInput remote) {
                return remote.file().reopen(TrafficListener.UNCOUNTED);
            }
            throw new IOException("the catalog keeps a cache of its own");
        }
    }

    private Store store(Path path) {
        return clients.of(path.toUri(), Objects.requireNonNull(options));
    }

    @Override
    public boolean isObjectStore() {
        return true;
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        if (Stores.isLocal(path.toUri())) {
            return local.newInputStream(path);
        }
        RemoteFile file = new RemoteFile(store(path), path.toUri(), TrafficListener.UNCOUNTED);
        return new RemoteInput(file, RemoteStream.UNKNOWN_SIZE);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        if (Stores.isLocal(path.toUri())) {
            return local.getFileStatus(path);
        }
        return new Status(
                path, store(path).find(path.toUri()).orElseThrow(() -> new FileNotFoundException(path.toString())));
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        if (Stores.isLocal(folder.toUri())) {
            return local.listStatus(folder);
        }
        return store(folder).list(folder.toUri()).stream()
                .map(entry -> new Status(new Path(folder, entry.name()), entry))
                .toArray(FileStatus[]::new);
    }

    @Override
    public boolean exists(Path path) throws IOException {
        if (Stores.isLocal(path.toUri())) {
            return local.exists(path);
        }
        return store(path).find(path.toUri()).isPresent();
    }
}
