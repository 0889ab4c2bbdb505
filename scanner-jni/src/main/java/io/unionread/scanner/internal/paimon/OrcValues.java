package io.unionread.scanner.internal.paimon;

import io.unionread.catalog.paimon.PaimonStorage;
import io.unionread.scanner.internal.files.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.paimon.shade.org.apache.orc.TypeDescription;

/**
 * One vector of scalars in a batch of ORC rows.
 *
 * @param column the column that it is, or lies inside
 */
record OrcValues(ColumnVector vector, int size, TypeDescription type, String column) {
    static List<OrcValues> of(VectorizedRowBatch batch, TypeDescription schema) {
        List<OrcValues> scalars = new ArrayList<>();
        for (int i = 0; i < batch.numCols; i++) {
            new OrcValues(
                            batch.cols[i],
                            batch.size,
                            schema.getChildren().get(i),
                            schema.getFieldNames().get(i))
                    .addScalars(scalars);
        }
        return scalars;
    }

    private void addScalars(List<OrcValues> scalars) {
        if (vector instanceof ListColumnVector list) {
            child(0, list.child, list.childCount).addScalars(scalars);
        } else if (vector instanceof MapColumnVector map) {
            child(0, map.keys, map.childCount).addScalars(scalars);
            child(1, map.values, map.childCount).addScalars(scalars);
        } else if (vector instanceof StructColumnVector struct) {
            for (int i = 0; i < struct.fields.length; i++) {
                child(i, struct.fields[i], size).addScalars(scalars);
            }
        } else {
            scalars.add(this);
        }
    }

    private OrcValues child(int position, ColumnVector values, int count) {
        return new OrcValues(values, count, type.getChildren().get(position), column);
    }

    /** The positions that hold a value. */
    IntStream present() {
        return IntStream.range(0, vector.isRepeating ? Math.min(1, size) : size)
                .filter(row -> vector.noNulls || !vector.isNull[row]);
    }

    /** The writer pads a CHAR with spaces and the reader trims them, so only a value of the full length is certain. */
    void checkChars() {
        if (type.getCategory() == TypeDescription.Category.CHAR
                && vector instanceof BytesColumnVector texts
                && present()
                        .mapToObj(texts::toString)
                        .anyMatch(text -> text.codePointCount(0, text.length()) < type.getMaxLength())) {
            throw new StoredFile.Unreadable(
                    ("ORC pads a CHAR with spaces, so a shorter value in column '%s' may have ended in some. Set the catalog"
                                    + " property %s (in a Fluss catalog, fluss.lake.paimon.%2$s) to 'true' to read it without any, or use STRING or Parquet")
                            .formatted(column, PaimonStorage.TRIM_ORC_CHARS));
        }
    }
}
