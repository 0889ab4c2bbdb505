package io.unionread.trino;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.trino.spi.connector.ConnectorSession;
import io.unionread.catalog.Catalog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The state of each running query. Doris gives all its queries one id, so an id that begins a second time keeps none. */
final class RunningQueries {
    private final Catalog catalog;
    private final Map<String, QueryState> running = new ConcurrentHashMap<>();
    private final Cache<String, Boolean> begun =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    RunningQueries(Catalog catalog) {
        this.catalog = catalog;
    }

    synchronized void begin(ConnectorSession session) {
        if (begun.asMap().put(session.getQueryId(), true) == null) {
            running.put(session.getQueryId(), new QueryState(catalog));
        } else {
            end(session);
        }
    }

    void end(ConnectorSession session) {
        running.remove(session.getQueryId());
    }

    /** A new one for each call, if none is kept. */
    QueryState of(ConnectorSession session) {
        return requireNonNullElseGet(running.get(session.getQueryId()), () -> new QueryState(catalog));
    }
}
