package io.unionread.sql.lake;

import io.unionread.sandbox.S3Server;
import io.unionread.sandbox.SandboxBuilder;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.fs.FileSystem;
import org.apache.fluss.fs.FileSystemPlugin;
import org.apache.fluss.fs.local.LocalFileSystem;
import org.apache.fluss.fs.token.Credentials;
import org.apache.fluss.fs.token.CredentialsJsonSerde;
import org.apache.fluss.fs.token.ObtainedSecurityToken;

/**
 * A plugin for the sandbox's servers that writes {@code s3://bucket/path} to the local {@code /path}, from where a test
 * copies it into the bucket, and that grants clients the bucket's keys. Fluss's own S3 plugin would ask AWS for them.
 */
public final class S3NamedFolder implements FileSystemPlugin {
    /** With the scheme {@code oss} it does the same for {@code oss://}. */
    static SandboxBuilder install(SandboxBuilder sandbox, String scheme, Path pluginFolder, Path remote, S3Server s3)
            throws IOException, URISyntaxException {
        Path services = Files.createDirectories(pluginFolder.resolve("META-INF/services"));
        Files.writeString(services.resolve(FileSystemPlugin.class.getName()), S3NamedFolder.class.getName());
        return sandbox.addToClassPath(pluginFolder)
                .addToClassPath(Path.of(S3NamedFolder.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()))
                .set("remote.data.dir", scheme + "://" + S3Server.BUCKET + remote)
                .jvmOption("-Dgranted.scheme=" + scheme)
                .jvmOption("-Dgranted.endpoint=" + s3.endpoint())
                .jvmOption("-Dgranted.access=" + s3.properties().get("s3.access_key"))
                .jvmOption("-Dgranted.secret=" + s3.properties().get("s3.secret_key"));
    }

    @Override
    public String getScheme() {
        return System.getProperty("granted.scheme");
    }

    @Override
    public FileSystem create(URI location, Configuration configuration) {
        return new LocalFileSystem() {
            @Override
            public URI getUri() {
                return location.resolve("/");
            }

            @Override
            public ObtainedSecurityToken obtainSecurityToken() {
                Credentials keys = new Credentials(
                        System.getProperty("granted.access"), System.getProperty("granted.secret"), null);
                Map<String, String> more = getScheme().equals("oss")
                        ? Map.of(
                                "fs.oss.endpoint",
                                System.getProperty("granted.endpoint"),
                                "fs.oss.region",
                                "cn-hangzhou")
                        : Map.of();
                return new ObtainedSecurityToken(getScheme(), CredentialsJsonSerde.toJson(keys), null, more);
            }
        };
    }
}
