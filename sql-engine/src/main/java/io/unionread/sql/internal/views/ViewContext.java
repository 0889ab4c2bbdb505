package io.unionread.sql.internal.views;

import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.sql.internal.changes.Pins;
import io.unionread.sql.internal.changes.PlanBuilder;
import io.unionread.sql.internal.execution.CatalogTable;
import io.unionread.sql.internal.meaning.Digests;
import io.unionread.sql.internal.meaning.Meanings;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.tables.TableStore;
import java.time.ZoneId;
import java.util.List;

/** What all views share in one attempt at a statement. */
public record ViewContext(ViewHost host, PlanBuilder plans, Pins pins, TableStore store, ZoneId zone)
        implements Meanings.Tables {
    /** A plan that is ready to run. */
    Relation finish(Relation body) {
        return pins.apply(plans.finish(body));
    }

    @Override
    public String rows(Table table) {
        if (table instanceof CatalogTable external) {
            return Digests.of(
                    Pins.nameOf(table),
                    Pins.idOf(table),
                    pins.readsUnion(external),
                    external.isCurrent() ? "" : List.of(external.reference(), zone, pins.mode(external)));
        }
        return Digests.of(table.name(), Pins.idOf(table));
    }

    @Override
    public String column(Table table, int position) {
        boolean zoned = table instanceof CatalogTable external
                ? holdsInstants(external.stored().get(position).type())
                : !Pins.isTracked(table);
        return Digests.of(table.columns().get(position).name(), zoned ? zone.normalized() : "");
    }

    private static boolean holdsInstants(DataType type) {
        return type.kind() == DataType.Kind.TIMESTAMP_LTZ
                || type.children().stream().map(Column::type).anyMatch(ViewContext::holdsInstants);
    }
}
