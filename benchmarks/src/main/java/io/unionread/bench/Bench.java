package io.unionread.bench;

import io.unionread.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code unionread bench}. */
@Command(
        name = "unionread bench",
        mixinStandardHelpOptions = true,
        description =
                "Measures Union Read beside Flink and beside DuckDB on the bare lake files. Run nothing else meanwhile.")
final class Bench implements Callable<Integer> {
    /** The parts that can be left out. */
    enum Part {
        UNCOMPACTED,
        FLINK,
        TRINO,
        S3,
        LIVE,
        CLIENTS,
        START,
        ENGINES,
        LOG,
        VIEWS,
        SEARCH,
        TOOLS,
        GROUPS,
        SCALE,
        PLANNING,
        METADATA,
        ICEBERG
    }

    private static final int QUICK_KEYS = 20_000;
    private static final int MIN_KEYS = 10_000;
    private static final int MAX_KEYS = 100_000_000;

    @Option(
            names = "--keys",
            paramLabel = "N",
            description = "Keys in the table. Default: 3,000,000, or 20,000 with --quick.")
    private int keys;

    @Option(names = "--quick", description = "A smoke run: a small table, one measured run, and neither Trino nor S3.")
    private boolean quick;

    @Option(
            names = "--scale-up",
            description = "Compare with ten times the keys, and not with a tenth. 30M keys need 25 GB of disk.")
    private boolean scaleUp;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description =
                    "Measure only these of the parts that stand alone: trino, search, tools, groups, planning, metadata.")
    private Set<Part> only = EnumSet.noneOf(Part.class);

    @Option(
            names = "--skip",
            split = ",",
            paramLabel = "PART",
            description = "Parts to leave out: ${COMPLETION-CANDIDATES}.")
    private Set<Part> skipped = EnumSet.noneOf(Part.class);

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where results.md and results.svg go. Default: target/bench in the checkout.")
    private Path out = checkout().resolve("target/bench");

    public static void main(String[] args) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    System.err.println("ERROR: " + error);
                    return 1;
                })
                .execute(args));
    }

    static Path checkout() {
        return Path.of(System.getProperty("unionread.checkout", "")).toAbsolutePath();
    }

    @Override
    public Integer call() throws Exception {
        int size = keys != 0 ? keys : quick ? QUICK_KEYS : 3_000_000;
        if (size < MIN_KEYS || size > MAX_KEYS) {
            System.err.printf(Locale.ROOT, "ERROR: --keys must lie between %,d and %,d.%n", MIN_KEYS, MAX_KEYS);
            return 1;
        }
        Set<Part> parts = EnumSet.allOf(Part.class);
        parts.removeAll(skipped);
        if (quick) {
            parts.removeAll(Set.of(Part.TRINO, Part.S3));
        }
        Files.createDirectories(out);
        if (only.equals(Set.of(Part.METADATA))) {
            Results results = new Results(1, out, ProcessHandle.current());
            new MetadataCase(results, quick).measure();
            write(results, size);
            return 0;
        }
        try (Sandbox sandbox = Sandbox.builder().heap("4g").start()) {
            Schedule schedule = new Schedule(sandbox, size, scaleUp ? size * 10 : size / 10, quick, parts);
            try {
                if (!only.isEmpty()) {
                    schedule.runAlone(only);
                } else {
                    schedule.run();
                }
            } finally {
                // A run can take an hour, so what it has measured is kept even if a later part fails.
                write(schedule.results(), size);
            }
        }
        return 0;
    }

    private void write(Results results, int size) throws IOException {
        String title = String.format(
                Locale.ROOT, "%,d keys, %d cores", size, Runtime.getRuntime().availableProcessors());
        String report = title + ".\n\n" + Report.of(results, scaleUp);
        Files.writeString(out.resolve("results.md"), report);
        Files.writeString(
                out.resolve("results.svg"),
                Chart.svg(results, title + ", 5.3% of the keys in the tail: wall time, lower is better"));
        System.out.print(report);
        System.err.println("Wrote results.md and results.svg in " + out);
    }
}
