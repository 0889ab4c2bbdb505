package io.unionread.sql.internal.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A FROM clause, or a part of one, as typed. */
public sealed interface From {
    int at();

    /** @param parameters what follows {@code @}, or null */
    record Table(
            int at,
            List<String> name,
            @Nullable AsOf asOf,
            @Nullable Parameters parameters,
            Alias alias) implements From {}

    /** See {@link TableReference.AsOf}. */
    record AsOf(boolean isTime, Expr value) {}

    /** See {@link TableReference.ScanParameters}. */
    record Parameters(String kind, Map<String, Expr> values) {}

    /**
     * TABLESAMPLE.
     *
     * @param seed null if each run may take other rows
     */
    record Sample(
            int at,
            From input,
            long amount,
            boolean percent,
            @Nullable Long seed) implements From {}

    /** UNNEST, which may read the tables to its left. */
    record Unnest(int at, List<Expr> collections, boolean numbered, Alias alias) implements From {}

    /** @param join without the condition on time */
    record AsOfJoin(int at, Join join, Expr match) implements From {}

    record Derived(int at, QueryNode query, Alias alias) implements From {}

    /** The table function {@code numbers}: from 0 up to the count, or so many times the constant. */
    record Numbers(int at, long count, @Nullable Long constant, Alias alias) implements From {}

    /** A table function that lists what the engine knows, such as {@code mv_infos}. */
    record Listing(int at, String name, Map<String, String> properties, Alias alias) implements From {}

    record LateralView(int at, From input, Expr.Call generator, Alias alias) implements From {}

    record Join(
            int at,
            JoinKind kind,
            From left,
            From right,
            @Nullable Expr on,
            List<String> using) implements From {}

    /** New names for a relation and its columns; either may be empty. */
    record Alias(String name, List<String> columns) {}

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        LEFT_SEMI,
        LEFT_ANTI,
        RIGHT_SEMI,
        RIGHT_ANTI
    }
}
