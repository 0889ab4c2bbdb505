package io.unionread.sql.internal.tables;

import static java.util.Objects.requireNonNull;

import io.unionread.planner.spi.LogPosition;
import io.unionread.sql.internal.tables.StoredTable.DataFile;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows of a materialised view, and the state of each table that they were computed from. One commit replaces both.
 *
 * @param pinnedMillis they hold every write that was acknowledged before this
 */
public record ViewState(long pinnedMillis, List<Position> positions, List<Part> parts) {
    /**
     * Where one table stood: in its Fluss log, in its lake, or in its files in the home folder.
     *
     * @param id tells it from another table of the same name
     */
    public record Position(
            String table,
            String id,
            int schemaId,
            @Nullable LogPosition log,
            @Nullable LakePosition lake,
            @Nullable FilePosition internal) {
        public Position {
            requireNonNull(table);
            requireNonNull(id);
        }
    }

    /** @param changedRows see {@link StoredTable} */
    public record FilePosition(long changedRows, List<DataFile> files) {
        public FilePosition {
            files = List.copyOf(files);
        }
    }

    /**
     * @param snapshotId null if there was none yet
     * @param digest of the snapshot's splits, since a number is used again after a rollback
     */
    public record LakePosition(@Nullable Long snapshotId, String digest) {}

    /**
     * The rows of one piece of the view's query.
     *
     * @param digest of all that its rows and columns mean. They serve only a query that still means the same.
     * @param removals whether some of its rows take others away
     */
    public record Part(String digest, boolean removals, List<DataFile> files) {
        public Part {
            requireNonNull(digest);
            files = List.copyOf(files);
        }
    }

    public ViewState {
        positions = List.copyOf(positions);
        parts = List.copyOf(parts);
    }

    public List<DataFile> files() {
        return parts.stream().flatMap(part -> part.files().stream()).toList();
    }

    public Optional<Position> position(String table) {
        return positions.stream()
                .filter(position -> position.table().equals(table))
                .findFirst();
    }

    public Optional<Part> part(String digest) {
        return parts.stream().filter(part -> part.digest().equals(digest)).findFirst();
    }
}
