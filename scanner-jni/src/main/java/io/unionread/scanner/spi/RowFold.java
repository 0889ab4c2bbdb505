package io.unionread.scanner.spi;

import io.unionread.planner.Column;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a host merges the files of a split itself: it brings the rows of each key together, and folds each column. No row
 * is dead.
 *
 * @param runs the split's files, from the oldest to the newest. A key occurs once in a run, if at all.
 * @param key what tells the split's rows apart; empty if there is one run, and so nothing to merge
 * @param rules by name, for each wanted column that is not in the key
 */
public record RowFold(LakeSplit split, List<List<LakeFile>> runs, List<Column> key, Map<String, Rule> rules) {
    /** All but FIRST and LAST pass over NULLs. */
    public enum Rule {
        SUM,
        MIN,
        MAX,
        FIRST,
        FIRST_NOT_NULL,
        LAST,
        LAST_NOT_NULL
    }

    /** The columns to read from the files, for these. */
    public List<Column> withKey(List<Column> columns) {
        return Stream.concat(key.stream(), columns.stream()).distinct().toList();
    }
}
