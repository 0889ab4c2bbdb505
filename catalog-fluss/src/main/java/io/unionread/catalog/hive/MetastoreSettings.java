package io.unionread.catalog.hive;

import com.google.common.base.Splitter;
import io.unionread.catalog.storage.KerberosLogin;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How to reach a metastore, from properties named as in Doris and Hive.
 *
 * @param catalog one of the catalogs that a metastore has since Hive 3, if not the default one
 * @param user who the client says it is, where there is no Kerberos
 */
record MetastoreSettings(
        List<URI> servers,
        Duration timeout,
        int retries,
        Optional<String> catalog,
        String user,
        Optional<Kerberos> kerberos) {
    static final String AUTHENTICATION = "hive.metastore.authentication.type";
    static final String SERVICE_PRINCIPAL = "hive.metastore.service.principal";
    private static final String CLIENT_PRINCIPAL = "hive.metastore.client.principal";
    private static final String CLIENT_KEYTAB = "hive.metastore.client.keytab";
    private static final Pattern SERVICE = Pattern.compile("([^/@]+)/([^/@]+)(?:@[^/@]+)?");

    /** The two parts of the service's principal, whose host may be {@code _HOST}, and who the client is. */
    record Kerberos(String service, String host, KerberosLogin login) {}

    static MetastoreSettings of(String uris, String property, StorageOptions options) {
        return new MetastoreSettings(
                servers(uris, property),
                options.timeout(),
                options.retries(),
                options.get("metastore.catalog.default").filter(name -> !name.equalsIgnoreCase("hive")),
                options.get("hive.metastore.username")
                        .or(() -> options.get("hadoop.username"))
                        .orElseGet(() -> System.getProperty("user.name")),
                usesKerberos(options) ? Optional.of(kerberos(options)) : Optional.empty());
    }

    private static List<URI> servers(String uris, String property) {
        String remedy = "Give the metastore's addresses, as in 'thrift://hms-1:9083,thrift://hms-2:9083'.";
        List<String> texts = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(uris);
        if (texts.isEmpty()) {
            throw invalid("Property '%s' is missing. %s".formatted(property, remedy));
        }
        return texts.stream()
                .map(text -> address(text)
                        .orElseThrow(() -> invalid("Property '%s' has a bad value. %s".formatted(property, remedy))))
                .toList();
    }

    private static Optional<URI> address(String text) {
        try {
            return Optional.of(URI.create(text))
                    .filter(uri -> "thrift".equalsIgnoreCase(uri.getScheme())
                            && uri.getUserInfo() == null
                            && uri.getPort() > 0
                            && uri.getPort() <= 0xFFFF);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static boolean usesKerberos(StorageOptions options) {
        String otherwise = options.flag("hive.metastore.sasl.enabled") ? "kerberos" : "simple";
        return switch (options.get(AUTHENTICATION).orElse(otherwise).toLowerCase(Locale.ROOT)) {
            case "kerberos" -> true;
            case "simple", "none" -> false;
            default ->
                throw invalid("Property '%s' has a bad value. Use 'simple' or 'kerberos'.".formatted(AUTHENTICATION));
        };
    }

    private static Kerberos kerberos(StorageOptions options) {
        Matcher service = SERVICE.matcher(options.get(SERVICE_PRINCIPAL)
                .or(() -> options.get("hive.metastore.kerberos.principal"))
                .orElse(""));
        if (!service.matches()) {
            throw invalid(
                    "A metastore with Kerberos needs its own principal in '%s'. Write it as 'hive/_HOST@EXAMPLE.COM'."
                            .formatted(SERVICE_PRINCIPAL));
        }
        boolean ownLogin = options.get(CLIENT_PRINCIPAL).isPresent()
                || options.get(CLIENT_KEYTAB).isPresent();
        return new Kerberos(
                service.group(1),
                service.group(2),
                ownLogin ? KerberosLogin.of(options, CLIENT_PRINCIPAL, CLIENT_KEYTAB) : KerberosLogin.ofHdfs(options));
    }

    private static UnionReadException invalid(String message) {
        return new UnionReadException(ErrorKind.INVALID_ARGUMENT, message);
    }
}
