package io.unionread.catalog;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Longs;
import io.unionread.catalog.storage.StorageOptions;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ReadMode;
import io.unionread.planner.Unexpired;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.TailLimits;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.fluss.utils.TimeUtils;

/** The checked properties of a catalog. Keys that this class does not know are kept and passed on. */
public final class CatalogProperties {
    private static final String TYPE = "type";
    private static final String BOOTSTRAP = "fluss.bootstrap.servers";
    private static final String MODE = "fluss.union_read.mode";
    private static final String TIMEOUT = "fluss.union_read.timeout";
    private static final String VARBINARY = "enable.mapping.varbinary";
    private static final String TIMESTAMP_TZ = "enable.mapping.timestamp_tz";
    private static final Set<String> KNOWN = Set.of(
            TYPE,
            BOOTSTRAP,
            MODE,
            TIMEOUT,
            VARBINARY,
            TIMESTAMP_TZ,
            TailLimits.PER_BUCKET_KEY,
            TailLimits.TOTAL_KEY,
            Unexpired.ZONE_KEY);

    /** The path of a keytab is no secret, and scanners need it. */
    private static final Pattern SECRET = Pattern.compile(
            "key(?!tab$)|secret|password|passwd|token|credential|jaas|header\\.", Pattern.CASE_INSENSITIVE);

    private static final String MASK = "*XXX";

    private final Map<String, String> values;

    private CatalogProperties(Map<String, String> values) {
        this.values = ImmutableSortedMap.copyOf(values);
    }

    /** Fails on a missing or bad value, naming its key. */
    public static CatalogProperties of(Map<String, String> given) {
        Map<String, String> values = new TreeMap<>();
        given.forEach((key, value) -> {
            String lower = key.strip().toLowerCase(Locale.ROOT);
            boolean known = KNOWN.contains(lower);
            if (values.put(known ? lower : key.strip(), known ? value.strip() : value) != null) {
                throw invalid("Property '%s' is given twice. Remove one.".formatted(key));
            }
        });
        CatalogProperties properties = new CatalogProperties(values);
        properties.check();
        return properties;
    }

    private void check() {
        Set<String> types = CatalogFactory.all().keySet();
        if (!types.contains(type())) {
            throw invalid(
                    (values.containsKey(TYPE) ? "Unknown catalog type '" + type() + "'." : "The catalog has no type.")
                            + (types.isEmpty()
                                    ? " No type is on the class path. Keep the META-INF/services files of catalog-fluss."
                                    : types.stream()
                                            .map("'type'='%s'"::formatted)
                                            .collect(Collectors.joining(" or ", " Set ", "."))));
        }
        if (type().equals("fluss")) {
            bootstrapServers();
        }
        mode();
        timeout();
        serverZone();
        mapsVarbinary();
        mapsTimestampTz();
        if (maxTotalTailRows() < maxTailRows()) {
            throw invalid("%s (%d) is below %s (%d). Raise the one or lower the other."
                    .formatted(TailLimits.TOTAL_KEY, maxTotalTailRows(), TailLimits.PER_BUCKET_KEY, maxTailRows()));
        }
    }

    public String type() {
        return values.getOrDefault(TYPE, "").toLowerCase(Locale.ROOT);
    }

    /** Each as {@code host:port}. */
    public List<String> bootstrapServers() {
        List<String> servers =
                Splitter.on(',').trimResults().omitEmptyStrings().splitToList(values.getOrDefault(BOOTSTRAP, ""));
        if (servers.isEmpty()) {
            throw invalid("Property '%s' is missing. Set it to the host:port of a Fluss server.".formatted(BOOTSTRAP));
        }
        for (String server : servers) {
            if (!isAddress(server)) {
                throw invalid("'%s' in %s is not an address. Write host:port, as in 127.0.0.1:9123."
                        .formatted(server, BOOTSTRAP));
            }
        }
        return servers;
    }

    private static boolean isAddress(String text) {
        try {
            HostAndPort address = HostAndPort.fromString(text).requireBracketsForIPv6();
            return address.hasPort() && !address.getHost().isEmpty();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    public ReadMode mode() {
        return ReadMode.parse(values.getOrDefault(MODE, "auto"));
    }

    public long maxTailRows() {
        return positive(TailLimits.PER_BUCKET_KEY, TailLimits.DEFAULT.perBucket());
    }

    public long maxTotalTailRows() {
        return positive(TailLimits.TOTAL_KEY, TailLimits.DEFAULT.total());
    }

    /** How long one request to the cluster may take, retries included. */
    public Duration timeout() {
        String text = values.getOrDefault(TIMEOUT, "30s");
        String problem = "%s is '%s'. Give a duration above zero, such as '30s' or '2min'.".formatted(TIMEOUT, text);
        Duration timeout;
        try {
            timeout = TimeUtils.parseDuration(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw invalid(problem);
        }
        if (timeout.isZero()) {
            throw invalid(problem);
        }
        return timeout;
    }

    /** The time zone of Fluss's servers, which a client cannot ask them for. */
    public Optional<ZoneId> serverZone() {
        try {
            return Optional.ofNullable(values.get(Unexpired.ZONE_KEY)).map(ZoneId::of);
        } catch (DateTimeException e) {
            throw invalid("%s is '%s'. Give a zone such as 'Asia/Shanghai' or '+08:00'."
                    .formatted(Unexpired.ZONE_KEY, values.get(Unexpired.ZONE_KEY)));
        }
    }

    /** Whether binary columns are VARBINARY in SQL, and not text. */
    public boolean mapsVarbinary() {
        return flag(VARBINARY);
    }

    /** Whether TIMESTAMP_LTZ columns are TIMESTAMPTZ in SQL, and not DATETIME in the session's zone. */
    public boolean mapsTimestampTz() {
        return flag(TIMESTAMP_TZ);
    }

    /** The properties whose keys start with the prefix, without it. They may hold secrets. */
    public Map<String, String> withPrefix(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** All properties, sorted, with {@code *XXX} in place of each secret. */
    public Map<String, String> masked() {
        Map<String, String> masked = new TreeMap<>(values);
        masked.replaceAll((key, value) -> isSecret(key) ? MASK : value);
        return masked;
    }

    /** The text, such as a library's error message, with each of this catalog's secrets masked. */
    public String scrub(String text) {
        String clean = text;
        for (Map.Entry<String, String> entry : values.entrySet()) {
            if (isSecret(entry.getKey()) && !entry.getValue().isBlank()) {
                clean = clean.replace(entry.getValue(), MASK);
            }
        }
        return clean;
    }

    public static boolean isSecret(String key) {
        return SECRET.matcher(key).find();
    }

    /** Whether a property sets up storage or a metastore, in any of the spellings. Fails if it does so with a bad value. */
    public static boolean isStorage(String key, String value) {
        return !StorageOptions.of(Map.of(key, value)).values().isEmpty();
    }

    private long positive(String key, long otherwise) {
        Long number = Longs.tryParse(values.getOrDefault(key, Long.toString(otherwise)));
        if (number == null || number <= 0) {
            throw invalid("%s is '%s'. Give a whole number above 0.".formatted(key, values.get(key)));
        }
        return number;
    }

    private boolean flag(String key) {
        return flag(key, values.getOrDefault(key, "false"));
    }

    /** Fails, naming the key, unless the value is true or false. */
    public static boolean flag(String key, String value) {
        String text = value.strip();
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid("%s is '%s'. Use 'true' or 'false'.".formatted(key, text));
        }
        return Boolean.parseBoolean(text);
    }

    private static UnionReadException invalid(String message) {
        return new UnionReadException(ErrorKind.INVALID_ARGUMENT, message);
    }

    @Override
    public String toString() {
        return masked().toString();
    }
}
