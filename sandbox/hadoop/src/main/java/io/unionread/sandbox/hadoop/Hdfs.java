package io.unionread.sandbox.hadoop;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Hadoop's mini cluster. Each local folder {@code user/NAME} is copied to {@code /user/NAME}, for that user alone. */
final class Hdfs {
    private Hdfs() {}

    static String start(java.nio.file.Path folder, Optional<Realm> realm) throws IOException {
        Configuration conf = realm.map(Hdfs::secured).orElseGet(HdfsConfiguration::new);
        conf.set("dfs.namenode.rpc-bind-host", "127.0.0.1");
        conf.set("dfs.namenode.http-bind-host", "127.0.0.1");
        MiniDFSCluster cluster =
                new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile()).build();
        FileSystem files = cluster.getFileSystem();
        for (File local :
                Optional.ofNullable(folder.resolve("user").toFile().listFiles()).orElse(new File[0])) {
            Path home = new Path("/user", local.getName());
            files.copyFromLocalFile(new Path(local.toURI()), home);
            files.setOwner(home, local.getName(), null);
            files.setPermission(home, new FsPermission("700"));
        }
        return "hdfs://localhost:" + cluster.getNameNodePort();
    }

    private static Configuration secured(Realm realm) {
        Configuration conf = new HdfsConfiguration();
        for (String server : List.of("namenode", "datanode")) {
            conf.set("dfs." + server + ".kerberos.principal", Realm.HDFS);
            conf.set("dfs." + server + ".keytab.file", realm.keytab());
        }
        conf.set("dfs.web.authentication.kerberos.principal", Realm.WEB);
        conf.setBoolean("dfs.block.access.token.enable", true);
        // This spares the web pages a certificate. Data still needs SASL.
        conf.setBoolean("ignore.secure.ports.for.testing", true);
        return conf;
    }
}
