package io.unionread.catalog.fluss;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import com.google.common.primitives.SignedBytes;
import io.unionread.planner.DataType;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.Range;
import io.unionread.planner.TableRef;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.fluss.config.TableConfig;
import org.apache.fluss.metadata.LogFormat;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.predicate.Predicate;
import org.apache.fluss.predicate.PredicateBuilder;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.TimestampLtz;
import org.apache.fluss.row.TimestampNtz;
import org.apache.fluss.rpc.messages.PbPredicate;
import org.apache.fluss.rpc.util.PredicateMessageUtils;
import org.apache.fluss.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A filter as Fluss 1.0 takes it. The server tests it against each batch's least and greatest values, and leaves out
 * the batches in which no row can pass. It may be wider than the planner's filter, and is never narrower.
 */
public final class LogFilter {
    private static final int MAX_RANGES = 64;

    private final PredicateBuilder builder;
    private final int field;
    private final DataType type;

    private LogFilter(RowType row, int field) {
        this.builder = new PredicateBuilder(row);
        this.field = field;
        this.type = FlussTypes.type(row.getTypeAt(field));
    }

    /** Null if the table's batches have no statistics, or the filter says nothing that they could answer. */
    public static @Nullable PbPredicate of(TableRef table, TableInfo info, Filter filter) {
        TableConfig config = info.getTableConfig();
        if (!config.isStatisticsEnabled()
                || config.getLogFormat() != LogFormat.ARROW
                || info.getSchemaId() != table.schemaId()) {
            return null;
        }
        RowType row = info.getRowType();
        List<Predicate> all = new ArrayList<>();
        filter.domains().forEach((column, domain) -> {
            if (row.getFieldIndex(column) >= 0) {
                new LogFilter(row, row.getFieldIndex(column)).within(domain).ifPresent(all::add);
            }
        });
        return all.isEmpty() ? null : PredicateMessageUtils.toPbPredicate(PredicateBuilder.and(all), row);
    }

    private Optional<Predicate> within(Domain domain) {
        // A server cannot tell whether a batch that is older than the column has NULL in it.
        if (domain.nullAllowed() || domain.ranges().isEmpty() || domain.ranges().size() > MAX_RANGES) {
            return Optional.empty();
        }
        List<Predicate> any = new ArrayList<>();
        for (Range range : domain.ranges()) {
            List<Predicate> bounds = new ArrayList<>();
            bound(range.low(), -1).ifPresent(low -> bounds.add(builder.greaterOrEqual(field, low)));
            bound(range.high(), 1).ifPresent(high -> bounds.add(builder.lessOrEqual(field, high)));
            if (bounds.isEmpty()) {
                return Optional.empty();
            }
            any.add(PredicateBuilder.and(bounds));
        }
        return Optional.of(PredicateBuilder.or(any));
    }

    /**
     * Floats are left out, since Fluss orders NaN and -0.0 in its own way. Statistics keep digits of a time that the log
     * drops, so such a bound is moved outwards by over a second.
     */
    private Optional<Object> bound(@Nullable Object value, int outwards) {
        if (value == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BOOLEAN, BIGINT -> value;
                    case TINYINT -> SignedBytes.saturatedCast((Long) value);
                    case SMALLINT -> Shorts.saturatedCast((Long) value);
                    case INT -> Ints.saturatedCast((Long) value);
                    case DATE -> Ints.saturatedCast(((LocalDate) value).toEpochDay());
                    case STRING -> BinaryString.fromString((String) value);
                    case TIMESTAMP ->
                        TimestampNtz.fromLocalDateTime(
                                ((LocalDateTime) value).withNano(0).plusSeconds(2L * outwards));
                    case TIMESTAMP_LTZ ->
                        TimestampLtz.fromEpochMillis((((Instant) value).getEpochSecond() + 2L * outwards) * 1000);
                    default -> null;
                });
    }
}
