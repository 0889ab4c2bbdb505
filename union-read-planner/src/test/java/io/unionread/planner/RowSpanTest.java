package io.unionread.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowSpanTest {
    private static LakeSplit split(LakeSplit.Merge merge, String... files) {
        return new LakeSplit(
                new TableRef(new TableName("db", "t"), 1, 1),
                "",
                1,
                "",
                0,
                Stream.of(files)
                        .map(path ->
                                new LakeFile(path, path.substring(path.indexOf('.') + 1), 1000, 100, false, List.of()))
                        .toList(),
                merge,
                "",
                null);
    }

    private static List<Long> ends(LakeSplit split, int parts) {
        return RowSpan.cut(split, parts).stream().map(RowSpan::to).toList();
    }

    @Test
    void onlyLocalParquetFilesAreCutInside() {
        assertThat(ends(split(LakeSplit.Merge.BY_SEQUENCE, "/a.parquet", "/b.parquet"), 5))
                .containsExactly(40L, 80L, 120L, 160L, 200L);
        assertThat(ends(split(LakeSplit.Merge.NONE, "s3://b/a.parquet", "/b.orc", "/c.parquet"), 6))
                .containsExactly(100L, 200L, 250L, 300L);
    }

    @Test
    void aSplitThatOnlyItsFormatCanReadStaysWhole() {
        assertThat(ends(split(LakeSplit.Merge.PAIMON, "/a.parquet", "/b.parquet"), 4))
                .containsExactly(200L);
        assertThat(ends(split(LakeSplit.Merge.NONE, "/a.lance", "/b.lance"), 4)).containsExactly(200L);
    }

    @Test
    void aSpanNamesItsPositionsInEachFile() {
        assertThat(new RowSpan(150, 230).byFile(split(LakeSplit.Merge.NONE, "/a.orc", "/b.orc", "/c.orc", "/d.orc")))
                .containsExactly(new RowSpan(100, 100), new RowSpan(50, 100), new RowSpan(0, 30), new RowSpan(0, 0));
    }
}
