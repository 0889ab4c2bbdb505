package io.unionread.trino.local;

import com.google.inject.Key;
import io.trino.server.PluginInstaller;
import io.trino.server.testing.TestingTrinoServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/**
 * A worker in a JVM of its own. Its arguments are the cluster's folder and where to announce itself. It prints its
 * address when it is ready, and ends when its input does, so it goes with the coordinator even after {@code kill -9}.
 */
public final class WorkerMain {
    static final String READY = "Worker at ";

    /** How long every node keeps calling a dead worker. Trino's defaults are up to five minutes. */
    static final Map<String, String> PATIENCE =
            Map.of("query.remote-task.max-error-duration", "15s", "exchange.max-error-duration", "15s");

    private WorkerMain() {}

    public static void main(String[] arguments) throws IOException {
        ClusterFolder folder = new ClusterFolder(Path.of(arguments[0]));
        Thread starter = new Thread(() -> start(folder, URI.create(arguments[1])));
        starter.setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(Console.ERR);
            Runtime.getRuntime().halt(1);
        });
        starter.start();
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
            folder.delete();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void start(ClusterFolder folder, URI discovery) {
        Console.startLogging();
        TestingTrinoServer worker = Release.startWorker(
                TestingTrinoServer.builder().setCoordinator(false).setEnvironment(LocalTrino.ENVIRONMENT),
                PATIENCE,
                discovery,
                folder);
        worker.getInstance(Key.get(PluginInstaller.class)).loadPlugins();
        Console.OUT.println(READY + worker.getBaseUrl());
    }
}
