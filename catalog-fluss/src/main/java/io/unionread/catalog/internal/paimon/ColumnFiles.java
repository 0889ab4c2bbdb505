package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.paimon.PaimonSplits;
import io.unionread.planner.LakeSplit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.paimon.format.blob.BlobFileFormat;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.VectorType;
import org.apache.paimon.utils.RangeHelper;
import org.jspecify.annotations.Nullable;

/**
 * The files of one range of row ids, in a table with data evolution. Each has some columns for some of the rows, and the
 * newest one that has a value counts.
 *
 * @param files newest first
 * @param vector the range's deleted rows
 */
record ColumnFiles(
        DataSplit source,
        List<DataFileMeta> files,
        @Nullable DeletionFile vector) {

    static List<ColumnFiles> of(DataSplit split) {
        Map<String, DeletionFile> vectors = new HashMap<>();
        List<DeletionFile> listed = split.deletionFiles().orElse(List.of());
        for (int i = 0; i < listed.size(); i++) {
            if (listed.get(i) != null) {
                vectors.put(split.dataFiles().get(i).fileName(), listed.get(i));
            }
        }
        return new RangeHelper<>(DataFileMeta::nonNullRowIdRange)
                .mergeOverlappingRanges(split.dataFiles()).stream()
                        .map(files -> new ColumnFiles(
                                split,
                                files.stream()
                                        .sorted(Comparator.comparingLong(DataFileMeta::maxSequenceNumber)
                                                .reversed())
                                        .toList(),
                                // Paimon files it under the oldest file of ordinary columns.
                                files.stream()
                                        .map(file -> vectors.get(file.fileName()))
                                        .filter(Objects::nonNull)
                                        .findFirst()
                                        .orElse(null)))
                        .toList();
    }

    /** Of a split that is read by position, and so has one range. */
    static ColumnFiles of(LakeSplit split) {
        return of(PaimonSplits.dataSplit(split)).get(0);
    }

    long firstRowId() {
        return files.stream().mapToLong(DataFileMeta::nonNullFirstRowId).min().orElseThrow();
    }

    long rows() {
        return files.stream()
                        .mapToLong(file -> file.nonNullRowIdRange().to)
                        .max()
                        .orElseThrow()
                + 1
                - firstRowId();
    }

    /** The files that can have a say in a column, newest first. Only a file of BLOBs can leave a row to an older one. */
    List<DataFileMeta> holders(DataField field, SchemaCache schemas) {
        List<DataFileMeta> holders = new ArrayList<>();
        for (DataFileMeta file : files) {
            DataField written = schemas.get(file.schemaId()).idToFieldMap().get(field.id());
            if (written != null && (file.writeCols() == null || file.writeCols().contains(written.name()))) {
                holders.add(file);
                if (isWhole(file)) {
                    break;
                }
            }
        }
        return holders;
    }

    /** Whether a file decides its columns for all rows. */
    boolean isWhole(DataFileMeta file) {
        return file.rowCount() == rows() && !BlobFileFormat.isBlobFile(file.fileName());
    }

    /** Whether a file is not one of those that hold only BLOBs or only vectors. */
    static boolean isOrdinary(DataFileMeta file) {
        return !BlobFileFormat.isBlobFile(file.fileName()) && !VectorType.isVectorStoreFile(file.fileName());
    }

    /** Paimon's split of the ordinary files. */
    DataSplit ordinaryColumns() {
        List<DataFileMeta> ordinary =
                files.stream().filter(ColumnFiles::isOrdinary).toList();
        return new ColumnFiles(source, ordinary, vector).ledBy(ordinary.get(ordinary.size() - 1));
    }

    /** Paimon's split of these files, with one of them first. That one has the vector. */
    DataSplit ledBy(DataFileMeta lead) {
        List<DataFileMeta> all = Stream.concat(Stream.of(lead), files.stream().filter(file -> file != lead))
                .toList();
        List<@Nullable DeletionFile> vectors = new ArrayList<>(Collections.nCopies(all.size(), null));
        vectors.set(0, vector);
        return PaimonSplits.withFiles(source, all, vectors, false);
    }
}
