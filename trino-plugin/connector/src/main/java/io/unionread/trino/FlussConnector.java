package io.unionread.trino;

import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import io.unionread.catalog.Catalog;
import io.unionread.scanner.ScanMemory;
import java.nio.Buffer;
import java.util.List;
import java.util.Set;

/** One catalog on one node. It keeps nothing for a transaction, because Doris reuses one for ever. */
final class FlussConnector implements Connector {
    private final ConnectorConfig config;
    private final Catalog catalog;
    private final ScanMemory memory;
    private final TrinoTypes types;
    private final RunningQueries queries;
    private final ScanPlanning planning;
    private final SplitReading reading;

    FlussConnector(ConnectorConfig config, ConnectorContext context) {
        if (!Buffer.class.getModule().isOpen("java.nio", FlussConnector.class.getModule())) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "Union Read uses Arrow, which needs --add-opens=java.base/java.nio=ALL-UNNAMED. Add that line to"
                            + " jvm.config on every node.");
        }
        this.config = config;
        this.types = new TrinoTypes(context.getTypeManager().getTypeOperators());
        this.memory =
                new ScanMemory(config.memoryBytes(), config.spillFolder(), config.cacheFolder(), config.cacheBytes());
        this.catalog = Catalog.open(config.catalog());
        this.queries = new RunningQueries(catalog);
        this.planning = new ScanPlanning(queries, types, context::getNodeManager);
        this.reading = new SplitReading(catalog, memory, types);
    }

    /** Trino begins no transaction that is both read-only and commits by itself. */
    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel level, boolean readOnly, boolean autoCommit) {
        IsolationLevel.checkConnectorSupports(IsolationLevel.READ_COMMITTED, level);
        return readOnly && autoCommit ? FlussTransactionHandle.OF_DORIS : FlussTransactionHandle.OF_TRINO;
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return new FlussMetadata(
                catalog, config, types, planning, queries, transaction == FlussTransactionHandle.OF_DORIS);
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return Spi.splitManager(planning);
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return Spi.pageSourceProvider(reading);
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions() {
        return Set.of(new IncrementalFunction(queries, types));
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return SessionSettings.declare(catalog.properties().mode());
    }

    /** Splits of a dropped catalog may still be running. They free their own memory. */
    @Override
    public void shutdown() {
        memory.stopCopying();
        memory.clearCaches();
        catalog.close();
    }
}
