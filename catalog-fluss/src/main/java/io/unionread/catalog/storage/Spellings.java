package io.unionread.catalog.storage;

import static io.unionread.catalog.storage.StorageOptions.ACCESS_KEY;
import static io.unionread.catalog.storage.StorageOptions.AUTHENTICATION;
import static io.unionread.catalog.storage.StorageOptions.ENDPOINT;
import static io.unionread.catalog.storage.StorageOptions.KEYTAB;
import static io.unionread.catalog.storage.StorageOptions.PATH_STYLE;
import static io.unionread.catalog.storage.StorageOptions.PRINCIPAL;
import static io.unionread.catalog.storage.StorageOptions.REGION;
import static io.unionread.catalog.storage.StorageOptions.ROLE;
import static io.unionread.catalog.storage.StorageOptions.SECRET_KEY;
import static io.unionread.catalog.storage.StorageOptions.SESSION_TOKEN;
import static java.util.Map.entry;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The names that Doris, Paimon, Iceberg, Hadoop and Fluss have for the same storage setting. They differ in prefix, in
 * the words, and in which of {@code .}, {@code -} and {@code _} they put between them.
 */
final class Spellings {
    private static final Pattern S3 =
            Pattern.compile("(?:(?:hadoop\\.)?(?:fs\\.)?s3a?\\.|minio\\.|aws_|client\\.(?=region$)|(?=use_path))(.+)");
    private static final Pattern OSS =
            Pattern.compile("(?:(?:hadoop\\.)?(?:fs\\.)?oss\\.|client\\.(?=access-key-|security-token$))(.+)");

    private static final Map<String, String> WORDS = Map.ofEntries(
            entry("accesskey", ACCESS_KEY),
            entry("accesskeyid", ACCESS_KEY),
            entry("secretkey", SECRET_KEY),
            entry("secretaccesskey", SECRET_KEY),
            entry("accesskeysecret", SECRET_KEY),
            entry("sessiontoken", SESSION_TOKEN),
            entry("securitytoken", SESSION_TOKEN),
            entry("token", SESSION_TOKEN),
            entry("endpoint", ENDPOINT),
            entry("region", REGION),
            entry("endpointregion", REGION),
            entry("pathstyleaccess", PATH_STYLE),
            entry("usepathstyle", PATH_STYLE),
            entry("rolearn", ROLE));

    private static final Map<String, String> HDFS = Map.of(
            AUTHENTICATION,
            AUTHENTICATION,
            PRINCIPAL,
            PRINCIPAL,
            KEYTAB,
            KEYTAB,
            "hadoop." + AUTHENTICATION,
            AUTHENTICATION,
            "hdfs.authentication.type",
            AUTHENTICATION,
            "hdfs.authentication.kerberos.principal",
            PRINCIPAL,
            "hdfs.authentication.kerberos.keytab",
            KEYTAB);

    private Spellings() {}

    /** The name that this package uses for a setting, if it has several. */
    static @Nullable String usual(String spelling) {
        String lower = spelling.toLowerCase(Locale.ROOT);
        if (HDFS.containsKey(lower)) {
            return HDFS.get(lower);
        }
        String ofOss = s3Setting(OSS.matcher(lower));
        return ofOss != null ? forOss(ofOss) : s3Setting(S3.matcher(lower));
    }

    private static @Nullable String s3Setting(Matcher name) {
        return name.matches() ? WORDS.get(name.group(1).replaceAll("[._-]", "")) : null;
    }

    /** OSS has a twin of each S3 setting. */
    static String forOss(String s3Setting) {
        return "oss" + s3Setting.substring("s3".length());
    }
}
