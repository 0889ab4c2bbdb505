package io.unionread.trino.local;

import static io.unionread.trino.local.Console.ERR;
import static io.unionread.trino.local.Console.OUT;

import com.google.inject.Key;
import io.trino.server.PluginInstaller;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind {@code run-local}, and the coordinator. Each node loads the plugin in a class loader of its own. */
@Command(
        name = "run-local",
        sortOptions = false,
        description =
                "Runs a Trino coordinator and workers on loopback, with the catalog 'fluss', until it is stopped. "
                        + LocalTrino.NO_LOGIN)
public final class LocalTrino implements Callable<Integer> {
    static final String NO_LOGIN = "It is a test tool: any account on this machine can connect and read the catalog.";

    static final String ENVIRONMENT = "testing";

    private static final int MAX_WORKERS = 16;

    private final List<WorkerProcess> children = new CopyOnWriteArrayList<>();

    @Option(names = "--bootstrap", paramLabel = "HOST:PORT", required = true, description = "The Fluss cluster.")
    private String bootstrap = "";

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "Workers beside the coordinator, which scans only if there is none. Default: 2.")
    private int workers = 2;

    @Option(names = "--processes", description = "Give each worker a process of its own, and print their ids.")
    private boolean processes;

    @Option(names = "--port", paramLabel = "P", description = "The coordinator's port; 0 for any. Default: 8080.")
    private int port = 8080;

    @Option(names = "--property", paramLabel = "KEY=VALUE", description = "A catalog property. May be repeated.")
    private Map<String, String> properties = new HashMap<>();

    @Option(names = "--trino", paramLabel = "VERSION", description = "435, or 483 on a JDK 25. Default: 435.")
    private String version = "435";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private LocalTrino() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new LocalTrino())
                .setOut(OUT)
                .setErr(ERR)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    ERR.println("ERROR: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        if (workers < 0 || workers > MAX_WORKERS) {
            throw new IllegalArgumentException("--workers is %d. Give 0 to %d.".formatted(workers, MAX_WORKERS));
        }
        checkPortIsFree();
        ERR.println("Starting Trino " + version + "... " + NO_LOGIN);
        Console.startLogging();
        ClusterFolder folder = ClusterFolder.create(Path.of(System.getProperty("unionread.trino.plugin")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(folder)));
        System.setProperty(
                "java.io.tmpdir", folder.createTempFolder("coordinator").toString());

        DistributedQueryRunner cluster = start(folder);
        for (int number = 1; processes && number <= workers; number++) {
            children.add(new WorkerProcess(number, folder, Release.discovery(cluster.getCoordinator())));
        }
        for (TestingTrinoServer node : cluster.getServers()) {
            node.getInstance(Key.get(PluginInstaller.class)).loadPlugins();
        }
        properties.put("fluss.bootstrap.servers", bootstrap);
        cluster.createCatalog("fluss", "union_read", properties);
        List<String> ready = awaitChildren(cluster.getCoordinator());
        OUT.println("Listening on " + cluster.getCoordinator().getBaseUrl());
        ready.forEach(OUT::println);
        Thread.currentThread().join();
        return 0;
    }

    /** Starts the nodes of this JVM. The testing server binds to loopback alone. */
    private DistributedQueryRunner start(ClusterFolder folder) throws Exception {
        DistributedQueryRunner.Builder<?> cluster = DistributedQueryRunner.builder(
                TestingSession.testSessionBuilder().build());
        cluster.setEnvironment(ENVIRONMENT);
        cluster.setBaseDataDir(Optional.of(folder.plugins()));
        cluster.addCoordinatorProperty("http-server.http.port", String.valueOf(port));
        cluster.addCoordinatorProperty("node-scheduler.include-coordinator", String.valueOf(workers == 0));
        if (processes) {
            WorkerMain.PATIENCE.forEach(cluster::addCoordinatorProperty);
        }
        Release.configure(cluster, processes ? 0 : workers, folder);
        return cluster.build();
    }

    /** Returns a line for each, once the coordinator would give them tasks. */
    private List<String> awaitChildren(TestingTrinoServer coordinator) throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>();
        for (WorkerProcess child : children) {
            lines.add(child.awaitReady());
        }
        while (Release.activeWorkers(coordinator)
                < children.stream().filter(WorkerProcess::isAlive).count()) {
            Thread.sleep(100);
        }
        return lines;
    }

    private void stop(ClusterFolder folder) {
        children.forEach(WorkerProcess::stop);
        if (!folder.delete()) {
            ERR.println("WARNING: Some files in " + folder.path() + " were not deleted. Delete that folder.");
        }
    }

    private void checkPortIsFree() throws IOException {
        try {
            new ServerSocket(port, 0, InetAddress.getLoopbackAddress()).close();
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "Cannot listen on port %d: %s. Choose another --port.".formatted(port, e.getMessage()), e);
        }
    }
}
