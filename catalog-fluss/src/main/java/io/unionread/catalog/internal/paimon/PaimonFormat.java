package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.CatalogFactory;
import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.internal.WarehouseCatalog;
import io.unionread.catalog.spi.LakeFormat;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;

/** The service behind Paimon lakes, and behind {@code 'type'='paimon'}. */
public final class PaimonFormat implements LakeFormat, CatalogFactory {
    @Override
    public String name() {
        return "paimon";
    }

    @Override
    public String type() {
        return name();
    }

    @Override
    public Warehouse open(WarehouseSettings settings) {
        return new PaimonWarehouse(settings);
    }

    @Override
    public Catalog open(CatalogProperties properties) {
        return new WarehouseCatalog(properties, PaimonWarehouse.ofPaimonCatalog(properties));
    }
}
