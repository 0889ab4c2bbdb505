package io.unionread.scanner;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.catalog.Catalog;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.ReadMode;
import io.unionread.planner.RowSpan;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.Split;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import io.unionread.sandbox.SandboxTable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;

/** A scanner over a sandbox, which gives rows as plain values. Closing it fails if a buffer or a file has leaked. */
final class Scans implements AutoCloseable {
    final Catalog catalog;
    final ScanMemory memory;
    final SplitScanner scanner;
    private final Path spill;

    Scans(String bootstrap, Path spill, long budgetBytes) {
        this.catalog = Catalog.open(Map.of("type", "fluss", "fluss.bootstrap.servers", bootstrap));
        this.memory = new ScanMemory(budgetBytes, spill);
        this.scanner = new SplitScanner(catalog, memory);
        this.spill = spill;
    }

    Scans(String bootstrap, Path spill) {
        this(bootstrap, spill, 256 << 20);
    }

    /** A plan, and the columns that it was made for. */
    record Planned(List<Split> splits, List<Column> columns) {
        <T extends Split> List<T> splits(Class<T> kind) {
            return splits.stream().filter(kind::isInstance).map(kind::cast).toList();
        }

        Planned select(String... names) {
            return new Planned(
                    splits,
                    Stream.of(names)
                            .flatMap(name ->
                                    columns.stream().filter(c -> c.name().equals(name)))
                            .toList());
        }

        Planned of(Split split) {
            return new Planned(List.of(split), columns);
        }
    }

    Planned plan(SandboxTable table) {
        return plan(table, TableView.WHOLE, ReadMode.AUTO);
    }

    Planned planWithoutLake(SandboxTable table) {
        return plan(table, TableView.WHOLE, ReadMode.DISABLED);
    }

    Planned plan(SandboxTable table, TableView view, ReadMode mode) {
        TableDef definition = catalog.table(new TableName(table.database(), table.name()));
        ScanPlan plan = catalog.plan(ScanRequest.of(definition, view).withMode(mode));
        assertThat(plan.degraded()).isNull();
        return new Planned(plan.splits(), view.columns(definition));
    }

    List<List<Object>> rows(Planned plan) {
        return rows(plan, ScanOptions.defaults());
    }

    List<List<Object>> rows(Planned plan, ScanOptions options) {
        return rows(plan, 1, options);
    }

    /** With each lake split cut into so many parts. */
    List<List<Object>> rows(Planned plan, int parts, ScanOptions options) {
        List<List<Object>> rows = new ArrayList<>();
        forEachBatch(plan, parts, options, batch -> {
            for (int i = 0; i < batch.getRowCount(); i++) {
                rows.add(values(batch.getFieldVectors(), i));
            }
        });
        return rows;
    }

    void forEachBatch(Planned plan, ScanOptions options, Consumer<VectorSchemaRoot> action) {
        forEachBatch(plan, 1, options, action);
    }

    private void forEachBatch(Planned plan, int parts, ScanOptions options, Consumer<VectorSchemaRoot> action) {
        List<Supplier<Batches>> pieces = new ArrayList<>();
        for (Split split : plan.splits()) {
            if (parts > 1 && split instanceof LakeSplit lake) {
                RowSpan.cut(lake, parts)
                        .forEach(span -> pieces.add(() -> scanner.openSpan(lake, span, plan.columns(), options)));
            } else {
                pieces.add(() -> scanner.open(split, plan.columns(), options));
            }
        }
        for (Supplier<Batches> piece : pieces) {
            try (Batches batches = piece.get()) {
                for (VectorSchemaRoot next = batches.next(); next != null; next = batches.next()) {
                    try (VectorSchemaRoot batch = next) {
                        assertThat(batch.getRowCount()).isPositive();
                        batch.getFieldVectors()
                                .forEach(vector -> vector.accept(new ValidateVectorBufferVisitor(), null));
                        action.accept(batch);
                    }
                }
            }
        }
    }

    /** What reading a plan counts, given that it returns these rows in any order. */
    ScanMetrics expect(Planned plan, ScanOptions options, Collection<? extends List<?>> expected) {
        ScanMetrics metrics = new ScanMetrics();
        List<List<Object>> rows = rows(plan, options.withMetrics(metrics));
        assertThat(rows).hasSize(expected.size());
        assertThat(new HashSet<List<?>>(rows)).isEqualTo(new HashSet<>(expected));
        return metrics;
    }

    ScanMetrics expect(Planned plan, Collection<? extends List<?>> expected) {
        return expect(plan, ScanOptions.defaults(), expected);
    }

    static List<Object> values(List<FieldVector> vectors, int row) {
        return vectors.stream().map(vector -> value(vector, row)).toList();
    }

    private static Object value(ValueVector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        if (vector instanceof ListVector list) {
            List<Object> elements = IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row))
                    .mapToObj(i -> value(list.getDataVector(), i))
                    .toList();
            if (!(vector instanceof MapVector)) {
                return elements;
            }
            Map<Object, Object> map = new HashMap<>();
            elements.forEach(entry -> map.put(((List<?>) entry).get(0), ((List<?>) entry).get(1)));
            return map;
        }
        if (vector instanceof StructVector struct) {
            return values(struct.getChildrenFromFields(), row);
        }
        if (vector instanceof TimeStampVector time) {
            ArrowType.Timestamp type = (ArrowType.Timestamp) time.getField().getType();
            Instant instant = Instant.EPOCH.plus(
                    time.get(row), type.getUnit() == TimeUnit.NANOSECOND ? ChronoUnit.NANOS : ChronoUnit.MICROS);
            return type.getTimezone() == null ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
        }
        if (vector instanceof DateDayVector days) {
            return LocalDate.ofEpochDay(days.get(row));
        }
        if (vector instanceof TimeMilliVector millis) {
            return LocalTime.ofNanoOfDay(millis.get(row) * 1_000_000L);
        }
        return vector instanceof VarCharVector ? vector.getObject(row).toString() : comparable(vector.getObject(row));
    }

    /** A value as {@link #rows} gives it: bytes become hex text, so that rows can be compared with equals. */
    static Object comparable(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Scans::comparable).toList();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    @Override
    public void close() {
        catalog.close();
        memory.close();
        assertThat(spill).isEmptyDirectory();
    }
}
