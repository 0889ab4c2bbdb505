package io.unionread.bench;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.fluss.client.Connection;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.lookup.Lookuper;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;

/** Random keys, asked for by many threads: as a prepared statement of {@code unionread serve}, and of Fluss's own client. */
record LookupCase(MeasuredServer server, String bootstrap, Orders orders, Duration each) {
    private static final int CLIENTS = 16;

    void measure(Results results) throws Exception {
        Configuration options = new Configuration();
        options.set(ConfigOptions.BOOTSTRAP_SERVERS, List.of(bootstrap));
        options.set(ConfigOptions.CLIENT_LOOKUP_BATCH_TIMEOUT, Duration.ofMillis(1));
        try (Connection fluss = ConnectionFactory.createConnection(options);
                Table table = fluss.getTable(
                        TablePath.of(orders.table().database(), orders.table().name()))) {
            results.addRates(Results.Rate.LOOKUPS, rate(this::prepared), rate(loop -> lookUp(table, loop)));
        }
    }

    private double rate(Throughput.Client client) throws Exception {
        Throughput.of(CLIENTS, each.multipliedBy(2), client);
        return Throughput.of(CLIENTS, each, client).perSecond();
    }

    private void prepared(Throughput.Loop loop) throws Exception {
        try (var connection = server.connectAsMysql();
                PreparedStatement statement =
                        connection.prepareStatement("SELECT * FROM " + orders.table() + " WHERE id = ?")) {
            loop.repeat(() -> {
                long id = ThreadLocalRandom.current().nextInt(orders.keys());
                statement.setLong(1, id);
                try (ResultSet row = statement.executeQuery()) {
                    check(id, row.next() ? Optional.of(row.getLong("customer")) : Optional.empty());
                }
            });
        }
    }

    private void lookUp(Table table, Throughput.Loop loop) throws Exception {
        Lookuper lookuper = table.newLookup().createLookuper();
        loop.repeat(() -> {
            long id = ThreadLocalRandom.current().nextInt(orders.keys());
            InternalRow row = lookuper.lookup(GenericRow.of(id)).get().getSingletonRow();
            check(id, Optional.ofNullable(row).map(found -> found.getLong(Order.NAMES.indexOf("customer"))));
        });
    }

    private void check(long id, Optional<Long> customer) {
        if (!customer.equals(orders.find(id).map(Order::customer))) {
            throw new IllegalStateException("Wrong row for key " + id);
        }
    }
}
