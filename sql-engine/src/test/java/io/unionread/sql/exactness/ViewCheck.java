package io.unionread.sql.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.unionread.sql.Result;
import io.unionread.sql.TestSession;
import java.util.List;
import java.util.stream.Stream;

/** A materialised view, and queries that it fits. Each must give what the plain query does, with the same types. */
record ViewCheck(String name, String query, List<String> rewritten) {
    private static final String PLAIN = "SET enable_materialized_view_rewrite = false";
    private static final String UNASKED = "SET enable_materialized_view_rewrite = true";

    static ViewCheck create(TestSession session, String name, String query, String... rewritten) {
        session.run("CREATE MATERIALIZED VIEW internal." + name + " AS " + query);
        return new ViewCheck(
                name,
                query,
                Stream.concat(Stream.of(query), Stream.of(rewritten)).toList());
    }

    /** The columns, and then the rows in the order of their text. */
    private static List<String> answer(TestSession session, String sql) {
        try (Result result = session.session().execute(sql)) {
            return Stream.concat(
                            Stream.of(result.columns().toString()),
                            TestSession.rows(result).stream().sorted())
                    .toList();
        }
    }

    /** Compares the view by name, and one of the queries. */
    void check(TestSession session, Dice dice) {
        String other = dice.pick(rewritten);
        session.run(PLAIN);
        List<String> expected = answer(session, query);
        List<String> expectedOfOther = other.equals(query) ? expected : answer(session, other);
        assertThat(answer(session, "SELECT * FROM internal." + name))
                .as("%s by name: %s", name, query)
                .isEqualTo(expected);
        // A fault in the view's plan would go unnoticed otherwise, since the query then runs without it.
        assertThat(session.viewVerdicts())
                .as(query)
                .satisfiesAnyOf(
                        any -> assertThat(any).doesNotContain("failed"),
                        any -> assertThat(any).contains("A value that was removed"));

        session.run(UNASKED);
        assertThat(answer(session, other)).as("%s for %s", name, other).isEqualTo(expectedOfOther);
    }

    /** For a view that has just been refreshed, and so must answer each of its queries from its stored rows. */
    void checkUsed(TestSession session) {
        for (String sql : Iterables.concat(rewritten, List.of("SELECT * FROM internal." + name))) {
            assertThat(session.text("EXPLAIN " + sql))
                    .as(sql)
                    .contains(" chose: ")
                    .doesNotContain("flussScan");
        }
    }
}
