package io.unionread.scanner.internal.paimon;

import io.unionread.planner.LakeFile;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.source.DeletionFile;
import org.jspecify.annotations.Nullable;

/** One file of a lake split, with what Paimon's manifest says of it. */
final class DataFile {
    /** All that the file's own deleted rows depend on. */
    record Identity(String path, @Nullable DeletionFile vector) {}

    private final LakeFile file;
    private final DataFileMeta meta;
    private final @Nullable DeletionFile vector;

    DataFile(LakeFile file, DataFileMeta meta, @Nullable DeletionFile vector) {
        this.file = file;
        this.meta = meta;
        this.vector = vector;
    }

    LakeFile file() {
        return file;
    }

    Identity identity() {
        return new Identity(file.path(), vector);
    }

    long minSequence() {
        return meta.minSequenceNumber();
    }

    long maxSequence() {
        return meta.maxSequenceNumber();
    }

    /** Whether the two files cannot share a key, since they belong to one sorted run. */
    boolean sameRun(DataFile other) {
        return meta.level() > 0 && meta.level() == other.meta.level();
    }

    DataFileMeta meta() {
        return meta;
    }

    @Nullable
    DeletionFile vector() {
        return vector;
    }
}
