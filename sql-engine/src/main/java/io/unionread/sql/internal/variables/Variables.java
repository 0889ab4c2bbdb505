package io.unionread.sql.internal.variables;

import com.google.common.collect.ImmutableSortedMap;
import io.unionread.planner.ReadMode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A value for every system variable. Names match in any letter case.
 *
 * @param changed the values that were set, by each variable's main name
 */
public record Variables(Map<String, String> changed) {
    /** The MySQL version that Doris reports too. Drivers choose their behaviour by it. */
    public static final String SERVER_VERSION = "5.7.99";

    public static final Variables DEFAULTS = new Variables(Map.of());

    /** A row of SHOW VARIABLES. */
    public record Entry(String name, String value, String defaultValue) {}

    public Variables {
        changed = ImmutableSortedMap.copyOf(changed);
    }

    /** Fails if the variable is unknown or cannot take the value. */
    public Variables with(String name, String value) {
        Variable variable = KnownVariables.named(name);
        Map<String, String> values = new HashMap<>(changed);
        values.put(variable.name(), variable.check().apply(value));
        return new Variables(values);
    }

    /** With this variable as it is in {@code base}. */
    public Variables reset(String name, Variables base) {
        String mainName = KnownVariables.named(name).name();
        Map<String, String> values = new HashMap<>(changed);
        values.compute(mainName, (key, value) -> base.changed.get(key));
        return new Variables(values);
    }

    /** What {@code @@name} gives: a Long or a String. */
    public Object value(String name) {
        Variable variable = KnownVariables.named(name);
        return variable.typed(text(variable));
    }

    public List<Entry> entries() {
        return Stream.concat(KnownVariables.ALL.keySet().stream(), KnownVariables.ALIASES.keySet().stream())
                .sorted()
                .map(name -> {
                    Variable variable = KnownVariables.named(name);
                    return new Entry(name, text(variable), variable.defaultValue());
                })
                .toList();
    }

    /** Empty where the catalog decides. */
    public Optional<ReadMode> readMode() {
        return Optional.of(text(KnownVariables.READ_MODE))
                .filter(mode -> !mode.isEmpty())
                .map(ReadMode::parse);
    }

    public boolean forceScanner() {
        return isOn(KnownVariables.FORCE_SCANNER);
    }

    public boolean scanCache() {
        return isOn(KnownVariables.SCAN_CACHE);
    }

    public boolean fileCache() {
        return isOn(KnownVariables.FILE_CACHE);
    }

    public boolean indexes() {
        return isOn(KnownVariables.INDEXES);
    }

    /** How many rows a walk through the graph of an ANN index keeps in view. */
    public int searchEffort() {
        return (int) number(KnownVariables.SEARCH_EFFORT);
    }

    /** Those under which a query reads just the table that it names, and all its files. */
    public static Map<String, String> plainReading() {
        return Map.of(
                KnownVariables.VIEW_REWRITE.name(),
                "false",
                KnownVariables.SHORT_CIRCUIT.name(),
                "false",
                KnownVariables.REWRITES.name(),
                "true");
    }

    /** Empty for the user's own. */
    public String workloadGroup() {
        return value(KnownVariables.WORKLOAD_GROUP.name()).toString();
    }

    public boolean rewrites() {
        return isOn(KnownVariables.REWRITES);
    }

    public boolean shortCircuits() {
        return isOn(KnownVariables.SHORT_CIRCUIT);
    }

    public boolean viewRewrite() {
        return isOn(KnownVariables.VIEW_REWRITE);
    }

    /** The settings that decide which rows a query gives. The others among them have their defaults. */
    public static Map<String, String> settings(String zone, String readMode) {
        return Map.of(
                KnownVariables.TIME_ZONE.name(),
                zone,
                KnownVariables.READ_MODE.name(),
                readMode,
                KnownVariables.TIME_NAMES.name(),
                KnownVariables.TIME_NAMES.defaultValue(),
                KnownVariables.ENCRYPTION_MODE.name(),
                KnownVariables.ENCRYPTION_MODE.defaultValue());
    }

    public Variables with(Map<String, String> values) {
        Variables all = this;
        for (Map.Entry<String, String> value : values.entrySet()) {
            all = all.with(value.getKey(), value.getValue());
        }
        return all;
    }

    public boolean readOnly() {
        return isOn(KnownVariables.READ_ONLY);
    }

    public boolean autocommit() {
        return isOn(KnownVariables.AUTOCOMMIT);
    }

    public ZoneId zone() {
        return ZoneId.of(text(KnownVariables.TIME_ZONE));
    }

    /** The language of the names of days and months. */
    public Locale timeNames() {
        return Locale.forLanguageTag(text(KnownVariables.TIME_NAMES).replace('_', '-'));
    }

    /** Empty for each cipher's own default. */
    public String encryptionMode() {
        return text(KnownVariables.ENCRYPTION_MODE);
    }

    public boolean extendedPatterns() {
        return isOn(KnownVariables.EXTENDED_PATTERNS);
    }

    /** The most rows that a query without LIMIT returns. */
    public long selectLimit() {
        return number(KnownVariables.SELECT_LIMIT);
    }

    /** A time limit, zero for none, and the variable that sets it. */
    public record Timeout(String variable, Duration limit) {}

    public Timeout queryTimeout() {
        long millis = number(KnownVariables.MAX_EXECUTION_TIME);
        return millis > 0
                ? new Timeout(KnownVariables.MAX_EXECUTION_TIME.name(), Duration.ofMillis(millis))
                : seconds(KnownVariables.QUERY_TIMEOUT);
    }

    public Timeout insertTimeout() {
        return seconds(KnownVariables.INSERT_TIMEOUT);
    }

    private Timeout seconds(Variable variable) {
        return new Timeout(variable.name(), Duration.ofSeconds(number(variable)));
    }

    private boolean isOn(Variable variable) {
        return Boolean.parseBoolean(text(variable));
    }

    private long number(Variable variable) {
        return Long.parseLong(text(variable));
    }

    private String text(Variable variable) {
        return changed.getOrDefault(variable.name(), variable.defaultValue());
    }
}
