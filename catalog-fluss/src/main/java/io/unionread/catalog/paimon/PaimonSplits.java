package io.unionread.catalog.paimon;

import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.EncodedSplit;
import io.unionread.planner.LakeSplit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.table.source.IncrementalSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.SplitSerializer;
import org.jspecify.annotations.Nullable;

/** Paimon's own splits, and the text in which they travel inside the planner's. */
public final class PaimonSplits {
    /** A prefix, a UUID and a count. Iceberg's names are alike, but pad the count with zeros. */
    private static final Pattern PAIMON_NAME = Pattern.compile(".*\\p{XDigit}{4}-\\p{XDigit}{12}-(0|[1-9]\\d*)\\..*");

    private PaimonSplits() {}

    /** In the order of {@link LakeSplit#files()}. */
    public static List<DataFileMeta> dataFiles(Split split) {
        return split instanceof IncrementalSplit diff
                ? Stream.concat(diff.beforeFiles().stream(), diff.afterFiles().stream())
                        .toList()
                : ((DataSplit) split).dataFiles();
    }

    /** A split of the same bucket. The vectors are one for each file, or none at all. */
    public static DataSplit withFiles(
            DataSplit split, List<DataFileMeta> files, List<@Nullable DeletionFile> vectors, boolean raw) {
        DataSplit.Builder builder = DataSplit.builder()
                .withSnapshot(split.snapshotId())
                .withPartition(split.partition())
                .withBucket(split.bucket())
                .withTotalBuckets(split.totalBuckets())
                .withBucketPath(split.bucketPath())
                .isStreaming(split.isStreaming())
                .rawConvertible(raw)
                .withDataFiles(files);
        return (vectors.isEmpty() ? builder : builder.withDataDeletionFiles(vectors)).build();
    }

    /** False for a file that was taken over from another system, such as Hive, which keeps its name. */
    public static boolean writtenByPaimon(DataFileMeta file) {
        return PAIMON_NAME.matcher(file.fileName()).matches();
    }

    /** Paimon's own form of a split that is not the difference between two snapshots. */
    public static DataSplit dataSplit(LakeSplit split) {
        return (DataSplit) decode(split);
    }

    /** The text of {@link LakeSplit#encoded()}. */
    public static EncodedSplit encode(Split split) {
        try {
            return EncodedSplit.base64(SplitSerializer.serialize(split));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Paimon's own form of any split. Reading an increment also gives retractions, which are not rows. */
    public static Split decode(LakeSplit split) {
        try {
            return SplitSerializer.deserialize(Base64.getDecoder().decode(split.encoded()));
        } catch (IOException | RuntimeException e) {
            throw LakeFailures.malformed(split, e);
        }
    }
}
