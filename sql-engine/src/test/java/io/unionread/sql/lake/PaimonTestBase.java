package io.unionread.sql.lake;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** A Paimon warehouse, and a writer of it. */
abstract class PaimonTestBase extends WarehouseTestBase {
    PaimonWriter paimon;

    @BeforeEach
    void createWarehouse() throws Exception {
        paimon = new PaimonWriter(warehouse, "shop");
        paimon.catalog.createDatabase("shop", false);
        openCatalog(Map.of());
    }

    @Override
    Map<String, String> catalogType() {
        return Map.of("type", "paimon", "paimon.catalog.type", "filesystem");
    }
}
