package io.unionread.scanner;

import io.unionread.planner.LakeSplit;
import io.unionread.planner.PkFull;
import io.unionread.planner.PkTail;
import io.unionread.planner.Split;
import io.unionread.planner.Unexpired;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanContext;

/** The counters that a kind of split reports to. */
record SplitCounters(Counter ranges, Counter rangeTime, Counter sideRows, Counter sideTime) {
    static final SplitCounters LOOKUP = ofLog(Counter.LOOKUPS, Counter.LOOKUP_TIME);

    static SplitCounters of(Split split) {
        if (split instanceof Unexpired unexpired) {
            return of(unexpired.split());
        }
        if (split instanceof LakeSplit lake) {
            return lake.suppressedBy() == null
                    ? ofLake(Counter.LAKE_RANGES, Counter.LAKE_RANGE_TIME)
                    : ofLake(Counter.LAKE_SUPPRESS_RANGES, Counter.LAKE_SUPPRESS_RANGE_TIME);
        }
        if (split instanceof PkFull) {
            return ofLog(Counter.PK_FULL_RANGES, Counter.PK_FULL_RANGE_TIME);
        }
        return split instanceof PkTail
                ? ofLog(Counter.PK_TAIL_RANGES, Counter.PK_TAIL_RANGE_TIME)
                : ofLog(Counter.LOG_RANGES, Counter.LOG_RANGE_TIME);
    }

    private static SplitCounters ofLake(Counter ranges, Counter time) {
        return new SplitCounters(ranges, time, Counter.LAKE_ROWS, Counter.LAKE_TIME);
    }

    private static SplitCounters ofLog(Counter ranges, Counter time) {
        return new SplitCounters(ranges, time, Counter.LOG_ROWS, Counter.LOG_TIME);
    }

    void add(ScanContext scan, long rows, long nanos) {
        scan.count(sideRows, rows);
        scan.count(sideTime, nanos);
        scan.count(rangeTime, nanos);
    }
}
