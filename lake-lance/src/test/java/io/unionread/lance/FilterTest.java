package io.unionread.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.Range;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What Lance lets through, beside what {@link Domain#admits} says of the values written. */
class FilterTest extends LanceTestBase {
    /**
     * A column of the table.
     *
     * @param exact stored values with which a filter must leave no other row
     * @param edge stored values with which it may
     * @param foreign values that the column cannot hold
     */
    record Case(String name, String type, List<Object> exact, List<Object> edge, List<Object> foreign) {
        @Nullable
        Object stored(int row) {
            return Stream.concat(exact.stream(), edge.stream())
                    .skip(row)
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public String toString() {
            return type;
        }
    }

    private static final int ROWS = 12;
    private static final double NEGATIVE_NAN = Double.longBitsToDouble(0xFFF8000000000000L);
    private static final List<Object> ODD_FLOATS =
            List.of(0.0, -0.0, 1.5, (double) 0.1f, -1e30f + 0.0, Double.NaN, NEGATIVE_NAN, Double.NEGATIVE_INFINITY);

    static final List<Case> CASES = List.of(
            new Case("b", "BOOLEAN", List.of(true, false), List.of(), List.of()),
            new Case("t", "TINYINT", List.of(-1L, 127L), List.of(-128L), List.of(128L, -1000L)),
            new Case(
                    "l",
                    "BIGINT",
                    List.of(Long.MAX_VALUE, Long.MAX_VALUE - 1, -5L),
                    List.of(Long.MIN_VALUE),
                    List.of()),
            new Case("f", "FLOAT", List.of(), ODD_FLOATS, List.of(0.1, 1e300, 1e-300)),
            new Case("d", "DOUBLE", List.of(), ODD_FLOATS, List.of(Double.MIN_VALUE)),
            new Case(
                    "m",
                    "DECIMAL(30, 2)",
                    decimals("-1.50", "0.00", "1234567890123456789012345678.01", "1234567890123456789012345678.02"),
                    List.of(),
                    decimals("-1.495", "0.001", "1E+40")),
            new Case(
                    "s",
                    "STRING",
                    List.of("", "a' OR 'x' = 'x", "a\\", "a\\' -- ", "a == b\n", "長", "\uE000", "a", "1"),
                    List.of("a\0b", "😀"),
                    List.of("\uD83D")),
            new Case("c", "CHAR(2)", List.of(), List.of("a", "a "), List.of("abc")),
            new Case("raw", "BYTES", List.of(), List.of(), List.of("00")),
            new Case(
                    "day",
                    "DATE",
                    List.of(LocalDate.of(1, 1, 1), LocalDate.of(1969, 12, 31), LocalDate.of(9999, 12, 31)),
                    List.of(LocalDate.of(0, 1, 1)),
                    List.of()),
            new Case(
                    "s0",
                    "TIMESTAMP(0)",
                    times("1969-12-31T23:59:59", "2024-01-01T00:00"),
                    times("9999-12-31T23:59:59"),
                    times("1969-12-31T23:59:58.5", "2024-01-01T00:00:00.5")),
            new Case(
                    "s9",
                    "TIMESTAMP(9)",
                    times("2024-01-01T00:00:00.000000001", "2024-01-01T00:00:00.000000002"),
                    List.of(),
                    times("1000-01-01T00:00")),
            new Case(
                    "z3",
                    "TIMESTAMP_LTZ(3)",
                    List.of(Instant.ofEpochMilli(-1), Instant.ofEpochMilli(1_700_000_000_001L)),
                    List.of(),
                    List.of(Instant.ofEpochSecond(0, -1))));

    private ScanRequest ids;

    private static List<Object> decimals(String... texts) {
        return Stream.of(texts).<Object>map(BigDecimal::new).toList();
    }

    private static List<Object> times(String... texts) {
        return Stream.of(texts).<Object>map(LocalDateTime::parse).toList();
    }

    @BeforeAll
    void fill() {
        String columns = CASES.stream().map(c -> c.name() + " " + c.type()).collect(Collectors.joining(", "));
        DB.table("edges", "id INT, " + columns)
                .create()
                .appendAll(IntStream.range(0, ROWS)
                        .mapToObj(id -> Lists.asList(
                                id, CASES.stream().map(c -> c.stored(id)).toArray())))
                .tier();
        ids = ScanRequest.of(catalog.table(new TableName(DB.name(), "edges"))).select(List.of("id"));
    }

    private List<Object> passing(Filter filter) {
        return scan(ids, catalog.plan(ids.withFilter(filter)).splits());
    }

    private void check(Case column, Domain domain, boolean exact) {
        List<Integer> admitted = IntStream.range(0, ROWS)
                .filter(id -> domain.admits(column.stored(id)))
                .boxed()
                .toList();
        List<Object> passing = passing(Filter.ALL.and(column.name(), domain));
        assertThat(passing).as("%s", domain).containsAll(admitted).doesNotHaveDuplicates();
        assertThat(exact ? passing : admitted).as("%s", domain).hasSameSizeAs(admitted);
    }

    @ParameterizedTest
    @FieldSource("CASES")
    void filterLosesNoRowAndPrunesExactlyWhereItCan(Case column) {
        check(column, Domain.ONLY_NULL, true);
        check(column, Domain.NOT_NULL, true);
        List<Object> probes = new ArrayList<>(column.exact());
        probes.addAll(column.edge());
        probes.addAll(column.foreign());
        for (Object value : probes) {
            boolean exact = column.exact().contains(value);
            check(column, Domain.of(Range.equalTo(value)), exact);
            check(column, Domain.of(Range.above(value, false)), exact);
            check(column, Domain.of(Range.below(value, false)).or(Domain.ONLY_NULL), exact);
        }
        check(column, Domain.anyOf(probes), false);
    }

    @Test
    void floatsAndSeveralColumnsPruneToo() {
        Filter positive = Filter.ALL.and("f", Domain.of(new Range(1.0, true, 2.0, true)));
        assertThat(passing(positive)).containsExactly(2, 5, 6);
        assertThat(passing(positive.and("t", Domain.NOT_NULL))).containsExactly(2);
    }

    @Test
    void longListsOfValuesAndRangesLoseNoRow() {
        for (int count : List.of(1000, 5000)) {
            check(
                    CASES.get(2),
                    Domain.anyOf(LongStream.range(-10, count - 10).boxed().toList()),
                    count == 1000);
            List<Range> ranges = LongStream.range(-3, count)
                    .mapToObj(n -> new Range(2 * n, true, 2 * n + 1, true))
                    .toList();
            check(CASES.get(2), new Domain(ranges, false), false);
        }
    }

    @Test
    void textOfAQueryStaysText() {
        assertThat(query("SELECT id FROM edges WHERE s = ?", "a' OR 'x' = 'x")).containsExactly("1");
        assertThat(query("SELECT id FROM edges WHERE s LIKE 'a =%' OR s = '1'")).containsExactly("4", "8");
    }
}
