package io.unionread.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.catalog.DorisSql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements whose only use is that the JVM loads and compiles the code of a query. They read no table's rows. */
final class WarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int ROUNDS = 30;
    private static final String QUERY = """
            SELECT concat('a', number % 3) AS k, COUNT(*), SUM(CAST(number AS DECIMAL(12, 2))), AVG(number), MAX(TABLE_NAME)
            FROM numbers('number' = '100'), internal.information_schema.tables
            WHERE number < 50 AND TABLE_SCHEMA IN ('information_schema') GROUP BY 1 ORDER BY 1 LIMIT 10""";

    private WarmUp() {}

    /** Gives up at the first failure, or when it has taken too long. */
    static void run(Session session, @Nullable String catalog) {
        CompletableFuture<Void> alarm = CompletableFuture.runAsync(
                session::cancel, CompletableFuture.delayedExecutor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
        try {
            for (int round = 0; round < ROUNDS && !alarm.isDone(); round++) {
                firstColumn(session, QUERY);
            }
            Optional<String> table = catalog == null || alarm.isDone() ? Optional.empty() : anyTable(session, catalog);
            for (int round = 0; table.isPresent() && round < ROUNDS && !alarm.isDone(); round++) {
                firstColumn(session, "EXPLAIN SELECT * FROM " + table.get());
            }
        } catch (UnionReadException e) {
            LOG.info("The warm-up has ended early", e);
        } finally {
            alarm.cancel(false);
        }
    }

    private static Optional<String> anyTable(Session session, String catalog) {
        session.switchCatalog(catalog);
        return firstColumn(session, "SHOW DATABASES").stream()
                .filter(database -> !database.equals("information_schema"))
                .map(DorisSql::name)
                .limit(3)
                .flatMap(database -> firstColumn(session, "SHOW TABLES FROM " + database).stream()
                        .map(table -> database + "." + DorisSql.name(table)))
                .findFirst();
    }

    private static List<String> firstColumn(Session session, String sql) {
        List<String> values = new ArrayList<>();
        try (Result result = session.execute(sql)) {
            while (result.rows().next()) {
                values.add(new String(requireNonNull(result.rows().text(0)), UTF_8));
            }
        }
        return values;
    }
}
