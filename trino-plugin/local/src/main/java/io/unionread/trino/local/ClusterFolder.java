package io.unionread.trino.local;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The temporary folder that the nodes of one cluster share. */
record ClusterFolder(Path path) {
    private static final int DELETE_ATTEMPTS = 5;

    static ClusterFolder create(Path plugin) throws IOException {
        ClusterFolder folder = new ClusterFolder(Files.createTempDirectory("unionread-trino-"));
        Files.createSymbolicLink(Files.createDirectory(folder.plugins()).resolve(plugin.getFileName()), plugin);
        return folder;
    }

    Path plugins() {
        return path.resolve("plugins");
    }

    /** Where tasks leave their output, so that it outlives their worker. */
    Path exchange() {
        return path.resolve("exchange");
    }

    /** Makes the {@code java.io.tmpdir} of a node. */
    Path createTempFolder(String node) throws IOException {
        return Files.createDirectory(path.resolve(node));
    }

    /** Says whether the folder is gone. Another node may be writing to it, or deleting it too. */
    boolean delete() {
        for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
            try {
                MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
                return true;
            } catch (IOException e) {
                if (Files.notExists(path)) {
                    return true;
                }
            }
        }
        return false;
    }
}
