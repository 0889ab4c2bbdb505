package io.unionread.scanner.jni;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.unionread.catalog.Catalog;
import io.unionread.catalog.client.ClientPool;
import io.unionread.scanner.ScanMemory;
import io.unionread.scanner.SplitScanner;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The catalogs that a process's scanners share, one for each set of properties. A host makes a scanner for every split
 * and never says when it is done with a cluster, so the most recently used catalogs stay open, on daemon threads.
 */
final class SharedCatalogs {
    private static final String MEMORY_PROPERTY = "unionread.scanner.memory.mb";
    private static final String CACHE_PROPERTY = "unionread.scanner.file_cache.mb";
    private static final String CACHE_FOLDER_PROPERTY = "unionread.scanner.file_cache.dir";
    private static final int MAX_IDLE = 8;
    private static final Supplier<SharedCatalogs> OF_PROCESS =
            Suppliers.memoize(() -> new SharedCatalogs(new ScanMemory(
                    bytes(MEMORY_PROPERTY).orElse(Runtime.getRuntime().maxMemory()),
                    Path.of(System.getProperty("java.io.tmpdir")),
                    Optional.ofNullable(System.getProperty(CACHE_FOLDER_PROPERTY))
                            .map(Path::of)
                            .orElse(null),
                    bytes(CACHE_PROPERTY).orElse(null))));

    /** A catalog, and the scanner whose caches go with it. */
    record Shared(Catalog catalog, SplitScanner scanner) implements AutoCloseable {
        @Override
        public void close() {
            catalog.close();
        }
    }

    private final ScanMemory memory;
    private final ClientPool<Map<String, String>, Shared> catalogs;

    private SharedCatalogs(ScanMemory memory) {
        this.memory = memory;
        this.catalogs = new ClientPool<>(MAX_IDLE, properties -> {
            Catalog catalog = Catalog.open(properties);
            return new Shared(catalog, new SplitScanner(catalog, memory));
        });
    }

    static SharedCatalogs ofProcess() {
        return OF_PROCESS.get();
    }

    private static Optional<Long> bytes(String property) {
        return Optional.ofNullable(System.getProperty(property)).map(text -> {
            Integer megabytes = Ints.tryParse(text);
            if (megabytes == null || megabytes < 0) {
                throw HostParameters.invalid("System property %s is '%s'. Give a number of megabytes, such as 1024."
                        .formatted(property, text));
            }
            return (long) megabytes << 20;
        });
    }

    ScanMemory memory() {
        return memory;
    }

    ClientPool<Map<String, String>, Shared>.Loan borrow(Map<String, String> properties) {
        return catalogs.borrow(properties);
    }
}
