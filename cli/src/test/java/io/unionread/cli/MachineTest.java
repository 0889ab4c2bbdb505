package io.unionread.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.cli.Programs.Outcome;
import io.unionread.sql.Home;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on a machine that is short of something. A test's mounts are in a namespace that ends with its process. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It needs Linux's /proc and mount namespaces")
class MachineTest {
    @TempDir
    Path home;

    @TempDir
    Path temp;

    private Process process;

    @AfterEach
    void stop() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size=128m,noexec | Zstandard | failed to map segment
            size=128m,ro     | Zstandard | Read-only file system
            size=8m          | DuckDB    | No space left on device
            size=64m         | RocksDB   | No space left on device
            """)
    void unfitTempFolderStopsTheServerBeforeItListens(String options, String library, String cause) throws Exception {
        String script = "mount -t tmpfs -o %s none '%s' && \"$@\"; status=$?; ls -A '%2$s'; exit $status";

        Outcome outcome = Programs.run(withMounts(script.formatted(options, temp), command("serve", "--port=0")), "");

        assertThat(outcome.err())
                .startsWith("ERROR: Cannot load " + library)
                .contains(temp.toString(), cause, "-Djava.io.tmpdir=DIR")
                .hasLineCount(1);
        assertThat(outcome.out())
                .as("what it printed, and the files that it left")
                .isEmpty();
        assertThat(outcome.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size=8m        | SELECT max(status) FROM %s.orders | DuckDB
            size=8m,noexec | SHOW TIERING STATUS FROM %s       | Zstandard
            """)
    void inTheShellEachStatementThatNeedsALibraryNamesTheCause(String options, String sql, String library)
            throws Exception {
        String script = "mount -t tmpfs -o %s none '%s' && exec \"$@\"".formatted(options, temp);
        ProcessBuilder shell = command("sql", "--force", "-N", "--bootstrap", Fleet.bootstrap());

        Outcome outcome = Programs.run(
                withMounts(script, shell), (sql.formatted(Fleet.database()) + ";").repeat(2) + "SHOW CATALOGS");

        assertThat(outcome.err().lines())
                .hasSize(2)
                .allSatisfy(line -> assertThat(line).contains("Cannot load " + library, temp.toString()));
        assertThat(outcome.out()).contains("internal");
    }

    @Test
    void killedServerLeavesNoLibraryInTheTempFolder() throws Exception {
        process = command("serve", "--port=0", "--bootstrap", Fleet.bootstrap()).start();
        assertThat(ask(url(), "", "SELECT max(status) FROM " + Fleet.database() + ".orders"))
                .isEqualTo("已送达");
        process.destroyForcibly().waitFor();

        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void whereSocketOwnersAreUnknownRootGetsAGeneratedPassword() throws Exception {
        process = withMounts("mount -t tmpfs -o size=4k none /proc/$$/net && exec \"$@\"", command("serve", "--port=0"))
                .start();
        String url = url();
        Path file = home.resolve("root-password");
        String password = Files.readString(file).strip();
        BufferedReader advice = process.errorReader();

        assertThat(advice.readLine()).contains(file.toString()).doesNotContain(password);
        assertThat(advice.readLine()).matches("Connect with: mariadb -h 127.0.0.1 -P \\d+ -u root -p");
        assertThat(password).hasSize(32);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> ask(url, "", "SELECT 1")).hasMessageContaining("Access denied");
        assertThat(ask(url, password, "SELECT 1")).isEqualTo("1");
        assertThat(RootPassword.generated(new Home(home)))
                .as("what the next server finds")
                .hasContent(password);
    }

    @Test
    void dropAndTruncateFreeSpaceOnAFullDisk() throws Exception {
        String script = "mount -t tmpfs -o size=8m none '%s' && exec \"$@\"".formatted(home);
        process = withMounts(script, command("sql", "--force", "-N"))
                .redirectErrorStream(true)
                .start();
        Path disk = Path.of("/proc/" + process.pid() + "/root" + home);
        assertThat(answer("""
                        CREATE DATABASE d; USE d;
                        CREATE TABLE a AS SELECT uuid() AS u FROM numbers('number' = '50000');
                        CREATE TABLE b AS SELECT * FROM a; CREATE TABLE c AS SELECT * FROM a; SELECT count(*) FROM b;
                        """)).isEqualTo("50000");

        for (String statement : List.of("DROP TABLE a", "TRUNCATE TABLE b")) {
            assertThatThrownBy(() -> Files.write(Files.createTempFile(disk, "filler", ""), new byte[8 << 20]))
                    .hasMessageContaining("No space left");
            assertThat(answer("INSERT INTO c VALUES ('x');"))
                    .startsWith("ERROR")
                    .contains("Free some space");

            assertThat(answer(statement + "; SELECT count(*) FROM c;")).isEqualTo("50000");
            assertThat(disk.toFile().getUsableSpace()).isGreaterThan(500_000);
        }
        assertThat(answer("INSERT INTO b VALUES ('x'); SELECT * FROM b;")).isEqualTo("x");
    }

    private ProcessBuilder command(String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--home=" + home);
        ProcessBuilder command = Programs.unionread(all);
        command.command().add(1, "-Djava.io.tmpdir=" + temp);
        return command;
    }

    /** The script runs the command as {@code "$@"}. */
    private static ProcessBuilder withMounts(String script, ProcessBuilder command) throws Exception {
        Programs.requirePrivilege("unshare", "--mount", "true");
        command.command().addAll(0, List.of("unshare", "--mount", "sh", "-c", script, "sh"));
        return command;
    }

    private String url() throws IOException {
        return process.inputReader().readLine().replace("Listening on ", "jdbc:mysql://");
    }

    private static String ask(String url, String password, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, "root", password)) {
            ResultSet rows = connection.createStatement().executeQuery(query);
            rows.next();
            return rows.getString(1);
        }
    }

    /** The one line that these statements make the shell print. */
    private String answer(String statements) throws IOException {
        Writer in = process.outputWriter(UTF_8);
        in.write(statements);
        in.flush();
        return process.inputReader(UTF_8).readLine();
    }
}
