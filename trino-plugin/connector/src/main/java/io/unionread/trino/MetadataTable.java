package io.unionread.trino;

import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import io.unionread.catalog.LakeMetadata;
import io.unionread.planner.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a lake's system tables, which the coordinator has read whole. */
record MetadataTable(SchemaTableName name, LakeMetadata content, TrinoTypes types) implements SystemTable {
    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return new ConnectorTableMetadata(name, types.describe(content.columns()));
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> filter) {
        List<FlussColumnHandle> columns = types.handles(content.columns(), false);
        List<String> names = content.columns().stream().map(Column::name).toList();
        int[] positions = columns.stream()
                .mapToInt(column -> names.indexOf(column.name()))
                .toArray();
        PageBuilder page =
                new PageBuilder(columns.stream().map(FlussColumnHandle::type).toList());
        List<Page> pages = new ArrayList<>();
        for (List<@Nullable Object> row : content.rows()) {
            if (page.isFull()) {
                pages.add(page.build());
                page.reset();
            }
            page.declarePosition();
            for (int i = 0; i < positions.length; i++) {
                TrinoValues.write(columns.get(i).type(), page.getBlockBuilder(i), row.get(positions[i]));
            }
        }
        pages.add(page.build());
        return new FixedPageSource(pages);
    }
}
