package io.unionread.bench;

import static io.unionread.bench.Question.ALL_COLUMNS;
import static io.unionread.bench.Question.COUNT;
import static io.unionread.bench.Question.GROUP_BY;

import io.unionread.sandbox.SandboxDatabase;
import io.unionread.sandbox.SandboxTable;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The plugin in Trino, beside the embedded engine on the same table. */
record TrinoCase(Readers readers, Results results) {
    private static final int WARM_UP_ROUNDS = 30;
    private static final int PARTITIONS = 200;
    private static final int ROWS_EACH = 100;

    void measure(SandboxDatabase database, int keys) throws Exception {
        Schedule.step("Loading %,d keys for Trino", keys);
        Orders orders = Orders.keyTable(database, "for_trino", keys);
        orders.table().tierAndCompact();
        orders.change(Schedule.TAIL);
        try (QuestionReader engine = readers.engine();
                TrinoReader trino = readers.trino()) {
            warmUp(engine, orders);
            for (Question question : List.of(COUNT, GROUP_BY, ALL_COLUMNS)) {
                results.measure(BenchCase.BESIDE_TRINO, engine, orders, question);
                results.measure(BenchCase.TRINO, trino, orders, question);
            }
            warmUp(trino, orders);
            for (Question question : List.of(COUNT, GROUP_BY, ALL_COLUMNS, Question.ONE_ROW, Question.FIRST_ROWS)) {
                results.measure(BenchCase.BESIDE_WARM_TRINO, engine, orders, question);
                results.measure(BenchCase.WARM_TRINO, trino, orders, question);
            }
            starJoin(database, trino);
        }
        orders.table().drop();
    }

    private static void warmUp(QuestionReader reader, Orders orders) throws Exception {
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            for (Question question : Question.values()) {
                reader.answer(question, orders);
            }
        }
    }

    /** The condition is on a column that only the dimension has. */
    private void starJoin(SandboxDatabase database, TrinoReader trino) throws IOException, InterruptedException {
        SandboxTable sales =
                database.table("sales", "shop INT, n INT").partitionedBy("shop").create();
        sales.createPartitions(IntStream.range(0, PARTITIONS).mapToObj(List::of).toList());
        sales.appendAll(IntStream.range(0, PARTITIONS * ROWS_EACH).mapToObj(n -> List.of(n / ROWS_EACH, n)))
                .tier();
        SandboxTable shops = database.table("shops", "shop INT, region INT")
                .primaryKey("shop")
                .create();
        shops.upsertAll(IntStream.range(0, PARTITIONS).mapToObj(shop -> List.of(shop, shop % 100)))
                .tier();
        String join = "SELECT sum(n) FROM fluss.%s JOIN fluss.%s USING (shop) WHERE region = 7".formatted(sales, shops);
        long sum = LongStream.range(0, PARTITIONS * ROWS_EACH)
                .filter(n -> n / ROWS_EACH % 100 == 7)
                .sum();
        List<List<String>> answer = trino.rows(join);
        String plan = trino.rows("EXPLAIN ANALYZE " + join).get(0).get(0);
        Matcher files = Pattern.compile("\\.sales .*? file=(\\d+)/(\\d+)").matcher(plan);
        if (!answer.equals(List.of(List.of("" + sum))) || !files.find()) {
            throw new IllegalStateException(
                    "The star join gave %s for %d, by this plan: %s".formatted(answer, sum, plan));
        }
        results.add(Figure.STAR_JOIN, 100 * Double.parseDouble(files.group(1)) / Double.parseDouble(files.group(2)));
        results.note("The star join read %s of %s files.%n".formatted(files.group(1), files.group(2)));
    }
}
