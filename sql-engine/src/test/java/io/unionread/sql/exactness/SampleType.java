package io.unionread.sql.exactness;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Fluss type with its extreme and awkward values. The expected texts are written out, so that no formatting code is
 * shared with the product.
 *
 * @param samples never NULL; ascending for a scalar type
 */
record SampleType(String declaration, List<Sample> samples) {
    static final SampleType INT = numbers("INT", "-2147483648 -256 -1 0 1 9 10 2147483647");
    static final SampleType STRING = texts(
            "STRING",
            "",
            " ",
            "%",
            "10",
            "9",
            "A",
            "NULL",
            "a",
            "a\0",
            "a ",
            "a%",
            "a_c",
            "abc",
            "it's",
            "longer-than-the-lake-statistics-1",
            "longer-than-the-lake-statistics-2",
            "é",
            "中文",
            "\uFFFF",
            "😀");

    static final List<SampleType> SCALARS = List.of(
            new SampleType("BOOLEAN", List.of(Sample.bare(false, "0", "FALSE"), Sample.bare(true, "1", "TRUE"))),
            numbers("TINYINT", "-128 -1 0 1 127"),
            numbers("SMALLINT", "-32768 -1 0 256 32767"),
            INT,
            numbers("BIGINT", "-9223372036854775808 -1 0 4294967296 9007199254740993 9223372036854775807"),
            floats("FLOAT", Float::valueOf, "-Infinity -1.5 0 1e-45 0.1 1234567 3.402823e+38 Infinity NaN"),
            floats("DOUBLE", Double::valueOf, "-Infinity -1.5 0 5e-324 0.1 1e+308 Infinity NaN"),
            numbers("DECIMAL(3,0)", "-999 -1 0 128 999"),
            numbers("DECIMAL(10,2)", "-99999999.99 -0.01 0.00 1.50 1.51 99999999.99"),
            numbers("DECIMAL(18,18)", "-0.999999999999999999 0.000000000000000000 0.000000000000000001"),
            numbers("DECIMAL(19,1)", "-999999999999999999.9 -12.8 0.0 12.8 922337203685477580.8"),
            numbers(
                    "DECIMAL(38,10)",
                    "-9999999999999999999999999999.9999999999 -0.0000000001 0.0000000000 1844674407.3709551616"
                            + " 9999999999999999999999999999.9999999999"),
            texts("CHAR(4)", "ABCD", "a", "ab", "abcd", "中", "😀"),
            STRING,
            bytes("BINARY(2)", "0000", "0001", "6162", "7fff", "8000", "ffff"),
            bytes("BYTES", "", "00", "0000", "61", "6162636465666768", "80", "e4b8ad", "ff"),
            dated("DATE", LocalDate::parse, "0001-01-01,1582-10-10,1969-12-31,1970-01-01,2024-02-29,9999-12-31"),
            dated("TIME(0)", LocalTime::parse, "00:00:00,00:00:01,12:30:00,23:59:59"),
            dated("TIME(3)", LocalTime::parse, "00:00:00.000,00:00:00.001,12:30:00.120,23:59:59.999"),
            dated("TIME(6)", LocalTime::parse, "00:00:00.000000,12:30:00.120000,23:59:59.999000"),
            timestamps(false, 0),
            timestamps(false, 3),
            timestamps(false, 6),
            timestamps(false, 9),
            timestamps(true, 0),
            timestamps(true, 3),
            timestamps(true, 6),
            timestamps(true, 9));

    private static SampleType numbers(String declaration, String texts) {
        return new SampleType(
                declaration, Stream.of(texts.split(" ")).map(Sample::number).toList());
    }

    private static SampleType floats(String declaration, Function<String, Number> parse, String texts) {
        return new SampleType(
                declaration,
                Stream.of(texts.split(" "))
                        .map(text ->
                                Sample.bare(parse.apply(text), text, "CAST('" + text + "' AS " + declaration + ")"))
                        .toList());
    }

    private static SampleType texts(String declaration, String... texts) {
        return new SampleType(
                declaration,
                Stream.of(texts).map(text -> Sample.quoted(text, text)).toList());
    }

    private static SampleType bytes(String declaration, String... hex) {
        return new SampleType(declaration, Stream.of(hex).map(Sample::bytes).toList());
    }

    private static SampleType dated(String declaration, Function<String, Object> parse, String texts) {
        return new SampleType(
                declaration,
                Stream.of(texts.split(","))
                        .map(text -> Sample.quoted(parse.apply(text), text))
                        .toList());
    }

    /**
     * SQL shows six digits at most, so two values of precision 9 can differ as keys and yet print alike. No value
     * before 1970 has digits below the millisecond, because Fluss cannot tier those from an Arrow log.
     */
    private static SampleType timestamps(boolean instant, int precision) {
        int seconds = "2026-03-09 08:00:00".length();
        IntFunction<Integer> length = digits -> seconds + (digits == 0 ? 0 : digits + 1);
        Stream<String> texts = Stream.of(
                // Nanoseconds since 1970 fit a long only from 1677 to 2262.
                precision > 6 ? "1678-01-01 00:00:00.000000000" : "0001-01-01 00:00:00.000000000",
                "1969-12-31 23:59:58.999000000",
                "1970-01-01 00:00:00.000000000",
                "2026-03-08 02:30:00.120000000",
                "2026-03-09 08:00:00.123456001",
                "2026-03-09 08:00:00.123456999",
                precision > 6 ? "2261-12-31 23:59:59.999999999" : "9999-12-31 23:59:59.999999999");
        return new SampleType(
                (instant ? "TIMESTAMP_LTZ(" : "TIMESTAMP(") + precision + ")",
                texts.map(text -> text.substring(0, length.apply(precision)))
                        .distinct()
                        .map(text -> {
                            String iso = text.replace(' ', 'T');
                            return Sample.quoted(
                                    instant ? Instant.parse(iso + "Z") : LocalDateTime.parse(iso),
                                    text.substring(0, length.apply(Math.min(precision, 6))));
                        })
                        .toList());
    }

    /** Empty, only NULL, and every element with a NULL after the first. */
    SampleType array() {
        List<Sample> all = new ArrayList<>(samples);
        all.add(1, Sample.NULL);
        return new SampleType(
                "ARRAY<" + this + ">",
                Stream.of(all, List.<Sample>of(), List.of(Sample.NULL))
                        .map(Sample::array)
                        .toList());
    }

    /** A map with keys of this type. */
    SampleType mapTo(SampleType value) {
        List<Sample> keys = IntStream.range(0, samples.size())
                .filter(i -> rank(samples.get(i)) == i)
                .mapToObj(samples::get)
                .toList();
        return new SampleType(
                "MAP<" + this + ", " + value + ">",
                List.of(
                        Sample.map(
                                keys,
                                IntStream.range(0, keys.size())
                                        .mapToObj(value::sampleOrNull)
                                        .toList()),
                        Sample.map(List.of(), List.of()),
                        Sample.map(keys.subList(0, 1), List.of(Sample.NULL))));
    }

    SampleType pairWith(SampleType b) {
        return new SampleType(
                "ROW<a " + this + ", b " + b + ">",
                List.of(
                        Sample.pair(samples.get(0), b.samples.get(b.samples.size() - 1)),
                        Sample.pair(Sample.NULL, Sample.NULL),
                        Sample.pair(samples.get(samples.size() - 1), Sample.NULL),
                        Sample.pair(Sample.NULL, b.samples.get(0))));
    }

    /** Goes round the samples and NULL. */
    Sample sampleOrNull(int index) {
        int position = index % (samples.size() + 1);
        return position == samples.size() ? Sample.NULL : samples.get(position);
    }

    /** The place of a scalar in SQL's order. Samples that SQL cannot tell apart share one. */
    int rank(Sample sample) {
        return samples.stream().map(Sample::literal).toList().indexOf(sample.literal());
    }

    boolean isScalar() {
        return !declaration.contains("<");
    }

    /** Whether a table with a key of this type is read as a union, and does not fall back. */
    boolean mergesAsKey(String lakeFormat) {
        return !declaration.matches(lakeFormat.equals("orc") ? "FLOAT|DOUBLE|CHAR.*" : "FLOAT|DOUBLE");
    }

    /** Whether Fluss can hash a key of this type for Iceberg, and tier it. */
    boolean tiersToIcebergAsKey() {
        return declaration.matches("INT|BIGINT|DECIMAL.*|CHAR.*|STRING|BINARY.*|BYTES");
    }

    /** The scalar types that lake files of this format can hold. Paimon's Avro files have no nanoseconds, and ORC pads a CHAR. */
    static List<SampleType> scalars(String lakeFormat) {
        return SCALARS.stream()
                .filter(type -> !lakeFormat.equals("avro") || !type.declaration.endsWith("(9)"))
                .map(type -> type.declaration.equals("CHAR(4)") && lakeFormat.equals("orc")
                        ? type.only(sample -> sample.text().length() == 4)
                        : type)
                .toList();
    }

    static final SampleType ONE_KEY = texts("STRING", "k");

    /** A type for the keys of maps. Paimon reads a map from Avro in an order of its own, so there it has one sample. */
    static SampleType mapKey(String lakeFormat) {
        return lakeFormat.equals("avro") ? ONE_KEY : STRING;
    }

    /** Whether Fluss takes the type for a partition column. */
    boolean partitions() {
        return isScalar() && !declaration.startsWith("DECIMAL");
    }

    /** The type with only the samples that can name a partition. */
    SampleType forPartitions() {
        return only(Sample::namesAPartition);
    }

    SampleType only(Predicate<Sample> wanted) {
        return new SampleType(declaration, samples.stream().filter(wanted).toList());
    }

    /** Declares columns of these types, named {@code c0}, {@code c1} and so on. */
    static String columns(List<SampleType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i))
                .collect(joining(", "));
    }

    @Override
    public String toString() {
        return declaration;
    }
}
