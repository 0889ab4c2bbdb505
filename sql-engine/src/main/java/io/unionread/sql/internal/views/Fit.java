package io.unionread.sql.internal.views;

import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Symbol;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * How a part answers a piece of a query.
 *
 * @param used the part's columns that it needs
 * @param answer makes the piece's rows from the part's
 */
record Fit(Set<Symbol> used, UnaryOperator<Relation> answer) {}
