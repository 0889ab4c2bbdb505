package io.unionread.lance;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.unionread.catalog.storage.Store;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that each describe one version of a dataset. They are looked at here before Lance sees them, because it
 * aborts the whole process on one that is cut short.
 *
 * @param store null if the folder is local
 */
record Manifests(String folder, @Nullable Store store) {
    private static final byte[] LAST_BYTES = "LANC".getBytes(US_ASCII);

    /** A name is the version, or in newer datasets its complement in twenty digits. */
    private static final Pattern NAME = Pattern.compile("(?:(\\d{1,18})|(18\\d{18}))\\.manifest");

    /** Empty if there is no such dataset. */
    NavigableSet<Long> versions() throws IOException {
        return names().stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name ->
                        name.group(1) != null ? Long.parseLong(name.group(1)) : ~Long.parseUnsignedLong(name.group(2)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private List<String> names() throws IOException {
        if (store != null) {
            return store.list(uri(folder)).stream().map(Store.Entry::name).toList();
        }
        if (Files.notExists(Path.of(folder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    void checkWhole(long version) throws IOException {
        for (String name : List.of(Long.toString(version), Long.toUnsignedString(~version))) {
            String file = folder + "/" + name + ".manifest";
            Optional<byte[]> end = store == null ? localEnd(file) : remoteEnd(store, uri(file));
            if (end.isPresent()) {
                if (!Arrays.equals(end.get(), LAST_BYTES)) {
                    throw new EOFException(file);
                }
                return;
            }
        }
        throw new FileNotFoundException("the manifest of version " + version + " in " + folder);
    }

    private static Optional<byte[]> localEnd(String file) throws IOException {
        if (Files.notExists(Path.of(file))) {
            return Optional.empty();
        }
        try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
            byte[] end = new byte[(int) Math.min(LAST_BYTES.length, in.length())];
            in.seek(in.length() - end.length);
            in.readFully(end);
            return Optional.of(end);
        }
    }

    private static Optional<byte[]> remoteEnd(Store store, URI file) throws IOException {
        Optional<Long> start = store.find(file).map(entry -> entry.size() - LAST_BYTES.length);
        if (start.isEmpty() || start.get() < 0) {
            return start.map(tooShort -> new byte[0]);
        }
        try (Store.Handle in = store.open(file)) {
            return Optional.of(in.read(start.get(), LAST_BYTES.length).bytes());
        }
    }

    /** The location must have the form {@code s3://BUCKET/PATH}. */
    private static URI uri(String location) throws IOException {
        String[] parts = location.split("/", 4);
        try {
            return new URI("s3", parts[2], "/" + parts[3], null, null);
        } catch (URISyntaxException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
