package io.unionread.sql.internal.changes;

import io.unionread.sql.internal.tables.ViewState.Position;
import org.jspecify.annotations.Nullable;

/** One table as one statement has pinned it. */
public interface PinnedSource {
    /** @param earlier one of the same table, from which it takes what still holds; or null */
    Position position(@Nullable Position earlier);

    /**
     * What has happened since a position of the same table and schema.
     *
     * @throws ChangesUnknown if that cannot be told exactly
     */
    Changes since(Position earlier);

    /** Whether its changes take away each row that an update replaced. Otherwise they tell only each key's last row. */
    default boolean hasBeforeImages() {
        return true;
    }
}
