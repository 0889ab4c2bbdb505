package io.unionread.trino;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.Plugin;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Map;

/** The entry point, which offers the connector {@code union_read}. */
public final class UnionReadPlugin implements Plugin {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        return List.of(new Factory());
    }

    private static final class Factory implements ConnectorFactory {
        @Override
        public String getName() {
            return "union_read";
        }

        @Override
        public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
            // Trino does not check this, and another version can link and then misread blocks.
            if (!Spi.VERSION.equals(context.getSpiVersion())) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        ("This Union Read plugin is built for Trino SPI %s, and the server has SPI %s. Install the"
                                        + " plugin folder for that version: there is one for 435 and one for 483.")
                                .formatted(Spi.VERSION, context.getSpiVersion()));
            }
            return PluginCalls.call(() -> new FlussConnector(ConnectorConfig.of(config), context));
        }
    }
}
