package io.unionread.trino.local;

import static io.trino.spi.type.IntegerType.INTEGER;
import static io.unionread.sandbox.SandboxTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.transaction.IsolationLevel;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.VarcharType;
import io.trino.testing.TestingConnectorContext;
import io.trino.testing.TestingConnectorSession;
import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.fixture.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Drives the plugin as Doris's source does. No Doris process takes part. */
class DorisCallsTest {
    private static final String SECRET = "hunter2";

    private static DorisNode frontend;
    private static DorisNode backend;

    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    private final List<Connector> connectors = new ArrayList<>();

    @BeforeAll
    static void loadPluginTwice() throws IOException {
        frontend = DorisNode.load();
        backend = DorisNode.load();
    }

    @AfterEach
    void shutDown() {
        connectors.forEach(Connector::shutdown);
    }

    @Test
    void cachedHandleSeesEachQuerysOwnRowsUntilItsTableIsReplaced() throws Exception {
        SandboxTable orders = db.table("orders", "id INT").primaryKey("id").create();
        orders.upsert(1).upsert(2).tier().delete(1);
        CachedTable table = new CachedTable("orders", Map.of());

        assertThat(table.ids(Map.of())).containsExactly(2);
        orders.upsert(3);
        assertThat(table.ids(Map.of())).containsExactlyInAnyOrder(2, 3);

        orders.drop();
        db.table("orders", "id STRING").withoutLake().create().append("x");
        assertThatThrownBy(() -> table.ids(Map.of())).hasMessageContaining("REFRESH CATALOG");
    }

    @Test
    void catalogPropertiesStandInForSuffixesAndTheSessionMode() throws Exception {
        db.table("events", "id INT, day STRING")
                .partitionedBy("day")
                .create()
                .append(1, "old")
                .append(2, "new")
                .tier()
                .dropPartition("old")
                .append(3, "new");

        assertThat(ids("events", "fluss.union_read.view", "LAKE")).containsExactlyInAnyOrder(1, 2);
        assertThat(ids("events", "fluss.union_read.view", "log")).containsExactly(3);
        assertThat(ids("events", "fluss.union_read.mode", "disabled")).containsExactlyInAnyOrder(2, 3);
        assertThatThrownBy(() -> ids("events", "fluss.union_read.view", "both"))
                .hasMessage("fluss.union_read.view is 'both'. Give one of whole, lake, log.");
    }

    @Test
    void dorisFiltersPruneOnlyOnRequestAndNeverOnDecimals() throws Exception {
        db.table("prices", "id INT, price DECIMAL(10,2)")
                .partitionedBy("id")
                .create()
                .appendAll(List.of(row(1, "1.50"), row(2, "1.50")))
                .tier();
        // Doris has scaled 1.5 by the literal's own scale.
        Map<String, Domain> filter = Map.of(
                "id",
                Domain.singleValue(INTEGER, 2L),
                "price",
                Domain.singleValue(DecimalType.createDecimalType(10, 2), 15L));

        assertThat(new CachedTable("prices", Map.of()).ids(filter)).containsExactlyInAnyOrder(1, 2);
        assertThat(new CachedTable("prices", Map.of("fluss.union_read.doris_filters", "prune")).ids(filter))
                .containsExactly(2);
    }

    @Test
    void nestedColumnsOfOnlyNullsArePlainBlocksInTheOrderAsked() throws Exception {
        db.table("nested", "a ARRAY<INT>, m MAP<STRING, INT>, r ROW<n INT>")
                .create()
                .append(null, null, null)
                .tier()
                .append(null, null, null);

        assertThat(new CachedTable("nested", Map.of()).pages(List.of("r", "a", "m"), Map.of()))
                .hasSize(2)
                .allSatisfy(page -> {
                    assertThat(page.getBlock(0)).isInstanceOf(RowBlock.class).matches(block -> block.isNull(0));
                    assertThat(page.getBlock(1)).isInstanceOf(ArrayBlock.class).matches(block -> block.isNull(0));
                    assertThat(page.getBlock(2)).isInstanceOf(MapBlock.class).matches(block -> block.isNull(0));
                });
    }

    @Test
    void theTableFunctionAsksForTheRightToRead() {
        Connector connector = frontend.factory()
                .create("fluss", Map.of("fluss.bootstrap.servers", db.bootstrap()), new TestingConnectorContext());
        connectors.add(connector);
        ConnectorTableFunction function =
                connector.getTableFunctions().iterator().next();
        Argument name = new ScalarArgument(VarcharType.VARCHAR, Slices.utf8Slice("secret"));

        assertThatThrownBy(() -> function.analyze(
                        TestingConnectorSession.SESSION,
                        null,
                        Map.of("SCHEMA_NAME", name, "TABLE_NAME", name),
                        new ConnectorAccessControl() {}))
                .hasMessageContaining("Access Denied");
    }

    @Test
    void otherSpiVersionIsRefusedByName() {
        ConnectorContext newer = new ConnectorContext() {
            @Override
            public String getSpiVersion() {
                return "476";
            }
        };
        assertThatThrownBy(() -> frontend.factory().create("fluss", Map.of(), newer))
                .hasMessageContaining("built for Trino SPI 435, and the server has SPI 476");
    }

    private List<Integer> ids(String table, String key, String value) throws Exception {
        return new CachedTable(table, Map.of(key, value)).ids(Map.of());
    }

    /** What Doris's schema cache keeps of a table, and uses for every query. */
    private final class CachedTable {
        private final Connector planner;
        private final Connector reader;
        private final ConnectorSession session;
        private final ConnectorTransactionHandle transaction;
        private final ConnectorMetadata metadata;
        private final ConnectorTableHandle handle;
        private final Map<String, ColumnHandle> columns;

        CachedTable(String table, Map<String, String> extra) {
            Map<String, String> properties = new HashMap<>(extra);
            properties.put("fluss.bootstrap.servers", db.bootstrap());
            properties.put("fluss.lake.paimon.s3.secret-key", SECRET);
            planner = frontend.factory().create("fluss", properties, new TestingConnectorContext());
            reader = backend.factory().create("fluss", properties, new TestingConnectorContext());
            connectors.addAll(List.of(planner, reader));
            session = TestingConnectorSession.builder()
                    .setPropertyMetadata(planner.getSessionProperties())
                    .build();
            transaction = planner.beginTransaction(IsolationLevel.READ_UNCOMMITTED, true, true);
            metadata = planner.getMetadata(session, transaction);
            SchemaTableName name = new SchemaTableName(db.name(), table);
            assertThat(metadata.listSchemaNames(session)).contains(db.name());
            assertThat(metadata.listTables(session, Optional.of(db.name()))).contains(name);
            handle = metadata.getTableHandle(session, name, Optional.empty(), Optional.empty());
            columns = metadata.getColumnHandles(session, handle);
            columns.forEach((key, column) -> assertThat(
                            metadata.getColumnMetadata(session, handle, column).getName())
                    .isEqualTo(key));
        }

        List<Integer> ids(Map<String, Domain> filter) throws Exception {
            return pages(List.of("id"), filter).stream()
                    .flatMap(page -> IntStream.range(0, page.getPositionCount())
                            .mapToObj(row -> INTEGER.getInt(page.getBlock(0), row)))
                    .toList();
        }

        List<Page> pages(List<String> names, Map<String, Domain> filter) throws Exception {
            metadata.beginQuery(session);
            Constraint constraint =
                    new Constraint(TupleDomain.withColumnDomains(filter).transformKeys(columns::get));
            ConnectorTableHandle scanned = metadata.applyFilter(session, handle, constraint)
                    .map(ConstraintApplicationResult::getHandle)
                    .orElse(handle);
            assertThat(metadata.applyLimit(session, scanned, 1)).isEmpty();
            List<ConnectorSplit> splits = planner.getSplitManager()
                    .getSplits(transaction, session, scanned, DynamicFilter.EMPTY, constraint)
                    .getNextBatch(Integer.MAX_VALUE)
                    .get()
                    .getSplits();
            metadata.cleanupQuery(session);

            List<ColumnHandle> wanted = new ArrayList<>();
            for (String name : names) {
                wanted.add(send(columns.get(name), ColumnHandle.class));
            }
            List<Page> pages = new ArrayList<>();
            for (ConnectorSplit split : splits) {
                pages.addAll(drain(reader.getPageSourceProvider()
                        .createPageSource(
                                send(transaction, ConnectorTransactionHandle.class),
                                session,
                                send(split, ConnectorSplit.class),
                                send(scanned, ConnectorTableHandle.class),
                                wanted,
                                DynamicFilter.EMPTY)));
            }
            return pages;
        }
    }

    /** One of Doris's scanners never closes the source. */
    private static List<Page> drain(ConnectorPageSource source) {
        List<Page> pages = new ArrayList<>();
        for (Page page = source.getNextPage(); page != null; page = source.getNextPage()) {
            assertThat(page.getPositionCount()).isPositive();
            pages.add(page);
        }
        assertThat(source.isFinished()).as("finished at the first null page").isTrue();
        return pages;
    }

    private static <T> T send(T value, Class<T> type) throws IOException {
        String json = frontend.json().writeValueAsString(value);
        assertThat(json).doesNotContain(SECRET);
        return backend.json().readValue(json, type);
    }
}
