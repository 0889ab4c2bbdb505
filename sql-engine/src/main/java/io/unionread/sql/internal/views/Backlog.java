package io.unionread.sql.internal.views;

import io.unionread.sql.internal.changes.Changes;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What has happened to a view's tables since its state was stored.
 *
 * @param changes by the name of each table that has changed
 */
public record Backlog(Map<String, Changes> changes) {
    public long count() {
        return changes.values().stream().mapToLong(Changes::count).sum();
    }

    @Override
    public String toString() {
        return changes.isEmpty()
                ? "no changes"
                : changes.entrySet().stream()
                        .map(table -> "%d %s of %s"
                                .formatted(
                                        table.getValue().count(),
                                        table.getValue().unit(),
                                        table.getKey()))
                        .collect(Collectors.joining(", "));
    }
}
