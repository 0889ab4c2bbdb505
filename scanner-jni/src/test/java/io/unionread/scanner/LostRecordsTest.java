package io.unionread.scanner;

import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.spi.ChangesUnknown;
import io.unionread.planner.spi.LogPosition;
import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A crash can take the end of a log, and other records then get the same offsets. */
@Tag("long")
class LostRecordsTest {
    @Test
    void aCachedTailIsNotServedOnceTheLogDiffers(@TempDir Path spill) throws IOException {
        try (Sandbox sandbox = TestDatabase.ownSandbox().start();
                Scans unchanged = new Scans(sandbox.bootstrap(), spill);
                Scans extended = new Scans(sandbox.bootstrap(), spill)) {
            SandboxTable table = sandbox.database("d")
                    .table("t", "id INT, v STRING")
                    .primaryKey("id")
                    .create();
            table.upsert(1, "lake").upsert(2, "lake").tier().upsert(3, "kept");
            Path log = logFile(sandbox);
            long keptBytes = Files.size(log);
            table.upsert(1, "lost");
            for (Scans scans : List.of(unchanged, extended)) {
                scans.expect(scans.plan(table), List.of(row(1, "lost"), row(2, "lake"), row(3, "kept")));
            }

            TableDef definition = extended.catalog.table(new TableName("d", "t"));
            LogPosition read = extended.catalog.pin(definition).orElseThrow().position(true, null);
            sandbox.stopTabletServer(0);
            try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "rw")) {
                file.setLength(keptBytes);
            }
            deleteIndexes(log.getParent());
            sandbox.startTabletServer(0);
            table.logEnds();

            Scans.Planned sameEnd = unchanged.plan(table.upsert(2, "new"));
            assertThatThrownBy(
                            () -> extended.catalog.pin(definition).orElseThrow().changesSince(true, read))
                    .isInstanceOf(ChangesUnknown.class)
                    .hasMessageContaining("has lost records");
            unchanged.scanner.prepare(sameEnd.splits(), ScanOptions.defaults());
            unchanged.expect(sameEnd, List.of(row(1, "lake"), row(2, "new"), row(3, "kept")));
            Scans.Planned laterEnd = extended.plan(table.delete(3));
            extended.scanner.prepare(laterEnd.splits(), ScanOptions.defaults());
            extended.expect(laterEnd, List.of(row(1, "lake"), row(2, "new")));
        }
    }

    private static Path logFile(Sandbox sandbox) throws IOException {
        try (Stream<Path> files = Files.walk(sandbox.folder().resolve("tablet-0"))) {
            return files.filter(file -> file.endsWith("log-0/00000000000000000000.log"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** The server builds them again from what is left of the log. */
    private static void deleteIndexes(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(f -> !f.toString().endsWith(".log")).toList()) {
                Files.delete(file);
            }
        }
    }
}
