package io.unionread.sql.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.fixture.TestDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One round of the SQL engine's {@code RandomHistoryTest}, with the same tables, steps and model, and Trino answering. */
public final class TrinoHistory {
    private final Dice dice;
    private final TableShape shape;
    private final Function<String[], List<String>> trino;
    private final List<String> history = new ArrayList<>();
    private ModelledTable table;
    private String catalog;

    /** @param trino runs statements in a session, and gives the last one's rows with their values joined by spaces */
    public TrinoHistory(long seed, Function<String[], List<String>> trino) {
        this.dice = new Dice(seed);
        this.shape = TableShape.draw(dice, dice.pick("paimon", "iceberg"));
        this.trino = trino;
        history.add("Seed " + seed + " failed. To repeat it, give -Dunionread.seed=" + seed + " -Dunionread.rounds=1");
    }

    public void play(int steps) throws Exception {
        TestDatabase db = TestDatabase.on(shape.lake());
        catalog = "on_" + shape.lake();
        try {
            trino.apply(new String[] {
                "CREATE CATALOG IF NOT EXISTS %s USING union_read WITH (\"fluss.bootstrap.servers\" = '%s')"
                        .formatted(catalog, db.bootstrap())
            });
            table = new ModelledTable(db, shape, false, dice, history::add);
            table.write();
            RandomQuery recurring = RandomQuery.everything(table.types().size());
            for (int step = 0; step < steps; step++) {
                List<List<Sample>> before = table.inUnion();
                table.step();
                String mode = table.surelyHasSnapshot() && !shape.fallsBack() ? "required" : "auto";
                check(mode, dice.percent(50) ? recurring : everything(), "t", table.inUnion());
                check(mode, fresh(), "t", table.inUnion());
                if (shape.keyed() && !before.isEmpty()) {
                    check("auto", RandomQuery.byKey(dice, inTrino(), inTrino(before)), "t", table.inUnion());
                }
                checkAnotherView();
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(String.join("\n", history) + "\n" + e, e);
        } finally {
            db.database().drop();
        }
    }

    private void checkAnotherView() {
        RandomQuery query = dice.percent(50) ? everything() : fresh();
        int view = dice.between(0, 3);
        if (view == 0 && table.inLake().isPresent()) {
            check("auto", query, "\"t$lake\"", table.inLake().get());
        } else if (view == 1) {
            check("disabled", query, "t", table.inFluss());
        } else if (view == 2) {
            // The second reference is pruned by a dynamic filter from the first.
            List<List<Sample>> rows = table.inUnion();
            int column = dice.between(0, table.types().size() - 1);
            if (table.types().get(column).isScalar() && !rows.isEmpty() && isComparable(column, rows)) {
                Sample value = TrinoSamples.of(
                        table.types().get(column), dice.pick(rows).get(column));
                String joined =
                        "(SELECT a.* FROM t a JOIN (SELECT DISTINCT c%d AS k FROM t WHERE random() < 2 AND ARRAY[c%1$d] = ARRAY[%s]) b ON a.c%1$d = b.k)"
                                .formatted(column, value.literal());
                check(
                        "auto",
                        query,
                        joined,
                        rows.stream()
                                .filter(row -> value.value() != null
                                        && TrinoSamples.of(table.types().get(column), row.get(column))
                                                .text()
                                                .equals(value.text()))
                                .toList());
            }
        } else {
            checkThePast(query, dice.pick(table.instants()));
        }
    }

    /** An instant reads exactly, or is refused because something that it needs is gone. */
    private void checkThePast(RandomQuery query, long instant) {
        String time = Instant.ofEpochMilli(instant).toString().replace('T', ' ').replace("Z", " UTC");
        try {
            check("auto", query, "t FOR TIMESTAMP AS OF TIMESTAMP '" + time + "'", table.inUnionAt(instant));
        } catch (IllegalStateException e) {
            if (table.historyIsWhole()) {
                throw e;
            }
            assertThat(e).hasMessageFindingMatch("expired|dropped");
        }
    }

    private RandomQuery everything() {
        return RandomQuery.everything(table.types().size());
    }

    private RandomQuery fresh() {
        return RandomQuery.draw(
                dice, inTrino(), table.types().stream().map(TrinoSamples::of).toList(), inTrino(table.inUnion()));
    }

    private TableShape inTrino() {
        return new TableShape(
                shape.lake(),
                shape.types().stream().map(TrinoSamples::of).toList(),
                shape.primaryKey(),
                shape.partitionKey(),
                shape.bucketKey(),
                shape.buckets(),
                shape.options());
    }

    private List<List<Sample>> inTrino(List<List<Sample>> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(c -> TrinoSamples.of(table.types().get(c), row.get(c)))
                        .toList())
                .toList();
    }

    /** The model takes NaN for the greatest number, as Doris does. In Trino it fails every comparison. */
    private boolean isComparable(int column, List<List<Sample>> rows) {
        return keepsItsDigits(column)
                && rows.stream()
                        .noneMatch(row ->
                                row.get(column).value() instanceof Number number && Double.isNaN(number.doubleValue()));
    }

    /** Fluss tiers only microseconds to Iceberg, and the model does not know which rows it has tiered. */
    private boolean keepsItsDigits(int column) {
        return !shape.onIceberg() || !table.types().get(column).declaration().contains("(9)");
    }

    private void check(String mode, RandomQuery drawn, String from, List<List<Sample>> rows) {
        String condition = drawn.condition().sql();
        boolean comparable = !condition.contains("NaN")
                && IntStream.range(0, table.types().size())
                        .allMatch(c -> !condition.contains("c" + c + " ") || isComparable(c, rows));
        List<Integer> columns =
                drawn.columns().stream().filter(this::keepsItsDigits).toList();
        RandomQuery query = new RandomQuery(
                columns,
                comparable ? drawn.condition() : Condition.TRUE,
                columns.isEmpty() ? Integer.MAX_VALUE : drawn.limit());
        String texts = query.columns().stream()
                .map(c -> TrinoSamples.text(table.types().get(c), c))
                .collect(Collectors.joining(", "));
        history.add("in mode " + mode + ": " + query.sql(from));
        List<String> answer = trino.apply(new String[] {
            "SET SESSION query_max_run_time = '1m'",
            "USE " + catalog + "." + table.table().database(),
            "SET SESSION %s.union_read_mode = '%s'".formatted(catalog, mode),
            "SET SESSION %s.split_bytes = %d".formatted(catalog, dice.pick(500, 1 << 25)),
            texts.isEmpty() ? query.sql(from) : "SELECT " + texts + " FROM (" + query.sql(from) + ")"
        });
        query.assertAnswer(answer.stream().map(row -> row.replace(' ', '|')).toList(), inTrino(rows));
        history.remove(history.size() - 1);
    }
}
