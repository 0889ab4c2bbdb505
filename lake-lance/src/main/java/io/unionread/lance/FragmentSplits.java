package io.unionread.lance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.unionread.catalog.spi.LakeFailures;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableDef;
import io.unionread.planner.spi.LakeSource.Listing;
import io.unionread.planner.spi.LakeSource.PlacedSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;

/** Cuts a version into splits of neighbouring fragments. Lance keeps no statistics by which to leave one out. */
final class FragmentSplits {
    /** Lance reads ahead within a scan, outside the memory budget, but never past its split. */
    private static final long SPLIT_BYTES = 32 << 20;

    /** Fluss writes a fragment for every 512 rows. */
    private static final int SPLIT_FRAGMENTS = 256;

    private static final int FORMAT_VERSION = 1;
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    /**
     * What a split says beyond its files.
     *
     * @param fragments the id of each file's fragment
     * @param filter in Lance's SQL; empty for none
     */
    record Encoded(int version, List<Integer> fragments, String filter) {}

    private FragmentSplits() {}

    static Listing list(DatasetLocation location, Dataset dataset, TableDef table, String filter)
            throws JsonProcessingException {
        List<Fragment> fragments = dataset.getFragments();
        List<PlacedSplit> splits = new ArrayList<>();
        for (int next = 0; next < fragments.size(); ) {
            List<Integer> ids = new ArrayList<>();
            List<LakeFile> files = new ArrayList<>();
            for (long bytes = 0;
                    next < fragments.size() && bytes < SPLIT_BYTES && ids.size() < SPLIT_FRAGMENTS;
                    next++) {
                LakeFile file = describe(location, fragments.get(next));
                ids.add(fragments.get(next).getId());
                files.add(file);
                bytes += file.bytes();
            }
            String encoded = JSON.writeValueAsString(new Encoded(FORMAT_VERSION, ids, filter));
            LakeSplit split = new LakeSplit(
                    table.ref(), "", dataset.version(), "", 0, files, LakeSplit.Merge.NONE, encoded, null);
            splits.add(new PlacedSplit(split, List.of(), -1));
        }
        return new Listing(dataset.version(), splits, fragments.size());
    }

    /** A fragment goes by the name of its first data file. Lance itself leaves out the rows that it has deleted. */
    static LakeFile describe(DatasetLocation location, Fragment fragment) {
        FragmentMetadata metadata = fragment.metadata();
        long bytes = metadata.getFiles().stream()
                .map(DataFile::getFileSizeBytes)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .sum();
        long rows = metadata.getDeletionFile() == null ? metadata.getPhysicalRows() : fragment.countRows();
        return new LakeFile(
                location.dataFile(metadata.getFiles().get(0).getPath()),
                LanceFormat.NAME,
                bytes,
                rows,
                false,
                List.of());
    }

    static Encoded decode(LakeSplit split) {
        Encoded encoded;
        try {
            encoded = JSON.readValue(split.encoded(), Encoded.class);
        } catch (JsonProcessingException e) {
            throw LakeFailures.malformed(split, e);
        }
        if (encoded == null
                || encoded.version() != FORMAT_VERSION
                || encoded.fragments().size() != split.files().size()) {
            throw LakeFailures.malformed(split, null);
        }
        return encoded;
    }
}
