package io.unionread.sql.lake;

import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sql.TestSession;
import io.unionread.sql.TestSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse of the test's own, and a session that reads its database {@code shop}. */
abstract class WarehouseTestBase {
    @TempDir
    Path warehouse;

    String catalog;

    TestSession sql;

    abstract Map<String, String> catalogType();

    /** Goes on in a new catalog, which has these properties too. */
    void openCatalog(Map<String, String> more) {
        if (sql != null) {
            sql.close();
        }
        catalog = "p" + UUID.randomUUID().toString().replace("-", "");
        Map<String, String> properties = new HashMap<>(more);
        properties.putAll(catalogType());
        properties.putIfAbsent("warehouse", warehouse.toString());
        TestSql.engine().addTemporaryCatalog(catalog, properties);
        sql = new TestSession(TestSql.engine().newSession())
                .run("USE " + catalog + ".shop")
                .run("SET time_zone = 'UTC'");
    }

    @AfterEach
    void closeSession() {
        sql.close();
    }

    List<String> all() {
        return onBothPaths(sql, "SELECT * FROM t ORDER BY 1, 2");
    }

    void assertRows(String query, String... rows) {
        assertThat(onBothPaths(sql, query)).as(query).containsExactlyInAnyOrder(rows);
    }

    void assertFails(String query, ErrorKind kind, String... phrases) {
        for (boolean forced : List.of(true, false)) {
            sql.run("SET force_jni_scanner = " + forced).assertFails(query, kind, phrases);
        }
    }

    /** The path that EXPLAIN names for every split. */
    void assertPath(String query, String path) {
        assertThat(sql.text("EXPLAIN " + query))
                .contains("path=" + path)
                .doesNotContain(path.equals("native") ? "path=scanner" : "path=native");
    }

    /** The one file of the warehouse whose name matches. */
    Path file(String pattern) throws IOException {
        try (Stream<Path> files = Files.walk(warehouse)) {
            List<Path> found = files.filter(file -> file.toFile().getName().matches(pattern))
                    .toList();
            assertThat(found).hasSize(1);
            return found.get(0);
        }
    }
}
