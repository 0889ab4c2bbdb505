package io.unionread.sql.internal.function;

import com.google.common.collect.Lists;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.plan.AggregateCall;
import io.unionread.sql.internal.plan.Call;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.internal.plan.Primitive;
import io.unionread.sql.internal.plan.SortKey;
import io.unionread.sql.internal.syntax.QueryFault;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a call its type and meaning: by its template, or by the code that its table line names. */
public final class Functions {
    /** They aggregate what they compute from their arguments, where distinct rows can give equal values. */
    private static final Set<String> WITHOUT_DISTINCT = Set.of("avg_weighted", "linear_histogram", "count_by_enum");

    private final SessionFacts environment;
    private final Casts casts;

    public Functions(SessionFacts environment, Casts casts) {
        this.environment = environment;
        this.casts = casts;
    }

    public Expression call(String name, List<Expression> given) {
        Signature signature = FunctionTable.choose(name, given);
        Signature.Binding binding = signature.bind(
                name,
                signature.body().startsWith("@vector") ? Lists.transform(given, VectorFunctions::compact) : given,
                casts);
        Function<List<Expression>, Expression> body =
                arguments -> meaning(name, signature.body(), binding.result(), arguments);
        return signature.isVolatile()
                ? new Call(name, binding.arguments(), body.apply(Call.parameters(binding.arguments())), true)
                : Call.define(name, binding.arguments(), body);
    }

    private Expression meaning(String name, String body, SqlType result, List<Expression> arguments) {
        if (!body.startsWith("@")) {
            return typed(Primitive.of(result, body, arguments));
        }
        String operation = body.substring(body.indexOf(' ') + 1);
        return switch (body.substring(1, body.indexOf(' '))) {
            case "session" -> session(operation, arguments);
            case "date" -> new DateFunctions(casts, environment.timeNames()).call(operation, name, arguments);
            case "number" -> new NumberFunctions(casts).call(operation, arguments);
            case "text" -> new TextFunctions(casts).call(operation, arguments);
            case "pattern" -> PatternFunctions.call(operation, arguments, environment.extendedPatterns());
            case "cipher" ->
                Primitive.of(
                        result,
                        "from_base64(" + operation + "(packed([$2*]), $1))",
                        Lists.asList(Constants.of(environment.encryptionMode()), arguments.toArray(Expression[]::new)));
            case "json" -> new JsonFunctions(casts).call(operation, arguments);
            case "match" -> TextMatches.meaning(name, arguments);
            case "vector" -> VectorFunctions.distance(name, arguments.get(0), arguments.get(1));
            case "sketch" -> new Sketches(casts).single(name, arguments.get(0));
            case "merging" -> Sketches.guarded(arguments, typed(Primitive.of(result, operation, arguments)));
            case "nested" -> new NestedFunctions(casts).call(operation, arguments);
            default -> throw new IllegalStateException(body);
        };
    }

    public AggregateCall aggregate(
            String name, List<Expression> given, boolean saysDistinct, List<SortKey> order, boolean ignoreNulls) {
        if (name.equals("count")
                && saysDistinct
                && given.size() == 1
                && given.get(0).type().isSketch()) {
            String union = given.get(0).type().is(Kind.HLL) ? "hll_union_agg" : "bitmap_union_count";
            return aggregate(union, given, false, order, ignoreNulls);
        } else if (saysDistinct && WITHOUT_DISTINCT.contains(name)) {
            throw QueryFault.unsupported(name + " with DISTINCT", "Select the distinct rows first.");
        }
        Signature signature = FunctionTable.choose(name, given);
        Signature.Binding binding = signature.bind(name, given, casts);
        String body = signature.body();
        String operation = body.substring(Math.max(body.indexOf(' '), 0) + 1);
        if (body.startsWith("@sketch ")) {
            return new Sketches(casts).aggregate(name, operation, binding.arguments());
        }
        boolean distinct = saysDistinct || (name.startsWith("multi_distinct_") && body.startsWith("@"));
        List<Expression> parameters = Call.parameters(binding.arguments());
        Expression definition;
        if (distinct
                && operation.equals("group_concat")
                && !order.stream().map(SortKey::key).allMatch(given.get(0)::equals)) {
            // With DISTINCT, DuckDB orders by nothing but the value.
            distinct = false;
            definition = new Aggregates(casts, false).call("concat_firsts", parameters);
        } else if (body.startsWith("@tally ")) {
            definition = new Tallies(casts).call(operation, parameters);
        } else if (body.startsWith("@chain ")) {
            definition = EventChains.call(operation, name, parameters);
        } else if (body.startsWith("@")) {
            definition = new Aggregates(casts, distinct).call(operation, parameters);
        } else {
            definition = typed(Primitive.accumulating(binding.result(), body, parameters));
        }
        return new AggregateCall(name, binding.arguments(), distinct, order, ignoreNulls, definition);
    }

    /** DuckDB's result is often a wider number than Doris's, or a timestamp for a date. */
    private static Expression typed(Expression result) {
        return result.type().isText() || result.type().is(Kind.BOOLEAN) ? result : result.as(result.type());
    }

    /** These become literals, so that planning and running see the same value. */
    private Expression session(String operation, List<Expression> arguments) {
        return switch (operation) {
            case "now" -> clock(environment.zone(), arguments);
            case "utc" -> clock(ZoneOffset.UTC, arguments);
            case "today" -> casts.implicit(clock(environment.zone(), arguments), SqlType.DATE);
            case "utc_today" -> casts.implicit(clock(ZoneOffset.UTC, arguments), SqlType.DATE);
            case "time" -> {
                Expression now = clock(environment.zone(), arguments);
                yield now.as(SqlType.of(Kind.TIME, now.type().precision()));
            }
            case "epoch" -> constant(environment.now().getEpochSecond(), SqlType.BIGINT);
            case "catalog" -> Constants.of(environment.catalog());
            case "database" -> constant(environment.database(), SqlType.STRING);
            case "user" -> Constants.of(environment.user());
            case "connection" -> constant(environment.connectionId(), SqlType.BIGINT);
            case "version" -> constant(environment.systemVariable("version"), SqlType.STRING);
            default -> throw new IllegalStateException(operation);
        };
    }

    private Expression constant(@Nullable Object value, SqlType type) {
        return casts.implicit(Constants.of(value), type);
    }

    private Expression clock(ZoneId zone, List<Expression> arguments) {
        int digits = arguments.isEmpty()
                ? 0
                : Constants.integer(arguments.get(0), "The precision", 0, SqlType.MAX_TIME_DIGITS);
        LocalDateTime now = LocalDateTime.ofInstant(environment.now(), zone);
        int step = (int) Math.pow(10, 9 - digits);
        return Constants.dated(now.withNano(now.getNano() / step * step), SqlType.datetime(digits));
    }
}
