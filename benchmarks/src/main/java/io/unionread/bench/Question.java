package io.unionread.bench;

import com.google.common.primitives.Doubles;
import java.util.Comparator;
import java.util.List;

/** The benchmark's queries, each with its right answer. */
enum Question {
    COUNT("COUNT(*)", "SELECT COUNT(*) FROM %1$s"),
    GROUP_BY("Group-by", "SELECT category, COUNT(*), SUM(amount), AVG(price) FROM %1$s GROUP BY category"),
    FILTERED(
            "Filtered group-by",
            "SELECT category, COUNT(*), SUM(amount), AVG(price), MAX(quantity) FROM %1$s WHERE region < "
                    + Totals.KEPT_REGIONS + " GROUP BY category"),
    ALL_COLUMNS(
            "All columns",
            "SELECT SUM(id), %2$s, SUM(quantity), SUM(price), SUM(customer), SUM(region), SUM(status), SUM(amount),"
                    + " COUNT(CASE WHEN created < TIMESTAMP '2026-12-31 00:00:00' OR region < 0 THEN 1 END), %3$s FROM %1$s"),
    ONE_ROW(
            "One row by key",
            "SELECT id, category, quantity, price, amount, name, email, address FROM %1$s WHERE id = %4$s"),
    FIRST_ROWS("LIMIT 10", "SELECT " + String.join(", ", Order.NAMES) + " FROM %1$s LIMIT 10");

    private static final int FIRST = 10;

    private final String title;
    private final String template;

    Question(String title, String template) {
        this.title = title;
        this.template = template;
    }

    String title() {
        return title;
    }

    /** The query over a table, in a dialect that has this name for the length of a string. */
    String sql(String table, String length, Orders orders) {
        String sum = "SUM(CAST(" + length + "(%s) AS BIGINT))";
        List<String> texts = List.of("name", "email", "address", "note").stream()
                .map(sum::formatted)
                .toList();
        return template.formatted(
                table,
                sum.formatted("category"),
                String.join(", ", texts),
                orders.sample().id());
    }

    /** Fails unless the rows, in any order, are the generator's. */
    void check(List<List<String>> rows, Orders orders) {
        List<List<String>> sorted =
                rows.stream().sorted(Comparator.comparing(row -> row.get(0))).toList();
        List<List<Object>> expected = expected(orders, sorted);
        boolean right = sorted.size() == rowCount(orders) && sorted.size() == expected.size();
        for (int row = 0; right && row < sorted.size(); row++) {
            for (int column = 0; column < expected.get(row).size(); column++) {
                right &= same(expected.get(row).get(column), sorted.get(row).get(column));
            }
        }
        if (!right) {
            throw new IllegalStateException(
                    "Wrong answer to %s: %s, where the generator has %s".formatted(title, sorted, expected));
        }
    }

    int rowCount(Orders orders) {
        return this == FIRST_ROWS ? FIRST : expected(orders, List.of()).size();
    }

    /** Of rows that the query is free to choose, it gives the columns before the first that engines print differently. */
    private List<List<Object>> expected(Orders orders, List<List<String>> chosen) {
        Order one = orders.sample();
        return switch (this) {
            case COUNT -> List.of(List.of(orders.totals().rows()));
            case GROUP_BY -> orders.totals().byCategory();
            case FILTERED -> orders.totals().keptByCategory();
            case FIRST_ROWS ->
                chosen.stream()
                        .map(row -> Long.parseLong(row.get(0)))
                        .distinct()
                        .flatMap(id -> orders.find(id).stream())
                        .map(order -> order.values().subList(0, Order.NAMES.indexOf("created")))
                        .toList();
            case ALL_COLUMNS -> List.of(orders.totals().ofAllColumns());
            case ONE_ROW ->
                List.of(List.of(
                        one.id(),
                        one.category(),
                        one.quantity(),
                        one.price(),
                        one.amount(),
                        one.name(),
                        one.email(),
                        one.address()));
        };
    }

    /** Engines print an average with different last digits. */
    private static boolean same(Object expected, String actual) {
        Double number = Doubles.tryParse(actual);
        return expected instanceof Number wanted && number != null
                ? Math.abs(number - wanted.doubleValue()) <= 4e-15 * Math.abs(wanted.doubleValue())
                : expected.equals(actual);
    }
}
