package io.unionread.catalog.paimon;

import com.google.common.io.Resources;
import io.unionread.catalog.spi.PaddedChars;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeRoot;

/** What a table's options mean for reading it. */
public final class TableOptions {
    /**
     * Every option of Paimon's that is not known to be harmless, and so each one that a new release adds. A key that
     * Paimon does not declare is not among them, since its reader would overlook that too.
     */
    static final List<ConfigOption<?>> LEFT_TO_PAIMON = leftToPaimon();

    /** Options through which Paimon drops or reorders the changes that it is given. */
    private static final List<ConfigOption<?>> DIVERGING = List.of(
            CoreOptions.MERGE_ENGINE,
            CoreOptions.IGNORE_DELETE,
            CoreOptions.PK_CLUSTERING_OVERRIDE,
            CoreOptions.RECORD_LEVEL_EXPIRE_TIME,
            CoreOptions.ROWKIND_FIELD,
            CoreOptions.SEQUENCE_FIELD);

    private TableOptions() {}

    private static List<ConfigOption<?>> leftToPaimon() {
        try {
            Set<String> harmless = Resources.readLines(
                            Resources.getResource(TableOptions.class, "harmless-options.txt"), StandardCharsets.UTF_8)
                    .stream()
                    .filter(line -> !line.startsWith("#"))
                    .flatMap(line -> Arrays.stream(line.split(" ")))
                    .collect(Collectors.toSet());
            return CoreOptions.getOptions().stream()
                    .filter(option -> !harmless.contains(option.key()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the rows may be other than those of the files, with the newest of each key winning. */
    public static boolean needPaimonsReader(FileStoreTable table) {
        return firstSet(LEFT_TO_PAIMON, table).isPresent();
    }

    /**
     * Whether the merge engine alone, and the aggregate functions of columns, decide the rows of files that hold no
     * deletes.
     */
    public static boolean mergesByColumn(FileStoreTable table) {
        List<ConfigOption<?>> others = new ArrayList<>(LEFT_TO_PAIMON);
        others.removeAll(List.of(
                CoreOptions.MERGE_ENGINE,
                CoreOptions.IGNORE_DELETE,
                CoreOptions.AGGREGATION_REMOVE_RECORD_ON_DELETE,
                CoreOptions.PARTIAL_UPDATE_REMOVE_RECORD_ON_DELETE));
        return firstSet(others, table).isEmpty()
                && paddedColumns(table).isEmpty()
                && (table.coreOptions().mergeEngine() == CoreOptions.MergeEngine.AGGREGATE
                        || table.options().keySet().stream()
                                .noneMatch(key -> key.startsWith(CoreOptions.FIELDS_PREFIX + ".")
                                        && (key.endsWith(".sequence-group") || key.endsWith("aggregate-function"))));
    }

    /** An option, as {@code key=value}, under which a key's last change does not simply win. */
    public static Optional<String> diverging(FileStoreTable table) {
        return firstSet(DIVERGING, table);
    }

    /** The columns that can hold {@link PaddedChars}. */
    public static List<String> paddedColumns(FileStoreTable table) {
        return table.rowType().getFields().stream()
                .filter(field -> field.type().is(DataTypeRoot.CHAR) && PaddedChars.occurUnder(table.options()))
                .map(DataField::name)
                .toList();
    }

    private static Optional<String> firstSet(List<ConfigOption<?>> candidates, FileStoreTable table) {
        Options options = new Options(table.options());
        return candidates.stream()
                .filter(option -> !Objects.equals(options.get(option), option.defaultValue()))
                .map(option ->
                        option.key() + "=" + table.options().getOrDefault(option.key(), "" + options.get(option)))
                .findFirst();
    }

    /** The table with other values for some options. Paimon's own way would check them as it does for a writer. */
    public static FileStoreTable override(FileStoreTable table, Map<String, String> overrides) {
        Map<String, String> options = new HashMap<>(table.options());
        options.putAll(overrides);
        return table.copy(table.schema().copy(options));
    }
}
