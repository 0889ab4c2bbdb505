package io.unionread.sql.internal.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A FROM clause, or a part of one, as typed. */
public sealed interface From {
    int at();

    record Table(
            int at,
            List<String> name,
            TableReference.@Nullable AsOf asOf,
            TableReference.@Nullable ScanParameters parameters,
            Alias alias)
            implements From {}

    record Derived(int at, QueryNode query, Alias alias) implements From {}

    /** The table function {@code numbers}: from 0 up to the count. */
    record Numbers(int at, long count, Alias alias) implements From {}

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
