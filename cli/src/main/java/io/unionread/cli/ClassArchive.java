package io.unionread.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/**
 * The JVM's archive of loaded classes, which halves the time of a short command. The launcher passes it to the JVM once
 * it exists, and until then names the file that it wants.
 */
final class ClassArchive {
    /** A run with fewer has read no table, and so would leave out most of the classes that matter. */
    private static final int MIN_CLASSES = 7000;

    /** A JVM that runs out of space for an archive exits with an error. */
    private static final long MIN_FREE_BYTES = 1L << 30;

    private ClassArchive() {}

    /** The last step of a run. It takes a few seconds, if the launcher asks for it. */
    static void record() {
        String wanted = System.getProperty("unionread.record.classes");
        if (wanted == null || ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() < MIN_CLASSES) {
            return;
        }
        Path archive = Path.of(wanted);
        try {
            // Those of other builds are of no more use.
            MoreFiles.deleteDirectoryContents(
                    Files.createDirectories(archive.getParent()), RecursiveDeleteOption.ALLOW_INSECURE);
            // If this JVM cannot make one, the empty file keeps later runs from trying.
            Files.createFile(archive);
            if (Files.getFileStore(archive).getUsableSpace() < MIN_FREE_BYTES) {
                Files.delete(archive);
                return;
            }
            // The command reports to standard output, which is for results alone.
            System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
            Path partial = archive.resolveSibling(ProcessHandle.current().pid() + ".partial");
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmCds",
                            new Object[] {new String[] {"dynamic_dump", "\"" + partial + "\""}},
                            new String[] {String[].class.getName()});
            Files.move(partial, archive, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | JMException | RuntimeException e) {
            LoggerFactory.getLogger(ClassArchive.class).info("No archive of classes was made", e);
        }
    }
}
