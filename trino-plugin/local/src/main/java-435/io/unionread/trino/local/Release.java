package io.unionread.trino.local;

import com.google.inject.Key;
import io.airlift.discovery.client.DiscoveryClientConfig;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.DistributedQueryRunner;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/** All that is particular to Trino 435. Maven Central has no exchange manager for it, so it retries only whole queries. */
final class Release {
    private Release() {}

    static void configure(DistributedQueryRunner.Builder<?> cluster, int workers, ClusterFolder folder) {
        cluster.setNodeCount(workers + 1)
                .addExtraProperty("plugin.dir", folder.plugins().toString());
    }

    static URI discovery(TestingTrinoServer coordinator) {
        return coordinator.getInstance(Key.get(DiscoveryClientConfig.class)).getDiscoveryServiceURI();
    }

    static TestingTrinoServer startWorker(
            TestingTrinoServer.Builder worker, Map<String, String> properties, URI discovery, ClusterFolder folder) {
        Map<String, String> all = new HashMap<>(properties);
        all.put("plugin.dir", folder.plugins().toString());
        return worker.setDiscoveryUri(discovery).setProperties(all).build();
    }

    static int activeWorkers(TestingTrinoServer coordinator) {
        return coordinator.refreshNodes().getActiveNodes().size() - 1;
    }
}
