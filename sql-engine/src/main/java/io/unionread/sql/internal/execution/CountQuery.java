package io.unionread.sql.internal.execution;

import io.unionread.planner.LakeSplit;
import io.unionread.planner.Split;
import io.unionread.scanner.Batches;
import io.unionread.scanner.LiveRows;
import io.unionread.scanner.ScanOptions;
import io.unionread.sql.internal.execution.ShortCircuit.Selection;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** {@code COUNT(*)} of all rows of a table. */
final class CountQuery implements ShortCircuit {
    private final TableScan scan;
    private final Tasks tasks;
    private final Profile profile;
    private final ScanOptions options;
    private final BufferAllocator allocator;
    private @Nullable VectorSchemaRoot result;

    CountQuery(TableScan scan, Tasks tasks, Profile profile, ScanOptions options, BufferAllocator allocator) {
        this.scan = scan;
        this.tasks = tasks;
        this.profile = profile;
        this.options = scan.withCopies(options);
        this.allocator = allocator;
    }

    static boolean answers(Selection query) {
        return query.limit() > 0
                && query.columns().size() == 1
                && query.input() instanceof Aggregate aggregate
                && aggregate.sets().equals(List.of(List.of()))
                && aggregate.calls().values().stream()
                        .allMatch(call ->
                                call.name().equals("count") && call.arguments().isEmpty())
                && isWholeTable(Selection.of(aggregate.input()));
    }

    /** DuckDB is quicker at files that must be merged by key. */
    static boolean canCount(TableScan scan) {
        return scan.plan().splits(LakeSplit.class).stream()
                .allMatch(split -> split.merge().isByPosition());
    }

    private static boolean isWholeTable(Selection rows) {
        return rows.limit() == Long.MAX_VALUE
                && rows.input() instanceof Scan scan
                && scan.columns().isEmpty();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        if (result != null) {
            return null;
        }
        ReadPaths paths = scan.paths(0);
        List<Supplier<Long>> counts = new ArrayList<>();
        paths.plainSplits().forEach(split -> counts.add(() -> countFiles(split)));
        paths.scannerSplits().forEach(split -> counts.add(() -> countBatches(split)));
        long total =
                tasks.inParallel(counts).stream().mapToLong(Long::longValue).sum();
        BigIntVector count = new BigIntVector("c0", allocator);
        result = VectorSchemaRoot.of(count);
        count.allocateNew(1);
        count.set(0, total);
        result.setRowCount(1);
        return result;
    }

    private long countFiles(LakeSplit split) {
        List<LiveRows> files = scan.table().connector().scanner().liveRows(split, options);
        profile.addNative(files);
        return files.stream().mapToLong(LiveRows::liveCount).sum();
    }

    private long countBatches(Split split) {
        long rows = 0;
        try (Batches batches = scan.open(split, options)) {
            for (VectorSchemaRoot batch = batches.next(); batch != null; batch = batches.next()) {
                rows += batch.getRowCount();
                tasks.progress().addRows(batch.getRowCount());
                batch.close();
            }
        }
        return rows;
    }

    @Override
    public String describe() {
        return "the sum of the splits' counts";
    }

    @Override
    public void close() {
        if (result != null) {
            result.close();
        }
    }
}
