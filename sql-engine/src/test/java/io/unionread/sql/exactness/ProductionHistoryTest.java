package io.unionread.sql.exactness;

import io.unionread.sandbox.Sandbox;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;

/** The random histories on two replicas that restart, with small segments that move to remote storage and expire. */
class ProductionHistoryTest extends RandomHistoryTest {
    private static final Map<String, Sandbox> CLUSTERS = new HashMap<>();

    private static Sandbox start(String lake) {
        return TestDatabase.ownSandbox()
                .lake(lake)
                .tabletServers(2)
                .set("log.segment.file-size", "2kb")
                .set("log.index.interval-size", "1kb")
                .set("remote.log.task-interval-duration", "100ms")
                .start();
    }

    static LongStream seeds() {
        return seeds(2);
    }

    @AfterAll
    static void stopClusters() {
        CLUSTERS.values().forEach(Sandbox::close);
    }

    @Override
    TestDatabase database(String lake) {
        return new TestDatabase(() -> CLUSTERS.computeIfAbsent(lake, ProductionHistoryTest::start));
    }

    @Override
    boolean production() {
        return true;
    }
}
