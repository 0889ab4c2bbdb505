package io.unionread.lance;

import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeFile;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.spi.ArrowLakeReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.fragment.DataFile;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** One native scan over the fragments of a split. */
final class FragmentScan implements ArrowLakeReader.Rows {
    private static final int BATCHES_AHEAD = 2;

    private final DatasetLocation location;
    private final LakeSplit split;
    private final FragmentSplits.Encoded encoded;

    /** The last one opened comes first. */
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    private final ArrowReader batches;
    private long rows;

    FragmentScan(LanceTable table, LakeSplit split, List<Column> columns, int batchRows, BufferAllocator allocator) {
        this.location = table.location();
        this.split = split;
        this.encoded = FragmentSplits.decode(split);
        try {
            Dataset dataset = keep(location.open(split.snapshotId(), allocator));
            checkColumns(dataset, columns);
            checkFiles(dataset);
            TextCheck.Scans scans = (wanted, options) -> start(dataset, wanted, options.batchSize(batchRows));
            table.textCheck().check(split, encoded.fragments(), columns, scans);
            ScanOptions.Builder options = new ScanOptions.Builder().fragmentIds(encoded.fragments());
            batches = scans.start(columns, encoded.filter().isEmpty() ? options : options.filter(encoded.filter()));
        } catch (IOException | RuntimeException e) {
            close();
            throw location.failure(action(), e);
        }
    }

    private ArrowReader start(Dataset dataset, List<Column> columns, ScanOptions.Builder options) {
        if (columns.stream().allMatch(LanceFilter::canName)) {
            options.columns(columns.stream().map(Column::name).toList());
        }
        options.batchReadahead(BATCHES_AHEAD).useScalarIndex(false);
        LanceScanner scanner = keep(dataset.newScan(options.build()));
        return keep(scanner.scanBatches());
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private void checkColumns(Dataset dataset, List<Column> columns) {
        List<String> stored =
                dataset.getSchema().getFields().stream().map(Field::getName).toList();
        for (Column column : columns) {
            if (column.name().contains("`")) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot %s: Lance cannot read the column '%s', whose name has a backquote. Leave it out, or use mode 'disabled'."
                                .formatted(action(), column.name()));
            } else if (!stored.contains(column.name())) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "Cannot %s: its Lance dataset has no column '%s'. Restore the column, or use mode 'disabled' for what Fluss holds."
                                .formatted(action(), column.name()));
            }
        }
    }

    /** A dataset that was created again has the same versions and fragment ids, but other names for its files. */
    private void checkFiles(Dataset dataset) throws IOException {
        for (int i = 0; i < split.files().size(); i++) {
            LakeFile planned = split.files().get(i);
            Fragment fragment = dataset.getFragment(encoded.fragments().get(i));
            List<DataFile> files =
                    fragment == null ? List.of() : fragment.metadata().getFiles();
            if (files.isEmpty() || !planned.path().endsWith("/" + files.get(0).getPath())) {
                throw location.missing(action(), planned.path());
            }
            for (DataFile file : files) {
                checkSize(file);
            }
        }
    }

    private void checkSize(DataFile file) throws IOException {
        String path = location.dataFile(file.getPath());
        if (path.startsWith("/") && file.getBaseId().isEmpty()) {
            if (Files.notExists(Path.of(path))) {
                throw location.missing(action(), path);
            }
            long size = Files.size(Path.of(path));
            Long written = file.getFileSizeBytes();
            if (written != null && written != size) {
                throw damaged("%s has %d bytes instead of %d".formatted(path, size, written));
            }
        }
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        try {
            if (batches.loadNextBatch()) {
                rows += batches.getVectorSchemaRoot().getRowCount();
                return batches.getVectorSchemaRoot();
            }
        } catch (IOException | RuntimeException e) {
            throw location.failure(action(), e);
        }
        if (rows > split.rows() || (rows < split.rows() && encoded.filter().isEmpty())) {
            throw damaged("the files of a split have %d rows instead of %d".formatted(rows, split.rows()));
        }
        return null;
    }

    private UnionReadException damaged(String problem) {
        return new UnionReadException(
                ErrorKind.DATA_LOSS,
                "The lake of %s is damaged: %s. Restore it, or use mode 'disabled' for what Fluss holds."
                        .formatted(location.name(), problem));
    }

    private String action() {
        return "read the lake of " + location.name();
    }

    @Override
    public void close() {
        try {
            AutoCloseables.close(opened);
        } catch (Exception e) {
            throw location.failure(action(), e);
        } finally {
            opened.clear();
        }
    }
}
