package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.planner.BucketId;
import io.unionread.planner.TableRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.fluss.client.metadata.ClientSchemaGetter;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.record.DefaultValueRecordBatch;
import org.apache.fluss.record.ValueRecord;
import org.apache.fluss.record.ValueRecordReadContext;
import org.apache.fluss.row.encode.KeyEncoder;
import org.apache.fluss.rpc.messages.GetTableStatsRequest;
import org.apache.fluss.rpc.messages.PbTableStatsReqForBucket;
import org.apache.fluss.rpc.messages.PbTableStatsRespForBucket;

/**
 * Tells where a look-up by prefix is safe. A server builds its answer whole, on its heap, and takes no limit. One prefix
 * can have nearly all rows of a bucket, so the bucket must be small, and its first rows must not look like that.
 */
final class PrefixSizes {
    private static final int SAMPLE_ROWS = 2000;
    private static final int MAX_ROWS_OF_A_PREFIX = 1000;
    private static final long MAX_BUCKET_BYTES = 128 << 20;

    private final FlussCluster cluster;
    private final KeyStore store;
    private final Cache<List<Object>, Boolean> small = CacheBuilder.newBuilder()
            .maximumSize(4096)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    PrefixSizes(FlussCluster cluster, KeyStore store) {
        this.cluster = cluster;
        this.store = store;
    }

    boolean areSmall(TableRef table, BucketId bucket, KeyEncoder prefix) {
        Boolean known = small.getIfPresent(List.of(table, bucket));
        if (known == null) {
            known = measure(table, bucket, prefix);
            small.put(List.of(table, bucket), known);
        }
        return known;
    }

    private boolean measure(TableRef table, BucketId bucket, KeyEncoder prefix) {
        byte[] sample = store.firstRows(table, bucket, SAMPLE_ROWS);
        if (sample.length == 0) {
            return true;
        }
        Multiset<ByteBuffer> prefixes = prefixes(table, sample, prefix);
        return prefixes.entrySet().stream().allMatch(same -> same.getCount() <= MAX_ROWS_OF_A_PREFIX)
                && (prefixes.size() < SAMPLE_ROWS
                        || rowCount(table, bucket) <= MAX_BUCKET_BYTES * SAMPLE_ROWS / sample.length);
    }

    /** A row of an earlier schema makes the client ask the cluster. */
    private Multiset<ByteBuffer> prefixes(TableRef table, byte[] sample, KeyEncoder prefix) {
        TableInfo info = cluster.tableInfo(table);
        return cluster.call("sample " + table.name(), () -> {
            ValueRecordReadContext decoder = ValueRecordReadContext.createReadContext(
                    new ClientSchemaGetter(info.getTablePath(), info.getSchemaInfo(), cluster.admin()),
                    info.getTableConfig().getKvFormat());
            Multiset<ByteBuffer> prefixes = HashMultiset.create();
            for (ValueRecord record :
                    DefaultValueRecordBatch.pointToBytes(sample).records(decoder)) {
                prefixes.add(ByteBuffer.wrap(prefix.encodeKey(record.getRow())));
            }
            return prefixes;
        });
    }

    /** Some tables keep no count. */
    private long rowCount(TableRef table, BucketId bucket) {
        return cluster.leaders().call("count the rows of " + table.name(), table, Set.of(bucket), (leaders, fresh) -> {
            Leader leader = requireNonNull(leaders.get(bucket));
            GetTableStatsRequest request = new GetTableStatsRequest().setTableId(table.id());
            PbTableStatsReqForBucket part =
                    request.addBucketsReq().setBucketId(bucket.bucket()).setRoutingBucketCount(leader.bucketCount());
            if (bucket.partitioned()) {
                part.setPartitionId(bucket.partitionId());
            }
            PbTableStatsRespForBucket answer = cluster.servers()
                    .tablet(leader.server())
                    .getTableStats(request)
                    .get()
                    .getBucketsRespAt(0);
            return answer.hasRowCount() && !answer.hasErrorCode() ? answer.getRowCount() : Long.MAX_VALUE;
        });
    }
}
