package io.unionread.sql.internal.analysis;

import com.google.common.collect.Iterables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.duckdb.QueryPrinter;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.rewrite.Rewrites;
import io.unionread.sql.internal.syntax.Query;
import io.unionread.sql.internal.syntax.TableReference;
import io.unionread.sql.internal.syntax.Tokens;
import io.unionread.sql.internal.syntax.TypeNames;
import io.unionread.sql.type.SqlColumn;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tables that have columns and no rows, for tests that look at plans. It notes each reference. */
public final class PlainEnvironment implements Environment {
    private record PlainTable(String name, List<SqlColumn> columns) implements Table {
        @Override
        public boolean prunes() {
            return true;
        }
    }

    private static final Map<String, String> TABLES = Map.of(
            "orders", "id INT, name TEXT, price DECIMAL(10,2), d DATE, ts DATETIME(3), user_id BIGINT",
            "users", "user_id INT, name TEXT, tags ARRAY<TEXT>",
            "one",
                    "flag BOOLEAN, tiny TINYINT, big BIGINT, f FLOAT, x DOUBLE, raw VARBINARY, bin VARBINARY, t TIME(3),"
                            + " tz TIMESTAMPTZ(3), a ARRAY<INT>, m MAP<TEXT,INT>, r STRUCT<n:INT, s:TEXT>");
    private static final Map<String, String> VIEWS =
            Map.of("paid", "SELECT id, price FROM orders WHERE price > 2", "endless", "SELECT * FROM endless");

    private final List<TableReference> references = new ArrayList<>();

    public static Plan plan(String sql) {
        return Analyser.analyse(Query.parse(sql), new PlainEnvironment());
    }

    /** DuckDB's text for a query, with each table under its name. */
    public static String print(String sql) {
        return QueryPrinter.print(
                Rewrites.all(plan(sql), query -> Optional.empty()).root(),
                scan -> scan.table().name());
    }

    static List<TableReference> references(String sql) {
        PlainEnvironment environment = new PlainEnvironment();
        Analyser.analyse(Query.parse(sql), environment);
        return environment.references;
    }

    @Override
    public Resolution resolve(TableReference reference) {
        references.add(reference);
        String name = Iterables.getLast(reference.name()).replaceFirst("\\$.*", "");
        if (VIEWS.containsKey(name)) {
            return new Resolution.View(VIEWS.get(name), "c", "db", List.of(), null, "root");
        } else if (!TABLES.containsKey(name)) {
            throw new UnionReadException(ErrorKind.UNKNOWN_TABLE, "Unknown table " + name);
        }
        Tokens in = new Tokens(TABLES.get(name));
        return new Resolution.Stored(
                new PlainTable(name, in.list(() -> new SqlColumn(in.name(), TypeNames.parse(in)))));
    }

    @Override
    public Table listing(String function, Map<String, String> properties) {
        return new PlainTable(function, List.of());
    }

    @Override
    public Object systemVariable(String name) {
        return name.equals("sql_mode") ? "ONLY_FULL_GROUP_BY" : name;
    }

    @Override
    public @Nullable Object userVariable(String name) {
        return null;
    }

    @Override
    public List<@Nullable Object> parameters() {
        return List.of();
    }

    @Override
    public String catalog() {
        return "c";
    }

    @Override
    public String database() {
        return "db";
    }

    @Override
    public String user() {
        return "root";
    }

    @Override
    public long connectionId() {
        return 1;
    }

    @Override
    public Instant now() {
        return Instant.parse("2026-03-09T08:30:15Z");
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public String encryptionMode() {
        return "";
    }

    @Override
    public boolean extendedPatterns() {
        return false;
    }

    @Override
    public Locale timeNames() {
        return Locale.US;
    }

    @Override
    public Expression evaluate(Expression constant) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Table rows(List<SqlColumn> columns, List<List<@Nullable Object>> values) {
        throw new UnsupportedOperationException();
    }
}
