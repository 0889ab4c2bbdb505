package io.unionread.catalog.hive;

import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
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

    /** The error for an entry that leads nowhere. What it has follows "gives it". */
    public UnionReadException lost(String what) {
        return new UnionReadException(
                ErrorKind.UNAVAILABLE,
                "Cannot open the lake table %s: the Hive metastore gives it %s. Restore the files, or correct its entry."
                        .formatted(this, what));
    }

    /** Parameters may hold secrets. */
    @Override
    public String toString() {
        return database + "." + name;
    }
}
