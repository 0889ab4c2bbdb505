package io.unionread.trino.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.sandbox.fixture.HadoopProcess;
import io.unionread.sandbox.fixture.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Trino 483, and so Java 25, on an HDFS that demands Kerberos and encryption. */
@Tag("long")
@EnabledIfEnvironmentVariable(named = "JAVA25_HOME", matches = ".+", disabledReason = TrinoProcess.NEEDS_JDK_25)
class SecuredHdfsTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @Test
    void eachCatalogReadsAsItsOwnPrincipal(@TempDir Path folder) throws Exception {
        ModelledTable table = new ModelledTable(db, "orders");
        Path lake = Path.of(db.sandbox().warehouse(), db.name() + ".db");
        try (HadoopProcess hadoop = HadoopProcess.startWithCopy(folder, lake, "alice", "kerberos", "hdfs");
                TrinoProcess trino = TrinoProcess.withWorkerProcesses(
                        "kerberos",
                        "483",
                        db.bootstrap(),
                        1,
                        "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf"))) {
            for (String user : List.of("alice", "bob")) {
                trino.createCatalog(
                        user,
                        Map.of(
                                "fluss.bootstrap.servers",
                                db.bootstrap(),
                                "fluss.union_read.mode",
                                "required",
                                "fluss.lake.paimon.warehouse",
                                hadoop.address("hdfs") + "/user/alice",
                                "hadoop.security.authentication",
                                "kerberos",
                                "hadoop.kerberos.principal",
                                user + "@EXAMPLE.COM",
                                "hadoop.kerberos.keytab",
                                folder.resolve(user + ".keytab").toString()));
            }

            assertThat(trino.rows(table.selectFrom("alice")).stream().sorted().toList())
                    .isEqualTo(table.rows());
            assertThatThrownBy(() -> trino.rows(table.selectFrom("bob")))
                    .hasMessageContainingAll("Permission denied: user=bob", "hadoop.kerberos.principal");
        }
    }
}
