package io.unionread.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class DomainTest {
    @Test
    void andAndOrAgreeWithTheirOperands() {
        Random random = new Random(42);
        for (int round = 0; round < 2000; round++) {
            Domain a = draw(random);
            Domain b = draw(random);
            for (Long value : new Long[] {null, -1L, 0L, 1L, 2L, 3L, 4L}) {
                assertThat(a.and(b).admits(value))
                        .as("%s and %s at %s", a, b, value)
                        .isEqualTo(a.admits(value) && b.admits(value));
                assertThat(a.or(b).admits(value))
                        .as("%s or %s at %s", a, b, value)
                        .isEqualTo(a.admits(value) || b.admits(value));
            }
        }
    }

    @Test
    void longListsOfRangesAdmitWhatAnyOneOfThemDoes() {
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            Domain a = shortRanges(random);
            Domain b = shortRanges(random).or(round % 5 == 0 ? draw(random) : Domain.ONLY_NULL);
            Predicate<Object> tester = b.tester();
            Domain both = a.and(b);
            assertThat(tester.test(null)).isEqualTo(b.nullAllowed());
            for (long value = -1; value < 70; value++) {
                assertThat(tester.test(value)).as("%s at %s", b.ranges(), value).isEqualTo(b.admits(value));
                assertThat(both.admits(value))
                        .as("%s and %s at %s", a.ranges(), b.ranges(), value)
                        .isEqualTo(a.admits(value) && b.admits(value));
            }
        }
    }

    @Test
    void textIsOrderedByItsUtf8Bytes() {
        List<String> texts = List.of("", "a", "ab", "b", "\uFFFC", "a\uFFFC", "😀", "😁", "a😀", "😀a");
        for (String a : texts) {
            for (String b : texts) {
                assertThat(Domain.of(Range.below(b, false)).admits(a))
                        .as("%s < %s", a, b)
                        .isEqualTo(Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)) < 0);
            }
        }
    }

    private static Domain shortRanges(Random random) {
        return new Domain(
                random.longs(random.nextInt(20), 0, 60)
                        .mapToObj(low ->
                                new Range(low, random.nextBoolean(), low + random.nextInt(5), random.nextBoolean()))
                        .toList(),
                false);
    }

    private static Domain draw(Random random) {
        return new Domain(List.of(range(random), range(random)), random.nextBoolean());
    }

    private static Range range(Random random) {
        Long low = random.nextInt(4) == 0 ? null : random.nextLong(4);
        Long high = random.nextInt(4) == 0 ? null : random.nextLong(4);
        return new Range(low, random.nextBoolean(), high, random.nextBoolean());
    }

    @Test
    void valuesAreOrderedAsInSql() {
        assertThat(Domain.of(Range.above("\uFFFC", false)).admits("😀")).isTrue();
        assertThat(Domain.anyOf(List.of(0.0)).admits(-0.0)).isTrue();
        assertThat(Domain.of(Range.above(Double.MAX_VALUE, false)).admits(Double.NaN))
                .isTrue();
        assertThat(Domain.of(Range.above(9L, false)).admits(9L)).isFalse();
    }
}
