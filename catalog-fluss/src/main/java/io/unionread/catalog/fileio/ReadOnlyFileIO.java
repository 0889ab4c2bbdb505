package io.unionread.catalog.fileio;

import java.io.IOException;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;

/** A file system through which Paimon can change nothing. Paimon declares it serializable, but none is ever sent. */
public abstract class ReadOnlyFileIO implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        throw readOnly(path);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        throw readOnly(path);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        throw readOnly(path);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        throw readOnly(from);
    }

    private static IOException readOnly(Path path) {
        return new IOException("the lake is read-only here, and " + path + " was to be changed");
    }
}
