package io.unionread.sql.lake;

import static io.unionread.sql.lake.PaimonWriter.deletion;
import static io.unionread.sql.lake.PaimonWriter.keyed;
import static io.unionread.sql.lake.PaimonWriter.row;
import static io.unionread.sql.lake.PaimonWriter.write;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.unionread.sandbox.SandboxBuilder;
import io.unionread.sandbox.fixture.HadoopProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.table.FileStoreTable;

/**
 * A KDC, HDFS and a Hive metastore in a child JVM. The users alice and bob each have a Paimon warehouse on HDFS that no
 * other may read, whose table {@code db.t} has one row with the user's name.
 */
final class HadoopServices implements AutoCloseable {
    private static final Path BUILD = Path.of(System.getProperty("unionread.checkout"), "sandbox/hadoop/target");

    private static HadoopServices shared;

    private final Path folder = Files.createTempDirectory("unionread-hadoop");

    private final HadoopProcess process;

    private HadoopServices(List<String> jarFolders, String... services) throws Exception {
        for (String user : List.of("alice", "bob")) {
            FileStoreTable table =
                    new PaimonWriter(folder.resolve("user/" + user + "/lake"), "db").create("t", keyed());
            write(table, row(1, "old", 1), row(2, "gone", 2));
            write(table, row(1, user, 3), deletion(2));
        }
        process = new HadoopProcess(folder, jarFolders, services);
    }

    /** All services with Kerberos, and a second address of the metastore, Hive 2.3, without it. It stays up. */
    static synchronized HadoopServices shared() throws Exception {
        if (shared == null) {
            shared = new HadoopServices(List.of("lib"), "kerberos", "hdfs", "metastore");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
            System.setProperty("java.security.krb5.conf", shared.krb5().toString());
        }
        return shared;
    }

    static HadoopServices hive3() throws Exception {
        return new HadoopServices(List.of("hive3", "lib"), "metastore");
    }

    static HadoopServices hdfsWithoutKerberos() throws Exception {
        return new HadoopServices(List.of("lib"), "hdfs");
    }

    /** Gives a sandbox the libraries with which a lake format's own catalog calls a metastore. */
    static SandboxBuilder withHiveClient(SandboxBuilder sandbox) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(
                BUILD.resolve("lib"),
                "{hive-*,iceberg-*,jackson-*,libthrift-*,libfb303-*,commons-lang*,guava-*,failureaccess-*,javax.jdo-*}")) {
            jars.forEach(sandbox::addToClassPath);
        }
        return sandbox;
    }

    String metastore() {
        return process.address("metastore");
    }

    String securedMetastore() {
        return process.address("secured-metastore");
    }

    String warehouseOf(String user) {
        return process.address("hdfs") + "/user/" + user + "/lake";
    }

    String keytabOf(String user) {
        return folder.resolve(user + ".keytab").toString();
    }

    Path krb5() {
        return folder.resolve("krb5.conf");
    }

    @Override
    public void close() {
        process.close();
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
