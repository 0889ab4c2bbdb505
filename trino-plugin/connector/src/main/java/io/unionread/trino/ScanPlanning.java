package io.unionread.trino;

import com.google.common.base.CharMatcher;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;
import io.unionread.planner.KeyLookup;
import io.unionread.planner.PlanText;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableDef;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator's half of a scan: it decides between a look-up and a plan, and has a plan cut for the workers. */
final class ScanPlanning {
    private static final Logger LOG = LoggerFactory.getLogger(ScanPlanning.class);

    private final RunningQueries queries;
    private final TrinoTypes types;
    private final Supplier<NodeManager> nodes;

    ScanPlanning(RunningQueries queries, TrinoTypes types, Supplier<NodeManager> nodes) {
        this.queries = queries;
        this.types = types;
        this.nodes = nodes;
    }

    /** An upper bound. */
    long estimateRows(ConnectorSession session, TableRead read) {
        if (read.filter().isNone()) {
            return 0;
        }
        QueryState query = queries.of(session);
        return PluginCalls.call(() -> {
            ScanRequest request = request(query, read);
            KeyLookup lookup =
                    query.scansOf(read) > 1 ? null : query.lookup(read, request).orElse(null);
            if (lookup != null) {
                query.summarise(read, summary(lookup));
                return lookup.firstRows() == 0 && lookup.byPrefix()
                        ? query.plan(read, request).estimatedRows()
                        : lookup.firstRows()
                                + lookup.keys().values().stream()
                                        .mapToLong(List::size)
                                        .sum();
            }
            ScanPlan plan = query.plan(read, request);
            query.summarise(read, summary(plan));
            return plan.estimatedRows();
        });
    }

    PendingSplits splits(ConnectorSession session, TableRead read) {
        QueryState query = queries.of(session);
        return new PendingSplits(
                SessionSettings.filterWaitMillis(session), filter -> splits(session, query, read, filter));
    }

    private Iterator<? extends ConnectorSplit> splits(
            ConnectorSession session, QueryState query, TableRead asked, TupleDomain<ColumnHandle> dynamicFilter) {
        int scans = query.scansOf(asked);
        TableRead read = asked.narrowed(dynamicFilter).withLimit(scans == 0 ? TableRead.ALL_ROWS : asked.limit());
        if (read.filter().isNone()) {
            query.summarise(asked, "no row can pass");
            return Collections.emptyIterator();
        }
        ScanRequest request = request(query, read);
        // A look-up pins nothing, so a second reference could disagree with it.
        Optional<KeyLookup> lookup = scans == 1 ? query.lookup(read, request) : Optional.empty();
        if (!read.filter().equals(asked.filter())) {
            // A join can name a thousand prefixes, whose rows one worker would have to hold at once.
            lookup = lookup.filter(found -> !found.byPrefix());
        }
        if (lookup.isPresent()) {
            query.summarise(asked, summary(lookup.get()));
            return List.of(new FlussSplit(
                            "", List.of(), Optional.of(read), 0, SplitCutter.LEAST_WEIGHT, Optional.empty()))
                    .iterator();
        }
        ScanPlan whole = query.narrowedPlan(asked, read, request);
        ScanPlan plan = read.limit() == TableRead.ALL_ROWS ? whole : whole.withSplits(whole.splitsFor(read.limit()));
        plan.warnings().forEach(warning -> LOG.warn("Query {}: {}", session.getQueryId(), warning));
        query.summarise(asked, summary(plan));
        List<HostAddress> workers = scans == 0
                ? List.of()
                : nodes.get().getWorkerNodes().stream()
                        .sorted(Comparator.comparing(Node::getNodeIdentifier))
                        .map(Node::getHostAndPort)
                        .toList();
        return new SplitCutter(plan, workers, SessionSettings.splitBytes(session), read.limit() == TableRead.ALL_ROWS)
                .splits();
    }

    private ScanRequest request(QueryState query, TableRead read) {
        TableDef table = query.table(read.name());
        read.filter().getDomains().orElseThrow().keySet().forEach(column -> types.resolve(table, read.view(), column));
        return read.request(table);
    }

    private static String summary(ScanPlan plan) {
        return new PlanText(plan, false, split -> "").summary();
    }

    private static String summary(KeyLookup lookup) {
        return CharMatcher.whitespace().trimAndCollapseFrom(lookup.explain(), ' ');
    }
}
