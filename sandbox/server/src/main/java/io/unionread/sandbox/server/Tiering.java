package io.unionread.sandbox.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.fluss.client.metadata.LakeSnapshot;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.batch.BatchScanner;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.lake.committer.CommittedLakeSnapshot;
import org.apache.fluss.lake.committer.CommitterInitContext;
import org.apache.fluss.lake.committer.LakeCommitResult;
import org.apache.fluss.lake.committer.LakeCommitter;
import org.apache.fluss.lake.lakestorage.LakeStoragePluginSetUp;
import org.apache.fluss.lake.writer.LakeTieringFactory;
import org.apache.fluss.lake.writer.LakeWriter;
import org.apache.fluss.lake.writer.WriterInitContext;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.record.ChangeType;
import org.apache.fluss.record.GenericRecord;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.utils.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Tiering rounds with Fluss's own lake writer and committer, as its Flink job runs them, but without Flink. */
final class Tiering {
    /** Paimon's write buffer, and room to flush it. */
    private static final long HEAP_PER_WRITER = 400L << 20;

    private static final ExecutorService WRITERS = Executors.newFixedThreadPool((int) Math.max(
            1,
            Math.min(
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.getRuntime().maxMemory() / HEAP_PER_WRITER)));

    private record WriterContext(
            TablePath tablePath,
            TableBucket tableBucket,
            @Nullable String partition,
            TableInfo tableInfo) implements WriterInitContext {}

    private record CommitterContext(
            TablePath tablePath, TableInfo tableInfo, Configuration lakeTieringConfig, Configuration flussClientConfig)
            implements CommitterInitContext {}

    /** The lake files written for one bucket, which then reach up to {@code end}. */
    private record Written(TableBucket bucket, long end, long newestTimestamp, Object files) {}

    private interface RecordSource {
        void writeTo(LogReader.Sink sink) throws Exception;
    }

    private final ClusterClient client;
    private final LiveTable table;
    private final LakeTieringFactory<Object, Object> lake;

    @SuppressWarnings("unchecked") // The plugin's result types are only handed back to it.
    Tiering(ClusterClient client, LiveTable table, Lake target) {
        if (!table.info().getTableConfig().isDataLakeEnabled()) {
            throw new IllegalStateException(table.path() + " has no lake: set table.datalake.enabled");
        }
        this.client = client;
        this.table = table;
        lake = (LakeTieringFactory<Object, Object>) LakeStoragePluginSetUp.fromDataLakeFormat(target.format(), null)
                .createLakeStorage(Configuration.fromMap(target.options()))
                .createLakeTieringFactory();
    }

    /** Moves each bucket's log below the given offset into the lake. */
    void tierLog(Map<TableBucket, Long> ends) throws Exception {
        Map<TableBucket, Long> tiered = tieredOffsets();
        List<Callable<Optional<Written>>> writes = new ArrayList<>();
        ends.forEach((bucket, end) -> {
            long start = tiered.getOrDefault(bucket, 0L);
            if (start < end) {
                writes.add(() -> write(bucket, end, sink -> {
                    try (LogReader log = new LogReader(client.admin(), table, bucket)) {
                        log.read(start, end, sink);
                    }
                }));
            }
        });
        commit(writes);
    }

    /** Starts the buckets that are not in the lake yet from their KV snapshots. Such rows have no offset. */
    void tierKvSnapshots() throws Exception {
        Map<TableBucket, Long> tiered = tieredOffsets();
        List<Callable<Optional<Written>>> writes = new ArrayList<>();
        table.kvSnapshots().forEach((bucket, snapshot) -> {
            if (!tiered.containsKey(bucket)) {
                writes.add(() -> write(bucket, snapshot.logOffset(), sink -> readKv(bucket, snapshot.id(), sink)));
            }
        });
        commit(writes);
    }

    private void readKv(TableBucket bucket, long snapshot, LogReader.Sink sink) throws Exception {
        Duration wait = Duration.ofMillis(100);
        try (Table source = client.connection().getTable(table.path());
                BatchScanner scanner = source.newScan().createBatchScanner(bucket, snapshot)) {
            for (CloseableIterator<InternalRow> rows = scanner.pollBatch(wait);
                    rows != null;
                    rows = scanner.pollBatch(wait)) {
                while (rows.hasNext()) {
                    sink.accept(new GenericRecord(-1, -1, ChangeType.INSERT, rows.next()));
                }
                rows.close();
            }
        }
    }

    /** Tells Fluss to read a snapshot that holds the same rows as the last tiered one, such as its compaction. */
    void publish(OptionalLong snapshot) throws Exception {
        Optional<LakeSnapshot> latest = client.latestLakeSnapshot(table.path());
        if (snapshot.isPresent() && latest.isPresent() && latest.get().getSnapshotId() != snapshot.getAsLong()) {
            String offsets = prepare(latest.get().getTableBucketsOffset());
            register(LakeCommitResult.committedIsReadable(snapshot.getAsLong()), offsets, Map.of(), Map.of());
        }
    }

    private Map<TableBucket, Long> tieredOffsets() throws Exception {
        Optional<LakeSnapshot> latest = client.latestLakeSnapshot(table.path());
        try (LakeCommitter<Object, Object> committer = committer()) {
            // A process that ended between the two commits of a round left a snapshot that Fluss has not heard of.
            CommittedLakeSnapshot missed = committer.getMissingLakeSnapshot(
                    latest.map(LakeSnapshot::getSnapshotId).orElse(null));
            if (missed != null) {
                String offsets = missed.getSnapshotProperties()
                        .getOrDefault(LakeCommitter.FLUSS_LAKE_SNAP_BUCKET_OFFSET_PROPERTY, "");
                register(
                        LakeCommitResult.unknownReadableSnapshot(missed.getLakeSnapshotId()),
                        offsets,
                        Map.of(),
                        Map.of());
                latest = client.latestLakeSnapshot(table.path());
            }
        }
        return latest.map(LakeSnapshot::getTableBucketsOffset).orElse(Map.of());
    }

    /** Empty if there was no record, in which case the bucket's lake offset stays where it is. */
    private Optional<Written> write(TableBucket bucket, long end, RecordSource source) throws Exception {
        long none = Long.MIN_VALUE;
        long[] newest = {none};
        try (LakeWriter<Object> writer = lake.createLakeWriter(
                new WriterContext(table.path(), bucket, table.partitionName(bucket), table.info()))) {
            source.writeTo(record -> {
                writer.write(record);
                newest[0] = record.timestamp();
            });
            return newest[0] == none
                    ? Optional.empty()
                    : Optional.of(new Written(bucket, end, newest[0], writer.complete()));
        }
    }

    private void commit(List<Callable<Optional<Written>>> writes) throws Exception {
        List<Object> files = new ArrayList<>();
        Map<TableBucket, Long> ends = new HashMap<>();
        Map<TableBucket, Long> timestamps = new HashMap<>();
        for (Future<Optional<Written>> write : WRITERS.invokeAll(writes)) {
            write.get().ifPresent(written -> {
                files.add(written.files());
                ends.put(written.bucket(), written.end());
                timestamps.put(written.bucket(), written.newestTimestamp());
            });
        }
        if (files.isEmpty()) {
            return;
        }
        try (LakeCommitter<Object, Object> committer = committer()) {
            String offsets = prepare(ends);
            LakeCommitResult result = committer.commit(
                    committer.toCommittable(files),
                    Map.of(LakeCommitter.FLUSS_LAKE_SNAP_BUCKET_OFFSET_PROPERTY, offsets));
            register(result, offsets, ends, timestamps);
        }
    }

    private LakeCommitter<Object, Object> committer() throws Exception {
        return lake.createLakeCommitter(
                new CommitterContext(table.path(), table.info(), new Configuration(), client.config()));
    }

    /** Returns the path of a file with these offsets and the earlier ones of all other buckets. */
    private String prepare(Map<TableBucket, Long> ends) throws Exception {
        return client.lakeSnapshots().prepareLakeSnapshot(table.info().getTableId(), table.path(), ends);
    }

    private void register(
            LakeCommitResult result, String offsets, Map<TableBucket, Long> ends, Map<TableBucket, Long> timestamps)
            throws Exception {
        client.lakeSnapshots().commit(table.info().getTableId(), table.path(), result, offsets, ends, timestamps);
    }
}
