package io.unionread.catalog.internal.paimon;

import com.google.common.hash.Hashing;
import io.unionread.catalog.fileio.DecoderTypes;
import io.unionread.planner.Partition;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Describes a Paimon table that has no Fluss table to describe it. */
final class PlainTables {
    private PlainTables() {}

    static TableDef definition(TableName name, FileStoreTable table) {
        TableSchema schema = table.schema();
        // Paimon's uuid tells a table from an earlier one of its name.
        long id = Hashing.farmHashFingerprint64()
                .hashString(table.location() + " " + table.uuid(), StandardCharsets.UTF_8)
                .asLong();
        return new TableDef(
                new TableRef(name, id & Long.MAX_VALUE, (int) schema.id()),
                DecoderTypes.columns(schema.logicalRowType()),
                schema.primaryKeys(),
                schema.partitionKeys(),
                schema.numBuckets() > 0 ? schema.bucketKeys() : List.of(),
                bucketCount(table),
                "paimon",
                Objects.toString(schema.comment(), ""));
    }

    /** The partitions that hold files, sorted by name and numbered in that order. */
    static List<Partition> partitions(FileStoreTable table) {
        RowType type = table.schema().logicalPartitionType();
        Map<String, List<@Nullable Object>> byName = new TreeMap<>();
        for (BinaryRow row : table.newSnapshotReader().partitions()) {
            List<@Nullable Object> values = PaimonValues.read(row, type);
            byName.put(Partition.nameOf(type.getFieldNames(), values), values);
        }
        return Partition.numbered(byName, bucketCount(table));
    }

    private static int bucketCount(FileStoreTable table) {
        return Math.max(1, table.schema().numBuckets());
    }
}
