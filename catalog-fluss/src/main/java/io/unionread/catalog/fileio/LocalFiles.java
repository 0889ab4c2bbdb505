package io.unionread.catalog.fileio;

import io.unionread.catalog.storage.Stores;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.SeekableInputStreamWrapper;
import org.apache.paimon.fs.local.LocalFileIO;

/** The local file system, without vectored reads. */
public final class LocalFiles extends LocalFileIO {
    private static final long serialVersionUID = 1L;

    /** A location as a {@code LakeFile} has it: an absolute path if it is on this machine. */
    public static String normalized(Path location) {
        return Stores.isLocal(location.toUri())
                ? new File(location.toUri().getPath()).getAbsolutePath()
                : location.toString();
    }

    /** Those of these locations that are on this machine. */
    public static List<java.nio.file.Path> among(String... locations) {
        return Arrays.stream(locations)
                .filter(location -> !location.isBlank())
                .map(location -> new Path(location).toUri())
                .filter(Stores::isLocal)
                .map(location -> java.nio.file.Path.of(location.getPath()).toAbsolutePath())
                .toList();
    }

    @Override
    public SeekableInputStream newInputStream(Path path) throws IOException {
        // A vectored read takes a whole row group as one array, and a small heap has few gaps of that size.
        return new SeekableInputStreamWrapper(super.newInputStream(path)) {};
    }
}
