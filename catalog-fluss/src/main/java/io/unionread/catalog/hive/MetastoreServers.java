package io.unionread.catalog.hive;

import com.google.common.base.Joiner;
import com.google.common.base.Throwables;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.unionread.catalog.client.Retry;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls to whichever server of a metastore answers, and stays with that one. One connection is kept between calls,
 * and calls that overlap get their own.
 */
final class MetastoreServers implements AutoCloseable {
    /** Must be safe to repeat. */
    interface Call<T> {
        T run(ThriftHiveMetastore.Client client) throws TException;
    }

    private final MetastoreSettings settings;
    private final String property;
    private final AtomicReference<@Nullable MetastoreConnection> idle = new AtomicReference<>();
    private volatile int preferred;
    private volatile boolean closed;

    MetastoreServers(MetastoreSettings settings, String property) {
        this.settings = settings;
        this.property = property;
    }

    /** The action follows "Cannot". */
    <T> T call(String action, Call<T> call) {
        int servers = settings.servers().size();
        int first = preferred;
        return Retry.untilDone(retry -> {
            int server = (first + retry.failures()) % servers;
            MetastoreConnection kept = idle.getAndSet(null);
            try {
                T result = run(
                        call,
                        kept != null
                                ? kept
                                : MetastoreConnection.open(settings.servers().get(server), settings));
                if (kept == null) {
                    preferred = server;
                }
                return Optional.of(result);
            } catch (TTransportException | TProtocolException e) {
                Cancellation.check();
                // A server drops idle connections, so the failure of one says nothing about it.
                if (kept == null) {
                    if (retry.failures() + 1 >= servers * (settings.retries() + 1)) {
                        throw unreachable(action, e);
                    }
                    retry.failed(e);
                }
                return Optional.empty();
            } catch (TException e) {
                throw refused(action, e);
            }
        });
    }

    private <T> T run(Call<T> call, MetastoreConnection connection) throws TException {
        boolean kept = false;
        try {
            T result = call.run(connection.client());
            kept = idle.compareAndSet(null, connection);
            return result;
        } finally {
            if (!kept) {
                connection.close();
            } else if (closed) {
                close();
            }
        }
    }

    private UnionReadException unreachable(String action, TException e) {
        Throwable root = Throwables.getRootCause(e);
        boolean kerberos = settings.kerberos().isPresent();
        // Thrift keeps only the message of a failed handshake, whichever side refused it.
        if (reason(root).matches(".*(GSS initiate failed|Peer indicated failure).*")) {
            return failure(
                    ErrorKind.ACCESS_DENIED,
                    action,
                    "Kerberos authentication failed (%s)".formatted(reason(root)),
                    "Check %s, and that the KDC can be reached and knows it."
                            .formatted(MetastoreSettings.SERVICE_PRINCIPAL),
                    e);
        }
        return failure(
                ErrorKind.UNAVAILABLE,
                action,
                root instanceof TProtocolException
                        ? "its answer is not that of a metastore without Kerberos"
                        : reason(root),
                "Check that it is running at the address in '%s', or raise storage.timeout. If it %s Kerberos, set %s to '%s'."
                        .formatted(
                                property,
                                kerberos ? "has no" : "demands",
                                MetastoreSettings.AUTHENTICATION,
                                kerberos ? "simple" : "kerberos"),
                e);
    }

    private UnionReadException refused(String action, TException e) {
        String reason = reason(e);
        if (e instanceof TApplicationException refusal && refusal.getType() == TApplicationException.UNKNOWN_METHOD) {
            return failure(ErrorKind.UNSUPPORTED, action, reason, "Use a metastore of Hive 2.3 or later.", e);
        } else if (reason.matches("(?i).*(AccessControlException|permission denied|not permitted).*")) {
            return failure(ErrorKind.ACCESS_DENIED, action, reason, "Connect as a user who may read it.", e);
        }
        return failure(ErrorKind.UNAVAILABLE, action, reason, "The metastore's log has the details.", e);
    }

    private static String reason(Throwable e) {
        return Optional.ofNullable(e.getMessage())
                .flatMap(message -> message.lines().findFirst())
                .orElse(e.getClass().getSimpleName())
                .replaceFirst("\\.$", "");
    }

    private UnionReadException failure(ErrorKind kind, String action, String reason, String remedy, TException e) {
        String addresses = Joiner.on(',').join(settings.servers());
        return new UnionReadException(
                kind, "Cannot %s in the Hive metastore at %s: %s. %s".formatted(action, addresses, reason, remedy), e);
    }

    @Override
    public void close() {
        closed = true;
        Optional.ofNullable(idle.getAndSet(null)).ifPresent(MetastoreConnection::close);
    }
}
