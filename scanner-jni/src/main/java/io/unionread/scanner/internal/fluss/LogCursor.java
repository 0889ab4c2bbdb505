package io.unionread.scanner.internal.fluss;

import io.unionread.catalog.client.Retry;
import io.unionread.catalog.fluss.FlussLog;
import io.unionread.catalog.fluss.FlussTypes;
import io.unionread.catalog.fluss.LogBatch;
import io.unionread.catalog.fluss.LogFetch;
import io.unionread.catalog.fluss.LogFilter;
import io.unionread.catalog.fluss.LogSearch;
import io.unionread.catalog.fluss.RemoteSegment;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.Filter;
import io.unionread.planner.LogRange;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.planner.spi.LogSource.Span;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanContext;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.fluss.rpc.messages.PbPredicate;
import org.jspecify.annotations.Nullable;

/** The batches of a range of one bucket's log, in order, from the server or from remote storage. Only a filter leaves gaps. */
final class LogCursor implements AutoCloseable {
    private static final int FETCH_BYTES = 4 << 20;
    /** A new leader may need a moment before it shows records that were already committed. */
    private static final Duration SHORT_LOG_PATIENCE = Duration.ofSeconds(5);

    private final ScannedTable table;
    private final BucketId bucket;
    private final long end;
    private final FetchProjection projection;
    private final @Nullable PbPredicate filter;
    private final LogRpc rpc;
    private final ScanContext scan;

    /** The next offset that is wanted. */
    private long position;
    /** Whether the range starts at whatever is retained, and nothing has been read yet. */
    private boolean floating;

    private Iterator<LogBatch> fetched = Collections.emptyIterator();
    private LogRpc.@Nullable Fetch inFlight;
    private @Nullable RemoteSegment segment;
    /** The attempts that have failed since the last batch. */
    private Retry retry = new Retry();
    /** Whether the log was known to reach the range's end before the last fetch was sent. */
    private boolean endSeen;

    LogCursor(
            ScannedTable table,
            BucketId bucket,
            long start,
            long end,
            FetchProjection projection,
            Filter filter,
            ScanContext scan) {
        this.filter = LogFilter.of(table.ref(), table.info(), filter);
        this.table = table;
        this.bucket = bucket;
        this.end = end;
        this.projection = projection;
        this.rpc = new LogRpc(table, scan);
        this.scan = scan;
        this.floating = start == LogRange.EARLIEST;
        this.position = end == 0 ? 0 : start;
    }

    /** Takes batches that were fetched from the range's start on, before the first {@link #next}. */
    void startWith(LogHead head) {
        fetched = head.wholeBatches().iterator();
    }

    /** The next batch, which may begin before the range, reach past it, or have no records. */
    @Nullable
    LogBatch next() {
        while (position < end) {
            Cancellation.check();
            LogBatch batch = fetched.hasNext() ? fetched.next() : segment != null ? readRemote(segment) : fetch();
            if (batch == null) {
                continue;
            }
            checkReadable(batch);
            if (batch.nextOffset() <= position && segment != null) {
                continue;
            }
            if (!batch.intact() || batch.nextOffset() <= position) {
                throw damaged("a batch fails its checksum");
            }
            if (batch.baseOffset() > position && filter != null && segment == null) {
                skipTo(batch.baseOffset());
            } else if (batch.baseOffset() > position && !floating) {
                throw damaged("the records up to offset " + batch.baseOffset() + " are missing");
            }
            advanceTo(batch.nextOffset());
            return batch.baseOffset() < end ? batch : null;
        }
        return null;
    }

    private void skipTo(long offset) {
        scan.count(Counter.LOG_SKIPPED, Math.min(offset, end) - Math.max(0, position));
        advanceTo(offset);
    }

    private void advanceTo(long offset) {
        floating = false;
        retry = new Retry();
        endSeen = false;
        position = offset;
    }

    /** The first batch of the next reply; null if there was none, and the caller must ask again. */
    private @Nullable LogBatch fetch() {
        LogRpc.Fetch fetch = inFlight == null ? start(position) : inFlight;
        inFlight = null;
        LogFetch.Reply reply = rpc.await(fetch);
        if (reply instanceof LogFetch.Records records) {
            List<LogBatch> batches =
                    LogBatch.split(records.bytes(), fetch.narrowing().projection());
            if (batches.isEmpty()) {
                throw damaged("a batch is cut short");
            }
            batches.forEach(this::checkReadable);
            projection.observe(batches);
            long next = batches.get(batches.size() - 1).nextOffset();
            inFlight = next < end ? start(next) : null;
            fetched = batches.iterator();
            return fetched.next();
        }
        if (reply instanceof LogFetch.Remote remote) {
            scan.count(Counter.REMOTE_SEGMENTS, 1);
            segment = new RemoteSegment(table.cluster(), remote, position, scan::countRemote);
        } else if (reply instanceof LogFetch.Skipped skipped) {
            skipTo(skipped.until());
        } else if (reply instanceof LogFetch.CannotProject) {
            projection.giveUp();
        } else {
            explainNothing();
        }
        return null;
    }

    private LogRpc.Fetch start(long offset) {
        // One offset is one batch, which the server sends whatever the limit.
        return rpc.start(
                bucket,
                offset,
                new LogFetch.Narrowing(projection.next(), filter),
                offset == end - 1 ? LogHead.HEADER_BYTES : FETCH_BYTES);
    }

    private @Nullable LogBatch readRemote(RemoteSegment open) {
        try {
            LogBatch batch = open.next();
            if (batch == null) {
                close();
                if (position == open.wanted()) {
                    throw new EOFException("it ends before that offset");
                }
            }
            return batch;
        } catch (IOException e) {
            close();
            Duration failing = fail();
            boolean lost = e instanceof FileNotFoundException || e instanceof EOFException;
            if (lost && retry.failures() >= RemoteSegment.ATTEMPTS_IF_DAMAGED) {
                throw damaged("the remote segment " + open.file() + " is missing or cut short");
            }
            if (failing.compareTo(table.cluster().timeout()) > 0) {
                throw RemoteSegment.unreachable(table.ref(), open.file(), e);
            }
            return null;
        }
    }

    /** The server answers alike for an offset that has expired and for one beyond the end of its log. */
    private void explainNothing() {
        long logEnd = new FlussLog(table.cluster())
                .endOffsets(FlussTypes.table(table.info()), List.of(bucket))
                .getOrDefault(bucket, 0L);
        if (logEnd < end) {
            table.checkExists();
            Duration failing = fail();
            if (failing.compareTo(SHORT_LOG_PATIENCE) > 0
                    || failing.compareTo(table.cluster().timeout()) > 0) {
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        ("Cannot read %s up to offset %d: its log now ends at %d, so a server has lost records since the"
                                        + " query was planned. Check the tablet servers, and run the query again.")
                                .formatted(table.describe(bucket), end, logEnd));
            }
        } else if (floating) {
            fail();
            Span rest = new Span(Math.max(0, position + 1), end);
            position = new LogSearch(table.cluster(), table.ref()).firstRetained(bucket, rest);
        } else if (endSeen) {
            throw new UnionReadException(
                    ErrorKind.DATA_LOSS,
                    ("Cannot read %s from offset %d: those log records have expired. Run the query again; if it still"
                                    + " fails, check that tiering is running, and raise the table's 'table.log.ttl'.")
                            .formatted(table.describe(bucket), position));
        } else {
            // The log may have reached its end only since the fetch, so that is sent once more.
            fail();
        }
        endSeen = logEnd >= end;
    }

    /** Counts a failed attempt, pauses, and returns how long attempts have been failing. */
    private Duration fail() {
        retry.failed(null);
        scan.count(Counter.FETCH_RETRIES, 1);
        return retry.failingFor();
    }

    private void checkReadable(LogBatch batch) {
        if (!batch.readable()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: a log batch has a format newer than Fluss 1.0's, or is damaged. Upgrade Union Read."
                            .formatted(table.describe(bucket)));
        }
    }

    private UnionReadException damaged(String problem) {
        return damaged(position, problem, null);
    }

    UnionReadException damaged(long offset, String problem, @Nullable Throwable cause) {
        return new UnionReadException(
                ErrorKind.DATA_LOSS,
                "The log of %s is damaged at %s: %s. Restore it from a replica or a backup."
                        .formatted(table.describe(bucket), offset < 0 ? "its start" : "offset " + offset, problem),
                cause);
    }

    @Override
    public void close() {
        if (inFlight != null) {
            inFlight.reply().cancel(true);
            inFlight = null;
        }
        if (segment != null) {
            segment.close();
            segment = null;
        }
    }
}
