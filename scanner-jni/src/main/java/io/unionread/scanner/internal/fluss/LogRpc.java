package io.unionread.scanner.internal.fluss;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.unionread.catalog.client.Retry;
import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.catalog.fluss.FlussCluster;
import io.unionread.catalog.fluss.FlussErrors;
import io.unionread.catalog.fluss.LogFetch;
import io.unionread.catalog.fluss.LogFetch.Narrowing;
import io.unionread.catalog.fluss.LogFetch.Part;
import io.unionread.catalog.fluss.LogFetch.Reply;
import io.unionread.planner.BucketId;
import io.unionread.scanner.internal.Background;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scan's fetches from one table: counted, cancellable, and repeated through changes of leader. */
public final class LogRpc {
    private static final Logger LOG = LoggerFactory.getLogger(LogRpc.class);
    private static final Duration HEAD_PATIENCE = Duration.ofSeconds(1);

    /** A request that is under way. */
    record Fetch(BucketId bucket, long offset, Narrowing narrowing, int maxBytes, Future<Reply> reply) {}

    private final ScannedTable table;
    private final FlussCluster cluster;
    private final ScanContext scan;

    public LogRpc(ScannedTable table, ScanContext scan) {
        this.table = table;
        this.cluster = table.cluster();
        this.scan = scan;
    }

    Fetch start(BucketId bucket, long offset, Narrowing narrowing, int maxBytes) {
        Leader leader = cluster.leaders().known(table.ref(), bucket);
        Future<Reply> reply = leader == null
                ? sendToNewLeader(bucket, offset, narrowing, maxBytes, false)
                : send(bucket, new Part(leader, offset, maxBytes), narrowing);
        return new Fetch(bucket, offset, narrowing, maxBytes, reply);
    }

    /** The reply, asked for again through changes of leader and restarts until the catalog's timeout. */
    Reply await(Fetch fetch) {
        try {
            return Retry.within(cluster.timeout(), retry -> attempt(fetch, retry));
        } catch (TimeoutException e) {
            throw cluster.timedOut("read " + table.describe(fetch.bucket()), e.getCause());
        }
    }

    private Optional<Reply> attempt(Fetch fetch, Retry retry) {
        Future<Reply> reply = fetch.reply();
        if (retry.isRepeated()) {
            scan.count(Counter.FETCH_RETRIES, 1);
            reply = sendToNewLeader(fetch.bucket(), fetch.offset(), fetch.narrowing(), fetch.maxBytes(), true);
        }
        // A server that hangs must leave time to ask its successor.
        Duration patience = Comparators.min(
                cluster.timeout().dividedBy(2), cluster.timeout().minus(retry.elapsed()));
        try {
            Reply answer = Background.await(reply, patience);
            scan.count(Counter.LOG_BYTES, answer instanceof LogFetch.Records records ? records.bytes().length : 0);
            return Optional.of(answer);
        } catch (ExecutionException e) {
            if (!FlussErrors.mayPass(e)) {
                table.checkExists();
                throw cluster.errors().translate("read " + table.describe(fetch.bucket()), e);
            }
            retry.failed(e);
        } catch (TimeoutException e) {
            LOG.debug("No reply from the leader of {}", table.describe(fetch.bucket()));
        }
        return Optional.empty();
    }

    /**
     * The heads of many buckets, with one request to each server. A bucket that cannot be answered at once is left out,
     * for a fetch of its own to wait for or to explain.
     */
    public Map<BucketId, LogHead> heads(Map<BucketId, LogHead.Request> requests) {
        Map<BucketId, Part> parts = new HashMap<>();
        requests.forEach((bucket, request) -> {
            Leader leader = cluster.leaders().known(table.ref(), bucket);
            if (leader != null) {
                parts.put(bucket, new Part(leader, request.offset(), request.maxBytes()));
            }
        });
        List<Future<Map<BucketId, byte[]>>> replies = new ArrayList<>();
        for (Map<BucketId, Part> ofServer : LogFetch.byServer(parts)) {
            scan.count(Counter.FETCHES, 1);
            replies.add(LogFetch.firstBytes(cluster, table.ref(), ofServer));
        }
        Map<BucketId, LogHead> heads = new HashMap<>();
        for (Future<Map<BucketId, byte[]>> reply : replies) {
            try {
                Background.await(reply, HEAD_PATIENCE).forEach((bucket, bytes) -> {
                    scan.count(
                            Counter.LOG_BYTES,
                            requireNonNull(requests.get(bucket)).maxBytes() > LogHead.HEADER_BYTES ? bytes.length : 0);
                    heads.put(bucket, new LogHead(bytes));
                });
            } catch (ExecutionException | TimeoutException e) {
                LOG.debug(
                        "Cannot fetch from all buckets of {} at once",
                        table.ref().name(),
                        e);
            }
        }
        return heads;
    }

    private Future<Reply> sendToNewLeader(
            BucketId bucket, long offset, Narrowing narrowing, int maxBytes, boolean failedBefore) {
        return Background.start(() -> {
            if (failedBefore) {
                // A server says the same of a dropped table as of a bucket that has moved.
                cluster.checkExists(table.ref());
            }
            Leader leader =
                    cluster.leaders().lookUp(table.ref(), List.of(bucket)).get(bucket);
            return send(bucket, new Part(requireNonNull(leader), offset, maxBytes), narrowing)
                    .get();
        });
    }

    private Future<Reply> send(BucketId bucket, Part part, Narrowing narrowing) {
        scan.count(Counter.FETCHES, 1);
        return LogFetch.one(cluster, table.ref(), bucket, part, narrowing);
    }
}
