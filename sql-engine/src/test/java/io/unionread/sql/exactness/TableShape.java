package io.unionread.sql.exactness;

import io.unionread.sandbox.SandboxTable;
import io.unionread.sandbox.TableBuilder;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A table's declaration. Its columns are named {@code c0}, {@code c1} and so on, and the keys list their numbers.
 *
 * @param primaryKey empty for a log table
 */
record TableShape(
        String lake,
        List<SampleType> types,
        List<Integer> primaryKey,
        List<Integer> partitionKey,
        List<Integer> bucketKey,
        int buckets,
        Map<String, String> options) {
    private static final Map<String, String> FILE_FORMAT =
            Map.of("paimon", "paimon.file.format", "iceberg", "iceberg.write.format.default");
    private static final String DELETION_VECTORS = "paimon.deletion-vectors.enabled";

    /** Enough values for a batch of keys, and few enough for the same key to come up again. */
    private static final SampleType COUNTER = new SampleType(
            "INT", IntStream.range(-15, 15).mapToObj(n -> Sample.number("" + n)).toList());

    static TableShape draw(Dice dice, String lake) {
        boolean iceberg = lake.equals("iceberg");
        boolean keyed = dice.percent(75);
        Map<String, String> options = new TreeMap<>();
        options.put(FILE_FORMAT.get(lake), dice.pick("parquet", "parquet", "parquet", "parquet", "orc", "avro"));
        options.put("table.log.format", dice.pick("ARROW", "ARROW", "COMPACTED", keyed ? "ARROW" : "INDEXED"));
        if (keyed && dice.percent(25)) {
            options.put("table.changelog.image", "WAL");
        }
        if (keyed && dice.percent(20) && !iceberg) {
            options.put(DELETION_VECTORS, "true");
        }

        int partitionColumns = dice.pick(0, 0, 1, 1, 2);
        int keyColumns = dice.pick(1, 1, 2, 3);
        int valueColumns = dice.between(1, 4);
        List<Integer> places = dice.shuffled(IntStream.range(0, partitionColumns + keyColumns + valueColumns)
                .boxed()
                .toList());
        List<Integer> partitionKey = places.subList(0, partitionColumns);
        List<Integer> key = places.subList(partitionColumns, partitionColumns + keyColumns);
        String lakeFormat = options.get(FILE_FORMAT.get(lake));
        List<SampleType> scalars = scalars(lakeFormat);
        List<SampleType> types = new ArrayList<>();
        for (int column = 0; column < places.size(); column++) {
            if (partitionKey.contains(column)) {
                // Fluss allows deletion vectors, and Iceberg, only with partition columns of type STRING.
                types.add((iceberg || options.containsKey(DELETION_VECTORS)
                                ? SampleType.STRING
                                : dice.pick(scalars.stream()
                                        // The sandbox's Paimon cannot compact a partition with a binary name.
                                        .filter(type -> type.partitions()
                                                && !type.declaration().matches("BINARY.*|BYTES"))
                                        .toList()))
                        .forPartitions());
            } else if (key.contains(column)) {
                types.add(
                        dice.percent(40)
                                ? COUNTER
                                : dice.pick(scalars.stream()
                                        .filter(type -> type.mergesAsKey(lakeFormat)
                                                && (!iceberg || type.tiersToIcebergAsKey()))
                                        .toList()));
            } else {
                types.add(valueType(dice, lake, lakeFormat, 3));
            }
        }
        if (iceberg) {
            // Fluss cannot hash an empty key for Iceberg.
            types.set(
                    key.get(0),
                    types.get(key.get(0)).only(sample -> !sample.text().isEmpty()));
        }
        List<Integer> bucketKey = dice.percent(50) ? key.subList(0, dice.between(1, keyColumns)) : List.of();
        return new TableShape(
                lake,
                types,
                keyed ? dice.shuffled(places.subList(0, partitionColumns + keyColumns)) : List.of(),
                partitionKey,
                // Iceberg hashes one column.
                iceberg && (keyed || !bucketKey.isEmpty()) ? key.subList(0, 1) : bucketKey,
                dice.pick(1, 2, 3),
                options);
    }

    /** Each compaction of ORC files moves a timestamp before 1582 by some days, which no reader can undo. */
    private static List<SampleType> scalars(String lakeFormat) {
        return SampleType.scalars(lakeFormat).stream()
                .map(type -> type.only(
                        sample -> !lakeFormat.equals("orc") || !sample.text().startsWith("0001-01-01 ")))
                .toList();
    }

    /** Iceberg reads a map from ORC in an order of its own. */
    private static SampleType valueType(Dice dice, String lake, String lakeFormat, int depth) {
        if (depth == 0 || dice.percent(60)) {
            return dice.pick(scalars(lakeFormat));
        }
        SampleType inner = valueType(dice, lake, lakeFormat, depth - 1);
        return dice.pick(
                inner.array(),
                (lake.equals("iceberg") && lakeFormat.equals("orc")
                                ? SampleType.ONE_KEY
                                : SampleType.mapKey(lakeFormat))
                        .mapTo(inner),
                inner.pairWith(valueType(dice, lake, lakeFormat, depth - 1)));
    }

    SampleType drawAddedType(Dice dice) {
        return valueType(dice, lake, options.get(FILE_FORMAT.get(lake)), 2);
    }

    boolean keyed() {
        return !primaryKey.isEmpty();
    }

    /** Fluss cannot hash a NULL for Iceberg. */
    boolean isNullable(int column) {
        return !primaryKey.contains(column) && !(onIceberg() && bucketKey.contains(column));
    }

    boolean onIceberg() {
        return lake.equals("iceberg");
    }

    /** Iceberg removes a key's row only for a before-image. */
    boolean fallsBack() {
        return onIceberg() && options.containsKey("table.changelog.image");
    }

    boolean hasDeletionVectors() {
        return options.containsKey(DELETION_VECTORS);
    }

    SandboxTable create(TestDatabase db, Map<String, String> moreOptions) {
        TableBuilder builder = db.table("t", SampleType.columns(types))
                .primaryKey(names(primaryKey))
                .partitionedBy(names(partitionKey))
                .bucketKey(names(bucketKey))
                .buckets(buckets);
        options.forEach(builder::property);
        moreOptions.forEach(builder::property);
        return builder.create();
    }

    static String[] names(List<Integer> columns) {
        return columns.stream().map(column -> "c" + column).toArray(String[]::new);
    }
}
