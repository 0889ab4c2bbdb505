package io.unionread.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The answers to the aggregate questions, kept up to date as rows come and go. */
final class Totals {
    private static final class Group {
        private long rows;
        private long quantity;
        private double price;

        Group copy() {
            Group copy = new Group();
            copy.rows = rows;
            copy.quantity = quantity;
            copy.price = price;
            return copy;
        }
    }

    private final Map<String, Group> groups = new TreeMap<>();
    private final double[] columns = new double[13];

    /** The sign is 1 for a row that comes and -1 for one that goes. */
    void add(Order order, int sign) {
        addToGroup(order.category(), order.quantity(), order.price(), sign);
        double[] values = {
            (double) order.id(),
            order.category().length(),
            (double) order.quantity(),
            order.price(),
            (double) order.customer(),
            order.region(),
            order.status(),
            (double) order.amount().unscaledValue().longValueExact(),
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

    void addToGroup(String category, long quantity, double price, int sign) {
        Group group = groups.computeIfAbsent(category, any -> new Group());
        group.rows += sign;
        group.quantity += sign * quantity;
        group.price += sign * price;
    }

    Totals copy() {
        Totals copy = new Totals();
        groups.forEach((category, group) -> copy.groups.put(category, group.copy()));
        System.arraycopy(columns, 0, copy.columns, 0, columns.length);
        return copy;
    }

    long rows() {
        return groups.values().stream().mapToLong(group -> group.rows).sum();
    }

    List<List<Object>> byCategory() {
        List<List<Object>> rows = new ArrayList<>();
        groups.forEach(
                (category, group) -> rows.add(List.of(category, group.rows, group.quantity, group.price / group.rows)));
        return rows;
    }

    List<Object> ofAllColumns() {
        List<Object> row = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            row.add(i == 7 ? BigDecimal.valueOf((long) columns[i], 2) : (Object) columns[i]);
        }
        return row;
    }
}
