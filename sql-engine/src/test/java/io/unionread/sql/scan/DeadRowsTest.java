package io.unionread.sql.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.LakeFile;
import io.unionread.scanner.LiveRows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both ways to drop rows by position, on files that end before, at and after the end of a chunk, a batch and a mask. */
class DeadRowsTest {
    private static final int[] FILE_ROWS = {1, 1_200_000, 7, 2048, 2049, 262_144, 524_288, 524_289, 9, 300_000};
    private static final List<LiveRows> FILES = new ArrayList<>();
    private static final BitSet LIVE_IDS = new BitSet();

    @BeforeAll
    static void writeFiles(@TempDir Path folder) throws SQLException {
        Random random = new Random(1);
        int first = 0;
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            for (int rows : FILE_ROWS) {
                // The names sort against the order of the scan.
                String path = folder.resolve((99 - FILES.size()) + ".parquet").toString();
                DuckDb.run(
                        duck,
                        "COPY (SELECT range AS id FROM range(%d, %d)) TO %s (ROW_GROUP_SIZE 100001)"
                                .formatted(first, first + rows, SqlText.path(path)));
                BitSet dead = new BitSet();
                for (int row = 0; row < rows; row++) {
                    dead.set(row, random.nextInt(4) == 0 || row == rows - 2);
                    LIVE_IDS.set(first + row, !dead.get(row));
                }
                FILES.add(new LiveRows(
                        new LakeFile(path, "parquet", 0, rows, false, List.of()), rows - dead.cardinality(), dead));
                first += rows;
            }
        }
    }

    @Test
    void masksKeepTheLiveRows() throws SQLException {
        assertThat(ids(inputs -> RowMasks.keepLive(FILES, inputs))).isEqualTo(LIVE_IDS);
    }

    @Test
    void masksKeepTheLiveRowsThatPassAFilter() throws SQLException {
        BitSet expected = (BitSet) LIVE_IDS.clone();
        expected.clear(0, 700_000);

        assertThat(ids(inputs -> RowMasks.keepLive(FILES, inputs) + " AND id >= 700000"))
                .isEqualTo(expected);
    }

    @Test
    void flagsKeepTheLiveRows() throws SQLException {
        assertThat(ids(inputs -> DeadFlags.keepLive(FILES, inputs))).isEqualTo(LIVE_IDS);
    }

    @Test
    void aFilterDoesNotShiftTheFlags() throws SQLException {
        BitSet expected = (BitSet) LIVE_IDS.clone();
        expected.clear(0, 700_000);

        assertThat(ids(inputs -> DeadFlags.keepLive(FILES, inputs) + " AND id >= 700000"))
                .isEqualTo(expected);
    }

    private interface Clause {
        String sql(Inputs inputs) throws SQLException;
    }

    private static BitSet ids(Clause clause) throws SQLException {
        String scan = SqlText.readParquet(
                FILES.stream().map(live -> live.file().path()).toList());
        try (BufferAllocator allocator = new RootAllocator();
                DuckDBConnection duck = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
                Inputs inputs = new Inputs(duck, allocator, Runnable::run, new Progress());
                Statement statement = duck.createStatement()) {
            statement.execute("SET preserve_insertion_order = false");
            BitSet ids = new BitSet();
            try (ResultSet rows = statement.executeQuery("SELECT id FROM " + scan + " f" + clause.sql(inputs))) {
                while (rows.next()) {
                    ids.flip(rows.getInt(1));
                }
            }
            return ids;
        }
    }
}
