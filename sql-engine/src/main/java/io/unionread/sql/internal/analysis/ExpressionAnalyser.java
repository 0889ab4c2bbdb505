package io.unionread.sql.internal.analysis;

import io.unionread.planner.ErrorKind;
import io.unionread.sql.internal.function.Functions;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Comparisons;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Expression.Subquery;
import io.unionread.sql.internal.plan.Operator;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.syntax.Expr;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.internal.syntax.QueryNode;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Resolves the names of an expression in one clause of one SELECT, and gives each node its type. */
final class ExpressionAnalyser {
    private static final int MAX_COLUMN_PARTS = 4;

    private final QueryAnalyser queries;
    private final Scope scope;
    private final Clause clause;
    private final Map<String, Expression> lambdaParameters;
    private final int lambdaDepth;
    private final Casts casts;

    ExpressionAnalyser(QueryAnalyser queries, Scope scope, Clause clause) {
        this(queries, scope, clause, Map.of(), 0);
    }

    private ExpressionAnalyser(
            QueryAnalyser queries,
            Scope scope,
            Clause clause,
            Map<String, Expression> lambdaParameters,
            int lambdaDepth) {
        this.queries = queries;
        this.scope = scope;
        this.clause = clause;
        this.lambdaParameters = lambdaParameters;
        this.lambdaDepth = lambdaDepth;
        this.casts = queries.analysis().casts();
    }

    ExpressionAnalyser in(Clause other) {
        return new ExpressionAnalyser(queries, scope, other, lambdaParameters, lambdaDepth);
    }

    /** For the body of a lambda, whose parameters have these lower-case names. */
    ExpressionAnalyser inLambda(Map<String, Expression> parameters) {
        Map<String, Expression> all = new HashMap<>(lambdaParameters);
        all.putAll(parameters);
        return new ExpressionAnalyser(queries, scope, clause, all, lambdaDepth + 1);
    }

    int lambdaDepth() {
        return lambdaDepth;
    }

    Analysis analysis() {
        return queries.analysis();
    }

    Scope scope() {
        return scope;
    }

    Clause clause() {
        return clause;
    }

    Expression value(Expr expr) {
        int ungrouped = scope.ungrouped().size();
        Expression value = queries.node(expr.at(), () -> {
            analysis().addExpression();
            return dispatch(expr);
        });
        if (scope.steps().key(value) != null) {
            scope.cover(ungrouped);
        }
        return value;
    }

    List<Expression> values(List<Expr> exprs) {
        List<Expression> values = new ArrayList<>(exprs.size());
        for (Expr expr : exprs) {
            values.add(value(expr));
        }
        return values;
    }

    Expression condition(Expr expr) {
        Expression value = value(expr);
        return value.type().is(Kind.BOOLEAN) ? value : queries.node(expr.at(), () -> casts.truth(value));
    }

    /** The position in the select list that a bare name means in this clause, or -1. */
    int aliasPosition(Expr expr) {
        if (!(expr instanceof Expr.Name name) || name.parts().size() > 1 || clause.aliases() == Clause.Aliases.NEVER) {
            return -1;
        }
        String alias = name.parts().get(0);
        List<Scope.Field> columns = Scope.named(scope.fields(), Scope.Field::name, alias);
        boolean columnWins = switch (clause.aliases()) {
            case IF_NO_COLUMN ->
                columns.stream().filter(column -> !column.qualifiedOnly()).count() == 1;
            case IF_NO_GROUPING_KEY ->
                columns.size() == 1 && scope.steps().key(columns.get(0).value()) != null;
            default -> false;
        };
        List<QueryNode.Single> items = Scope.named(scope.outputs(), QueryNode.Single::name, alias);
        if (items.stream().anyMatch(item -> item.name().equals(alias))) {
            items.removeIf(item -> !item.name().equals(alias));
        }
        if (columnWins || items.isEmpty()) {
            return -1;
        } else if (clause.sorts() && items.stream().anyMatch(QueryNode.Single::aliased)) {
            // The first alias wins over later ones, and over columns that have the name by themselves.
            items.removeIf(item -> !item.aliased());
        } else if (items.size() > 1) {
            int ungrouped = scope.ungrouped().size();
            ExpressionAnalyser select = in(Clause.SELECT);
            if (items.stream().map(item -> select.value(item.expr())).distinct().count() > 1) {
                throw new QueryFault(
                        ErrorKind.UNKNOWN_COLUMN,
                        "Column '" + alias + "' in " + clause.name() + " is ambiguous",
                        "Give the select items different aliases.");
            }
            scope.cover(ungrouped);
        }
        return scope.outputs().indexOf(items.get(0));
    }

    private Expression dispatch(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return Constants.of(literal.value());
        } else if (expr instanceof Expr.Name name) {
            return name(name);
        } else if (expr instanceof Expr.Column column) {
            return scope.use(scope.fields().get(column.position()), column.at(), false);
        } else if (expr instanceof Expr.Operation operation) {
            return new OperatorAnalyser(this).analyse(operation);
        } else if (expr instanceof Expr.Call call && call.name().equals("unnest")) {
            return unnested(call);
        } else if (expr instanceof Expr.Call call) {
            return new CallAnalyser(this).analyse(call);
        } else if (expr instanceof Expr.Cast cast) {
            return casts.explicit(value(cast.operand()), cast.type());
        } else if (expr instanceof Expr.Case choice) {
            return choice(choice);
        } else if (expr instanceof Expr.Parameter parameter) {
            List<@Nullable Object> bound = analysis().environment().parameters();
            return Constants.of(parameter.index() < bound.size() ? bound.get(parameter.index()) : null);
        } else if (expr instanceof Expr.Variable variable) {
            Environment session = analysis().environment();
            return Constants.of(
                    variable.system()
                            ? session.systemVariable(variable.name())
                            : session.userVariable(variable.name()));
        } else if (expr instanceof Expr.Scalar scalar) {
            return new Subquery(Subquery.Kind.SCALAR, oneColumn(scalar.query()))
                    .withText(queries.text(scalar.at(), scalar.end()));
        } else if (expr instanceof Expr.Exists exists) {
            return new Subquery(Subquery.Kind.EXISTS, subquery(exists.query()))
                    .withText(queries.text(exists.at(), exists.end()));
        } else if (expr instanceof Expr.Quantified quantified) {
            return quantified(quantified);
        } else if (expr instanceof Expr.Interval) {
            throw QueryFault.invalid("INTERVAL is not a value by itself", "Add it to a date, or subtract it from one.");
        }
        throw QueryFault.invalid("A lambda cannot stand here", "Make it the first argument of array_map or its kin.");
    }

    private Expression unnested(Expr.Call call) {
        Expression array = new Unnesting(queries, scope.outer()).array(values(call.arguments()));
        Clause.Unnests unnests = lambdaDepth > 0 ? Clause.Unnests.NOTHING : clause.unnests();
        Symbol grouped = scope.steps().groupedElement(array);
        if (unnests == Clause.Unnests.NOTHING || (unnests == Clause.Unnests.ONLY_KEYS && grouped == null)) {
            throw QueryFault.invalid(
                    "unnest is not allowed in " + (lambdaDepth > 0 ? "a lambda" : clause.name()),
                    "Use a subquery, or put UNNEST in FROM.");
        } else if (unnests == Clause.Unnests.INPUT) {
            return scope.steps().addInputElement(array);
        } else if (grouped == null) {
            return scope.steps().addElement(array);
        }
        scope.ungrouped().add(new Scope.Mention(call.at(), grouped.name(), null));
        return grouped;
    }

    private Expression name(Expr.Name name) {
        List<String> parts = name.parts();
        Expression parameter = lambdaParameters.get(parts.get(0).toLowerCase(Locale.ROOT));
        if (parameter != null) {
            return structPath(parameter, parts.subList(1, parts.size()));
        }
        int position = aliasPosition(name);
        if (position >= 0) {
            return item(position);
        }
        for (Scope level = scope; level != null; level = level.outer()) {
            for (int length = Math.min(parts.size(), MAX_COLUMN_PARTS); length > 0; length--) {
                Scope.Field field = Scope.find(level.fields(), parts.subList(0, length - 1), parts.get(length - 1));
                if (field != null
                        && (length == parts.size()
                                || field.denial() != null
                                || field.value().type().isNested()
                                || field.value().type().is(Kind.VARIANT))) {
                    new SqlColumn(field.name(), field.value().type()).checkReadable();
                    return structPath(level.use(field, name.at(), level != scope), parts.subList(length, parts.size()));
                }
            }
        }
        throw scope.unknown(parts, clause.name());
    }

    /** The value of a select item, for its alias. It is the very value that the row shows, wherever that is known yet. */
    private Expression item(int position) {
        Expression item = scope.items().get(position);
        boolean known = item != null
                && (clause.sorts() || !scope.steps().needsElements(item))
                && (scope.steps().key(item) != null
                        || (clause.allowsAggregates()
                                && (clause.allowsWindows()
                                        || clause.equals(Clause.HAVING)
                                        || !scope.steps().needsWindows(item))));
        if (item == null || !known) {
            return new ExpressionAnalyser(queries, scope, clause.withoutAliases(), Map.of(), lambdaDepth)
                    .value(scope.outputs().get(position).expr());
        }
        Expression shared = scope.steps().share(item, clause.sorts());
        scope.items().put(position, shared);
        return shared;
    }

    private Expression structPath(Expression start, List<String> fields) {
        Expression value = start;
        for (String field : fields) {
            value = analysis().functions().call("struct_element", List.of(value, Constants.of(field)));
        }
        return value;
    }

    private Expression choice(Expr.Case choice) {
        Expr operand = choice.operand();
        List<Expression> tests = new ArrayList<>(operand == null ? List.of() : List.of(value(operand)));
        List<Expression> results = new ArrayList<>();
        for (int i = 0; i < choice.branches().size(); i += 2) {
            Expr test = choice.branches().get(i);
            tests.add(operand == null ? condition(test) : value(test));
            results.add(value(choice.branches().get(i + 1)));
        }
        results.add(value(choice.otherwise()));
        SqlType type = Types.common(results);
        List<Expression> typed = casts.implicit(results, type);
        List<Expression> aligned = operand == null ? tests : new Comparisons(casts).align(tests);
        List<Expression> arguments = new ArrayList<>(operand == null ? List.of() : aligned.subList(0, 1));
        String test = operand == null ? " WHEN $" : " WHEN $1 = $";
        StringBuilder template = new StringBuilder("CASE");
        for (int i = 0; i < typed.size() - 1; i++) {
            arguments.addAll(List.of(aligned.get(operand == null ? i : i + 1), typed.get(i)));
            template.append(test).append(arguments.size() - 1).append(" THEN $").append(arguments.size());
        }
        arguments.add(typed.get(typed.size() - 1));
        return Call.define("case", arguments, of -> Primitive.of(type, template + " ELSE $" + of.size() + " END", of));
    }

    private Expression quantified(Expr.Quantified test) {
        if (test.operand() instanceof Expr.Operation row
                && OperatorAnalyser.isRow(row)
                && test.operator().equals(test.all() ? "<>" : "=")) {
            Expression in = new RowInSubquery(casts, values(row.operands()), () -> subquery(test.query())).condition();
            return test.all() ? new Expression.Not(in) : in;
        } else if (test.operator().equals("<=>") || OperatorAnalyser.isRow(test.operand())) {
            throw QueryFault.unsupported("This comparison with a subquery", "Use EXISTS.");
        }
        Expression operand = value(test.operand());
        Relation rows = oneColumn(test.query());
        Symbol column = rows.outputs().get(0);
        if (column.type().is(Kind.BITMAP)
                && operand.type().isInteger()
                && test.operator().equals(test.all() ? "<>" : "=")) {
            Expression in = inBitmaps(operand, rows, queries.text(test.at(), test.end()));
            return test.all() ? new Expression.Not(in) : in;
        }
        SqlType type = Types.compared(operand.type(), column.type());
        return new Subquery(
                test.all() ? Subquery.Kind.ALL : Subquery.Kind.ANY,
                List.of(casts.implicit(operand, type)),
                Operator.of(test.operator()),
                analysis().convert(rows, List.of(new SqlColumn(column.name(), type))),
                queries.text(test.at(), test.end()));
    }

    /** Whether any bitmap of a query has this member. */
    private Expression inBitmaps(Expression member, Relation bitmaps, String text) {
        Functions functions = analysis().functions();
        AggregateCall union =
                functions.aggregate("bitmap_union", List.copyOf(bitmaps.outputs()), false, List.of(), false);
        Relation all = new Relation.Aggregate(
                bitmaps, List.of(List.of()), Map.of(analysis().symbols().newSymbol("members", union.type()), union));
        return functions.call(
                "bitmap_contains", List.of(new Subquery(Subquery.Kind.SCALAR, all).withText(text), member));
    }

    private Relation oneColumn(QueryNode query) {
        Relation rows = subquery(query);
        if (rows.outputs().size() != 1) {
            throw QueryFault.invalid("This subquery has " + rows.outputs().size() + " columns", "Select just one.");
        }
        return rows;
    }

    private Relation subquery(QueryNode query) {
        if (lambdaDepth > 0) {
            throw QueryFault.unsupported("A subquery inside a lambda", "Join its result first.");
        }
        if (scope.nesting() > Analysis.MAX_SUBQUERY_NESTING) {
            throw QueryFault.limit(
                    "Subqueries in expressions nest more than " + Analysis.MAX_SUBQUERY_NESTING + " deep",
                    "Name the inner ones with WITH.");
        }
        return queries.query(query, scope);
    }
}
