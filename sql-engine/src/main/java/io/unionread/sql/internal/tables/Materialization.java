package io.unionread.sql.internal.tables;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What makes a view a materialised one.
 *
 * @param zone the time zone in which it is refreshed
 * @param mode the read mode in which it is refreshed; empty for that of each catalog
 * @param tables the names of the tables that it read when it was last analysed
 * @param state null until it is built
 * @param tasks its latest refreshes, the oldest first
 */
public record Materialization(
        ViewOptions options,
        String zone,
        String mode,
        List<String> tables,
        @Nullable ViewState state,
        List<RefreshTask> tasks) {
    private static final int KEPT_TASKS = 20;

    public Materialization {
        requireNonNull(options);
        requireNonNull(zone);
        requireNonNull(mode);
        tables = List.copyOf(tables);
        tasks = List.copyOf(tasks);
    }

    public Materialization withOptions(ViewOptions changed) {
        return new Materialization(changed, zone, mode, tables, state, tasks);
    }

    public Materialization withTables(List<String> read) {
        return new Materialization(options, zone, mode, read, state, tasks);
    }

    public Materialization withState(@Nullable ViewState changed) {
        return new Materialization(options, zone, mode, tables, changed, tasks);
    }

    public Materialization after(RefreshTask task) {
        List<RefreshTask> latest = Stream.concat(
                        tasks.stream().skip(Math.max(0, tasks.size() + 1 - KEPT_TASKS)), Stream.of(task))
                .toList();
        return new Materialization(options, zone, mode, tables, state, latest);
    }

    public Optional<RefreshTask> lastTask() {
        return tasks.isEmpty() ? Optional.empty() : Optional.of(tasks.get(tasks.size() - 1));
    }

    Materialization keepingFilesOf(Set<String> tableIds) {
        return state == null
                ? this
                : withState(new ViewState(
                        state.pinnedMillis(),
                        state.positions().stream()
                                .map(at -> tableIds.contains(at.id())
                                        ? at
                                        : new ViewState.Position(
                                                at.table(), at.id(), at.schemaId(), at.log(), at.lake(), null))
                                .toList(),
                        state.parts()));
    }
}
