package io.unionread.sql.internal.analysis;

import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.SymbolAllocator;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.internal.syntax.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The names that one SELECT can see, and what it has learned so far about its grouping. */
final class Scope {
    /**
     * A column of the FROM clause.
     *
     * @param qualifier the alias of its relation, or else catalog, database and table
     * @param qualifiedOnly whether USING has merged it into another, so that only its full name finds it
     * @param hidden whether {@code *} leaves it out
     * @param denial null unless the user may not read it
     */
    record Field(
            List<String> qualifier,
            String name,
            Symbol value,
            boolean qualifiedOnly,
            boolean hidden,
            @Nullable Supplier<UnionReadException> denial) {
        Field(List<String> qualifier, String name, Symbol value, boolean qualifiedOnly) {
            this(qualifier, name, value, qualifiedOnly, false, null);
        }

        void checkGranted() {
            if (denial != null) {
                throw denial.get();
            }
        }

        boolean belongsTo(List<String> table) {
            int skipped = qualifier.size() - table.size();
            if (table.isEmpty() || skipped < 0) {
                return table.isEmpty() && !qualifiedOnly;
            }
            return IntStream.range(0, table.size())
                    .allMatch(i -> qualifier.get(skipped + i).equalsIgnoreCase(table.get(i)));
        }
    }

    /**
     * A mention of a column, at an offset of the statement.
     *
     * @param value null if nothing can stand in for it, as in a subquery
     */
    record Mention(int at, String column, @Nullable Symbol value) {}

    private static final int MAX_LISTED_COLUMNS = 12;

    private final List<Field> fields;
    private final @Nullable Scope outer;
    private final Map<String, Expr.Window> windows;
    private final Steps steps;
    private final List<Mention> ungrouped = new ArrayList<>();
    private final Map<Integer, Expression> items = new HashMap<>();
    private List<QueryNode.Single> outputs = List.of();

    Scope(List<Field> fields, @Nullable Scope outer, Map<String, Expr.Window> windows, SymbolAllocator symbols) {
        this.fields = fields;
        this.outer = outer;
        this.windows = windows;
        this.steps = new Steps(symbols, fields.stream().map(Field::value).toList());
    }

    /** The items with this name, in any letter case. */
    static <T> List<T> named(List<T> items, Function<T, String> nameOf, String name) {
        List<T> similar = new ArrayList<>();
        for (T item : items) {
            if (nameOf.apply(item).equalsIgnoreCase(name)) {
                similar.add(item);
            }
        }
        return similar;
    }

    /** The one field with this name, or null. Letter case decides only between columns of one relation. */
    static @Nullable Field find(List<Field> fields, List<String> table, String name) {
        List<Field> found = named(fields, Field::name, name);
        found.removeIf(field -> !field.belongsTo(table));
        if (found.size() > 1 && found.stream().map(Field::qualifier).distinct().count() == 1) {
            List<Field> exact =
                    found.stream().filter(field -> field.name().equals(name)).toList();
            found = exact.isEmpty() ? found : exact;
        }
        if (found.size() > 1) {
            throw new QueryFault(
                    ErrorKind.UNKNOWN_COLUMN,
                    "Column '" + name + "' is ambiguous",
                    "Put its table's alias before it, or give the columns different aliases.");
        }
        return found.isEmpty() ? null : found.get(0);
    }

    List<Field> fields() {
        return fields;
    }

    @Nullable
    Scope outer() {
        return outer;
    }

    /** 1 for a query that no expression encloses. */
    int nesting() {
        return outer == null ? 1 : outer.nesting() + 1;
    }

    Map<String, Expr.Window> windows() {
        return windows;
    }

    /** The select list, with stars expanded. */
    List<QueryNode.Single> outputs() {
        return outputs;
    }

    void outputs(List<QueryNode.Single> items) {
        outputs = items;
    }

    /** The select items that have been analysed, by position. */
    Map<Integer, Expression> items() {
        return items;
    }

    Steps steps() {
        return steps;
    }

    /** The columns used so far outside any aggregate and any grouping key. */
    List<Mention> ungrouped() {
        return ungrouped;
    }

    /** Forgets the ungrouped columns used since there were this many. */
    void cover(int count) {
        ungrouped.subList(count, ungrouped.size()).clear();
    }

    Symbol use(Field field, int at, boolean inSubquery) {
        field.checkGranted();
        if (steps.key(field.value()) == null) {
            ungrouped.add(new Mention(at, field.name(), inSubquery ? null : field.value()));
        }
        return field.value();
    }

    QueryFault unknown(List<String> parts, String clause) {
        String name = parts.get(parts.size() - 1);
        List<String> table = parts.subList(0, parts.size() - 1);
        List<String> names = fields.stream()
                .filter(field -> field.belongsTo(table) && field.denial() == null)
                .map(Field::name)
                .toList();
        String remedy;
        if (names.isEmpty()) {
            remedy = table.isEmpty()
                    ? "No table is in reach here. Put text in quotes."
                    : "No table or alias '" + String.join(".", table) + "' is in reach here.";
        } else if (table.isEmpty()
                && !named(outputs, QueryNode.Single::name, name).isEmpty()
                && !clause.equals("the select list")) {
            remedy = "An alias of the select list cannot be used here. Repeat its expression, or use a subquery.";
        } else {
            String listed = names.stream().limit(MAX_LISTED_COLUMNS).collect(Collectors.joining(", "));
            remedy = Spelling.suggest(
                    name, names, "The columns are " + listed + (names.size() > MAX_LISTED_COLUMNS ? ", ..." : "."));
        }
        return new QueryFault(
                ErrorKind.UNKNOWN_COLUMN, "Unknown column '" + String.join(".", parts) + "' in " + clause, remedy);
    }
}
