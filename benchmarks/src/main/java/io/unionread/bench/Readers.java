package io.unionread.bench;

import com.google.common.collect.ObjectArrays;
import io.unionread.catalog.Catalog;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.sandbox.Sandbox;
import io.unionread.sql.EngineConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the programs that read a sandbox's tables. */
record Readers(Sandbox sandbox, Path home) {
    Readers(Sandbox sandbox) {
        this(sandbox, sandbox.folder().resolve("home"));
    }

    Readers withHome(String name) {
        return new Readers(sandbox, home.resolveSibling(name));
    }

    Path spill() {
        return home().resolve("spill");
    }

    Map<String, String> properties() {
        return Map.of("type", "fluss", "fluss.bootstrap.servers", sandbox.bootstrap());
    }

    EngineReader engine(String... settings) {
        return new EngineReader(EngineConfig.of(home()), properties(), settings);
    }

    LimitReader limit(Orders orders) throws SQLException {
        try (Catalog catalog = Catalog.open(properties())) {
            TableName name =
                    new TableName(orders.table().database(), orders.table().name());
            return new LimitReader(
                    catalog.plan(ScanRequest.of(catalog.table(name))).splits(LakeSplit.class));
        }
    }

    /** A machine's speed drifts, so each question is put to the limit just before it is put to us. */
    void besideTheLimit(
            Results results,
            BenchCase setting,
            Orders orders,
            BenchCase limitSetting,
            Orders lake,
            Question... questions)
            throws Exception {
        try (QuestionReader engine = engine()) {
            for (Question question : questions) {
                try (QuestionReader limit = limit(lake)) {
                    results.measure(limitSetting, limit, lake, question);
                }
                results.measure(setting, engine, orders, question);
            }
        }
    }

    void cold(Results results, BenchCase setting, Orders orders, Orders tiny, Question... questions) throws Exception {
        try (QuestionReader engine = new ColdReader(this::engine, tiny)) {
            results.measure(setting, engine, orders, questions);
        }
    }

    /** The launcher, with a command that reads this sandbox. */
    List<String> launcher(String... arguments) {
        return command(List.of(Bench.checkout().resolve("unionread").toString()), arguments);
    }

    /** The same jar without the launcher, and so without its archive of classes and its options for the compilers. */
    List<String> plainJava(String... arguments) {
        return command(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-jar",
                        Bench.checkout().resolve("cli/target/unionread.jar").toString()),
                arguments);
    }

    private List<String> command(List<String> program, String... arguments) {
        return Stream.of(
                        program,
                        List.of(arguments),
                        List.of("--bootstrap", sandbox.bootstrap(), "--home", home().toString()))
                .flatMap(List::stream)
                .toList();
    }

    MeasuredServer serve(String... options) throws IOException {
        ProcessBuilder serve = new ProcessBuilder(
                launcher(ObjectArrays.concat(new String[] {"serve", "--port", "0"}, options, String.class)));
        serve.environment().put("UNIONREAD_JAVA_OPTS", "-Xmx" + Clients.HEAP_MB + "m");
        return MeasuredServer.start(serve, sandbox.folder().resolve("serve.log"));
    }

    TrinoReader trino() throws IOException {
        List<String> command = List.of(
                Bench.checkout().resolve("trino-plugin/run-local").toString(),
                "--bootstrap",
                sandbox.bootstrap(),
                "--workers",
                "1",
                "--port",
                "0");
        return new TrinoReader(MeasuredServer.start(
                new ProcessBuilder(command), sandbox.folder().resolve("trino.log")));
    }
}
