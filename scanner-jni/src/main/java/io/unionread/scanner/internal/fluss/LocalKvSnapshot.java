package io.unionread.scanner.internal.fluss;

import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.PkFull;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.TempFolder;
import io.unionread.scanner.internal.rows.HeapRows;
import io.unionread.scanner.spi.NativeLibrary;
import java.util.List;
import org.apache.fluss.config.ConfigOptions;
import org.apache.fluss.config.TableConfig;
import org.apache.fluss.row.encode.KvValueLayout;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** A local copy of one bucket's KV snapshot, which is a RocksDB database. Closing it deletes the copy. */
public final class LocalKvSnapshot implements AutoCloseable {
    private static final byte[] UNREAD = {};

    private final ScannedTable table;
    private final PkFull split;
    private final KvValueLayout layout;
    private final TempFolder folder;
    private final Options options;
    private final RocksDB database;

    public LocalKvSnapshot(ScannedTable table, PkFull split, MemoryBudget budget, ScanContext scan) {
        this.table = table;
        this.split = split;
        this.layout = layout(table.ref().name(), table.info().getTableConfig());
        NativeLibrary.ROCKSDB.load();
        this.folder = budget.newTempFolder();
        this.options = new Options();
        boolean opened = false;
        try {
            new SnapshotDownload(table, split, folder, scan).run();
            this.database = RocksDB.openReadOnly(options, folder.path().toString());
            opened = true;
        } catch (RocksDBException e) {
            throw damaged(e);
        } finally {
            if (!opened) {
                options.close();
                folder.close();
            }
        }
    }

    /** A later Fluss may store values in a way that would decode here, to other rows. */
    static KvValueLayout layout(TableName table, TableConfig config) {
        int format = config.getKvFormatVersion().orElse(1);
        int layout = config.getKvValueLayoutVersion().orElse(KvValueLayout.PLAIN.version());
        if (format > ConfigOptions.CURRENT_KV_FORMAT_VERSION || layout > KvValueLayout.TAGGED.version()) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    ("Cannot read the KV snapshots of %s: its table.kv.format-version (%d) or"
                                    + " table.kv.value-layout-version (%d) is newer than Fluss 1.0's. Upgrade Union Read.")
                            .formatted(table, format, layout));
        }
        return KvValueLayout.fromTableConfig(config);
    }

    /** The rows, in the same order each time. The source must be closed before the snapshot is. */
    public PullStream<HeapRows> rows(List<Column> columns) {
        ReadOptions once = new ReadOptions().setFillCache(false);
        RocksIterator values = database.newIterator(once);
        values.seekToFirst();
        return new KvRows(table, layout, columns, PullStream.of(() -> next(values, !columns.isEmpty()), () -> {
            values.close();
            once.close();
        }));
    }

    private byte @Nullable [] next(RocksIterator values, boolean wanted) {
        if (values.isValid()) {
            byte[] value = wanted ? values.value() : UNREAD;
            values.next();
            return value;
        }
        try {
            // An iterator that meets a damaged block just stops being valid.
            values.status();
            return null;
        } catch (RocksDBException e) {
            throw damaged(e);
        }
    }

    private UnionReadException damaged(RocksDBException cause) {
        return new UnionReadException(
                ErrorKind.DATA_LOSS,
                "KV snapshot %d of %s is damaged: %s. Restore its files, or wait for the next snapshot."
                        .formatted(split.kvSnapshotId(), table.describe(split.bucket()), cause.getMessage()),
                cause);
    }

    @Override
    public void close() {
        database.close();
        options.close();
        folder.close();
    }
}
