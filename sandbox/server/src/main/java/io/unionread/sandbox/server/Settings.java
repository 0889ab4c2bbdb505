package io.unionread.sandbox.server;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.fluss.utils.PropertiesUtils;

/** What the parent asked for. {@code overrides} are Fluss's own configuration keys. */
record Settings(
        Path folder,
        String lakeFormat,
        Warehouse warehouse,
        boolean temporary,
        int port,
        int tabletServers,
        boolean forkTabletServers,
        Map<String, String> overrides) {

    static Settings parse(Map<String, String> words) {
        Path folder = Path.of(requireNonNull(words.get("folder")));
        String lakeFormat = requireNonNull(words.get("lake"));
        return new Settings(
                folder,
                lakeFormat,
                Warehouse.in(folder, lakeFormat),
                Boolean.parseBoolean(words.get("temporary")),
                Integer.parseInt(words.get("port")),
                Integer.parseInt(words.get("tablet-servers")),
                Boolean.parseBoolean(words.get("fork-tablet-servers")),
                PropertiesUtils.extractAndRemovePrefix(words, "fluss."));
    }

    /** The configuration that all servers share. */
    Map<String, String> flussConfig() {
        Map<String, String> config = new HashMap<>();
        config.put("remote.data.dir", "file://" + folder.resolve("remote"));
        config.put("datalake.format", lakeFormat);
        Lake.defaultOptions(lakeFormat, warehouse.location().toString())
                .forEach((key, value) -> config.put(lakePrefix() + key, value));
        config.put("zookeeper.client.ensemble-tracker", "false");
        // A lone server has nobody to hand its buckets to.
        config.put("tablet-server.controlled-shutdown.max-retries", tabletServers > 1 ? "1" : "0");
        // Fluss's defaults are sized for a machine of its own.
        config.put("server.buffer.memory-size", "128mb");
        config.put("log.index.file-size", "1mb");
        config.put("netty.server.num-network-threads", "2");
        config.put("netty.client.num-network-threads", "1");
        config.put("kv.rocksdb.log.level", "WARN_LEVEL");
        config.putAll(overrides);
        return config;
    }

    Lake lake() {
        return new Lake(lakeFormat, PropertiesUtils.extractAndRemovePrefix(flussConfig(), lakePrefix()));
    }

    private String lakePrefix() {
        return "datalake." + lakeFormat + ".";
    }
}
