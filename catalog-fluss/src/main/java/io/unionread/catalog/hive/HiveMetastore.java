package io.unionread.catalog.hive;

import com.google.common.collect.Lists;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A read-only, thread-safe client of a Hive metastore. It makes only calls that Hive 2.3, 3 and 4 all have, and connects
 * on first use.
 */
public final class HiveMetastore implements AutoCloseable {
    /** Doris's and Hive's name for the addresses. Paimon and Iceberg call them {@code uri}. */
    private static final String URIS = "hive.metastore.uris";

    private static final String URI = "uri";
    private static final int TABLES_PER_CALL = 100;

    /** A lake format, and how its tables are told from the others. */
    public record Format(String name, Predicate<HiveTable> marks) {}

    private final Format format;

    /** A metastore lowers the case of names. Fluss keeps it, and other catalogs want the exact name. */
    private final boolean underFluss;

    private final Optional<String> catalog;
    private final MetastoreServers servers;
    private final LakeFailures failures;

    /** Shows the tables of one format. Fails at once on settings that cannot work. */
    public HiveMetastore(WarehouseSettings lake, Format format) {
        String prefix = lake.propertyPrefix();
        this.underFluss = !prefix.isEmpty();
        String key = underFluss ? URI : URIS;
        // The catalog's own addresses, under either name, come before the cluster's.
        String uris = Optional.ofNullable(lake.catalog().withPrefix(prefix).get(URI))
                .filter(own -> !own.isBlank())
                .or(() -> lake.storage().get(URIS))
                .orElseGet(() -> lake.options().getOrDefault(URI, ""));
        MetastoreSettings settings = MetastoreSettings.of(uris, prefix + key, lake.storage());
        this.format = format;
        this.catalog = settings.catalog();
        this.servers = new MetastoreServers(settings, prefix + key);
        this.failures =
                new LakeFailures(new WarehouseSettings(Map.of(key, uris), lake.storage(), prefix, lake.catalog()), key);
    }

    public LakeFailures failures() {
        return failures;
    }

    public List<String> databases() {
        return servers.call("list the databases", client -> client.getDatabases(inCatalog("*"))).stream()
                .sorted()
                .toList();
    }

    public List<String> tables(String database) {
        String action = "list the tables of " + database;
        // A filter on parameters would save calls, but fails where the metastore's database keeps them as large
        // objects.
        List<String> names = servers.call(action, client -> client.getAllTables(inCatalog(database)));
        return Lists.partition(names, TABLES_PER_CALL).stream()
                .map(some -> new GetTablesRequest(database)
                        .setTblNames(some)
                        .setCatName(catalog.orElse(null))
                        .setCapabilities(capabilities()))
                .flatMap(request ->
                        servers.call(action, client -> client.getTableObjectsByNameReq(request)).getTables().stream())
                .map(HiveTable::of)
                .filter(format.marks())
                .map(HiveTable::name)
                .sorted()
                .toList();
    }

    /** Refuses a table of another format. */
    public Optional<HiveTable> find(TableName name) {
        Optional<HiveTable> found =
                lookUp(name).filter(table -> underFluss || name.equals(new TableName(table.database(), table.name())));
        if (found.isPresent() && !format.marks().test(found.get())) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot read %s: the Hive metastore has it, but not as a table of %s. Use a catalog of the table's own format."
                            .formatted(name, format.name()));
        }
        return found;
    }

    private Optional<HiveTable> lookUp(TableName name) {
        GetTableRequest request = new GetTableRequest(name.database(), name.table())
                .setCatName(catalog.orElse(null))
                .setCapabilities(capabilities());
        return servers.call("look up " + name, client -> {
            try {
                Table table = client.getTableReq(request).getTable();
                if (catalog.isPresent() && !table.isSetCatName()) {
                    throw new UnionReadException(
                            ErrorKind.UNSUPPORTED,
                            "Cannot read %s: the metastore is older than Hive 3, and has no catalog '%s'. Remove the property metastore.catalog.default."
                                    .formatted(name, catalog.get()));
                }
                return Optional.of(HiveTable.of(table));
            } catch (NoSuchObjectException e) {
                return Optional.empty();
            }
        });
    }

    /** Without this, one transactional table of Hive's own fails the whole call. */
    private static ClientCapabilities capabilities() {
        return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
    }

    /** How calls that are older than Hive's catalogs name one. */
    private String inCatalog(String database) {
        return catalog.map(name -> "@" + name + "#").orElse("") + database;
    }

    @Override
    public void close() {
        servers.close();
    }
}
