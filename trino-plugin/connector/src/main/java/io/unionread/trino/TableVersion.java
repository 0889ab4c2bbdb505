package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.primitives.Longs;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.Version;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A {@link Version} as it travels in a handle. Public only for the host's JSON mapper.
 *
 * @param parameters those of an increment
 */
public record TableVersion(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("value") String value,
        @JsonProperty("parameters") Map<String, String> parameters) {
    static final TableVersion CURRENT = new TableVersion(Kind.CURRENT, "", Map.of());

    private static final String BRANCH_PREFIX = "branch:";

    /** What the value is. */
    public enum Kind {
        CURRENT,
        TIME,
        SNAPSHOT,
        TAG,
        BRANCH,
        INCREMENT
    }

    @JsonCreator
    public TableVersion {}

    /** @param zone in which a time without one is read */
    static TableVersion of(ConnectorTableVersion given, ZoneId zone) {
        Type type = given.getVersionType();
        if (given.getPointerType() == PointerType.TEMPORAL) {
            return of(Kind.TIME, instant(TrinoValues.read(type, given.getVersion()), zone));
        } else if (type instanceof VarcharType) {
            String name = (String) TrinoValues.read(type, given.getVersion());
            return name.startsWith(BRANCH_PREFIX)
                    ? of(Kind.BRANCH, name.substring(BRANCH_PREFIX.length()))
                    : of(Longs.tryParse(name) == null ? Kind.TAG : Kind.SNAPSHOT, name);
        } else if (List.of(BigintType.BIGINT, IntegerType.INTEGER, SmallintType.SMALLINT, TinyintType.TINYINT)
                .contains(type)) {
            return of(Kind.SNAPSHOT, given.getVersion());
        }
        throw new UnionReadException(
                ErrorKind.INVALID_ARGUMENT,
                "FOR VERSION AS OF has a value of type %s. Give a snapshot's id, a tag's name, or 'branch:' and a branch's name."
                        .formatted(type));
    }

    private static TableVersion of(Kind kind, Object value) {
        return new TableVersion(kind, value.toString(), Map.of());
    }

    private static Instant instant(Object time, ZoneId zone) {
        if (time instanceof LocalDate day) {
            return day.atStartOfDay(zone).toInstant();
        }
        return time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : (Instant) time;
    }

    Version version() {
        return switch (kind) {
            case CURRENT -> Version.CURRENT;
            case TIME -> new Version.AtTime(Instant.parse(value));
            case SNAPSHOT -> new Version.Snapshot(Long.parseLong(value));
            case TAG -> new Version.Tag(value);
            case BRANCH -> new Version.Branch(value);
            case INCREMENT -> new Version.Incremental(parameters);
        };
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + "="
                + (kind == Kind.INCREMENT ? new TreeMap<>(parameters) : value);
    }
}
