package io.unionread.scanner;

import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.Counters;
import java.util.Arrays;
import java.util.List;

/**
 * What scans have cost, under the names of Doris's query profile. It is thread-safe, and may be read while the scans
 * run.
 */
public final class ScanMetrics {
    /** How a value is to be read. */
    public enum Kind {
        COUNTER,
        /** Nanoseconds, summed over threads. */
        TIMER,
        BYTES
    }

    /** One counter's value. */
    public record Reading(String name, Kind kind, long value) {}

    private final Counters counters = new Counters();

    /** The value of a counter; 0 if nothing has been counted under this name. */
    public long get(String name) {
        return readings().stream()
                .filter(reading -> reading.name().equals(name))
                .mapToLong(Reading::value)
                .sum();
    }

    /** The counters that are not 0, always in the same order. */
    public List<Reading> readings() {
        return Arrays.stream(Counter.values())
                .map(counter -> new Reading(counter.profileName(), kind(counter.profileName()), counters.get(counter)))
                .filter(reading -> reading.value() != 0)
                .toList();
    }

    /** What the scans hold at this moment: their share of the working heap, and the tails that they are handing over. */
    public long heldBytes() {
        return counters.held().get();
    }

    private static Kind kind(String name) {
        return name.endsWith("Time") ? Kind.TIMER : name.endsWith("Bytes") ? Kind.BYTES : Kind.COUNTER;
    }

    Counters counters() {
        return counters;
    }
}
