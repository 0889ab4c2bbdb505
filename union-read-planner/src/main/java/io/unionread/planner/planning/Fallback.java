package io.unionread.planner.planning;

import io.unionread.planner.BucketId;
import io.unionread.planner.Column;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.TailLimits;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Why a primary-key table's lake cannot be merged with its tail. Mode {@code auto} then reads Fluss alone.
 *
 * @param reason the word that EXPLAIN prints after {@code degraded=}
 * @param unionIsExact whether the reason lies only in some tails, so that other partitions can still be merged
 * @param merged the partitions that stay in the union, since Fluss alone may lack some of their rows
 */
record Fallback(String reason, String cause, String remedy, boolean unionIsExact, Set<Partition> merged) {

    /** The reasons that are known before any offset is. */
    static Optional<Fallback> ofTable(TableDef table, LakeSource lake) {
        for (String name : table.primaryKey()) {
            Column key = table.column(name);
            boolean floating = key.type().kind() == Kind.FLOAT || key.type().kind() == Kind.DOUBLE;
            if (floating && !table.partitionKey().contains(name)) {
                return Optional.of(new Fallback(
                        "key-type",
                        "key column '%s' is %s, and Fluss and its lake disagree on which such values are equal"
                                .formatted(name, key.type()),
                        "Use a key of another type",
                        false,
                        Set.of()));
            }
        }
        return lake.divergingOption(table)
                .map(option -> new Fallback(
                        "lake-options",
                        "the lake table's option %s lets its rows differ from those in Fluss".formatted(option),
                        "Create the table without that option",
                        false,
                        Set.of()));
    }

    /** The reasons that lie in the tails that one scan would merge. */
    static Optional<Fallback> ofTails(PinnedTable pin, List<BucketId> buckets, long snapshotId, TailLimits limits) {
        List<BucketId> tiered = buckets.stream().filter(pin::tiered).toList();
        for (BucketId bucket : tiered) {
            if (pin.tailTruncated(bucket)) {
                return Optional.of(new Fallback(
                        "tail-truncated", pin.describeGap(bucket), "Check that tiering is running", true, Set.of()));
            }
        }
        for (BucketId bucket : tiered) {
            if (pin.tailLength(bucket) > limits.perBucket()) {
                return tooLarge(
                        pin.describe(bucket) + " has",
                        pin.tailLength(bucket),
                        snapshotId,
                        TailLimits.PER_BUCKET_KEY,
                        limits.perBucket());
            }
        }
        long total = tiered.stream().mapToLong(pin::tailLength).sum();
        return total > limits.total()
                ? tooLarge("its buckets together have", total, snapshotId, TailLimits.TOTAL_KEY, limits.total())
                : Optional.empty();
    }

    private static Optional<Fallback> tooLarge(String subject, long records, long snapshotId, String key, long limit) {
        return Optional.of(new Fallback(
                "tail-too-large",
                String.format(
                        Locale.ROOT,
                        "%s %,d log records after lake snapshot %d, above %s (%,d)",
                        subject,
                        records,
                        snapshotId,
                        key,
                        limit),
                "Check that tiering is running, raise the limit",
                true,
                Set.of()));
    }

    Fallback keepingMerged(Set<Partition> partitions) {
        return new Fallback(reason, cause, remedy, unionIsExact, partitions);
    }

    /** Fluss holds only a part of the rows that late writes concern. */
    boolean readsFromFluss(Partition partition) {
        return !partition.historical() && !merged.contains(partition);
    }

    /** For a partition that can be read neither as a union nor from Fluss alone. */
    UnionReadException noWayToRead(TableDef table, Partition partition) {
        return new UnionReadException(
                ErrorKind.UNION_READ_IMPOSSIBLE,
                ("Cannot union-read %s (%s): %s. Nor can Fluss stand in for the lake: %s. Leave that out with WHERE, query"
                                + " %1$s$lake, or use mode 'disabled' for what Fluss holds.")
                        .formatted(
                                table.name(),
                                reason,
                                cause,
                                partition.historical()
                                        ? "an expired partition has late writes that are not tiered yet"
                                        : "partition " + partition.name()
                                                + " may have been dropped and created again over older lake rows"));
    }

    UnionReadException refusal(TableDef table) {
        return new UnionReadException(
                ErrorKind.UNION_READ_IMPOSSIBLE,
                "Cannot union-read %s in mode 'required' (%s): %s. %s, or use mode 'auto'."
                        .formatted(table.name(), reason, cause, remedy));
    }

    String warning(TableDef table) {
        return "Read %s from Fluss and not as a union with its lake (%s): %s.".formatted(table.name(), reason, cause);
    }
}
