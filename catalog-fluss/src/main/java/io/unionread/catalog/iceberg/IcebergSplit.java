package io.unionread.catalog.iceberg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.catalog.storage.ByteRange;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.UnionReadException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link LakeSplit#encoded()} holds for Iceberg: data files of one partition, and each delete file that applies to
 * any of them. Sequence numbers tell to which, so the size grows with the sum of both kinds and not with their product.
 *
 * @param schemaId the schema in which column names are looked up
 * @param constants by field id, each identity partition column's value as Base64 of Iceberg's binary form, or null
 * @param keyId the field id of a primary key that is one integer or date; otherwise -1
 * @param data in the order of {@link LakeSplit#files()}
 * @param deletes oldest first
 */
public record IcebergSplit(
        int version,
        int schemaId,
        Map<Integer, @Nullable String> constants,
        int keyId,
        List<Data> data,
        List<Delete> deletes) {
    public static final int VERSION = 1;

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    /** By identity: a snapshot's splits are planned once, and read by many queries. */
    private static final Cache<String, IcebergSplit> DECODED =
            CacheBuilder.newBuilder().weakKeys().build();

    /**
     * @param location as the manifest has it, which is how position deletes name the file
     * @param original whether it is known not to come from a compaction, so that its rows are as old as its sequence number
     */
    public record Data(String location, long sequence, boolean original, long minKey, long maxKey) {}

    /**
     * @param equalityIds empty if it deletes by position
     * @param target the location of the only data file that it concerns, if that is known
     * @param vector where a deletion vector lies in the file; null for any other kind
     */
    public record Delete(
            LakeFile file,
            long sequence,
            List<Integer> equalityIds,
            @Nullable String target,
            @Nullable ByteRange vector) {}

    public String encode() {
        return JSON.valueToTree(this).toString();
    }

    public static IcebergSplit of(LakeSplit split) {
        return DECODED.asMap().computeIfAbsent(split.encoded(), text -> decode(split));
    }

    private static IcebergSplit decode(LakeSplit split) {
        try {
            JsonNode root = JSON.readTree(split.encoded());
            if (root.path("version").asInt() > VERSION) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "The Iceberg split has format version %s, and this release reads up to version %d. Upgrade the scanner to the planner's release."
                                .formatted(root.get("version"), VERSION));
            }
            IcebergSplit decoded = JSON.treeToValue(root, IcebergSplit.class);
            if (decoded == null || decoded.data.size() != split.files().size()) {
                throw LakeFailures.malformed(split, null);
            }
            return decoded;
        } catch (JsonProcessingException e) {
            throw LakeFailures.malformed(split, e);
        }
    }
}
