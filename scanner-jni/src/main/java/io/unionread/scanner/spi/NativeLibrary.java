package io.unionread.scanner.spi;

import com.github.luben.zstd.util.Native;
import com.google.common.base.Throwables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import net.jpountz.lz4.LZ4Factory;
import org.apache.arrow.c.jni.JniLoader;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.Snappy;

/**
 * A native library that its jar unpacks into the temp folder. Left to itself, such a jar fails with a linkage error in
 * whichever thread needs it first, and its copy outlives a process that is killed. Loaded through this class, a failure
 * names the folder and the remedy, and the copy is deleted as soon as the process has mapped it.
 */
public final class NativeLibrary {
    public static final NativeLibrary ROCKSDB = new NativeLibrary("RocksDB", "librocksdbjni", RocksDB::loadLibrary);
    public static final NativeLibrary ARROW =
            new NativeLibrary("Arrow", "jnilib-", () -> JniLoader.get().ensureLoaded());

    private static final List<NativeLibrary> CODECS = List.of(
            new NativeLibrary("Zstandard", "libzstd-jni", Native::load),
            new NativeLibrary("Snappy", "snappy-", () -> Snappy.maxCompressedLength(0)),
            new NativeLibrary("LZ4", "liblz4-java", LZ4Factory::fastestInstance));

    /** Work that may make a jar unpack and load its library. */
    @FunctionalInterface
    public interface Loader<T, E extends Exception> {
        T load() throws E;
    }

    private final String name;
    private final String filePrefix;
    private final Runnable loader;
    private boolean loaded;
    private @Nullable Throwable failure;

    /** @param filePrefix how the name of the unpacked copy starts */
    public NativeLibrary(String name, String filePrefix, Runnable loader) {
        this.name = name;
        this.filePrefix = filePrefix;
        this.loader = loader;
    }

    /** Those that Fluss and a lake may need for any log batch, manifest or data file. */
    public static void loadCodecs() {
        CODECS.forEach(NativeLibrary::load);
    }

    /** Tries once. After a failure, a jar's classes stay broken, and RocksDB's wait for ever. */
    public synchronized void load() {
        if (!loaded && failure == null) {
            // Snappy looks for its settings through the thread's loader, which a freshly attached native thread lacks.
            Thread thread = Thread.currentThread();
            ClassLoader hosts = thread.getContextClassLoader();
            thread.setContextClassLoader(NativeLibrary.class.getClassLoader());
            try {
                loadDeletingCopy(filePrefix, () -> {
                    loader.run();
                    return name;
                });
                loaded = true;
            } catch (RuntimeException | Error e) {
                failure = e;
            } finally {
                thread.setContextClassLoader(hosts);
            }
        }
        if (failure != null) {
            String cause = Throwables.getRootCause(failure).toString().split("\n", 2)[0];
            throw new UnionReadException(
                    ErrorKind.UNAVAILABLE,
                    ("Cannot load %s's native library, which is unpacked into the temp folder %s: %s. That folder must be"
                                    + " writable, have 100 MB free, and not be mounted noexec. Correct that, or name"
                                    + " another with the Java option -Djava.io.tmpdir=DIR (for unionread, in JAVA_OPTS),"
                                    + " and start again.")
                            .formatted(name, tempFolder(), cause),
                    failure);
        }
    }

    /** Runs work that may unpack a library, and deletes the copy. Only Linux tells which copy a process has mapped. */
    public static <T, E extends Exception> T loadDeletingCopy(String filePrefix, Loader<T, E> work) throws E {
        Set<String> before = copies(filePrefix);
        boolean failed = true;
        try {
            T result = work.load();
            failed = false;
            return result;
        } finally {
            try {
                String mapped = failed ? "" : Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
                for (String copy : copies(filePrefix)) {
                    // Another process may be about to load a copy of its own, unless the folder fails it too.
                    if (!before.contains(copy) && (failed || mapped.contains("/" + copy.replace(".lck", "")))) {
                        Files.deleteIfExists(tempFolder().resolve(copy));
                    }
                }
            } catch (IOException e) {
                LoggerFactory.getLogger(NativeLibrary.class).debug("A library's copy stays until the JVM exits", e);
            }
        }
    }

    private static Set<String> copies(String filePrefix) {
        String[] names = tempFolder().toFile().list((folder, file) -> file.startsWith(filePrefix));
        return names == null ? Set.of() : Set.of(names);
    }

    private static Path tempFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
