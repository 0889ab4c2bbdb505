package io.unionread.sql.internal.analysis;

import io.unionread.sql.internal.analysis.Scope.Field;
import io.unionread.sql.internal.function.Generators;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.plan.Table;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.From;
import io.unionread.sql.internal.syntax.From.JoinKind;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyses a FROM clause into its rows and the names of their columns. */
final class FromAnalyser {
    record Input(Relation rows, List<Field> fields) {}

    private final QueryAnalyser queries;
    private final Analysis analysis;
    private final @Nullable Scope outer;

    FromAnalyser(QueryAnalyser queries, @Nullable Scope outer) {
        this.queries = queries;
        this.analysis = queries.analysis();
        this.outer = outer;
    }

    Input analyse(From from) {
        return queries.node(from.at(), () -> {
            if (from instanceof From.Table table) {
                return aliased(queries.table(table), queries.fullName(table.name()), table.alias());
            } else if (from instanceof From.Derived derived) {
                return aliased(queries.query(derived.query(), outer), List.of(), derived.alias());
            } else if (from instanceof From.Numbers numbers) {
                return aliased(numbers(numbers), List.of("numbers"), numbers.alias());
            } else if (from instanceof From.Listing listing) {
                Table rows = analysis.environment().listing(listing.name(), listing.properties());
                return aliased(analysis.symbols().scan(rows), List.of(listing.name()), listing.alias());
            }
            analysis.addStage();
            if (from instanceof From.Sample sample) {
                return sample(analyse(sample.input()), sample);
            } else if (from instanceof From.Unnest unnest) {
                return new Unnesting(queries, outer)
                        .joined(new Input(Relation.Values.ONE_ROW, List.of()), unnest, null);
            } else if (from instanceof From.Join join && join.right() instanceof From.Unnest unnest) {
                return new Unnesting(queries, outer).joined(analyse(join.left()), unnest, join);
            } else if (from instanceof From.AsOfJoin asOf) {
                return join(asOf.join(), asOf.match());
            }
            return from instanceof From.Join join ? join(join, null) : lateralView((From.LateralView) from);
        });
    }

    private Relation numbers(From.Numbers numbers) {
        Relation rows = new Relation.Numbers(analysis.symbols().newSymbol("number", SqlType.BIGINT), numbers.count());
        return numbers.constant() == null
                ? rows
                : new Relation.Project(
                        rows,
                        Map.of(
                                analysis.symbols().newSymbol("number", SqlType.BIGINT),
                                analysis.casts().implicit(Constants.of(numbers.constant()), SqlType.BIGINT)));
    }

    /** An alias replaces a table's own name, and keeps its catalog and database. */
    private static List<String> qualifier(List<String> name, From.Alias alias) {
        return alias.name().isEmpty()
                ? name
                : Stream.concat(name.stream().limit(Math.max(name.size() - 1, 0)), Stream.of(alias.name()))
                        .toList();
    }

    private static Input aliased(Relation rows, List<String> name, From.Alias alias) {
        return aliased(new QueryAnalyser.TableRows(rows), name, alias);
    }

    private static Input aliased(QueryAnalyser.TableRows table, List<String> name, From.Alias alias) {
        Relation rows = table.rows();
        List<String> qualifier = qualifier(name, alias);
        List<Symbol> outputs = rows.outputs();
        int visible = table.visible();
        List<SqlColumn> columns = Analysis.renamed(rows.describeOutputs().subList(0, visible), alias.columns());
        return new Input(
                rows,
                IntStream.range(0, outputs.size())
                        .mapToObj(i -> new Field(
                                qualifier,
                                i < visible
                                        ? columns.get(i).name()
                                        : outputs.get(i).name(),
                                outputs.get(i),
                                false,
                                i >= visible,
                                table.denied().get(outputs.get(i))))
                        .toList());
    }

    private Input lateralView(From.LateralView view) {
        Input input = analyse(view.input());
        List<Expression> arrays = new Generators(analysis.functions(), analysis.casts())
                .call(
                        view.generator().name(),
                        expressions(input.fields(), "LATERAL VIEW")
                                .values(view.generator().arguments()),
                        view.alias().columns().size());
        SqlType first = arrays.get(0).type().child(0);
        Map<Symbol, Expression> elements = new LinkedHashMap<>();
        Map<Symbol, Expression> fields = new LinkedHashMap<>();
        // A struct is spread over columns if the view names more than one.
        if (arrays.size() == 1 && view.alias().columns().size() > 1 && first.is(SqlType.Kind.STRUCT)) {
            Symbol struct = analysis.symbols().newSymbol("element", first);
            elements.put(struct, arrays.get(0));
            for (SqlColumn column :
                    Analysis.renamed(first.children(), view.alias().columns())) {
                fields.put(
                        analysis.symbols().newSymbol(column.name(), column.type()),
                        NestedCasts.field(struct, fields.size()));
            }
        } else {
            List<SqlColumn> columns =
                    arrays.stream().map(array -> array.type().children().get(0)).toList();
            analysis.symbols()
                    .newSymbols(Analysis.renamed(columns, view.alias().columns()))
                    .forEach(symbol -> elements.put(symbol, arrays.get(elements.size())));
        }
        List<String> qualifier =
                view.alias().name().isEmpty() ? List.of() : List.of(view.alias().name());
        return new Input(
                new Unnest(input.rows(), elements).extend(fields),
                concat(
                        input.fields(),
                        (fields.isEmpty() ? elements : fields)
                                .keySet().stream()
                                        .map(symbol -> new Field(qualifier, symbol.name(), symbol, false))
                                        .toList()));
    }

    /** With a seed, a row's chance is a hash of its values, and so the same in each run. */
    private Input sample(Input input, From.Sample sample) {
        Expression chance = sample.seed() == null
                ? analysis.functions().call("rand", List.of())
                : Call.define(
                        "chance",
                        Stream.concat(
                                        Stream.of(Constants.of(sample.seed())),
                                        input.fields().stream()
                                                .filter(field -> !field.hidden())
                                                .map(Field::value))
                                .toList(),
                        of -> Primitive.of(SqlType.DOUBLE, "hash(hash($1*)) / 18446744073709551616.0", of));
        Symbol drawn = analysis.symbols().newSymbol("chance", SqlType.DOUBLE);
        Relation rows = input.rows().extend(Map.of(drawn, chance));
        return new Input(
                sample.percent()
                        ? rows.where(
                                new Expression.Comparison(Operator.LESS, drawn, Constants.of(sample.amount() / 100.0)))
                        : new Relation.Limit(
                                new Relation.Sort(rows, List.of(new SortKey(drawn, false, false))),
                                Math.min(sample.amount(), Relation.Limit.MAX_COUNT),
                                0),
                input.fields());
    }

    /** @param match the condition on time of an ASOF JOIN, or null */
    private Input join(From.Join join, @Nullable Expr match) {
        Input left = analyse(join.left());
        Input right = analyse(join.right());
        List<Field> fields = concat(left.fields(), right.fields());
        List<Expression> on = new ArrayList<>();
        Map<Symbol, Expression> merged = new LinkedHashMap<>();
        if (join.on() != null) {
            on.add(expressions(fields, "ON").condition(join.on()));
        } else if (!join.using().isEmpty()) {
            fields = merge(join, left.fields(), right.fields(), on, merged);
        }
        if (match != null) {
            Expression time = expressions(concat(left.fields(), right.fields()), "MATCH_CONDITION")
                    .condition(match);
            return new Input(
                    new AsOfJoins(analysis.symbols(), left.rows(), right.rows())
                            .join(Expression.and(on), time, join.kind() == JoinKind.INNER),
                    fields);
        }
        return switch (join.kind()) {
            case INNER -> new Input(joined(Join.Kind.INNER, left, right, on), fields);
            case LEFT -> new Input(joined(Join.Kind.LEFT, left, right, on), fields);
            case RIGHT -> new Input(joined(Join.Kind.LEFT, right, left, on), fields);
            case FULL -> new Input(joined(Join.Kind.FULL, left, right, on).extend(merged), fields);
            case LEFT_SEMI -> new Input(joined(Join.Kind.SEMI, left, right, on), left.fields());
            case LEFT_ANTI -> new Input(joined(Join.Kind.ANTI, left, right, on), left.fields());
            case RIGHT_SEMI -> new Input(joined(Join.Kind.SEMI, right, left, on), right.fields());
            case RIGHT_ANTI -> new Input(joined(Join.Kind.ANTI, right, left, on), right.fields());
        };
    }

    private static Relation joined(Join.Kind kind, Input left, Input right, List<Expression> on) {
        return new Join(kind, left.rows(), right.rows(), Expression.and(on), false);
    }

    /** The columns after USING: one for each shared name first, then the rest. */
    private List<Field> merge(
            From.Join join,
            List<Field> left,
            List<Field> right,
            List<Expression> equalities,
            Map<Symbol, Expression> merged) {
        List<Field> shared = new ArrayList<>();
        List<Field> rest = concat(left, right);
        for (String name : join.using()) {
            Field a = usingColumn(left, name);
            Field b = usingColumn(right, name);
            equalities.add(new Comparisons(analysis.casts()).compare(Operator.EQUAL, a.value(), b.value()));
            Symbol value = (join.kind() == JoinKind.RIGHT ? b : a).value();
            if (join.kind() == JoinKind.FULL) {
                Expression either = analysis.functions().call("coalesce", List.of(a.value(), b.value()));
                value = analysis.symbols().newSymbol(a.name(), either.type());
                merged.put(value, either);
            }
            shared.add(new Field(List.of(), a.name(), value, false));
            rest.replaceAll(f -> f.equals(a) || f.equals(b) ? new Field(f.qualifier(), f.name(), f.value(), true) : f);
        }
        return concat(shared, rest);
    }

    private Field usingColumn(List<Field> side, String name) {
        Field field = Scope.find(side, List.of(), name);
        if (field != null) {
            field.checkGranted();
        }
        if (field == null) {
            throw new Scope(side, null, Map.of(), analysis.symbols()).unknown(List.of(name), "USING");
        }
        return field;
    }

    private ExpressionAnalyser expressions(List<Field> fields, String clause) {
        return new ExpressionAnalyser(
                queries, new Scope(fields, outer, Map.of(), analysis.symbols()), Clause.plain(clause));
    }

    private static List<Field> concat(List<Field> first, List<Field> second) {
        List<Field> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
