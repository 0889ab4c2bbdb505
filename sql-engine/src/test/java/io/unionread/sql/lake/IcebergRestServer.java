package io.unionread.sql.lake;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST server on loopback. It wants a token, and hands out storage settings to those who ask. */
final class IcebergRestServer implements AutoCloseable {
    static final String TOKEN = "let-me-in";

    private final Server server = new Server(new InetSocketAddress("127.0.0.1", 0));

    IcebergRestServer(Catalog catalog, Map<String, String> storage) throws Exception {
        RESTCatalogAdapter adapter = new RESTCatalogAdapter(catalog) {
            @Override
            public <T extends RESTResponse> T execute(
                    HTTPRequest request,
                    Class<T> type,
                    Consumer<ErrorResponse> errors,
                    Consumer<Map<String, String>> headers) {
                T response = super.execute(request, type, errors, headers);
                return response instanceof LoadTableResponse table
                                && request.headers().contains("X-Iceberg-Access-Delegation")
                        ? type.cast(LoadTableResponse.builder()
                                .withTableMetadata(table.tableMetadata())
                                .addCredential(ImmutableCredential.builder()
                                        .prefix("s3://")
                                        .config(storage)
                                        .build())
                                .build())
                        : response;
            }
        };
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(
                new ServletHolder(new RESTCatalogServlet(adapter) {
                    private static final long serialVersionUID = 1L;

                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws jakarta.servlet.ServletException, IOException {
                        if (("Bearer " + TOKEN).equals(request.getHeader("Authorization"))) {
                            super.service(request, response);
                        } else {
                            response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
                        }
                    }
                }),
                "/*");
        server.setHandler(context);
        server.start();
    }

    String uri() {
        return server.getURI().toString();
    }

    @Override
    public void close() throws Exception {
        server.stop();
    }
}
