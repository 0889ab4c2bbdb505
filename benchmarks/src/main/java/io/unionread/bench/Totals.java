package io.unionread.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The answers to the aggregate questions, kept up to date as rows come and go. */
final class Totals {
    /** Half of them. */
    static final int KEPT_REGIONS = 15;

    private static final class Group {
        private long rows;
        private long cents;
        private double price;
        private final long[] byQuantity = new long[100];

        void add(Group other) {
            rows += other.rows;
            cents += other.cents;
            price += other.price;
            Arrays.setAll(byQuantity, quantity -> byQuantity[quantity] + other.byQuantity[quantity]);
        }

        Group add(long amountCents, double rowPrice, int sign) {
            rows += sign;
            cents += sign * amountCents;
            price += sign * rowPrice;
            return this;
        }
    }

    private final Map<String, Group> groups = new TreeMap<>();
    private final Map<String, Group> kept = new TreeMap<>();
    private final double[] columns = new double[13];

    /** The sign is 1 for a row that comes and -1 for one that goes. */
    void add(Order order, int sign) {
        long cents = order.amount().unscaledValue().longValueExact();
        group(groups, order.category()).add(cents, order.price(), sign);
        if (order.region() < KEPT_REGIONS) {
            group(kept, order.category()).add(cents, order.price(), sign).byQuantity[(int) order.quantity()] += sign;
        }
        double[] values = {
            (double) order.id(),
            order.category().length(),
            (double) order.quantity(),
            order.price(),
            (double) order.customer(),
            order.region(),
            order.status(),
            (double) cents,
            1,
            order.name().length(),
            order.email().length(),
            order.address().length(),
            order.note().length()
        };
        for (int i = 0; i < columns.length; i++) {
            columns[i] += sign * values[i];
        }
    }

    private static Group group(Map<String, Group> all, String category) {
        return all.computeIfAbsent(category, any -> new Group());
    }

    /** For a reader that has only the columns of the group-by. */
    void addToGroup(String category, long cents, double price) {
        group(groups, category).add(cents, price, 1);
    }

    Totals plus(Totals other) {
        other.groups.forEach((category, group) -> group(groups, category).add(group));
        other.kept.forEach((category, group) -> group(kept, category).add(group));
        Arrays.setAll(columns, i -> columns[i] + other.columns[i]);
        return this;
    }

    Totals copy() {
        return new Totals().plus(this);
    }

    long rows() {
        return groups.values().stream().mapToLong(group -> group.rows).sum();
    }

    List<List<Object>> byCategory() {
        return groups.entrySet().stream().map(Totals::row).toList();
    }

    List<List<Object>> keptByCategory() {
        return kept.entrySet().stream()
                .map(entry -> {
                    List<Object> row = new ArrayList<>(row(entry));
                    row.add(IntStream.range(0, 100)
                            .filter(quantity -> entry.getValue().byQuantity[quantity] > 0)
                            .max()
                            .orElseThrow());
                    return row;
                })
                .toList();
    }

    private static List<Object> row(Map.Entry<String, Group> entry) {
        Group group = entry.getValue();
        return List.of(entry.getKey(), group.rows, BigDecimal.valueOf(group.cents, 2), group.price / group.rows);
    }

    static List<List<String>> asText(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Object::toString).toList())
                .toList();
    }

    List<Object> ofAllColumns() {
        List<Object> row = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            row.add(i == 7 ? BigDecimal.valueOf((long) columns[i], 2) : (Object) columns[i]);
        }
        return row;
    }
}
