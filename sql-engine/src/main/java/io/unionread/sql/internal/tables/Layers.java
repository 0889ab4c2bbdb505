package io.unionread.sql.internal.tables;

import io.unionread.sql.internal.tables.StoredTable.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Lets a write cost what it changes, and not what is there. Each write lays a file on top of the others. Under a key, a
 * row hides that key's rows in lower layers, and no layer holds a key twice. Layers are merged so that each is several
 * times as large as all above it. So there are few, and a row is written again only a few times.
 */
public final class Layers {
    private static final int GROWTH = 8;

    /** A layer below both is sooner written again than read apart. */
    private static final long SMALL_ROWS = 8192;

    private static final long SMALL_BYTES = 1 << 20;

    private Layers() {}

    /** The files by layer, the lowest first. */
    public static List<List<DataFile>> of(List<DataFile> files) {
        return List.copyOf(files.stream()
                .collect(Collectors.groupingBy(DataFile::layer, TreeMap::new, Collectors.toList()))
                .values());
    }

    public static long rows(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    /**
     * The files with one more on top.
     *
     * @param merge writes the rows of some topmost layers as one file, and is told whether they are all that there are
     */
    public static List<DataFile> adding(
            List<DataFile> files, DataFile added, BiFunction<List<DataFile>, Boolean, DataFile> merge) {
        List<List<DataFile>> layers = new ArrayList<>(of(files));
        List<DataFile> top = stacked(files, added);
        while (!top.isEmpty() && !layers.isEmpty() && isOutgrown(layers.get(layers.size() - 1), rows(top))) {
            top.addAll(0, layers.remove(layers.size() - 1));
        }
        List<DataFile> kept = layers.stream().flatMap(List::stream).collect(Collectors.toCollection(ArrayList::new));
        kept.addAll(top.size() > 1 ? stacked(kept, merge.apply(top, kept.isEmpty())) : top);
        return kept;
    }

    private static boolean isOutgrown(List<DataFile> layer, long rowsAbove) {
        return rows(layer) <= GROWTH * rowsAbove
                || (rows(layer) < SMALL_ROWS
                        && layer.stream().mapToLong(DataFile::bytes).sum() < SMALL_BYTES);
    }

    /** The file as the layer above these, or nothing if it is empty. */
    private static List<DataFile> stacked(List<DataFile> below, DataFile file) {
        int layer = below.stream().mapToInt(DataFile::layer).max().orElse(-1) + 1;
        return new ArrayList<>(
                file.rows() == 0 ? List.of() : List.of(new DataFile(file.id(), file.rows(), file.bytes(), layer)));
    }
}
