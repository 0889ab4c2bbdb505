package io.unionread.catalog.fileio;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.catalog.storage.FolderStore;
import io.unionread.catalog.storage.FolderStore.Request;
import io.unionread.catalog.storage.RemoteFile;
import io.unionread.catalog.storage.RemoteStream;
import io.unionread.catalog.storage.TrafficListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.paimon.fs.FileRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteInputTest {
    private static final int MB = 1 << 20;

    @TempDir
    Path folder;

    private final FolderStore store = new FolderStore();
    private final Random random = new Random(7);

    @Test
    void aLargeColumnComesInEqualRequestsAndNearColumnsInOne() throws IOException {
        byte[] content = content(24 * MB);
        List<FileRange> columns = List.of(
                FileRange.createFileRange(0, 18 * MB),
                FileRange.createFileRange(20 * MB, 100),
                FileRange.createFileRange(20 * MB + 1000, 100));
        try (RemoteInput in = open(content.length)) {
            in.readVectored(columns);
            for (FileRange column : columns) {
                int start = (int) column.getOffset();
                assertThat(column.getData().join())
                        .isEqualTo(Arrays.copyOfRange(content, start, start + column.getLength()));
            }
        }
        assertThat(store.requests).map(Request::length).containsExactlyInAnyOrder(6 * MB, 6 * MB, 6 * MB, 1100);
    }

    @Test
    void aSequentialReaderGetsEachByteOnceInGrowingRequests() throws IOException {
        byte[] content = content(24 * MB);
        try (RemoteInput in = open(RemoteStream.UNKNOWN_SIZE)) {
            assertThat(in.readAllBytes()).isEqualTo(content);
        }
        assertThat(store.requests).hasSizeLessThan(9).allMatch(r -> r.length() <= RemoteFile.REQUEST_BYTES);
        assertThat(store.requests.stream().mapToInt(Request::length).sum()).isEqualTo(content.length);
    }

    @Test
    void seeksAndReadsInAnyOrderGiveTheFilesBytes() throws IOException {
        byte[] content = content(3 * MB);
        try (RemoteInput in = open(content.length)) {
            in.readFooter(null);
            for (int step = 0; step < 300; step++) {
                if (random.nextInt(3) == 0) {
                    in.seek(random.nextInt(content.length + 1));
                }
                int start = (int) in.getPos();
                int length = random.nextInt(300_000);
                assertThat(in.readNBytes(length))
                        .isEqualTo(Arrays.copyOfRange(content, start, Math.min(content.length, start + length)));
            }
        }
    }

    private byte[] content(int size) throws IOException {
        byte[] content = new byte[size];
        random.nextBytes(content);
        Files.write(folder.resolve("file"), content);
        return content;
    }

    private RemoteInput open(long size) {
        return new RemoteInput(new RemoteFile(store, folder.resolve("file").toUri(), TrafficListener.UNCOUNTED), size);
    }
}
