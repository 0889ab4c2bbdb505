package io.unionread.sql.internal.execution;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.LocalCopies;
import io.unionread.scanner.ScanOptions;
import io.unionread.sql.internal.duckdb.DuckDb;
import io.unionread.sql.internal.duckdb.StepProfile;
import io.unionread.sql.internal.execution.ShortCircuit.Selection;
import io.unionread.sql.internal.indexes.Indexes;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.rewrite.DeferBlobs;
import io.unionread.sql.internal.rewrite.Top;
import io.unionread.sql.internal.rewrite.Tops;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a planned query. One thread at a time uses it; any thread may {@link #cancel} it or ask for
 * {@link #rowsRead}. It fails only with {@link UnionReadException}.
 */
public final class Execution implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
    private static final int RESULT_BATCH_ROWS = 2048;

    /** Handing a batch to DuckDB costs as much as aggregating thousands of its rows. */
    private static final int AGGREGATED_BATCH_ROWS = 32_768;

    private final PinnedQuery plan;
    private final DuckDb duckDb;
    private final Indexes indexes;
    private final Map<Integer, Top> tops;
    private final BufferAllocator allocator;
    private final Progress progress = new Progress();
    private final Tasks tasks;
    private final Profile profile;
    private final boolean aggregates;
    private final @Nullable ShortCircuit shortCircuit;
    private volatile @Nullable DuckDBConnection connection;
    private @Nullable Inputs inputs;
    private @Nullable ArrowReader result;
    private boolean timesSteps;

    Execution(PinnedQuery plan, DuckDb duckDb, Indexes indexes, BufferAllocator allocator, Executor executor) {
        this.indexes = indexes;
        this.tops = Tops.in(plan.query().root());
        this.plan = plan;
        this.duckDb = duckDb;
        this.allocator = allocator;
        this.tasks = new Tasks(executor, progress);
        this.profile = new Profile(plan);
        this.aggregates = plan.query().root().has(Relation.Aggregate.class);
        this.shortCircuit = shortCircuit();
    }

    private @Nullable ShortCircuit shortCircuit() {
        if (!plan.settings().shortCircuits()
                || plan.scans().size() != 1
                || plan.pinned().isEmpty()) {
            return null;
        }
        TableScan scan = plan.pinned().values().iterator().next();
        Selection query = Selection.of(plan.query().root());
        if (PointQuery.answers(query, scan)) {
            return new PointQuery(query, scan, options());
        }
        return CountQuery.answers(query) && CountQuery.canCount(scan)
                ? new CountQuery(scan, tasks, profile, options(), allocator)
                : null;
    }

    /** Sends the requests that the query is sure to need, and waits for their answers. Interrupting the thread cancels it. */
    public void fetchAhead() {
        long start = System.nanoTime();
        plan.pinned().values().forEach(scan -> scan.prepareTails(options()));
        if (shortCircuit != null) {
            shortCircuit.fetchAhead();
        }
        profile.addBinding(System.nanoTime() - start);
    }

    /** The next batch of the result, or null after the last. It is valid until the next call. The first starts the query. */
    public @Nullable VectorSchemaRoot next() {
        try {
            String sql = result == null && shortCircuit == null ? bind(Set.of()) : "";
            long start = System.nanoTime();
            VectorSchemaRoot batch = shortCircuit == null ? nextOfDuckDb(sql) : shortCircuit.next();

            profile.addRunning(System.nanoTime() - start, batch == null ? 0 : batch.getRowCount());
            progress.check();
            return batch;
        } catch (SQLException | IOException | RuntimeException e) {
            throw progress.fail(e);
        }
    }

    /** The statement and its result set are closed with the connection. */
    private @Nullable VectorSchemaRoot nextOfDuckDb(String sql) throws SQLException, IOException {
        if (result == null) {
            ResultSet rows = requireNonNull(connection).createStatement().executeQuery(sql);
            result = (ArrowReader) ((DuckDBResultSet) rows).arrowExportStream(allocator, RESULT_BATCH_ROWS);
        }
        return result.loadNextBatch() ? result.getVectorSchemaRoot() : null;
    }

    /** Runs the query into one file for {@link Source#parquet}, and returns its number of rows. */
    public long writeParquet(Path file) {
        try {
            String sql =
                    ParquetFiles.copy(bind(Set.of(folderOf(file))), plan.query().columns(), file);
            long start = System.nanoTime();
            try (Statement statement = requireNonNull(connection).createStatement()) {
                long rows = statement.executeLargeUpdate(sql);
                profile.addRunning(System.nanoTime() - start, rows);
                progress.check();
                return rows;
            }
        } catch (SQLException | RuntimeException e) {
            throw progress.fail(e);
        }
    }

    /** Builds an index from the query's only column. */
    public void build(IndexBuild build) {
        try {
            Scan scan = plan.scans().get(0);
            build.run(scan, plan.pinned().get(scan.id()), indexes, connect(Set.of()));
        } catch (SQLException | RuntimeException e) {
            throw progress.fail(e);
        }
    }

    /** Connects, resolves the dead rows of the lake files, and returns the query with its tables filled in. */
    private String bind(Set<Path> writtenFolders) throws SQLException {
        long start = System.nanoTime();
        Reading reading = connect(writtenFolders);
        Map<Integer, ScanSearch> searches = searches();
        String sql = new Binding(plan, reading, searches)
                .sql(searches.keySet().stream()
                        .map(tops::get)
                        .anyMatch(top -> top != null && !top.subqueries().isEmpty()));
        profile.addBinding(System.nanoTime() - start);
        progress.check();
        if (timesSteps) {
            StepProfile.enable(requireNonNull(connection));
        }
        return sql;
    }

    private Reading connect(Set<Path> writtenFolders) throws SQLException {
        progress.check();
        Set<Path> folders = new HashSet<>(writtenFolders);
        Map<Integer, ReadPaths> paths =
                Map.copyOf(Maps.transformValues(plan.pinned(), scan -> scan.pathsToRun(foldBytes(), cancellable())));
        paths.values().forEach(read -> folders.addAll(read.folders()));
        for (Scan scan : plan.scans()) {
            if (scan.table() instanceof ParquetFiles table) {
                table.files().forEach(file -> folders.add(folderOf(file)));
            } else if (scan.table() instanceof FileRows rows) {
                folders.add(folderOf(rows.file()));
            }
        }
        DuckDBConnection opened = duckDb.connect(folders);
        connection = opened;
        Inputs given = new Inputs(opened, allocator, tasks, duckDb.blobs());
        inputs = given;
        for (Scan scan : plan.scans()) {
            if (scan.table() instanceof CatalogTable table
                    && !table.table().lakeColumns().isEmpty()) {
                given.setBlobs(
                        DeferBlobs.handleOf(scan),
                        ranges ->
                                table.connector().scanner().blobs(table.table().ref(), ranges, cancellable()));
            }
        }
        return new Reading(
                given,
                profile,
                options(),
                plan.settings().zone(),
                paths,
                plan.scans().size() > 1);
    }

    private Map<Integer, ScanSearch> searches() {
        return plan.settings().rewrites() && shortCircuit == null
                ? ScanSearch.of(plan, tops, indexes, cancellable())
                : Map.of();
    }

    private ScanOptions options() {
        return (aggregates ? ScanOptions.defaults().withBatchSize(AGGREGATED_BATCH_ROWS) : ScanOptions.defaults())
                .withCaches(plan.settings().caches())
                .withMetrics(profile.metrics());
    }

    /** For work on the statement's own thread, which a cancel does not interrupt. */
    private ScanOptions cancellable() {
        return options().withCancellation(() -> progress.failure() != null);
    }

    /** What each table may take of DuckDB's memory to be merged there. Other queries need some too. */
    private long foldBytes() {
        return duckDb.memoryBytes() / 2 / Math.max(1, plan.pinned().size());
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    public List<String> explain(boolean verbose) {
        List<String> lines = new ArrayList<>(plan.explain(verbose, foldBytes(), searches()));
        if (shortCircuit != null) {
            lines.add("SHORT-CIRCUIT: " + shortCircuit.describe());
        }
        return lines;
    }

    /** Runs the query to its end and drops its rows. It returns the rows and time of each of DuckDB's steps. */
    public List<String> analyze() {
        timesSteps = true;
        VectorSchemaRoot batch = next();
        while (batch != null) {
            batch = next();
        }
        try {
            return shortCircuit == null ? StepProfile.lines(requireNonNull(connection)) : List.of();
        } catch (SQLException | IOException e) {
            throw progress.fail(e);
        }
    }

    /** Lines about how the query was planned, with which its profile starts. */
    public void note(List<String> lines) {
        profile.addNotes(lines);
    }

    /** Times and counters so far, as {@code Name: value}. */
    public List<String> profile() {
        return profile.lines();
    }

    public List<String> warnings() {
        return plan.warnings();
    }

    /** Whether it does no more than pass on the rows of a look-up. */
    public boolean onlyLooksUp() {
        return shortCircuit instanceof PointQuery;
    }

    /** An upper bound on the rows that the query reads. */
    public long estimatedRows() {
        return plan.estimatedRows();
    }

    /** The rows that the query has been given so far. A lake file that DuckDB reads itself counts from the start. */
    public long rowsRead() {
        return progress.rows() + profile.nativeRows();
    }

    public void cancel() {
        progress.fail(Cancellation.error());
        stop();
    }

    private synchronized void stop() {
        tasks.stop();
        DuckDBConnection open = connection;
        if (open != null) {
            try {
                DuckDb.interrupt(open);
            } catch (ReflectiveOperationException e) {
                LOG.debug("The query had ended already", e);
            }
        }
    }

    @Override
    public void close() {
        UnionReadException failure = progress.failure();
        if (failure != null && failure.kind() == ErrorKind.DATA_LOSS) {
            plan.copies().discard();
        }
        if (failure != null && failure.kind() == ErrorKind.INTERNAL) {
            duckDb.replace();
        }
        DuckDBConnection open;
        synchronized (this) {
            cancel();
            open = connection;
            connection = null;
        }
        try (LocalCopies copies = plan.copies();
                shortCircuit;
                Inputs ignored = inputs;
                open;
                ArrowReader rows = result) {
            inputs = null;
            result = null;
        } catch (SQLException | IOException e) {
            LOG.warn("A query did not close cleanly", e);
        }
    }
}
