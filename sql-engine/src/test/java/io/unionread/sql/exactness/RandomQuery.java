package io.unionread.sql.exactness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multisets;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A projection, a filter and a limit, with the answer worked out from plain rows.
 *
 * @param columns none for a count
 */
record RandomQuery(List<Integer> columns, Condition condition, int limit) {
    private static final int NO_LIMIT = Integer.MAX_VALUE;

    static RandomQuery everything(int columnCount) {
        return new RandomQuery(IntStream.range(0, columnCount).boxed().toList(), Condition.TRUE, NO_LIMIT);
    }

    static RandomQuery draw(Dice dice, TableShape shape, List<SampleType> types, List<List<Sample>> rows) {
        List<Integer> columns =
                dice.shuffled(everything(types.size()).columns()).subList(0, dice.between(0, types.size()));
        Supplier<Condition> simple = () -> {
            int column = dice.between(0, types.size() - 1);
            SampleType type = types.get(column);
            return dice.pick(Condition.all(column, type, dice.pick(type.samples()), dice.pick(type.samples())));
        };
        Condition condition = switch (dice.between(0, 6)) {
            case 0, 1 -> Condition.TRUE;
            case 2, 3 -> simple.get();
            case 4 -> simple.get().and(simple.get());
            case 5 -> simple.get().or(simple.get());
            default ->
                rows.isEmpty()
                        ? Condition.TRUE
                        : sameValues(
                                shape,
                                shape.bucketKey().isEmpty() ? shape.primaryKey() : shape.bucketKey(),
                                List.of(dice.pick(rows)));
        };
        return new RandomQuery(
                columns, condition, !columns.isEmpty() && dice.percent(20) ? dice.between(0, 8) : NO_LIMIT);
    }

    /** The rows that have the keys of some of these, which Fluss can look up. */
    static RandomQuery byKey(Dice dice, TableShape shape, List<List<Sample>> rows) {
        List<Integer> key = dice.pick(List.of(
                shape.primaryKey(),
                shape.primaryKey().stream()
                        .filter(column -> !shape.partitionKey().contains(column))
                        .toList(),
                shape.bucketKey()));
        List<List<Sample>> wanted =
                Stream.generate(() -> dice.pick(rows)).limit(dice.pick(1, 1, 3)).toList();
        List<Integer> columns = dice.shuffled(everything(shape.types().size()).columns());
        return new RandomQuery(
                columns.subList(0, dice.between(0, columns.size())), sameValues(shape, key, wanted), NO_LIMIT);
    }

    private static Condition sameValues(TableShape shape, List<Integer> columns, List<List<Sample>> rows) {
        return columns.stream()
                .filter(column ->
                        rows.stream().allMatch(cells -> cells.get(column).value() != null))
                .map(column -> Condition.in(
                        column,
                        shape.types().get(column),
                        rows.stream().map(cells -> cells.get(column)).toList()))
                .reduce(Condition.TRUE, Condition::and);
    }

    String sql(String from) {
        return "SELECT " + (columns.isEmpty() ? "COUNT(*)" : String.join(", ", TableShape.names(columns))) + " FROM "
                + from
                + (condition == Condition.TRUE ? "" : " WHERE " + condition.sql())
                + (limit == NO_LIMIT ? "" : " LIMIT " + limit);
    }

    void assertAnswer(List<String> answer, List<List<Sample>> rows) {
        List<String> passing = rows.stream()
                .filter(condition.passes())
                .map(cells -> Sample.line(ModelledTable.select(cells, columns)))
                .toList();
        List<String> expected = columns.isEmpty() ? List.of("" + passing.size()) : passing;
        assertThat(Multisets.difference(HashMultiset.create(answer), HashMultiset.create(expected)))
                .as("wrong rows")
                .isEmpty();
        if (limit < expected.size()) {
            assertThat(answer).hasSize(limit);
        } else {
            assertThat(Multisets.difference(HashMultiset.create(expected), HashMultiset.create(answer)))
                    .as("missing rows")
                    .isEmpty();
        }
    }
}
