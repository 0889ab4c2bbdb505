package io.unionread.sandbox.hadoop;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import javax.security.sasl.Sasl;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.thrift.HadoopThriftAuthBridge;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.TTransportFactory;

/** Hive's metastore on Derby in memory. Its own launcher is not used, because that listens on every interface. */
final class Metastore {
    private static final String DERBY = "jdbc:derby:memory:metastore;create=true";

    private final TProcessor processor;

    Metastore(Path folder) throws ReflectiveOperationException, SQLException {
        // Hive makes further configurations as it goes, and each reads these.
        System.getProperties()
                .putAll(Map.of(
                        "javax.jdo.option.ConnectionURL",
                        DERBY,
                        "derby.stream.error.file",
                        folder.resolve("derby.log").toString(),
                        "datanucleus.schema.autoCreateAll",
                        "true",
                        "datanucleus.connectionPoolingType",
                        "None",
                        "hive.metastore.schema.verification",
                        "false",
                        "hive.metastore.expression.proxy",
                        NoPartitionFilters.class.getName(),
                        "hive.metastore.warehouse.dir",
                        folder.resolve("warehouse").toUri().toString()));
        HiveConf conf = new HiveConf();
        // Hive 3's further default tasks need its query engine.
        conf.set("metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        // The type of the second parameter differs between Hive 2 and 3.
        Constructor<?> handler = Stream.of(HiveMetaStore.HMSHandler.class.getConstructors())
                .filter(constructor -> constructor.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        processor =
                new ThriftHiveMetastore.Processor<>((ThriftHiveMetastore.Iface) handler.newInstance("sandbox", conf));
        // Generated tables, unlike those of Hive's scripts, would not let two catalogs each have a database "default".
        try (Connection derby = DriverManager.getConnection(DERBY)) {
            derby.createStatement().execute("DROP INDEX UNIQUE_DATABASE");
        }
    }

    String listen() throws TTransportException {
        return listen(new TTransportFactory(), processor);
    }

    String listen(Realm realm) throws IOException, InterruptedException, TTransportException {
        // Given the keytab itself, it would take the place of HDFS as the user of the process.
        PrivilegedExceptionAction<HadoopThriftAuthBridge.Server> asCurrentUser = HadoopThriftAuthBridge.Server::new;
        HadoopThriftAuthBridge.Server sasl = UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                        Realm.HIVE, realm.keytab())
                .doAs(asCurrentUser);
        return listen(sasl.createTransportFactory(Map.of(Sasl.QOP, "auth-conf")), sasl.wrapProcessor(processor));
    }

    private static String listen(TTransportFactory transport, TProcessor calls) throws TTransportException {
        TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
        TThreadPoolServer server = new TThreadPoolServer(
                new TThreadPoolServer.Args(socket).transportFactory(transport).processor(calls));
        new Thread(server::serve).start();
        return "thrift://localhost:" + socket.getServerSocket().getLocalPort();
    }
}
