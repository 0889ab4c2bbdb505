package io.unionread.catalog.internal.iceberg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.unionread.catalog.fileio.LocalFiles;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table's metadata, and the storage that its files are in.
 *
 * @param folder where the table lies. The metadata names another if the warehouse was moved or is mounted elsewhere.
 * @param fingerprint of the metadata file
 */
record TableState(TableMetadata metadata, FileIO storage, String folder, long fingerprint) {
    private static final int NEWEST_FORMAT = 3;

    /** The state in a metadata file. */
    static TableState read(FileIO storage, String file, @Nullable TableState earlier) throws IOException {
        byte[] bytes;
        try (InputStream in = storage.newInputStream(new Path(file))) {
            bytes = in.readAllBytes();
        }
        long fingerprint = Hashing.farmHashFingerprint64().hashBytes(bytes).asLong();
        if (earlier != null && earlier.fingerprint == fingerprint) {
            return earlier;
        }
        InputStream text = new ByteArrayInputStream(bytes);
        JsonNode json;
        try {
            boolean zipped = TableMetadataParser.Codec.fromFileName(file) == TableMetadataParser.Codec.GZIP;
            json = JsonUtil.mapper().readValue(zipped ? new GZIPInputStream(text) : text, JsonNode.class);
        } catch (JsonProcessingException e) {
            throw new UnionReadException(
                    ErrorKind.DATA_LOSS,
                    "The lake's metadata file %s is damaged or cut short. Restore it.".formatted(file),
                    e);
        }
        checkVersion(file, json.path("format-version").asInt());
        try {
            return of(TableMetadataParser.fromJson(file, json), storage, fingerprint);
        } catch (IllegalArgumentException e) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read the Iceberg metadata %s: %s. If a newer writer made it, copy the table without that feature."
                            .formatted(file, e.getMessage()),
                    e);
        }
    }

    /** Fails, by its name, on a feature that would change what the files mean. */
    static TableState of(TableMetadata metadata, FileIO storage, long fingerprint) {
        checkVersion(metadata.location(), metadata.formatVersion());
        if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw MetadataFiles.encrypted(metadata.location());
        }
        return new TableState(metadata, storage, metadata.location(), fingerprint);
    }

    private static void checkVersion(String where, int version) {
        if (version > NEWEST_FORMAT) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: it has Iceberg's format version %d, and this release reads up to version %d. Copy it to a table of that version."
                            .formatted(where, version, NEWEST_FORMAT));
        }
    }

    /** The table as it was found in a folder. Its files are read from there if they have come along. */
    TableState foundIn(String actual) throws IOException {
        TableState moved = new TableState(metadata, storage, actual, fingerprint);
        Snapshot current = metadata.currentSnapshot();
        boolean same = LocalFiles.normalized(new Path(actual)).equals(LocalFiles.normalized(new Path(folder)));
        return !same
                        && current != null
                        && current.manifestListLocation() != null
                        && storage.exists(moved.path(current.manifestListLocation()))
                ? moved
                : this;
    }

    /** Where a file that the metadata names is read. */
    Path path(String location) {
        String recorded = LocationUtil.stripTrailingSlash(metadata.location()) + "/";
        return new Path(
                location.startsWith(recorded)
                        ? LocationUtil.stripTrailingSlash(folder) + "/" + location.substring(recorded.length())
                        : location);
    }

    MetadataFiles io() {
        return new MetadataFiles(this);
    }

    /** The table with another snapshot as its current one. Naming a snapshot in a scan would rewind the schema too. */
    Table at(@Nullable Snapshot snapshot) {
        return new BaseTable(new StaticTableOperations(metadata, io()), folder, report -> {}) {
            private static final long serialVersionUID = 1L;

            @Override
            public @Nullable Snapshot currentSnapshot() {
                return snapshot;
            }
        };
    }
}
