package io.unionread.sandbox;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.fluss.metadata.DatabaseDescriptor;

/**
 * A Fluss cluster with a lake, on loopback, in a child JVM that ends when this one does. Any thread may call
 * it. Commands run one at a time and return when their effect is visible.
 */
public final class Sandbox implements AutoCloseable {
    private final ServerProcess server;
    private final SandboxFolder folder;
    private final String bootstrap;
    private final String lake;
    private final String warehouse;
    private final WriterConnection connection;

    Sandbox(ServerProcess server, SandboxFolder folder, Properties settings) {
        this.server = server;
        this.folder = folder;
        lake = settings.getProperty("lake");
        try {
            List<String> ready = server.start(settings);
            bootstrap = ready.get(0);
            connection = new WriterConnection(ready.get(1));
            warehouse = ready.get(2);
            folder.recordStart(HostAndPort.fromString(bootstrap).getPort(), settings.getProperty("tablet-servers"));
        } catch (RuntimeException e) {
            server.stop();
            folder.deleteIfTemporary();
            throw e;
        }
    }

    public static SandboxBuilder builder() {
        return new SandboxBuilder();
    }

    /** {@code HOST:PORT} of the coordinator. It stays the same when servers restart. */
    public String bootstrap() {
        return bootstrap;
    }

    /** The format of the lake: one of {@link SandboxBuilder#LAKES}. */
    public String lake() {
        return lake;
    }

    /**
     * Where the lake is. A table's files are under {@code DATABASE.db/TABLE} in Paimon, {@code DATABASE/TABLE} in
     * Iceberg and {@code DATABASE/TABLE.lance} in Lance.
     */
    public String warehouse() {
        return warehouse;
    }

    /** Holds {@code logs}, {@code remote} (log segments and KV snapshots), {@code tablet-N} and the default lake. */
    public Path folder() {
        return folder.path();
    }

    /** The id of the child process. */
    public long pid() {
        return server.pid();
    }

    /** Completes when the child process has ended, for whatever reason. */
    public CompletableFuture<?> onExit() {
        return server.onExit();
    }

    /** The database of this name, which is created if it is missing. */
    public SandboxDatabase database(String name) {
        connection.ask(admin -> admin.createDatabase(name, DatabaseDescriptor.EMPTY, true));
        return new SandboxDatabase(server, connection, name);
    }

    /** Tiers every lake table again and again, with this pause between rounds. Zero stops it. */
    public void tierEvery(Duration pause) {
        server.ask("Cannot set the tiering timer", List.of("tier-every", String.valueOf(pause.toMillis())));
    }

    /** An orderly shutdown, which first hands leadership to other replicas. */
    public void stopTabletServer(int id) {
        changeCluster("stop-tablet", id);
    }

    /** Sends SIGKILL, and lets the coordinator notice at once. Needs {@link SandboxBuilder#forkTabletServers}. */
    public void killTabletServer(int id) {
        changeCluster("kill-tablet", id);
    }

    /** Brings a stopped or killed server back on its old port. {@link SandboxTable#logEnds} waits for its buckets. */
    public void startTabletServer(int id) {
        changeCluster("start-tablet", id);
    }

    /** Sends SIGSTOP, which leaves its connections open, and lets the coordinator notice at once. It must be forked. */
    public void freezeTabletServer(int id) {
        changeCluster("freeze-tablet", id);
    }

    /** Sends SIGCONT, runs the action while the server still takes itself for a leader, and waits for it to rejoin. */
    public void thawTabletServer(int id, Runnable meanwhile) {
        changeCluster("thaw-tablet", id);
        try {
            meanwhile.run();
        } finally {
            changeCluster("settle", id);
        }
    }

    public void restartTabletServer(int id) {
        stopTabletServer(id);
        startTabletServer(id);
    }

    public void stopCoordinator() {
        changeCluster("stop-coordinator", 0);
    }

    public void startCoordinator() {
        changeCluster("start-coordinator", 0);
    }

    public void restartCoordinator() {
        stopCoordinator();
        startCoordinator();
    }

    private void changeCluster(String change, int id) {
        server.ask("Cannot " + change.replace('-', ' '), List.of("cluster", change, String.valueOf(id)));
        connection.reset();
    }

    /** Ends the child, and deletes its folder unless that is to be kept. */
    @Override
    public synchronized void close() {
        connection.close();
        server.stop();
        folder.deleteIfTemporary();
    }
}
