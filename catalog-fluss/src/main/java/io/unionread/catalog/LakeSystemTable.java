package io.unionread.catalog;

import io.unionread.planner.TableName;
import io.unionread.planner.TableView;
import java.util.Locale;
import java.util.Optional;

/** The name of one of a lake's system tables: {@code t$lake$snapshots}, or {@code t$snapshots} in a lake catalog. */
public record LakeSystemTable(TableName table, String kind) {
    private static final String LAKE = TableView.LAKE.suffix() + "$";

    /** Empty if the name is that of a table or of one of its {@linkplain TableView views}. */
    public static Optional<LakeSystemTable> named(Catalog catalog, TableName name) {
        String base = TableView.baseName(name.table());
        String suffix = name.table().substring(base.length()).toLowerCase(Locale.ROOT);
        TableName table = new TableName(name.database(), base);
        if (suffix.startsWith(LAKE)) {
            return Optional.of(new LakeSystemTable(table, suffix.substring(LAKE.length())));
        }
        boolean bare = !catalog.properties().type().equals("fluss")
                && !suffix.isEmpty()
                && !suffix.equals(TableView.LAKE.suffix());
        return bare ? Optional.of(new LakeSystemTable(table, suffix.substring(1))) : Optional.empty();
    }

    public LakeMetadata read(Catalog catalog) {
        return catalog.lakeMetadata(catalog.table(table), kind);
    }

    @Override
    public String toString() {
        return table + LAKE + kind;
    }
}
