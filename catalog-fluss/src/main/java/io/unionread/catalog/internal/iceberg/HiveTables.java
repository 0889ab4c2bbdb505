package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.hive.HiveMetastore;
import io.unionread.catalog.hive.HiveTable;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.fs.FileIO;
import org.jspecify.annotations.Nullable;

/** Iceberg's Hive catalog: each commit puts the name of its metadata file in a parameter of the table. */
final class HiveTables implements TableDirectory {
    private static final String METADATA = "metadata_location";

    private final FileIO storage;
    private final HiveMetastore metastore;

    HiveTables(FileIO storage, WarehouseSettings settings) {
        this.storage = storage;
        this.metastore = new HiveMetastore(settings, new HiveMetastore.Format("Iceberg", HiveTables::isIceberg));
    }

    private static boolean isIceberg(HiveTable table) {
        return table.parameter("table_type").filter("iceberg"::equalsIgnoreCase).isPresent();
    }

    @Override
    public String locationKey() {
        return "uri";
    }

    @Override
    public LakeFailures failures(WarehouseSettings settings) {
        return metastore.failures();
    }

    @Override
    public List<String> databases() {
        return metastore.databases();
    }

    @Override
    public List<String> tables(String database) {
        return metastore.tables(database);
    }

    @Override
    public Optional<TableState> load(TableName name, @Nullable TableState earlier) throws IOException {
        Optional<HiveTable> entry = metastore.find(name);
        if (entry.isEmpty()) {
            return Optional.empty();
        }
        String file = entry.get()
                .parameter(METADATA)
                .orElseThrow(() -> new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot read %s: its entry in the Hive metastore has no %s, so another catalog takes its commits. Read it through that one."
                                .formatted(name, METADATA)));
        try {
            return Optional.of(TableState.read(storage, file, earlier));
        } catch (FileNotFoundException e) {
            throw entry.get().lost("the metadata file " + file + ", which this machine cannot find");
        }
    }

    @Override
    public void close() {
        metastore.close();
    }
}
