package io.unionread.sql.internal.meaning;

import static java.util.Objects.requireNonNull;

import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Comparison;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Expression.Variable;
import io.unionread.sql.internal.plan.ExpressionText;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.rewrite.Conditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Computes a query's values from the columns that are stored of the same sources. It fails with {@link Misfit}. */
public final class Derivation {
    /** A value that is defined by others, each used twice, doubles with each step. */
    private static final int MAX_NODES = 10_000;

    private final Meanings meanings;
    private final Meaning stored;
    private final Map<String, Symbol> columns;
    private int nodes;

    /**
     * @param stored the rows that are stored
     * @param columns their columns, by the digests of what they hold
     */
    public Derivation(Meanings meanings, Meaning stored, Map<String, Symbol> columns) {
        this.meanings = meanings;
        this.stored = stored;
        this.columns = new HashMap<>(columns);
        // Twice, for a value that equals a stored one by way of a third.
        stored.conditions().values().forEach(this::addEquality);
        stored.conditions().values().forEach(this::addEquality);
    }

    private void addEquality(Term condition) {
        if (condition.expression() instanceof Comparison test
                && condition.scope() != null
                && test.operator() == Operator.EQUAL
                && test.left().type().equals(test.right().type())
                && Conditions.equalMeansSame(test.left())) {
            List<String> sides = test.children().stream()
                    .map(side -> meanings.term(side, requireNonNull(condition.scope()))
                            .digest())
                    .toList();
            sides.stream()
                    .map(columns::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(column -> sides.forEach(side -> columns.putIfAbsent(side, column)));
        }
    }

    /** The condition that leaves, of the stored rows, those of the query. */
    public Expression residue(Meaning query) {
        stored.conditions().forEach((digest, condition) -> {
            if (!query.conditions().containsKey(digest)) {
                throw new Misfit("it holds only rows with " + ExpressionText.of(condition.expression()));
            }
        });
        return Expression.and(query.conditions().values().stream()
                .filter(condition -> !stored.conditions().containsKey(condition.digest()))
                .map(condition -> of(condition, true))
                .toList());
    }

    public Expression of(Term term) {
        return of(term, false);
    }

    /** @param once whether the result is used in one place only, and may so hold a subquery */
    private Expression of(Term term, boolean once) {
        Expression node = term.expression();
        Map<Symbol, Term> scope = term.scope();
        if (node instanceof Constant || node instanceof Variable) {
            return node;
        } else if (columns.containsKey(term.digest())) {
            return columns.get(term.digest());
        } else if (scope == null || node instanceof Symbol) {
            throw new Misfit("it does not keep " + ExpressionText.of(node) + " for each row");
        } else if (++nodes > MAX_NODES
                || (node instanceof Call call && call.isVolatile())
                || (node instanceof Subquery sub
                        && !(once && sub.query().freeSymbols().isEmpty()))) {
            throw new Misfit(ExpressionText.of(node) + " cannot be computed from it");
        }
        return node.withChildren(node.children().stream()
                .map(child -> of(meanings.term(child, scope), once && !(child instanceof Symbol)))
                .toList());
    }
}
