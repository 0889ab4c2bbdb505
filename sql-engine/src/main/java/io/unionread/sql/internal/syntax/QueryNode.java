package io.unionread.sql.internal.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query, or a part of one that yields rows, as typed. */
public sealed interface QueryNode {
    int at();

    /** @param windows by lower-case name */
    record Select(
            int at,
            boolean distinct,
            List<Item> items,
            @Nullable From from,
            @Nullable Expr where,
            @Nullable Grouping grouping,
            @Nullable Expr having,
            @Nullable Expr qualify,
            Map<String, Expr.Window> windows)
            implements QueryNode {}

    record Values(int at, List<List<Expr>> rows) implements QueryNode {}

    /** @param operator UNION, INTERSECT or EXCEPT, with ALL if duplicates count */
    record SetOperation(int at, String operator, List<QueryNode> operands) implements QueryNode {}

    record Ordered(
            int at,
            QueryNode body,
            List<Expr.SortKey> order,
            @Nullable Expr limit,
            @Nullable Expr offset) implements QueryNode {}

    record With(int at, boolean recursive, List<NamedQuery> queries, QueryNode body) implements QueryNode {}

    record NamedQuery(int at, String name, List<String> columns, QueryNode query) {}

    /** An entry of a select list. */
    sealed interface Item {}

    /** @param name the alias, or else the column's name, or else the source text */
    record Single(Expr expr, String name, boolean aliased) implements Item {}

    /** @param replacements each stands in the place of the column whose name it has */
    record Star(int at, List<String> qualifier, List<Expr.Name> except, List<Single> replacements) implements Item {}

    /**
     * @param form empty, ROLLUP or CUBE, each with one set of keys; or GROUPING SETS
     * @param order the keys, if ASC or DESC follows any of them; else empty
     */
    record Grouping(String form, List<List<Expr>> sets, List<Expr.SortKey> order) {}
}
