package io.unionread.scanner.internal.lake;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.LakeSplit;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.files.LocalParquet;
import java.util.function.Supplier;

/** The scanner's half of a lake format. Each scanner has one instance of each, found as a service. It is thread-safe. */
public interface LakeReader {
    /** As in {@link io.unionread.catalog.spi.LakeFormat#name}. */
    String format();

    /** Opens nothing yet. Asking for the table may connect to the lake. */
    LakeFiles open(
            LakeSplit split, Supplier<LakeTable> table, LocalParquet parquet, MemoryBudget budget, ScanContext scan);
}
