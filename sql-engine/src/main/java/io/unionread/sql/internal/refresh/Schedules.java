package io.unionread.sql.internal.refresh;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.unionread.sql.internal.catalog.DorisSql;
import io.unionread.sql.internal.session.RunningStatement;
import io.unionread.sql.internal.tables.RefreshTask;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.TableStore;
import io.unionread.sql.internal.tables.ViewOptions;
import io.unionread.sql.internal.tables.ViewOptions.Cause;
import io.unionread.sql.internal.tables.ViewOptions.Trigger;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refreshes the views that ask for it by a schedule, or whenever their tables have changed. */
public final class Schedules implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(10);

    /** Under constant writes, a view that follows them rests this many times as long as it works. */
    private static final int REST = 4;

    private final TableStore store;
    private final Refresher refresher;
    private final InstantSource clock;
    private final BiConsumer<String, Consumer<RunningStatement>> statements;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final ThreadFactory threads = new ThreadFactoryBuilder()
            .setNameFormat("unionread-refresh-%d")
            .setDaemon(true)
            .build();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, threads);
    private final ExecutorService workers = Executors.newCachedThreadPool(threads);

    /** @param statements runs work as a statement with this text, which SHOW PROCESSLIST shows and KILL ends */
    public Schedules(
            TableStore store,
            Refresher refresher,
            InstantSource clock,
            BiConsumer<String, Consumer<RunningStatement>> statements) {
        this.store = store;
        this.refresher = refresher;
        this.clock = clock;
        this.statements = statements;
    }

    public void start() {
        timer.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            for (StoredTable view : store.read().materializedViews()) {
                if (isDue(view, clock.millis()) && busy.add(view.id())) {
                    workers.execute(() -> refresh(view));
                }
            }
        } catch (RuntimeException e) {
            LOG.debug("The statements that need the manifest report this", e);
        }
    }

    /** It goes by the last task in the manifest, so a restart or a second server does not repeat one. */
    static boolean isDue(StoredTable view, long now) {
        ViewOptions options = view.materialized().options();
        Trigger trigger = options.trigger();
        Optional<RefreshTask> last = view.materialized().lastTask();
        if (options.paused() || trigger.cause() == Cause.MANUAL) {
            return false;
        } else if (trigger.cause() == Cause.COMMIT) {
            return last.map(task -> now - task.finishMillis()
                            >= (task.outcome().succeeded()
                                    ? REST * (task.finishMillis() - task.startMillis())
                                    : AFTER_A_FAILURE.toMillis()))
                    .orElse(true);
        }
        long start = Objects.requireNonNullElse(trigger.startsMillis(), view.createdMillis());
        long latestSlot = now - Math.floorMod(now - start, trigger.interval().toMillis());
        return now >= start && latestSlot > last.map(RefreshTask::startMillis).orElse(view.createdMillis());
    }

    private void refresh(StoredTable seen) {
        try {
            StoredTable view = store.read().current(seen);
            ViewOptions options = view.materialized().options();
            String sql = "REFRESH MATERIALIZED VIEW %s.%s %s"
                    .formatted(
                            DorisSql.name(view.name().database()),
                            DorisSql.name(view.name().table()),
                            options.method().words());
            statements.accept(sql, statement -> {
                if (isDue(view, clock.millis())
                        && (options.trigger().cause() != Cause.COMMIT || refresher.isBehind(statement, view))) {
                    refresher.refresh(
                            statement, view, options.method(), options.trigger().cause());
                }
            });
        } catch (RuntimeException e) {
            LOG.debug("The view's tasks show this", e);
        } finally {
            busy.remove(seen.id());
        }
    }

    /** It starts no more refreshes. Those that run end with their sessions. */
    @Override
    public void close() {
        timer.shutdown();
        workers.shutdown();
    }
}
