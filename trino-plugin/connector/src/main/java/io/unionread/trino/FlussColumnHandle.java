package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.Type;
import java.util.Optional;

/**
 * A column's handle. Public only for the host's JSON mapper.
 *
 * @param name in the letter case in which it was created
 */
public record FlussColumnHandle(
        @JsonProperty("name") String name,
        @JsonProperty("type") Type type,
        @JsonProperty("comment") Optional<String> comment,
        @JsonProperty("hidden") boolean hidden)
        implements ColumnHandle {
    @JsonCreator
    public FlussColumnHandle {}

    ColumnMetadata metadata() {
        return ColumnMetadata.builder()
                .setName(name)
                .setType(type)
                .setComment(comment)
                .setHidden(hidden)
                .build();
    }

    @Override
    public String toString() {
        return name + ":" + type;
    }
}
