package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheStats;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.management.OperatingSystemMXBean;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.storage.FileCache;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.LocalCopies;
import io.unionread.scanner.ScanMemory;
import io.unionread.scanner.SplitScanner;
import io.unionread.sql.internal.duckdb.DuckDb;
import io.unionread.sql.internal.duckdb.DuckErrors;
import io.unionread.sql.internal.indexes.Indexes;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.rewrite.Evaluator;
import io.unionread.sql.type.ArrowColumns;
import io.unionread.sql.type.SqlColumn;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the queries of one engine within one memory budget. It is thread-safe, and opens nothing until it is needed. */
public final class QueryRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QueryRunner.class);
    /** The scanner's part of the budget, for batches and caches. DuckDB has the rest. */
    private static final double SCAN_SHARE = 0.4;

    private final long scanBytes;
    private final SpillFolder spill;
    private final DuckDb duckDb;
    private final FileCache fileCache;
    private final Indexes indexes;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("unionread-scan-%d")
            .setDaemon(true)
            .build());
    private final AtomicBoolean duckDbStarted = new AtomicBoolean();

    private @Nullable ScanMemory memory;

    /** A budget of 0 means half of the machine's memory. */
    public QueryRunner(Path home, long memoryBytes, long fileCacheBytes, Indexes indexes) {
        this.indexes = indexes;
        long budget = memoryBytes > 0
                ? memoryBytes
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize()
                        / 2;
        scanBytes = (long) (budget * SCAN_SHARE);
        spill = new SpillFolder(home.toAbsolutePath().normalize().resolve("spill"));
        fileCache = new FileCache(home.toAbsolutePath().normalize().resolve("file-cache"), fileCacheBytes);
        duckDb = new DuckDb(budget - scanBytes, spill::path);
    }

    public Evaluator evaluator() {
        return new DuckEvaluator(duckDb, threads);
    }

    public Indexes indexes() {
        return indexes;
    }

    public Connector connect(String name, Catalog catalog) {
        return new Connector(name, catalog, new SplitScanner(catalog, memory()));
    }

    /** Rewrites the query, and pins and plans its tables. No row is read yet. Interrupting the thread cancels it. */
    public Execution prepare(Plan query, QuerySettings settings) {
        LocalCopies copies = new LocalCopies(fileCache, settings.fileCache());
        try {
            return new Execution(
                    PinnedQuery.of(query, settings, evaluator(), copies, this::startDuckDb),
                    duckDb,
                    indexes,
                    memory().allocator(),
                    threads);
        } catch (RuntimeException e) {
            copies.close();
            throw e;
        }
    }

    /** The ids of the query's scans that Fluss could answer by look-ups. */
    public Set<Integer> lookedUp(Plan query, QuerySettings settings) {
        return settings.rewrites() && settings.shortCircuits()
                ? PinnedQuery.lookedUp(query, settings, evaluator())
                : Set.of();
    }

    /** A name in the spill folder, for a file that the caller deletes. */
    public Path newSpillFile() {
        return spill.path().resolve("upload-" + UUID.randomUUID());
    }

    /** The columns of one of DuckDB's relations over a file. */
    public List<SqlColumn> describe(String relation, Path file) {
        try (Connection connection = duckDb.connect(List.of(requireNonNull(file.getParent())));
                Statement statement = connection.createStatement();
                ArrowReader rows =
                        (ArrowReader) ((DuckDBResultSet) statement.executeQuery("FROM " + relation + " LIMIT 0"))
                                .arrowExportStream(memory().allocator(), 1)) {
            return rows.getVectorSchemaRoot().getSchema().getFields().stream()
                    .map(ArrowColumns::column)
                    .toList();
        } catch (SQLException | IOException e) {
            throw DuckErrors.explain(e);
        }
    }

    /** Loading DuckDB takes as long as a first plan, so the two overlap. */
    private void startDuckDb() {
        if (!duckDbStarted.getAndSet(true)) {
            threads.execute(() -> {
                try {
                    duckDb.connect(List.of()).close();
                } catch (SQLException | UnionReadException e) {
                    LOG.debug("The query will report this again", e);
                }
            });
        }
    }

    public Map<String, Long> memoryBudgets() {
        return Map.of("scanner", scanBytes, "duckdb", duckDb.memoryBytes());
    }

    public Map<String, Long> memoryUsed() {
        Map<String, Long> used = new HashMap<>();
        used.put("scanner", memoryInUse().map(ScanMemory::usedBytes).orElse(0L));
        duckDb.usedBytes().ifPresent(bytes -> used.put("duckdb", bytes));
        return used;
    }

    public Map<String, CacheStats> caches() {
        return Map.of(
                "file",
                fileCache.stats(),
                "scan",
                memoryInUse().map(ScanMemory::cacheStats).orElse(new CacheStats(0, 0, 0, 0, 0, 0)));
    }

    private synchronized Optional<ScanMemory> memoryInUse() {
        return Optional.ofNullable(memory);
    }

    /** Lets the file cache finish what it can. Call it while the catalogs are still open. */
    public void stopCaching() {
        fileCache.close();
    }

    private synchronized ScanMemory memory() {
        if (memory == null) {
            memory = new ScanMemory(scanBytes, spill.path());
        }
        return memory;
    }

    /** @throws IllegalStateException if a query is still open, or has leaked a buffer */
    @Override
    public synchronized void close() {
        threads.shutdownNow();
        try (spill;
                duckDb) {
            if (memory != null) {
                memory.close();
            }
        } catch (IOException | SQLException e) {
            LOG.warn("Temporary files may be left; the next process removes them", e);
        } finally {
            memory = null;
        }
    }
}
