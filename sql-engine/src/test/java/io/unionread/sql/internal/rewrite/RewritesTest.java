package io.unionread.sql.internal.rewrite;

import static io.unionread.sql.internal.analysis.PlainEnvironment.plan;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Plan;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.RelationText;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.SymbolAllocator;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rule from plan to plan. The plans come from the analyser, and are compared as text. */
class RewritesTest {
    private static String text(Relation plan) {
        return String.join("\n", RelationText.lines(plan)) + "\n";
    }

    /** For each scan, in the order of the query, what the function says of it. */
    private static String scans(String sql, UnaryOperator<Relation> rule, Function<Scan, String> text) {
        Plan plan = plan(sql);
        return plan.withRoot(rule.apply(plan.root())).scans().stream().map(text).collect(Collectors.joining("; "));
    }

    private static String conditions(Scan scan) {
        return ExpressionText.of(Expression.and(scan.conditions()));
    }

    @Test
    void aSharedQueryIsKeptOnlyIfItIsReadTwice() {
        Relation plan = plan("""
                WITH never AS (SELECT * FROM one), once AS (SELECT user_id FROM users), twice AS (SELECT id FROM orders)
                SELECT 1 FROM once, twice a, twice b""").root();

        Relation inlined = InlineSharedQueries.apply(plan);

        assertThat(text(inlined).replaceAll("query \\d+|: user_id.*|: id.*", ""))
                .isEqualTo("""
                Compute: 1
                  Join CROSS
                    Join CROSS
                      Read users
                      Read shared  (twice)
                    Read shared  (twice)
                Shared\s
                  Read orders
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT count(*) FROM orders                                                             | ""
            SELECT name FROM orders WHERE price > 1 ORDER BY d                                      | name price d
            SELECT n FROM (SELECT name n, sum(price), max(d) FROM orders GROUP BY name) t           | name
            SELECT id FROM (SELECT id, rank() OVER (ORDER BY d) FROM orders) t                      | id
            SELECT id FROM (SELECT id, name FROM orders UNION ALL SELECT user_id, name FROM users) t | id; user_id
            SELECT id FROM (SELECT id, name FROM orders UNION SELECT user_id, name FROM users) t    | id name; user_id name
            SELECT 1 FROM orders o WHERE EXISTS (SELECT * FROM users u WHERE u.user_id = o.id)      | id; user_id
            WITH w AS (SELECT * FROM orders) SELECT a.user_id FROM w a JOIN w b USING (id)          | id user_id
            """)
    void onlyNeededColumnsAreRead(String sql, String columns) {
        assertThat(scans(
                        sql,
                        new PruneColumns()::apply,
                        scan -> scan.outputs().stream().map(Symbol::name).collect(Collectors.joining(" "))))
                .isEqualTo(columns);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT * FROM paid WHERE id = 1                                                          | id = 1 AND price > 2.00
            SELECT * FROM orders WHERE id = 1 AND rand() < 0.5 AND id < (SELECT 5)                   | id = 1
            SELECT * FROM (SELECT * FROM orders LIMIT 5) t WHERE id = 1                              | TRUE
            SELECT * FROM orders LIMIT 0                                                             | FALSE
            SELECT name FROM orders GROUP BY name HAVING name = 'a' AND count(*) > 1                 | name = 'a'
            SELECT name FROM orders GROUP BY ROLLUP(name) HAVING name IS NULL                        | TRUE
            SELECT x FROM one GROUP BY x HAVING x = 0                                                | TRUE
            SELECT id, name FROM orders QUALIFY rank() OVER (PARTITION BY name ORDER BY d) = 1 AND name = 'a' AND id = 1 | name = 'a'
            SELECT * FROM users LATERAL VIEW explode(tags) x AS e WHERE user_id = 1 AND e = 'a'      | user_id = 1
            SELECT * FROM (SELECT id FROM orders UNION ALL SELECT user_id FROM users) t WHERE id = 1 | id = 1; user_id = 1
            SELECT 1 FROM orders o JOIN users u ON o.name = u.name WHERE o.name > 'a'                | name > 'a'; name > 'a'
            SELECT 1 FROM orders o LEFT JOIN users u ON o.id = 1 AND u.user_id = 2                   | TRUE; user_id = 2
            SELECT 1 FROM orders o LEFT JOIN users u ON o.name = u.name WHERE u.user_id IS NULL      | TRUE; TRUE
            SELECT 1 FROM orders o FULL JOIN users u ON o.id = 1 AND u.user_id = 2                   | TRUE; TRUE
            SELECT 1 FROM orders o, users u WHERE (id = 1 AND u.name = 'a') OR id = 2                | id = 1 OR id = 2; TRUE
            WITH w AS (SELECT * FROM orders) SELECT 1 FROM w a, w b WHERE a.id = 1 AND b.id = 2      | id = 1 OR id = 2
            WITH w AS (SELECT * FROM orders) SELECT 1 FROM w a, w b WHERE a.id = 1                   | TRUE
            """)
    void aScanGetsTheConditionsThatHoldForEveryRowThatMatters(String sql, String conditions) {
        Function<Scan, String> informative = scan -> conditions(scan.withConditions(scan.conditions().stream()
                .filter(condition ->
                        !(condition instanceof Comparison test && test.left().equals(test.right())))
                .toList()));
        assertThat(scans(sql, new PushConditionsIntoScans()::apply, informative))
                .isEqualTo(conditions);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id = '3'                               | id = 3
            2.5 < id                               | id > 2
            CAST(id AS BIGINT) IN (1, 2)           | id = 1 OR id = 2
            user_id IN (10, '15')                  | user_id IN (10, 15)
            d = '2026-01-02 00:00:00'              | d = '2026-01-02'
            d >= now() - INTERVAL 30 DAY           | d > '2026-02-07'
            date(ts) = '2026-01-03'                | NOT (ts < '2026-01-03 00:00:00') AND ts < '2026-01-04 00:00:00'
            CAST(id AS TINYINT) = 1                | CAST(id AS tinyint) = 1
            """)
    void conditionsAreBroughtToABareColumnAndConstants(String condition, String simple) {
        Evaluator monthAgo = query -> Optional.of(List.of(List.of(new Constant(
                LocalDateTime.parse("2026-02-07T08:30:15"),
                query.outputs().get(0).type()))));
        UnaryOperator<Relation> rule = plan -> new SimplifyScanConditions(monthAgo, new SymbolAllocator())
                .apply(new PushConditionsIntoScans().apply(plan));
        assertThat(scans("SELECT 1 FROM orders WHERE " + condition, rule, RewritesTest::conditions))
                .isEqualTo(simple);
    }

    @Test
    void aSubqueryLeavesTheConditionOfAnOuterJoin() {
        Plan plan = plan(
                "SELECT id FROM orders o LEFT JOIN users u ON o.id = u.user_id AND o.id IN (SELECT user_id FROM users)");

        List<String> steps = RelationText.lines(new LiftJoinSubqueries(plan.symbols()).apply(plan.root()));

        assertThat(steps)
                .extracting(line -> line.replaceAll(":.*", ""))
                .containsExactly(
                        "Join LEFT",
                        "  Compute",
                        "    Read orders",
                        "    Subquery",
                        "      Read users",
                        "  Read users");
    }

    @ParameterizedTest
    @CsvSource({"6, 0", "7, 1", "30, 5"})
    void aChainOfAggregatesIsCutAfterEverySix(int length, long parts) {
        Plan plan = plan("SELECT max(id) id FROM (".repeat(length) + "SELECT id FROM orders" + ") t".repeat(length));

        List<String> steps = RelationText.lines(new CutDeepPlans(plan.symbols()).apply(plan.root()));

        assertThat(steps.stream().filter(line -> line.startsWith("Shared query")))
                .hasSize((int) parts);
        assertThat(steps.stream().filter(line -> line.contains("Aggregate"))).hasSize(length);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM (SELECT id FROM orders LIMIT 5) o, users                         | 1
            SELECT * FROM users WHERE user_id IN (SELECT id FROM orders LIMIT 5)           | 1
            SELECT * FROM (SELECT id FROM orders LIMIT 5) o WHERE id > (SELECT 1)          | 1
            SELECT count(*) FROM (SELECT id FROM orders, users LIMIT 5) o LIMIT 1          | 0
            SELECT (SELECT id FROM orders WHERE name = u.name LIMIT 1) FROM users u        | 0
            """)
    void aLimitThatAJoinCouldReachIsFenced(String sql, int fences) {
        Plan plan = plan(sql);

        List<String> steps = RelationText.lines(new FenceLimits(plan.symbols()).apply(plan.root()));

        assertThat(steps.stream().filter(line -> line.endsWith("(a LIMIT)"))).hasSize(fences);
    }

    /** A wrong mark other than REPEATED changes no result, only the speed, so no other test would notice. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT big, avg(x) FROM one GROUP BY big                      | AGGREGATED
            SELECT big + 1, count(*) FROM one WHERE big < x GROUP BY 1    | AGGREGATED
            SELECT count(*), count(x), sum(big), min(x), max(x) FROM one  | AGGREGATED
            SELECT big, avg(x) FROM one WHERE big > 5 GROUP BY big        | OTHER
            SELECT sum(big), sum(x) FROM one                              | OTHER
            SELECT big FROM one                                           | OTHER
            SELECT big, count(*) FROM (SELECT * FROM one LIMIT 5) t GROUP BY big | OTHER 5
            SELECT big + 1 FROM one LIMIT 10 OFFSET 5                     | OTHER 15
            SELECT * FROM one LIMIT 5000000                               | OTHER
            SELECT * FROM one LIMIT 10 OFFSET 5000000                     | OTHER
            SELECT * FROM one WHERE big < x LIMIT 10                      | OTHER
            SELECT * FROM one ORDER BY big LIMIT 10                       | OTHER
            WITH RECURSIVE r(n) AS (SELECT id FROM orders UNION SELECT user_id FROM r, users) SELECT * FROM r, one | OTHER; REPEATED; OTHER
            """)
    void scansAreMarkedWithTheirUse(String sql, String uses) {
        assertThat(scans(
                        sql,
                        MarkScanUses::apply,
                        scan -> scan.use() + (scan.limit() == Scan.ALL_ROWS ? "" : " " + scan.limit())))
                .isEqualTo(uses);
    }
}
