package io.unionread.scanner.internal.paimon;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.LakeSplit;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.files.LocalParquet;
import io.unionread.scanner.internal.lake.LakeFiles;
import io.unionread.scanner.internal.lake.LakeReader;
import java.util.function.Supplier;

/** The service that reads the splits of Paimon tables. */
public final class PaimonLakeReader implements LakeReader {
    @Override
    public String format() {
        return "paimon";
    }

    @Override
    public LakeFiles open(
            LakeSplit split, Supplier<LakeTable> table, LocalParquet parquet, MemoryBudget budget, ScanContext scan) {
        return new PaimonFiles(split, table, parquet, budget, scan);
    }
}
