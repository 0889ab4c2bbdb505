package io.unionread.scanner.internal.iceberg;

import io.unionread.catalog.iceberg.IcebergStorage;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.planner.LakeSplit;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.files.LocalParquet;
import io.unionread.scanner.internal.lake.LakeFiles;
import io.unionread.scanner.internal.lake.LakeReader;
import java.util.function.Supplier;

/** The service that reads the splits of Iceberg tables. */
public final class IcebergLakeReader implements LakeReader {
    @Override
    public String format() {
        return "iceberg";
    }

    @Override
    public LakeFiles open(
            LakeSplit split, Supplier<LakeTable> table, LocalParquet parquet, MemoryBudget budget, ScanContext scan) {
        return new IcebergFiles(split, () -> (IcebergStorage) table.get(), parquet, budget, scan);
    }
}
