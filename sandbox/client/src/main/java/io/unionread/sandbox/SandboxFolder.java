package io.unionread.sandbox;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** The folder that holds everything a sandbox writes. */
final class SandboxFolder {
    /** Version 1 has a Paimon lake. Version 2 names another, which an older release would take for an empty Paimon. */
    private static final int NEWEST_VERSION = 2;

    private static final String MARKER = "sandbox.properties";

    private final Path path;
    private final boolean temporary;
    private final Properties marker = new Properties();

    private SandboxFolder(Path path, boolean temporary) throws IOException {
        this.path = path.toRealPath();
        this.temporary = temporary;
        if (Files.exists(path.resolve(MARKER))) {
            readMarker();
        } else {
            checkEmpty();
            marker.setProperty("version", "1");
            marker.setProperty("path", this.path.toString());
            writeMarker();
            Files.writeString(hostsFile(), "127.0.0.1 localhost\n");
        }
        Files.createDirectories(log().getParent());
        Files.createDirectories(scratch());
    }

    static SandboxFolder temporary() {
        try {
            return new SandboxFolder(Files.createTempDirectory("unionread-sandbox-"), true);
        } catch (IOException e) {
            throw new SandboxException("Cannot make a temporary folder for the sandbox: " + e, e);
        }
    }

    static SandboxFolder keep(Path path) {
        try {
            return new SandboxFolder(Files.isDirectory(path) ? path : Files.createDirectories(path), false);
        } catch (IOException e) {
            throw new SandboxException(
                    "Cannot keep a sandbox in " + path + ": " + e + ". Choose a writable folder.", e);
        }
    }

    private void checkEmpty() throws IOException {
        try (Stream<Path> entries = Files.list(path)) {
            if (entries.findAny().isPresent()) {
                throw new SandboxException(path + " holds other files and no sandbox. Choose a new or empty folder.");
            }
        }
    }

    private void readMarker() throws IOException {
        try (Reader in = Files.newBufferedReader(path.resolve(MARKER))) {
            marker.load(in);
        }
        if (number("version") < 1 || number("version") > NEWEST_VERSION) {
            throw new SandboxException(
                    ("The sandbox in %s has format version %s, and this release reads versions 1 to %d. "
                                    + "Use the release that made it, or another folder.")
                            .formatted(path, marker.getProperty("version"), NEWEST_VERSION));
        }
        if (!path.toString().equals(marker.getProperty("path"))) {
            throw new SandboxException(
                    "The sandbox in %s was made in %s, and Fluss stores absolute paths. Move it back."
                            .formatted(path, marker.getProperty("path")));
        }
    }

    private void writeMarker() throws IOException {
        Path next = path.resolve(MARKER + ".new");
        try (Writer out = Files.newBufferedWriter(next)) {
            marker.store(out, "Union Read sandbox");
        }
        Files.move(next, path.resolve(MARKER), StandardCopyOption.ATOMIC_MOVE);
    }

    private int number(String key) {
        Integer number = Ints.tryParse(marker.getProperty(key, ""));
        return number == null ? 0 : number;
    }

    Path path() {
        return path;
    }

    Path log() {
        return path.resolve("logs").resolve("sandbox.log");
    }

    Path scratch() {
        return path.resolve("tmp");
    }

    Path hostsFile() {
        return path.resolve("hosts");
    }

    /** The format of the lake, unless no cluster has been started here. */
    Optional<String> lake() {
        boolean isUsed = Files.exists(path.resolve("warehouse"));
        return Optional.ofNullable(marker.getProperty("lake", isUsed ? "paimon" : null));
    }

    void claimFor(String lake) {
        if (lake().isEmpty()) {
            marker.setProperty("lake", lake);
            marker.setProperty("version", lake.equals("paimon") ? "1" : "2");
            save();
        } else if (!lake().get().equals(lake)) {
            throw new SandboxException(
                    "The sandbox in %s tiers to %s, and cannot change to %s. Keep its lake, or choose another folder."
                            .formatted(path, lake().get(), lake));
        }
    }

    /** How many tablet servers hold data here. Fewer would leave buckets without a leader. */
    int tabletServers() {
        return number("tablet-servers");
    }

    /** The port of the last run, so that saved catalogs keep working; 0 if there is none or it is taken. */
    int lastPortIfFree() {
        if (number("port") == 0) {
            return 0;
        }
        try (ServerSocket probe = new ServerSocket(number("port"), 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException taken) {
            return 0;
        }
    }

    void recordStart(int port, String tabletServers) {
        marker.setProperty("port", String.valueOf(port));
        marker.setProperty("tablet-servers", tabletServers);
        save();
    }

    private void save() {
        try {
            writeMarker();
        } catch (IOException e) {
            throw new SandboxException("Cannot write to " + path + ": " + e, e);
        }
    }

    /** The server deletes a temporary folder itself, unless it was killed. */
    void deleteIfTemporary() {
        try {
            if (temporary && Files.exists(path)) {
                MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new SandboxException("Cannot delete " + path + ": " + e, e);
        }
    }
}
