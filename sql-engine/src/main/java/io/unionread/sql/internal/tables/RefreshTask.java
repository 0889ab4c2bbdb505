package io.unionread.sql.internal.tables;

/**
 * One refresh of a materialised view that has ended.
 *
 * @param reason why it went as it did, or what it failed of
 * @param read what it read of each table
 */
public record RefreshTask(
        long id,
        ViewOptions.Cause cause,
        ViewOptions.Method asked,
        Outcome outcome,
        String reason,
        String read,
        long rowsWritten,
        long startMillis,
        long finishMillis) {
    /** The first three are Doris's names for how a task has refreshed. */
    public enum Outcome {
        COMPLETE,
        INCREMENTAL,
        NOT_REFRESH,
        FAILED,
        CANCELED;

        public boolean succeeded() {
            return this != FAILED && this != CANCELED;
        }
    }
}
