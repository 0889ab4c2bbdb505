package io.unionread.scanner.internal.merge;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import io.unionread.planner.BucketId;
import io.unionread.planner.LogRange;
import io.unionread.planner.Split;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.fluss.LogHead;
import io.unionread.scanner.internal.fluss.LogRpc;
import io.unionread.scanner.internal.fluss.ScannedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fetches short ranges of a changelog with one request to each server, since a request costs more than their records. */
final class ShortRanges {
    private static final int MAX_RECORDS = 2048;
    private static final int MAX_RANGES = 64;
    private static final int HEAD_BYTES = 256 << 10;

    /** By the identity of the split, until it is read or forgotten. */
    private final Map<Split, LogHead> heads = new MapMaker().weakKeys().makeMap();

    /** @param splits of one table */
    void prepare(Supplier<ScannedTable> table, List<? extends Split> splits, ScanContext scan) {
        Map<BucketId, LogRange> ranges = new HashMap<>();
        for (Split split : splits) {
            if (split instanceof LogRange range
                    && range.changelog()
                    && range.start() >= 0
                    && range.end() - range.start() <= MAX_RECORDS
                    && ranges.size() < MAX_RANGES) {
                ranges.put(range.bucket(), range);
            }
        }
        if (ranges.size() > 1) {
            new LogRpc(table.get(), scan)
                    .heads(Maps.transformValues(ranges, range -> new LogHead.Request(range.start(), HEAD_BYTES)))
                    .forEach((bucket, head) -> heads.put(ranges.get(bucket), head));
        }
    }

    @Nullable
    LogHead take(LogRange range) {
        return heads.remove(range);
    }
}
