package io.unionread.catalog.paimon;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.storage.TrafficListener;
import io.unionread.planner.LakeSplit;
import java.util.List;
import java.util.TimeZone;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.FileStoreTable;

/** One Paimon table, for those who read the files of its splits. */
public interface PaimonStorage extends LakeTable {
    /** The catalog's option that accepts a time which an ORC file does not determine. */
    String GUESS_ORC_TIMES = "orc.guess-times";

    /** The catalog's option that accepts an ORC file's CHAR values without their trailing spaces. */
    String TRIM_ORC_CHARS = "orc.trim-chars";

    /**
     * The table to read a split with. In place of a remote file, the split may name a local copy.
     *
     * @param inOrder whether to fetch the start of each file while the one before it is read
     */
    FileStoreTable table(LakeSplit split, boolean inOrder, TrafficListener traffic);

    /** The zones that the JVM may have been in which wrote a file. */
    List<TimeZone> writerZones(DataFileMeta file);

    /** Whether one of the options above is on. */
    boolean isOn(String option);

    /**
     * A file that has a column for some rows of a split.
     *
     * @param file a split of this file alone, with none of its rows deleted
     * @param firstRow the position of its first row among those of the split
     */
    record Holder(LakeSplit file, int firstRow) {
        public int endRow() {
            return Math.toIntExact(firstRow + file.rows());
        }
    }

    /** For one of the splits that {@link #byPosition} makes under data evolution, the files of a column, newest first. */
    List<Holder> holders(LakeSplit split, String column);
}
