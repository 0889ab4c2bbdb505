package io.unionread.scanner.internal.paimon;

import static java.util.Objects.requireNonNullElse;

import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.catalog.paimon.TableOptions;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableDef;
import io.unionread.scanner.spi.RowFold;
import io.unionread.scanner.spi.RowFold.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataTypeRoot;
import org.jspecify.annotations.Nullable;

/** Tells where Paimon's merge engines come to a {@link RowFold}, with exactly the same rows. */
final class MergeEngines {

    private final PaimonFiles files;
    private final FileStoreTable table;

    MergeEngines(PaimonFiles files, FileStoreTable table) {
        this.files = files;
        this.table = table;
    }

    Optional<RowFold> fold(TableDef definition, List<Column> columns) {
        LakeSplit split = files.split();
        if (table.primaryKeys().isEmpty()
                || split.suppressedBy() != null
                || split.files().stream().anyMatch(LakeFile::hasDeletes)
                || !TableOptions.mergesByColumn(table)
                || !(PaimonSplits.decode(split) instanceof DataSplit data)
                || data.isStreaming()
                || !data.dataFiles().stream()
                        .map(DataFileMeta::schemaId)
                        .distinct()
                        .allMatch(this::hasTodaysColumns)
                || table.schema().trimmedPrimaryKeysFields().stream()
                        .anyMatch(key -> key.type().isAnyOf(DataTypeRoot.FLOAT, DataTypeRoot.DOUBLE))) {
            return Optional.empty();
        }
        List<DataFile> oldestFirst = IntStream.range(0, split.files().size())
                .mapToObj(files::file)
                .sorted(Comparator.comparingLong(DataFile::maxSequence))
                .toList();
        List<List<LakeFile>> runs = runs(oldestFirst);
        if (data.rawConvertible() || runs.size() == 1) {
            return Optional.of(new RowFold(split, List.of(split.files()), List.of(), Map.of()));
        }
        List<String> key = table.schema().trimmedPrimaryKeys();
        Map<String, Rule> rules = new HashMap<>();
        for (Column column : columns) {
            if (!key.contains(column.name())) {
                Rule rule = table.partitionKeys().contains(column.name()) ? Rule.MAX : rule(column);
                if (rule == null || !column.type().children().isEmpty()) {
                    return Optional.empty();
                }
                rules.put(column.name(), rule);
            }
        }
        boolean anyOrder = Set.of(Rule.SUM, Rule.MIN, Rule.MAX).containsAll(rules.values());
        return anyOrder || followEachOther(oldestFirst)
                ? Optional.of(new RowFold(
                        split, runs, key.stream().map(definition::column).toList(), rules))
                : Optional.empty();
    }

    private static List<List<LakeFile>> runs(List<DataFile> oldestFirst) {
        List<List<LakeFile>> runs = new ArrayList<>();
        for (int i = 0; i < oldestFirst.size(); i++) {
            if (i == 0 || !oldestFirst.get(i).sameRun(oldestFirst.get(i - 1))) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(oldestFirst.get(i).file());
        }
        return runs;
    }

    private boolean hasTodaysColumns(long schemaId) {
        return schemaId == table.schema().id()
                || table.schemaManager()
                        .schema(schemaId)
                        .fields()
                        .equals(table.schema().fields());
    }

    /** Whether each key's rows are in the order of their files. Two writers at once give the same sequence numbers. */
    private static boolean followEachOther(List<DataFile> files) {
        return IntStream.range(0, files.size())
                .allMatch(newer -> files.subList(0, newer).stream()
                        .allMatch(older -> older.sameRun(files.get(newer))
                                || older.maxSequence() < files.get(newer).minSequence()));
    }

    private @Nullable Rule rule(Column column) {
        CoreOptions options = table.coreOptions();
        return switch (options.mergeEngine()) {
            case PARTIAL_UPDATE -> Rule.LAST_NOT_NULL;
            case FIRST_ROW -> Rule.FIRST;
            case AGGREGATE -> {
                String function = options.fieldAggFunc(column.name());
                yield rule(
                        function == null ? options.fieldsDefaultFunc() : function,
                        column.type().kind());
            }
            default -> null;
        };
    }

    /** A sum of floats depends on its order, and Paimon tells 0.0 from -0.0. */
    private static @Nullable Rule rule(@Nullable String function, DataType.Kind kind) {
        boolean floating = kind == DataType.Kind.FLOAT || kind == DataType.Kind.DOUBLE;
        return switch (requireNonNullElse(function, "last_non_null_value")) {
            case "sum" -> floating ? null : Rule.SUM;
            case "min", "bool_and" -> floating ? null : Rule.MIN;
            case "max", "bool_or" -> floating ? null : Rule.MAX;
            case "first_value" -> Rule.FIRST;
            case "first_non_null_value", "first_not_null_value" -> Rule.FIRST_NOT_NULL;
            case "last_value" -> Rule.LAST;
            case "last_non_null_value" -> Rule.LAST_NOT_NULL;
            default -> null;
        };
    }
}
