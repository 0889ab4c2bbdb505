package io.unionread.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** Many MySQL clients at once against {@code unionread serve}. An error or a wrong answer ends the benchmark. */
final class Clients {
    static final int HEAP_MB = 512;
    static final int BUDGET_MB = 1536;

    private static final int MOST = 80;
    private static final List<Question> MIX =
            List.of(Question.ONE_ROW, Question.COUNT, Question.ONE_ROW, Question.GROUP_BY);
    private static final List<Question> AGGREGATES = List.of(Question.COUNT, Question.GROUP_BY);

    private final MeasuredServer server;
    private final Orders orders;
    private final Results results;
    private final Duration each;

    Clients(MeasuredServer server, Orders orders, Results results, Duration each) {
        this.server = server;
        this.orders = orders;
        this.results = results;
        this.each = each;
    }

    /** @param lake what the limit reads */
    void measure(Path spill, LimitReader limit, Orders lake) throws Exception {
        ask(2, MIX);
        results.note("| Clients | Queries a second | Median ms | 99th percentile ms | Server's peak memory MB |");
        results.note("|---:|---:|---:|---:|---:|");
        for (int clients : new int[] {1, 5, 20, MOST}) {
            try (PeakUsage peaks = new PeakUsage(server.process().toHandle(), spill)) {
                Throughput done = ask(clients, MIX);
                results.note(String.format(
                        Locale.ROOT,
                        "| %d | %.1f | %,.0f | %,.0f | %,d |",
                        clients,
                        done.perSecond(),
                        done.percentile(50),
                        done.percentile(99),
                        peaks.memoryBytes() >> 20));
                if (clients == MOST) {
                    results.addRates(Results.Rate.DASHBOARD, done.perSecond(), bestOf(limit, lake, MIX));
                }
            }
        }
        results.note("");
        results.addRates(Results.Rate.AGGREGATES, ask(MOST, AGGREGATES).perSecond(), bestOf(limit, lake, AGGREGATES));
    }

    private Throughput ask(int clients, List<Question> mix) throws Exception {
        AtomicInteger turn = new AtomicInteger();
        return Throughput.of(clients, each, loop -> {
            try (Connection connection = server.connectAsMysql()) {
                loop.repeat(() -> {
                    Question question = mix.get(turn.getAndIncrement() % mix.size());
                    question.check(LimitReader.rows(connection, EngineReader.sql(question, orders)), orders);
                });
            }
        });
    }

    private double bestOf(LimitReader limit, Orders lake, List<Question> mix) throws Exception {
        double best = 0;
        for (int clients : new int[] {1, 2, 4}) {
            AtomicInteger turn = new AtomicInteger();
            Throughput done = Throughput.of(clients, each.dividedBy(2), loop -> {
                try (LimitReader own = limit.duplicate()) {
                    loop.repeat(() -> {
                        Question question = mix.get(turn.getAndIncrement() % mix.size());
                        question.check(own.answer(question, lake), lake);
                    });
                }
            });
            best = Math.max(best, done.perSecond());
        }
        return best;
    }
}
