package io.unionread.bench;

import io.unionread.sandbox.SandboxDatabase;
import io.unionread.sandbox.SandboxTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A generated table, and the totals of what was written to it, which are the oracle for every answer. */
final class Orders {
    static final int BUCKETS = 16;
    /** A prime above any number of keys, so that stepping by it visits every key once, far apart. */
    private static final long STRIDE = 2_147_483_647L;

    private static final byte DELETED = -1;

    private final SandboxTable table;
    private final boolean keyed;
    private final byte[] versions;
    private final Totals totals;
    private final Totals everWritten;
    private long changes;
    private long nextId;

    private Orders(SandboxTable table, boolean keyed, int keys) {
        this.table = table;
        this.keyed = keyed;
        this.versions = new byte[keys];
        this.totals = new Totals();
        this.everWritten = new Totals();
        insert(keys);
    }

    private Orders(Orders original, Totals rows) {
        this.table = original.table;
        this.keyed = original.keyed;
        this.versions = original.versions.clone();
        this.totals = rows.copy();
        this.nextId = original.nextId;
        this.everWritten = original.everWritten.copy();
    }

    /** An oracle that stays as the table is now, for readers of a lake that later changes do not reach. */
    Orders frozen() {
        return new Orders(this, totals);
    }

    /** The same, for the aggregates of a reader that sees every row ever written, since it ignores delete files. */
    Orders frozenWithoutDeletes() {
        return new Orders(this, everWritten);
    }

    static Orders keyTable(SandboxDatabase database, String name, int keys) {
        return new Orders(
                database.table(name, Order.COLUMNS)
                        .primaryKey("id")
                        .buckets(BUCKETS)
                        .create(),
                true,
                keys);
    }

    static Orders logTable(SandboxDatabase database, String name, int rows) {
        return new Orders(
                database.table(name, Order.COLUMNS)
                        .bucketKey("id")
                        .buckets(BUCKETS)
                        .create(),
                false,
                rows);
    }

    SandboxTable table() {
        return table;
    }

    int keys() {
        return versions.length;
    }

    Totals totals() {
        return totals;
    }

    /** Changes this share of the keys, spread evenly and each for the first time: 90% updated, 5% deleted, 5% new. */
    void change(double share) {
        int count = (int) Math.round(versions.length * share);
        if (!keyed) {
            insert(count);
            return;
        }
        insert(count / 20);
        List<List<Object>> deleted = new ArrayList<>();
        for (int i = 0; i < count / 20; i++) {
            int id = retire();
            versions[id] = DELETED;
            deleted.add(List.of((long) id));
        }
        table.deleteAll(deleted);
        table.upsertAll(LongStream.range(0, count - count / 20 * 2).mapToObj(any -> {
            int id = retire();
            return written(Order.of(id, ++versions[id]));
        }));
    }

    private int retire() {
        int id = (int) (changes++ * STRIDE % versions.length);
        totals.add(Order.of(id, versions[id]), -1);
        return id;
    }

    private void insert(int count) {
        var rows = LongStream.range(nextId, nextId + count).mapToObj(id -> written(Order.of(id, 0)));
        nextId += count;
        if (keyed) {
            table.upsertAll(rows);
        } else {
            table.appendAll(rows);
        }
    }

    private List<Object> written(Order order) {
        totals.add(order, 1);
        everWritten.add(order, 1);
        return order.values();
    }

    /** Rewrites live rows from this position on, without changing any answer. */
    void touch(long position, int count) {
        table.upsertAll(LongStream.range(position, position + count)
                .mapToInt(i -> (int) (i * 7919 % versions.length))
                .filter(id -> versions[id] != DELETED)
                .mapToObj(id -> Order.of(id, versions[id]).touched().values()));
    }

    Optional<Order> find(long id) {
        int version = id < versions.length ? versions[(int) id] : 0;
        return version == DELETED || id >= nextId ? Optional.empty() : Optional.of(Order.of(id, version));
    }

    Stream<Order> all() {
        return LongStream.range(0, nextId).boxed().flatMap(id -> find(id).stream());
    }

    /** A live row near the middle. */
    Order sample() {
        int id = versions.length / 2;
        while (versions[id] == DELETED) {
            id++;
        }
        return Order.of(id, versions[id]);
    }
}
