package io.unionread.bench;

import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One generated row of about 210 bytes. It depends only on its id and version. */
record Order(
        long id,
        String category,
        long quantity,
        double price,
        long customer,
        int region,
        int status,
        BigDecimal amount,
        LocalDateTime created,
        String name,
        String email,
        String address,
        String note) {
    static final String COLUMNS =
            "id BIGINT, category STRING, quantity BIGINT, price DOUBLE, customer BIGINT, region INT, status INT,"
                    + " amount DECIMAL(12,2), created TIMESTAMP(3), name STRING, email STRING, address STRING, note STRING";

    static final List<String> NAMES = Stream.of(Order.class.getRecordComponents())
            .map(RecordComponent::getName)
            .toList();

    private static final LocalDateTime FIRST_DAY = LocalDateTime.of(2026, 1, 1, 0, 0);
    private static final List<String> WORDS = words();

    private static List<String> words() {
        SplittableRandom random = new SplittableRandom(1);
        return random.longs(4096, 36L * 36 * 36 * 36, 36L * 36 * 36 * 36 * 36)
                .mapToObj(n -> Long.toString(n, 36))
                .toList();
    }

    static Order of(long id, int version) {
        SplittableRandom random = new SplittableRandom(id * 256 + version);
        return new Order(
                id,
                "cat-" + (10 + random.nextInt(20)),
                random.nextInt(1, 100),
                // Quarters, so that sums are exact in any order.
                random.nextInt(4000) / 4.0,
                random.nextInt(1_000_000),
                random.nextInt(30),
                random.nextInt(5),
                BigDecimal.valueOf(random.nextInt(10_000_000), 2),
                FIRST_DAY.plusSeconds(random.nextInt(30_000_000)),
                text(random, 4),
                text(random, 5),
                text(random, 7),
                text(random, random.nextInt(7, 12)));
    }

    private static String text(SplittableRandom random, int words) {
        StringBuilder text = new StringBuilder(WORDS.get(random.nextInt(WORDS.size())));
        for (int i = 1; i < words; i++) {
            text.append(' ').append(WORDS.get(random.nextInt(WORDS.size())));
        }
        return text.toString();
    }

    /** A changed row for which every question has the same answer. */
    Order touched() {
        return new Order(
                id,
                category,
                quantity,
                price,
                customer,
                region,
                status,
                amount,
                created,
                name,
                email,
                address,
                new StringBuilder(note).reverse().toString());
    }

    List<Object> values() {
        return List.of(
                id, category, quantity, price, customer, region, status, amount, created, name, email, address, note);
    }
}
