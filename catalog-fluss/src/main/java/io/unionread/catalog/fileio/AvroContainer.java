package io.unionread.catalog.fileio;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.paimon.shade.org.apache.avro.file.DataFileConstants;
import org.apache.paimon.shade.org.apache.avro.io.BinaryDecoder;
import org.apache.paimon.shade.org.apache.avro.io.Decoder;
import org.apache.paimon.shade.org.apache.avro.io.DecoderFactory;

/**
 * Avro takes a file that is cut short for a whole one with fewer records, and a manifest read that way is a shorter
 * list of files. So it must have the size that its referrer records, and end with the marker that its header names.
 */
public final class AvroContainer {
    private AvroContainer() {}

    /** A file of another format is checked by its size alone. */
    public static byte[] readWhole(InputStream source, String path, OptionalLong recordedSize) throws IOException {
        byte[] bytes;
        try (source) {
            bytes = source.readAllBytes();
        }
        if (bytes.length != recordedSize.orElse(bytes.length)) {
            throw new EOFException(
                    "%s has %d bytes instead of %d".formatted(path, bytes.length, recordedSize.getAsLong()));
        }
        byte[] magic = DataFileConstants.MAGIC;
        if (bytes.length < magic.length) {
            throw new EOFException(path + " ends inside its header");
        }
        if (Arrays.equals(Arrays.copyOf(bytes, magic.length), magic)) {
            byte[] marker = marker(DecoderFactory.get().binaryDecoder(bytes, null));
            if (!Arrays.equals(bytes, bytes.length - marker.length, bytes.length, marker, 0, marker.length)) {
                throw new EOFException(path + " ends inside a block");
            }
        }
        return bytes;
    }

    /** The number of records in a whole file. */
    public static long records(byte[] file) throws IOException {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(file, null);
        marker(in);
        long records = 0;
        while (!in.isEnd()) {
            records += in.readLong();
            in.skipBytes();
            in.skipFixed(DataFileConstants.SYNC_SIZE);
        }
        return records;
    }

    /** Reads the header. */
    private static byte[] marker(Decoder header) throws IOException {
        header.skipFixed(DataFileConstants.MAGIC.length);
        for (long entries = header.readMapStart(); entries > 0; entries = header.mapNext()) {
            for (long i = 0; i < entries; i++) {
                header.skipString();
                header.skipBytes();
            }
        }
        byte[] marker = new byte[DataFileConstants.SYNC_SIZE];
        header.readFixed(marker);
        return marker;
    }
}
