package io.unionread.trino.local;

import io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.DistributedQueryRunner;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * All that is particular to Trino 483. It looks for plugins in its data folder unasked. The exchange manager lets a
 * session set {@code retry_policy = 'TASK'}.
 */
final class Release {
    private static final String EXCHANGE = "filesystem";

    private Release() {}

    static void configure(DistributedQueryRunner.Builder<?> cluster, int workers, ClusterFolder folder) {
        cluster.setWorkerCount(workers).withExchange(EXCHANGE, exchange(folder));
    }

    static URI discovery(TestingTrinoServer coordinator) {
        return coordinator.getBaseUrl();
    }

    static TestingTrinoServer startWorker(
            TestingTrinoServer.Builder worker, Map<String, String> properties, URI discovery, ClusterFolder folder) {
        TestingTrinoServer started = worker.setProperties(properties)
                .addProperty("discovery.uri", discovery.toString())
                .setBaseDataDir(Optional.of(folder.plugins()))
                .build();
        started.installPlugin(new FileSystemExchangePlugin());
        started.loadExchangeManager(EXCHANGE, exchange(folder));
        return started;
    }

    static int activeWorkers(TestingTrinoServer coordinator) {
        coordinator.refreshNodes();
        return coordinator.getWorkerCount();
    }

    private static Map<String, String> exchange(ClusterFolder folder) {
        return Map.of("exchange.base-directories", folder.exchange().toString());
    }
}
