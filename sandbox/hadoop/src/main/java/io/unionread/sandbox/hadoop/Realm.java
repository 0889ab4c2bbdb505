package io.unionread.sandbox.hadoop;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.crypto.EncryptionHandler;
import org.apache.kerby.kerberos.kerb.keytab.Keytab;
import org.apache.kerby.kerberos.kerb.keytab.KeytabEntry;
import org.apache.kerby.kerberos.kerb.type.KerberosTime;
import org.apache.kerby.kerberos.kerb.type.base.EncryptionType;
import org.apache.kerby.kerberos.kerb.type.base.PrincipalName;

/**
 * The realm EXAMPLE.COM. It leaves {@code krb5.conf} in the folder, a keytab for each of the users alice and bob,
 * and {@code stale.keytab} with a key that is not alice's any more.
 */
record Realm(String keytab) {
    static final String HDFS = "hdfs/localhost@EXAMPLE.COM";
    static final String WEB = "HTTP/localhost@EXAMPLE.COM";
    static final String HIVE = "hive/localhost@EXAMPLE.COM";

    static Realm start(Path folder) throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        MiniKdc kdc = new MiniKdc(
                settings, Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        Files.copy(kdc.getKrb5conf().toPath(), folder.resolve("krb5.conf"));
        Path services = folder.resolve("services.keytab");
        kdc.createPrincipal(services.toFile(), HDFS, WEB, HIVE);
        for (String user : List.of("alice", "bob")) {
            kdc.createPrincipal(folder.resolve(user + ".keytab").toFile(), user);
        }
        Keytab stale = new Keytab();
        stale.addEntry(new KeytabEntry(
                new PrincipalName("alice@EXAMPLE.COM"),
                KerberosTime.now(),
                1,
                EncryptionHandler.string2Key("alice@EXAMPLE.COM", "former", EncryptionType.AES128_CTS_HMAC_SHA1_96)));
        stale.store(folder.resolve("stale.keytab").toFile());
        Realm realm = new Realm(services.toString());
        // Last among the defaults, for every configuration that a server makes.
        HdfsConfiguration.init();
        Configuration.addDefaultResource("kerberos-site.xml");
        UserGroupInformation.setConfiguration(new Configuration());
        UserGroupInformation.loginUserFromKeytab(HDFS, realm.keytab());
        return realm;
    }
}
