package io.unionread.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A live partition. A table without partitions is planned as one partition, {@link #whole}.
 *
 * @param name {@code k1=v1/k2=v2}, with the values as the catalog spells them
 * @param values one {@linkplain Domain typed value} for each partition column; empty if the name does not spell values
 */
public record Partition(long id, String name, List<Object> values, int bucketCount) {
    public Partition {
        values = List.copyOf(values);
    }

    public static Partition whole(TableDef table) {
        return new Partition(BucketId.NO_PARTITION, "", List.of(), table.bucketCount());
    }

    /** The partitions of a table that has no ids for them, in the order given. One with a NULL spells no values. */
    public static List<Partition> numbered(Map<String, List<@Nullable Object>> byName, int bucketCount) {
        List<Partition> partitions = new ArrayList<>();
        byName.forEach((name, values) -> partitions.add(
                new Partition(partitions.size(), name, values.contains(null) ? List.of() : values, bucketCount)));
        return partitions;
    }

    /** A partition for people, as {@code k1=v1/k2=v2}. */
    public static String nameOf(List<String> columns, List<@Nullable Object> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> columns.get(i) + "=" + Objects.toString(values.get(i), "NULL"))
                .collect(Collectors.joining("/"));
    }

    /** Whether this is where Fluss 1.0 keeps late writes to partitions that have expired, of all of them together. */
    public boolean historical() {
        return values.isEmpty() && name.endsWith("=__historical__");
    }

    public List<BucketId> buckets() {
        return IntStream.range(0, bucketCount)
                .mapToObj(b -> new BucketId(id, b))
                .toList();
    }
}
