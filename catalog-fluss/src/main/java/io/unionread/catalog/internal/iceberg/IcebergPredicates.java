package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.iceberg.IcebergStorage;
import io.unionread.planner.Column;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.Range;
import io.unionread.planner.TableDef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** A filter as an expression of Iceberg's. A condition that cannot be stated exactly is left out. */
final class IcebergPredicates {
    private static final int MAX_RANGES = 256;

    private IcebergPredicates() {}

    /** @param tiered whether Fluss hashed the bucket key. An equality would have Iceberg prune by its own hash. */
    static Expression of(Filter filter, TableDef table, TableMetadata metadata, boolean tiered) {
        Expression all = Expressions.alwaysTrue();
        for (Column column : table.columns()) {
            NestedField field = metadata.schema().asStruct().field(column.name());
            Domain domain = filter.domain(column.name());
            if (field != null
                    && field.type().isPrimitiveType()
                    && !domain.equals(Domain.ALL)
                    // Iceberg takes a required field never to have been NULL, which an older snapshot need not bear
                    // out.
                    && !(domain.nullAllowed() && field.isRequired())
                    && domain.ranges().size() <= MAX_RANGES
                    && !IcebergStorage.isPadded(column, metadata)) {
                Expression any = domain.nullAllowed() ? Expressions.isNull(field.name()) : Expressions.alwaysFalse();
                for (Range range : domain.ranges()) {
                    any = Expressions.or(any, range(field, range, !tiered));
                }
                all = Expressions.and(all, any);
            }
        }
        return all;
    }

    private static Expression range(NestedField field, Range range, boolean equalities) {
        String name = field.name();
        Object low = range.low() == null ? null : IcebergValues.literal(range.low(), field.type());
        Object high = range.high() == null ? null : IcebergValues.literal(range.high(), field.type());
        if (low != null && range.isPoint() && equalities) {
            return Expressions.equal(name, low);
        }
        Expression bounds = Expressions.notNull(name);
        if (low != null && !overflowsWhenTruncated(low)) {
            bounds = Expressions.and(
                    bounds,
                    range.lowInclusive()
                            ? Expressions.greaterThanOrEqual(name, low)
                            : Expressions.greaterThan(name, low));
        }
        if (high != null) {
            bounds = Expressions.and(
                    bounds,
                    range.highInclusive() ? Expressions.lessThanOrEqual(name, high) : Expressions.lessThan(name, high));
        }
        return bounds;
    }

    /** Rounded down to a partition's width, such a number wraps around, and Iceberg then prunes every partition. */
    private static boolean overflowsWhenTruncated(Object value) {
        return value instanceof Integer number
                ? number < Integer.MIN_VALUE / 2
                : value instanceof Long wide && wide < Long.MIN_VALUE / 2;
    }
}
