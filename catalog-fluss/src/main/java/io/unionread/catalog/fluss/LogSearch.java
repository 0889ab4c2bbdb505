package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.catalog.storage.TrafficListener;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableRef;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.LogSource.Span;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.fluss.exception.LeaderNotAvailableException;

/**
 * Finds places in a table's log by reading its batches. A server's own search by time is only a hint: for a remote
 * segment it gives an entry of a sparse index, and after a restart it can give the end of the log.
 */
public final class LogSearch {
    /** Several times the distance between two entries of a segment's index. */
    private static final int SEARCH_BYTES = 32 << 10;

    /** Asked for no more than a header, a server does not send a batch that has no records. */
    private static final int ONE_BATCH = 128;

    private static final int SCAN_BYTES = 4 << 20;
    private static final int STEPS_BEFORE_BISECTING = 4;

    private final FlussCluster cluster;
    private final TableRef table;

    public LogSearch(FlussCluster cluster, TableRef table) {
        this.cluster = cluster;
        this.table = table;
    }

    /** The first offset of the span that has not expired, or its end. */
    public long firstRetained(BucketId bucket, Span span) {
        long low = span.start();
        long high = span.end();
        for (long offset = low; low < high; offset = (low + high) >>> 1) {
            if (fetch(bucket, offset, ONE_BATCH, reply -> reply) instanceof LogFetch.Nothing) {
                low = offset + 1;
            } else {
                high = offset;
            }
        }
        return low;
    }

    /** See {@link io.unionread.planner.spi.LogSource#offsetsAt}. */
    Map<BucketId, Long> offsetsAt(Map<BucketId, Span> spans, long millis) {
        // A server logs an error when it is asked for a time after its last record.
        Map<BucketId, Long> offsets = cluster.inParallel(spans, (bucket, span) -> {
            LogBatch last = span.start() < span.end()
                    ? read(bucket, span.end() - 1, ONE_BATCH).get(0)
                    : null;
            return last == null || last.commitMillis() < millis
                    ? span.end()
                    : Math.max(span.start(), last.baseOffset());
        });
        Map<BucketId, Span> open = new HashMap<>();
        spans.forEach((bucket, span) -> {
            long high = requireNonNull(offsets.get(bucket));
            if (span.start() < high && high < span.end()) {
                open.put(bucket, new Span(span.start(), high));
            }
        });
        Map<BucketId, Long> hints = new OffsetRequest(cluster, table, open.keySet()).near(Math.max(0, millis));
        offsets.putAll(cluster.inParallel(
                open, (bucket, span) -> search(bucket, span, millis, requireNonNull(hints.get(bucket)))));
        return offsets;
    }

    /** Commit times never fall along a log, so each batch that is read narrows the span from one side. */
    private long search(BucketId bucket, Span span, long millis, long hint) {
        long low = span.start();
        long high = span.end();
        long offset = Longs.constrainToRange(hint - 1, low, high - 1);
        for (int step = 1; low < high; step++) {
            for (LogBatch batch : read(bucket, offset, SEARCH_BYTES)) {
                if (batch.commitMillis() < millis) {
                    low = Math.max(low, batch.nextOffset());
                } else {
                    high = Math.min(high, batch.baseOffset());
                }
            }
            offset = step < STEPS_BEFORE_BISECTING && offset < low ? low : (low + high) >>> 1;
        }
        return low;
    }

    /** One request to each server tells it for most offsets. Those in remote storage are read one by one. */
    Map<BucketId, Long> commitMillis(Map<BucketId, Long> offsets) {
        Map<BucketId, Long> times = new HashMap<>(localCommitMillis(offsets));
        times.putAll(cluster.inParallel(
                Maps.filterKeys(offsets, bucket -> !times.containsKey(bucket)),
                (bucket, offset) -> read(bucket, offset, ONE_BATCH).get(0).commitMillis()));
        return times;
    }

    Map<BucketId, Long> localCommitMillis(Map<BucketId, Long> offsets) {
        return offsets.isEmpty()
                ? Map.of()
                : cluster.leaders()
                        .call(
                                "search the log of " + table.name(),
                                table,
                                offsets.keySet(),
                                (leaders, fresh) -> localCommitMillis(leaders, offsets));
    }

    private Map<BucketId, Long> localCommitMillis(Map<BucketId, Leader> leaders, Map<BucketId, Long> offsets)
            throws ExecutionException, InterruptedException {
        Map<BucketId, LogFetch.Part> parts = Maps.transformEntries(
                leaders,
                (bucket, leader) ->
                        new LogFetch.Part(requireNonNull(leader), requireNonNull(offsets.get(bucket)), ONE_BATCH));
        Map<BucketId, Long> times = new HashMap<>();
        for (Future<Map<BucketId, byte[]>> reply : LogFetch.byServer(parts).stream()
                .map(ofServer -> LogFetch.firstBytes(cluster, table, ofServer))
                .toList()) {
            reply.get().forEach((bucket, bytes) -> {
                LogBatch header = new LogBatch(Arrays.copyOf(bytes, ONE_BATCH), 0, null);
                if (header.readable()) {
                    times.put(bucket, header.commitMillis());
                }
            });
        }
        return times;
    }

    /** See {@link io.unionread.planner.spi.LogSource#startOfLast}. */
    OptionalLong startOfLast(BucketId bucket, Span span, long records) {
        // A batch without records takes an offset too, so this goes back until it has met one record more.
        long start = span.end();
        long[] missing = {records + 1};
        while (missing[0] > 0 && start > span.start()) {
            Span step = new Span(Math.max(span.start(), start - missing[0]), start);
            scan(
                    bucket,
                    step,
                    batch -> missing[0] -= Math.max(
                            0,
                            Math.min(step.end(), batch.baseOffset() + batch.records())
                                    - Math.max(step.start(), batch.baseOffset())));
            start = step.start();
        }
        return missing[0] > 1 ? OptionalLong.empty() : OptionalLong.of(start + 1 - missing[0]);
    }

    /** Shows each batch that has an offset in the span. */
    void scan(BucketId bucket, Span span, Consumer<LogBatch> action) {
        for (long offset = span.start(); offset < span.end(); ) {
            for (LogBatch batch : read(bucket, offset, offset == span.start() ? SEARCH_BYTES : SCAN_BYTES)) {
                if (batch.baseOffset() < span.end()) {
                    action.accept(batch);
                }
                offset = batch.nextOffset();
            }
        }
    }

    /** The batch that holds a retained offset, and those after it within about this many bytes. */
    private List<LogBatch> read(BucketId bucket, long offset, int bytes) {
        AtomicInteger lost = new AtomicInteger();
        return fetch(bucket, offset, bytes, reply -> {
            if (reply instanceof LogFetch.Nothing) {
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        "Cannot read %s: offset %d of bucket %d expired while the query was planned. Run the query again."
                                .formatted(table.name(), offset, bucket.bucket()));
            }
            List<LogBatch> batches = List.of();
            try {
                batches = reply instanceof LogFetch.Remote remote
                        ? readRemote(remote, offset, bytes)
                        : LogBatch.split(((LogFetch.Records) reply).bytes(), null);
            } catch (FileNotFoundException | EOFException e) {
                if (lost.incrementAndGet() < RemoteSegment.ATTEMPTS_IF_DAMAGED) {
                    throw e;
                }
            }
            if (batches.isEmpty()
                    || !batches.stream().allMatch(batch -> batch.readable() && batch.intact())
                    || offset < batches.get(0).baseOffset()
                    || offset >= batches.get(0).nextOffset()) {
                throw new UnionReadException(
                        ErrorKind.DATA_LOSS,
                        ("The log of bucket %d of %s is missing or damaged at offset %d%s. Restore it from a replica or a"
                                        + " backup, and check that this machine can read the cluster's 'remote.data.dir'.")
                                .formatted(
                                        bucket.bucket(),
                                        table.name(),
                                        offset,
                                        reply instanceof LogFetch.Remote remote ? " in " + remote.file() : ""));
            }
            return batches;
        });
    }

    private List<LogBatch> readRemote(LogFetch.Remote remote, long offset, int bytes) throws IOException {
        List<LogBatch> batches = new ArrayList<>();
        try (RemoteSegment segment = new RemoteSegment(cluster, remote, offset, TrafficListener.UNCOUNTED)) {
            for (long left = bytes; left > 0; ) {
                LogBatch batch = segment.next();
                if (batch == null) {
                    break;
                } else if (!batch.readable() || batch.nextOffset() > offset) {
                    batches.add(batch);
                    left -= batch.size();
                }
            }
        }
        return batches;
    }

    private interface ReplyReader<T> {
        T read(LogFetch.Reply reply) throws IOException;
    }

    private <T> T fetch(BucketId bucket, long offset, int bytes, ReplyReader<T> reader) {
        return cluster.leaders().call("search the log of " + table.name(), table, List.of(bucket), (leaders, fresh) -> {
            LogFetch.Part part = new LogFetch.Part(requireNonNull(leaders.get(bucket)), offset, bytes);
            LogFetch.Reply reply = LogFetch.one(cluster, table, bucket, part, LogFetch.Narrowing.NONE)
                    .get();
            if (reply instanceof LogFetch.Nothing nothing && nothing.early()) {
                throw new LeaderNotAvailableException("bucket " + bucket.bucket() + " has a new leader");
            }
            return reader.read(reply);
        });
    }
}
