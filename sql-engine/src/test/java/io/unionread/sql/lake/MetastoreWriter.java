package io.unionread.sql.lake;

import io.trino.hive.thrift.metastore.Catalog;
import io.trino.hive.thrift.metastore.CreateCatalogRequest;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Makes a database in a metastore, and enters tables whose files are already there. */
final class MetastoreWriter implements AutoCloseable {
    static final String PAIMON = "org.apache.paimon.hive.mapred.PaimonInputFormat";
    static final String TEXT = "org.apache.hadoop.mapred.TextInputFormat";

    private final ThriftHiveMetastore.Client client;
    private final TSocket socket;
    private final String catalog;
    private final String database;

    MetastoreWriter(String uri, String database) throws TException {
        this(uri, null, null, database);
    }

    /** In a new catalog, which only Hive 3 has. */
    MetastoreWriter(String uri, String catalog, Path catalogFolder, String database) throws TException {
        this.catalog = catalog;
        this.database = database;
        socket = new TSocket(URI.create(uri).getHost(), URI.create(uri).getPort());
        socket.open();
        client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
        if (catalog != null) {
            client.createCatalog(new CreateCatalogRequest(new Catalog()
                    .setName(catalog)
                    .setLocationUri(catalogFolder.toUri().toString())));
        }
        client.createDatabase(new Database().setName(database).setCatalogName(catalog));
    }

    MetastoreWriter paimon(String name, Object location) throws TException {
        return enter(name, PAIMON, location.toString(), Map.of());
    }

    /** Without a location, the metastore chooses one. */
    MetastoreWriter enter(String name, String inputFormat, String location, Map<String, String> parameters)
            throws TException {
        client.createTable(new Table()
                .setCatName(catalog)
                .setDbName(database)
                .setTableName(name)
                .setTableType("MANAGED_TABLE")
                .setParameters(parameters)
                .setSd(new StorageDescriptor()
                        .setCols(List.of(new FieldSchema("id", "int", null)))
                        .setSerdeInfo(new SerDeInfo())
                        .setInputFormat(inputFormat)
                        .setLocation(location)));
        return this;
    }

    void setParameter(String name, String key, String value) throws TException {
        Table table = client.getTable(database, name);
        table.putToParameters(key, value);
        client.alterTable(database, name, table);
    }

    @Override
    public void close() {
        socket.close();
    }
}
