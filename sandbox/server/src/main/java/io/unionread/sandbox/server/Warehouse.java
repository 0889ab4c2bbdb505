package io.unionread.sandbox.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The lake's folder, under a name that Paimon leaves alone. Given {@code /my data}, it would write to
 * {@code /my%20data}, so such a folder is reached through a link for as long as the sandbox runs. The other
 * formats take any name.
 */
record Warehouse(Path folder, Path location) {
    static Warehouse in(Path sandbox, String lakeFormat) {
        Path folder = sandbox.resolve("warehouse");
        String asPaimonSpellsIt =
                new org.apache.paimon.fs.Path(folder.toString()).toUri().toString();
        return new Warehouse(
                folder,
                !lakeFormat.equals("paimon") || asPaimonSpellsIt.equals(folder.toString())
                        ? folder
                        : Path.of("/tmp", "unionread-lake-" + UUID.randomUUID()));
    }

    void open() throws IOException {
        Files.createDirectories(folder);
        if (!location.equals(folder)) {
            Files.createSymbolicLink(location, folder);
        }
    }

    void close() throws IOException {
        if (!location.equals(folder)) {
            Files.deleteIfExists(location);
        }
    }
}
