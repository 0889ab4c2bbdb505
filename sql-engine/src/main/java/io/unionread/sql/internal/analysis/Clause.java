package io.unionread.sql.internal.analysis;

/**
 * The place where an expression stands, which decides what it may hold.
 *
 * @param name for messages
 */
record Clause(String name, boolean allowsAggregates, boolean allowsWindows, Aliases aliases, Unnests unnests) {
    /** When a bare name means an alias of the select list rather than a column. */
    enum Aliases {
        NEVER,
        IF_NO_COLUMN,
        IF_NO_GROUPING_KEY,
        ALWAYS
    }

    /** What a call of {@code unnest} multiplies. */
    enum Unnests {
        NOTHING,
        /** The rows that are then grouped. */
        INPUT,
        /** Nothing, but it may repeat a part of a grouping key. */
        ONLY_KEYS,
        /** The groups, or the rows of a query that has none. */
        OUTPUT
    }

    static final Clause SELECT = new Clause("the select list", true, true, Aliases.NEVER, Unnests.OUTPUT);
    static final Clause GROUP_BY = new Clause("GROUP BY", false, false, Aliases.IF_NO_COLUMN, Unnests.INPUT);
    static final Clause HAVING = new Clause("HAVING", true, false, Aliases.IF_NO_GROUPING_KEY, Unnests.ONLY_KEYS);
    static final Clause QUALIFY = new Clause("QUALIFY", true, true, Aliases.ALWAYS, Unnests.ONLY_KEYS);
    static final Clause ORDER_BY = new Clause("ORDER BY", true, true, Aliases.ALWAYS, Unnests.OUTPUT);

    /** A sort key that holds an aggregate. */
    static final Clause ORDER_BY_AGGREGATE =
            new Clause(ORDER_BY.name, true, true, Aliases.IF_NO_GROUPING_KEY, Unnests.OUTPUT);

    /** A clause that sees one row at a time, and no aliases. */
    static Clause plain(String name) {
        return new Clause(name, false, false, Aliases.NEVER, Unnests.NOTHING);
    }

    boolean sorts() {
        return equals(ORDER_BY) || equals(ORDER_BY_AGGREGATE);
    }

    Clause withoutAliases() {
        return new Clause(name, allowsAggregates, allowsWindows, Aliases.NEVER, unnests);
    }

    /** The arguments of an aggregate or window function that stands in this clause. */
    Clause inside(boolean window) {
        return new Clause(
                window ? "a window function" : "an aggregate function",
                window && allowsAggregates,
                false,
                aliases == Aliases.NEVER ? aliases : Aliases.IF_NO_COLUMN,
                window ? Unnests.OUTPUT : Unnests.INPUT);
    }
}
