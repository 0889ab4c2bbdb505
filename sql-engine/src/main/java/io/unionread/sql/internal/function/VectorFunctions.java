package io.unionread.sql.internal.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Floats;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.type.SqlType;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Distances between vectors. They are NULL if a vector is NULL or holds a NULL. */
public final class VectorFunctions {

    private static final String LITERAL = "vector";
    private static final String HAS_ZERO_VECTOR =
            "list_inner_product(list_concat($1), list_concat($1)) = 0 OR list_inner_product(list_concat($2), list_concat($2)) = 0";

    private VectorFunctions() {}

    public static boolean isDistance(String function) {
        return function.matches("(l[12]_distance|cosine_distance|inner_product)(_approximate)?");
    }

    /** An array of literals as one text. DuckDB takes far longer to plan hundreds of numbers with their casts. */
    static Expression compact(Expression vector) {
        if (!(vector instanceof Call array)
                || !array.name().equals("array")
                || !array.arguments().stream().allMatch(number -> number.constant() instanceof Number)) {
            return vector;
        }
        String text = array.arguments().stream()
                .map(number -> Float.toString(((Number) requireNonNull(number.constant())).floatValue()))
                .collect(Collectors.joining(", ", "[", "]"));
        return Call.define(
                LITERAL, List.of(Constants.of(text)), spelled -> spelled.get(0).as(SqlType.array(SqlType.FLOAT)));
    }

    /** The numbers of a vector that was written out, or null. */
    public static float @Nullable [] literal(Expression vector) {
        return vector instanceof Call call && call.name().equals(LITERAL)
                ? Floats.toArray(Splitter.on(CharMatcher.anyOf("[], "))
                        .omitEmptyStrings()
                        .splitToStream(Constants.text(call.arguments().get(0), ""))
                        .map(Float::valueOf)
                        .toList())
                : null;
    }

    static Expression distance(String name, Expression a, Expression b) {
        // DuckDB refuses a NULL in any vector of a chunk, also one that is not looked at. list_concat copies the others
        // out.
        String both = "(list_concat($1), list_concat($2))";
        String value = switch (name.replace("_approximate", "")) {
            case "l2_distance" -> "list_distance" + both;
            case "inner_product" -> "list_inner_product" + both;
            // As in Doris, a vector of zeros is as far from any as can be.
            case "cosine_distance" ->
                "CASE WHEN " + HAS_ZERO_VECTOR + " THEN 2 ELSE list_cosine_distance" + both + " END";
            case "cosine_similarity" ->
                "CASE WHEN " + HAS_ZERO_VECTOR + " THEN 0 ELSE list_cosine_similarity" + both + " END";
            default -> "coalesce(list_sum(list_transform(list_zip($1, $2), lambda pair: abs(pair[1] - pair[2]))), 0)";
        };
        return Primitive.of(
                        SqlType.FLOAT,
                        "CASE WHEN len($1) <> len($2) THEN error(concat('" + name
                                + " is given vectors of ', len($1), ' and of ', len($2),"
                                + " ' numbers. Give a vector of the same length as the others, or filter with array_size'))"
                                + " WHEN len($1) = len($2) AND list_position($1, NULL) IS NULL AND list_position($2, NULL) IS NULL THEN "
                                + value + " END",
                        a,
                        b)
                .as(SqlType.FLOAT);
    }
}
