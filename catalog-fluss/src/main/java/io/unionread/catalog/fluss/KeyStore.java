package io.unionread.catalog.fluss;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.unionread.catalog.fluss.BucketLeaders.Leader;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableRef;
import io.unionread.planner.UnionReadException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.TableConfig;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.row.encode.CompactedKeyEncoder;
import org.apache.fluss.row.encode.KeyEncoder;
import org.apache.fluss.row.encode.KvValueLayout;
import org.apache.fluss.rpc.gateway.TabletServerGateway;
import org.apache.fluss.rpc.messages.ErrorMessage;
import org.apache.fluss.rpc.messages.LimitScanRequest;
import org.apache.fluss.rpc.messages.LimitScanResponse;
import org.apache.fluss.rpc.messages.LookupRequest;
import org.apache.fluss.rpc.messages.PbLookupReqForBucket;
import org.apache.fluss.rpc.messages.PbLookupRespForBucket;
import org.apache.fluss.rpc.messages.PbPrefixLookupReqForBucket;
import org.apache.fluss.rpc.messages.PbPrefixLookupRespForBucket;
import org.apache.fluss.rpc.messages.PbValue;
import org.apache.fluss.rpc.messages.PrefixLookupRequest;
import org.apache.fluss.rpc.protocol.ApiError;

/**
 * The stores in which the leaders of a primary-key table keep its current rows. The client's own look-ups wait to fill a
 * batch, go by the names of partitions, and believe a server that is no longer the leader.
 */
public final class KeyStore {

    private static final int BATCH_HEADER_BYTES = 9;

    private final FlussCluster cluster;

    private final PrefixSizes prefixes;
    private final Cache<List<Object>, Boolean> enoughRows = CacheBuilder.newBuilder()
            .maximumSize(4096)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    KeyStore(FlussCluster cluster) {
        this.cluster = cluster;
        this.prefixes = new PrefixSizes(cluster, this);
    }

    /** See {@link io.unionread.planner.spi.LogSource#canLookUp}. */
    boolean findsBy(TableDef table, List<String> columns, Set<BucketId> buckets) {
        TableInfo info = cluster.tableInfo(table.ref());
        if (!hasKnownLayout(table.ref())
                || !columns.stream()
                        .allMatch(name ->
                                FlussValues.isExactKey(table.column(name).type()))) {
            return false;
        }
        if (columns.size() == table.physicalKey().size()) {
            return true;
        }
        // In the lakes' encodings the bytes of a key do not start with those of its first columns.
        KeyEncoder encoder = encoder(info, columns);
        return encoder instanceof CompactedKeyEncoder
                && buckets.stream().allMatch(bucket -> prefixes.areSmall(table.ref(), bucket, encoder));
    }

    /** Whether a server's answers hold values as they are described here: a schema id, and a row. */
    public boolean hasKnownLayout(TableRef table) {
        TableConfig config = cluster.tableInfo(table).getTableConfig();
        int plain = KvValueLayout.PLAIN.version();
        return config.getKvFormatVersion().orElse(1) <= ConfigOptions.CURRENT_KV_FORMAT_VERSION
                && config.getKvValueLayoutVersion().orElse(plain) == plain;
    }

    /** See {@link io.unionread.planner.spi.LogSource#holdsRows}. */
    boolean holds(TableRef table, BucketId bucket, int rows) {
        List<Object> question = List.of(table, bucket, rows);
        Boolean known = enoughRows.getIfPresent(question);
        if (known == null) {
            known = hasKnownLayout(table)
                    && split(firstRows(table, bucket, rows)).size() == rows;
            enoughRows.put(question, known);
        }
        return known;
    }

    /** A batch of values, or no bytes. */
    byte[] firstRows(TableRef table, BucketId bucket, int count) {
        return askLeaders("read the first rows of ", table, Set.of(bucket), (leaders, fresh) -> {
            Leader leader = requireNonNull(leaders.get(bucket));
            LimitScanRequest request = new LimitScanRequest()
                    .setTableId(table.id())
                    .setBucketId(bucket.bucket())
                    .setLimit(count)
                    .setRoutingBucketCount(leader.bucketCount());
            return cluster.servers()
                    .tablet(leader.server())
                    .limitScan(bucket.partitioned() ? request.setPartitionId(bucket.partitionId()) : request)
                    .thenApply(KeyStore::records)
                    .get();
        });
    }

    /** After a batch's header, each value follows its length. */
    static List<byte[]> split(byte[] batch) {
        ByteBuffer in = ByteBuffer.wrap(batch)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(Math.min(batch.length, BATCH_HEADER_BYTES));
        List<byte[]> values = new ArrayList<>();
        while (in.hasRemaining()) {
            byte[] value = new byte[in.getInt()];
            in.get(value);
            values.add(value);
        }
        return values;
    }

    /** Only a leader answers, but with replicas it may be a former one, or a new one that is not up to date. */
    private <T> T askLeaders(String action, TableRef table, Set<BucketId> buckets, BucketLeaders.Request<T> request) {
        return cluster.leaders().call(action + table.name(), table, buckets, (leaders, fresh) -> {
            if (leaders.values().stream().anyMatch(Leader::replicated)) {
                new OffsetRequest(cluster, table, buckets).provenEnds(leaders, fresh);
            }
            return request.send(leaders, fresh);
        });
    }

    private static byte[] records(LimitScanResponse response) {
        try {
            check(response);
            return response.hasRecords() ? response.getRecords() : new byte[0];
        } finally {
            if (response.isLazilyParsed()) {
                response.getParsedByteBuf().release();
            }
        }
    }

    /** The rows as Fluss stores them, each after the id of its schema. They hold every write acknowledged before the call. */
    public List<byte[]> values(KeyLookup lookup) {
        TableRef table = lookup.table().ref();
        if (lookup.firstRows() > 0) {
            List<byte[]> values =
                    split(firstRows(table, lookup.keys().keySet().iterator().next(), lookup.firstRows()));
            if (values.size() < lookup.firstRows()) {
                enoughRows.invalidateAll();
                throw new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        "Rows of %s were deleted while it was being read. Run the query again."
                                .formatted(table.name()));
            }
            return values;
        }
        Map<BucketId, Set<ByteBuffer>> keys = encode(lookup);
        return askLeaders("look up keys of ", table, keys.keySet(), (leaders, fresh) -> {
            List<Future<List<byte[]>>> answers = new ArrayList<>();
            Multimaps.index(
                            keys.keySet(),
                            bucket -> requireNonNull(leaders.get(bucket)).server())
                    .asMap()
                    .forEach((server, buckets) -> {
                        TabletServerGateway tablet = cluster.servers().tablet(server);
                        Map<BucketId, Leader> led = Maps.filterKeys(leaders, buckets::contains);
                        answers.add(
                                lookup.byPrefix()
                                        ? byPrefix(tablet, table, led, keys)
                                        : byKey(tablet, table, led, keys));
                    });
            List<byte[]> values = new ArrayList<>();
            for (Future<List<byte[]>> answer : answers) {
                values.addAll(answer.get());
            }
            return values;
        });
    }

    /** Each key once, however often and in whichever spellings it was named. One that no column can hold has no row. */
    private Map<BucketId, Set<ByteBuffer>> encode(KeyLookup lookup) {
        TableInfo info = cluster.tableInfo(lookup.table().ref());
        KeyEncoder encoder = encoder(info, lookup.columns());
        Map<BucketId, Set<ByteBuffer>> encoded = new HashMap<>();
        lookup.keys()
                .forEach((bucket, keys) -> encoded.put(
                        bucket,
                        keys.stream()
                                .flatMap(key ->
                                        FlussValues.toKeyRow(lookup.table(), info, lookup.columns(), key).stream())
                                .map(row -> ByteBuffer.wrap(encoder.encodeKey(row)))
                                .collect(Collectors.toSet())));
        return encoded;
    }

    private static KeyEncoder encoder(TableInfo info, List<String> columns) {
        return KeyEncoder.ofPrimaryKeyEncoder(
                info.getRowType(), columns, info.getTableConfig(), info.isDefaultBucketKey());
    }

    private static Future<List<byte[]>> byKey(
            TabletServerGateway tablet,
            TableRef table,
            Map<BucketId, Leader> buckets,
            Map<BucketId, Set<ByteBuffer>> keys) {
        LookupRequest request = new LookupRequest().setTableId(table.id());
        buckets.forEach((bucket, leader) -> {
            PbLookupReqForBucket part =
                    request.addBucketsReq().setBucketId(bucket.bucket()).setRoutingBucketCount(leader.bucketCount());
            if (bucket.partitioned()) {
                part.setPartitionId(bucket.partitionId());
            }
            requireNonNull(keys.get(bucket)).forEach(key -> part.addKey(key.array()));
        });
        return tablet.lookup(request).thenApply(response -> {
            List<byte[]> values = new ArrayList<>();
            for (PbLookupRespForBucket part : response.getBucketsRespsList()) {
                check(part);
                part.getValuesList().stream()
                        .filter(PbValue::hasValues)
                        .forEach(value -> values.add(value.getValues()));
            }
            return values;
        });
    }

    private static Future<List<byte[]>> byPrefix(
            TabletServerGateway tablet,
            TableRef table,
            Map<BucketId, Leader> buckets,
            Map<BucketId, Set<ByteBuffer>> keys) {
        PrefixLookupRequest request = new PrefixLookupRequest().setTableId(table.id());
        buckets.forEach((bucket, leader) -> {
            PbPrefixLookupReqForBucket part =
                    request.addBucketsReq().setBucketId(bucket.bucket()).setRoutingBucketCount(leader.bucketCount());
            if (bucket.partitioned()) {
                part.setPartitionId(bucket.partitionId());
            }
            requireNonNull(keys.get(bucket)).forEach(key -> part.addKey(key.array()));
        });
        return tablet.prefixLookup(request).thenApply(response -> {
            List<byte[]> values = new ArrayList<>();
            for (PbPrefixLookupRespForBucket part : response.getBucketsRespsList()) {
                check(part);
                part.getValueListsList()
                        .forEach(list ->
                                IntStream.range(0, list.getValuesCount()).forEach(i -> values.add(list.getValueAt(i))));
            }
            return values;
        });
    }

    static void check(ErrorMessage answer) {
        if (answer.hasErrorCode()) {
            throw ApiError.fromErrorMessage(answer).exception();
        }
    }
}
