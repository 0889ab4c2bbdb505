package io.unionread.lance;

import static io.unionread.planner.spi.LakeCommit.UNKNOWN;

import com.google.common.collect.AbstractSequentialIterator;
import com.google.common.collect.Maps;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import io.unionread.planner.spi.LakeCommit;
import io.unionread.planner.spi.LakeCommit.Intake;
import io.unionread.planner.spi.LakeSource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.FragmentMetadata;
import org.lance.Tag;
import org.lance.Transaction;
import org.lance.operation.Append;

/** Finds the version of a dataset that a user names, and tells how many log records each one took in. */
record DatasetVersions(DatasetLocation location) {
    private static final String TIERING_USER = "__fluss_lake_tiering";

    /** The operations that change no row. */
    private static final Set<String> HARMLESS = Set.of("Rewrite", "ReserveFragments", "CreateIndex");

    /** To the millisecond, as {@code FOR TIME AS OF} counts. */
    static Instant time(org.lance.Version version) {
        return version.getDataTime().toInstant().truncatedTo(ChronoUnit.MILLIS);
    }

    Instant timeOf(long version) {
        return location.ask(action(), version, dataset -> time(dataset.getVersion()));
    }

    long find(Version wanted) {
        if (wanted instanceof Version.Branch || wanted instanceof Version.Incremental) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: branches and @incr are not supported on a Lance lake. Name a version, a tag or a time."
                            .formatted(location.name()));
        }
        return location.ask(action(), location.latestVersion(), latest -> {
            if (wanted instanceof Version.Snapshot numbered) {
                if (!location.versions().contains(numbered.id())) {
                    throw LakeFailures.noSnapshot(location.name(), "snapshot " + numbered.id(), times(latest));
                }
                return numbered.id();
            } else if (wanted instanceof Version.Tag tag) {
                return byTag(latest, tag.name());
            } else if (wanted instanceof Version.AtTime at) {
                return byTime(times(latest), at.time());
            }
            return latest.version();
        });
    }

    private long byTag(Dataset latest, String name) {
        Map<String, Long> tags = latest.tags().list().stream()
                .filter(tag -> tag.getBranch().isEmpty())
                .collect(Collectors.toMap(Tag::getName, Tag::getVersion));
        return Optional.ofNullable(tags.get(name))
                .orElseThrow(() -> LakeFailures.noName(location.name(), "tag", name, tags.keySet()));
    }

    private long byTime(NavigableMap<Long, Instant> times, Instant time) {
        NavigableMap<Long, Instant> earlier = Maps.filterValues(times, committed -> !committed.isAfter(time));
        // A cleanup spares tagged versions, and so leaves gaps. A lost one may have been the latest at that time.
        if (earlier.isEmpty() || (earlier.lastKey() < times.lastKey() && !times.containsKey(earlier.lastKey() + 1))) {
            throw LakeFailures.noSnapshot(location.name(), "snapshot that was the latest at " + time, times);
        }
        return earlier.lastKey();
    }

    private static NavigableMap<Long, Instant> times(Dataset latest) {
        NavigableMap<Long, Instant> times = new TreeMap<>();
        latest.listVersions().forEach(version -> times.put(version.getId(), time(version)));
        return times;
    }

    /** From this version back to the first, or to the first gap. */
    Iterator<LakeCommit> commits(long newest) {
        Set<Long> retained = location.versions();
        return new AbstractSequentialIterator<>(describe(newest, retained)) {
            @Override
            protected @Nullable LakeCommit computeNext(LakeCommit later) {
                return later.cumulative() || later.snapshotId() == 1
                        ? null
                        : describe(later.snapshotId() - 1, retained);
            }
        };
    }

    private LakeCommit describe(long version, Set<Long> retained) {
        boolean cumulative = version > 1 && !retained.contains(version - 1);
        return location.ask(action(), version, dataset -> {
            Instant time = time(dataset.getVersion());
            long records = cumulative ? UNKNOWN : tieredRecords(dataset);
            List<Intake> intake =
                    records == 0 ? List.of() : List.of(new Intake(List.of(), UNKNOWN, UNKNOWN, records, time));
            return new LakeCommit(version, time, true, cumulative, intake);
        });
    }

    private static long tieredRecords(Dataset dataset) {
        try (Transaction commit = dataset.readTransaction().orElse(null)) {
            if (commit == null) {
                return UNKNOWN;
            }
            if (!(commit.operation() instanceof Append append)) {
                return 0;
            }
            return isTiering(commit)
                    ? append.fragments().stream()
                            .mapToLong(FragmentMetadata::getPhysicalRows)
                            .sum()
                    : UNKNOWN;
        }
    }

    private String action() {
        return "read the versions of " + location.name();
    }

    /** The first version only creates the dataset. */
    LakeSource.Writers writers(@Nullable Long after, long upTo) {
        long first = Objects.requireNonNullElse(after, 1L) + 1;
        try {
            return upTo >= first - 1 && LongStream.rangeClosed(first, upTo).allMatch(this::keepsFlussRows)
                    ? LakeSource.Writers.ONLY_TIERING
                    : LakeSource.Writers.OTHERS;
        } catch (UnionReadException e) {
            if (e.kind() != ErrorKind.STALE_PLAN) {
                throw e;
            }
            return LakeSource.Writers.UNKNOWN;
        }
    }

    private boolean keepsFlussRows(long version) {
        return location.ask(action(), version, dataset -> {
            try (Transaction commit = dataset.readTransaction().orElse(null)) {
                return commit != null && (HARMLESS.contains(commit.operation().name()) || isTiering(commit));
            }
        });
    }

    private static boolean isTiering(Transaction commit) {
        return commit.transactionProperties().orElse(Map.of()).containsValue(TIERING_USER);
    }
}
