package io.unionread.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.lance.ipc.ScanOptions;

/**
 * Finds the text that Fluss's writer has damaged. It copies only the first 32 KB of a column's strings or bytes into
 * each fragment, and keeps all their lengths, so that later values are whatever lay behind them in its memory. Nothing
 * but the sum of those lengths shows it. Files never change, so each column of a split is summed once.
 */
final class TextCheck {
    private static final String SWITCH = "trust_long_text";
    private static final int INTACT_BYTES = 32 << 10;
    private static final int DEFAULT_BATCH_ROWS = 512;

    /** Starts a scan of these columns. The caller closes it. */
    interface Scans {
        ArrowReader start(List<Column> columns, ScanOptions.Builder options) throws IOException;
    }

    private record Checked(HashCode files, String column) {}

    /** The text of one nested field of a column, in one fragment. */
    private record Text(int fragment, String column, int field) {}

    private final String switchProperty;

    /** A longer fragment is not Fluss's, but a compaction's. */
    private final int batchRows;

    private final Set<Checked> intact = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .<Checked, Boolean>build()
            .asMap());

    TextCheck(WarehouseSettings settings) {
        switchProperty = settings.propertyPrefix() + SWITCH;
        int ofCluster =
                Objects.requireNonNullElse(Ints.tryParse(settings.options().getOrDefault("batch_size", "")), 0);
        batchRows = settings.isOn(SWITCH) ? 0 : Math.max(DEFAULT_BATCH_ROWS, ofCluster);
    }

    /** @param ids of the split's fragments */
    void check(LakeSplit split, List<Integer> ids, List<Column> columns, Scans scans) throws IOException {
        List<Integer> suspects = IntStream.range(0, ids.size())
                .filter(i -> split.files().get(i).rows() <= batchRows)
                .mapToObj(ids::get)
                .toList();
        Hasher names = Hashing.sha256().newHasher();
        split.files().forEach(file -> names.putString(file.path(), UTF_8));
        HashCode files = names.hash();
        List<Column> unchecked = columns.stream()
                .filter(column -> holdsText(column.type()) && !intact.contains(new Checked(files, column.name())))
                .toList();
        if (suspects.isEmpty() || unchecked.isEmpty()) {
            return;
        }
        ArrowReader batches = scans.start(
                unchecked, new ScanOptions.Builder().fragmentIds(suspects).withRowAddress(true));
        Map<Text, Long> bytes = new HashMap<>();
        while (batches.loadNextBatch()) {
            Cancellation.check();
            for (Column column : unchecked) {
                add(batches.getVectorSchemaRoot(), column.name(), bytes);
            }
        }
        bytes.forEach((text, sum) -> {
            if (sum > INTACT_BYTES) {
                throw damaged(
                        split, split.files().get(ids.indexOf(text.fragment())).path(), text.column());
            }
        });
        unchecked.forEach(column -> intact.add(new Checked(files, column.name())));
    }

    private static boolean holdsText(DataType type) {
        return Set.of(Kind.CHAR, Kind.STRING, Kind.BYTES).contains(type.kind())
                || type.children().stream().map(Column::type).anyMatch(TextCheck::holdsText);
    }

    private static void add(VectorSchemaRoot batch, String column, Map<Text, Long> bytes) {
        UInt8Vector addresses = (UInt8Vector) batch.getVector("_rowaddr");
        List<IntUnaryOperator> fields = starts(batch.getVector(column)).toList();
        for (int first = 0, end = 0; first < batch.getRowCount(); first = end) {
            int fragment = (int) (addresses.get(first) >>> Integer.SIZE);
            while (end < batch.getRowCount() && addresses.get(end) >>> Integer.SIZE == fragment) {
                end++;
            }
            for (int i = 0; i < fields.size(); i++) {
                long length =
                        (long) fields.get(i).applyAsInt(end) - fields.get(i).applyAsInt(first);
                bytes.merge(new Text(fragment, column, i), length, Long::sum);
            }
        }
    }

    /** For each field of text in a vector, where a row's bytes start. */
    private static Stream<IntUnaryOperator> starts(FieldVector vector) {
        IntUnaryOperator offset = row ->
                vector.getValueCount() == 0 ? 0 : vector.getOffsetBuffer().getInt((long) row * Integer.BYTES);
        if (vector instanceof BaseVariableWidthVector) {
            return Stream.of(offset);
        }
        Stream<IntUnaryOperator> ofChildren =
                vector.getChildrenFromFields().stream().flatMap(TextCheck::starts);
        return vector instanceof ListVector ? ofChildren.map(offset::andThen) : ofChildren;
    }

    private UnionReadException damaged(LakeSplit split, String file, String column) {
        return new UnionReadException(
                ErrorKind.DATA_LOSS,
                ("Cannot read column '%s' of the lake of %s: %s has more than 32 KB of it, and Fluss's Lance writer"
                                + " garbles the rest. Use mode 'disabled' for what Fluss holds, and give new tables a smaller"
                                + " 'batch_size'. If a sound writer made the file, set the catalog property '%s' to 'true'.")
                        .formatted(column, split.table().name(), file, switchProperty));
    }
}
