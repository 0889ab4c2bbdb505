package io.unionread.catalog.fluss;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.unionread.catalog.Catalog.Recheck;
import io.unionread.planner.TableDef;
import io.unionread.planner.TableName;
import io.unionread.planner.TableRef;
import io.unionread.planner.spi.Cancellation;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.fluss.exception.DatabaseNotExistException;
import org.apache.fluss.exception.TableNotExistException;
import org.apache.fluss.metadata.TableInfo;

/** What a cluster says its tables are, and what it last said. */
public final class TableDescriptions {
    private static final int KEPT = 4096;

    private final FlussCluster cluster;
    private final SharedRequests<TableName, TableInfo> requests;
    private final Cache<TableRef, TableInfo> byVersion =
            CacheBuilder.newBuilder().maximumSize(KEPT).build();
    private final Cache<TableName, Seen> byName =
            CacheBuilder.newBuilder().maximumSize(KEPT).build();

    private record Seen(TableInfo info, TableDef table) {}

    TableDescriptions(FlussCluster cluster, SharedRequests<TableName, TableInfo> requests) {
        this.cluster = cluster;
        this.requests = requests;
    }

    /** The table of exactly this name, as it is now. */
    public Optional<TableInfo> find(TableName name) {
        if (!FlussCluster.path(name).isValid()) {
            return Optional.empty();
        }
        Optional<TableInfo> found = cluster.call("describe " + name, () -> {
            try {
                return Optional.of(request(name).get());
            } catch (ExecutionException e) {
                if (isMissing(e)) {
                    return Optional.empty();
                }
                throw e;
            }
        });
        found.ifPresentOrElse(
                info -> byVersion.put(new TableRef(name, info.getTableId(), info.getSchemaId()), info),
                () -> byName.invalidate(name));
        return found;
    }

    private CompletableFuture<TableInfo> request(TableName name) {
        return requests.ask(name, () -> cluster.admin().getTableInfo(FlussCluster.path(name)));
    }

    /** As {@link #find}, and it is the table {@linkplain #lastSeen last seen} from then on. */
    public Optional<TableDef> define(TableName name) {
        return find(name)
                .map(info -> byName.asMap()
                        .compute(
                                name,
                                (any, seen) -> seen != null && seen.info().equals(info)
                                        ? seen
                                        : new Seen(info, FlussTypes.table(info)))
                        .table());
    }

    public Optional<TableDef> lastSeen(TableName name) {
        return Optional.ofNullable(byName.getIfPresent(name)).map(Seen::table);
    }

    /** See {@link io.unionread.catalog.Catalog#recheck}. */
    public Supplier<Recheck> recheck(TableDef table) {
        Seen seen = byName.getIfPresent(table.name());
        if (seen == null || seen.table() != table) {
            return () -> Recheck.CHANGED;
        }
        Future<TableInfo> answer = request(table.name());
        return Suppliers.memoize(() -> {
            try {
                return answer.get(FlussCluster.FIRST_PATIENCE_NANOS, TimeUnit.NANOSECONDS)
                                .equals(seen.info())
                        ? Recheck.SAME
                        : Recheck.CHANGED;
            } catch (InterruptedException e) {
                throw Cancellation.afterInterrupt();
            } catch (ExecutionException | TimeoutException e) {
                return isMissing(e) ? Recheck.CHANGED : Recheck.UNANSWERED;
            }
        });
    }

    private static boolean isMissing(Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof TableNotExistException || cause instanceof DatabaseNotExistException;
    }

    TableInfo of(TableRef table) {
        TableInfo info = byVersion.getIfPresent(table);
        if (info == null) {
            info = cluster.checkExists(table);
            byVersion.put(table, info);
        }
        return info;
    }
}
