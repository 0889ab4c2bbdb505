package io.unionread.planner.spi;

import io.unionread.planner.BucketId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a Fluss table stood at one moment, as a value that can be stored. Its components' names are a stored format.
 *
 * @param createdMillis tells it from a table with the same id in another cluster
 * @param snapshotId the readable lake snapshot; null if there was none, or the lake was not read
 * @param marks one for each live bucket that had records
 * @param droppedRecords how many records the lake had taken from partitions that Fluss no longer had
 *
 */
public record LogPosition(long createdMillis, @Nullable Long snapshotId, List<Mark> marks, long droppedRecords) {
    /**
     * @param start the first offset that counted; above 0 only where rows vanish with their log
     * @param commitMillis when the last record was committed, or 0 if that is not known
     */
    public record Mark(long partitionId, int bucket, long start, long end, long commitMillis) {
        public BucketId id() {
            return new BucketId(partitionId, bucket);
        }
    }

    public LogPosition {
        marks = List.copyOf(marks);
    }
}
