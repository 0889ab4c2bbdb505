package io.unionread.catalog.hive;

import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.unionread.catalog.hive.MetastoreSettings.Kerberos;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.sasl.Sasl;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** One connection to one metastore server, for one thread at a time. An interrupt breaks it. */
record MetastoreConnection(TTransport socket, ThriftHiveMetastore.Client client) implements AutoCloseable {
    static MetastoreConnection open(URI server, MetastoreSettings settings) throws TException {
        TTransport socket = connect(server, Math.toIntExact(settings.timeout().toMillis()));
        try {
            boolean secure = settings.kerberos().isPresent();
            TTransport transport =
                    secure ? authenticate(socket, server, settings.kerberos().get()) : socket;
            var client = new ThriftHiveMetastore.Client(new TBinaryProtocol(transport, true, true));
            if (!secure) {
                client.setUgi(settings.user(), List.of());
            }
            return new MetastoreConnection(socket, client);
        } catch (TException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    /** A channel's socket, because a plain one ignores interrupts. */
    private static TTransport connect(URI server, int timeoutMillis) throws TTransportException {
        try {
            Socket socket = SocketChannel.open().socket();
            try {
                socket.setSoTimeout(timeoutMillis);
                socket.setTcpNoDelay(true);
                socket.setKeepAlive(true);
                socket.connect(new InetSocketAddress(server.getHost(), server.getPort()), timeoutMillis);
                return new TIOStreamTransport(
                        new BufferedInputStream(socket.getInputStream()),
                        new BufferedOutputStream(socket.getOutputStream()));
            } catch (IOException e) {
                socket.close();
                throw e;
            }
        } catch (IOException e) {
            throw new TTransportException(e);
        }
    }

    private static TTransport authenticate(TTransport socket, URI server, Kerberos kerberos)
            throws TTransportException {
        String host = kerberos.host().equals("_HOST") ? server.getHost().toLowerCase(Locale.ROOT) : kerberos.host();
        Map<String, String> demands = Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");
        PrivilegedExceptionAction<TTransport> handshake = () -> {
            TTransport secure =
                    new TSaslClientTransport("GSSAPI", null, kerberos.service(), host, demands, null, socket);
            secure.open();
            return secure;
        };
        try {
            return Subject.doAs(kerberos.login().subject(), handshake);
        } catch (PrivilegedActionException e) {
            throw new TTransportException(e.getCause());
        }
    }

    @Override
    public void close() {
        socket.close();
    }
}
