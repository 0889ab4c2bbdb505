package io.unionread.bench;

import static io.unionread.bench.Question.ALL_COLUMNS;
import static io.unionread.bench.Question.COUNT;
import static io.unionread.bench.Question.GROUP_BY;
import static io.unionread.bench.Question.ONE_ROW;

import io.unionread.bench.Results.Row;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The results as Markdown: the targets, each a ratio within this run, and then every measurement. */
final class Report {
    private static final double MB = 1 << 20;

    private final Results results;
    private final StringBuilder text = new StringBuilder();

    private Report(Results results) {
        this.results = results;
    }

    static String of(Results results, boolean otherSizeIsLarger) {
        Report report = new Report(results);
        report.targets(otherSizeIsLarger);
        report.measurements();
        results.notes().forEach(note -> report.line("%s", note));
        return report.text.toString();
    }

    private void targets(boolean otherSizeIsLarger) {
        line("| Ratio, of wall times unless it says otherwise | Target | Measured | Met |%n|---|---|---:|---|");
        speedTargets(otherSizeIsLarger);
        scaleTargets(otherSizeIsLarger);
        viewTargets(otherSizeIsLarger);
        icebergTargets();
        trinoTargets(GROUP_BY, 5);
        trinoTargets(ALL_COLUMNS, 2);
        for (Figure figure : Figure.values()) {
            if (figure.atLeast()) {
                atLeast(figure.title(), figure.target(), results.ratio(figure));
            } else {
                atMost(figure.title(), figure.target(), results.ratio(figure));
            }
        }
    }

    private void viewTargets(boolean otherSizeIsLarger) {
        atLeast("Group-by, the limit to a view", 5, ratio(BenchCase.VIEW_LIMIT, BenchCase.VIEW, GROUP_BY));
        if (otherSizeIsLarger) {
            atLeast(
                    "The same at ten times the keys",
                    30,
                    ratio(BenchCase.OTHER_VIEW_LIMIT, BenchCase.OTHER_VIEW, GROUP_BY));
        }
        UnaryOperator<Double> largerToSmaller = r -> otherSizeIsLarger ? 1 / r : r;
        atMost(
                "Refreshing that view, ten times the keys",
                1.5,
                ratio(BenchCase.REFRESH_GROUPS, BenchCase.OTHER_REFRESH_GROUPS, GROUP_BY)
                        .map(largerToSmaller));
        atMost(
                "Refreshing a copy, ten times the keys",
                1.5,
                ratio(BenchCase.REFRESH_COPY, BenchCase.OTHER_REFRESH_COPY, GROUP_BY)
                        .map(largerToSmaller));
    }

    private void speedTargets(boolean otherSizeIsLarger) {
        atMost("Group-by, warm, to the limit", 1.2, ratio(BenchCase.WARM, BenchCase.LIMIT, GROUP_BY));
        atMost("Filtered group-by, warm, to the limit", 1.3, ratio(BenchCase.WARM, BenchCase.LIMIT, Question.FILTERED));
        atMost(
                "Group-by, runs 2 to 6 of a new process, to the limit",
                2,
                ratio(BenchCase.NEW_PROCESS, BenchCase.NEW_PROCESS_LIMIT, GROUP_BY));
        atMost("Group-by, live, to warm", 2, ratio(BenchCase.LIVE, BenchCase.WARM, GROUP_BY));
        atMost("Group-by, cold, to the limit", 3, ratio(BenchCase.COLD, BenchCase.LIMIT, GROUP_BY));
        atMost("All columns, warm, to the limit", 1.1, ratio(BenchCase.WARM, BenchCase.LIMIT, ALL_COLUMNS));
        atMost("All columns, live, to warm", 1.5, ratio(BenchCase.LIVE, BenchCase.WARM, ALL_COLUMNS));
        atMost(
                "All columns, scanner path, to the limit",
                2,
                ratio(BenchCase.SCANNER, BenchCase.SCANNER_LIMIT, ALL_COLUMNS));
        atMost(
                "COUNT(*), to the limit's group-by",
                0.2,
                ratio(wall(BenchCase.WARM, COUNT), wall(BenchCase.LIMIT, GROUP_BY)));
        atMost(
                "LIMIT 10, to the limit's group-by",
                0.3,
                ratio(wall(BenchCase.WARM, Question.FIRST_ROWS), wall(BenchCase.LIMIT, GROUP_BY)));
        atMost("One row by key, to the limit's same query", 0.05, ratio(BenchCase.WARM, BenchCase.LIMIT, ONE_ROW));
        atMost("One row by key, ten times the keys", 1, tenTimes(ONE_ROW, otherSizeIsLarger));
        atLeast(
                "Prepared look-ups a second, 16 clients, to Fluss's `Lookuper`",
                0.33,
                results.ratio(Results.Rate.LOOKUPS));
        atLeast("Queries a second, 80 clients, to the limit at its best", 0.7, results.ratio(Results.Rate.DASHBOARD));
        atLeast("The same, with only the counts and group-bys", 0.7, results.ratio(Results.Rate.AGGREGATES));
        atMost(
                "One-off COUNT(*), to the same as plain `java -jar`",
                0.5,
                ratio(BenchCase.ONE_OFF, BenchCase.ONE_OFF_PLAIN, COUNT));
        atLeast(
                "Group-by on `aggregation`, Paimon's reader to ours",
                5,
                ratio(BenchCase.AGGREGATION_PAIMON, BenchCase.AGGREGATION, GROUP_BY));
        atLeast(
                "Group-by on `partial-update`, Paimon's reader to ours",
                3,
                ratio(BenchCase.PARTIAL_UPDATE_PAIMON, BenchCase.PARTIAL_UPDATE, GROUP_BY));
        atLeast("Group-by, Flink to warm", 50, ratio(BenchCase.FLINK, BenchCase.WARM, GROUP_BY));
        atLeast("All columns, Flink to warm", 15, ratio(BenchCase.FLINK, BenchCase.WARM, ALL_COLUMNS));
        atLeast("Group-by, Flink to cold", 20, ratio(BenchCase.FLINK, BenchCase.COLD, GROUP_BY));
        atLeast("All columns, Flink to cold", 10, ratio(BenchCase.FLINK, BenchCase.COLD, ALL_COLUMNS));
    }

    private Optional<Double> tenTimes(Question question, boolean otherSizeIsLarger) {
        return ratio(BenchCase.WARM, BenchCase.OTHER_SIZE, question).map(r -> otherSizeIsLarger ? 1 / r : r);
    }

    private void scaleTargets(boolean otherSizeIsLarger) {
        for (Question question : new Question[] {GROUP_BY, ALL_COLUMNS}) {
            String name = question.title();
            atMost(
                    name + ", no tail, less 15 ms, to the limit",
                    1.1,
                    ratio(
                            wall(BenchCase.NO_TAIL, question).map(ms -> ms - 15),
                            wall(BenchCase.NO_TAIL_LIMIT, question)));
            atMost(name + ", uncompacted to compacted", 1.5, ratio(BenchCase.UNCOMPACTED, BenchCase.WARM, question));
            atMost(name + ", ten times the keys", 11, tenTimes(question, otherSizeIsLarger));
            atMost(
                    name + ", memory with ten times the lake and the same tail",
                    1.5,
                    ratio(memory(BenchCase.SERVER_LARGE_LAKE, question), memory(BenchCase.SERVER_SMALL, question)));
            atLeast(name + ", Flink to Trino", 3, ratio(BenchCase.FLINK, BenchCase.TRINO, question));
        }
        atMost(
                "All columns, scanner path to Paimon's reader",
                1.2,
                ratio(BenchCase.SCANNER, BenchCase.PAIMON, ALL_COLUMNS));
        atLeast(
                "All columns on S3, Paimon's reader to cold",
                2,
                ratio(BenchCase.S3_PAIMON, BenchCase.S3_COLD, ALL_COLUMNS));
        atMost("All columns, warm, S3 to local disk", 1.1, ratio(BenchCase.S3_WARM, BenchCase.NO_TAIL, ALL_COLUMNS));
    }

    private void trinoTargets(Question question, double bound) {
        atMost(
                question.title() + ", Trino to the embedded engine",
                bound,
                ratio(BenchCase.TRINO, BenchCase.BESIDE_TRINO, question));
        atMost(
                "The same once Trino's JVM is warm",
                bound,
                ratio(BenchCase.WARM_TRINO, BenchCase.BESIDE_WARM_TRINO, question));
    }

    private void icebergTargets() {
        for (Question question : new Question[] {GROUP_BY, ALL_COLUMNS}) {
            String name = question.title() + " on Iceberg";
            Optional<Double> oneRound = ratio(BenchCase.ICEBERG, BenchCase.ICEBERG_LIMIT, question);
            atMost(
                    name + ": its ratio to the limit, to Paimon's",
                    1.2,
                    ratio(oneRound, ratio(BenchCase.WARM, BenchCase.LIMIT, question)));
            atMost(
                    name + ": that ratio after 50 rounds, to before",
                    1.5,
                    ratio(ratio(BenchCase.ROUNDS, BenchCase.ROUNDS_LIMIT, question), oneRound));
            atLeast(
                    name + " after 50 rounds: the generic reader to cold",
                    5,
                    ratio(BenchCase.ROUNDS_GENERIC, BenchCase.ROUNDS_COLD, question));
        }
    }

    private void measurements() {
        line(
                "%n| Case | Query | Wall ms | CPU ms | Peak memory MB | Temporary disk MB |%n|---|---|---:|---:|---:|---:|");
        results.rows().stream()
                .sorted(Comparator.comparing(Row::setting).thenComparing(Row::question))
                .forEach(row -> line(
                        "| %s | %s | %,.0f | %,.0f | %,.0f | %,.0f |",
                        row.setting().title(),
                        row.question().title(),
                        row.wall(),
                        row.cpu(),
                        row.memoryBytes() / MB,
                        row.diskBytes() / MB));
        line("");
    }

    private void atMost(String name, double bound, Optional<Double> ratio) {
        ratio.ifPresent(r -> target(name, "at most", bound, r, r <= bound));
    }

    private void atLeast(String name, double bound, Optional<Double> ratio) {
        ratio.ifPresent(r -> target(name, "at least", bound, r, r >= bound));
    }

    private void target(String name, String side, double bound, double ratio, boolean met) {
        line(
                "| %s | %s %s | %.2f | %s |",
                name, side, Double.toString(bound).replaceFirst("\\.0$", ""), ratio, met ? "yes" : "**no**");
    }

    private Optional<Double> ratio(BenchCase of, BenchCase to, Question question) {
        return ratio(wall(of, question), wall(to, question));
    }

    private static Optional<Double> ratio(Optional<Double> of, Optional<Double> to) {
        return of.flatMap(a -> to.map(b -> a / b));
    }

    private Optional<Double> wall(BenchCase setting, Question question) {
        return results.find(setting, question).map(Row::wall);
    }

    private Optional<Double> memory(BenchCase setting, Question question) {
        return results.find(setting, question)
                .map(row -> row.memoryBytes() / MB)
                .filter(mb -> mb > 0);
    }

    private void line(String format, Object... values) {
        text.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
