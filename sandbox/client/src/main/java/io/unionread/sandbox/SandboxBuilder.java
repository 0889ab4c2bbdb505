package io.unionread.sandbox;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** How a sandbox starts. Unless told otherwise: one tablet server, free ports, a folder that is deleted at the end. */
public final class SandboxBuilder {
    /** The formats that Fluss tiers to. The first is the default. */
    public static final List<String> LAKES = List.of("paimon", "iceberg", "lance");

    private final Properties settings = new Properties();
    private final List<String> jvmOptions = new ArrayList<>(List.of("-Xmx1g"));
    private final List<String> extraClassPath = new ArrayList<>();
    private @Nullable String lake;
    private @Nullable String warehouse;
    private @Nullable Path keptFolder;
    private @Nullable Path log;
    private int port;
    private int tabletServers = 1;

    SandboxBuilder() {}

    /** Keeps the data in this folder, which is new, empty, or that of an earlier sandbox. */
    public SandboxBuilder folder(Path folder) {
        keptFolder = folder;
        return this;
    }

    /** The port of the bootstrap address. With 0, a kept folder gets its last port if that is free. */
    public SandboxBuilder port(int number) {
        checkArgument(0 <= number && number <= 0xFFFF, "The port must be from 0 to 65535, not %s", number);
        port = number;
        return this;
    }

    /** Appends the server's log to this file, in place of {@code logs/sandbox.log} in its folder. */
    public SandboxBuilder log(Path file) {
        log = file;
        return this;
    }

    /** Their ids count from 0. */
    public SandboxBuilder tabletServers(int count) {
        checkArgument(count >= 1, "A sandbox needs at least one tablet server, not %s", count);
        tabletServers = count;
        return this;
    }

    /** Gives each tablet server a process of its own, which {@link Sandbox#killTabletServer} needs. */
    public SandboxBuilder forkTabletServers() {
        settings.setProperty("fork-tablet-servers", "true");
        return this;
    }

    /** One of {@link #LAKES}. A kept folder stays with the one that it was made with. */
    public SandboxBuilder lake(String format) {
        String name = format.toLowerCase(Locale.ROOT);
        checkArgument(LAKES.contains(name), "The lake must be one of %s, not '%s'", String.join(", ", LAKES), format);
        checkArgument(
                lake == null || lake.equals(name),
                "A sandbox has one lake, and both %s and %s were asked for",
                lake,
                name);
        lake = name;
        return this;
    }

    /** Sets a key of Fluss's server configuration. The listener of the bootstrap address is named {@code CLIENT}. */
    public SandboxBuilder set(String key, String value) {
        if (key.equals("datalake.format")) {
            return lake(value);
        }
        settings.setProperty("fluss." + key, value);
        return this;
    }

    /** Puts the lake elsewhere, as in {@code hdfs://...}. Its other options are {@code datalake.FORMAT.*} keys. */
    public SandboxBuilder warehouse(String location) {
        warehouse = location;
        return this;
    }

    /** Makes the bootstrap address demand this SASL/PLAIN login. Tiering and {@link SandboxTable} need none. */
    public SandboxBuilder login(String user, String password) {
        checkArgument(user.matches("\\w+"), "A user name has only letters, digits and underscores");
        String quoted = password.replace("\\", "\\\\").replace("\"", "\\\"");
        return set("security.protocol.map", "CLIENT:SASL")
                .set("security.sasl.enabled.mechanisms", "PLAIN")
                .set(
                        "security.sasl.plain.jaas.config",
                        "org.apache.fluss.security.auth.sasl.plain.PlainLoginModule required user_%s=\"%s\";"
                                .formatted(user, quoted));
    }

    /** Adds a jar or a folder of classes to the server, such as a file system for the warehouse. */
    public SandboxBuilder addToClassPath(Path entry) {
        extraClassPath.add(entry.toAbsolutePath().toString());
        return this;
    }

    /** The heap of each server process, as {@code -Xmx} spells it. */
    public SandboxBuilder heap(String size) {
        checkArgument(size.matches("\\d+[mMgG]"), "The heap must be a size such as 512m or 2g, not '%s'", size);
        return jvmOption("-Xmx" + size);
    }

    /** Trades peak speed for less work at the start, which suits small tables. */
    public SandboxBuilder quickJit() {
        return jvmOption("-XX:TieredStopAtLevel=1");
    }

    public SandboxBuilder jvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** Returns once tables can be created. */
    public Sandbox start() {
        SandboxFolder folder = keptFolder == null ? SandboxFolder.temporary() : SandboxFolder.keep(keptFolder);
        String format = requireNonNullElse(lake, folder.lake().orElse(LAKES.get(0)));
        String classPath;
        try {
            refuseOptionsOfOtherLakes(format);
            classPath = ServerClassPath.of(format, extraClassPath);
            folder.claimFor(format);
        } catch (SandboxException e) {
            folder.deleteIfTemporary();
            throw e;
        }
        String warehouseKey = "fluss.datalake." + format + ".warehouse";
        Properties all = new Properties();
        all.putAll(settings);
        if (warehouse != null) {
            all.setProperty(warehouseKey, warehouse);
        }
        all.setProperty("lake", format);
        all.setProperty("folder", folder.path().toString());
        all.setProperty("temporary", String.valueOf(keptFolder == null));
        all.setProperty("port", String.valueOf(port != 0 ? port : folder.lastPortIfFree()));
        all.setProperty("tablet-servers", String.valueOf(Math.max(tabletServers, folder.tabletServers())));

        List<String> options = new ArrayList<>(jvmOptions);
        if (!all.containsKey(warehouseKey) && !all.containsKey("fluss.remote.data.dir")) {
            // ZooKeeper looks up the machine's own name, which stalls on many laptops. Nothing else needs a name.
            options.add("-Djdk.net.hosts.file=" + folder.hostsFile());
        }
        return new Sandbox(
                new ServerProcess(folder, log == null ? folder.log() : log, options, classPath), folder, all);
    }

    /** Fluss would ignore them. */
    private void refuseOptionsOfOtherLakes(String format) {
        for (String key : settings.stringPropertyNames()) {
            for (String other : LAKES) {
                if (!other.equals(format) && key.startsWith("fluss.datalake." + other + ".")) {
                    throw new SandboxException(
                            "The setting %s is for a lake of %s, and this sandbox tiers to %s. Leave it out, or choose that lake."
                                    .formatted(key.substring("fluss.".length()), other, format));
                }
            }
        }
    }
}
