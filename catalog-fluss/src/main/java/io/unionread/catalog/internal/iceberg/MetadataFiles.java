package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.fileio.AvroContainer;
import io.unionread.catalog.iceberg.StoredInput;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** A block holds more manifests than this, so a list with fewer, and not none, was not cut at a block's end. */
    private static final int FEWER_THAN_A_BLOCK = 16;

    private final transient TableState table;

    MetadataFiles(TableState table) {
        this.table = table;
    }

    /**
     * The number of data files in a snapshot, or 0 if its manifest list is too old to say. Nothing records the size of
     * that list, so one that was cut at a block's end shows only in having fewer files than the snapshot's summary. A
     * summary also counts too many once a file that was added twice is removed, and its successors inherit that.
     */
    long countChecked(Snapshot snapshot) {
        int manifests = snapshot.allManifests(this).size();
        if ((manifests == 0 || manifests > FEWER_THAN_A_BLOCK)
                && missingFiles(snapshot) > 0
                && !snapshot.summary().containsKey(SnapshotSummary.DELETED_DUPLICATE_FILES)) {
            Snapshot parent =
                    snapshot.parentId() == null ? null : table.metadata().snapshot(snapshot.parentId());
            if (parent == null || missingFiles(snapshot) > missingFiles(parent)) {
                throw new UncheckedIOException(new EOFException("%s lacks %d of the files that its snapshot counts"
                        .formatted(snapshot.manifestListLocation(), missingFiles(snapshot))));
            }
        }
        return liveFiles(snapshot.dataManifests(this)).orElse(0);
    }

    private long missingFiles(Snapshot snapshot) {
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        long counted = PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
                + PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0);
        return Math.max(0, counted - liveFiles(snapshot.allManifests(this)).orElse(counted));
    }

    private static OptionalLong liveFiles(List<ManifestFile> manifests) {
        return manifests.stream()
                        .anyMatch(
                                manifest -> manifest.addedFilesCount() == null || manifest.existingFilesCount() == null)
                ? OptionalLong.empty()
                : OptionalLong.of(manifests.stream()
                        .mapToLong(manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
                        .sum());
    }

    static UnionReadException encrypted(String location) {
        return new UnionReadException(
                ErrorKind.UNSUPPORTED,
                "Cannot read %s: Iceberg's encryption is not supported. Copy the table to one without it."
                        .formatted(location));
    }

    @Override
    public InputFile newInputFile(String location) {
        return input(location, read(location));
    }

    /** Iceberg's tool for copying a table rewrites the manifests and keeps their old sizes, so there the entries count. */
    @Override
    public InputFile newInputFile(ManifestFile manifest) {
        if (manifest.keyMetadata() != null) {
            throw encrypted(manifest.path());
        }
        byte[] bytes = read(manifest.path());
        long entries = liveFiles(List.of(manifest)).orElse(Long.MIN_VALUE)
                + Objects.requireNonNullElse(manifest.deletedFilesCount(), 0);
        try {
            if (bytes.length != manifest.length() && AvroContainer.records(bytes) != entries) {
                throw new EOFException("%s has %d bytes instead of %d"
                        .formatted(table.path(manifest.path()), bytes.length, manifest.length()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return input(manifest.path(), bytes);
    }

    private static InputFile input(String location, byte[] bytes) {
        return new StoredInput(location, bytes.length, () -> new ByteArraySeekableStream(bytes));
    }

    private byte[] read(String location) {
        Path path = table.path(location);
        try {
            return AvroContainer.readWhole(table.storage().newInputStream(path), path.toString(), OptionalLong.empty());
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
