package io.unionread.sandbox.server;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.fluss.utils.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point. It serves until its standard input ends. */
public final class SandboxServer {
    private static final Logger LOG = LoggerFactory.getLogger(SandboxServer.class);
    private static final long STOP_LIMIT_SECONDS = 20;
    private static final int DELETE_ATTEMPTS = 5;

    private final Settings settings;
    private volatile @Nullable Cluster cluster;

    /** Locked here and not by the parent, which this process may outlive for a moment. */
    private final FileChannel lockFile;

    private SandboxServer(Settings settings) throws IOException {
        this.settings = settings;
        lockFile = FileChannel.open(
                settings.folder().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    public static void main(String[] args) throws Exception {
        ParentChannel parent = new ParentChannel();
        new SandboxServer(Settings.parse(parent.settings())).serve(parent);
    }

    private void serve(ParentChannel parent) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::end, "sandbox-end"));
        parent.reply(this::start);
        Cluster started = cluster;
        if (started == null) {
            return;
        }
        Commands commands = new Commands(started, settings.lake());
        while (true) {
            List<String> request = parent.nextRequest();
            parent.reply(() -> commands.run(request));
        }
    }

    private List<String> start() throws Exception {
        if (lockFile.tryLock() == null) {
            throw new IOException("Another sandbox is using that folder. Stop it, or choose another folder");
        }
        // This is java.io.tmpdir, and anything in it is from an earlier run.
        Path scratch = settings.folder().resolve("tmp");
        delete(scratch);
        Files.createDirectories(scratch);
        settings.warehouse().open();
        Cluster starting = new Cluster(settings);
        cluster = starting;
        starting.start();
        Ports ports = starting.coordinatorPorts();
        return List.of(
                ports.clientAddress(),
                ports.internalAddress(),
                settings.lake().options().getOrDefault("warehouse", ""));
    }

    /** Runs beside Fluss's own shutdown hooks, and does not wait for them longer than the data needs. */
    private void end() {
        CompletableFuture.delayedExecutor(STOP_LIMIT_SECONDS, TimeUnit.SECONDS).execute(SandboxServer::halt);
        try {
            settings.warehouse().close();
            Cluster running = cluster;
            if (settings.temporary()) {
                killChildren();
                delete(settings.folder());
            } else if (running != null) {
                running.stop();
            }
        } catch (Exception e) {
            LOG.warn("The sandbox did not end in order", e);
        }
        halt();
    }

    /** The servers are still writing, so a first attempt may leave something. */
    private static void delete(Path folder) {
        for (int attempt = 0; attempt < DELETE_ATTEMPTS && Files.exists(folder); attempt++) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    private static void killChildren() {
        ProcessHandle.current().children().forEach(child -> {
            child.destroyForcibly();
            child.onExit().join();
        });
    }

    private static void halt() {
        killChildren();
        Runtime.getRuntime().halt(0);
    }
}
