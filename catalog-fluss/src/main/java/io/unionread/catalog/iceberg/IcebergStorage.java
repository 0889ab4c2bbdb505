package io.unionread.catalog.iceberg;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.PaddedChars;
import io.unionread.planner.Column;
import io.unionread.planner.DataType;
import org.apache.iceberg.TableMetadata;
import org.apache.paimon.fs.FileIO;

/** One Iceberg table, for those who read the files of its splits. */
public interface IcebergStorage extends LakeTable {
    /** Recent metadata that has this schema. */
    TableMetadata metadataWith(int schemaId);

    /** Whether Fluss writes the table. Its columns then keep their names. */
    boolean isTiered();

    FileIO files();

    /** Fluss's INDEXED row format fills a CHAR with zero bytes, and tiering copies them. */
    static boolean isPadded(Column column, TableMetadata table) {
        return column.type().kind() == DataType.Kind.CHAR && PaddedChars.occurUnder(table.properties());
    }
}
