package io.unionread.trino;

import com.google.common.primitives.Ints;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableView;
import io.unionread.planner.UnionReadException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's properties: those of {@code CREATE CATALOG}, and the plugin's own.
 *
 * @param view what a name without a suffix reads
 * @param trustsDorisFilters whether a filter that does not come from Trino's optimiser may prune
 * @param cacheFolder null for the scanner's default, and so is {@code cacheBytes}
 */
record ConnectorConfig(
        Map<String, String> catalog,
        TableView view,
        boolean trustsDorisFilters,
        long memoryBytes,
        Path spillFolder,
        @Nullable Path cacheFolder,
        @Nullable Long cacheBytes) {
    private static final String VIEW = "fluss.union_read.view";
    private static final String DORIS_FILTERS = "fluss.union_read.doris_filters";
    private static final String MEMORY = "fluss.union_read.memory_mb";
    private static final String SPILL_FOLDER = "fluss.union_read.spill_dir";
    private static final String CACHE = "fluss.union_read.file_cache_mb";
    private static final String CACHE_FOLDER = "fluss.union_read.file_cache_dir";

    static ConnectorConfig of(Map<String, String> given) {
        Map<String, String> catalog = new HashMap<>();
        Map<String, String> own = new HashMap<>();
        given.forEach((key, value) -> {
            String lower = key.toLowerCase(Locale.ROOT);
            if (List.of("type", VIEW, DORIS_FILTERS, MEMORY, SPILL_FOLDER, CACHE, CACHE_FOLDER)
                    .contains(lower)) {
                own.put(lower, value.strip());
            } else {
                catalog.put(key, value);
            }
        });
        String type = own.getOrDefault("type", "fluss");
        catalog.put("type", type);
        String view =
                type.equalsIgnoreCase("fluss") ? choice(own, VIEW, "whole", "lake", "log") : choice(own, VIEW, "lake");
        return new ConnectorConfig(
                catalog,
                TableView.valueOf(view.toUpperCase(Locale.ROOT)),
                choice(own, DORIS_FILTERS, "ignore", "prune").equals("prune"),
                bytes(own, MEMORY).orElse(Runtime.getRuntime().maxMemory() / 4),
                Path.of(own.getOrDefault(SPILL_FOLDER, System.getProperty("java.io.tmpdir"))),
                Optional.ofNullable(own.get(CACHE_FOLDER)).map(Path::of).orElse(null),
                bytes(own, CACHE).orElse(null));
    }

    /** The first choice is the default. */
    private static String choice(Map<String, String> own, String key, String... choices) {
        String value = own.getOrDefault(key, choices[0]).toLowerCase(Locale.ROOT);
        if (!List.of(choices).contains(value)) {
            throw invalid(key, own.get(key), "one of " + String.join(", ", choices));
        }
        return value;
    }

    private static Optional<Long> bytes(Map<String, String> own, String key) {
        return Optional.ofNullable(own.get(key)).map(text -> {
            Integer megabytes = Ints.tryParse(text);
            if (megabytes == null || megabytes < 0) {
                throw invalid(key, text, "a number of megabytes, such as 1024");
            }
            return (long) megabytes << 20;
        });
    }

    private static UnionReadException invalid(String key, @Nullable String value, String expected) {
        return new UnionReadException(
                ErrorKind.INVALID_ARGUMENT, "%s is '%s'. Give %s.".formatted(key, value, expected));
    }

    /** The catalog's properties may hold secrets. */
    @Override
    public String toString() {
        return "ConnectorConfig" + catalog.keySet();
    }
}
