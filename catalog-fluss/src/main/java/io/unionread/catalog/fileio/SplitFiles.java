package io.unionread.catalog.fileio;

import io.unionread.catalog.storage.RemoteStream;
import io.unionread.catalog.storage.Store;
import io.unionread.catalog.storage.TrafficListener;
import io.unionread.planner.LakeFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;

/**
 * The table's file system while one split is read. It knows the split's files and their order, so it reads the local
 * copy where a host has put one into the split, needs no request for sizes, and has the next footers fetched early.
 */
public final class SplitFiles extends ForwardingFileIO {
    private static final long serialVersionUID = 1L;
    private static final int FILES_AHEAD = 4;

    private final List<LakeFile> files;
    private final Map<Path, Integer> positions = new HashMap<>();
    private final TrafficListener traffic;
    private final int ahead;
    /** Between requests these hold no connection, so one that is never read needs no closing. */
    private final Map<Integer, RemoteInput> openedEarly = new HashMap<>();
    /** A merge reads a file twice: its keys, and later its rows. */
    private final Map<Integer, byte[]> footers = new ConcurrentHashMap<>();

    /** @param inOrder whether the reader of one file goes on to the next */
    public SplitFiles(FileIO storage, List<LakeFile> files, boolean inOrder, TrafficListener traffic) {
        super(storage);
        this.ahead = inOrder ? FILES_AHEAD : 0;
        this.files = files;
        this.traffic = traffic;
        for (int i = 0; i < files.size(); i++) {
            positions.put(new Path(files.get(i).path()), i);
        }
    }

    @Override
    public synchronized SeekableInputStream newInputStream(Path path) throws IOException {
        Integer position = positions.get(path);
        if (position == null) {
            return open(path, RemoteStream.UNKNOWN_SIZE);
        }
        LakeFile file = files.get(position);
        if (file.local()) {
            return new LocalFiles().newInputStream(new Path(file.path()));
        }
        RemoteInput early = openedEarly.remove(position);
        SeekableInputStream in = early == null ? open(position) : early;
        if (in instanceof RemoteInput remote) {
            for (int next = position + 1; next < files.size() && next <= position + ahead; next++) {
                if (!files.get(next).local() && !openedEarly.containsKey(next)) {
                    openedEarly.put(next, (RemoteInput) open(next));
                }
            }
            Optional.ofNullable(openedEarly.get(position + 1)).ifPresent(remote::followedBy);
        }
        return in;
    }

    private SeekableInputStream open(int position) throws IOException {
        LakeFile file = files.get(position);
        SeekableInputStream in = open(new Path(file.path()), file.bytes());
        if (in instanceof RemoteInput remote && !file.format().equals("avro")) {
            remote.readFooter(footers.get(position)).thenAccept(bytes -> footers.put(position, bytes));
        }
        return in;
    }

    private SeekableInputStream open(Path path, long size) throws IOException {
        SeekableInputStream in = super.newInputStream(path);
        return in instanceof RemoteInput unread ? new RemoteInput(unread.file().reopen(traffic), size) : in;
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return positions.containsKey(path) || super.exists(path);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        Integer position = positions.get(path);
        if (position != null && files.get(position).local()) {
            return new LocalFiles().getFileStatus(path);
        }
        // A remote file of another size fails when its end is read.
        return position == null
                ? super.getFileStatus(path)
                : new StoreFileIO.Status(
                        path,
                        new Store.Entry(
                                path.getName(), false, files.get(position).bytes(), 0));
    }
}
