package io.unionread.bench;

import io.unionread.bench.Results.Row;
import java.util.List;
import java.util.Locale;

/** The main cases as an SVG dot plot. Times span four orders of magnitude, so its axis is logarithmic. */
final class Chart {
    private static final List<BenchCase> SHOWN =
            List.of(BenchCase.LIMIT, BenchCase.WARM, BenchCase.LIVE, BenchCase.COLD, BenchCase.FLINK);
    private static final List<Question> PANELS = List.of(Question.COUNT, Question.GROUP_BY, Question.ALL_COLUMNS);
    private static final List<String> TICKS = List.of("1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s");
    private static final int LEFT = 270;
    private static final int DECADE = 100;
    private static final int LINE = 20;

    private Chart() {}

    static String svg(Results results, String title) {
        StringBuilder body = new StringBuilder();
        int y = 40;
        for (Question question : PANELS) {
            y += LINE + 6;
            body.append(format("<text x='12' y='%d' font-weight='bold'>%s</text>%n", y, question.title()));
            for (Row row : SHOWN.stream()
                    .flatMap(setting -> results.find(setting, question).stream())
                    .toList()) {
                y += LINE;
                double x = LEFT + DECADE * Math.log10(Math.max(1, row.wall()));
                String colour =
                        row.setting() == BenchCase.LIMIT || row.setting() == BenchCase.FLINK ? "#777" : "#1668c1";
                body.append(
                        format("<text x='24' y='%d'>%s</text>", y, row.setting().title()));
                body.append(format("<circle cx='%.1f' cy='%d' r='5' fill='%s'/>", x, y - 4, colour));
                body.append(format("<text x='%.1f' y='%d'>%,.0f ms</text>%n", x + 9, y, row.wall()));
            }
        }
        StringBuilder grid = new StringBuilder();
        for (int i = 0; i < TICKS.size(); i++) {
            grid.append(format("<path d='M%d 50V%d' stroke='#e2e2e2'/>", LEFT + i * DECADE, y + 12));
            grid.append(format(
                    "<text x='%d' y='%d' text-anchor='middle' fill='#555'>%s</text>%n",
                    LEFT + i * DECADE, y + 28, TICKS.get(i)));
        }
        return format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='810' height='%d' font-family='sans-serif' font-size='12'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/><text x='12' y='26' font-size='15'>%s</text>%n%s%s</svg>%n",
                y + 42, title, grid, body);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
