package io.unionread.lance;

import com.google.common.base.Throwables;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import io.unionread.scanner.spi.NativeLibrary;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.JniLoader;
import org.lance.ReadOptions;

/**
 * Opens one table's dataset, and words its failures. Each use opens it anew, since Lance's caches would confuse a
 * table with one that was created again under its name.
 */
final class DatasetLocation {
    private static final NativeLibrary LANCE = new NativeLibrary("Lance", "liblance_jni", JniLoader::ensureLoaded);
    private static final long CACHE_BYTES = 8 << 20;

    /** Lance has no exception class for this. */
    private static final Pattern MISSING = Pattern.compile("(?i)not found|No such file");

    /** What Lance and Arrow put around a message, such as places in their own source code. */
    private static final Pattern NOISE =
            Pattern.compile(",? (?:location: )?/\\S+\\.rs:\\d+:\\d+|^\\[errno.*?message=|External error: |}$");

    /** Work on an open dataset. Lance throws checked exceptions that it does not declare. */
    interface Work<T> {
        T on(Dataset dataset) throws IOException;
    }

    private final TableName name;
    private final String uri;
    private final Manifests manifests;
    private final Map<String, String> storageOptions;
    private final LakeFailures failures;

    DatasetLocation(
            TableName name,
            String uri,
            Manifests manifests,
            Map<String, String> storageOptions,
            LakeFailures failures) {
        this.name = name;
        this.uri = uri;
        this.manifests = manifests;
        this.storageOptions = storageOptions;
        this.failures = failures;
    }

    TableName name() {
        return name;
    }

    String dataFile(String relativePath) {
        return uri + "/data/" + relativePath;
    }

    /** Those that are retained. */
    NavigableSet<Long> versions() {
        try {
            return manifests.versions();
        } catch (IOException e) {
            throw failures.explain("list the versions of " + name, e);
        }
    }

    long latestVersion() {
        NavigableSet<Long> versions = versions();
        if (versions.isEmpty()) {
            throw failures.noTable(name);
        }
        return versions.last();
    }

    <T> T ask(String action, long version, Work<T> work) {
        try (BufferAllocator forSchemas = new RootAllocator();
                Dataset dataset = open(version, forSchemas)) {
            return work.on(dataset);
        } catch (IOException | RuntimeException e) {
            throw failure(action, e);
        }
    }

    Dataset open(long version, BufferAllocator allocator) throws IOException {
        Cancellation.check();
        manifests.checkWhole(version);
        LANCE.load();
        NativeLibrary.ARROW.load();
        ReadOptions.Builder options = new ReadOptions.Builder()
                .setVersion(version)
                .setStorageOptions(storageOptions)
                .setMetadataCacheSizeBytes(CACHE_BYTES)
                .setIndexCacheSizeBytes(CACHE_BYTES);
        return Dataset.open()
                .allocator(allocator)
                .uri(uri)
                .readOptions(options.build())
                .build();
    }

    UnionReadException failure(String action, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof UnionReadException ours) {
                return ours;
            } else if (cause instanceof OutOfMemoryException budget) {
                throw budget;
            }
        }
        Optional<UnionReadException> ofFile = LakeFailures.ofFile(action, uri, failure);
        if (ofFile.isPresent()) {
            return ofFile.get();
        }
        // The cause is left out, since a storage server may echo a key in its reply.
        String text = Objects.toString(Throwables.getRootCause(failure).getMessage(), failure.toString());
        String problem = failures.settings()
                .catalog()
                .scrub(NOISE.matcher(text).replaceAll(""))
                .lines()
                .findFirst()
                .orElse("");
        if (MISSING.matcher(problem).find()) {
            return missing(action, problem);
        } else if (uri.startsWith("/") && !problem.contains("Permission denied")) {
            return new UnionReadException(
                    ErrorKind.DATA_LOSS,
                    "Cannot %s: Lance cannot decode a file under %s (%s). Restore it, or use mode 'disabled' for what Fluss holds."
                            .formatted(action, uri, problem));
        }
        return failures.explain(action, new IOException(problem));
    }

    UnionReadException missing(String action, String what) {
        return LakeFailures.ofFile(action, uri, new FileNotFoundException(what)).orElseThrow();
    }
}
