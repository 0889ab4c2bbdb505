package io.unionread.sql.lake;

import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.junit.jupiter.api.BeforeEach;

/** An Iceberg warehouse, and Iceberg's own catalog of it. */
abstract class IcebergTestBase extends WarehouseTestBase {
    HadoopCatalog iceberg;

    @BeforeEach
    void createWarehouse() {
        iceberg = IcebergWriter.catalog(warehouse.toString());
        iceberg.createNamespace(Namespace.of("shop"));
        openCatalog(Map.of());
    }

    @Override
    Map<String, String> catalogType() {
        return Map.of("type", "iceberg", "iceberg.catalog.type", "hadoop");
    }

    /** The table {@code t}, with these keys and values as its properties. */
    IcebergWriter create(Schema schema, String... properties) {
        return IcebergWriter.create(iceberg, "shop", "t", schema, properties);
    }
}
