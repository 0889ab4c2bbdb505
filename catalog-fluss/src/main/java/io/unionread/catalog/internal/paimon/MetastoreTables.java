package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.hive.HiveMetastore;
import io.unionread.catalog.hive.HiveTable;
import java.util.function.Function;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.Table;

/**
 * The Paimon tables of a Hive metastore, which tells only where each lies. Paimon's own Hive catalog needs Hive's
 * libraries, creates folders, and makes calls that Hive 4 has dropped.
 */
final class MetastoreTables {
    private static final String INPUT_FORMAT = "org.apache.paimon.hive.mapred.PaimonInputFormat";

    /** Written with {@code location-in-properties}, for storage that the metastore itself cannot reach. */
    private static final String OWN_LOCATION = "paimon_location";

    /** Older versions of Paimon set no {@code table_type}. */
    static final HiveMetastore.Format FORMAT = new HiveMetastore.Format(
            "Paimon", table -> table.inputFormat().filter(INPUT_FORMAT::equals).isPresent());

    private MetastoreTables() {}

    static Table open(HiveTable entry, CatalogContext context, Function<Path, FileIO> files) {
        Path folder = new Path(
                entry.parameter(OWN_LOCATION).or(entry::location).orElseThrow(() -> entry.lost("no location")));
        Catalog ofOneTable = new FileSystemCatalog(files.apply(folder), folder, context) {
            @Override
            public Path getTableLocation(Identifier any) {
                return folder;
            }
        };
        try {
            return ofOneTable.getTable(Identifier.create(entry.database(), entry.name()));
        } catch (Catalog.TableNotExistException e) {
            throw entry.lost("the location " + folder + ", where this machine finds no Paimon table");
        }
    }
}
