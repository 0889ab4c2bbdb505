package io.unionread.sandbox.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.metadata.PhysicalTablePath;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the parent can ask for. One command or timed round runs at a time. A number for each bucket travels as three
 * words: partition name (empty if none), bucket, number.
 */
final class Commands {
    private static final Logger LOG = LoggerFactory.getLogger(Commands.class);

    private final Cluster cluster;
    private final Lake lake;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<Long, Long> lastRounds = new HashMap<>();
    private @Nullable Future<?> timedTiering;
    private @Nullable ClusterClient client;

    Commands(Cluster cluster, Lake lake) {
        this.cluster = cluster;
        this.lake = lake;
    }

    synchronized List<String> run(List<String> request) throws Exception {
        List<String> arguments = request.subList(2, request.size());
        switch (request.get(0)) {
            case "cluster" -> changeCluster(request.get(1), arguments);
            case "tier-every" -> tierEvery(Long.parseLong(request.get(1)));
            case "drop-lake-table" -> lake.upkeep().drop(TablePath.of(request.get(1), arguments.get(0)));
            case "finish-drop-partition" ->
                client().awaitForgotten(PhysicalTablePath.of(request.get(1), arguments.get(0), arguments.get(1)));
            default -> {
                TablePath path = TablePath.of(request.get(1), arguments.get(0));
                return runOnTable(request.get(0), client().table(path), arguments.subList(1, arguments.size()));
            }
        }
        return List.of();
    }

    private void changeCluster(String change, List<String> arguments) throws Exception {
        switch (change) {
            case "start-coordinator" -> cluster.startCoordinator();
            case "stop-coordinator" -> cluster.stopCoordinator();
            case "start-tablet" -> cluster.startTablet(Integer.parseInt(arguments.get(0)));
            case "stop-tablet" -> cluster.stopTablet(Integer.parseInt(arguments.get(0)));
            case "kill-tablet" -> cluster.killTablet(Integer.parseInt(arguments.get(0)));
            case "freeze-tablet" -> cluster.freezeTablet(Integer.parseInt(arguments.get(0)));
            case "thaw-tablet" -> {
                cluster.thawTablet(Integer.parseInt(arguments.get(0)));
                return;
            }
            case "settle" -> LOG.debug("Waiting for the cluster to settle");
            default -> throw new IllegalArgumentException("Unknown command " + change);
        }
        if (client != null) {
            client.closeInBackground();
            client = null;
        }
        cluster.awaitSettled();
    }

    private List<String> runOnTable(String command, LiveTable table, List<String> arguments) throws Exception {
        switch (command) {
            case "log-ends" -> {
                return words(table, table.logEnds());
            }
            case "leaders" -> {
                return words(table, leaders(table));
            }
            case "tier" -> tiering(table).tierLog(table.logEnds());
            case "tier-up-to" -> tiering(table).tierLog(offsets(table, arguments));
            case "tier-kv-snapshot" -> tiering(table).tierKvSnapshots();
            case "compact" -> lake.upkeep().compact(table.path());
            case "compact-readable" -> tiering(table).publish(lake.upkeep().compact(table.path()));
            case "expire" -> lake.upkeep().expireSnapshots(table.path(), Integer.parseInt(arguments.get(0)));
            case "force-property" ->
                NewerFeatures.setProperty(cluster.coordinator(), table.path(), arguments.get(0), arguments.get(1));
            case "force-partition" ->
                NewerFeatures.createPartition(cluster.coordinator(), table.info(), arguments.get(0));
            case "kv-snapshot" -> snapshotKv(table);
            case "offload-log" -> run(TabletNode.Chore.OFFLOAD_LOG, table);
            default -> throw new IllegalArgumentException("Unknown command " + command);
        }
        return List.of();
    }

    private ClusterClient client() {
        if (client == null) {
            client = new ClusterClient(cluster.coordinatorPorts().internalAddress());
        }
        return client;
    }

    private Tiering tiering(LiveTable table) {
        return new Tiering(client(), table, lake);
    }

    private void snapshotKv(LiveTable table) throws Exception {
        Map<TableBucket, Long> missing = new HashMap<>(table.logEnds());
        missing.values().removeIf(end -> end == 0);
        run(TabletNode.Chore.SNAPSHOT_KV, table);
        Patience.until("a KV snapshot of " + table.path(), () -> {
            table.kvSnapshots().forEach((bucket, snapshot) -> {
                if (snapshot.logOffset() >= missing.getOrDefault(bucket, 0L)) {
                    missing.remove(bucket);
                }
            });
            return missing.isEmpty();
        });
    }

    private void run(TabletNode.Chore chore, LiveTable table) throws Exception {
        for (Map.Entry<TableBucket, Long> leader : leaders(table).entrySet()) {
            cluster.tablet(leader.getValue().intValue()).run(chore, leader.getKey());
        }
    }

    private static Map<TableBucket, Long> leaders(LiveTable table) throws Exception {
        // A server that reports a bucket's end is its leader, whatever stale metadata said before.
        table.logEnds();
        Map<TableBucket, Long> leaders = new HashMap<>();
        for (TableBucket bucket : table.buckets()) {
            leaders.put(bucket, table.onLeader(bucket, (leader, gateway) -> (long) leader));
        }
        return leaders;
    }

    private void tierEvery(long millis) {
        if (timedTiering != null) {
            timedTiering.cancel(false);
        }
        timedTiering =
                millis > 0 ? timer.scheduleWithFixedDelay(this::tierAll, millis, millis, TimeUnit.MILLISECONDS) : null;
    }

    private synchronized void tierAll() {
        if (timedTiering == null || !cluster.serves()) {
            return;
        }
        try {
            for (TableInfo table : client().lakeTables()) {
                if (isDue(table)) {
                    lastRounds.put(table.getTableId(), System.currentTimeMillis());
                    tierOrLog(table.getTablePath());
                }
            }
        } catch (Exception e) {
            LOG.warn("Cannot list the tables to tier; the next round tries again", e);
        }
    }

    /** A table that states its own freshness sits rounds out until that time has passed. */
    private boolean isDue(TableInfo table) {
        long freshness = table.getProperties()
                .getOptional(ConfigOptions.TABLE_DATALAKE_FRESHNESS)
                .map(Duration::toMillis)
                .orElse(0L);
        return System.currentTimeMillis() - lastRounds.getOrDefault(table.getTableId(), table.getCreatedTime())
                >= freshness;
    }

    private void tierOrLog(TablePath path) {
        try {
            LiveTable table = client().table(path);
            tiering(table).tierLog(table.logEnds());
        } catch (Exception e) {
            LOG.warn("Cannot tier {}; the next round tries again", path, e);
        }
    }

    private static List<String> words(LiveTable table, Map<TableBucket, Long> numbers) {
        List<String> words = new ArrayList<>();
        for (TableBucket bucket : table.buckets()) {
            words.addAll(name(table, bucket));
            words.add(String.valueOf(numbers.get(bucket)));
        }
        return words;
    }

    private static Map<TableBucket, Long> offsets(LiveTable table, List<String> words) throws Exception {
        Map<TableBucket, Long> ends = table.logEnds();
        Map<TableBucket, Long> offsets = new HashMap<>();
        for (int i = 0; i < words.size(); i += 3) {
            List<String> name = words.subList(i, i + 2);
            long offset = Long.parseLong(words.get(i + 2));
            TableBucket bucket = table.buckets().stream()
                    .filter(candidate -> name(table, candidate).equals(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(table.path() + " has no bucket " + name));
            if (offset > ends.getOrDefault(bucket, 0L)) {
                throw new IllegalArgumentException("Offset %d is past the end %d of bucket %d of %s"
                        .formatted(offset, ends.get(bucket), bucket.getBucket(), table.path()));
            }
            offsets.put(bucket, offset);
        }
        return offsets;
    }

    private static List<String> name(LiveTable table, TableBucket bucket) {
        return List.of(Objects.toString(table.partitionName(bucket), ""), String.valueOf(bucket.getBucket()));
    }
}
