package io.unionread.catalog.hive;

import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import java.util.Map;
import java.util.Optional;

/** A metastore's entry for a table or view. A lake format keeps its own schema, so the columns are left out. */
public record HiveTable(
        String database,
        String name,
        Optional<String> location,
        Optional<String> inputFormat,
        Map<String, String> parameters) {

    static HiveTable of(Table table) {
        Optional<StorageDescriptor> storage = Optional.ofNullable(table.getSd());
        return new HiveTable(
                table.getDbName(),
                table.getTableName(),
                storage.map(StorageDescriptor::getLocation),
                storage.map(StorageDescriptor::getInputFormat),
                table.isSetParameters() ? Map.copyOf(table.getParameters()) : Map.of());
    }

    public Optional<String> parameter(String key) {
        return Optional.ofNullable(parameters.get(key));
    }

    /** Whether the parameter {@code table_type}, by which lake formats mark their tables, names this one. */
    public boolean hasType(String format) {
        return parameter("table_type").filter(format::equalsIgnoreCase).isPresent();
    }

    /** Parameters may hold secrets. */
    @Override
    public String toString() {
        return database + "." + name;
    }
}
