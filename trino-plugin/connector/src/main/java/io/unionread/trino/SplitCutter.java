package io.unionread.trino;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.primitives.Doubles;
import io.trino.spi.HostAddress;
import io.unionread.planner.BucketId;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.RowSpan;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.Split;
import io.unionread.planner.SplitJson;
import io.unionread.planner.TableDef;
import io.unionread.planner.Unexpired;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Cuts a plan's large splits until all cores have work, weighs each, and names the worker whose caches should hold it. */
final class SplitCutter {
    static final double LEAST_WEIGHT = 0.05;

    /** Trino moves splits until its workers differ by at most 5, and would pass a heavier one back and forth for ever. */
    private static final double MOST_WEIGHT = 4;

    /** What a row costs at least, however well it is compressed. */
    private static final long ROW_BYTES = 32;

    private static final long LEAST_BYTES = 4 << 20;
    /** A larger split counts as several, since Trino also sizes the tasks that it retries by weight. */
    private static final long STANDARD_BYTES = 256 << 20;

    private static final int SPLITS_PER_CORE = 4;
    private static final int MOST_PER_WORKER = 256;

    /** Each span carries the description of all files of its split. */
    private static final int MOST_SPANS = 64;

    private record Piece(
            Split split,
            @Nullable RowSpan span,
            long bytes,
            @Nullable HostAddress worker) {}

    private record Place(String partition, int bucket) {}

    private final ScanPlan plan;
    private final List<HostAddress> workers;
    private final boolean cuts;
    private final long targetBytes;
    private final Multiset<Place> placed = HashMultiset.create();

    /** @param workers in a steady order; none if they are not known */
    SplitCutter(ScanPlan plan, List<HostAddress> workers, long splitBytes, boolean cuts) {
        this.plan = plan;
        this.workers = workers;
        this.cuts = cuts;
        long share = plan.splits().stream().mapToLong(SplitCutter::bytes).sum() / Math.max(1, workers.size());
        // The workers are taken to have as many cores as this node.
        long forAllCores =
                share / ((long) SPLITS_PER_CORE * Runtime.getRuntime().availableProcessors());
        this.targetBytes = Math.max(share / MOST_PER_WORKER, Math.min(splitBytes, Math.max(LEAST_BYTES, forAllCores)));
    }

    private static long bytes(Split split) {
        return Math.max(
                ROW_BYTES * ScanPlan.estimatedRows(split),
                Unexpired.unwrap(split) instanceof LakeSplit lake ? lake.bytes() : 0);
    }

    /** The largest come first, so that none of them starts when the rest is done. Each is spelled out only when it is taken. */
    Iterator<FlussSplit> splits() {
        List<Piece> pieces = new ArrayList<>();
        plan.splits().forEach(split -> cut(split, pieces));
        pieces.sort(Comparator.comparingLong(Piece::bytes).reversed());
        long id = ThreadLocalRandom.current().nextLong();
        return Iterators.transform(
                pieces.iterator(),
                piece -> new FlussSplit(
                        SplitJson.write(piece.split()),
                        piece.span() == null
                                ? List.of()
                                : List.of(piece.span().from(), piece.span().to()),
                        Optional.empty(),
                        id,
                        Doubles.constrainToRange(
                                piece.bytes() / (double) Math.min(targetBytes, STANDARD_BYTES),
                                LEAST_WEIGHT,
                                MOST_WEIGHT),
                        Optional.ofNullable(piece.worker())));
    }

    private void cut(Split split, List<Piece> pieces) {
        Split rows = Unexpired.unwrap(split);
        long bytes = bytes(split);
        if (rows instanceof LakeSplit lake) {
            List<RowSpan> spans =
                    RowSpan.cut(lake, cuts ? (int) Math.min(MOST_SPANS, Math.round(bytes / (double) targetBytes)) : 1);
            for (RowSpan span : spans) {
                long share = (long) ((double) bytes * span.length() / Math.max(1, lake.rows()));
                pieces.add(new Piece(split, spans.size() == 1 ? null : span, share, worker(lake, span)));
            }
        } else {
            BucketId bucket =
                    rows instanceof PkTail tail ? tail.bucket() : rows instanceof PkFull full ? full.bucket() : null;
            pieces.add(new Piece(
                    split,
                    null,
                    bytes,
                    bucket == null
                            ? null
                            : worker(
                                    new Place(
                                            plan.partitionNames().getOrDefault(bucket.partitionId(), ""),
                                            bucket.bucket()),
                                    0)));
        }
    }

    /** Without a key there is no tail to share, and only the copy of a remote file to come back to. */
    private @Nullable HostAddress worker(LakeSplit lake, RowSpan span) {
        if (plan.request().table().hasPrimaryKey()) {
            Place place = new Place(lake.partition(), lake.bucket());
            return worker(place, placed.add(place, 1));
        }
        return span.files(lake).stream()
                .filter(file -> !file.local())
                .findFirst()
                .map(file -> worker(hash(file.path())))
                .orElse(null);
    }

    /** A partition's buckets go round the workers. If there are fewer of them than workers, each gets several in turn. */
    private @Nullable HostAddress worker(Place place, int ordinal) {
        TableDef table = plan.request().table();
        int buckets = Math.max(1, table.bucketCount());
        int turns = Math.max(1, IntMath.divide(workers.size(), buckets, RoundingMode.CEILING));
        return worker(
                hash(table.name() + "/" + place.partition()) + place.bucket() + (long) (ordinal % turns) * buckets);
    }

    private @Nullable HostAddress worker(long number) {
        return workers.isEmpty() ? null : workers.get(Math.floorMod(number, workers.size()));
    }

    private static long hash(String text) {
        return Hashing.murmur3_32_fixed().hashUnencodedChars(text).asInt();
    }
}
