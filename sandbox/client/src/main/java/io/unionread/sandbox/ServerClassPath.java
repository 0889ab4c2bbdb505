package io.unionread.sandbox;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The class path of the child JVM. Fluss's plugins for Iceberg and Lance bundle libraries that clash, so each lies
 * apart: {@code DIR/*} on the class path stands for {@code DIR/FORMAT/*} too.
 */
final class ServerClassPath {
    /** The build and the launcher set it. */
    private static final String PROPERTY = "unionread.sandbox.classpath";

    private ServerClassPath() {}

    static String of(String lake, List<String> extra) {
        String server = System.getProperty(PROPERTY);
        if (server == null) {
            throw new SandboxException("Cannot find the sandbox's server: the system property " + PROPERTY
                    + " is not set. Start through the unionread launcher or through Maven.");
        }
        List<String> entries = new ArrayList<>(List.of(server.split(File.pathSeparator)));
        List<String> plugins = entries.stream()
                .filter(entry -> entry.endsWith("*"))
                .map(entry -> Path.of(entry).resolveSibling(lake))
                .filter(Files::isDirectory)
                .map(folder -> folder.resolve("*").toString())
                .toList();
        if (plugins.isEmpty() && lake.equals("lance")) {
            throw new SandboxException("A Lance lake needs the optional Lance module. To add it, run './unionread add"
                    + " lance' in a checkout, or unpack unionread-lance-VERSION.tar where you unpacked the release.");
        }
        entries.addAll(plugins);
        entries.addAll(extra);
        return String.join(File.pathSeparator, entries);
    }
}
