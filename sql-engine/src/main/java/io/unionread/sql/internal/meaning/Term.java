package io.unionread.sql.internal.meaning;

import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Symbol;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One value of each row.
 *
 * @param digest equal for two terms only if they have the same type and value in the same row
 * @param scope what the expression's symbols stand for; null if it cannot be computed from other values of its row
 */
public record Term(
        String digest, Expression expression, @Nullable Map<Symbol, Term> scope) {
    static Term opaque(Symbol column, Object... identity) {
        return new Term(Digests.of(identity), column, null);
    }
}
