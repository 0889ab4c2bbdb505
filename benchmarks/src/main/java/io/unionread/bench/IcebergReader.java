package io.unionread.bench;

import io.unionread.sandbox.SandboxTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;

/** Iceberg's generic reader on the lake alone, with only the columns of a question about all rows. It has one thread. */
final class IcebergReader implements QuestionReader {
    private final Table table;

    IcebergReader(String warehouse, SandboxTable source) {
        table = new HadoopTables(new Configuration()).load(warehouse + "/" + source.database() + "/" + source.name());
    }

    @Override
    public List<List<String>> answer(Question question, Orders orders) throws IOException {
        boolean all = question == Question.ALL_COLUMNS;
        List<String> columns = all ? Order.NAMES : List.of("category", "amount", "price");
        Totals totals = new Totals();
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(table).select(columns).reuseContainers().build()) {
            for (Record row : rows) {
                if (all) {
                    totals.add(order(row), 1);
                } else {
                    totals.addToGroup(
                            (String) row.getField("category"),
                            ((BigDecimal) row.getField("amount"))
                                    .unscaledValue()
                                    .longValue(),
                            (Double) row.getField("price"));
                }
            }
        }
        return Totals.asText(all ? List.of(totals.ofAllColumns()) : totals.byCategory());
    }

    private static Order order(Record row) {
        return new Order(
                (Long) row.get(0),
                (String) row.get(1),
                (Long) row.get(2),
                (Double) row.get(3),
                (Long) row.get(4),
                (Integer) row.get(5),
                (Integer) row.get(6),
                (BigDecimal) row.get(7),
                (LocalDateTime) row.get(8),
                (String) row.get(9),
                (String) row.get(10),
                (String) row.get(11),
                (String) row.get(12));
    }
}
