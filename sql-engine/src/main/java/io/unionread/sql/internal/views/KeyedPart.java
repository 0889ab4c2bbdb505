package io.unionread.sql.internal.views;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.DataType;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableView;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.changes.SignedRows;
import io.unionread.sql.internal.duckdb.StoredValues;
import io.unionread.sql.internal.execution.CatalogTable;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.WindowCall;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Filters and projections of one Fluss table, stored under its primary key. It needs no before-images. */
final class KeyedPart extends Part {
    private final Relation query;
    private final Scan scan;
    private final List<Symbol> key;

    private KeyedPart(Relation query, Scan scan, List<Symbol> key, Meanings meanings, PlanBuilder plans) {
        super(query, meanings, plans);
        this.query = query;
        this.scan = scan;
        this.key = key;
        keep(key);
        keep(query.outputs());
    }

    /** Empty if the query is of another form, or SQL cannot tell all of the table's keys apart. */
    static Optional<KeyedPart> of(Relation query, Meanings meanings, PlanBuilder plans) {
        Relation node = query;
        while (node instanceof Project || node instanceof Filter) {
            node = node.inputs().get(0);
        }
        if (!(node instanceof Scan scan && scan.table() instanceof CatalogTable table && hasExactKey(table))) {
            return Optional.empty();
        }
        Map<Symbol, Integer> columns = new LinkedHashMap<>(scan.columns());
        Map<Integer, Symbol> byPosition = new HashMap<>();
        columns.forEach((column, position) -> byPosition.put(position, column));
        List<Symbol> key = new ArrayList<>();
        for (String name : table.table().primaryKey()) {
            int position = table.stored().indexOf(table.table().column(name));
            key.add(byPosition.computeIfAbsent(
                    position,
                    any -> plans.symbol(name, table.columns().get(position).type())));
            columns.put(key.get(key.size() - 1), position);
        }
        Scan keyed = scan.of(table, columns);
        return Optional.of(new KeyedPart(carrying(query, keyed, key), keyed, key, meanings, plans));
    }

    private static boolean hasExactKey(CatalogTable source) {
        TableDef table = source.table();
        return source.isInFluss()
                && source.view() == TableView.WHOLE
                && table.hasPrimaryKey()
                && table.primaryKey().stream()
                        .map(name -> table.column(name).type())
                        .allMatch(type -> StoredValues.passesUnchanged(type)
                                && type.kind() != DataType.Kind.FLOAT
                                && type.kind() != DataType.Kind.DOUBLE);
    }

    /** The same steps over other rows, passing the key on. */
    private static Relation carrying(Relation node, Relation rows, List<Symbol> key) {
        if (node instanceof Project project) {
            Map<Symbol, Expression> columns = new LinkedHashMap<>(project.columns());
            key.forEach(column -> columns.put(column, column));
            return new Project(carrying(project.input(), rows, key), columns);
        }
        return node instanceof Filter filter
                ? carrying(filter.input(), rows, key).where(filter.condition())
                : rows;
    }

    @Override
    List<Symbol> key() {
        return key;
    }

    @Override
    Relation whole() {
        return counted(query);
    }

    private Relation counted(Relation rows) {
        return PlanBuilder.project(rows, columns(), Map.of(count, PlanBuilder.whole(1)));
    }

    @Override
    @Nullable
    Relation changes(StoredPart stored, Deltas deltas) {
        SignedRows log = deltas.asLogged(scan);
        if (log == null) {
            return null;
        }
        Symbol rank = plans.symbol("lateness", SqlType.BIGINT);
        WindowCall lateness = new WindowCall(
                PlanBuilder.aggregate("row_number", SqlType.BIGINT),
                List.copyOf(key),
                List.of(new SortKey(requireNonNull(log.sequence()), true, false)),
                null);
        Relation last = plans.share(
                "last records",
                new Window(log.rows(), Map.of(rank, lateness))
                        .where(new Comparison(Operator.EQUAL, rank, PlanBuilder.whole(1))));
        Relation present = plans.share(
                "new rows",
                counted(carrying(query, Limit.fence(PlanBuilder.where(last, log.weight(), Operator.GREATER)), key)));
        Map<Symbol, Expression> nothing =
                PlanBuilder.nulls(columns().subList(key.size(), columns().size()));
        nothing.put(count, PlanBuilder.whole(0));
        Relation gone = PlanBuilder.project(plans.byKey(Join.Kind.ANTI, last, present, key), columns(), nothing);
        return PlanBuilder.unionAll(columns(), List.of(present, gone));
    }

    /** The changes with the rows that they replace, which come from the stored ones. Null if there are none. */
    @Nullable
    SignedRows withBeforeImages(StoredPart stored, Deltas deltas) {
        Relation changes = changes(stored, deltas);
        if (changes == null) {
            return null;
        }
        Relation layer = plans.share("changed rows", changes);
        Relation before = PlanBuilder.project(
                plans.byKey(Join.Kind.SEMI, live(stored), layer, key), columns(), Map.of(count, PlanBuilder.whole(-1)));
        return new SignedRows(
                Limit.fence(PlanBuilder.unionAll(
                        columns(), List.of(PlanBuilder.where(layer, count, Operator.GREATER), before))),
                count,
                true);
    }

    @Override
    Relation current(StoredPart stored, Deltas deltas, Set<Symbol> used) {
        Relation layer = changes(stored, deltas);
        return layer == null ? Limit.fence(live(stored)) : overlaid(stored, layer);
    }
}
