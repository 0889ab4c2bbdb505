package io.unionread.planner;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The positions [from, to) among the rows of a lake split, counted through its files in order, dead ones included. */
public record RowSpan(long from, long to) {
    private static final Set<String> READ_BY_FILE = Set.of("parquet", "orc", "avro");

    public RowSpan {
        checkArgument(0 <= from && from <= to, "bad row span [%s, %s)", from, to);
    }

    /**
     * At most so many spans of about equal length, which together cover a split once. Only a local Parquet file is cut
     * inside, since each reader of any other would fetch or decode what lies before its span.
     */
    public static List<RowSpan> cut(LakeSplit split, int parts) {
        long rows = split.rows();
        SortedSet<Long> ends = new TreeSet<>();
        if (split.merge().isByPosition()
                && split.files().stream().allMatch(file -> READ_BY_FILE.contains(file.format()))) {
            long start = 0;
            int part = 1;
            for (LakeFile file : split.files()) {
                long end = start + file.rows();
                for (; part < parts && rows * part / parts < end; part++) {
                    long wanted = rows * part / parts;
                    boolean inside = file.local() && file.format().equals("parquet");
                    ends.add(inside ? wanted : wanted - start < end - wanted ? start : end);
                }
                start = end;
            }
        }
        ends.remove(0L);
        ends.add(rows);
        List<RowSpan> spans = new ArrayList<>();
        long from = 0;
        for (long to : ends) {
            spans.add(new RowSpan(from, to));
            from = to;
        }
        return spans;
    }

    public long length() {
        return to - from;
    }

    /** For each file of the split, the span's positions in that file. */
    public List<RowSpan> byFile(LakeSplit split) {
        List<RowSpan> spans = new ArrayList<>();
        long start = 0;
        for (LakeFile file : split.files()) {
            spans.add(new RowSpan(
                    Longs.constrainToRange(from - start, 0, file.rows()),
                    Longs.constrainToRange(to - start, 0, file.rows())));
            start += file.rows();
        }
        return spans;
    }

    /** The files of the split that have some of its rows. */
    public List<LakeFile> files(LakeSplit split) {
        List<RowSpan> spans = byFile(split);
        return IntStream.range(0, spans.size())
                .filter(file -> spans.get(file).length() > 0)
                .mapToObj(split.files()::get)
                .toList();
    }
}
