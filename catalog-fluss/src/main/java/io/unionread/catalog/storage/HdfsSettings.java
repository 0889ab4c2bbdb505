package io.unionread.catalog.storage;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.net.StandardSocketFactory;

/** Turns a catalog's options, and the site files that they name, into the configuration of an HDFS client. */
final class HdfsSettings {
    private static final String HADOOP = "hadoop.";
    private static final String NAME_NODE = "dfs.namenode.kerberos.principal";

    /** Hadoop shares an RPC client, with the settings of its first user, among all whose socket factories are equal. */
    static final class UnsharedSockets extends StandardSocketFactory {
        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    private HdfsSettings() {}

    static Configuration of(StorageOptions options) {
        Configuration conf = new HdfsConfiguration();
        conf.setClassLoader(HdfsSettings.class.getClassLoader());
        options.get("hadoop-conf-dir")
                .or(() -> Optional.ofNullable(System.getenv("HADOOP_CONF_DIR")))
                .ifPresent(folder -> {
                    conf.addResource(new Path(folder, "core-site.xml"));
                    conf.addResource(new Path(folder, "hdfs-site.xml"));
                });
        limitWaits(conf, options);
        options.values().forEach((key, value) -> {
            if (!key.startsWith("s3.")) {
                // Doris passes a key on as it is, and Paimon without the prefix.
                conf.set(key, value);
                conf.set(key.startsWith(HADOOP) ? key.substring(HADOOP.length()) : key, value);
            }
        });
        setDefault(conf, "hadoop.rpc.socket.factory.class.default", UnsharedSockets.class.getName());
        if (usesKerberos(conf)) {
            // The cluster then chooses the protection. A client that offers none of its choices is dropped.
            setDefault(conf, "hadoop.rpc.protection", "privacy,integrity,authentication");
            setDefault(conf, "dfs.data.transfer.protection", "privacy,integrity,authentication");
            if (conf.get(NAME_NODE) == null) {
                setDefault(conf, NAME_NODE + ".pattern", "*");
            }
        } else {
            // Another catalog may turn on Hadoop's security, which holds for the whole process.
            conf.setBoolean("ipc.client.fallback-to-simple-auth-allowed", true);
        }
        return conf;
    }

    static boolean usesKerberos(Configuration conf) {
        return conf.getTrimmed(StorageOptions.AUTHENTICATION, "").equalsIgnoreCase("kerberos");
    }

    /** Hadoop's own defaults wait a minute for each replica, and a quarter of an hour for the NameNode. */
    private static void limitWaits(Configuration conf, StorageOptions options) {
        for (String key :
                List.of("dfs.client.socket-timeout", "ipc.client.connect.timeout", "ipc.client.rpc-timeout.ms")) {
            conf.setLong(key, options.timeout().toMillis());
        }
        for (String key : List.of(
                "dfs.client.max.block.acquire.failures",
                "ipc.client.connect.max.retries",
                "ipc.client.connect.max.retries.on.timeouts",
                "ipc.client.connect.max.retries.on.sasl")) {
            conf.setInt(key, options.retries());
        }
        conf.setInt("dfs.client.failover.max.attempts", 2 * (options.retries() + 1));
        conf.setInt("dfs.client.retry.window.base", 200);
        conf.setInt("ipc.client.connect.retry.interval", 200);
    }

    /** Takes the place of Hadoop's default, and not of what the user gave. */
    private static void setDefault(Configuration conf, String key, String value) {
        String[] sources = conf.getPropertySources(key);
        if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            conf.set(key, value);
        }
    }
}
