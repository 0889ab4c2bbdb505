package io.unionread.sql.faults;

import static io.unionread.planner.ErrorKind.CANCELLED;
import static io.unionread.planner.ErrorKind.UNAVAILABLE;
import static io.unionread.sql.faults.Orders.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.Bucket;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxDatabase;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Servers of a cluster with two tablet servers are killed or stopped. Every test brings them back. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServerFaultsTest {
    private static final String SHORT = "3s";

    private final Set<Thread> earlierThreads = Thread.getAllStackTraces().keySet();
    private final Sandbox sandbox =
            TestDatabase.ownSandbox().tabletServers(2).forkTabletServers().start();
    private final SandboxDatabase shop = sandbox.database("shop");
    private final SandboxTable single = LongRead.table(shop, "single", 1);

    @AfterAll
    void closedEnginesLeaveNoThread() {
        sandbox.close();
        Eventually.noThreadsBut(earlierThreads);
    }

    @Test
    void readsWaitForAKilledServerUntilTheirTimeoutOrACancel() {
        int server = single.leader(Bucket.of(0));
        String count = "SELECT count(DISTINCT id) FROM " + single;
        try (WatchedEngine engine = new WatchedEngine(sandbox)) {
            String patient = engine.catalog("4min");
            List<LongRead> waiting = start(engine.paths(patient), single);
            List<TestSession> toCancel = engine.paths(patient);
            List<LongRead> cancelled = start(toCancel, single);
            List<TestSession> hasty = engine.paths(engine.catalog(SHORT));
            List<LongRead> failing = whenAnswered(() -> start(hasty, single));

            sandbox.killTabletServer(server);
            List<CompletableFuture<Integer>> resumed;
            List<CompletableFuture<String>> planned;
            try {
                for (UnionReadException failure : atOnce(failing, LongRead::failure)) {
                    assertError(failure, UNAVAILABLE, "shop.single", WatchedEngine.TIMEOUT);
                }
                for (UnionReadException failure : atOnce(hasty, path -> path.failure(count))) {
                    assertError(failure, UNAVAILABLE, "shop.single", WatchedEngine.TIMEOUT);
                }
                for (int i = 0; i < toCancel.size(); i++) {
                    TestSession path = toCancel.get(i);
                    cancelInside("LogRpc.await", path, cancelled.get(i)::failure);
                    cancelInside("OffsetRequest.send", path, () -> path.failure(count));
                }
                resumed = inBackground(waiting, LongRead::finish);
                planned = inBackground(toCancel, path -> path.row(count));
            } finally {
                sandbox.startTabletServer(server);
            }

            assertThat(resumed).map(CompletableFuture::join).containsOnly(LongRead.ROWS);
            assertThat(planned).map(CompletableFuture::join).containsOnly(String.valueOf(LongRead.ROWS));
            hasty.forEach(
                    path -> assertThat(whenAnswered(() -> path.row(count))).isEqualTo("" + LongRead.ROWS));
        }
    }

    @Test
    void readsFollowTheLeaderToAnotherServer() {
        SandboxTable mirrored = LongRead.table(shop, "mirrored", 2);
        Orders orders = Orders.create(shop, "mirrored_orders", 2);
        int leader = mirrored.leader(Bucket.of(0));
        try (WatchedEngine engine = new WatchedEngine(sandbox)) {
            String catalog = engine.catalog("4min");
            List<TestSession> paths = engine.paths(catalog);
            orders.assertReadable(paths);
            List<LongRead> reads = start(paths, mirrored);

            sandbox.killTabletServer(leader);
            try {
                assertThat(atOnce(reads, LongRead::finish)).containsOnly(LongRead.ROWS);
                assertThat(mirrored.leader(Bucket.of(0))).isEqualTo(1 - leader);
                orders.assertReadable(paths);
            } finally {
                sandbox.startTabletServer(leader);
                single.logEnds();
            }
        }
    }

    @Test
    void aFormerLeaderThatIsBackAsAFollowerIsNotBelieved() {
        SandboxTable events = mirrored("returning");
        int leader = events.leader(Bucket.of(0));
        try (WatchedEngine engine = new WatchedEngine(sandbox)) {
            // A connection for each path, so that neither learns of the new leader from the other.
            List<TestSession> paths =
                    List.of(engine.paths().get(0), engine.paths().get(1));
            assertCount(paths, events, 100);

            sandbox.stopTabletServer(leader);
            try {
                append(events, 59_900);
            } finally {
                sandbox.startTabletServer(leader);
            }
            assertCount(paths, events, 60_000);
            single.logEnds();
        }
    }

    @Test
    void aFrozenServerIsLeftBehindAndNotBelievedWhenItWakes() {
        SandboxTable events = mirrored("frozen");
        int frozen = events.leader(Bucket.of(0));
        SandboxTable unreplicated = Stream.iterate(0, i -> i + 1)
                .map(i -> append(shop.table("alone_" + i, "id INT").create(), 100))
                .filter(table -> table.leader(Bucket.of(0)) == frozen)
                .findFirst()
                .orElseThrow();
        SandboxTable orders = Stream.iterate(0, i -> i + 1)
                .map(i -> shop.table("keyed_" + i, "id INT, status STRING")
                        .primaryKey("id")
                        .property("table.replication.factor", "2")
                        .create()
                        .upsert(1, "Shipped"))
                .filter(table -> table.leader(Bucket.of(0)) == frozen)
                .findFirst()
                .orElseThrow();
        String lookup = "SELECT status FROM " + orders + " WHERE id = 1";
        try (WatchedEngine engine = new WatchedEngine(sandbox)) {
            TestSession byKey = engine.paths().get(0);
            assertThat(byKey.text("EXPLAIN " + lookup)).contains("LOOKUP");
            assertThat(byKey.row(lookup)).isEqualTo("Shipped");
            List<TestSession> paths = engine.paths();
            List<TestSession> idle = engine.paths();
            TestSession hasty = engine.paths(engine.catalog(SHORT)).get(0);
            assertCount(paths, events, 100);
            assertCount(idle, events, 100);
            whenAnswered(() -> hasty.row("SELECT count(*) FROM " + unreplicated));

            sandbox.freezeTabletServer(frozen);
            try {
                append(events, 50);
                orders.upsert(1, "Returned");
                for (int i = 0; i < 5; i++) {
                    assertCount(paths, events, 150);
                }
                UnionReadException failure = hasty.failure("SELECT count(*) FROM " + unreplicated);
                assertError(failure, UNAVAILABLE, "shop.alone_");
                assertThat(failure).hasMessageNotContaining(sandbox.bootstrap());
            } finally {
                sandbox.thawTabletServer(frozen, () -> {
                    CompletableFuture<String> status = Eventually.gives(() -> byKey.row(lookup));
                    assertCount(idle, events, 150);
                    assertThat(status.join()).isEqualTo("Returned");
                });
            }
            assertCount(paths, unreplicated, 100);
            single.logEnds();
        }
    }

    private SandboxTable mirrored(String name) {
        return append(
                shop.table(name, "id INT")
                        .property("table.replication.factor", "2")
                        .create(),
                100);
    }

    private static SandboxTable append(SandboxTable table, int rows) {
        return table.appendAll(IntStream.range(0, rows).mapToObj(List::of));
    }

    private static void assertCount(List<TestSession> paths, SandboxTable table, int rows) {
        paths.forEach(
                path -> assertThat(path.row("SELECT count(id) FROM " + table)).isEqualTo("" + rows));
    }

    @Test
    void withoutTheCoordinatorOnlyKvSnapshotsAndNewConnectionsFail() {
        Orders orders = Orders.create(shop, "orders", 1);
        String log = "SELECT /*+ SET_VAR(fluss_union_read_mode='disabled') */ count(DISTINCT id) FROM " + single;
        try (WatchedEngine engine = new WatchedEngine(sandbox)) {
            String patient = engine.catalog("30s");
            List<LongRead> running = start(engine.paths(patient), single);
            List<TestSession> paths = engine.paths(patient);
            List<TestSession> hasty = engine.paths(engine.catalog(SHORT));
            whenAnswered(() -> hasty.get(0).rows(orders.union()));
            List<TestSession> unconnected = engine.paths();

            sandbox.stopCoordinator();
            try {
                assertThat(atOnce(running, LongRead::finish)).containsOnly(LongRead.ROWS);
                for (TestSession path : paths) {
                    assertThat(path.row(log)).isEqualTo(String.valueOf(LongRead.ROWS));
                    assertThat(path.rows(orders.union())).isEqualTo(Orders.ROWS);
                    cancelInside("SnapshotDownload.lease", path, () -> path.failure(orders.fromKvSnapshot()));
                }
                for (UnionReadException failure : atOnce(hasty, path -> path.failure(orders.fromKvSnapshot()))) {
                    assertError(failure, UNAVAILABLE, "shop.orders", WatchedEngine.TIMEOUT);
                }
                unconnected.get(0).assertFails(log, UNAVAILABLE, "Cannot connect to Fluss at " + sandbox.bootstrap());
            } finally {
                sandbox.startCoordinator();
            }

            orders.assertReadable(paths);
            orders.assertReadable(unconnected);
        }
    }

    private static List<LongRead> start(List<TestSession> paths, SandboxTable table) {
        return paths.stream().map(path -> new LongRead(path, table)).toList();
    }

    private static void cancelInside(String code, TestSession path, Supplier<UnionReadException> query) {
        CompletableFuture<UnionReadException> failure = Eventually.gives(query);
        Eventually.holds(
                "a thread inside " + code,
                () -> failure.isDone() || !Eventually.threadsIn(code).isEmpty());
        path.session().cancel();
        assertError(failure.join(), CANCELLED, "cancelled");
    }

    /** On a busy machine even a healthy server can miss the short timeout. */
    private static <T> T whenAnswered(Supplier<T> query) {
        for (int attempt = 1; ; attempt++) {
            try {
                return query.get();
            } catch (UnionReadException e) {
                if (e.kind() != UNAVAILABLE || attempt == 10) {
                    throw e;
                }
            }
        }
    }

    private static <A, R> List<CompletableFuture<R>> inBackground(List<A> items, Function<A, R> work) {
        return items.stream()
                .map(item -> Eventually.gives(() -> work.apply(item)))
                .toList();
    }

    private static <A, R> List<R> atOnce(List<A> items, Function<A, R> work) {
        return inBackground(items, work).stream().map(CompletableFuture::join).toList();
    }
}
