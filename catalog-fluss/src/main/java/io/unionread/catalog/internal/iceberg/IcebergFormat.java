package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.CatalogFactory;
import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.internal.WarehouseCatalog;
import io.unionread.catalog.spi.LakeFormat;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;

/** The service behind Iceberg lakes, and behind {@code 'type'='iceberg'}. */
public final class IcebergFormat implements LakeFormat, CatalogFactory {
    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public String type() {
        return name();
    }

    @Override
    public Warehouse open(WarehouseSettings settings) {
        return new IcebergWarehouse(IcebergOptions.ofCluster(settings));
    }

    @Override
    public Catalog open(CatalogProperties properties) {
        return new WarehouseCatalog(properties, new IcebergWarehouse(IcebergOptions.ofCatalog(properties)));
    }
}
