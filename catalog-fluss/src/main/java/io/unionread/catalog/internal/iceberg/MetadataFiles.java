package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.fileio.AvroContainer;
import io.unionread.catalog.iceberg.StoredInput;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.paimon.fs.ByteArraySeekableStream;
import org.apache.paimon.fs.Path;

/** How Iceberg's library reads a table's manifests and lists of them: each as a whole {@link AvroContainer}. */
final class MetadataFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient TableState table;

    MetadataFiles(TableState table) {
        this.table = table;
    }

    /**
     * The number of data files in a snapshot, or 0 if its manifest list is too old to say. Nothing records the size of
     * that list, so one that was cut at a block's end shows only in having fewer files than the snapshot's summary.
     */
    long countChecked(Snapshot snapshot) {
        count(snapshot, snapshot.deleteManifests(this), SnapshotSummary.TOTAL_DELETE_FILES_PROP);
        return count(snapshot, snapshot.dataManifests(this), SnapshotSummary.TOTAL_DATA_FILES_PROP);
    }

    private static long count(Snapshot snapshot, List<ManifestFile> manifests, String total) {
        if (manifests.stream()
                .anyMatch(manifest -> manifest.addedFilesCount() == null || manifest.existingFilesCount() == null)) {
            return 0;
        }
        long listed = manifests.stream()
                .mapToLong(manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
                .sum();
        long recorded = snapshot.summary() == null ? 0 : PropertyUtil.propertyAsLong(snapshot.summary(), total, 0);
        if (listed < recorded) {
            throw new UncheckedIOException(new EOFException("%s lists %d files, and its snapshot has %s=%d"
                    .formatted(snapshot.manifestListLocation(), listed, total, recorded)));
        }
        return listed;
    }

    static UnionReadException encrypted(String location) {
        return new UnionReadException(
                ErrorKind.UNSUPPORTED,
                "Cannot read %s: Iceberg's encryption is not supported. Copy the table to one without it."
                        .formatted(location));
    }

    @Override
    public InputFile newInputFile(String location) {
        return read(location, OptionalLong.empty());
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return read(location, OptionalLong.of(length));
    }

    private InputFile read(String location, OptionalLong length) {
        Path path = table.path(location);
        try {
            byte[] bytes = AvroContainer.readWhole(table.storage().newInputStream(path), path.toString(), length);
            return new StoredInput(location, bytes.length, () -> new ByteArraySeekableStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("the lake is read-only here");
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("the lake is read-only here");
    }
}
