package io.unionread.planner.planning;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableRef;
import io.unionread.planner.spi.LakeSource;
import io.unionread.planner.spi.LakeSource.Writers;
import org.jspecify.annotations.Nullable;

/** Who has written to a lake since a snapshot. It is asked again and again from the same one, so it goes on where it stopped. */
final class LakeWriters {
    private record Start(TableRef table, @Nullable Long after) {}

    private record Known(long upTo, Writers writers) {}

    private final LakeSource lake;
    private final Cache<Start, Known> known =
            CacheBuilder.newBuilder().maximumSize(1024).build();

    LakeWriters(LakeSource lake) {
        this.lake = lake;
    }

    Writers between(TableDef table, @Nullable Long after, long upTo) {
        Start start = new Start(table.ref(), after);
        Known before = known.getIfPresent(start);
        if (before != null && before.upTo() == upTo) {
            return before.writers();
        }
        boolean stillOnlyTiering = before != null
                && before.writers() == Writers.ONLY_TIERING
                && lake.writers(table, before.upTo(), upTo) == Writers.ONLY_TIERING;
        Writers writers = stillOnlyTiering ? Writers.ONLY_TIERING : lake.writers(table, after, upTo);
        known.put(start, new Known(upTo, writers));
        return writers;
    }
}
