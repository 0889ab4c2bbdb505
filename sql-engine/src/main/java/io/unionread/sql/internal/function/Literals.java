package io.unionread.sql.internal.function;

import io.unionread.sql.internal.json.Documents;
import io.unionread.sql.internal.operator.Casts;
import io.unionread.sql.internal.operator.Constants;
import io.unionread.sql.internal.operator.Types;
import io.unionread.sql.internal.plan.Expression;
import io.unionread.sql.type.SqlType;
import io.unionread.sql.type.SqlType.Kind;
import java.util.List;

/** Reads the string literals among a function's alike arguments as Doris does: as values of the others' type. */
final class Literals {

    private Literals() {}

    /** Unchanged if any literal does not spell such a value, since all then meet as text. */
    static List<Expression> adapted(List<Expression> arguments, Casts casts) {
        SqlType others = Types.common(
                arguments.stream().filter(argument -> !isString(argument)).toList());
        List<Expression> adapted = arguments.stream()
                .map(argument -> argument.constant() instanceof String text ? read(text, others, casts) : argument)
                .toList();
        return adapted.stream().noneMatch(Literals::isString) ? adapted : arguments;
    }

    private static boolean isString(Expression argument) {
        return argument.constant() instanceof String;
    }

    private static Expression read(String text, SqlType type, Casts casts) {
        Expression literal = Constants.of(text);
        Expression number = Constants.numberIfSpelled(literal);
        if (type.isNumber() && (number.type().isInteger() || !type.isInteger())) {
            return number;
        } else if (type.is(Kind.BOOLEAN) && text.matches("(?i)true|false")) {
            return Constants.of(Boolean.valueOf(text));
        } else if (type.isDated() && Constants.spelledDate(literal) != null) {
            return type.is(Kind.TIMESTAMPTZ) ? casts.implicit(literal, type) : casts.dated(literal);
        }
        return type.is(Kind.JSON) && Documents.canonical(text) != null ? casts.implicit(literal, type) : literal;
    }
}
