package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.planner.BucketId;
import io.unionread.planner.TableRef;
import io.unionread.planner.spi.Cancellation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.fluss.rpc.gateway.TabletServerGateway;
import org.apache.fluss.rpc.messages.GetTableStatsRequest;
import org.apache.fluss.rpc.messages.PbScanReqForBucket;
import org.apache.fluss.rpc.messages.PbTableStatsReqForBucket;
import org.apache.fluss.rpc.messages.PbTableStatsRespForBucket;
import org.apache.fluss.rpc.messages.ScanKvRequest;
import org.apache.fluss.rpc.messages.ScanKvResponse;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a bucket's live KV store, which Fluss has from 1.0 on. It is only ever a short cut, so nothing is asked twice:
 * after any failure its caller reads the snapshot and the log.
 */
public final class KeyScan implements AutoCloseable {
    private static final int BATCH_BYTES = 1 << 20;

    private final FlussCluster cluster;
    private final TabletServerGateway tablet;
    private final long offset;
    private ScanKvResponse last;
    private boolean given;
    private int calls;

    private KeyScan(FlussCluster cluster, TabletServerGateway tablet, PbScanReqForBucket bucket)
            throws ExecutionException, TimeoutException {
        this.cluster = cluster;
        this.tablet = tablet;
        ScanKvRequest request = new ScanKvRequest();
        request.setBucketScanReq().copyFrom(bucket);
        this.last = send(request);
        this.offset = last.hasLogOffset() ? last.getLogOffset() : -1;
    }

    /** Starts a scan, unless the bucket has more than so many rows. */
    public static Optional<KeyScan> ofAtMost(long rows, FlussCluster cluster, TableRef table, BucketId bucket)
            throws ExecutionException, TimeoutException {
        Leader leader = cluster.leaders()
                .call(
                        "find the leaders of " + table.name(),
                        table,
                        Set.of(bucket),
                        (leaders, fresh) -> requireNonNull(leaders.get(bucket)));
        TabletServerGateway tablet = cluster.servers().tablet(leader.server());
        GetTableStatsRequest count = new GetTableStatsRequest().setTableId(table.id());
        PbTableStatsReqForBucket counted =
                count.addBucketsReq().setBucketId(bucket.bucket()).setRoutingBucketCount(leader.bucketCount());
        PbScanReqForBucket scanned = new PbScanReqForBucket()
                .setTableId(table.id())
                .setBucketId(bucket.bucket())
                .setRoutingBucketCount(leader.bucketCount());
        if (bucket.partitioned()) {
            counted.setPartitionId(bucket.partitionId());
            scanned.setPartitionId(bucket.partitionId());
        }
        PbTableStatsRespForBucket size =
                await(cluster, tablet.getTableStats(count)).getBucketsRespAt(0);
        return size.hasRowCount() && !size.hasErrorCode() && size.getRowCount() <= rows
                ? Optional.of(new KeyScan(cluster, tablet, scanned))
                : Optional.empty();
    }

    /** The rows are those that the log leaves before this offset. */
    public long offset() {
        return offset;
    }

    /** Some more values, or null after the last. */
    public @Nullable List<byte[]> next() throws ExecutionException, TimeoutException {
        if (given) {
            if (!isOpen()) {
                return null;
            }
            last = send(new ScanKvRequest().setScannerId(last.getScannerId()));
        }
        given = true;
        return KeyStore.split(last.hasRecords() ? last.getRecords() : new byte[0]);
    }

    private boolean isOpen() {
        return last.hasHasMoreResults() && last.isHasMoreResults();
    }

    private ScanKvResponse send(ScanKvRequest request) throws ExecutionException, TimeoutException {
        return await(
                cluster,
                tablet.scanKv(request.setCallSeqId(calls++).setBatchSizeBytes(BATCH_BYTES))
                        .thenApply(KeyScan::detached));
    }

    private static ScanKvResponse detached(ScanKvResponse response) {
        try {
            KeyStore.check(response);
            return new ScanKvResponse().copyFrom(response);
        } finally {
            if (response.isLazilyParsed() && response.getParsedByteBuf() != null) {
                response.getParsedByteBuf().release();
            }
        }
    }

    private static <T> T await(FlussCluster cluster, Future<T> answer) throws ExecutionException, TimeoutException {
        try {
            return answer.get(cluster.timeout().dividedBy(4).toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Cancellation.afterInterrupt();
        }
    }

    /** A server that does not hear this ends the scan by itself, some minutes later. */
    @Override
    public void close() {
        if (isOpen()) {
            tablet.scanKv(new ScanKvRequest().setScannerId(last.getScannerId()).setCloseScanner(true))
                    .thenAccept(KeyScan::detached);
        }
    }
}
