package io.unionread.bench;

import static io.unionread.bench.Question.ALL_COLUMNS;
import static io.unionread.bench.Question.GROUP_BY;

import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxDatabase;

/** The key table on a cluster that tiers to Iceberg: after one round, and after many that nothing has compacted. */
final class IcebergCase {
    private static final int ROUNDS = 50;
    private static final double CHANGED_IN_A_ROUND = 0.005;

    private final Sandbox sandbox;
    private final Results results;
    private final Readers readers;
    private final boolean quick;

    IcebergCase(Sandbox sandbox, Results results, boolean quick) {
        this.sandbox = sandbox;
        this.results = results;
        this.readers = new Readers(sandbox);
        this.quick = quick;
    }

    void measure(int keys) throws Exception {
        results.watch(ProcessHandle.of(sandbox.pid()).orElseThrow());
        SandboxDatabase database = sandbox.database("bench");
        Orders tiny = Orders.keyTable(database, "tiny", 2);
        tiny.table().tier();
        Schedule.step("Loading %,d keys into Iceberg", keys);
        Orders orders = Orders.keyTable(database, "orders", keys);
        orders.table().tier();
        Orders lake = orders.frozen();
        orders.change(Schedule.TAIL);
        readers.besideTheLimit(
                results, BenchCase.ICEBERG, orders, BenchCase.ICEBERG_LIMIT, lake, GROUP_BY, ALL_COLUMNS);

        Schedule.step("Tiering rounds with updates");
        for (int round = 0; round < (quick ? 2 : ROUNDS); round++) {
            orders.change(CHANGED_IN_A_ROUND);
            orders.table().tier();
        }
        lake = orders.frozen();
        Orders dataFiles = orders.frozenWithoutDeletes();
        orders.change(Schedule.TAIL);
        readers.besideTheLimit(
                results, BenchCase.ROUNDS, orders, BenchCase.ROUNDS_LIMIT, dataFiles, GROUP_BY, ALL_COLUMNS);
        readers.cold(results, BenchCase.ROUNDS_COLD, orders, tiny, GROUP_BY, ALL_COLUMNS);
        try (QuestionReader server = new ServerReader(readers.serve())) {
            results.measure(BenchCase.ROUNDS_SERVER, server, orders, GROUP_BY, ALL_COLUMNS);
        }
        results.measure(
                BenchCase.ROUNDS_GENERIC,
                new IcebergReader(sandbox.warehouse(), orders.table()),
                lake,
                GROUP_BY,
                ALL_COLUMNS);
    }
}
