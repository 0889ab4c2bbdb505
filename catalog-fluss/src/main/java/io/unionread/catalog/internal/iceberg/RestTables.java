package io.unionread.catalog.internal.iceberg;

import io.unionread.catalog.fileio.StoreFileIO;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.catalog.storage.Stores;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's REST catalog, through its own client. The files are read with any keys that the server hands out. */
final class RestTables implements TableDirectory {
    private final WarehouseSettings settings;
    private final Stores stores;
    private final boolean nested;
    private final Map<String, String> options;
    private final SessionContext session = SessionContext.createEmpty();
    private @Nullable RESTSessionCatalog catalog;

    /** Stands where the client wants a file system, to learn what the server says of a table's storage. */
    private static final class Grant implements FileIO, SupportsStorageCredentials {
        private static final long serialVersionUID = 1L;

        private final Map<String, String> properties;
        private List<StorageCredential> credentials = List.of();

        Grant(Map<String, String> properties) {
            this.properties = properties;
        }

        /** The server's settings for a location: the table's, and then the keys of the longest prefix. */
        Map<String, String> forLocation(String location) {
            Map<String, String> all = new HashMap<>(properties);
            credentials.stream()
                    .filter(keys -> (location + "/").startsWith(keys.prefix()))
                    .max(Comparator.comparingInt(keys -> keys.prefix().length()))
                    .ifPresent(keys -> all.putAll(keys.config()));
            return all;
        }

        @Override
        public void setCredentials(List<StorageCredential> granted) {
            credentials = granted;
        }

        @Override
        public List<StorageCredential> credentials() {
            return credentials;
        }

        @Override
        public InputFile newInputFile(String path) {
            throw new UnsupportedOperationException(path);
        }

        @Override
        public OutputFile newOutputFile(String path) {
            throw new UnsupportedOperationException(path);
        }

        @Override
        public void deleteFile(String path) {
            throw new UnsupportedOperationException(path);
        }
    }

    RestTables(WarehouseSettings settings, Stores stores) {
        this.settings = settings;
        this.stores = stores;
        this.nested = settings.isOn("nested-namespace-enabled");
        // The client never sees our own storage settings, so whichever it returns are the server's.
        this.options = new StorageOptions(Map.of()).replaceIn(settings.options());
        String timeout = Long.toString(settings.catalog().timeout().toMillis());
        options.putIfAbsent("rest.client.connection-timeout-ms", timeout);
        options.putIfAbsent("rest.client.socket-timeout-ms", timeout);
        options.putIfAbsent("rest.client.max-retries", "1");
        options.put("rest-metrics-reporting-enabled", "false");
        options.put("snapshot-loading-mode", "all");
        if (settings.isOn("vended-credentials-enabled")) {
            options.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
        }
        if (settings.isOn("sigv4-enabled") || settings.isOn("rest.sigv4-enabled")) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "Signing requests to a REST catalog with SigV4 is not supported. Use a token or an OAuth2 credential.");
        }
    }

    @Override
    public String locationKey() {
        return "uri";
    }

    private synchronized RESTSessionCatalog catalog() throws IOException {
        if (catalog == null) {
            RESTSessionCatalog opened = new RESTSessionCatalog(
                    config -> HTTPClient.builder(config)
                            .uri(config.get("uri"))
                            .withHeaders(RESTUtil.configHeaders(config))
                            .build(),
                    (context, properties) -> new Grant(properties));
            try {
                opened.initialize("unionread", options);
            } catch (RuntimeException e) {
                opened.close();
                throw e;
            }
            catalog = opened;
        }
        return catalog;
    }

    @Override
    public List<String> databases() throws IOException {
        List<Namespace> all = new ArrayList<>(catalog().listNamespaces(session, Namespace.empty()));
        for (int i = 0; nested && i < all.size(); i++) {
            Namespace parent = all.get(i);
            catalog().listNamespaces(session, parent).stream()
                    .filter(child -> child.length() > parent.length())
                    .forEach(all::add);
        }
        return all.stream().map(Namespace::toString).distinct().toList();
    }

    private Namespace namespace(String database) {
        return nested ? Namespace.of(database.split("\\.", -1)) : Namespace.of(database);
    }

    @Override
    public List<String> tables(String database) throws IOException {
        return catalog().listTables(session, namespace(database)).stream()
                .map(TableIdentifier::name)
                .toList();
    }

    @Override
    public Optional<TableState> load(TableName name, @Nullable TableState earlier) throws IOException {
        if (name.database().isEmpty() || name.table().isEmpty()) {
            return Optional.empty();
        }
        Table table;
        try {
            // The client would take a missing db.files for a system table of a table named db.
            if (MetadataTableType.from(name.table()) != null
                    && !tables(name.database()).contains(name.table())) {
                return Optional.empty();
            }
            table = catalog().loadTable(session, TableIdentifier.of(namespace(name.database()), name.table()));
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
        BaseTable stored = (BaseTable) table;
        TableMetadata metadata = stored.operations().current();
        StorageOptions granted = StorageOptions.of(((Grant) stored.io()).forLocation(metadata.location()));
        // A server often names an endpoint that only it can reach, so what the user gave comes last.
        return Optional.of(
                TableState.of(metadata, new StoreFileIO(stores, granted.overriddenBy(settings.storage())), 0));
    }

    @Override
    public synchronized void close() throws IOException {
        if (catalog != null) {
            catalog.close();
        }
    }
}
