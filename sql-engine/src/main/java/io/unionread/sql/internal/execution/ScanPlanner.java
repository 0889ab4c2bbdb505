package io.unionread.sql.internal.execution;

import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import java.util.List;

/** Plans one statement's scans of tables, in order. Scans of the same table see the same rows. */
public interface ScanPlanner {
    List<ScanPlan> plan(List<ScanRequest> requests);
}
