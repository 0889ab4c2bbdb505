package io.unionread.catalog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.unionread.planner.LakeFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileCacheTest {
    private static final int SIZE = 100;

    @TempDir
    Path remote;

    @TempDir
    Path folder;

    private final FolderStore store = new FolderStore();

    @Test
    void aMissIsFetchedAfterTheQueryAndSurvivesARestart() throws IOException {
        LakeFile a = file("a");
        try (FileCache cache = new FileCache(folder, 1000)) {
            try (FileCache.Lease lease = cache.lease()) {
                assertThat(lease.find(a)).isEmpty();
                lease.missed(a, () -> source(a));
                cache.awaitFills();
                assertThat(store.requests).isEmpty();
            }
            cache.awaitFills();
            try (FileCache.Lease lease = cache.lease()) {
                lease.find(a);
                lease.find(a);
            }
            assertThat(cache.stats().missCount()).isOne();
            assertThat(cache.stats().hitCount()).isOne();
        }
        try (FileCache cache = new FileCache(folder, 1000);
                FileCache.Lease lease = cache.lease()) {
            assertThat(lease.find(a).orElseThrow()).hasContent("a".repeat(SIZE));
            assertThat(lease.hits()).isEqualTo(1);
        }
    }

    @Test
    void theLeastRecentlyUsedCopyMakesRoom() throws IOException {
        try (FileCache cache = new FileCache(folder, 2 * SIZE)) {
            fill(cache, file("a"));
            fill(cache, file("b"));
            for (Path copy : copies()) {
                Files.setLastModifiedTime(
                        folder.resolve("v1-checksums").resolve(copy.getFileName()), FileTime.fromMillis(1000));
            }
            find(cache, file("a"));
            fill(cache, file("c"));

            assertThat(find(cache, file("b"))).isEmpty();
            assertThat(copies()).map(Files::readString).containsExactlyInAnyOrder("a".repeat(SIZE), "c".repeat(SIZE));
        }
    }

    @Test
    void aCopyInUseIsNotEvicted() throws IOException {
        try (FileCache cache = new FileCache(folder, SIZE);
                FileCache other = new FileCache(folder, SIZE)) {
            fill(cache, file("a"));
            try (FileCache.Lease query = cache.lease()) {
                Path copy = query.find(file("a")).orElseThrow();
                find(other, file("a"));
                fill(other, file("b"));
                assertThat(copies()).containsExactly(copy);
            }
            fill(other, file("b"));
            assertThat(copies()).map(Files::readString).containsExactly("b".repeat(SIZE));
        }
    }

    @Test
    void aCopyThatAnotherProcessUsesStaysUntilThatProcessDies() throws Exception {
        try (FileCache cache = new FileCache(folder, SIZE)) {
            fill(cache, file("a"));
            Process reader = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Reader.class.getName(),
                            folder.toString(),
                            file("a").path())
                    .start();
            try {
                assertThat(reader.inputReader().readLine()).isEqualTo("a".repeat(SIZE));
                fill(cache, file("b"));
                assertThat(copies()).map(Files::readString).containsExactly("a".repeat(SIZE));
            } finally {
                reader.destroyForcibly().waitFor();
            }
            fill(cache, file("b"));
            assertThat(copies()).map(Files::readString).containsExactly("b".repeat(SIZE));
        }
    }

    /** Reads a copy, as DuckDB would, and then holds on to it. */
    static final class Reader {
        public static void main(String[] args) throws IOException {
            FileCache.Lease lease = new FileCache(Path.of(args[0]), SIZE).lease();
            System.out.println(
                    Files.readString(lease.find(described(args[1], SIZE)).orElseThrow()));
            System.in.read();
        }
    }

    @Test
    void aFileThatArrivesShortLeavesNothing() throws IOException {
        LakeFile longer = described(file("a").path(), SIZE + 1);
        try (FileCache cache = new FileCache(folder, 1000)) {
            fill(cache, longer);
            assertThat(store.requests).hasSize(1);
            assertThat(copies()).isEmpty();
        }
    }

    @Test
    void whatADeadProcessLeftUnfinishedIsNeverServedAndIsRemoved() throws IOException {
        try (FileCache cache = new FileCache(folder, 1000)) {
            fill(cache, file("a"));
            Path copy = copies().get(0);
            Files.move(copy, Path.of(copy + ".part"));
            assertThat(find(cache, file("a"))).isEmpty();

            fill(cache, file("b"));
            assertThat(copies()).map(Files::readString).containsExactly("b".repeat(SIZE));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, SIZE})
    void aDamagedCopyIsFetchedAgain(int length) throws IOException {
        try (FileCache cache = new FileCache(folder, 1000)) {
            fill(cache, file("a"));
            Files.writeString(copies().get(0), "b".repeat(length));
            assertThat(find(cache, file("a"))).isEmpty();

            fill(cache, file("a"));
            assertThat(find(cache, file("a")).orElseThrow()).hasContent("a".repeat(SIZE));
        }
    }

    @Test
    void aCopyThatFailedAQueryIsFetchedAgain() throws IOException {
        try (FileCache cache = new FileCache(folder, 1000)) {
            LakeFile a = file("a");
            fill(cache, a);
            try (FileCache.Lease lease = cache.lease()) {
                lease.find(a).orElseThrow();
                lease.discard();
            }
            Files.writeString(remote.resolve("a"), "r".repeat(SIZE));
            fill(cache, a);

            assertThat(find(cache, a).orElseThrow()).hasContent("r".repeat(SIZE));
        }
    }

    @Test
    void nothingInTheCacheIsOpenToOthers() throws IOException {
        Path root = folder.resolve("cache");
        try (FileCache cache = new FileCache(root, 1000)) {
            fill(cache, file("a"));
        }
        try (Stream<Path> all = Files.walk(root)) {
            assertThat(all)
                    .map(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .hasSize(6)
                    .containsOnly("rwx------", "rw-------");
        }
    }

    @Test
    void aFolderOfAnotherAccountIsNeitherUsedNorChanged() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a folder away");
        Path root = Files.createDirectory(folder.resolve("cache"));
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setAttribute(root, "unix:uid", 65_534);
        try (FileCache cache = new FileCache(root, 1000)) {
            fill(cache, file("a"));
            assertThat(find(cache, file("a"))).isEmpty();
        }
        assertThat(root).isEmptyDirectory();
        assertThat(Files.getPosixFilePermissions(root)).hasSize(9);
    }

    @Test
    void aFileLargerThanTheCacheIsNotFetched() throws IOException {
        try (FileCache cache = new FileCache(folder, SIZE - 1)) {
            fill(cache, file("a"));
            assertThat(store.requests).isEmpty();
            assertThat(folder).isEmptyDirectory();
        }
    }

    private LakeFile file(String name) throws IOException {
        return described(
                Files.writeString(remote.resolve(name), name.repeat(SIZE))
                        .toUri()
                        .toString(),
                SIZE);
    }

    private static LakeFile described(String path, long size) {
        return new LakeFile(path, "parquet", size, 1, false, List.of());
    }

    private RemoteFile source(LakeFile file) {
        return new RemoteFile(store, URI.create(file.path()), TrafficListener.UNCOUNTED);
    }

    private void fill(FileCache cache, LakeFile file) {
        try (FileCache.Lease lease = cache.lease()) {
            lease.missed(file, () -> source(file));
        }
        cache.awaitFills();
    }

    private static Optional<Path> find(FileCache cache, LakeFile file) {
        try (FileCache.Lease lease = cache.lease()) {
            return lease.find(file);
        }
    }

    private List<Path> copies() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("v1"))) {
            return files.filter(file -> !file.endsWith("locks")).toList();
        }
    }
}
