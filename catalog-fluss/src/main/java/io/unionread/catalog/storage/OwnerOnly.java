package io.unionread.catalog.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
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

    /** Root may use a folder or a link that another account has prepared, but must not trust what is in it. */
    static void createOwnFolder(Path folder) throws IOException {
        Files.createDirectories(folder, FOLDER);
        Path own = Files.createTempFile(folder, "owner", null, FILE);
        try {
            UserPrincipal me = Files.getOwner(own);
            if (!me.equals(Files.getOwner(folder)) || !me.equals(Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS))) {
                throw new IOException(folder + " belongs to another account. Remove it, or name another folder.");
            }
        } finally {
            Files.delete(own);
        }
        createFolder(folder);
    }
}
