package io.unionread.bench;

import static io.unionread.bench.Question.ALL_COLUMNS;
import static io.unionread.bench.Question.COUNT;
import static io.unionread.bench.Question.GROUP_BY;

import io.unionread.bench.Bench.Part;
import io.unionread.sandbox.Flink;
import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The order of the benchmark. Loading takes longest, so one key table is led through all its states. */
final class Schedule {
    static final double TAIL = 0.053;
    private static final Question[] ALL = Question.values();
    private static final Question[] SCANS = {COUNT, GROUP_BY, ALL_COLUMNS};

    private final Sandbox sandbox;
    private final SandboxDatabase database;
    private final int keys;
    private final int otherKeys;
    private final boolean quick;
    private final Set<Part> parts;
    private final Readers readers;
    private final Results results;
    private final Orders tiny;

    Schedule(Sandbox sandbox, int keys, int otherKeys, boolean quick, Set<Part> parts) {
        this.sandbox = sandbox;
        this.database = sandbox.database("bench");
        this.keys = keys;
        this.otherKeys = otherKeys;
        this.quick = quick;
        this.parts = parts;
        this.readers = new Readers(sandbox);
        this.results = new Results(
                quick ? 1 : 5, readers.spill(), ProcessHandle.of(sandbox.pid()).orElseThrow());
        this.tiny = Orders.keyTable(database, "tiny", 2);
    }

    /** What has been measured so far. */
    Results results() {
        return results;
    }

    void run() throws Exception {
        tiny.table().tier();
        warmUpTheJvm();
        step("Loading %,d keys", keys);
        Orders orders = Orders.keyTable(database, "orders", keys);
        if (parts.contains(Part.UNCOMPACTED)) {
            uncompacted(orders);
        }
        withoutTail(orders);
        Orders lake = orders.frozen();
        withTail(orders, lake);
        if (parts.contains(Part.START)) {
            newProcesses(orders, lake);
        }
        if (parts.contains(Part.CLIENTS)) {
            step("Looking keys up");
            try (MeasuredServer server = readers.serve()) {
                new LookupCase(server, sandbox.bootstrap(), orders, loadTime()).measure(results);
            }
        }
        if (parts.contains(Part.ENGINES)) {
            step("Writing tables with merge engines");
            new MergeEngineCase(readers, results).measure(orders);
        }
        Orders log = parts.contains(Part.LOG) ? logTable() : null;
        if (parts.contains(Part.FLINK)) {
            flink(orders, log);
        }

        views(ViewCase.Cases.MAIN, orders, lake);
        live(orders, lake);
        if (parts.contains(Part.SCALE)) {
            otherSize();
        }
        runAlone(parts);

        if (parts.contains(Part.ICEBERG)) {
            try (Sandbox iceberg = Sandbox.builder().lake("iceberg").heap("4g").start()) {
                new IcebergCase(iceberg, results, quick).measure(keys);
            }
        }
    }

    /** Those of the parts that need no other. */
    void runAlone(Set<Part> chosen) throws Exception {
        if (chosen.contains(Part.TRINO)) {
            new TrinoCase(readers, results).measure(database, keys);
        }
        if (chosen.contains(Part.SEARCH)) {
            new SearchCase(readers, results, quick).measure(database, keys);
        }
        if (chosen.contains(Part.GROUPS)) {
            new GroupsCase(readers, results, quick).measure(database, keys);
        }
        if (chosen.contains(Part.TOOLS)) {
            new ToolsCase(readers, results, quick).measure(keys);
        }
        if (chosen.contains(Part.METADATA)) {
            new MetadataCase(results, quick).measure();
        }
        if (chosen.contains(Part.PLANNING)) {
            step("Creating partitions");
            new PlanningCase(database, readers.properties(), results).measure(quick ? 8 : 1000);
        }
    }

    /** "Cold" means empty caches, not code that is still interpreted. */
    private void warmUpTheJvm() {
        step("Warming up the JVM");
        Orders small = Orders.keyTable(database, "warm_up", 20_000);
        small.table().tier();
        small.change(TAIL);
        try (EngineReader engine = readers.engine();
                EngineReader scanner = readers.engine("force_jni_scanner = true")) {
            for (int round = 0; round < (quick ? 1 : 400); round++) {
                if (round % 2 == 1) {
                    small.touch(round * 100L, 100);
                }
                if (round % 100 == 99) {
                    small.table().tier();
                }
                for (Question question : ALL) {
                    (round % 4 == 0 ? scanner : engine).answer(question, small);
                }
            }
        }
    }

    private void uncompacted(Orders orders) throws Exception {
        step("Tiering in three rounds");
        orders.table().tier();
        orders.change(0.10);
        orders.table().tier();
        orders.change(0.05);
        orders.table().tier().kvSnapshot();
        orders.change(TAIL);
        ours(BenchCase.UNCOMPACTED, orders, ALL);
        readers.cold(results, BenchCase.UNCOMPACTED_COLD, orders, tiny, ALL);
        try (QuestionReader engine = readers.engine("fluss.union_read.mode = 'disabled'")) {
            results.measure(BenchCase.DISABLED, engine, orders, ALL);
        }
    }

    private void withoutTail(Orders orders) throws Exception {
        step("Compacting");
        orders.table().tierAndCompact();
        readers.besideTheLimit(results, BenchCase.NO_TAIL, orders, BenchCase.NO_TAIL_LIMIT, orders, ALL);
        results.measure(
                BenchCase.PAIMON,
                new PaimonReader(Map.of("warehouse", sandbox.warehouse()), null, orders.table()),
                orders,
                ALL_COLUMNS);
        if (parts.contains(Part.S3) && S3Server.program().isEmpty()) {
            results.note("The S3 case was left out: SeaweedFS's `weed` is not on the PATH.\n");
        } else if (parts.contains(Part.S3)) {
            step("Copying the lake to S3");
            new S3Case(sandbox, readers.properties(), readers.home(), results).measure(orders, tiny);
        }
    }

    private void withTail(Orders orders, Orders lake) throws Exception {
        step("Writing the tail");
        orders.change(TAIL / 10);
        ours(BenchCase.SMALL_TAIL, orders, ALL);
        memoryWithSmallTail(orders);
        orders.change(TAIL - TAIL / 10);
        readers.besideTheLimit(results, BenchCase.WARM, orders, BenchCase.LIMIT, lake, ALL);
        readers.cold(results, BenchCase.COLD, orders, tiny, ALL);
        memoryWithTail(orders);
        try (QuestionReader limit = readers.limit(lake);
                QuestionReader engine = readers.engine("force_jni_scanner = true")) {
            results.measure(BenchCase.SCANNER_LIMIT, limit, lake, ALL_COLUMNS);
            results.measure(BenchCase.SCANNER, engine, orders, ALL_COLUMNS, COUNT, GROUP_BY, Question.ONE_ROW);
        }
    }

    /** The first one-off command, which is not counted, leaves the launcher its archive of classes. */
    private void newProcesses(Orders orders, Orders lake) throws Exception {
        step("Starting new processes");
        results.measure(BenchCase.ONE_OFF, ShellReader.oneOff(readers.launcher("sql", "-N")), orders, COUNT);
        results.measure(BenchCase.ONE_OFF_PLAIN, ShellReader.oneOff(readers.plainJava("sql", "-N")), orders, COUNT);
        try (QuestionReader limit = readers.limit(lake);
                QuestionReader shell = new ShellReader(readers.launcher("sql", "-N"))) {
            results.measure(BenchCase.NEW_PROCESS_LIMIT, limit, lake, GROUP_BY);
            results.measure(BenchCase.NEW_PROCESS, shell, orders, GROUP_BY);
        }
    }

    private Duration loadTime() {
        return Duration.ofSeconds(quick ? 1 : 12);
    }

    private Orders logTable() throws Exception {
        step("Loading a log table of %,d rows", keys);
        Orders log = Orders.logTable(database, "order_log", keys);
        log.table().tier();
        Orders lake = log.frozen();
        log.change(TAIL);
        readers.besideTheLimit(results, BenchCase.LOG, log, BenchCase.LOG_LIMIT, lake, SCANS);
        return log;
    }

    private void flink(Orders orders, @Nullable Orders log) throws Exception {
        step("Starting Flink");
        try (QuestionReader flink = new FlinkReader(Flink.sql(Bench.checkout(), sandbox))) {
            results.measure(BenchCase.FLINK_FIXED, flink, tiny, COUNT);
            results.measure(BenchCase.FLINK, flink, orders, SCANS);
            if (log != null) {
                results.measure(BenchCase.LOG_FLINK, flink, log, GROUP_BY);
            }
        } catch (IOException | IllegalStateException e) {
            results.note("Flink's remaining cases were left out. " + e.getMessage() + "\n");
        }
    }

    private void otherSize() throws Exception {
        step("Loading %,d keys, the other size", otherKeys);
        Orders other = Orders.keyTable(database, "other_size", otherKeys);
        step("Tiering them");
        other.table().tierAndCompact();
        Orders lake = other.frozen();
        other.change(TAIL / 10);
        memoryWithSmallTail(other);
        other.change(TAIL - TAIL / 10);
        readers.besideTheLimit(results, BenchCase.OTHER_SIZE, other, BenchCase.OTHER_SIZE_LIMIT, lake, ALL);
        memoryWithTail(other);
        views(ViewCase.Cases.OTHER_SIZE, other, lake);
        other.table().drop();
    }

    private void views(ViewCase.Cases cases, Orders orders, Orders lake) throws Exception {
        if (parts.contains(Part.VIEWS)) {
            step("Building views");
            new ViewCase(readers, results, quick).measure(cases, orders, lake);
        }
    }

    /** The larger table's small tail has as many keys as the smaller table's full one. */
    private void memoryWithSmallTail(Orders orders) throws Exception {
        if (isTheLarger(orders)) {
            inOwnServer(BenchCase.SERVER_LARGE_LAKE, orders);
        }
    }

    private void memoryWithTail(Orders orders) throws Exception {
        inOwnServer(isTheLarger(orders) ? BenchCase.SERVER_LARGE : BenchCase.SERVER_SMALL, orders);
    }

    private boolean isTheLarger(Orders orders) {
        return orders.keys() == Math.max(keys, otherKeys);
    }

    private void inOwnServer(BenchCase setting, Orders orders) throws Exception {
        if (parts.contains(Part.SCALE)) {
            try (QuestionReader server = new ServerReader(readers.serve())) {
                results.measure(setting, server, orders, GROUP_BY, ALL_COLUMNS);
            }
        }
    }

    private void live(Orders orders, Orders lake) throws Exception {
        step("Writing and tiering while reading");
        try (LimitReader limit = readers.limit(lake);
                LiveWriter writer = new LiveWriter(sandbox, orders)) {
            if (parts.contains(Part.LIVE)) {
                try (QuestionReader engine = new PacedReader(readers.engine(), Duration.ofMillis(quick ? 50 : 700))) {
                    results.measure(BenchCase.LIVE, engine, orders, COUNT, GROUP_BY, ALL_COLUMNS, Question.ONE_ROW);
                }
            }
            if (parts.contains(Part.CLIENTS)) {
                try (MeasuredServer server = readers.serve("--memory", Clients.BUDGET_MB + "m")) {
                    new Clients(server, orders, results, loadTime()).measure(readers.spill(), limit, lake);
                }
            }
        }
    }

    private void ours(BenchCase setting, Orders orders, Question... questions) throws Exception {
        try (QuestionReader engine = readers.engine()) {
            results.measure(setting, engine, orders, questions);
        }
    }

    static void step(String format, Object... values) {
        System.err.println(String.format(Locale.ROOT, format, values) + "...");
    }
}
