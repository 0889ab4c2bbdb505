package io.unionread.catalog.spi;

import io.unionread.catalog.Catalog;
import io.unionread.catalog.fluss.FlussCluster;
import io.unionread.planner.TableRef;

/** What the scanner borrows from a catalog. The catalog still owns and closes it. */
public interface Connections {
    static Connections of(Catalog catalog) {
        return (Connections) catalog;
    }

    FlussCluster fluss();

    /** The {@linkplain LakeFormat#name format} of a table's lake, told without opening it. */
    String lakeFormat(TableRef table);

    /** The lake of a table, with at least the columns of this schema version. */
    LakeTable lake(TableRef table);
}
