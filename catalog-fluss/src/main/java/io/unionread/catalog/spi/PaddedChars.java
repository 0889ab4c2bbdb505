package io.unionread.catalog.spi;

import com.google.common.base.CharMatcher;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Fluss's INDEXED row format fills a CHAR with zero bytes. Its readers strip them, but tiering copies them to the lake,
 * where such a value then differs from the same one in the log: as a key, as a partition and in statistics.
 */
public final class PaddedChars {
    private PaddedChars() {}

    /** Whether a lake table with these options, among which Fluss puts its own, can have padded values. */
    public static boolean occurUnder(Map<String, String> options) {
        return Stream.of("fluss.table.log.format", "fluss.table.kv.format")
                .map(options::get)
                .anyMatch("INDEXED"::equalsIgnoreCase);
    }

    public static String strip(String value) {
        return CharMatcher.is('\0').trimTrailingFrom(value);
    }
}
