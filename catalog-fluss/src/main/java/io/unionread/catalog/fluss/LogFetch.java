package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.planner.BucketId;
import io.unionread.planner.TableRef;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.fluss.fs.FsPath;
import org.apache.fluss.rpc.messages.FetchLogRequest;
import org.apache.fluss.rpc.messages.FetchLogResponse;
import org.apache.fluss.rpc.messages.PbFetchLogReqForBucket;
import org.apache.fluss.rpc.messages.PbFetchLogReqForTable;
import org.apache.fluss.rpc.messages.PbFetchLogRespForBucket;
import org.apache.fluss.rpc.messages.PbPredicate;
import org.apache.fluss.rpc.messages.PbRemoteLogFetchInfo;
import org.apache.fluss.rpc.messages.PbRemoteLogSegment;
import org.apache.fluss.rpc.protocol.ApiError;
import org.apache.fluss.utils.FlussPaths;
import org.jspecify.annotations.Nullable;

/**
 * The fetch request, which is internal to the Fluss client. The client's public scanner makes an object of each record,
 * and waits for ever at offsets that have expired.
 */
public final class LogFetch {
    /** What to ask of one bucket. */
    public record Part(Leader leader, long offset, int maxBytes) {}

    /**
     * What a server may leave out.
     *
     * @param projection the fields to send, sorted and not empty; null for all
     * @param filter a {@link LogFilter}; null for all batches
     */
    public record Narrowing(
            int @Nullable [] projection, @Nullable PbPredicate filter) {
        public static final Narrowing NONE = new Narrowing(null, null);
    }

    /** What a server has at an offset. */
    public sealed interface Reply {}

    /** Batches, of which the first holds the offset. The server sends that one whole, whatever the size limit. */
    public record Records(byte[] bytes) implements Reply {}

    /** The offset lies in a file in remote storage, at or after this position. */
    public record Remote(FsPath file, int position) implements Reply {}

    /**
     * The offset has expired, or the log ends before it.
     *
     * @param early whether the server has the offset, and has not committed it yet
     */
    public record Nothing(boolean early) implements Reply {}

    /** No batch before this offset passes the filter. */
    public record Skipped(long until) implements Reply {}

    /** A batch lacks one of the projected fields. */
    public record CannotProject() implements Reply {}

    private LogFetch() {}

    public static Future<Reply> one(
            FlussCluster cluster, TableRef table, BucketId bucket, Part part, Narrowing narrowing) {
        return send(cluster, table, Map.of(bucket, part), narrowing, replies -> reply(replies.get(0), part.offset()));
    }

    /** Fetches from buckets that have the same leader. The replies are valid only while they are being read. */
    public static <T> Future<T> send(
            FlussCluster cluster,
            TableRef table,
            Map<BucketId, Part> parts,
            Narrowing narrowing,
            Function<List<PbFetchLogRespForBucket>, T> read) {
        int[] projection = narrowing.projection();
        FetchLogRequest request = new FetchLogRequest()
                .setFollowerServerId(-1)
                .setMaxBytes(Integer.MAX_VALUE)
                .setMinBytes(0)
                .setMaxWaitMs(0);
        PbFetchLogReqForTable ofTable =
                request.addTablesReq().setTableId(table.id()).setProjectionPushdownEnabled(projection != null);
        if (projection != null) {
            ofTable.setProjectedFields(projection);
        }
        if (narrowing.filter() != null) {
            ofTable.setFilterSchemaId(table.schemaId()).setFilterPredicate().copyFrom(narrowing.filter());
        }
        parts.forEach((bucket, part) -> {
            PbFetchLogReqForBucket ofBucket = ofTable.addBucketsReq()
                    .setBucketId(bucket.bucket())
                    .setFetchOffset(part.offset())
                    .setMaxFetchBytes(part.maxBytes())
                    .setRoutingBucketCount(part.leader().bucketCount());
            if (bucket.partitioned()) {
                ofBucket.setPartitionId(bucket.partitionId());
            }
        });
        try {
            // Callers cancel a copy, so that the network buffer is released even when nobody waits for it.
            return cluster.servers()
                    .tablet(parts.values().iterator().next().leader().server())
                    .fetchLog(request)
                    .thenApply(response -> consume(response, read))
                    .copy();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /**
     * The bytes from each offset's batch on, cut off at the part's limit, which the server ignores for the first batch of a reply.
     * A bucket that has no local records there is left out.
     */
    public static Future<Map<BucketId, byte[]>> firstBytes(
            FlussCluster cluster, TableRef table, Map<BucketId, Part> parts) {
        return send(cluster, table, parts, Narrowing.NONE, replies -> {
            Map<BucketId, byte[]> found = new HashMap<>();
            for (PbFetchLogRespForBucket bucket : replies) {
                if (!bucket.hasErrorCode() && bucket.hasRecords() && bucket.getRecordsSize() > 0) {
                    BucketId id = new BucketId(
                            bucket.hasPartitionId() ? bucket.getPartitionId() : BucketId.NO_PARTITION,
                            bucket.getBucketId());
                    byte[] bytes =
                            new byte[Math.min(requireNonNull(parts.get(id)).maxBytes(), bucket.getRecordsSize())];
                    bucket.getRecordsSlice().getBytes(0, bytes);
                    found.put(id, bytes);
                }
            }
            return found;
        });
    }

    /** The parts, by the server to send them to. */
    public static Collection<Map<BucketId, Part>> byServer(Map<BucketId, Part> parts) {
        return parts.entrySet().stream()
                .collect(Collectors.groupingBy(
                        part -> part.getValue().leader().server(),
                        Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
                .values();
    }

    private static <T> T consume(FetchLogResponse response, Function<List<PbFetchLogRespForBucket>, T> read) {
        try {
            return read.apply(response.getTablesRespAt(0).getBucketsRespsList());
        } finally {
            response.getParsedByteBuf().release();
        }
    }

    static Reply reply(PbFetchLogRespForBucket bucket, long offset) {
        if (bucket.hasErrorCode()) {
            ApiError error = ApiError.fromErrorMessage(bucket);
            return switch (error.error()) {
                case LOG_OFFSET_OUT_OF_RANGE_EXCEPTION -> new Nothing(false);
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
            return bucket.hasFilteredEndOffset() && bucket.getFilteredEndOffset() > offset
                    ? new Skipped(bucket.getFilteredEndOffset())
                    : new Nothing(bucket.hasHighWatermark() && bucket.getHighWatermark() <= offset);
        }
        return new Records(bucket.getRecords());
    }
}
