package io.unionread.sql.internal.meaning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Aggregate;
import io.unionread.sql.internal.plan.Relation.Filter;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Relation.Project;
import io.unionread.sql.internal.plan.Relation.Recursion;
import io.unionread.sql.internal.plan.Relation.Reference;
import io.unionread.sql.internal.plan.Relation.SetOperation;
import io.unionread.sql.internal.plan.Relation.Sort;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.Relation.Window;
import io.unionread.sql.internal.plan.Relation.With;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.Table;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** Works out what the relations of one plan mean. */
public final class Meanings {
    /** What stands behind the scans. Each answer must differ wherever the rows or values may. */
    public interface Tables {
        String rows(Table table);

        String column(Table table, int position);
    }

    private final Tables tables;
    private final Map<Integer, Relation> shared = new HashMap<>();
    private final Map<Relation, Meaning> known = new IdentityHashMap<>();

    /** @param root all of the plan, for its shared queries */
    public Meanings(Tables tables, Relation root) {
        this.tables = tables;
        root.forEachNode(node -> {
            if (node instanceof With with) {
                shared.putAll(with.definitions());
            }
        });
    }

    public Meaning of(Relation node) {
        Meaning meaning = known.get(node);
        if (meaning == null) {
            meaning = new Walk(0, Map.of()).of(node);
            known.put(node, meaning);
        }
        return meaning;
    }

    /** An expression over these columns. */
    public Term term(Expression expression, Map<Symbol, Term> columns) {
        return new Walk(0, Map.of()).term(expression, columns);
    }

    /** One query or subquery. It numbers the mentions of each source, so that the sides of a self-join differ. */
    private final class Walk {
        private final int depth;
        private final Map<Symbol, Term> outer;
        private final Multiset<String> mentions = HashMultiset.create();

        Walk(int depth, Map<Symbol, Term> outer) {
            this.depth = depth;
            this.outer = outer;
        }

        private String mention(Object... identity) {
            String digest = Digests.of(identity);
            return Digests.of(digest, depth, mentions.add(digest, 1));
        }

        private Map<Symbol, Term> scope(Map<Symbol, Term> columns) {
            return outer.isEmpty()
                    ? columns
                    : ImmutableMap.<Symbol, Term>builder()
                            .putAll(outer)
                            .putAll(columns)
                            .buildKeepingLast();
        }

        private Digests digests(Map<Symbol, Term> columns) {
            return new Digests(scope(columns), query -> whole(new Walk(depth + 1, scope(columns)).of(query), query));
        }

        Term term(Expression expression, Map<Symbol, Term> columns) {
            Term same = expression instanceof Symbol ? columns.get(expression) : null;
            return same != null ? same : new Term(digests(columns).digest(expression), expression, columns);
        }

        private List<Term> conjuncts(Expression condition, Map<Symbol, Term> columns) {
            return condition.conjuncts().stream()
                    .map(term -> term(term, columns))
                    .toList();
        }

        Meaning of(Relation node) {
            if (node instanceof Scan scan) {
                String source = mention(tables.rows(scan.table()));
                return opaque(
                        source,
                        node,
                        column -> tables.column(
                                scan.table(), requireNonNull(scan.columns().get(column))));
            } else if (node instanceof With with) {
                return of(with.body());
            } else if (node instanceof Join join) {
                return join(join);
            } else if (node instanceof SetOperation || node instanceof Recursion) {
                return combination(node);
            } else if (node instanceof Reference reference) {
                return reference(reference);
            } else if (node.inputs().isEmpty()) {
                List<String> values = node.expressions().stream()
                        .map(digests(Map.of())::digest)
                        .toList();
                long rows = node instanceof Relation.Numbers numbers
                        ? numbers.count()
                        : ((Relation.Values) node).rows().size();
                return opaque(mention(node.getClass().getSimpleName(), rows, values), node, node.outputs()::indexOf);
            }
            return step(node, of(node.inputs().get(0)));
        }

        private Meaning step(Relation node, Meaning input) {
            Digests digests = digests(input.columns());
            if (node instanceof Filter filter) {
                return input.where(conjuncts(filter.condition(), input.columns()));
            } else if (node instanceof Project project) {
                return input.withColumns(
                        Map.copyOf(Maps.transformValues(project.columns(), value -> term(value, input.columns()))));
            } else if (node instanceof Sort sort) {
                // What lies above may depend on the order: a LIMIT, a window, or a list of values.
                return Meaning.of(Digests.of("sorted", input.rows(), digests.digest(sort.keys())), input.columns());
            } else if (node instanceof Limit limit) {

                return Meaning.of(
                        Digests.of("limit", input.rows(), String.valueOf(limit.count()), limit.offset()),
                        input.columns());
            } else if (node instanceof Window window) {
                Map<Symbol, Term> columns = new HashMap<>(input.columns());
                window.calls()
                        .forEach((column, call) ->
                                columns.put(column, Term.opaque(column, input.rows(), digests.digest(call))));
                return input.withColumns(columns);
            } else if (node instanceof Unnest unnest) {
                Map<Symbol, String> arrays =
                        ImmutableMap.copyOf(Maps.transformValues(unnest.arrays(), digests::digest));
                String source = mention("unnest", arrays.values());
                return input.times(Meaning.of(
                        source,
                        Maps.toMap(
                                arrays.keySet(),
                                column -> Term.opaque(column, source, requireNonNull(arrays.get(column))))));
            }
            Aggregate aggregate = (Aggregate) node;
            List<String> sets = aggregate.sets().stream()
                    .map(set -> Digests.of(new TreeSet<>(Lists.transform(set, digests::digest))))
                    .sorted()
                    .toList();
            // Two keys of one value differ in the sets that have only one of them.
            boolean ambiguous = sets.size() > 1
                    && aggregate.keys().stream().map(digests::digest).distinct().count()
                            < aggregate.keys().size();
            return opaque(
                    ambiguous ? Digests.unique() : Digests.of("groups", input.rows(), sets),
                    node,
                    column -> aggregate.calls().containsKey(column)
                            ? digests.digest(requireNonNull(aggregate.calls().get(column)))
                            : digests.digest(column));
        }

        private Meaning join(Join join) {
            Meaning left = of(join.left());
            Meaning right = of(join.right());
            Meaning both = left.times(right);
            List<Term> on = conjuncts(join.condition(), both.columns());
            if (join.kind() == Join.Kind.INNER) {
                return both.where(on);
            } else if (join.kind() == Join.Kind.FULL) {
                String source = Digests.of(
                        join.kind(), left.rows(), right.rows(), new TreeSet<>(Lists.transform(on, Term::digest)));
                return opaque(
                        source,
                        join,
                        column -> List.of(
                                left.columns().containsKey(column),
                                both.column(column).digest()));
            }
            // What the right side has computed is NULL without a partner, which the same expression above the join need
            // not be.
            String source = Digests.of(join.kind(), right.where(on).rows());
            return left.times(Meaning.of(
                    source,
                    Maps.toMap(
                            right.columns().keySet(),
                            column -> Term.opaque(
                                    column, source, right.column(column).digest()))));
        }

        private Meaning combination(Relation node) {
            String operator = node instanceof SetOperation operation
                    ? operation.operator()
                    : "recursion " + ((Recursion) node).distinct();
            List<Relation> operands = node.inputs();
            List<Meaning> meanings = operands.stream().map(this::of).toList();
            List<String> rows = Streams.zip(
                            meanings.stream(),
                            operands.stream(),
                            (meaning, operand) ->
                                    operator.equals(SetOperation.UNION_ALL) ? meaning.rows() : whole(meaning, operand))
                    .toList();
            return opaque(
                    Digests.of(operator, rows),
                    node,
                    column -> Streams.zip(
                                    meanings.stream(),
                                    operands.stream(),
                                    (meaning, operand) -> meaning.column(operand.outputs()
                                                    .get(node.outputs().indexOf(column)))
                                            .digest())
                            .toList());
        }

        private Meaning reference(Reference reference) {
            Relation query = shared.get(reference.id());
            if (query == null) {
                return opaque(mention("the last round", reference.name()), reference, reference.outputs()::indexOf);
            }
            Meaning meaning = Meanings.this.of(query);
            return opaque(
                    mention("shared", meaning.rows()),
                    reference,
                    column -> meaning.column(
                                    query.outputs().get(reference.outputs().indexOf(column)))
                            .digest());
        }
    }

    private static Meaning opaque(String source, Relation node, Function<Symbol, Object> identity) {
        return Meaning.of(
                source,
                Maps.toMap(
                        node.outputs(), column -> Term.opaque(column, source, identity.apply(column), column.type())));
    }

    /** The digest of a relation's rows and all its columns. */
    private static String whole(Meaning meaning, Relation node) {
        return Digests.of(
                meaning.rows(),
                node.outputs().stream()
                        .map(column -> meaning.column(column).digest())
                        .toList());
    }
}
