package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.planner.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One kind of Iceberg catalog: it knows the tables, and the present metadata of each. It connects on first use. */
interface TableDirectory extends Closeable {
    /** The option that says where it is. */
    String locationKey();

    default LakeFailures failures(WarehouseSettings settings) {
        return new LakeFailures(settings, locationKey());
    }

    List<String> databases() throws IOException;

    List<String> tables(String database) throws IOException;

    /** @param earlier what an earlier call gave, which is returned again if it is still the latest */
    Optional<TableState> load(TableName name, @Nullable TableState earlier) throws IOException;

    @Override
    default void close() throws IOException {}
}
