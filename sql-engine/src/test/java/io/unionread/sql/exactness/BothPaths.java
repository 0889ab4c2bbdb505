package io.unionread.sql.exactness;

import com.google.common.collect.Iterables;
import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import io.unionread.sql.TestSql;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** {@link TestSql} with what these tests add to it: read modes, rows sorted as text, and single lines of EXPLAIN. */
final class BothPaths implements AfterEachCallback {
    private final TestSql sql;
    private boolean zoneChosen;

    BothPaths(TestDatabase db) {
        sql = new TestSql(db);
    }

    /** The samples are written out for UTC, whatever the machine's zone. */
    private TestSql sql() {
        if (!zoneChosen) {
            zoneChosen = true;
            set("time_zone", "UTC");
        }
        return sql;
    }

    /** One more, on the native path. */
    TestSession newSession() {
        return sql.newSession().run("SET time_zone = 'UTC'");
    }

    /** Starts new sessions in a catalog that has these properties too. */
    BothPaths catalog(Map<String, String> properties) {
        sql.withCatalog(properties);
        zoneChosen = false;
        return this;
    }

    BothPaths set(String variable, String value) {
        sql().run("SET " + variable + " = '" + value + "'");
        return this;
    }

    BothPaths mode(String mode) {
        return set("fluss_union_read_mode", mode);
    }

    void onEachPath(Consumer<TestSession> action) {
        for (TestSession path : sql().paths()) {
            try {
                action.accept(path);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "On the " + (path == sql.nativePath() ? "native" : "scanner") + " path: " + e, e);
            }
        }
    }

    List<String> rows(String query) {
        return sql().rows(query).stream().sorted().toList();
    }

    /** The values of each row, in the order of the result. */
    List<List<String>> cells(String query) {
        return sql().cells(query);
    }

    /** The columns' types as DESC shows them. */
    List<String> types(String table) {
        return sql().nativePath().column("DESC " + table, 1);
    }

    long count(String from) {
        return Long.parseLong(sql().row("SELECT COUNT(*) FROM " + from));
    }

    void assertFails(String query, ErrorKind kind, String... phrases) {
        onEachPath(path -> path.assertFails(query, kind, phrases));
    }

    String flussScan(String query) {
        return Iterables.getOnlyElement(explained(query, "flussScan: "));
    }

    /** What pruning left, as in {@code bucket=1/4, file=1/9}. */
    String kept(String query) {
        return Iterables.getOnlyElement(explained(query, "kept: ")).substring("kept: ".length());
    }

    /** The lines of EXPLAIN that hold this label, from the label on. */
    List<String> explained(String query, String label) {
        return sql().explain(query)
                .lines()
                .filter(line -> line.contains(label))
                .map(line -> line.substring(line.indexOf(label)))
                .toList();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        sql.afterEach(context);
    }
}
