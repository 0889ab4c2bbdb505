package io.unionread.catalog.spi;

import io.unionread.catalog.CatalogProperties;
import io.unionread.catalog.storage.StorageOptions;
import java.util.Map;

/**
 * How to reach a lake.
 *
 * @param options the format's own, which may hold secrets
 * @param storage takes the place of any storage settings among the options
 * @param propertyPrefix what a user writes before an option in the catalog's properties
 */
public record WarehouseSettings(
        Map<String, String> options, StorageOptions storage, String propertyPrefix, CatalogProperties catalog) {
    public boolean isOn(String option) {
        return CatalogProperties.flag(propertyPrefix + option, options.getOrDefault(option, "false"));
    }

    /** Only the keys, since values may be secret. */
    @Override
    public String toString() {
        return options.keySet().toString();
    }
}
