package io.unionread.catalog.storage;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Ints;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings for storage and for a Hive metastore among a catalog's options, each under one spelling. Bad values fail at once. */
public record StorageOptions(Map<String, String> values) {
    public static final String ACCESS_KEY = "s3.access-key";
    public static final String SECRET_KEY = "s3.secret-key";
    public static final String SESSION_TOKEN = "s3.session-token";
    static final String ENDPOINT = "s3.endpoint";
    public static final String REGION = "s3.region";
    static final String PATH_STYLE = "s3.path.style.access";
    static final String AUTHENTICATION = "hadoop.security.authentication";
    static final String PRINCIPAL = "hadoop.kerberos.principal";
    static final String KEYTAB = "hadoop.kerberos.keytab";
    static final String TIMEOUT = "storage.timeout";
    static final String RETRIES = "storage.retries";
    static final String ROLE = "s3.role-arn";

    private static final List<String> S3_KEYS = List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN);
    private static final List<String> S3_SETTINGS =
            List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, ENDPOINT, REGION, PATH_STYLE);

    /** Settings that are never mixed from two sources. */
    private static final List<List<String>> IDENTITIES =
            List.of(S3_KEYS, S3_KEYS.stream().map(Spellings::forOss).toList(), List.of(PRINCIPAL, KEYTAB));

    private static final Pattern DURATION = Pattern.compile("([1-9]\\d{0,3}) ?(ms|s|min)");

    public StorageOptions {
        values = ImmutableSortedMap.copyOf(values);
    }

    /** Picks the storage settings out of other options. */
    public static StorageOptions of(Map<String, String> options) {
        Map<String, String> values = new TreeMap<>();
        options.forEach((key, value) -> {
            String lower = key.toLowerCase(Locale.ROOT);
            String known = Spellings.usual(key);
            if (value.isBlank()) {
                return;
            }
            if (known != null && known.equals(key)) {
                // What a REST catalog adds in its own spelling wins over what was there.
                values.putIfAbsent(known, value.strip());
            } else if (known != null) {
                values.put(known, value.strip());
            } else if (lower.equals(TIMEOUT) || lower.equals(RETRIES)) {
                values.put(lower, value.strip());
            } else if (key.matches("(hadoop\\.)?(hive\\.metastore\\..+|metastore\\.catalog\\.default)")) {
                values.put(key.replaceFirst("^hadoop\\.", ""), value.strip());
            } else if (Stream.of("hadoop", "dfs.", "fs.", "ipc.").anyMatch(key::startsWith)) {
                values.put(key, value);
            }
        });
        StorageOptions checked = new StorageOptions(values);
        checked.check();
        return checked;
    }

    /** The options, with these storage settings and none in another spelling. */
    public Map<String, String> replaceIn(Map<String, String> options) {
        Map<String, String> all = new TreeMap<>(options);
        all.keySet().removeIf(key -> Spellings.usual(key) != null);
        all.putAll(values);
        return all;
    }

    private void check() {
        timeout();
        retries();
        for (String key : List.of(ENDPOINT, Spellings.forOss(ENDPOINT))) {
            address(key);
        }
        for (String key : List.of(PATH_STYLE, Spellings.forOss(PATH_STYLE))) {
            flag(key);
        }
        if (values.containsKey(ROLE)) {
            throw new UnionReadException(
                    ErrorKind.UNSUPPORTED,
                    "s3.role_arn is not supported. Give keys, or name the role in the AWS profile that the default credential chain reads.");
        }
        if (!get(AUTHENTICATION).orElse("simple").matches("(?i)simple|kerberos")) {
            throw invalid(AUTHENTICATION, "Use 'simple' or 'kerberos'");
        }
    }

    /** These settings, with the others in their place where both have one. Keys are replaced as a set. */
    public StorageOptions overriddenBy(StorageOptions others) {
        Map<String, String> merged = new TreeMap<>(values);
        for (List<String> identity : IDENTITIES) {
            // A token alone is no identity.
            if (identity.stream().limit(2).anyMatch(others.values::containsKey)) {
                identity.forEach(merged::remove);
            }
        }
        merged.putAll(others.values);
        return new StorageOptions(merged);
    }

    /**
     * The settings as the S3 client needs them for a location. For {@code oss://} those of OSS come first, and those of
     * S3 fill the gaps, unless each has an endpoint and so describes a service of its own.
     */
    public StorageOptions at(URI location) {
        Map<String, String> others = new TreeMap<>(values);
        Map<String, String> oss = new TreeMap<>();
        for (String setting : S3_SETTINGS) {
            Optional.ofNullable(others.remove(Spellings.forOss(setting))).ifPresent(value -> oss.put(setting, value));
        }
        if (!Oss.holds(location)) {
            return new StorageOptions(others);
        }
        if (oss.containsKey(ENDPOINT) && hasEndpoint()) {
            S3_SETTINGS.forEach(others::remove);
        }
        return new StorageOptions(others).overriddenBy(new StorageOptions(oss));
    }

    public boolean hasBothKeys() {
        return values.containsKey(ACCESS_KEY) && values.containsKey(SECRET_KEY);
    }

    public boolean hasKeys() {
        return values.containsKey(ACCESS_KEY) || values.containsKey(SECRET_KEY);
    }

    public boolean hasEndpoint() {
        return values.containsKey(ENDPOINT);
    }

    public Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** How long a server may stay silent. */
    public Duration timeout() {
        Matcher time = DURATION.matcher(get(TIMEOUT).orElse("10s").toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw invalid(TIMEOUT, "Give a duration above zero, such as '500ms', '10s' or '1min'");
        }
        long amount = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            default -> Duration.ofMinutes(amount);
        };
    }

    public int retries() {
        Integer retries = Ints.tryParse(get(RETRIES).orElse("3"));
        if (retries == null || retries < 0 || retries > 100) {
            throw invalid(RETRIES, "Give a whole number from 0 to 100");
        }
        return retries;
    }

    public Optional<URI> endpoint() {
        return address(ENDPOINT);
    }

    private Optional<URI> address(String key) {
        return get(key).map(text -> {
            String remedy = "Give an address such as 'https://s3.example.com' or 'http://127.0.0.1:9000'";
            URI address;
            try {
                address = URI.create(text.contains("://") ? text : "https://" + text);
            } catch (IllegalArgumentException e) {
                throw invalid(key, remedy);
            }
            if (address.getHost() == null
                    || address.getUserInfo() != null
                    || !address.getScheme().matches("https?")) {
                throw invalid(key, remedy);
            }
            return address;
        });
    }

    boolean pathStyle() {
        return flag(PATH_STYLE);
    }

    /** False unless it is set. */
    public boolean flag(String key) {
        String text = get(key).orElse("false");
        if (!text.matches("(?i)true|false")) {
            throw invalid(key, "Use 'true' or 'false'");
        }
        return Boolean.parseBoolean(text);
    }

    private static UnionReadException invalid(String key, String remedy) {
        return new UnionReadException(
                ErrorKind.INVALID_ARGUMENT, "Property '%s' has a bad value. %s.".formatted(key, remedy));
    }

    /** Only the keys, since values may be secret. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
