package io.unionread.sql.internal.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.net.InternetDomainName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The string functions that DuckDB lacks, or has with another meaning. */
final class TextInJava {
    private static final String SOUNDEX_CODES = "0123012-02245501262301-202";

    private static final List<String> SIZE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB");
    private static final Pattern SIZE = Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)(.?B)");

    /** In RE2's syntax: quoted text, an escape, a class of characters, or the start of a capturing group. */
    private static final Pattern PATTERN_PART = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]?|(\\((?!\\?)|\\(\\?P?<)",
            Pattern.DOTALL);

    /** Unicode's Default_Ignorable_Code_Point, which the JDK does not know. */
    private static final Pattern IGNORABLE = Pattern.compile(
            "[\\xAD\\x{34F}\\x{61C}\\x{115F}\\x{1160}\\x{17B4}\\x{17B5}\\x{180B}-\\x{180F}\\x{200B}-\\x{200F}"
                    + "\\x{202A}-\\x{202E}\\x{2060}-\\x{206F}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FEFF}\\x{FFA0}\\x{FFF0}-\\x{FFF8}"
                    + "\\x{1BCA0}-\\x{1BCA3}\\x{1D173}-\\x{1D17A}\\x{E0000}-\\x{E0FFF}]");

    private TextInJava() {}

    static void register(Connection duckDb) throws SQLException {
        // A function in Java takes neither bytes nor a varying number of arguments, so these come as one text.
        DuckDb.run(
                duckDb,
                "CREATE MACRO packed(parts) AS"
                        + " list_reduce(list_transform(parts, lambda e: to_base64(e)), lambda a, b: a || ',' || b)");
        NumbersInJava.register(duckDb);
        BytesInJava.register(duckDb);
        IpAddresses.register(duckDb);
        add(duckDb, "full_lower", "tt", a -> text(a[0]).toLowerCase(Locale.ROOT));
        add(duckDb, "full_upper", "tt", a -> text(a[0]).toUpperCase(Locale.ROOT));
        add(duckDb, "initcap", "tt", a -> initcap(text(a[0])));
        add(
                duckDb,
                "reverse_points",
                "tt",
                a -> new StringBuilder(text(a[0])).reverse().toString());
        add(duckDb, "substring_index", "tttl", a -> substringIndex(text(a[0]), text(a[1]), (long) a[2]));
        add(duckDb, "part_from_end", "tttl", a -> partFromEnd(text(a[0]), text(a[1]), (long) a[2]));
        add(duckDb, "masked", "ttttt", a -> masked(text(a[0]), text(a[1]), text(a[2]), text(a[3])));
        add(duckDb, "masked_end", "ttll", a -> maskedEnd(text(a[0]), (long) a[1], (long) a[2] > 0));
        add(
                duckDb,
                "export_set",
                "tttttl",
                a -> exportSet(new BigInteger(text(a[0])), text(a[1]), text(a[2]), text(a[3]), (long) a[4]));
        add(
                duckDb,
                "pattern_groups",
                "lt",
                a -> PATTERN_PART
                        .matcher(text(a[0]))
                        .results()
                        .filter(part -> part.group(1) != null)
                        .count());
        add(duckDb, "extended_group", "tttl", a -> ExtendedPatterns.group(text(a[0]), text(a[1]), (long) a[2]));
        add(duckDb, "extended_groups", "ttt", a -> ExtendedPatterns.groups(text(a[0]), text(a[1])));
        add(duckDb, "soundex", "tt", a -> soundex(text(a[0])));
        add(duckDb, "ngram_similarity", "dttl", a -> ngramSimilarity(text(a[0]), text(a[1]), (long) a[2]));
        add(duckDb, "levenshtein_points", "ltt", a -> EditDistances.levenshtein(text(a[0]), text(a[1])));
        add(duckDb, "damerau_points", "ltt", a -> EditDistances.damerau(text(a[0]), text(a[1])));
        add(duckDb, "hamming_points", "ltt", a -> EditDistances.hamming(text(a[0]), text(a[1])));
        add(duckDb, "data_size", "tt", a -> dataSize(text(a[0])));
        add(duckDb, "normal_form", "ttt", a -> normalForm(text(a[0]), text(a[1])));
        add(duckDb, "owned_domain", "tt", a -> ownedDomain(text(a[0])));
        add(duckDb, "partition_word", "tt", a -> partitionWord(text(a[0])));
        add(duckDb, "xpath_string", "ttt", a -> XmlPaths.evaluate(text(a[0]), text(a[1])));
        add(
                duckDb,
                "format_braces",
                "tttt",
                a -> new TextFormat(text(a[1]), BytesInJava.unpacked(a[2])).braces(text(a[0])));
        add(
                duckDb,
                "format_percents",
                "tttt",
                a -> new TextFormat(text(a[1]), BytesInJava.unpacked(a[2])).percents(text(a[0])));
    }

    /** @param types a letter for the result and one for each parameter: t for text, l for a long, d for a double */
    static void add(Connection duckDb, String name, String types, Function<Object[], @Nullable Object> body)
            throws SQLException {
        List<Class<?>> classes = types.chars()
                .<Class<?>>mapToObj(type -> type == 't' ? String.class : type == 'l' ? Long.class : Double.class)
                .toList();
        JavaFunction.add(duckDb, name, classes.get(0), classes.subList(1, classes.size()), body);
    }

    static String text(Object argument) {
        return (String) argument;
    }

    /** A value as a message shows it. */
    static String quoted(String value) {
        return "'" + Ascii.truncate(value, 40, "...").replaceAll("\\R", " ") + "'";
    }

    private static String initcap(String text) {
        StringBuilder result = new StringBuilder();
        boolean inWord = false;
        for (int point : text.toLowerCase(Locale.ROOT).codePoints().toArray()) {
            boolean letter = Character.isLetterOrDigit(point);
            result.appendCodePoint(letter && !inWord ? Character.toUpperCase(point) : point);
            inWord = letter;
        }
        return result.toString();
    }

    private static String substringIndex(String text, String separator, long count) {
        if (count == 0 || separator.isEmpty()) {
            return "";
        } else if (count < 0) {
            int at = separatorFromEnd(text, separator, -count);
            return at < 0 ? text : text.substring(at + separator.length());
        }
        int at = text.indexOf(separator);
        for (long found = 1; found < count && at >= 0; found++) {
            at = text.indexOf(separator, at + separator.length());
        }
        return at < 0 ? text : text.substring(0, at);
    }

    private static @Nullable String partFromEnd(String text, String separator, long count) {
        int end = separatorFromEnd(text, separator, count - 1);
        if (end < 0 || !text.contains(separator)) {
            return null;
        }
        int at = text.lastIndexOf(separator, end - separator.length());
        return text.substring(at < 0 ? 0 : at + separator.length(), end);
    }

    /** Searching from the end finds other separators than splitting does where they overlap, as '##' in '###'. */
    private static int separatorFromEnd(String text, String separator, long count) {
        int at = text.length();
        for (long found = 0; found < count && at >= 0; found++) {
            at = text.lastIndexOf(separator, at - separator.length());
        }
        return at;
    }

    private static String masked(String text, String upper, String lower, String digit) {
        int[] marks = {(upper + 'X').codePointAt(0), (lower + 'x').codePointAt(0), (digit + 'n').codePointAt(0)};
        StringBuilder result = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int kind = Ascii.isUpperCase(c) ? 0 : Ascii.isLowerCase(c) ? 1 : c >= '0' && c <= '9' ? 2 : -1;
            result.appendCodePoint(kind < 0 ? c : marks[kind]);
        }
        return result.toString();
    }

    private static String maskedEnd(String text, long count, boolean last) {
        if (count < 0) {
            throw new IllegalArgumentException("Cannot mask " + count + " bytes. Give a count of 0 or more.");
        }
        String bytes = bytewise(text);
        int length = (int) Math.min(count, bytes.length());
        int from = last ? bytes.length() - length : 0;
        String result = bytes.substring(0, from)
                + masked(bytes.substring(from, from + length), "", "", "")
                + bytes.substring(from + length);
        return new String(result.getBytes(ISO_8859_1), UTF_8);
    }

    /** With one character for each byte of the text. */
    private static String bytewise(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String exportSet(BigInteger number, String on, String off, String separator, long count) {
        boolean fits = number.bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
        long bits = fits ? number.longValue() : number.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        StringJoiner result = new StringJoiner(separator);
        for (int bit = 0; bit < (count < 0 ? Long.SIZE : Math.min(count, Long.SIZE)); bit++) {
            result.add(((bits >> bit) & 1) == 1 ? on : off);
        }
        return result.toString();
    }

    private static String soundex(String text) {
        StringBuilder result = new StringBuilder();
        char previous = 0;
        for (int i = 0; i < text.length() && result.length() < 4; i++) {
            char letter = Ascii.toUpperCase(text.charAt(i));
            if (letter > Ascii.MAX) {
                throw new IllegalArgumentException(
                        "soundex takes only ASCII, not " + quoted(text) + ". Remove the other characters first.");
            } else if (Ascii.isUpperCase(letter)) {
                // A vowel, 0, separates two equal sounds; H and W do not.
                char code = SOUNDEX_CODES.charAt(letter - 'A');
                if (result.isEmpty()) {
                    result.append(letter);
                } else if (code > '0' && code != previous) {
                    result.append(code);
                }
                previous = code == '-' ? previous : code;
            }
        }
        return result.isEmpty() ? "" : result + "0".repeat(4 - result.length());
    }

    private static double ngramSimilarity(String text, String pattern, long size) {
        if (size < 1) {
            throw new IllegalArgumentException("ngram_search has a gram size of " + size + ". Give 1 or more.");
        }
        Set<CharBuffer> first = grams(bytewise(text), (int) size);
        Set<CharBuffer> second = grams(bytewise(pattern), (int) size);
        return 2.0 * Sets.intersection(first, second).size() / Math.max(first.size() + second.size(), 1);
    }

    private static Set<CharBuffer> grams(String text, int size) {
        Set<CharBuffer> grams = new HashSet<>();
        for (int i = 0; i <= text.length() - size; i++) {
            grams.add(CharBuffer.wrap(text, i, i + size));
        }
        return grams;
    }

    private static String dataSize(String text) {
        Matcher size = SIZE.matcher(text);
        int unit = size.matches() ? SIZE_UNITS.indexOf(size.group(2)) : -1;
        double bytes = unit < 0 ? Double.NaN : Math.scalb(Double.parseDouble(size.group(1)), 10 * unit);
        if (!Double.isFinite(bytes)) {
            throw new IllegalArgumentException(
                    quoted(text) + " is not a data size. Write a number and one of " + SIZE_UNITS + ", as in '2.5MB'.");
        }
        return new BigDecimal(bytes).toBigInteger().toString();
    }

    private static String normalForm(String text, String mode) {
        String form = mode.strip().toUpperCase(Locale.ROOT);
        return switch (form) {
            case "NFC", "NFD", "NFKC", "NFKD" -> Normalizer.normalize(text, Normalizer.Form.valueOf(form));
            case "NFKC_CF" -> {
                StringBuilder folded = new StringBuilder();
                normalForm(text, "NFKD").codePoints().forEach(point -> folded.append(caseFolded(point)));
                yield normalForm(IGNORABLE.matcher(folded).replaceAll(""), "NFKC");
            }
            default ->
                throw new IllegalArgumentException(
                        quoted(mode) + " is not a normal form. Use NFC, NFD, NFKC, NFKD or NFKC_CF.");
        };
    }

    /** Unicode keeps the dotless i, and folds Cherokee to capitals. */
    private static String caseFolded(int point) {
        String upper = Character.toString(point).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
        if (Character.UnicodeScript.of(point) == Character.UnicodeScript.CHEROKEE) {
            return upper;
        }
        return point == 'ı' ? "ı" : upper.toLowerCase(Locale.ROOT);
    }

    /** The last two labels of a host, or three if those two are a public suffix such as co.uk. */
    private static String ownedDomain(String host) {
        List<String> labels = Splitter.on('.').splitToList(host);
        if (labels.size() < 3) {
            return host;
        }
        String suffix = String.join(".", labels.subList(labels.size() - 2, labels.size()));
        boolean shared = suffix.equals(Ascii.toLowerCase(suffix))
                && InternetDomainName.isValid(suffix)
                && InternetDomainName.from(suffix).isPublicSuffix();
        return (shared ? labels.get(labels.size() - 3) + "." : "") + suffix;
    }

    private static String partitionWord(String value) {
        StringBuilder word = new StringBuilder(value.startsWith("-") ? "_" : "");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            word.append(
                    c <= Ascii.MAX && Character.isLetterOrDigit(c)
                            ? String.valueOf(c)
                            : "%02x".formatted(value.codePointAt(i)));
        }
        return word.append(value.length()).toString();
    }
}
