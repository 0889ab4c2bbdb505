package io.unionread.scanner.internal.keys;

import io.unionread.planner.Column;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.scanner.internal.Counter;
import io.unionread.scanner.internal.ScanContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** A part of all keys: those for which the upper half of the hash lies in [from, to). */
public record HashSlice(long from, long to) {
    public static final HashSlice ALL = new HashSlice(0, 1L << 32);

    private static final int MAX_PARTS = 64;

    /** One reading of the keys, which must be safe to abandon and to repeat. */
    public interface Pass {
        double DONE = Double.POSITIVE_INFINITY;

        /** Returns {@link #DONE}, or the fraction of its input that it had read when the table grew too large. */
        double run(KeyTable empty);
    }

    /** Runs a pass over all keys at once if they fit, and otherwise over as many slices as it takes. */
    public static void cover(List<Column> key, ScanContext scan, Pass pass) {
        Deque<HashSlice> pending = new ArrayDeque<>(List.of(ALL));
        while (!pending.isEmpty()) {
            HashSlice slice = pending.pop();
            scan.count(Counter.KEY_PASSES, 1);
            double reached = pass.run(new KeyTable(key, slice));
            if (reached != Pass.DONE) {
                slice.split((int) Math.max(2, Math.min(MAX_PARTS, Math.ceil(1.2 / reached))))
                        .forEach(pending::push);
            }
        }
    }

    private List<HashSlice> split(int parts) {
        if (to - from < parts) {
            throw new UnionReadException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A primary key is too large for the memory budget. Raise the budget and the JVM's -Xmx.");
        }
        return IntStream.range(0, parts)
                .mapToObj(i -> new HashSlice(from + (to - from) * i / parts, from + (to - from) * (i + 1) / parts))
                .toList();
    }

    boolean contains(long hash) {
        return from <= hash >>> 32 && hash >>> 32 < to;
    }
}
