package io.unionread.lance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.catalog.Catalog;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.Split;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.scanner.Batches;
import io.unionread.scanner.ScanMemory;
import io.unionread.scanner.ScanOptions;
import io.unionread.scanner.SplitScanner;
import io.unionread.sql.Engine;
import io.unionread.sql.EngineConfig;
import io.unionread.sql.Result;
import io.unionread.sql.RowCursor;
import io.unionread.sql.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.lance.Dataset;

/** The SQL engine and the library over a cluster that tiers to Lance. Closing either fails if Arrow memory has leaked. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LanceTestBase {
    @RegisterExtension
    static final TestDatabase DB = TestDatabase.on("lance");

    Engine engine;
    Session session;
    Catalog catalog;
    ScanMemory memory;

    @BeforeAll
    void open(@TempDir Path home) {
        Map<String, String> properties = Map.of("type", "fluss", "fluss.bootstrap.servers", DB.bootstrap());
        engine = Engine.open(EngineConfig.of(home));
        engine.addTemporaryCatalog("fluss", properties);
        session = engine.newSession();
        session.use("fluss." + DB.name());
        query("SET time_zone = 'UTC'");
        catalog = Catalog.open(properties);
        memory = new ScanMemory(16 << 20, home.resolve("library"));
    }

    @AfterAll
    void close() {
        session.close();
        engine.close();
        catalog.close();
        memory.close();
    }

    /** Each row as its values joined by bars. */
    List<String> query(String sql, Object... parameters) {
        try (Result result = session.execute(sql, List.of(parameters))) {
            List<String> rows = new ArrayList<>();
            RowCursor cursor = result.rows();
            while (cursor.next()) {
                rows.add(IntStream.range(0, result.columns().size())
                        .mapToObj(cursor::text)
                        .map(text -> text == null ? "NULL" : new String(text, UTF_8))
                        .collect(Collectors.joining("|")));
            }
            return rows;
        }
    }

    AbstractThrowableAssert<?, ?> assertFails(ErrorKind kind, String sql) {
        return assertThatThrownBy(() -> query(sql))
                .isInstanceOf(UnionReadException.class)
                .hasFieldOrPropertyWithValue("kind", kind);
    }

    /** The first column of the rows that the scanner returns, before any host has filtered them. */
    List<Object> scan(ScanRequest request, List<? extends Split> splits) {
        List<Object> values = new ArrayList<>();
        SplitScanner scanner = new SplitScanner(catalog, memory);
        for (Split split : splits) {
            try (Batches batches = scanner.open(split, request.columns(), ScanOptions.defaults())) {
                for (VectorSchemaRoot batch = batches.next(); batch != null; batch = batches.next()) {
                    IntStream.range(0, batch.getRowCount())
                            .mapToObj(batch.getVector(0)::getObject)
                            .forEach(values::add);
                    batch.close();
                }
            }
        }
        return values;
    }

    Path folder(SandboxTable table) {
        return Path.of(DB.sandbox().warehouse(), table.database(), table.name() + ".lance");
    }

    /** For what another program would do to the table. */
    Dataset dataset(SandboxTable table) {
        return Dataset.open().uri(folder(table).toString()).build();
    }
}
