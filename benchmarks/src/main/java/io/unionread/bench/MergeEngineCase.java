package io.unionread.bench;

import io.unionread.sql.EngineConfig;
import java.util.Iterator;
import java.util.Map;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.types.DataTypes;

/** Paimon tables that hold each row in three parts, in files that nothing has compacted. */
record MergeEngineCase(Readers readers, Results results) {
    private static final int PARTS = 3;

    void measure(Orders orders) throws Exception {
        measure(orders, "aggregation", BenchCase.AGGREGATION, BenchCase.AGGREGATION_PAIMON);
        measure(orders, "partial-update", BenchCase.PARTIAL_UPDATE, BenchCase.PARTIAL_UPDATE_PAIMON);
    }

    private void measure(Orders orders, String mergeEngine, BenchCase ours, BenchCase paimons) throws Exception {
        String warehouse = readers.sandbox().folder().resolve(mergeEngine).toString();
        write(orders, mergeEngine, warehouse);
        results.measure(
                paimons,
                new PaimonReader(Map.of("warehouse", warehouse), null, orders.table()),
                orders,
                Question.GROUP_BY);
        try (EngineReader engine =
                new EngineReader(EngineConfig.of(readers.home()), Map.of("type", "paimon", "warehouse", warehouse))) {
            results.measure(ours, engine, orders, Question.GROUP_BY);
        }
    }

    private static void write(Orders orders, String mergeEngine, String warehouse) throws Exception {
        boolean sums = mergeEngine.equals("aggregation");
        Schema.Builder schema = Schema.newBuilder()
                .column("id", DataTypes.BIGINT())
                .column("category", DataTypes.STRING())
                .column("price", DataTypes.DOUBLE())
                .column("amount", DataTypes.DECIMAL(12, 2))
                .primaryKey("id")
                .option("bucket", "" + Orders.BUCKETS)
                .option("write-only", "true")
                .option("merge-engine", mergeEngine)
                .options(sums ? Map.of("fields.amount.aggregate-function", "sum") : Map.of());
        Identifier name =
                Identifier.create(orders.table().database(), orders.table().name());
        try (Catalog catalog =
                CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(Map.of("warehouse", warehouse))))) {
            catalog.createDatabase(name.getDatabaseName(), true);
            catalog.createTable(name, schema.build(), false);
            Table table = catalog.getTable(name);
            for (int part = 0; part < PARTS; part++) {
                BatchWriteBuilder builder = table.newBatchWriteBuilder();
                try (BatchTableWrite write = builder.newWrite();
                        BatchTableCommit commit = builder.newCommit()) {
                    for (Iterator<Order> all = orders.all().iterator(); all.hasNext(); ) {
                        write.write(part(all.next(), part, sums));
                    }
                    commit.commit(write.prepareCommit());
                }
            }
        }
    }

    /** Each part brings one column. If amounts are summed, it also brings a third of the amount. */
    private static GenericRow part(Order order, int part, boolean sums) {
        long cents = order.amount().unscaledValue().longValueExact();
        long share = sums ? (cents + part) / PARTS : cents;
        return GenericRow.of(
                order.id(),
                part == 0 ? BinaryString.fromString(order.category()) : null,
                part == 1 ? order.price() : null,
                sums || part == 2 ? Decimal.fromUnscaledLong(share, 12, 2) : null);
    }
}
