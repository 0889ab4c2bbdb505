package io.unionread.catalog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.catalog.Catalog;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageOptionsTest {
    private static final URI OSS = URI.create("oss://bucket/lake");

    @ParameterizedTest
    @CsvSource({
        "oss.access_key, oss.secret_key, oss.session_token, oss.endpoint, oss.region",
        "fs.oss.accessKeyId, fs.oss.accessKeySecret, fs.oss.securityToken, fs.oss.endpoint, fs.oss.region",
        "client.access-key-id, client.access-key-secret, client.security-token, oss.endpoint, client.region",
        "s3.access_key, s3.secret_key, s3.session-token, s3.endpoint, s3.region"
    })
    void everySpellingReachesOss(String access, String secret, String token, String endpoint, String region) {
        StorageOptions options =
                StorageOptions.of(Map.of(access, "a", secret, "s", token, "t", endpoint, "e", region, "r"));

        assertThat(options.at(OSS).values())
                .isEqualTo(Map.of(
                        "s3.access-key",
                        "a",
                        "s3.secret-key",
                        "s",
                        "s3.session-token",
                        "t",
                        "s3.endpoint",
                        "e",
                        "s3.region",
                        "r"));
    }

    @Test
    void ossAndS3WithAnEndpointEachShareNothing() {
        StorageOptions both = StorageOptions.of(Map.of(
                "s3.endpoint",
                "one",
                "s3.access_key",
                "a",
                "use_path_style",
                "true",
                "oss.endpoint",
                "two",
                "oss.region",
                "r"));

        assertThat(both.at(OSS).values()).isEqualTo(Map.of("s3.endpoint", "two", "s3.region", "r"));
        assertThat(both.at(URI.create("s3://bucket/lake")).values())
                .isEqualTo(Map.of("s3.endpoint", "one", "s3.access-key", "a", "s3.path.style.access", "true"));
    }

    @ParameterizedTest
    @CsvSource({
        "oss.endpoint, oss-cn-hangzhou.aliyuncs.com, https://oss-cn-hangzhou.aliyuncs.com, cn-hangzhou",
        "oss.endpoint, http://oss-eu-central-1-internal.aliyuncs.com, http://oss-eu-central-1-internal.aliyuncs.com, eu-central-1",
        "oss.region, cn-beijing, https://oss-cn-beijing.aliyuncs.com, cn-beijing",
        "oss.region, oss-cn-beijing, https://oss-cn-beijing.aliyuncs.com, cn-beijing"
    })
    void theEndpointAndRegionOfOssFollowFromEachOther(String key, String value, String endpoint, String region) {
        StorageOptions given = StorageOptions.of(Map.of(key, value, "oss.access_key", "a", "oss.secret_key", "s"));

        assertThat(Oss.complete(OSS, given.at(OSS)).values())
                .containsEntry("s3.endpoint", endpoint)
                .containsEntry("s3.region", region);
    }

    @ParameterizedTest
    @CsvSource({
        "oss://bucket/lake, '', Set oss.endpoint",
        "oss://bucket/lake, 127.0.0.1:9, Set both oss.access_key and oss.secret_key",
        "oss://bucket.cn-beijing.oss-dls.aliyuncs.com/lake, 127.0.0.1:9, OSS-HDFS does not speak S3",
        "oss:/lake, 127.0.0.1:9, it names no bucket"
    })
    void ossNeverFallsBackToAws(URI location, String endpoint, String message) {
        try (Stores stores = new Stores()) {
            assertThatThrownBy(() -> stores.of(location, StorageOptions.of(Map.of("oss.endpoint", endpoint))))
                    .hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "s3.access_key, s3.secret_key, s3.endpoint, s3.region, use_path_style",
        "s3.access-key, s3.secret-key, s3.endpoint, s3.region, s3.path.style.access",
        "fs.s3a.access.key, fs.s3a.secret.key, fs.s3a.endpoint, fs.s3a.endpoint.region, fs.s3a.path.style.access",
        "minio.access_key, minio.secret_key, minio.endpoint, minio.region, minio.use_path_style",
        "s3.access-key-id, s3.secret-access-key, s3.endpoint, client.region, s3.path-style-access",
        "AWS_ACCESS_KEY, AWS_SECRET_KEY, AWS_ENDPOINT, AWS_REGION, s3.path-style-access"
    })
    void everySpellingMeansTheSame(String access, String secret, String endpoint, String region, String pathStyle) {
        StorageOptions options = StorageOptions.of(Map.of(
                access, "a", secret, "s", endpoint, "127.0.0.1:9", region, "r", pathStyle, "TRUE", "other", "x"));

        assertThat(options.values())
                .isEqualTo(Map.of(
                        "s3.access-key",
                        "a",
                        "s3.secret-key",
                        "s",
                        "s3.endpoint",
                        "127.0.0.1:9",
                        "s3.region",
                        "r",
                        "s3.path.style.access",
                        "TRUE"));
        assertThat(options.endpoint()).contains(URI.create("https://127.0.0.1:9"));
        assertThat(options.pathStyle()).isTrue();
    }

    @Test
    void newKeysDoNotInheritTheSessionTokenOfOldOnes() {
        StorageOptions old = StorageOptions.of(
                Map.of("s3.access-key", "a", "s3.secret-key", "s", "s3.session_token", "t", "s3.region", "r"));

        assertThat(old.overriddenBy(StorageOptions.of(Map.of("s3.access_key", "b", "s3.secret_key", "u")))
                        .values())
                .isEqualTo(Map.of("s3.access-key", "b", "s3.secret-key", "u", "s3.region", "r"));
    }

    @ParameterizedTest
    @CsvSource({
        "storage.timeout, soon, 'storage.timeout'' has a bad value'",
        "storage.retries, -1, 'storage.retries'' has a bad value'",
        "s3.endpoint, ftp://127.0.0.1, 's3.endpoint'' has a bad value'",
        "fs.oss.endpoint, ftp://127.0.0.1, 'oss.endpoint'' has a bad value'",
        "use_path_style, yes, Use 'true' or 'false'",
        "s3.role_arn, role, s3.role_arn is not supported",
        "hdfs.authentication.type, ldap, Use 'simple' or 'kerberos'",
        "paimon.catalog.type, hms, Property 'hive.metastore.uris' is missing",
        "paimon.catalog.type, dlf, metastore 'dlf' is not supported",
        "paimon.catalog.type, rest, Property 'uri' is missing"
    })
    void aBadPropertyFailsWhenTheCatalogIsCreated(String key, String value, String message) {
        assertThatThrownBy(() -> Catalog.open(Map.of("type", "paimon", "warehouse", "/lake", key, value)))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "hive.metastore.uris, hms:9083, 'hive.metastore.uris'' has a bad value'",
        "hive.metastore.uris, 'thrift://a:1,thrift://b', 'hive.metastore.uris'' has a bad value'",
        "hive.metastore.authentication.type, ldap, Use 'simple' or 'kerberos'",
        "hive.metastore.authentication.type, kerberos, needs its own principal in 'hive.metastore.service.principal'",
        "hive.metastore.sasl.enabled, true, needs its own principal"
    })
    void aBadMetastorePropertyFailsWhenTheCatalogIsCreated(String key, String value, String message) {
        Map<String, String> properties = new HashMap<>(
                Map.of("type", "paimon", "paimon.catalog.type", "hms", "hive.metastore.uris", "thrift://127.0.0.1:9"));
        properties.put(key, value);

        assertThatThrownBy(() -> Catalog.open(properties)).hasMessageContaining(message);
    }

    @Test
    void aPrincipalDoesNotInheritTheKeytabOfAnother() {
        StorageOptions cluster = StorageOptions.of(
                Map.of("hadoop.kerberos.principal", "fluss", "hadoop.kerberos.keytab", "/fluss.keytab"));

        assertThat(cluster.overriddenBy(StorageOptions.of(Map.of("hdfs.authentication.kerberos.principal", "me")))
                        .values())
                .isEqualTo(Map.of("hadoop.kerberos.principal", "me"));
    }

    @Test
    void otherStorageIsRefusedByName() {
        try (Catalog catalog = Catalog.open(Map.of("type", "paimon", "warehouse", "gs://bucket/lake"))) {
            assertThatThrownBy(catalog::databases).hasMessageContaining("storage of type 'gs' is not supported");
        }
    }
}
