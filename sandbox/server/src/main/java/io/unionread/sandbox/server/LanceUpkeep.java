package io.unionread.sandbox.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.utils.FileUtils;

/** The Lance library in Fluss's plugin can neither compact a dataset nor remove its versions. */
record LanceUpkeep(Map<String, String> options) implements LakeUpkeep {
    @Override
    public OptionalLong compact(TablePath path) {
        throw new UnsupportedOperationException("The sandbox does not compact a Lance lake");
    }

    @Override
    public void expireSnapshots(TablePath path, int kept) {
        throw new UnsupportedOperationException("The sandbox does not expire the versions of a Lance lake");
    }

    @Override
    public void drop(TablePath path) throws IOException {
        String warehouse = options.getOrDefault("warehouse", "");
        if (!warehouse.startsWith("/")) {
            throw new UnsupportedOperationException("The sandbox drops Lance datasets only from a local folder");
        }
        FileUtils.deleteDirectory(Path.of(warehouse, path.getDatabaseName(), path.getTableName() + ".lance")
                .toFile());
    }
}
