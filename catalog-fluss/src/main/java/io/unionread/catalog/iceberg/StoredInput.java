package io.unionread.catalog.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A file of known length as Iceberg's readers take it. */
public record StoredInput(String location, long length, Opener opener) implements InputFile {
    /** Opens the file anew each time. */
    public interface Opener {
        org.apache.paimon.fs.SeekableInputStream open() throws IOException;
    }

    @Override
    public long getLength() {
        return length;
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public SeekableInputStream newStream() {
        org.apache.paimon.fs.SeekableInputStream in;
        try {
            in = opener.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new SeekableInputStream() {
            @Override
            public long getPos() throws IOException {
                return in.getPos();
            }

            @Override
            public void seek(long position) throws IOException {
                in.seek(position);
            }

            @Override
            public int read() throws IOException {
                return in.read();
            }

            @Override
            public int read(byte[] buffer, int from, int count) throws IOException {
                return in.read(buffer, from, count);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }
}
