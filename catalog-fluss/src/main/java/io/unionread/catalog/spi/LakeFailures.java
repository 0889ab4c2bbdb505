package io.unionread.catalog.spi;

import com.google.common.base.Throwables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.LakeSplit;
import io.unionread.planner.TableName;
import io.unionread.planner.UnionReadException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Words the failures of one warehouse. Each action follows "Cannot".
 *
 * @param locationKey the option that says where its tables are
 */
public record LakeFailures(WarehouseSettings settings, String locationKey) {
    public String location() {
        return settings.options().getOrDefault(locationKey, "(none is set)");
    }

    public UnionReadException noTable(TableName name) {
        return new UnionReadException(
                ErrorKind.UNAVAILABLE,
                "Cannot find the lake table %s in the warehouse %s. %s".formatted(name, location(), remedy()));
    }

    public static UnionReadException noSystemTable(TableName name, String kind, List<String> kinds) {
        return new UnionReadException(
                ErrorKind.UNKNOWN_TABLE,
                "Unknown system table '$%s' of the lake table %s. There are $%s."
                        .formatted(kind, name, String.join(", $", kinds)));
    }

    /** @param kind such as "tag" */
    public static UnionReadException noName(TableName table, String kind, String wanted, Collection<String> existing) {
        int listed = 20;
        String names = existing.stream().sorted().limit(listed).collect(Collectors.joining(", "));
        String more = existing.size() > listed ? " and " + (existing.size() - listed) + " more" : "";
        return new UnionReadException(
                ErrorKind.INVALID_ARGUMENT,
                "The lake table %s has no %s '%s'. It has %s."
                        .formatted(table, kind, wanted, existing.isEmpty() ? "none" : names + more));
    }

    /** @param retained the snapshots that there are, each by its id and time, or at least the first and the last */
    public static UnionReadException noSnapshot(TableName table, String wanted, Map<Long, Instant> retained) {
        List<String> all = retained.entrySet().stream()
                .map(each -> each.getKey() + " (" + each.getValue() + ")")
                .toList();
        String there = switch (all.size()) {
            case 0 -> "It has no snapshot yet";
            case 1 -> "It retains only snapshot " + all.get(0);
            default -> "It retains snapshots " + all.get(0) + " to " + all.get(all.size() - 1);
        };
        return new UnionReadException(
                ErrorKind.INVALID_ARGUMENT, "The lake table %s has no %s. %s.".formatted(table, wanted, there));
    }

    public static UnionReadException malformed(LakeSplit split, @Nullable Throwable cause) {
        return new UnionReadException(
                ErrorKind.INVALID_ARGUMENT,
                "The lake split of %s is malformed. Pass it on exactly as the planner wrote it."
                        .formatted(split.table().name()),
                cause);
    }

    public UnionReadException denied(String action, String credentialKey) {
        return new UnionReadException(
                ErrorKind.ACCESS_DENIED,
                "Cannot %s: the REST catalog at %s denies access. Check the catalog property '%s'."
                        .formatted(action, location(), settings.propertyPrefix() + credentialKey));
    }

    /** Empty unless the cause is a file of the table in this folder that is missing or cut short. */
    public static Optional<UnionReadException> ofFile(String action, Object folder, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof FileNotFoundException missing) {
                return Optional.of(new UnionReadException(
                        ErrorKind.STALE_PLAN,
                        ("Cannot %s: a file is missing (%s). If its snapshot expired during the query, run the query again or keep"
                                        + " snapshots longer. Otherwise restore the file.")
                                .formatted(action, firstLine(missing)),
                        failure));
            }
        }
        return Throwables.getRootCause(failure) instanceof EOFException cut
                ? Optional.of(new UnionReadException(
                        ErrorKind.DATA_LOSS,
                        "Cannot %s: one of its files under %s is cut short%s. Restore it, or use mode 'disabled' for what Fluss holds."
                                .formatted(
                                        action, folder, cut.getMessage() == null ? "" : " (" + cut.getMessage() + ")"),
                        failure))
                : Optional.empty();
    }

    public UnionReadException explain(String action, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof UnionReadException ours) {
                return ours;
            }
        }
        return new UnionReadException(
                ErrorKind.UNAVAILABLE,
                settings.catalog()
                        .scrub("Cannot %s in the warehouse %s: %s. %s"
                                .formatted(action, location(), firstLine(Throwables.getRootCause(failure)), remedy())),
                failure);
    }

    private static String firstLine(Throwable cause) {
        return Objects.toString(cause.getMessage(), cause.toString())
                .lines()
                .findFirst()
                .orElse("");
    }

    private String remedy() {
        return "Check that this machine can read the warehouse, or set the catalog property '%s' to where it is."
                .formatted(settings.propertyPrefix() + locationKey);
    }
}
