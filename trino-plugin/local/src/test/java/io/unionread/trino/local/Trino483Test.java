package io.unionread.trino.local;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "JAVA25_HOME", matches = ".+", disabledReason = TrinoProcess.NEEDS_JDK_25)
class Trino483Test extends ClusterCases {
    Trino483Test() {
        super("483", "TASK");
    }
}
