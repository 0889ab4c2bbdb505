package io.unionread.sandbox.hadoop;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/**
 * Starts the services that the arguments name after a folder: {@code kerberos}, {@code hdfs} and {@code metastore}. It
 * prints the address of each as {@code name=address}, then {@code ready}, and ends when its input does.
 */
public final class HadoopMain {
    private HadoopMain() {}

    public static void main(String[] arguments) {
        PrintStream parent = System.out;
        System.setOut(System.err);
        Thread starter = new Thread(() -> {
            try {
                start(Path.of(arguments[0]), List.of(arguments), parent);
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
        starter.start();
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void start(Path folder, List<String> services, PrintStream parent) throws Exception {
        Optional<Realm> realm = services.contains("kerberos") ? Optional.of(Realm.start(folder)) : Optional.empty();
        FutureTask<String> hdfs = new FutureTask<>(() -> Hdfs.start(folder, realm));
        if (services.contains("hdfs")) {
            new Thread(hdfs).start();
        }
        if (services.contains("metastore")) {
            Metastore metastore = new Metastore(folder);
            parent.println("metastore=" + metastore.listen());
            if (realm.isPresent()) {
                parent.println("secured-metastore=" + metastore.listen(realm.get()));
            }
        }
        if (services.contains("hdfs")) {
            parent.println("hdfs=" + hdfs.get());
        }
        parent.println("ready");
    }
}
