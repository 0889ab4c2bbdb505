package io.unionread.planner;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files of one lake bucket that are read together. No other split of the same scan holds a lake row with one of their
 * keys.
 *
 * @param branch the lake's branch; empty for the main one
 * @param partition the partition for people, as {@code k1=v1/k2=v2}; empty if the table has none
 * @param files in the order of the lake format's own split
 * @param description the lake format's own description of the split
 * @param suppressedBy the tail whose keys, deleted ones too, remove their lake rows; null if there is none
 */
public record LakeSplit(
        TableRef table,
        String branch,
        long snapshotId,
        String partition,
        int bucket,
        List<LakeFile> files,
        Merge merge,
        @JsonProperty("encoded") EncodedSplit description,
        @Nullable PkTail suppressedBy)
        implements Split {
    /** What it takes to get rows from the files. */
    public enum Merge {
        /** No key is live in two files once the lake's own deletes of single rows or keys are applied. */
        NONE,
        /** Of each key's rows the highest sequence number wins, and a delete marker means that the key is absent. */
        BY_SEQUENCE,
        /** Only the lake format's own reader knows: other merge engines, changed columns, incremental reads. */
        PAIMON;

        /** Whether the rows are those of the files, without some positions. */
        public boolean isByPosition() {
            return this != PAIMON;
        }
    }

    public LakeSplit {
        files = List.copyOf(files);
    }

    public LakeSplit(
            TableRef table,
            String branch,
            long snapshotId,
            String partition,
            int bucket,
            List<LakeFile> files,
            Merge merge,
            String encoded,
            @Nullable PkTail suppressedBy) {
        this(table, branch, snapshotId, partition, bucket, files, merge, EncodedSplit.of(encoded), suppressedBy);
    }

    public String encoded() {
        return description.toString();
    }

    public LakeSplit withSuppressedBy(PkTail tail) {
        return new LakeSplit(table, branch, snapshotId, partition, bucket, files, merge, description, tail);
    }

    /** The same split, to be read from copies of its files. */
    public LakeSplit withFiles(List<LakeFile> copies) {
        return new LakeSplit(table, branch, snapshotId, partition, bucket, copies, merge, description, suppressedBy);
    }

    /** Rows in the files, before any is merged away. */
    public long rows() {
        return files.stream().mapToLong(LakeFile::rows).sum();
    }

    public long bytes() {
        return files.stream().mapToLong(LakeFile::bytes).sum();
    }
}
