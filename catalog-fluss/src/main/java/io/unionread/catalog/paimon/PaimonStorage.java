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

    /** The table to read a split with. In place of a remote file, the split may name a local copy. */
    FileStoreTable table(LakeSplit split, TrafficListener traffic);

    /** The zones that the JVM may have been in which wrote a file. */
    List<TimeZone> writerZones(DataFileMeta file);

    /** Whether one of the options above is on. */
    boolean isOn(String option);
}
