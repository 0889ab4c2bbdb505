package io.unionread.trino;

import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.unionread.planner.ReadMode;
import java.util.List;

/** The catalog's session properties. */
final class SessionSettings {
    private static final String MODE = "union_read_mode";
    private static final String SPLIT_BYTES = "split_bytes";
    private static final String FILTER_WAIT = "dynamic_filter_wait_ms";

    private SessionSettings() {}

    static List<PropertyMetadata<?>> declare(ReadMode mode) {
        return List.of(
                PropertyMetadata.enumProperty(MODE, "How a table with a lake is read", ReadMode.class, mode, false),
                number(SPLIT_BYTES, "The size to which large buckets are cut", 32L << 20, 1),
                number(FILTER_WAIT, "How long planning waits for the dynamic filters of a join", 20_000, 0));
    }

    private static PropertyMetadata<Long> number(String name, String description, long usual, long least) {
        return PropertyMetadata.longProperty(
                name,
                description,
                usual,
                value -> {
                    if (value < least) {
                        throw new TrinoException(
                                StandardErrorCode.INVALID_SESSION_PROPERTY,
                                "%s is %d. Give %d or more.".formatted(name, value, least));
                    }
                },
                false);
    }

    static ReadMode mode(ConnectorSession session) {
        return session.getProperty(MODE, ReadMode.class);
    }

    static long splitBytes(ConnectorSession session) {
        return session.getProperty(SPLIT_BYTES, Long.class);
    }

    static long filterWaitMillis(ConnectorSession session) {
        return session.getProperty(FILTER_WAIT, Long.class);
    }
}
