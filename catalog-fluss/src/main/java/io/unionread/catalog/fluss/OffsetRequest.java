package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.planner.BucketId;
import io.unionread.planner.TableRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.fluss.client.admin.OffsetSpec;
import org.apache.fluss.exception.LeaderNotAvailableException;
import org.apache.fluss.rpc.messages.ListOffsetsRequest;
import org.apache.fluss.rpc.messages.ListOffsetsResponse;
import org.apache.fluss.rpc.messages.PbListOffsetsRespForBucket;
import org.apache.fluss.rpc.protocol.ApiError;
import org.apache.fluss.rpc.protocol.Errors;

/**
 * Asks the leaders of many buckets for an offset, all at once and by id. The admin API goes by name and makes three
 * blocking metadata calls for each partition, so it would ask a thousand partitions one after another.
 */
final class OffsetRequest {
    /** The kind of offset at which a replica's log ended when it became the leader. Fluss's followers ask for it. */
    private static final int END_AT_ELECTION = 3;

    private record Target(long partitionId, Leader leader) {}

    private final FlussCluster cluster;
    private final TableRef table;
    private final Collection<BucketId> buckets;

    OffsetRequest(FlussCluster cluster, TableRef table, Collection<BucketId> buckets) {
        this.cluster = cluster;
        this.table = table;
        this.buckets = buckets;
    }

    /** Offsets below which lies every write that was acknowledged before this call. */
    Map<BucketId, Long> ends() {
        return send(this::provenEnds);
    }

    /** At most the first retained offsets: a server can count records that have expired. */
    Map<BucketId, Long> earliest() {
        return send((leaders, fresh) ->
                ask(leaders, OffsetSpec.LIST_EARLIEST_OFFSET, 0).call());
    }

    /** Offsets near the first that were committed at or after a time. Each log must hold such a record. */
    Map<BucketId, Long> near(long millis) {
        return send((leaders, fresh) ->
                ask(leaders, OffsetSpec.LIST_OFFSET_FROM_TIMESTAMP, millis).call());
    }

    private Map<BucketId, Long> send(BucketLeaders.Request<Map<BucketId, Long>> request) {
        return buckets.isEmpty()
                ? Map.of()
                : cluster.leaders().call("find the log offsets of " + table.name(), table, buckets, request);
    }

    /** Any replica answers with its own end. The requests that prove it to be the true one travel at the same time. */
    Map<BucketId, Long> provenEnds(Map<BucketId, Leader> leaders, boolean fresh) throws Exception {
        // Only a leader answers a fetch, and a server takes the requests of one connection in order.
        List<Future<?>> leading = new ArrayList<>();
        for (Map<BucketId, LogFetch.Part> ofServer : LogFetch.byServer(
                Maps.transformValues(leaders, leader -> new LogFetch.Part(leader, Long.MAX_VALUE, 0)))) {
            leading.add(LogFetch.send(
                    cluster,
                    table,
                    ofServer,
                    LogFetch.Narrowing.NONE,
                    replies -> replies.stream()
                            .map(reply -> LogFetch.reply(reply, Long.MAX_VALUE))
                            .toList()));
        }
        Map<BucketId, Leader> replicated = Maps.filterValues(leaders, Leader::replicated);
        Callable<Map<BucketId, Long>> atElection = ask(replicated, END_AT_ELECTION, 0);
        Callable<Map<BucketId, Long>> committed = ask(leaders, OffsetSpec.LIST_LATEST_OFFSET, 0);

        // A server that was frozen or cut off takes itself for the leader until it hears otherwise.
        if (!fresh
                && !replicated.isEmpty()
                && !cluster.leaders().lookUp(table, buckets).equals(leaders)) {
            throw new LeaderNotAvailableException("a bucket has a new leader");
        }
        for (Future<?> answer : leading) {
            answer.get();
        }
        // A new leader holds every acknowledged record, but shows the last ones only once its followers have fetched.
        Map<BucketId, Long> ends = committed.call();
        atElection.call().forEach((bucket, end) -> {
            if (requireNonNull(ends.get(bucket)) < end) {
                throw new LeaderNotAvailableException(
                        "the new leader of bucket " + bucket.bucket() + " waits for enough replicas to be in sync");
            }
        });
        return ends;
    }

    /** Sends the requests, and returns the way to wait for their answers. */
    private Callable<Map<BucketId, Long>> ask(Map<BucketId, Leader> leaders, int kind, long millis) {
        Map<Target, ListOffsetsRequest> requests = new HashMap<>();
        leaders.forEach((bucket, leader) -> requests.computeIfAbsent(new Target(bucket.partitionId(), leader), any -> {
                    ListOffsetsRequest request = new ListOffsetsRequest()
                            .setFollowerServerId(-1)
                            .setTableId(table.id())
                            .setOffsetType(kind)
                            .setStartTimestamp(millis)
                            .setRoutingBucketCount(leader.bucketCount());
                    return bucket.partitioned() ? request.setPartitionId(bucket.partitionId()) : request;
                })
                .addBucketId(bucket.bucket()));
        Map<Target, Future<ListOffsetsResponse>> answers = new HashMap<>();
        requests.forEach((target, request) -> answers.put(
                target, cluster.servers().tablet(target.leader().server()).listOffsets(request)));
        return () -> {
            Map<BucketId, Long> offsets = new HashMap<>();
            for (Map.Entry<Target, Future<ListOffsetsResponse>> answer : answers.entrySet()) {
                for (PbListOffsetsRespForBucket bucket : answer.getValue().get().getBucketsRespsList()) {
                    offsets.put(new BucketId(answer.getKey().partitionId(), bucket.getBucketId()), offset(bucket));
                }
            }
            return offsets;
        };
    }

    private static long offset(PbListOffsetsRespForBucket answer) {
        if (!answer.hasErrorCode()) {
            return answer.getOffset();
        }
        ApiError error = ApiError.fromErrorMessage(answer);
        if (error.error() == Errors.INVALID_TIMESTAMP_EXCEPTION) {
            // The time is still to come on this server's clock, or its records have just expired.
            return Long.MAX_VALUE;
        }
        throw error.exception();
    }
}
