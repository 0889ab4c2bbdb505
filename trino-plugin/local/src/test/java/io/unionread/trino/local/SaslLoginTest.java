package io.unionread.trino.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Trino 483, and so Java 25, on a Fluss that demands a login. The coordinator and a worker process each log in. */
@EnabledIfEnvironmentVariable(named = "JAVA25_HOME", matches = ".+", disabledReason = TrinoProcess.NEEDS_JDK_25)
class SaslLoginTest {
    private static final String IN_EVERY_PASSWORD = "Tr0ub4dor";
    private static final String PASSWORD = "a \"Tr0ub4dor\" 车;";
    private static final String MODULE = "org.apache.fluss.security.auth.sasl.plain.PlainLoginModule required ";
    private static final String JAAS_ENTRY = MODULE + "username=\"reader\" password=\"a \\\"Tr0ub4dor\\\" 车;\";";

    private static Sandbox sandbox;
    private static TrinoProcess trino;
    private static int catalogs;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Path jaasFile = Files.writeString(folder.resolve("jaas.conf"), "FlussClient { " + JAAS_ENTRY + " };");
        sandbox = TestDatabase.ownSandbox().login("reader", PASSWORD).start();
        trino = TrinoProcess.withWorkerProcesses(
                "sasl", "483", sandbox.bootstrap(), 1, "-Djava.security.auth.login.config=" + jaasFile);
        sandbox.database("shop")
                .table("orders", "id INT, v STRING")
                .primaryKey("id")
                .withoutLake()
                .create()
                .upsert(1, "old")
                .upsert(2, "kept")
                .upsert(1, "new");
    }

    @AfterAll
    static void stoppingLeavesNoWorkerAndNoPasswordInTheLog() throws IOException {
        try (Sandbox last = sandbox;
                TrinoProcess first = trino) {
            assertThat(trino.workers().values()).singleElement().matches(ProcessHandle::isAlive);
        }
        assertThat(trino.workers().values()).noneMatch(ProcessHandle::isAlive);
        assertThat(trino.log()).doesNotContain(IN_EVERY_PASSWORD);
    }

    /** With none of the properties, the JVM's JAAS file counts. */
    static Stream<Map<String, String>> rightLogins() {
        return Stream.of(
                Map.of("username", "reader", "password", PASSWORD), Map.of("jaas.config", JAAS_ENTRY), Map.of());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("rightLogins")
    void rightLoginReads(Map<String, String> login) throws Exception {
        assertThat(ordersAs(login)).containsExactlyInAnyOrder("1 new", "2 kept");
    }

    static Stream<Arguments> wrongLogins() {
        return Stream.of(
                Arguments.of("Invalid username or password", Map.of("username", "reader", "password", "no-Tr0ub4dor")),
                Arguments.of("must be set together", Map.of("password", PASSWORD)),
                Arguments.of("with a username and a password", Map.of("jaas.config", MODULE + "password=Tr0ub4dor;")),
                Arguments.of("is not of the form", Map.of("jaas.config", MODULE + "password=a Tr0ub4dor;")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongLogins")
    void wrongLoginIsRefusedWithoutItsPassword(String cause, Map<String, String> login) {
        Throwable refusal = catchThrowable(() -> ordersAs(login));

        assertThat(refusal).hasMessageContainingAll("Cannot log in to Fluss", cause, "fluss.client.security");
        assertThat(Throwables.getStackTraceAsString(refusal)).doesNotContain(IN_EVERY_PASSWORD);
    }

    private static List<String> ordersAs(Map<String, String> login) throws IOException, SQLException {
        Map<String, String> properties = new HashMap<>(
                Map.of("fluss.bootstrap.servers", sandbox.bootstrap(), "fluss.client.security.protocol", "SASL"));
        login.forEach((key, value) -> properties.put("fluss.client.security.sasl." + key, value));
        String catalog = "login_" + ++catalogs;
        trino.createCatalog(catalog, properties);
        return trino.rows("SELECT * FROM " + catalog + ".shop.orders");
    }
}
