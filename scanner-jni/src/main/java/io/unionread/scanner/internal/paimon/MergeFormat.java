package io.unionread.scanner.internal.paimon;

import io.unionread.catalog.fileio.ForwardingFileIO;
import io.unionread.catalog.paimon.ReadOnlyFormat;
import java.io.IOException;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Lets Paimon's merging reader get its rows from {@link FileReaders}. It picks a format by the end of a file's name, so
 * it is shown names that end in this one, and the format hands each file back to the file system that it came with.
 */
public final class MergeFormat implements FileFormatFactory {
    static final String IDENTIFIER = "unionread";

    /** A file system that also decodes its data files. */
    abstract static class Decoding extends ForwardingFileIO {
        private static final long serialVersionUID = 1L;

        Decoding(FileIO storage) {
            super(storage);
        }

        abstract FileRecordReader<InternalRow> decode(Path file, RowType all, RowType wanted) throws IOException;
    }

    @Override
    public String identifier() {
        return IDENTIFIER;
    }

    @Override
    public FileFormat create(FormatContext context) {
        return new ReadOnlyFormat(IDENTIFIER) {
            @Override
            public FormatReaderFactory createReaderFactory(
                    RowType all, RowType wanted, @Nullable List<Predicate> filters) {
                return file -> ((Decoding) file.fileIO()).decode(file.filePath(), all, wanted);
            }
        };
    }
}
