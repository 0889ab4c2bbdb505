package io.unionread.sql.exactness;

import static java.util.Objects.requireNonNull;

import io.unionread.sandbox.Bucket;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real table that takes random steps, and plain maps of what it must then hold. A log's rows are keyed by number. */
final class ModelledTable {
    private final TableShape shape;
    private final Dice dice;
    private final Consumer<String> history;
    private final SandboxTable table;
    private final List<SampleType> types;
    private final List<List<Sample>> partitions;

    /** What Fluss holds. */
    private final Map<List<Sample>, List<Sample>> fluss = new LinkedHashMap<>();
    /** That, and the lake's rows of dropped partitions. */
    private final Map<List<Sample>, List<Sample>> union = new LinkedHashMap<>();
    /** What the lake holds. Unknown after a round that stops short of the log's end. */
    private @Nullable Map<List<Sample>, List<Sample>> lake = Map.of();

    private final Set<List<Sample>> livePartitions = new LinkedHashSet<>();
    /** The union at each instant between two steps. */
    private final NavigableMap<Long, Map<List<Sample>, List<Sample>>> past = new TreeMap<>();
    /** Partitions that have changed since the last full round of tiering, and when the first of those changes came. */
    private final Map<List<Sample>, Long> untieredSince = new HashMap<>();

    private final Sandbox sandbox;
    private final boolean production;
    private final boolean logExpires;
    private boolean hasSnapshot;
    private boolean everDropped;
    private int appended;

    /** @param production whether the table has two replicas, and a log that moves to remote storage and may expire */
    ModelledTable(TestDatabase db, TableShape shape, boolean production, Dice dice, Consumer<String> history) {
        this.shape = shape;
        this.dice = dice;
        this.history = history;
        this.sandbox = db.sandbox();
        this.production = production;
        // With deletion vectors, Fluss lets records expire that the readable snapshot does not show yet.
        logExpires = production && !shape.hasDeletionVectors() && dice.percent(50);
        Map<String, String> options = !production
                ? Map.of()
                : Map.of(
                        "table.replication.factor",
                        "2",
                        "table.log.tiered.local-segments",
                        "1",
                        "table.log.ttl",
                        logExpires ? "1 ms" : "7 d");
        history.accept(shape + " " + options);
        table = shape.create(db, options);
        types = new ArrayList<>(shape.types());
        partitions = Stream.generate(() -> shape.partitionKey().stream()
                        .map(column -> dice.pick(types.get(column).samples()))
                        .toList())
                .limit(3)
                .toList();
    }

    List<SampleType> types() {
        return types;
    }

    List<List<Sample>> inFluss() {
        return rows(fluss);
    }

    List<List<Sample>> inUnion() {
        return rows(union);
    }

    Optional<List<List<Sample>>> inLake() {
        return Optional.ofNullable(lake).filter(any -> !mayRepeatKeys()).map(this::rows);
    }

    /** Whether the lake itself may hold an older row of a key beside its newest. */
    private boolean mayRepeatKeys() {
        return shape.fallsBack() || (shape.onIceberg() && shape.keyed() && everDropped);
    }

    SandboxTable table() {
        return table;
    }

    boolean surelyHasSnapshot() {
        return hasSnapshot;
    }

    /** Whether mode {@code disabled} is sure to give {@link #inFluss}. */
    boolean flussIsWhole() {
        return shape.keyed() || !logExpires;
    }

    Set<Long> instants() {
        return past.keySet();
    }

    List<List<Sample>> inUnionAt(long instant) {
        return rows(requireNonNull(past.get(instant)));
    }

    /** Whether nothing that an earlier state needs can be gone. */
    boolean historyIsWhole() {
        return !everDropped && !logExpires;
    }

    private List<List<Sample>> rows(Map<List<Sample>, List<Sample>> state) {
        return state.values().stream().map(this::padded).toList();
    }

    private List<Sample> padded(List<Sample> cells) {
        List<Sample> all = new ArrayList<>(cells);
        all.addAll(Collections.nCopies(types.size() - cells.size(), Sample.NULL));
        return all;
    }

    /** Takes one step. Those that the table's kind does not allow are left out. */
    void step() {
        List<Runnable> steps = new ArrayList<>(Collections.nCopies(5, this::write));
        steps.addAll(List.of(this::tier, this::tier, this::tierPartly, this::tierPartly, this::compact));
        if (!shape.onIceberg()) {
            steps.add(this::addColumn);
        }
        if (shape.keyed()) {
            steps.addAll(List.of(this::delete, this::delete, this::delete, this::updateOneColumn, this::snapshotKv));
        }
        if (!shape.partitionKey().isEmpty() && !livePartitions.isEmpty() && !shape.fallsBack()) {
            steps.add(this::dropPartition);
        }
        if (production) {
            steps.addAll(List.of(this::offload, this::offload, this::offload, this::restartAServer));
        }
        dice.pick(steps).run();
        past.put(TestDatabase.mark(), new LinkedHashMap<>(union));
    }

    private void offload() {
        history.accept("offload the log");
        (shape.keyed() ? table.kvSnapshot() : table).offloadLog();
    }

    private void restartAServer() {
        int server = dice.between(0, 1);
        history.accept("restart tablet server " + server);
        sandbox.restartTabletServer(server);
        table.logEnds();
    }

    void write() {
        List<List<Sample>> rows =
                Stream.generate(this::drawRow).limit(dice.pick(1, 3, 10, 40)).toList();
        history.accept("write "
                + rows.stream()
                        .map(cells -> shape.keyed() ? key(cells) : partition(cells))
                        .toList());
        if (shape.keyed()) {
            table.upsertAll(rows.stream().map(Sample::values));
        } else {
            table.appendAll(rows.stream().map(Sample::values));
        }
        rows.forEach(this::put);
    }

    private void put(List<Sample> cells) {
        List<Sample> key = shape.keyed() ? key(cells) : List.of(Sample.number("" + appended++));
        fluss.put(key, cells);
        union.put(key, cells);
        touch(partition(cells));
    }

    private void touch(List<Sample> partition) {
        livePartitions.add(partition);
        untieredSince.putIfAbsent(partition, past.isEmpty() ? 0 : past.lastKey() + 1);
    }

    /** Often a row for a key that is there already. */
    private List<Sample> drawRow() {
        List<Sample> cells = new ArrayList<>();
        types.forEach(type -> cells.add(dice.pick(type.samples())));
        for (int column = 0; column < cells.size(); column++) {
            if (shape.isNullable(column) && dice.percent(15)) {
                cells.set(column, Sample.NULL);
            }
        }
        assign(cells, shape.partitionKey(), dice.pick(partitions));
        if (shape.keyed() && !union.isEmpty() && dice.percent(40)) {
            assign(cells, shape.primaryKey(), dice.pick(union.keySet()));
        }
        return cells;
    }

    private void delete() {
        // For a key that it lacks Fluss 0.9.1 logs an empty batch, and cannot restart on a segment that has no other.
        List<List<Sample>> rows = Stream.generate(this::drawRow)
                .limit(dice.pick(1, 3, 15))
                .filter(cells -> !production || fluss.containsKey(key(cells)))
                .toList();
        history.accept("delete " + rows.stream().map(this::key).toList());
        table.deleteAll(rows.stream().map(this::key).map(Sample::values));
        for (List<Sample> cells : rows) {
            touch(partition(cells));
            // Fluss logs nothing for a key that it lacks, so a lake row of a dropped partition stays.
            if (fluss.remove(key(cells)) != null) {
                union.remove(key(cells));
            }
        }
    }

    private void updateOneColumn() {
        List<Sample> drawn = drawRow();
        List<Integer> columns = new ArrayList<>(shape.primaryKey());
        columns.add(dice.pick(IntStream.range(0, types.size())
                .filter(c -> !columns.contains(c))
                .boxed()
                .toList()));
        history.accept("update " + columns + " to " + select(drawn, columns));
        table.update(
                List.of(TableShape.names(columns)),
                Sample.values(select(drawn, columns)).toArray());
        List<Sample> cells = padded(fluss.getOrDefault(key(drawn), List.of()));
        assign(cells, columns, select(drawn, columns));
        put(cells);
    }

    private void tier() {
        history.accept("tier");
        if (shape.hasDeletionVectors()) {
            table.tierAndCompact();
        } else {
            table.tier();
        }
        lake = new LinkedHashMap<>(union);
        untieredSince.clear();
        hasSnapshot |= !union.isEmpty();
    }

    private void tierPartly() {
        Dice own = dice.fork();
        Map<Bucket, Long> offsets = new LinkedHashMap<>();
        table.logEnds().entrySet().stream()
                .sorted(Comparator.comparing(end -> end.getKey().toString()))
                .forEach(end -> offsets.put(end.getKey(), Math.max(0, end.getValue() - own.pick(0, 1, 2, 3, 5, 10))));
        history.accept("tier up to " + offsets);
        table.tierUpTo(offsets);
        lake = null;
    }

    private void compact() {
        if (mayRepeatKeys()) {
            // It would hide which row is newer, and reads would be refused.
            return;
        }
        history.accept("compact");
        table.compact();
        if (dice.percent(50)) {
            tier();
            history.accept("compact and expire");
            table.tierAndCompact().expireLakeSnapshots();
        }
    }

    private void snapshotKv() {
        // Started from a KV snapshot, a partition that was created again would not delete its namesake's rows.
        if (!everDropped && dice.percent(50)) {
            history.accept("tier from a KV snapshot");
            table.tierFromKvSnapshot();
            lake = null;
        } else {
            history.accept("KV snapshot");
            table.kvSnapshot();
        }
    }

    private void addColumn() {
        SampleType type = shape.drawAddedType(dice);
        history.accept("add column " + type);
        table.addColumn("c" + types.size() + " " + type);
        types.add(type);
    }

    private void dropPartition() {
        if (lake == null) {
            tier();
        }
        List<Sample> dropped = dice.pick(livePartitions);
        history.accept("drop partition " + dropped);
        table.dropPartition(Sample.values(dropped).toArray());
        livePartitions.remove(dropped);
        everDropped = true;
        // What was never tiered is dropped from the past too.
        past.tailMap(untieredSince.getOrDefault(dropped, Long.MAX_VALUE), true).clear();
        fluss.values().removeIf(cells -> partition(cells).equals(dropped));
        union.values().removeIf(cells -> partition(cells).equals(dropped));
        requireNonNull(lake).forEach((key, cells) -> {
            if (partition(cells).equals(dropped)) {
                union.put(key, cells);
            }
        });
    }

    private List<Sample> key(List<Sample> cells) {
        return select(cells, shape.primaryKey());
    }

    private List<Sample> partition(List<Sample> cells) {
        return select(cells, shape.partitionKey());
    }

    static List<Sample> select(List<Sample> cells, List<Integer> columns) {
        return columns.stream().map(cells::get).toList();
    }

    private static void assign(List<Sample> cells, List<Integer> columns, List<Sample> values) {
        for (int i = 0; i < columns.size(); i++) {
            cells.set(columns.get(i), values.get(i));
        }
    }
}
