package io.unionread.bench;

import io.unionread.catalog.Catalog;
import io.unionread.cli.Main;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.sandbox.Sandbox;
import io.unionread.sql.EngineConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the programs that read a sandbox's tables. */
record Readers(Sandbox sandbox) {
    Path home() {
        return sandbox.folder().resolve("home");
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

    QuestionReader limit(Orders orders) throws SQLException {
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

    MeasuredServer serve(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + Clients.HEAP_MB + "m",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port",
                "0",
                "--bootstrap",
                sandbox.bootstrap(),
                "--home",
                home().toString()));
        command.addAll(List.of(options));
        return MeasuredServer.start(command, sandbox.folder().resolve("serve.log"));
    }

    QuestionReader trino() throws IOException {
        List<String> command = List.of(
                Bench.checkout().resolve("trino-plugin/run-local").toString(),
                "--bootstrap",
                sandbox.bootstrap(),
                "--workers",
                "1",
                "--port",
                "0");
        return new TrinoReader(MeasuredServer.start(command, sandbox.folder().resolve("trino.log")));
    }
}
