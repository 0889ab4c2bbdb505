package io.unionread.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Makes a loopback HTTP server seem far away, by holding each request for a fixed time. It passes bytes on unchanged,
 * so signatures stay valid, and takes the first bytes after an answer as the start of a request.
 */
public final class LatencyProxy implements AutoCloseable {
    private final ServerSocket listener;
    private final int targetPort;
    private final Duration delay;
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("latency-proxy-%d")
            .setDaemon(true)
            .build());

    private volatile @Nullable String unwanted;

    private interface Step {
        /** Says whether these bytes go on. */
        boolean before(byte[] buffer, int byteCount) throws InterruptedException;
    }

    public LatencyProxy(int targetPort, Duration delay) {
        this.targetPort = targetPort;
        this.delay = delay;
        try {
            listener = new ServerSocket(0, 128, InetAddress.getByName("127.0.0.1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> serve(client));
            }
        });
    }

    public String endpoint() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /**
     * Leaves the requests that hold this text unanswered for ever, or none if it is null. It works for any protocol
     * whose client writes a request at once, as that of an HDFS NameNode does.
     */
    public void dropRequestsWith(@Nullable String text) {
        unwanted = text;
    }

    public long dropped() {
        return dropped.get();
    }

    public long requests() {
        return requests.get();
    }

    /** The bytes of all answers, headers included. */
    public long bytes() {
        return bytes.get();
    }

    private long serve(Socket client) throws IOException, InterruptedException {
        open.add(client);
        try (client;
                Socket server = new Socket(listener.getInetAddress(), targetPort)) {
            AtomicBoolean answered = new AtomicBoolean(true);
            threads.submit(() -> pump(client, server, (buffer, count) -> {
                String text = unwanted;
                if (text != null && new String(buffer, 0, count, ISO_8859_1).contains(text)) {
                    dropped.incrementAndGet();
                    return false;
                }
                if (answered.getAndSet(false)) {
                    requests.incrementAndGet();
                    Thread.sleep(delay.toMillis());
                }
                return true;
            }));
            return pump(server, client, (buffer, count) -> {
                answered.set(true);
                bytes.addAndGet(count);
                return true;
            });
        } finally {
            open.remove(client);
        }
    }

    /** Copies until either side ends, and returns how much. */
    private static long pump(Socket from, Socket to, Step step) throws IOException, InterruptedException {
        try (to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[1 << 18];
            long total = 0;
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                if (step.before(buffer, count)) {
                    to.getOutputStream().write(buffer, 0, count);
                    total += count;
                }
            }
            return total;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket client : open) {
            client.close();
        }
    }
}
