package io.unionread.catalog.internal.iceberg;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.catalog.fileio.StoreFileIO;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.catalog.storage.Stores;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Iceberg catalog, and the latest state that was seen of each of its tables. */
final class IcebergWarehouse implements Warehouse {
    private static final Logger LOG = LoggerFactory.getLogger(IcebergWarehouse.class);

    private final WarehouseSettings settings;
    private final Stores stores = new Stores();
    private final TableDirectory directory;

    /** Briefly, since a state can hold keys that expire. */
    private final Cache<TableName, TableState> states = CacheBuilder.newBuilder()
            .maximumSize(256)
            .softValues()
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** Fails at once on settings that cannot work. */
    IcebergWarehouse(WarehouseSettings settings) {
        this.settings = settings;
        String type = option(IcebergOptions.TYPE).toLowerCase(Locale.ROOT);
        this.directory = switch (type) {
            case "hadoop" -> new HadoopTables(new StoreFileIO(stores, settings.storage()), option("warehouse"));
            case "rest" -> new RestTables(settings, stores);
            case "hive", "hms" -> new HiveTables(new StoreFileIO(stores, settings.storage()), settings);
            default ->
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Iceberg's catalog '%s' is not supported. Set '%s' to 'hadoop', 'rest' or 'hms'."
                                .formatted(
                                        type,
                                        settings.propertyPrefix().isEmpty()
                                                ? IcebergOptions.DORIS_TYPE
                                                : settings.propertyPrefix() + IcebergOptions.TYPE));
        };
        if (!(directory instanceof HiveTables)
                && option(directory.locationKey()).isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "Property '%s' is missing. Set it to %s."
                            .formatted(
                                    settings.propertyPrefix() + directory.locationKey(),
                                    type.equals("hadoop")
                                            ? "the folder that holds the databases, as in '/data/lake' or 's3://bucket/lake'"
                                            : "the address of the catalog"));
        }
    }

    private String option(String key) {
        return settings.options().getOrDefault(key, "").strip();
    }

    /** Empty if the catalog decides where each table lies. */
    String folder() {
        return directory instanceof HadoopTables tables ? tables.warehouse() : "";
    }

    @Override
    public List<String> databases() {
        return ask("list the databases", directory::databases).stream().sorted().toList();
    }

    @Override
    public List<String> tables(String database) {
        return ask("list the tables of " + database, () -> directory.tables(database)).stream()
                .sorted()
                .toList();
    }

    @Override
    public Optional<LakeTable> find(TableName name, boolean tiered) {
        return load(name).map(state -> new IcebergTable(this, name, state.metadata(), tiered));
    }

    /** Asks the catalog. */
    Optional<TableState> load(TableName name) {
        Optional<TableState> state =
                ask("open the lake table " + name, () -> directory.load(name, states.getIfPresent(name)));
        state.ifPresentOrElse(found -> states.put(name, found), () -> states.invalidate(name));
        return state;
    }

    Optional<TableState> recent(TableName name) {
        return Optional.ofNullable(states.getIfPresent(name));
    }

    private <T> T ask(String action, Callable<T> question) {
        try {
            return question.call();
        } catch (Exception e) {
            throw failure(action, e);
        }
    }

    UnionReadException failure(String action, Throwable failure) {
        if (Thread.currentThread().isInterrupted()
                || Throwables.getRootCause(failure) instanceof InterruptedException) {
            return Cancellation.afterInterrupt();
        }
        return failure instanceof NotAuthorizedException || failure instanceof ForbiddenException
                ? failures()
                        .denied(
                                action,
                                (settings.propertyPrefix().isEmpty() ? "iceberg.rest.oauth2." : "")
                                        + (option("credential").isEmpty() ? "token" : "credential"))
                : failures().explain(action, failure);
    }

    @Override
    public LakeFailures failures() {
        return directory.failures(settings);
    }

    @Override
    public void close() {
        try (stores) {
            directory.close();
        } catch (IOException e) {
            LOG.debug("The Iceberg catalog did not close", e);
        }
    }
}
