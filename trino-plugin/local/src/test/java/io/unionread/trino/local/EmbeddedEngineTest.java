package io.unionread.trino.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.sandbox.fixture.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** It runs the packaged command, which only a build in the order of the modules has made by now. */
@Tag("long")
class EmbeddedEngineTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    /** The engine runs in a process of its own, because it cannot share Trino's class path. */
    @Test
    void shellGivesTheRowsThatTrinoMustGive(@TempDir Path home) throws Exception {
        Tables.writeOnce(db.sandbox().database(Tables.DATABASE));
        List<Hazard> hazards = Hazard.all();
        String script = hazards.stream()
                .map(hazard -> hazard.query().replace('"', '`') + "; SELECT 'end';\n")
                .collect(Collectors.joining());

        Process shell = new ProcessBuilder(
                        System.getProperty("unionread.checkout") + "/unionread",
                        "sql",
                        "-N",
                        "--bootstrap=" + db.bootstrap(),
                        "--database=" + Tables.DATABASE,
                        "--home=" + home)
                .redirectInput(Files.writeString(home.resolve("script"), script).toFile())
                .redirectError(home.resolve("errors").toFile())
                .start();
        String[] answers = new String(shell.getInputStream().readAllBytes(), UTF_8).split("end\n", -1);

        assertThat(shell.waitFor()).as(Files.readString(home.resolve("errors"))).isZero();
        for (int i = 0; i < hazards.size(); i++) {
            assertThat(answers[i].replace('\t', ' ').lines())
                    .as(hazards.get(i).query())
                    .containsExactlyInAnyOrderElementsOf(hazards.get(i).rows());
        }
    }
}
