package io.unionread.sql.exactness;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random tables with random histories, compared with plain maps after every step. The engine and its caches live
 * through all steps, and some queries repeat, so a cache that serves a stale or foreign entry changes a result.
 *
 * <p>{@code -Dunionread.seed} is the seed of the first round, and {@code -Dunionread.rounds} their number.
 * {@code -Dunionread.lake} fixes the lake format, which is otherwise drawn.
 */
class RandomHistoryTest {
    private static final int STEPS = 14;

    private TestDatabase db;
    private BothPaths sql;

    @RegisterExtension
    final AfterEachCallback cleanUp = context -> {
        sql.newSession().run("DROP DATABASE IF EXISTS internal." + db.name());
        sql.afterEach(context);
        db.afterEach(context);
    };

    private final List<String> history = new ArrayList<>();

    static LongStream seeds() {
        return seeds(5);
    }

    static LongStream seeds(int rounds) {
        long first = Long.getLong("unionread.seed", 1);
        return LongStream.range(first, first + Long.getLong("unionread.rounds", rounds));
    }

    TestDatabase database(String lake) {
        return TestDatabase.on(lake);
    }

    boolean production() {
        return false;
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void queriesBetweenWritesAgreeWithAPlainMap(long seed) {
        try {
            play(seed);
        } catch (AssertionError | RuntimeException e) {
            if (flussLostARecord(e)) {
                return;
            }
            throw new AssertionError("""
                    Seed %d failed. To repeat it:
                      mvn -Dquick -pl sql-engine -am test -Dtest=%s -Dunionread.seed=%1$d -Dunionread.rounds=1
                    %s
                    %s""".formatted(seed, getClass().getSimpleName(), String.join("\n", history), e), e);
        }
    }

    /** A new leader of Fluss 0.9.1 uploads its log from one offset too late, and so loses a segment of just one record. */
    private boolean flussLostARecord(Throwable failure) {
        Matcher gap = Pattern.compile("damaged at offset (\\d+): the records up to offset (\\d+) are missing")
                .matcher(failure.toString());
        return history.stream().anyMatch(step -> step.startsWith("restart"))
                && gap.find()
                && Long.parseLong(gap.group(1)) + 1 == Long.parseLong(gap.group(2));
    }

    private void play(long seed) {
        Dice dice = new Dice(seed);
        TableShape shape = TableShape.draw(dice, System.getProperty("unionread.lake", dice.pick("paimon", "iceberg")));
        db = database(shape.lake());
        sql = new BothPaths(db);
        ModelledTable table = new ModelledTable(db, shape, production(), dice, history::add);
        table.write();
        Supplier<RandomQuery> fresh = () -> RandomQuery.draw(dice, shape, table.types(), table.inUnion());
        List<RandomQuery> recurring = List.of(fresh.get(), fresh.get());

        Dice forViews = new Dice(-seed);
        TestSession viewer = sql.newSession().run("CREATE DATABASE internal." + db.name());
        List<ViewCheck> views =
                createViews(viewer, table, RandomQuery.draw(forViews, shape, table.types(), table.inUnion()), forViews);
        for (int step = 0; step < STEPS; step++) {
            // These include the keys that the step deletes.
            List<List<Sample>> before = table.inUnion();
            table.step();
            // Sometimes the caches miss a step, and sometimes a narrow query fills them before a wide one.
            if (dice.percent(15)) {
                table.step();
            }
            String unionMode = table.surelyHasSnapshot() && !shape.fallsBack() ? "required" : "auto";
            for (RandomQuery query : dice.shuffled(
                    List.of(RandomQuery.everything(table.types().size()), dice.pick(recurring), fresh.get()))) {
                check(unionMode, query, "t", table.inUnion());
            }
            checkGroups(table);
            checkViews(viewer, views, forViews, table);
            if (shape.keyed() && !before.isEmpty()) {
                check("auto", RandomQuery.byKey(dice, shape, before), "t", table.inUnion());
            }
            checkAnotherView(dice, shape, table, dice.percent(50) ? fresh.get() : dice.pick(recurring));
            checkThePast(
                    table,
                    dice.pick(table.instants()),
                    dice.percent(50) ? RandomQuery.everything(table.types().size()) : fresh.get());
        }
    }

    /** A copy, a part of the rows without their key, and groups with their extremes.  */
    private List<ViewCheck> createViews(TestSession session, ModelledTable table, RandomQuery some, Dice dice) {
        List<String> scalars = List.of(TableShape.names(scalars(table)));
        String groups =
                "SELECT %s, count(*) AS n, min(%s) AS lo, max(%2$s) AS hi, count(DISTINCT %s) AS kinds FROM t GROUP BY 1"
                        .formatted(dice.pick(scalars), dice.pick(scalars), dice.pick(scalars));
        String part = new RandomQuery(some.columns(), some.condition(), Integer.MAX_VALUE)
                .sql("t")
                .replace("COUNT(*)", "COUNT(*) AS n");
        return List.of(
                ViewCheck.create(session, db.name() + ".copy", "SELECT * FROM t"),
                ViewCheck.create(session, db.name() + ".part", part + " UNION ALL " + part),
                ViewCheck.create(session, db.name() + ".groups", groups, "SELECT count(*) FROM t"));
    }

    private void checkViews(TestSession session, List<ViewCheck> views, Dice dice, ModelledTable table) {
        for (ViewCheck view : views) {
            if (dice.percent(30)) {
                history.add("refresh " + view.name() + ": " + session.refresh(view.name(), "INCREMENTAL FALLBACK"));
            }
            view.check(session, dice);
        }
        RandomQuery.everything(table.types().size())
                .assertAnswer(
                        session.rows("SELECT * FROM internal." + views.get(0).name()), table.inUnion());
    }

    private static List<Integer> scalars(ModelledTable table) {
        return IntStream.range(0, table.types().size())
                .filter(column ->
                        !table.types().get(column).samples().get(0).literal().isEmpty())
                .boxed()
                .toList();
    }

    /** An instant reads exactly, or is refused because something that it needs is gone. */
    private void checkThePast(ModelledTable table, long instant, RandomQuery query) {
        int lines = history.size();
        try {
            check("auto", query, "t FOR TIME AS OF " + instant, table.inUnionAt(instant));
        } catch (AssertionError e) {
            if (table.historyIsWhole()
                    || !(e.getCause() instanceof UnionReadException refusal)
                    || refusal.kind() != ErrorKind.DATA_LOSS) {
                throw e;
            }
            assertThat(refusal).hasMessageFindingMatch("expired|dropped");
            history.subList(lines, history.size()).clear();
        }
    }

    /** An aggregate without a filter drops dead rows in a way of its own. */
    private void checkGroups(ModelledTable table) {
        List<Integer> scalars = scalars(table);
        String query =
                "SELECT %1$s, COUNT(*) FROM t GROUP BY %1$s".formatted(String.join(", ", TableShape.names(scalars)));
        // By literal, since different values can print alike, as NULL and 'NULL' do.
        List<String> expected = table.inUnion().stream()
                .map(cells -> ModelledTable.select(cells, scalars))
                .collect(groupingBy(cells -> cells.stream().map(Sample::literal).toList()))
                .values()
                .stream()
                .map(group -> Sample.line(group.get(0)) + "|" + group.size())
                .toList();
        sql.onEachPath(path -> assertThat(path.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(expected));
    }

    private void checkAnotherView(Dice dice, TableShape shape, ModelledTable table, RandomQuery query) {
        int view = dice.between(0, 3);
        if (view == 0 && shape.onIceberg() && table.surelyHasSnapshot()) {
            check("auto", query, "t$lake", IcebergReference.rows(db, table.table(), table.types()));
        }
        if (view == 0 && table.inLake().isPresent()) {
            check("auto", query, "t$lake", table.inLake().get());
        } else if (view == 1 && !shape.keyed() && table.surelyHasSnapshot()) {
            check("auto", query, "(SELECT * FROM t$lake UNION ALL SELECT * FROM t$log) parts", table.inUnion());
        } else if (view == 1) {
            sql.catalog(Map.of("fluss.union_read.max_tail_rows", "1"));
            history.add("with max_tail_rows 1,");
            check("auto", query, "t", table.inUnion());
            history.remove(history.size() - 1);
            sql.catalog(Map.of());
        } else if (table.flussIsWhole()) {
            check("disabled", query, "t", table.inFluss());
        }
    }

    private void check(String mode, RandomQuery query, String from, List<List<Sample>> rows) {
        sql.mode(mode).set("enable_materialized_view_rewrite", "false").onEachPath(path -> {
            history.add("in mode " + mode + ": " + query.sql(from));
            query.assertAnswer(path.rows(query.sql(from)), rows);
            history.remove(history.size() - 1);
        });
    }
}
