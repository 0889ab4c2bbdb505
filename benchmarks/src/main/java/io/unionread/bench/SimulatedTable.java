package io.unionread.bench;

import io.unionread.planner.BucketId;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkTail;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.Locale;

/** The model of a primary-key table with a partition for each hour, and with lake files and a tail in every bucket. */
final class SimulatedTable {
    static final String PARTITION_KEY = "hour";
    static final int FILES = 3;

    private static final LocalDateTime FIRST_HOUR = LocalDateTime.of(2025, 1, 1, 0, 0);
    private static final DateTimeFormatter HOUR = DateTimeFormatter.ofPattern("yyyyMMddHH", Locale.ROOT);

    private SimulatedTable() {}

    /** A partition's number is also its id. */
    static String value(long partition) {
        return HOUR.format(FIRST_HOUR.plusHours(partition));
    }

    static String name(long partition) {
        return PARTITION_KEY + "=" + value(partition);
    }

    /** Of each of a bucket's files. */
    static long rows(long partition, int bucket) {
        return 1000 + partition + 7L * bucket;
    }

    static long tailStart(BucketId bucket) {
        return FILES * rows(bucket.partitionId(), bucket.bucket());
    }

    static long end(BucketId bucket) {
        return tailStart(bucket) + 1 + (bucket.partitionId() + bucket.bucket()) % 100;
    }

    /** Fails unless each bucket of just these partitions has its tail once, and once its files under that tail. */
    static void check(ScanPlan plan, BitSet partitions) {
        BitSet seen = new BitSet();
        for (Split split : plan.splits()) {
            PkTail tail =
                    split instanceof LakeSplit lake ? lake.suppressedBy() : split instanceof PkTail own ? own : null;
            if (tail == null || !isRight(split, tail)) {
                throw new IllegalStateException("The model has no such split: " + split);
            }
            int partition = (int) tail.bucket().partitionId();
            int slot = 2 * (partition * Orders.BUCKETS + tail.bucket().bucket()) + (split instanceof PkTail ? 1 : 0);
            if (!partitions.get(partition) || seen.get(slot)) {
                throw new IllegalStateException("The plan has a split too many: " + split);
            }
            seen.set(slot);
        }
        int expected = 2 * Orders.BUCKETS * partitions.cardinality();
        if (plan.splits().size() != expected) {
            throw new IllegalStateException(
                    "The plan has " + plan.splits().size() + " splits, and the model " + expected);
        }
    }

    private static boolean isRight(Split split, PkTail tail) {
        BucketId bucket = tail.bucket();
        return tail.start() == tailStart(bucket)
                && tail.end() == end(bucket)
                && (!(split instanceof LakeSplit lake)
                        || (lake.bucket() == bucket.bucket()
                                && lake.partition().equals(name(bucket.partitionId()))
                                && lake.merge() == LakeSplit.Merge.BY_SEQUENCE
                                && lake.files().size() == FILES
                                && lake.rows() == tailStart(bucket)));
    }
}
