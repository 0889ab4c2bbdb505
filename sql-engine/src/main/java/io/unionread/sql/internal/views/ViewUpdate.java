package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.ChangesUnknown;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.tables.Layers;
import io.unionread.sql.internal.tables.RefreshTask.Outcome;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import io.unionread.sql.internal.tables.ViewOptions.Method;
import io.unionread.sql.internal.tables.ViewState;
import io.unionread.sql.internal.tables.ViewState.Position;
import io.unionread.sql.type.SqlType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One attempt to bring the files of a materialised view up to date. It writes new ones, and commits nothing. */
public final class ViewUpdate {
    /** @param read what it read of the tables */
    public record Result(ViewState state, Outcome outcome, String reason, String read, long rowsWritten) {}

    private final MaterializedView view;
    private final ViewContext context;
    private final @Nullable ViewState earlier;
    private final long pinnedMillis;
    private long rowsWritten;

    /**
     * @param earlier null if it has no rows to go on from
     * @param now a moment before any of its tables was pinned
     */
    public ViewUpdate(MaterializedView view, ViewContext context, @Nullable ViewState earlier, Instant now) {
        this.view = view;
        this.context = context;
        this.earlier = earlier;
        this.pinnedMillis = now.toEpochMilli();
    }

    /** @throws ChangesUnknown if the method allows only the changes, and they will not do */
    public Result run(Method method) {
        List<Position> positions = context.host().interruptibly(() -> view.positions(earlier));
        if (earlier == null || method == Method.COMPLETE) {
            return complete(positions, earlier == null ? "it had no stored rows" : "it was asked to");
        }
        try {
            Backlog backlog = context.host().interruptibly(() -> view.backlog(requireNonNull(earlier)));
            if (backlog.count() == 0) {
                return new Result(
                        new ViewState(pinnedMillis, positions, earlier.parts()),
                        Outcome.NOT_REFRESH,
                        "its tables have not changed",
                        "",
                        0);
            }
            Deltas deltas = view.deltas(earlier, backlog);
            if (method == Method.AUTO && backlog.count() > rowsOfTables()) {
                return complete(positions, "the changes outnumbered the rows");
            }
            return incremental(positions, earlier, backlog, deltas);
        } catch (ChangesUnknown e) {
            if (method == Method.INCREMENTAL) {
                throw e;
            }
            return complete(positions, requireNonNull(e.getMessage()));
        }
    }

    private long rowsOfTables() {
        return context.host().interruptibly(() -> context.host().rowsToRead(context.finish(view.query())));
    }

    private Result complete(List<Position> positions, String reason) {
        Map<String, ViewState.Part> parts = new LinkedHashMap<>();
        for (Part part : view.allParts()) {
            if (!parts.containsKey(part.digest())) {
                DataFile file = write(part.whole());
                parts.put(
                        part.digest(),
                        new ViewState.Part(part.digest(), false, file.rows() == 0 ? List.of() : List.of(file)));
            }
        }
        return new Result(
                new ViewState(pinnedMillis, positions, List.copyOf(parts.values())),
                Outcome.COMPLETE,
                reason,
                "all of " + String.join(", ", view.tables()),
                rowsWritten);
    }

    private Result incremental(List<Position> positions, ViewState state, Backlog backlog, Deltas deltas) {
        Map<String, ViewState.Part> parts = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>(List.of("the changes were known"));
        try {
            for (Part part : view.allParts()) {
                if (!parts.containsKey(part.digest())
                        && state.part(part.digest()).isPresent()) {
                    parts.put(part.digest(), updated(part, state, deltas, notes));
                }
            }
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.DATA_LOSS || e.kind() == ErrorKind.UNSUPPORTED) {
                throw new ChangesUnknown("its changes or stored rows could not be read (" + e.getMessage() + ")");
            } else if (e.kind() != ErrorKind.EXECUTION) {
                throw e;
            }
            // An expression can fail on a row that is no longer there.
            return complete(positions, "an expression failed on a changed row");
        }
        return new Result(
                new ViewState(pinnedMillis, positions, List.copyOf(parts.values())),
                Outcome.INCREMENTAL,
                String.join("; ", notes),
                backlog.toString(),
                rowsWritten);
    }

    private ViewState.Part updated(Part part, ViewState state, Deltas deltas, List<String> notes) {
        ViewState.Part before = state.part(part.digest()).orElseThrow();
        Relation changes = part.changes(view.stored(part, state), deltas);
        if (changes == null) {
            return before;
        }
        DataFile layer = write(changes);
        Relation written = view.stored(part, List.of(layer), false).scan();
        long negative = part instanceof KeyedPart || layer.rows() == 0
                ? 0
                : count(PlanBuilder.where(written, part.count, Operator.LESS));
        if (negative > 0 && part instanceof GroupsPart groups) {
            notes.add("groups that were computed afresh, since a removed value may have mattered: " + negative);
            layer = write(groups.recomputed(written));
        }
        boolean removals = before.removals() || (negative > 0 && part instanceof BagPart);
        List<DataFile> files = Layers.adding(before.files(), layer, (top, all) -> {
            StoredPart merged = view.stored(part, top, removals);
            return write(all ? part.live(merged) : merged.scan());
        });
        return new ViewState.Part(part.digest(), removals && files.size() > 1, files);
    }

    private DataFile write(Relation rows) {
        DataFile file = context.host().write(context.finish(rows));
        rowsWritten += file.rows();
        return file;
    }

    private long count(Relation rows) {
        Symbol count = context.plans().symbol("rows", SqlType.BIGINT);
        return context.host()
                .number(context.finish(new Aggregate(
                        rows, List.of(List.of()), Map.of(count, PlanBuilder.aggregate("count", SqlType.BIGINT)))));
    }
}
