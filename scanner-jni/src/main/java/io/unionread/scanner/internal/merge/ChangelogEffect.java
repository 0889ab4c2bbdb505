package io.unionread.scanner.internal.merge;

import io.unionread.planner.Column;
import io.unionread.scanner.internal.MemoryBudget;
import io.unionread.scanner.internal.PullStream;
import io.unionread.scanner.internal.ScanContext;
import io.unionread.scanner.internal.keys.KeyTable;
import io.unionread.scanner.internal.rows.FrozenRows;
import io.unionread.scanner.internal.rows.HeapRows;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a range of one bucket's changelog does: the keys that it touches, and the last row of those it leaves. */
sealed interface ChangelogEffect extends AutoCloseable permits Tail, LongTail {
    /** Shows the touched keys, deleted ones too, in one table or in several that share none. */
    void forEachKeys(Consumer<KeyTable> action);

    /**
     * Older rows, with those of touched keys dropped.
     *
     * @param older opens the older rows with given columns, in the same order each time
     * @return batches whose first columns are the given ones
     */
    PullStream<HeapRows> suppress(
            Function<List<Column>, PullStream<HeapRows>> older, List<Column> columns, ScanContext scan);

    /** The last row of each touched key that is not deleted, in batches that have at least the given columns. */
    PullStream<FrozenRows> survivors(List<Column> columns, MemoryBudget budget, ScanContext scan);

    @Override
    void close();
}
