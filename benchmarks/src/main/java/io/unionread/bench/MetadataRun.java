package io.unionread.bench;

import static java.util.stream.Collectors.toSet;

import io.unionread.catalog.spi.LakeTable;
import io.unionread.catalog.spi.Warehouse;
import io.unionread.planner.Domain;
import io.unionread.planner.Filter;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanPlan;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.SplitJson;
import io.unionread.planner.TableDef;
import io.unionread.planner.planning.GrowingPin;
import io.unionread.planner.planning.Planner;
import io.unionread.planner.spi.TailLimits;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The child JVM of {@link MetadataCase}. It plans, and prints a line for each task. */
record MetadataRun(Warehouse warehouse, int step, int runs) {
    /** What is asked of the table. */
    enum Scan {
        WHOLE("All rows", 1),
        SHORT_LIST("IN, 1% of the partitions", 100),
        LONG_LIST("IN, 10%", 10),
        TESTED("A `PartitionTest` that keeps 10%", 10),
        TWICE("All rows twice, under one `GrowingPin`", 1);

        private final String title;
        private final int stride;

        /** @param stride one in so many partitions is read */
        Scan(String title, int stride) {
            this.title = title;
            this.stride = stride;
        }

        String title() {
            return title;
        }
    }

    record Task(Scan scan, int partitions) {
        String argument() {
            return scan + ":" + partitions;
        }

        static Task parse(String argument) {
            int colon = argument.indexOf(':');
            return new Task(
                    Scan.valueOf(argument.substring(0, colon)), Integer.parseInt(argument.substring(colon + 1)));
        }
    }

    record Measured(long splits, long planNanos, long retainedBytes, long jsonNanos, long jsonBytes) {
        String line() {
            return splits + " " + planNanos + " " + retainedBytes + " " + jsonNanos + " " + jsonBytes;
        }

        static Measured parse(String line) {
            long[] parts =
                    Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
            return new Measured(parts[0], parts[1], parts[2], parts[3], parts[4]);
        }

        double microsPerSplit() {
            return planNanos / 1e3 / splits;
        }
    }

    /** Takes the lake's folder, the partitions of its smallest size, the number of runs, and the tasks. */
    public static void main(String[] args) {
        try (Warehouse warehouse = SimulatedLake.warehouse(Path.of(args[0]))) {
            MetadataRun run = new MetadataRun(warehouse, Integer.parseInt(args[1]), Integer.parseInt(args[2]));
            // Code that is still being compiled would make the smallest size look slow, and so the growth look small.
            for (int round = 0; round < 2 * (run.runs() - 1); round++) {
                run.once(new Task(Scan.WHOLE, run.step()));
            }
            Arrays.stream(args)
                    .skip(3)
                    .forEach(task ->
                            System.out.println(run.median(Task.parse(task)).line()));
        }
    }

    private Measured median(Task task) {
        return IntStream.range(0, runs)
                .mapToObj(run -> once(task))
                .sorted(Comparator.comparingLong(Measured::planNanos))
                .toList()
                .get(runs / 2);
    }

    /** The table is opened anew, so no listing is cached. */
    private Measured once(Task task) {
        LakeTable lake = warehouse.open(SimulatedLake.NAME, true);
        TableDef table = lake.definition();
        Planner planner = new Planner(
                new SimulatedLog(task.partitions(), SimulatedLake.snapshotOf(step, task.partitions())),
                new SimulatedLake(lake),
                ReadMode.REQUIRED,
                TailLimits.DEFAULT);
        BitSet wanted = new BitSet();
        IntStream.iterate(0, p -> p < task.partitions(), p -> p + task.scan().stride)
                .forEach(wanted::set);
        List<ScanRequest> request = List.of(request(table, task.scan(), wanted));
        long before = liveBytes();

        long start = System.nanoTime();
        List<ScanPlan> plans =
                task.scan() == Scan.TWICE ? twice(planner, table, request) : planner.plan(table, request);
        long planNanos = System.nanoTime() - start;

        long retained = liveBytes() - before;
        plans.forEach(plan -> SimulatedTable.check(plan, wanted));
        start = System.nanoTime();
        long jsonBytes = plans.stream()
                .flatMap(plan -> plan.splits().stream())
                .mapToLong(split -> SplitJson.write(split).length())
                .sum();
        long jsonNanos = System.nanoTime() - start;
        Reference.reachabilityFence(planner);
        return new Measured(
                plans.stream().mapToLong(plan -> plan.splits().size()).sum(),
                planNanos,
                retained,
                jsonNanos,
                jsonBytes);
    }

    private static List<ScanPlan> twice(Planner planner, TableDef table, List<ScanRequest> request) {
        GrowingPin pin = new GrowingPin();
        List<ScanPlan> plans = new ArrayList<>(planner.plan(table, request, pin));
        plans.addAll(planner.plan(table, request, pin));
        return plans;
    }

    private static ScanRequest request(TableDef table, Scan scan, BitSet wanted) {
        ScanRequest all = ScanRequest.of(table);
        Set<String> values = wanted.stream().mapToObj(SimulatedTable::value).collect(toSet());
        return switch (scan) {
            case WHOLE, TWICE -> all;
            case SHORT_LIST, LONG_LIST ->
                all.withFilter(Filter.ALL.and(SimulatedTable.PARTITION_KEY, Domain.anyOf(values)));
            case TESTED ->
                all.withPartitionTest(partitions -> partitions.stream()
                        .filter(partition -> !values.contains(partition.get(0)))
                        .collect(toSet()));
        };
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
