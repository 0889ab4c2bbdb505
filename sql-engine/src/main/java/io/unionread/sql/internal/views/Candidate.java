package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.ChangesUnknown;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.meaning.Misfit;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.TableStore;
import io.unionread.sql.internal.tables.ViewState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One materialised view, as one query may use it. It is analysed, and its tables are pinned, only once that is needed. */
final class Candidate {
    static final String LOOK_UP = "a look-up is quicker";

    private record Freshness(ViewState state, @Nullable Backlog backlog) {}

    private final StoredTable table;
    private final ViewContext context;
    private final TableStore.Lease lease;
    private final Instant now;
    private @Nullable MaterializedView view;
    private @Nullable Freshness freshness;
    private boolean unusable;
    private @Nullable String use;
    private @Nullable String misfit;

    Candidate(StoredTable table, ViewContext context, TableStore.Lease lease, Instant now) {
        this.table = table;
        this.context = context;
        this.lease = lease;
        this.now = now;
    }

    /** For a query that has named the view, and so has analysed it already. */
    void knowQuery(Relation query) {
        if (view == null) {
            view = new MaterializedView(query, context);
        }
    }

    void ruleOut(String reason) {
        unusable = true;
        misfit = reason;
    }

    /**
     * The node's rows from the view, or null.
     *
     * @param lookedUp tells whether Fluss would answer the node by a look-up
     */
    @Nullable
    Relation answer(Relation node, Set<Symbol> needed, Meanings meanings, BooleanSupplier lookedUp) {
        try {
            for (Part part : unusable ? List.<Part>of() : view().parts()) {
                Relation rows = answer(part, node, needed, meanings, lookedUp);
                if (rows != null) {
                    return rows;
                }
            }
        } catch (ChangesUnknown e) {
            ruleOut(requireNonNull(e.getMessage()));
        } catch (UnionReadException e) {
            if (e.kind() == ErrorKind.CANCELLED) {
                throw e;
            }
            ruleOut(requireNonNull(e.getMessage()));
        }
        return null;
    }

    private @Nullable Relation answer(
            Part part, Relation node, Set<Symbol> needed, Meanings meanings, BooleanSupplier lookedUp) {
        try {
            Fit fit = part.fit(node, needed, meanings);
            if (fit == null) {
                return null;
            } else if (part instanceof KeyedPart && lookedUp.getAsBoolean()) {
                throw new Misfit(LOOK_UP);
            }
            Freshness known = freshness();
            Backlog backlog = known.backlog();
            Deltas deltas = backlog == null ? Deltas.none(context.plans()) : view().deltas(known.state(), backlog);
            if (backlog != null && (backlog.count() > 0 || view().requiresUnion())) {
                long rows = context.host().rowsToRead(context.finish(node));
                if (backlog.count() > rows) {
                    throw new Misfit("its %d changes outnumber the %d rows that the query reads"
                            .formatted(backlog.count(), rows));
                }
            }
            StoredPart stored = view().stored(part, known.state());
            Relation rows = fit.answer().apply(part.current(stored, deltas, fit.used()));
            use = "%d stored rows, %s"
                    .formatted(stored.rows(), backlog == null ? "within its grace period" : "and " + backlog);
            return rows;
        } catch (Misfit e) {
            misfit = misfit == null ? e.getMessage() : misfit;
            return null;
        }
    }

    private MaterializedView view() {
        if (view == null) {
            view = new MaterializedView(context.host().analyse(table), context);
        }
        return view;
    }

    /** The state comes before the pins, which so cannot be older than it. */
    private Freshness freshness() {
        if (freshness == null) {
            StoredTable held = lease.pin(table.name());
            ViewState state = held.id().equals(table.id()) ? held.materialized().state() : null;
            if (state == null) {
                throw new ChangesUnknown("it has not been built");
            }
            Duration age = Duration.between(Instant.ofEpochMilli(state.pinnedMillis()), now);
            boolean excused = !age.isNegative()
                    && age.compareTo(held.materialized().options().gracePeriod()) < 0;
            view().checkStored(state);
            freshness = new Freshness(state, excused ? null : view().backlog(state));
        }
        return freshness;
    }

    boolean isUsed() {
        return use != null;
    }

    /** For EXPLAIN. Only a view that is used goes by its qualified name. */
    String verdict() {
        TableName name = table.name();
        return use != null
                ? "MATERIALIZED VIEW internal.%s chose: %s".formatted(name, use)
                : "Materialized view %s of %s is not used: %s"
                        .formatted(
                                name.table(),
                                name.database(),
                                Objects.requireNonNullElse(
                                        misfit, "no part of the query joins and groups the same tables"));
    }
}
