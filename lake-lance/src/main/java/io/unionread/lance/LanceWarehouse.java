package io.unionread.lance;

import com.google.common.base.CharMatcher;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.Store;
import io.unionread.catalog.storage.Stores;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A folder with a dataset {@code DATABASE/TABLE.lance} for each table. */
final class LanceWarehouse implements Warehouse {
    private static final String LOCATION = "warehouse";

    private final WarehouseSettings settings;
    private final Stores stores = new Stores();

    LanceWarehouse(WarehouseSettings settings) {
        this.settings = settings;
    }

    static UnionReadException onlyUnderFluss() {
        return new UnionReadException(
                ErrorKind.UNSUPPORTED, "A Lance lake has no catalog of its own. Read it through a Fluss catalog.");
    }

    @Override
    public List<String> databases() {
        throw onlyUnderFluss();
    }

    @Override
    public List<String> tables(String database) {
        throw onlyUnderFluss();
    }

    @Override
    public Optional<LakeTable> find(TableName name, boolean tiered) {
        String root = settings.options().getOrDefault(LOCATION, "").replaceFirst("^file:/+", "/");
        boolean local = root.startsWith("/");
        if (!local && !root.matches("s3://[^/].*")) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("Cannot read the Lance lake at %s: only an absolute local path and s3:// are supported. Set the"
                                    + " catalog property '%s' to one, or use mode 'disabled' for what Fluss holds.")
                            .formatted(failures().location(), settings.propertyPrefix() + LOCATION));
        }
        String uri =
                "%s/%s/%s.lance".formatted(CharMatcher.is('/').trimTrailingFrom(root), name.database(), name.table());
        Store store = null;
        Map<String, String> storageOptions = Map.of();
        if (!local) {
            S3Options s3 = S3Options.of(settings);
            store = stores.of(URI.create("s3://any"), s3.storage());
            storageOptions = s3.forLance();
        }
        DatasetLocation location =
                new DatasetLocation(name, uri, new Manifests(uri + "/_versions", store), storageOptions, failures());
        return location.versions().isEmpty()
                ? Optional.empty()
                : Optional.of(new LanceTable(location, new TextCheck(settings)));
    }

    @Override
    public LakeFailures failures() {
        return new LakeFailures(settings, LOCATION);
    }

    @Override
    public void close() {
        stores.close();
    }
}
