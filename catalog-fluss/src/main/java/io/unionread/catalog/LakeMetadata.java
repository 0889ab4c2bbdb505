package io.unionread.catalog;

import io.unionread.planner.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the lake's own system tables. Values are {@linkplain io.unionread.planner.Domain typed} as in filters. An ARRAY or a ROW is a List, and a MAP a Map. */
public record LakeMetadata(List<Column> columns, List<List<@Nullable Object>> rows) {

    public LakeMetadata {
        columns = List.copyOf(columns);
        rows = List.copyOf(rows);
    }
}
