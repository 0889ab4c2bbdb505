package io.unionread.scanner.internal.fluss;

import static java.util.Objects.requireNonNull;

import io.unionread.catalog.internal.fluss.FlussCluster;
import io.unionread.catalog.internal.fluss.FlussErrors;
import io.unionread.planner.BucketId;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.fluss.client.metadata.MetadataUpdater;
import org.apache.fluss.exception.LeaderNotAvailableException;
import org.apache.fluss.fs.FsPath;
import org.apache.fluss.metadata.TableOrPartition;
import org.apache.fluss.rpc.gateway.TabletServerGateway;
import org.apache.fluss.rpc.messages.FetchLogRequest;
import org.apache.fluss.rpc.messages.FetchLogResponse;
import org.apache.fluss.rpc.messages.PbFetchLogReqForBucket;
import org.apache.fluss.rpc.messages.PbFetchLogReqForTable;
import org.apache.fluss.rpc.messages.PbFetchLogRespForBucket;
import org.apache.fluss.rpc.messages.PbRemoteLogFetchInfo;
import org.apache.fluss.rpc.messages.PbRemoteLogSegment;
import org.apache.fluss.rpc.protocol.ApiError;
import org.apache.fluss.utils.FlussPaths;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The fetch request, which is internal to the Fluss client and is used nowhere else. The client's public scanner makes
 * an object of each record, and waits for ever at offsets that have expired.
 */
public final class LogRpc {
    private static final Logger LOG = LoggerFactory.getLogger(LogRpc.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
    private static final Duration HEAD_PATIENCE = Duration.ofSeconds(1);

    /** What a server has at an offset. */
    sealed interface Reply {}

    /** Batches, of which the first holds the offset. The server sends that one whole, whatever the size limit. */
    record Records(byte[] bytes) implements Reply {}

    /** The offset lies in a file in remote storage, at or after this position. */
    record Remote(FsPath file, int position) implements Reply {}

    /** The offset has expired, or the log ends before it. */
    record Nothing() implements Reply {}

    /** A batch lacks one of the projected fields. */
    record CannotProject() implements Reply {}

    /** A request that is under way. */
    record Fetch(BucketId bucket, long offset, int @Nullable [] projection, int maxBytes, Future<Reply> reply) {}

    private final FlussTable table;
    private final FlussCluster cluster;
    private final ScanContext scan;

    public LogRpc(FlussTable table, ScanContext scan) {
        this.table = table;
        this.cluster = table.cluster();
        this.scan = scan;
    }

    /** Starts a fetch. A projection is sorted and not empty. */
    Fetch start(BucketId bucket, long offset, int @Nullable [] projection, int maxBytes) {
        Future<Reply> reply = leader(bucket) == null
                ? sendToNewLeader(bucket, offset, projection, maxBytes, false)
                : send(bucket, offset, projection, maxBytes);
        return new Fetch(bucket, offset, projection, maxBytes, reply);
    }

    /** The reply, asked for again through changes of leader and restarts until the catalog's timeout. */
    Reply await(Fetch fetch) {
        long deadline = System.nanoTime() + cluster.timeout().toNanos();
        // A server that hangs must leave time to ask its successor.
        long patience = cluster.timeout().toNanos() / 2;
        Future<Reply> reply = fetch.reply();
        Throwable last = null;
        while (true) {
            try {
                return scan.await(reply, Duration.ofNanos(Math.min(patience, deadline - System.nanoTime())));
            } catch (ExecutionException e) {
                if (!FlussErrors.mayPass(e)) {
                    table.checkExists(scan);
                    throw cluster.errors().translate("read " + table.describe(fetch.bucket()), e);
                }
                last = e;
                scan.pause(RETRY_PAUSE);
            } catch (TimeoutException e) {
                LOG.debug("No reply from the leader of {}", table.describe(fetch.bucket()));
            }
            if (System.nanoTime() - deadline >= 0) {
                throw cluster.errors().timedOut("read " + table.describe(fetch.bucket()), last);
            }
            scan.count(Counter.FETCH_RETRIES, 1);
            reply = sendToNewLeader(fetch.bucket(), fetch.offset(), fetch.projection(), fetch.maxBytes(), true);
        }
    }

    /**
     * The heads of many buckets, with one request to each server. A bucket that cannot be answered at once is left out,
     * for a fetch of its own to wait for or to explain.
     */
    public Map<BucketId, LogHead> heads(Map<BucketId, LogHead.Request> requests) {
        Map<Integer, Map<BucketId, LogHead.Request>> byLeader = new HashMap<>();
        requests.forEach((bucket, request) -> {
            Integer leader = leader(bucket);
            if (leader != null) {
                byLeader.computeIfAbsent(leader, any -> new HashMap<>()).put(bucket, request);
            }
        });
        List<Future<Map<BucketId, LogHead>>> replies = new ArrayList<>();
        byLeader.forEach(
                (leader, ofLeader) -> replies.add(send(leader, ofLeader, null, buckets -> headsOf(buckets, ofLeader))));
        Map<BucketId, LogHead> heads = new HashMap<>();
        for (Future<Map<BucketId, LogHead>> reply : replies) {
            try {
                heads.putAll(scan.await(reply, HEAD_PATIENCE));
            } catch (ExecutionException | TimeoutException e) {
                LOG.debug("Cannot check the cached tails of {}", table.ref().name(), e);
            }
        }
        return heads;
    }

    private Future<Reply> sendToNewLeader(
            BucketId bucket, long offset, int @Nullable [] projection, int maxBytes, boolean failedBefore) {
        return ScanContext.inBackground(() -> {
            if (failedBefore) {
                // A server says the same of a dropped table as of a bucket that has moved.
                cluster.checkExists(table.ref());
            }
            metadata()
                    .updateTableOrPartitionMetadata(
                            table.info().getTablePath(), bucket.partitioned() ? bucket.partitionId() : null);
            return send(bucket, offset, projection, maxBytes).get();
        });
    }

    private Future<Reply> send(BucketId bucket, long offset, int @Nullable [] projection, int maxBytes) {
        return send(
                leader(bucket),
                Map.of(bucket, new LogHead.Request(offset, maxBytes)),
                projection,
                buckets -> reply(buckets.get(0)));
    }

    private <T> Future<T> send(
            @Nullable Integer leader,
            Map<BucketId, LogHead.Request> wanted,
            int @Nullable [] projection,
            Function<List<PbFetchLogRespForBucket>, T> read) {
        TabletServerGateway server = leader == null ? null : metadata().newTabletServerClientForNode(leader);
        if (server == null) {
            return CompletableFuture.failedFuture(new LeaderNotAvailableException("the bucket has no live leader"));
        }
        FetchLogRequest request = new FetchLogRequest()
                .setFollowerServerId(-1)
                .setMaxBytes(Integer.MAX_VALUE)
                .setMinBytes(0)
                .setMaxWaitMs(0);
        PbFetchLogReqForTable ofTable =
                request.addTablesReq().setTableId(table.ref().id()).setProjectionPushdownEnabled(projection != null);
        if (projection != null) {
            ofTable.setProjectedFields(projection);
        }
        wanted.forEach((bucket, part) -> {
            PbFetchLogReqForBucket ofBucket = ofTable.addBucketsReq()
                    .setBucketId(bucket.bucket())
                    .setFetchOffset(part.offset())
                    .setMaxFetchBytes(part.maxBytes());
            if (bucket.partitioned()) {
                ofBucket.setPartitionId(bucket.partitionId());
            }
            // Fluss 1.0 can reject a request without this count once the table's bucket count has been changed.
            metadata()
                    .getCluster()
                    .getBucketCount(
                            TableOrPartition.of(table.ref().id(), bucket.partitioned() ? bucket.partitionId() : null))
                    .ifPresent(ofBucket::setRoutingBucketCount);
        });
        scan.count(Counter.FETCHES, 1);
        try {
            // Callers cancel a copy, so that the network buffer is released even when nobody waits for it.
            return server.fetchLog(request)
                    .thenApply(response -> consume(response, read))
                    .copy();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static <T> T consume(FetchLogResponse response, Function<List<PbFetchLogRespForBucket>, T> read) {
        try {
            return read.apply(response.getTablesRespAt(0).getBucketsRespsList());
        } finally {
            response.getParsedByteBuf().release();
        }
    }

    private Reply reply(PbFetchLogRespForBucket bucket) {
        if (bucket.hasErrorCode()) {
            ApiError error = ApiError.fromErrorMessage(bucket);
            return switch (error.error()) {
                case LOG_OFFSET_OUT_OF_RANGE_EXCEPTION -> new Nothing();
                case INVALID_COLUMN_PROJECTION -> new CannotProject();
                default -> throw error.exception();
            };
        }
        if (bucket.hasRemoteLogFetchInfo()) {
            PbRemoteLogFetchInfo remote = bucket.getRemoteLogFetchInfo();
            PbRemoteLogSegment segment = remote.getRemoteLogSegmentAt(0);
            FsPath folder = FlussPaths.remoteLogSegmentDir(
                    new FsPath(remote.getRemoteLogTabletDir()), UUID.fromString(segment.getRemoteLogSegmentId()));
            return new Remote(
                    FlussPaths.remoteLogSegmentFile(folder, segment.getRemoteLogStartOffset()),
                    remote.getFirstStartPos());
        }
        if (!bucket.hasRecords() || bucket.getRecordsSize() == 0) {
            return new Nothing();
        }
        scan.count(Counter.LOG_BYTES, bucket.getRecordsSize());
        return new Records(bucket.getRecords());
    }

    /** The server sends the first batch of a reply whole, whatever the limit. */
    private Map<BucketId, LogHead> headsOf(
            List<PbFetchLogRespForBucket> buckets, Map<BucketId, LogHead.Request> requests) {
        Map<BucketId, LogHead> heads = new HashMap<>();
        for (PbFetchLogRespForBucket bucket : buckets) {
            if (!bucket.hasErrorCode() && bucket.hasRecords() && bucket.getRecordsSize() > 0) {
                BucketId id = new BucketId(
                        bucket.hasPartitionId() ? bucket.getPartitionId() : BucketId.NO_PARTITION,
                        bucket.getBucketId());
                int limit = requireNonNull(requests.get(id)).maxBytes();
                byte[] bytes = new byte[Math.min(limit, bucket.getRecordsSize())];
                bucket.getRecordsSlice().getBytes(0, bytes);
                scan.count(Counter.LOG_BYTES, limit > LogHead.HEADER_BYTES ? bytes.length : 0);
                heads.put(id, new LogHead(bytes));
            }
        }
        return heads;
    }

    private @Nullable Integer leader(BucketId bucket) {
        return metadata().getCluster().leaderFor(FlussCluster.bucket(table.ref(), bucket));
    }

    private MetadataUpdater metadata() {
        return cluster.connection().getMetadataUpdater();
    }
}
