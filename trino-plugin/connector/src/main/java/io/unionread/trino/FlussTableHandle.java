package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The handle of a table, or of a table function that reads one. Trino lets no connector warn a client, and shows nothing of
 * a scan but this handle's text. So on the coordinator that text also tells how the scan has been planned. Public only for
 * the host's JSON mapper.
 */
public final class FlussTableHandle implements ConnectorTableHandle, ConnectorTableFunctionHandle {
    private final TableRead read;
    private final Map<TableRead, String> summaries;

    @JsonCreator
    public FlussTableHandle(@JsonProperty("read") TableRead read) {
        this(read, Map.of());
    }

    /** @param summaries those of the query's plans, which come as they are made */
    FlussTableHandle(TableRead read, Map<TableRead, String> summaries) {
        this.read = read;
        this.summaries = summaries;
    }

    @JsonProperty("read")
    public TableRead read() {
        return read;
    }

    FlussTableHandle with(TableRead other) {
        return new FlussTableHandle(other, summaries);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FlussTableHandle handle && read.equals(handle.read);
    }

    @Override
    public int hashCode() {
        return read.hashCode();
    }

    @Override
    public String toString() {
        String summary = summaries.get(read);
        return summary == null ? read.toString() : read + " {" + summary + "}";
    }
}
