package io.unionread.planner.planning;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSortedSet;
import io.unionread.planner.BucketId;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.Partition;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LogSource;
import io.unionread.planner.spi.LogSource.LakeOffsets;
import io.unionread.planner.spi.RowTtl;
import io.unionread.planner.spi.TablePin;
import io.unionread.planner.spi.TailLimits;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pins a Fluss table once, decides between a union and a fallback, and has each request cut into splits. */
public final class Planner {
    private final LogSource log;
    private final LakeSource lake;
    private final ReadMode catalogMode;
    private final TailLimits limits;
    private final LakeWriters writers;

    /** By table, lake snapshot and live partitions. Finding it out lists the whole snapshot. */
    private final Cache<List<Object>, DroppedPartitions.Summary> dropped =
            CacheBuilder.newBuilder().maximumSize(64).build();

    public Planner(LogSource log, LakeSource lake, ReadMode catalogMode, TailLimits limits) {
        this.log = log;
        this.lake = lake;
        this.catalogMode = catalogMode;
        this.limits = limits;
        this.writers = new LakeWriters(lake);
    }

    /** Plans one statement's references to one table, in order. They all see the same rows. */
    public List<ScanPlan> plan(TableDef table, List<ScanRequest> requests) {
        return plan(table, requests, new GrowingPin());
    }

    /** The same, with the rows that earlier plans under this pin have seen. */
    public List<ScanPlan> plan(TableDef table, List<ScanRequest> requests, GrowingPin seen) {
        return plan(table, requests, null, seen);
    }

    /** Pins all of a table now, to be planned later. */
    public TablePin pin(TableDef table) {
        LakeOffsets snapshot = table.hasLake() ? readableSnapshot(table) : null;
        List<Partition> partitions = log.partitions(table);
        List<BucketId> buckets = partitions.stream()
                .flatMap(partition -> partition.buckets().stream())
                .toList();
        PinnedTable pin = PinnedTable.take(log, table, snapshot, partitions, buckets, bucket -> false);
        return new EarlyPin(
                log, lake, pin, requests -> plan(table, requests, pin, new GrowingPin()), () -> dropped(pin), writers);
    }

    private @Nullable LakeOffsets readableSnapshot(TableDef table) {
        return log.readableLakeSnapshot(table)
                .map(snapshot -> new LakeOffsets(snapshot.snapshotId(), BucketMap.copyOf(snapshot.offsets())))
                .orElse(null);
    }

    /** @param early the pin that was taken before, or null to take one */
    private List<ScanPlan> plan(
            TableDef table, List<ScanRequest> requests, @Nullable PinnedTable early, GrowingPin seen) {
        List<PendingScan> scans =
                requests.stream().map(request -> pending(table, request)).toList();
        scans.forEach(Planner::checkVersion);
        LakeOffsets snapshot =
                pinLake(table, scans, () -> early == null ? seen.lake(() -> readableSnapshot(table)) : early.lake());
        List<PendingScan> logScans =
                scans.stream().filter(scan -> scan.view() != TableView.LAKE).toList();
        List<Partition> partitions = logScans.isEmpty()
                ? List.of()
                : early == null
                        ? seen.partitions(() -> log.partitions(table))
                        : early.partitions().values().stream()
                                .sorted(Comparator.comparing(Partition::name))
                                .toList();
        Set<BucketId> buckets = logScans.stream()
                .flatMap(scan -> scan.pruner().buckets(partitions).stream())
                .collect(ImmutableSortedSet.toImmutableSortedSet(Comparator.naturalOrder()));

        List<PendingScan> merges = snapshot == null
                ? List.of()
                : scans.stream().filter(s -> s.merges() && s.past() == null).toList();
        Optional<Fallback> fallback = merges.isEmpty() ? Optional.empty() : Fallback.ofTable(table, lake);
        // KV snapshots cost the server a ZooKeeper read for each bucket, so a union asks only for those it will use.
        boolean allWhole = fallback.isPresent()
                || scans.stream().anyMatch(s -> s.view() == TableView.WHOLE && !merges.contains(s));
        Function<Predicate<BucketId>, PinnedTable> take = readWhole -> early == null
                ? seen.setBack(PinnedTable.take(log, table, snapshot, partitions, buckets, readWhole))
                : early.withKvSnapshots(log, buckets.stream().filter(readWhole).toList());
        PinnedTable pin = take.apply(
                b -> allWhole || snapshot == null || !snapshot.offsets().containsKey(b));

        if (!merges.isEmpty()) {
            fallback = decide(fallback, pin, pin, partitions, merges);
        }
        if (fallback.isPresent() && !allWhole) {
            pin = take.apply(b -> true);
        }
        PinnedTable pinned = pin;
        Fallback decided = fallback.orElse(null);
        Optional<RowTtl> ttl = table.hasPrimaryKey() ? log.rowTtl(table) : Optional.empty();
        boolean repeatsKeys = snapshot != null && scans.stream().anyMatch(PendingScan::merges) && repeatsKeys(pin);

        List<ScanPlan> plans = scans.stream()
                .map(scan -> scan.past() == null
                        ? new Splitter(
                                        log,
                                        lake,
                                        seen,
                                        pinned,
                                        partitions,
                                        scan,
                                        scan.merges() ? decided : null,
                                        repeatsKeys)
                                .plan()
                        : planPast(pinned, partitions, scan, repeatsKeys, seen))
                .map(plan -> ttl.isPresent() && plan.request().view() == TableView.WHOLE
                        ? ttl.get().apply(plan, seen.time())
                        : plan)
                .toList();
        seen.keep(pinned, scans.stream().anyMatch(PendingScan::usesLake));
        return plans;
    }

    /** The look-up that gives the same rows as the request's plan would, if there is one. */
    public Optional<KeyLookup> lookup(ScanRequest request, long limit) {
        return new Lookups(log, pending(request.table(), request), this::dropped).plan(limit);
    }

    private PendingScan pending(TableDef table, ScanRequest request) {
        return new PendingScan(
                request, request.mode() == null ? catalogMode : request.mode(), new Pruner(table, request, log));
    }

    /** Without partitions, a table whose lake diverges is not read from it at all. */
    private boolean repeatsKeys(PinnedTable pin) {
        TableDef table = pin.table();
        return !table.partitionKey().isEmpty()
                && lake.canRepeatKeys(table)
                && (lake.divergingOption(table).isPresent()
                        || (DroppedPartitions.exist(pin) && !dropped(pin).allNamed()));
    }

    private DroppedPartitions.Summary dropped(PinnedTable pin) {
        List<Object> key = List.of(
                pin.table().ref(),
                requireNonNull(pin.lake()).snapshotId(),
                Set.copyOf(pin.partitions().keySet()));
        // Not within the cache's lock, for which a cancelled query would go on waiting.
        DroppedPartitions.Summary summary = dropped.getIfPresent(key);
        if (summary == null) {
            summary = new DroppedPartitions(lake, pin).summary();
            dropped.put(key, summary);
        }
        return summary;
    }

    private ScanPlan planPast(
            PinnedTable now, List<Partition> partitions, PendingScan scan, boolean repeatsKeys, GrowingPin seen) {
        List<BucketId> buckets = scan.pruner().buckets(partitions);
        TimeTravel travel = new TimeTravel(log, now, scan, buckets);
        LakeOffsets base = scan.usesLake() && now.lake() != null ? travel.lakeBase(lake, now.lake()) : null;
        PinnedTable then = travel.pin(base);
        Fallback fallback = base == null || !scan.merges()
                ? null
                : decide(Fallback.ofTable(now.table(), lake), now, then, partitions, List.of(scan))
                        .orElse(null);
        if (base == null || fallback != null) {
            travel.checkFlussSuffices(buckets.stream()
                    .filter(bucket -> fallback == null || fallback.readsFromFluss(now.partition(bucket)))
                    .toList());
        }
        return new Splitter(log, lake, seen, then, partitions, scan, fallback, repeatsKeys).plan();
    }

    /** Falls back, for a reason in the table or in a tail, only where Fluss alone is sure to give the union's rows. */
    private Optional<Fallback> decide(
            Optional<Fallback> ofTable,
            PinnedTable now,
            PinnedTable read,
            List<Partition> partitions,
            List<PendingScan> merges) {
        Optional<Fallback> wanted = ofTable.or(() -> ofTails(read, partitions, merges));
        if (wanted.isEmpty()) {
            return wanted;
        }
        if (merges.stream().anyMatch(scan -> scan.mode() == ReadMode.REQUIRED)) {
            throw wanted.get().refusal(now.table());
        }
        Fallback limited = wanted.get()
                .keepingMerged(new DroppedPartitions(lake, now)
                        .withOlderRowsIn(requireNonNull(read.lake()).snapshotId()));
        return ofTable.or(() -> ofTails(
                        read,
                        partitions.stream().filter(limited::readsFromFluss).toList(),
                        merges))
                .map(fallback -> fallback.keepingMerged(limited.merged()));
    }

    private Optional<Fallback> ofTails(PinnedTable pin, List<Partition> partitions, List<PendingScan> merges) {
        long snapshotId = requireNonNull(pin.lake()).snapshotId();
        return merges.stream()
                .flatMap(scan -> Fallback.ofTails(pin, scan.pruner().buckets(partitions), snapshotId, limits).stream())
                .findFirst();
    }

    private static void checkVersion(PendingScan scan) {
        Version version = scan.request().version();
        boolean allowed = version instanceof Version.Current || scan.view() == TableView.LAKE || scan.past() != null;
        if (!allowed) {
            String problem = version instanceof Version.AtTime
                    ? "FOR TIME AS OF works on %1$s and on %1$s$lake. For changes, filter %1$s$changelog by _commit_timestamp."
                    : "Snapshots, tags, branches and increments exist only in the lake. Query %1$s$lake.";
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    problem.formatted(scan.request().table().name()));
        }
    }

    private @Nullable LakeOffsets pinLake(
            TableDef table, List<PendingScan> scans, Supplier<@Nullable LakeOffsets> pinned) {
        List<PendingScan> users = scans.stream().filter(PendingScan::usesLake).toList();
        if (users.isEmpty()) {
            return null;
        }
        LakeOffsets snapshot = pinned.get();
        for (PendingScan scan : users) {

            if (snapshot == null && scan.view() == TableView.LOG) {
                throw noSnapshot("Cannot read " + table.name() + "$log", "query " + table.name() + " itself");
            }
            if (snapshot == null && scan.view() == TableView.WHOLE && scan.mode() == ReadMode.REQUIRED) {
                throw noSnapshot("Cannot union-read " + table.name() + " in mode 'required'", "use mode 'auto'");
            }
        }
        return snapshot;
    }

    private static UnionReadException noSnapshot(String problem, String alternative) {
        return new UnionReadException(
                ErrorKind.UNION_READ_IMPOSSIBLE,
                "%s: it has no readable lake snapshot yet. Wait for tiering to commit one, or %s."
                        .formatted(problem, alternative));
    }
}
