package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.LakeMetadata;
import io.unionread.catalog.fileio.DecoderTypes;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import io.unionread.planner.DataType.Kind;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.system.SystemTableLoader;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Reads Paimon's system tables whole. Paimon gives their times on the JVM's wall clock; here they become instants, so
 * that a session shows them in the zone in which {@code FOR TIME AS OF} reads them.
 */
final class SystemTables {
    static final List<String> KINDS = List.of(
            "snapshots",
            "files",
            "partitions",
            "schemas",
            "tags",
            "branches",
            "options",
            "manifests",
            "buckets",
            "consumers");

    private SystemTables() {}

    static LakeMetadata read(FileStoreTable table, String kind) throws IOException {
        Table system = SystemTableLoader.load(kind, table);
        RowType type = system.rowType();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        ReadBuilder builder = system.newReadBuilder();
        builder.newRead().createReader(builder.newScan().plan()).forEachRemaining(row -> rows.add(values(row, type)));
        return new LakeMetadata(
                DecoderTypes.columns(type).stream().map(SystemTables::zoned).toList(), rows);
    }

    private static Column zoned(Column column) {
        return column.type().kind() == Kind.TIMESTAMP
                ? Column.of(
                        column.name(),
                        DataType.of(Kind.TIMESTAMP_LTZ, column.type().precision()))
                : column;
    }

    private static List<@Nullable Object> values(InternalRow row, RowType type) {
        List<@Nullable Object> values = PaimonValues.read(row, type);
        values.replaceAll(v -> v instanceof LocalDateTime time
                ? time.atZone(ZoneId.systemDefault()).toInstant()
                : v);
        return values;
    }
}
