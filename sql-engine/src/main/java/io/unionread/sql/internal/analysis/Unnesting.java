package io.unionread.sql.internal.analysis;

import com.google.common.collect.Streams;
import io.unionread.sql.internal.analysis.FromAnalyser.Input;
import io.unionread.sql.internal.analysis.Scope.Field;
import io.unionread.sql.internal.function.Functions;
import io.unionread.sql.internal.function.Generators;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.NestedCasts;
import io.unionread.sql.internal.plan.Constant;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Unnest;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.syntax.From;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlColumn;
import io.unionread.sql.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyses UNNEST, in FROM and as a function. */
record Unnesting(QueryAnalyser queries, @Nullable Scope outer) {

    /** @param join how it is joined to the input, or null */
    Input joined(Input input, From.Unnest unnest, From.@Nullable Join join) {
        boolean keepsAll = join != null && join.kind() == From.JoinKind.LEFT;
        if (join != null && (!join.using().isEmpty() || !(keepsAll || join.kind() == From.JoinKind.INNER))) {
            throw QueryFault.unsupported(
                    "This join with UNNEST", "Use a comma, CROSS JOIN, JOIN ... ON or LEFT JOIN ... ON.");
        }
        Analysis analysis = queries.analysis();
        List<Expression> given = arrays(expressions(input.fields()).values(unnest.collections()));
        List<String> names = unnest.alias().columns();
        // One name stands for the struct of all the columns.
        List<Expression> arrays = new ArrayList<>(
                names.size() == 1 ? List.of(generate(unnest.numbered() ? "posexplode" : "explode", given)) : given);
        List<SqlColumn> columns = new ArrayList<>(IntStream.range(0, arrays.size())
                .mapToObj(i -> new SqlColumn(
                        arrays.size() == 1 ? "unnest" : "col" + (i + 1),
                        arrays.get(i).type().child(0)))
                .toList());
        if (unnest.numbered() && names.size() != 1) {
            // As in Doris, the position comes first and counts from 0.
            List<Expression> sizes = arrays.stream()
                    .map(array -> analysis.functions()
                            .call(
                                    "ifnull",
                                    List.of(analysis.functions().call("array_size", List.of(array)), Constants.of(0))))
                    .toList();
            arrays.add(
                    0,
                    analysis.functions()
                            .call("array_range", List.of(analysis.functions().call("greatest", sizes))));
            columns.add(0, new SqlColumn("ordinality", arrays.get(0).type().child(0)));
        }
        SqlType first = columns.get(0).type();
        Expression only = arrays.get(0);
        if (arrays.size() == 1 && names.size() > 1 && first.is(SqlType.Kind.STRUCT)) {
            columns = first.children();
            arrays.clear();
            IntStream.range(0, columns.size())
                    .forEach(i -> arrays.add(NestedCasts.transform(only, struct -> NestedCasts.field(struct, i))));
        }
        List<Symbol> elements = analysis.symbols()
                .newSymbols(Analysis.renamed(
                        columns,
                        names.isEmpty()
                                        && columns.size() == 1
                                        && !unnest.alias().name().isEmpty()
                                ? List.of(unnest.alias().name())
                                : names));
        List<Field> fields = new ArrayList<>(input.fields());
        elements.forEach(element -> fields.add(new Field(
                unnest.alias().name().isEmpty()
                        ? List.of()
                        : List.of(unnest.alias().name()),
                element.name(),
                element,
                false)));
        Expression on = join == null || join.on() == null
                ? Constant.TRUE
                : expressions(fields).condition(join.on());
        Map<Symbol, Expression> spread = new LinkedHashMap<>();
        Streams.forEachPair(elements.stream(), arrays.stream(), spread::put);
        if (keepsAll && !on.equals(Constant.TRUE)) {
            return new Input(
                    new Relation.Join(
                            Relation.Join.Kind.LEFT,
                            input.rows(),
                            new Unnest(Relation.Values.ONE_ROW, spread).where(on),
                            Constant.TRUE,
                            true),
                    fields);
        } else if (keepsAll) {
            spread.replaceAll((element, array) -> generate("explode_outer", List.of(array)));
        }
        return new Input(new Unnest(input.rows(), spread).where(on), fields);
    }

    /** The array whose elements are the values of one column. They are structs for a map, and for several arrays. */
    Expression array(List<Expression> collections) {
        return generate("explode", arrays(collections));
    }

    /** The arrays whose elements come side by side. A map has two. */
    private List<Expression> arrays(List<Expression> collections) {
        return collections.stream().flatMap(this::sides).toList();
    }

    private Stream<Expression> sides(Expression collection) {
        Functions functions = queries.analysis().functions();
        return switch (collection.type().kind()) {
            case NULL, ARRAY -> Stream.of(generate("explode", List.of(collection)));
            case MAP -> Stream.of("map_keys", "map_values").map(part -> functions.call(part, List.of(collection)));
            case BITMAP -> Stream.of(generate("explode_bitmap", List.of(collection)));
            default ->
                throw QueryFault.invalid(
                        "UNNEST takes arrays, maps and bitmaps only", "Make one, as split_by_string or a CAST does.");
        };
    }

    private Expression generate(String function, List<Expression> arguments) {
        return new Generators(queries.analysis().functions(), queries.analysis().casts())
                .call(function, arguments, 1)
                .get(0);
    }

    private ExpressionAnalyser expressions(List<Field> fields) {
        return new ExpressionAnalyser(
                queries, new Scope(fields, outer, Map.of(), queries.analysis().symbols()), Clause.plain("UNNEST"));
    }
}
