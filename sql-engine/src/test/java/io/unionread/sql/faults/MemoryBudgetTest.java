package io.unionread.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An engine with a budget of 256 MB, in a process that the system caps at 3 GB. */
@EnabledOnOs(OS.LINUX)
class MemoryBudgetTest {
    private static final long MOST_KILOBYTES = 1 << 20;

    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @TempDir
    Path home;

    @Test
    void aQueryThatNeedsTooMuchFailsAlone() throws Exception {
        List<String> outcomes = run(
                "SELECT size(array_range(1000000000))",
                "SELECT repeat('x', 2000000000)",
                "SELECT lpad('x', 2000000000, 'y')",
                "SELECT repeat(md5(number), 100000) FROM numbers('number'='3000')",
                "SELECT percentile(number, 0.5) FROM numbers('number'='200000000')",
                "SELECT percentile(number, 0.5) FROM numbers('number'='1000000')");

        assertThat(outcomes.subList(0, 5)).allMatch(outcome -> outcome.startsWith("The query ran out of memory"));
        assertThat(outcomes).endsWith("1");
    }

    @Test
    @Tag("long")
    void aFewOfManyWideRowsCanBeRead() throws Exception {
        IntFunction<List<Object>> wide = id -> List.of(id, "%010d".formatted(id).repeat(10_000));
        db.table("logged", "id INT, body STRING")
                .create()
                .appendAll(IntStream.range(0, 2500).mapToObj(wide))
                .tier();
        db.table("fresh", "id INT, body STRING")
                .create()
                .appendAll(IntStream.range(0, 2500).mapToObj(wide));
        db.table("keyed", "id INT, body STRING")
                .primaryKey("id")
                .create()
                .upsertAll(IntStream.range(0, 2500).mapToObj(wide))
                .tier()
                .upsertAll(IntStream.range(0, 100).mapToObj(wide));
        String from = "SELECT * FROM fluss." + db.name();

        assertThat(run(from + ".logged LIMIT 5", from + ".fresh LIMIT 5", from + ".keyed LIMIT 5"))
                .containsExactly("5", "5", "5");
    }

    private List<String> run(String... statements) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "ulimit -d 3000000 && exec \"$@\"",
                "sh",
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                SmallEngine.class.getName(),
                home.toString(),
                db.bootstrap()));
        command.addAll(List.of(statements));
        Process engine = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = engine.inputReader().lines().toList();

        assertThat(engine.waitFor()).as("%s", lines).isZero();
        assertThat(Long.parseLong(lines.get(statements.length)))
                .as("peak kilobytes")
                .isLessThan(MOST_KILOBYTES);
        return lines.subList(0, statements.length);
    }
}
