package io.unionread.sql.lake;

import static io.unionread.sql.lake.TestEngine.awaitCached;
import static io.unionread.sql.lake.TestEngine.counter;
import static io.unionread.sql.lake.TestEngine.onBothPaths;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.ErrorKind;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.fixture.TestDatabase;
import io.unionread.sql.TestSession;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A sandbox that tiers to Hadoop's mini cluster, which has two data nodes on loopback. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HdfsStorageTest {
    private static final String ALL = "SELECT * FROM db.orders ORDER BY id";

    @TempDir
    static Path folder;

    private static MiniDFSCluster hdfs;
    private static Sandbox sandbox;
    private static TestEngine engine;
    private static String warehouse;

    @BeforeAll
    static void tierToHdfs() throws IOException {
        Configuration conf = new HdfsConfiguration();
        conf.set("dfs.namenode.rpc-bind-host", "127.0.0.1");
        conf.set("dfs.namenode.http-bind-host", "127.0.0.1");
        conf.setBoolean("dfs.namenode.redundancy.considerLoad", false);
        hdfs = new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile())
                .numDataNodes(2)
                .build();
        warehouse = "hdfs://127.0.0.1:" + hdfs.getNameNodePort() + "/lake";
        sandbox = TestDatabase.ownSandbox().warehouse(warehouse).start();
        sandbox.database("db")
                .table("orders", "id INT, v STRING")
                .primaryKey("id")
                .create()
                .upsert(1, "a")
                .upsert(2, "b")
                .upsert(3, "c")
                .tier()
                .delete(2)
                .tier()
                .upsert(1, "tail");
        engine = new TestEngine(folder.resolve("home"));
    }

    @AfterAll
    static void stop() {
        try (MiniDFSCluster last = hdfs;
                Sandbox second = sandbox;
                TestEngine first = engine) {
            engine = null;
        }
    }

    private static TestSession fluss(String... more) {
        return engine.session(Map.of("type", "fluss", "fluss.bootstrap.servers", sandbox.bootstrap()), more);
    }

    private static TestSession paimon(String... more) {
        return engine.session(Map.of("type", "paimon", "warehouse", warehouse), more)
                .run("SET enable_file_cache = false");
    }

    @Test
    void aUnionReadIsTheSameColdAndFromTheCache() throws InterruptedException {
        TestSession sql = fluss();

        assertThat(sql.rows(ALL)).containsExactly("1|tail", "3|c");
        assertThat(counter(sql, "RemoteRequestNum")).isPositive();
        awaitCached(sql, ALL);
        assertThat(onBothPaths(sql, ALL)).containsExactly("1|tail", "3|c");
        assertThat(counter(sql, "NativeLakeFileNum")).isPositive();
        assertThat(counter(sql, "RemoteRequestNum")).isZero();
    }

    @Test
    void anIcebergTableIsTheSameColdAndFromTheCache() throws InterruptedException {
        IcebergWriter t = IcebergWriter.create(
                IcebergWriter.catalog(warehouse + "-iceberg"), "db", "orders", IcebergWriter.COLUMNS);
        t.deleteAt(List.of(t.append(List.of(1, "a", 1L), List.of(2, "b", 1L), List.of(3, "c", 1L))), 0);
        t.deleteEqual(List.of("id"), List.of(2, "b", 1L));
        TestSession sql = engine.session(
                Map.of("type", "iceberg", "iceberg.catalog.type", "hadoop", "warehouse", warehouse + "-iceberg"));
        assertThat(sql.rows(ALL)).containsExactly("3|c|1");
        assertThat(counter(sql, "RemoteRequestNum")).isPositive();
        awaitCached(sql, ALL);
        assertThat(onBothPaths(sql, ALL)).containsExactly("3|c|1");
        assertThat(counter(sql, "NativeLakeFileNum")).isOne();
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void aReplicaThatNeverAnswersIsLeftForTheOther() throws Exception {
        Path local = folder.resolve("twice");
        PaimonWriter.write(
                new PaimonWriter(local, "db").create("t", PaimonWriter.columns()), PaimonWriter.row(1, "a", 2));
        FileSystem files = hdfs.getFileSystem();
        org.apache.hadoop.fs.Path copy = new org.apache.hadoop.fs.Path("/lake/twice.db");
        files.copyFromLocalFile(
                new org.apache.hadoop.fs.Path(local.resolve("db.db").toUri()), copy);
        for (RemoteIterator<LocatedFileStatus> all = files.listFiles(copy, true); all.hasNext(); ) {
            FileStatus file = all.next();
            while (files.getFileBlockLocations(file.getPath(), 0, 1)[0].getNames().length < 2) {
                Thread.sleep(20);
            }
        }
        InetSocketAddress address = hdfs.getDataNodes().get(0).getXferAddress();
        hdfs.stopDataNode(0);
        try (ServerSocket silent = new ServerSocket(address.getPort(), 100, address.getAddress())) {
            // The NameNode still lists it, and offers it first for about half of the files.
            TestSession sql =
                    paimon("storage.timeout", "1s", "storage.retries", "6", "ipc.client.rpc-timeout.ms", "60000");
            assertThat(sql.rows("SELECT * FROM twice.t")).containsExactly("1|a|2");
        }
    }

    @Test
    void aNameNodeThatNeverAnswersIsGivenUpOn() throws IOException {
        try (ServerSocket silent =
                new ServerSocket(0, 10, hdfs.getNameNode().getNameNodeAddress().getAddress())) {
            paimon("warehouse", "hdfs://127.0.0.1:" + silent.getLocalPort() + "/lake", "storage.timeout", "200ms")
                    .assertFails(ALL, ErrorKind.UNAVAILABLE, "raise storage.timeout");
        }
    }

    @Test
    void eachCatalogReadsAsItsOwnUser() throws IOException {
        hdfs.getFileSystem().setPermission(new org.apache.hadoop.fs.Path("/lake"), new FsPermission("700"));

        paimon("hadoop.username", "stranger").assertFails(ALL, ErrorKind.ACCESS_DENIED, "hadoop.username");
        assertThat(paimon().row("SELECT COUNT(*) FROM db.orders")).isEqualTo("2");
    }
}
