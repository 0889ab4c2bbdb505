package io.unionread.catalog.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** The permissions of files and folders that hold what only a catalog's keys may read. */
public final class OwnerOnly {
    public static final FileAttribute<Set<PosixFilePermission>> FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    public static final FileAttribute<Set<PosixFilePermission>> FOLDER =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private OwnerOnly() {}

    /** One that exists is closed to others too. */
    static void createFolder(Path folder) throws IOException {
        Files.createDirectories(folder, FOLDER);
        Files.setPosixFilePermissions(folder, FOLDER.value());
    }

    /** Root may use a folder that another account has prepared, but must not trust what is in it. */
    static void checkIsOwn(Path folder) throws IOException {
        Path own = Files.createTempFile(folder, "owner", null, FILE);
        try {
            if (!Files.getOwner(own).equals(Files.getOwner(folder))) {
                throw new IOException(folder + " belongs to another account. Remove it, or name another folder.");
            }
        } finally {
            Files.delete(own);
        }
    }
}
