package io.unionread.sql.internal.duckdb;

import static io.unionread.sql.internal.duckdb.TextInJava.add;
import static io.unionread.sql.internal.duckdb.TextInJava.text;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.UnsignedLong;
import io.unionread.sql.type.FloatText;
import io.unionread.sql.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The math functions that DuckDB lacks. Exact numbers come and go as text. */
final class NumbersInJava {
    private static final int MAX_FORMAT_PLACES = 1024;
    private static final List<String> THOUSANDS = List.of("", "K", "M", "B", "T", "Q");

    /** Its groups are the sign, the whole digits, the fractional digits and the exponent. */
    private static final Pattern SCIENTIFIC =
            Pattern.compile("\\s*+([+-]?)(?=\\.?\\d)(\\d*+)\\.?+(\\d*+)[eE]([+-]?\\d++)\\s*+");

    private NumbersInJava() {}

    static void register(Connection duckDb) throws SQLException {
        add(
                duckDb,
                "round_decimal",
                "ttlt",
                a -> round(new BigDecimal(text(a[0])), (long) a[1], RoundingMode.valueOf(text(a[2]))));
        add(
                duckDb,
                "decimal_commas",
                "ttl",
                a -> commas(text(a[0]).startsWith("-"), new BigDecimal(text(a[0])), (long) a[1], RoundingMode.HALF_UP));
        add(
                duckDb,
                "decimal_product",
                "tttl",
                a -> round(
                        new BigDecimal(text(a[0])).multiply(new BigDecimal(text(a[1]))),
                        (long) a[2],
                        RoundingMode.HALF_UP));
        add(duckDb, "plain_decimal", "ttl", a -> plainDecimal(text(a[0]), (long) a[1]));
        add(duckDb, "double_commas", "tdl", a -> commas((double) a[0], (long) a[1]));
        add(duckDb, "format_number", "td", a -> abbreviated((double) a[0]));
        add(duckDb, "conv", "ttll", a -> conv(text(a[0]), (long) a[1], (long) a[2]));
        add(duckDb, "error_function", "dd", a -> erf((double) a[0]));
        add(duckDb, "uniform_long", "llll", a -> uniform((long) a[0], (long) a[1], (long) a[2]));
        add(duckDb, "uniform_double", "dddl", a -> uniform((double) a[0], (double) a[1], (long) a[2]));
    }

    private static String round(BigDecimal number, long places, RoundingMode mode) {
        long scale = Math.max(Math.min(places, number.scale()), -SqlType.MAX_DECIMAL_DIGITS - 2);
        return number.setScale((int) scale, mode).toPlainString();
    }

    /** A number with an exponent, without it and rounded to the scale. Null for other text, or if no DECIMAL holds it. */
    private static @Nullable String plainDecimal(String text, long scale) {
        Matcher parts = SCIENTIFIC.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String digits = CharMatcher.is('0').trimLeadingFrom(parts.group(2) + parts.group(3));
        double wholeDigits = Double.parseDouble(parts.group(4))
                + digits.length()
                - parts.group(3).length();
        if (digits.isEmpty() || wholeDigits < -scale) {
            return "0";
        } else if (wholeDigits > SqlType.MAX_DECIMAL_DIGITS) {
            return null;
        }
        String deciding = digits.substring(0, (int) Math.min(digits.length(), wholeDigits + scale + 1));
        BigDecimal number = new BigDecimal(parts.group(1) + "0." + deciding).scaleByPowerOfTen((int) wholeDigits);
        return round(number, scale, RoundingMode.HALF_UP);
    }

    private static String commas(double number, long places) {
        return Double.isFinite(number)
                ? commas(Double.compare(number, 0.0) < 0, new BigDecimal(number), places, RoundingMode.HALF_EVEN)
                : FloatText.of(number);
    }

    /** As in Doris, a negative number keeps its sign when it rounds to zero. */
    private static String commas(boolean negative, BigDecimal number, long places, RoundingMode mode) {
        if (places < 0 || places > MAX_FORMAT_PLACES) {
            throw new IllegalArgumentException(
                    "format_round cannot show " + places + " places. Give from 0 to " + MAX_FORMAT_PLACES + ".");
        }
        StringBuilder text =
                new StringBuilder(number.abs().setScale((int) places, mode).toPlainString());
        for (int at = (places == 0 ? text.length() : text.indexOf(".")) - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return (negative ? "-" : "") + text;
    }

    private static String abbreviated(double number) {
        if (!Double.isFinite(number)) {
            return FloatText.of(number);
        }
        double size = Math.abs(number);
        int unit = 0;
        for (; size >= 1000 && unit < THOUSANDS.size() - 1; unit++) {
            size /= 1000;
        }
        int places = size == 1 || size >= 100 ? 0 : size >= 10 ? 1 : 2;
        return (number < 0 ? "-" : "")
                + new BigDecimal(size).setScale(places, RoundingMode.HALF_EVEN).toPlainString()
                + THOUSANDS.get(unit);
    }

    /** Works in 64 bits, which are signed only for a negative target base. */
    private static @Nullable String conv(String digits, long from, long to) {
        if (Math.min(Math.abs(from), Math.abs(to)) < Character.MIN_RADIX
                || Math.max(Math.abs(from), Math.abs(to)) > Character.MAX_RADIX) {
            return null;
        } else if (from < 0) {
            throw new IllegalArgumentException("conv cannot read base " + from + ". Give a source base from 2 to 36.");
        }
        int point = digits.indexOf('.');
        long bits = bits((point < 0 ? digits : digits.substring(0, point)).trim(), (int) from);
        return (to < 0 ? Long.toString(bits, (int) -to) : Long.toUnsignedString(bits, (int) to))
                .toUpperCase(Locale.ROOT);
    }

    /** A digit that the base lacks ends the number, any other character spoils it, and an overflow sets all bits. */
    private static long bits(String text, int base) {
        long bits = 0;
        for (int i = text.startsWith("-") || text.startsWith("+") ? 1 : 0; i < text.length(); i++) {
            int digit = text.charAt(i) > 'z' ? -1 : Character.digit(text.charAt(i), Character.MAX_RADIX);
            if (digit < 0) {
                return 0;
            } else if (digit >= base) {
                break;
            } else if (Long.compareUnsigned(bits, Long.divideUnsigned(-1L - digit, base)) > 0) {
                return -1;
            }
            bits = bits * base + digit;
        }
        return text.startsWith("-") ? -bits : bits;
    }

    /** By its power series, in twice the precision, since the terms grow to 10^14 before they cancel. */
    private static double erf(double x) {
        if (Double.isNaN(x) || Math.abs(x) >= 6) {
            return Math.signum(x);
        }
        Wide step = new Wide(-x, 0).times(new Wide(x, 0));
        Wide term = new Wide(x, 0);
        Wide sum = term;
        for (int n = 1; Math.abs(term.high()) > 1e-22 * Math.abs(x); n++) {
            term = term.times(step).over(n);
            sum = sum.plus(term.over(2 * n + 1));
        }
        return Math.max(-1, Math.min(1, sum.times(Wide.TWO_BY_ROOT_PI).high()));
    }

    /** A double, and what was lost in rounding to it. */
    private record Wide(double high, double low) {
        static final Wide TWO_BY_ROOT_PI = new Wide(1.1283791670955126, 1.533545961316588e-17);

        static Wide sum(double a, double b) {
            double sum = a + b;
            double fromB = sum - a;
            return new Wide(sum, (a - (sum - fromB)) + (b - fromB));
        }

        Wide plus(Wide other) {
            Wide highs = sum(high, other.high);
            return sum(highs.high, highs.low + low + other.low);
        }

        Wide times(Wide other) {
            double product = high * other.high;
            return sum(product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
        }

        Wide over(int divisor) {
            double quotient = high / divisor;
            return sum(quotient, (Math.fma(-quotient, divisor, high) + low) / divisor);
        }
    }

    /** Lemire's method, as in the C++ library that Doris is built with. */
    private static long uniform(long least, long most, long seed) {
        checkRange(least < most);
        BigInteger range =
                BigInteger.valueOf(most).subtract(BigInteger.valueOf(least)).add(BigInteger.ONE);
        long rejected = BigInteger.ONE.shiftLeft(Long.SIZE).mod(range).longValue();
        LongSupplier random = new MersenneTwister(seed);
        BigInteger product;
        do {
            product = UnsignedLong.fromLongBits(random.getAsLong())
                    .bigIntegerValue()
                    .multiply(range);
        } while (Long.compareUnsigned(product.longValue(), rejected) < 0);
        return least + product.shiftRight(Long.SIZE).longValue();
    }

    private static double uniform(double least, double most, long seed) {
        checkRange(least < most);
        double fraction =
                UnsignedLong.fromLongBits(new MersenneTwister(seed).getAsLong()).doubleValue() * 0x1p-64;
        return fraction * (most - least) + least;
    }

    private static void checkRange(boolean ascending) {
        if (!ascending) {
            throw new IllegalArgumentException("The range of uniform is empty. Give the smaller bound first.");
        }
    }

    /** The first 156 numbers of MT19937-64, which need only its seeded state. */
    private static final class MersenneTwister implements LongSupplier {
        private static final int HALF = 156;

        private final long[] state = new long[2 * HALF];
        private int seeded = 1;
        private int next;

        MersenneTwister(long seed) {
            state[0] = seed;
        }

        @Override
        public long getAsLong() {
            for (; seeded <= next + HALF; seeded++) {
                state[seeded] = 6364136223846793005L * (state[seeded - 1] ^ (state[seeded - 1] >>> 62)) + seeded;
            }
            long mixed = (state[next] & 0xFFFFFFFF80000000L) | (state[next + 1] & 0x7FFFFFFFL);
            long bits = state[next + HALF] ^ (mixed >>> 1) ^ ((mixed & 1) * 0xB5026F5AA96619E9L);
            next++;
            bits ^= (bits >>> 29) & 0x5555555555555555L;
            bits ^= (bits << 17) & 0x71D67FFFEDA60000L;
            bits ^= (bits << 37) & 0xFFF7EEE000000000L;
            return bits ^ (bits >>> 43);
        }
    }
}
