package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.unionread.planner.Filter;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;

/**
 * What a reference to a table asks for. It pins nothing, since Doris uses one for many queries. Public only for the host's
 * JSON mapper.
 *
 * @param filter only prunes: the engine applies it again
 * @param limit how many rows will do; the engine still cuts off the others
 */
public record TableRead(
        @JsonProperty("database") String database,
        @JsonProperty("table") String table,
        @JsonProperty("view") TableView view,
        @JsonProperty("mode") ReadMode mode,
        @JsonProperty("version") TableVersion version,
        @JsonProperty("filter") TupleDomain<ColumnHandle> filter,
        @JsonProperty("limit") long limit) {
    static final long ALL_ROWS = Long.MAX_VALUE;

    @JsonCreator
    public TableRead {}

    static TableRead of(TableName name, TableView view, ReadMode mode, TableVersion version) {
        return new TableRead(name.database(), name.table(), view, mode, version, TupleDomain.all(), ALL_ROWS);
    }

    TableName name() {
        return new TableName(database, table);
    }

    /** With a condition that is simple enough to prune with, and to travel with every split. */
    TableRead narrowed(TupleDomain<ColumnHandle> condition) {
        return new TableRead(
                database, table, view, mode, version, filter.intersect(TrinoFilters.usable(condition)), limit);
    }

    TableRead withLimit(long rows) {
        return new TableRead(database, table, view, mode, version, filter, rows);
    }

    ScanRequest request(TableDef definition) {
        return ScanRequest.of(definition, view)
                .withFilter(TrinoFilters.toFilter(filter))
                .withMode(mode)
                .withVersion(version.version());
    }

    @Override
    public String toString() {
        Filter pushed = TrinoFilters.toFilter(filter);
        return name() + view.suffix() + " mode=" + mode
                + (version.equals(TableVersion.CURRENT) ? "" : " " + version)
                + (pushed.equals(Filter.ALL) ? "" : " pruning=[" + pushed + "]")
                + (limit == ALL_ROWS ? "" : " limit=" + limit);
    }
}
