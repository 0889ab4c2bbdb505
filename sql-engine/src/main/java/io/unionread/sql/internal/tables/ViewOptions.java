package io.unionread.sql.internal.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of CREATE MATERIALIZED VIEW.
 *
 * @param layout its KEY, PARTITION BY and DISTRIBUTED BY as they were typed. They have no effect.
 */
public record ViewOptions(
        boolean deferred,
        Method method,
        Trigger trigger,
        boolean paused,
        String layout,
        Map<String, String> properties) {
    public static final String GRACE_PERIOD = "grace_period";
    public static final String USE_FOR_REWRITE = "use_for_rewrite";
    public static final String NONDETERMINISTIC = "enable_nondeterministic_function";

    /** How a view is asked to refresh. */
    public enum Method {
        COMPLETE,
        /** By the changes, if they are known and are fewer than the rows. */
        AUTO,
        /** By the changes, or not at all. */
        INCREMENTAL,
        /** By the changes, if they are known. */
        INCREMENTAL_FALLBACK;

        public String words() {
            return name().replace('_', ' ');
        }
    }

    /** What starts a refresh. */
    public enum Cause {
        MANUAL,
        SCHEDULE,
        COMMIT
    }

    /**
     * @param every for a schedule, how many of the unit lie between two refreshes
     * @param startsMillis when a schedule starts; null for when the view was created
     */
    public record Trigger(
            Cause cause, long every, String unit, @Nullable Long startsMillis) {
        public static final List<String> UNITS = List.of("SECOND", "MINUTE", "HOUR", "DAY", "WEEK");

        public static Trigger on(Cause cause) {
            return new Trigger(cause, 0, "", null);
        }

        public Duration interval() {
            return ChronoUnit.valueOf(unit + "S").getDuration().multipliedBy(every);
        }
    }

    public ViewOptions {
        requireNonNull(method);
        requireNonNull(trigger);
        requireNonNull(layout);
        properties = ImmutableSortedMap.copyOf(properties);
    }

    public ViewOptions refreshing(Method how, Trigger when) {
        return new ViewOptions(deferred, how, when, paused, layout, properties);
    }

    public ViewOptions withPaused(boolean stopped) {
        return new ViewOptions(deferred, method, trigger, stopped, layout, properties);
    }

    /** An empty value removes a property. */
    public ViewOptions withProperties(Map<String, String> changed) {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(changed);
        return new ViewOptions(
                deferred, method, trigger, paused, layout, Maps.filterValues(all, value -> !value.isEmpty()));
    }

    /** How old its stored rows may be to stand for its query by themselves. */
    public Duration gracePeriod() {
        return Duration.ofSeconds(Long.parseLong(properties.getOrDefault(GRACE_PERIOD, "0")));
    }

    public boolean usedForRewrites() {
        return Boolean.parseBoolean(properties.getOrDefault(USE_FOR_REWRITE, "true"));
    }

    public boolean mayBeNondeterministic() {
        return Boolean.parseBoolean(properties.get(NONDETERMINISTIC));
    }
}
