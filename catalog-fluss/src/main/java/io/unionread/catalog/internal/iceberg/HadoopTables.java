package io.unionread.catalog.internal.iceberg;

import com.google.common.primitives.Ints;
import io.unionread.planner.TableName;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/** Iceberg's Hadoop catalog: a folder for each database and table, and in that a numbered file for each commit. */
record HadoopTables(FileIO storage, String warehouse) implements TableDirectory {
    private static final String METADATA = "metadata";
    private static final List<String> ENDINGS = List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");
    private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(\\.gz)?\\.metadata\\.json(\\.gz)?");

    /** A name becomes a part of a path. */
    private static final Pattern NO_FOLDER = Pattern.compile("\\.{0,2}|.*[/\\\\:].*", Pattern.DOTALL);

    @Override
    public String locationKey() {
        return "warehouse";
    }

    @Override
    public List<String> databases() throws IOException {
        checkWarehouse();
        return folders(new Path(warehouse));
    }

    private void checkWarehouse() throws IOException {
        if (!storage.exists(new Path(warehouse))) {
            throw new IOException("no such folder here");
        }
    }

    @Override
    public List<String> tables(String database) throws IOException {
        Path folder = new Path(warehouse, database);
        List<String> tables = new ArrayList<>();
        for (String name : folders(folder)) {
            if (latest(new Path(new Path(folder, name), METADATA)).isPresent()) {
                tables.add(name);
            }
        }
        return tables;
    }

    private List<String> folders(Path parent) throws IOException {
        return Arrays.stream(storage.listStatus(parent))
                .filter(FileStatus::isDir)
                .map(folder -> folder.getPath().getName())
                .toList();
    }

    @Override
    public Optional<TableState> load(TableName name, @Nullable TableState earlier) throws IOException {
        if (NO_FOLDER.matcher(name.database()).matches()
                || NO_FOLDER.matcher(name.table()).matches()) {
            return Optional.empty();
        }
        Path folder = new Path(new Path(warehouse, name.database()), name.table());
        Optional<Path> file = latest(new Path(folder, METADATA));
        if (file.isEmpty()) {
            checkWarehouse();
            return Optional.empty();
        }
        return Optional.of(
                TableState.read(storage, file.get().toString(), earlier).foundIn(folder.toString()));
    }

    /** The hint is written after a commit and may lag, or be lost. Listing is the sure way, and slow for a long history. */
    private Optional<Path> latest(Path metadata) throws IOException {
        Optional<Path> latest = Optional.empty();
        for (int version = hint(metadata); version > 0; version++) {
            Optional<Path> next = file(metadata, version);
            if (next.isEmpty()) {
                break;
            }
            latest = next;
        }
        return latest.isPresent()
                ? latest
                : Arrays.stream(storage.listStatus(metadata))
                        .map(file -> VERSION.matcher(file.getPath().getName()))
                        .filter(Matcher::matches)
                        .max(Comparator.comparingInt(name -> Integer.parseInt(name.group(1))))
                        .map(name -> new Path(metadata, name.group()));
    }

    private int hint(Path metadata) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Ints.tryParse(storage.readFileUtf8(new Path(metadata, "version-hint.text"))
                            .strip()),
                    0);
        } catch (FileNotFoundException e) {
            return 0;
        }
    }

    private Optional<Path> file(Path metadata, int version) throws IOException {
        for (String ending : ENDINGS) {
            Path file = new Path(metadata, "v" + version + ending);
            if (storage.exists(file)) {
                return Optional.of(file);
            }
        }
        return Optional.empty();
    }
}
