package io.unionread.catalog;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.ServiceLoader;

/** Opens the catalogs of one type. {@link Catalog#open} finds the factories as services, and so names none of them. */
public interface CatalogFactory {
    /** By type. */
    static Map<String, CatalogFactory> all() {
        return Maps.uniqueIndex(
                ServiceLoader.load(CatalogFactory.class, CatalogFactory.class.getClassLoader()), CatalogFactory::type);
    }

    /** As in {@link CatalogProperties#type}. */
    String type();

    Catalog open(CatalogProperties properties);
}
