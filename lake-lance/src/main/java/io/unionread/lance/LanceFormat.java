package io.unionread.lance;

import io.unionread.catalog.spi.LakeFormat;
import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.catalog.spi.WarehouseSettings;
import io.unionread.planner.Column;
import io.unionread.planner.LakeSplit;
import io.unionread.scanner.spi.ArrowLakeReader;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** The service behind Lance lakes, for the catalog and for the scanner. */
public final class LanceFormat implements LakeFormat, ArrowLakeReader {
    static final String NAME = "lance";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Warehouse open(WarehouseSettings settings) {
        return new LanceWarehouse(settings);
    }

    @Override
    public Rows read(LakeSplit split, LakeTable table, List<Column> columns, int batchRows, BufferAllocator allocator) {
        return new FragmentScan((LanceTable) table, split, columns, batchRows, allocator);
    }
}
