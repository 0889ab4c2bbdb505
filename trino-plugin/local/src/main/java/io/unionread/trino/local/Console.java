package io.unionread.trino.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.log.Level;
import io.airlift.log.Logging;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** The output of a process, since Trino's logging takes over {@code System.out} and {@code System.err}. */
final class Console {
    static final PrintWriter OUT = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    static final PrintWriter ERR = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);

    private Console() {}

    /** Trino's errors and the plugin's warnings go to standard error. */
    static void startLogging() {
        Logging logging = Logging.initialize();
        logging.setRootLevel(Level.ERROR);
        logging.setLevel("io.unionread", Level.WARN);
    }
}
