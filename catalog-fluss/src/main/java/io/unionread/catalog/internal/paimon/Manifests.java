package io.unionread.catalog.internal.paimon;

import io.unionread.catalog.fileio.AvroContainer;
import io.unionread.catalog.fileio.ForwardingFileIO;
import io.unionread.catalog.paimon.ReadOnlyFormat;
import io.unionread.catalog.paimon.TableOptions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.FormatReaderContext;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.fs.ByteArraySeekableStream;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The format through which Paimon reads manifests and lists of them here, each as a whole {@link AvroContainer}.
 */
public final class Manifests implements FileFormatFactory {
    private static final String IDENTIFIER = "unionread-manifest";
    private static final String STORED_FORMAT = "unionread.manifest.format";

    /** The table, with its manifests read through this format. */
    static FileStoreTable checked(FileStoreTable table) {
        String stored = table.coreOptions().manifestFormatString();
        return stored.equals(IDENTIFIER)
                ? table
                : TableOptions.override(
                        table, Map.of(CoreOptions.MANIFEST_FORMAT.key(), IDENTIFIER, STORED_FORMAT, stored));
    }

    @Override
    public String identifier() {
        return IDENTIFIER;
    }

    @Override
    public FileFormat create(FormatContext format) {
        FileFormat stored = FileFormat.fromIdentifier(format.options().get(STORED_FORMAT), format);
        return new ReadOnlyFormat(IDENTIFIER) {
            @Override
            public FormatReaderFactory createReaderFactory(
                    RowType all, RowType wanted, @Nullable List<Predicate> filters) {
                FormatReaderFactory readers = stored.createReaderFactory(all, wanted, filters);
                return file -> readers.createReader(new FormatReaderContext(
                        ForwardingFileIO.serving(new ByteArraySeekableStream(readWhole(file)), file.fileIO()),
                        file.filePath(),
                        file.fileSize()));
            }
        };
    }

    private static byte[] readWhole(FormatReaderFactory.Context file) throws IOException {
        return AvroContainer.readWhole(
                file.fileIO().newInputStream(file.filePath()),
                file.filePath().toString(),
                OptionalLong.of(file.fileSize()));
    }
}
