package io.unionread.sql.internal.changes;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.unionread.planner.spi.ChangesUnknown;
import io.unionread.sql.internal.catalog.InternalCatalog;
import io.unionread.sql.internal.execution.ParquetFiles;
import io.unionread.sql.internal.plan.Relation;
import io.unionread.sql.internal.plan.Relation.Join;
import io.unionread.sql.internal.plan.Relation.Limit;
import io.unionread.sql.internal.plan.Scan;
import io.unionread.sql.internal.plan.Symbol;
import io.unionread.sql.internal.tables.StoredTable;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import io.unionread.sql.internal.tables.TableStore;
import io.unionread.sql.internal.tables.ViewState;
import io.unionread.sql.internal.tables.ViewState.Position;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An internal table. The files of its earlier state are kept for as long as a position names them. */
record InternalSource(ParquetFiles source, StoredTable table, TableStore store, PlanBuilder plans)
        implements PinnedSource {
    @Override
    public Position position(@Nullable Position earlier) {
        return new Position(
                source.name(),
                table.id(),
                0,
                null,
                null,
                new ViewState.FilePosition(table.changedRows(), table.files()));
    }

    @Override
    public Changes since(Position earlier) {
        ViewState.FilePosition then = earlier.internal();
        if (then == null) {
            throw new ChangesUnknown("it has been dropped");
        }
        List<DataFile> added = notIn(then.files(), table.files());
        List<DataFile> removed = notIn(table.files(), then.files());
        long count = added.isEmpty() && removed.isEmpty() ? 0 : Math.max(1, table.changedRows() - then.changedRows());
        List<Integer> key = InternalCatalog.uniqueKey(table);
        return new Changes(count, "rows", scan -> {
            if (key == null) {
                return Changes.sides(plans, read(scan, added, null), read(scan, removed, null));
            }
            // Only a key that lies in a file which came or went can have another row.
            Map<Symbol, Integer> columns = new LinkedHashMap<>(scan.columns());
            List<Symbol> keySymbols = key.stream()
                    .map(i -> plans.symbol(
                            source.columns().get(i).name(),
                            source.columns().get(i).type()))
                    .toList();
            Streams.forEachPair(keySymbols.stream(), key.stream(), columns::put);
            Scan keyed = scan.of(source, columns);
            Relation touched = requireNonNull(
                    read(keyed, Stream.concat(added.stream(), removed.stream()).toList(), null));
            Function<List<DataFile>, @Nullable Relation> ofTouched = files -> files.isEmpty()
                    ? null
                    : Limit.fence(
                            plans.byKey(Join.Kind.SEMI, requireNonNull(read(keyed, files, key)), touched, keySymbols));
            return Changes.sides(plans, ofTouched.apply(table.files()), ofTouched.apply(then.files()));
        });
    }

    private static List<DataFile> notIn(List<DataFile> others, List<DataFile> files) {
        return List.copyOf(Sets.difference(new LinkedHashSet<>(files), Set.copyOf(others)));
    }

    private @Nullable Relation read(Scan scan, List<DataFile> files, @Nullable List<Integer> key) {
        return files.isEmpty()
                ? null
                : scan.of(
                        InternalCatalog.source(source.name(), "", store, source.columns(), files, key), scan.columns());
    }
}
